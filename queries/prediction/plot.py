"""Draws the calibration plot of a back-test."""

from pathlib import Path
from typing import TYPE_CHECKING

from sequela.graph.figures import drawing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sequela.queries.prediction.evaluation import BackTest

_INK, _GREY = "#1f5fa8", "#777777"
_Z = 1.96


def draw(test: "BackTest", path: Path) -> None:
    """The file appears whole or not at all."""
    with drawing(path, 6, 6.4) as figure:
        _draw(test, figure)


def _draw(test: "BackTest", figure: "Figure") -> None:
    from matplotlib.ticker import PercentFormatter  # slow to import

    bins = test.calibration
    given, observed = [each.predicted for each in bins], [each.observed for each in bins]
    intervals = [_interval(each.observed, each.predictions) for each in bins]
    end = min(1.0, 1.1 * max([0.1, *given, *observed, *(high for _, high in intervals)])) * 1.02

    axes = figure.add_subplot(xlim=(0, end), ylim=(0, end), aspect="equal")
    axes.plot((0, 1), (0, 1), color=_GREY, linestyle="--", linewidth=1, label="Perfect calibration")
    axes.vlines(given, [low for low, _ in intervals], [high for _, high in intervals], color=_INK, alpha=0.4)
    axes.plot(given, observed, "o-", color=_INK, clip_on=False, label="Predictions, with 95% intervals and counts")
    for each in bins:
        point = each.predicted, each.observed
        axes.annotate(f"{each.predictions:,}", point, (7, -4), textcoords="offset points", fontsize=8, color=_GREY)
    axes.set_xlabel("Probability given")
    axes.set_ylabel("How often that effect was the one reported")
    axes.set_title(f"{test.cases:,} cases from {test.split}: calibration error {test.calibration_error:.3f}")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=2, frameon=False, fontsize=9)


def _interval(share: float, count: int) -> tuple[float, float]:
    """Wilson's, which stays honest for a few predictions and for shares of 0 or 1."""
    pull = _Z**2 / count
    middle, half = share + pull / 2, (pull * share * (1 - share) + pull**2 / 4) ** 0.5
    return (middle - half) / (1 + pull), (middle + half) / (1 + pull)
