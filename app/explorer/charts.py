"""Charts as positions in percent, which templates/charts.html draws as SVG. Matplotlib chooses the scales.

Its own SVG would scale the lettering with the page, take a tenth of a second, and give the keyboard no links.
"""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.ticker import MaxNLocator

MOST_LABELS = 8


class Tick(NamedTuple):
    at: float
    label: str


class Axis:
    """Widened to round numbers."""

    def __init__(self, least: float, most: float, *, whole: bool = False, format: str = ",g", ticks: int = 4) -> None:
        locator = MaxNLocator(ticks, steps=[1, 2, 5, 10], integer=whole)
        values = [float(each) + 0 for each in locator.tick_values(least, most if most > least else least + 1)]
        self.least, self.most = values[0], values[-1]
        self.ticks = [Tick(self.at(value), f"{round(value, 9):{format}}") for value in values]

    def at(self, value: float) -> float:
        return round(100 * (value - self.least) / (self.most - self.least), 2)


class Bar(NamedTuple):
    label: str
    value: float
    url: str | None = None


class BarChart(NamedTuple):
    bars: Sequence[Bar]
    axis: Axis
    labels: Sequence[Tick]


class LineChart(NamedTuple):
    lines: Sequence[tuple[str, str]]
    """Each one's name, and its points as SVG has them."""
    axis: Axis
    labels: Sequence[Tick]


def bar_chart(bars: Sequence[Bar]) -> BarChart:
    axis = Axis(0, max(bar.value for bar in bars), whole=True, format=",.0f")
    return BarChart(bars, axis, _labels([bar.label for bar in bars]))


def share_chart(periods: Sequence[str], series: Sequence[tuple[str, Sequence[float]]]) -> LineChart:
    """Shares of each period, from 0 to 1."""
    axis = Axis(0, 100 * max(share for _, shares in series for share in shares))
    axis.ticks = [tick._replace(label=tick.label + "%") for tick in axis.ticks]

    def points(shares: Sequence[float]) -> str:
        return " ".join(
            f"{_middle(at, len(periods))},{100 - axis.at(100 * share):.2f}" for at, share in enumerate(shares)
        )

    return LineChart([(name, points(shares)) for name, shares in series], axis, _labels(periods))


def _labels(names: Sequence[str]) -> list[Tick]:
    step = -(-len(names) // MOST_LABELS)
    return [Tick(_middle(at, len(names)), names[at]) for at in range(step // 2, len(names), step)]


def _middle(at: int, count: int) -> float:
    return round(100 * (at + 0.5) / count, 2)
