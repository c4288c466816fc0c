"""The four quadrants, and a pair's prevalence over time."""

import os
from collections.abc import Sequence
from itertools import count
from math import ceil, cos, dist, nan, sin
from typing import TYPE_CHECKING

from sequela.graph.figures import drawing
from sequela.graph.ideas.periods import MONTHS, Periods
from sequela.graph.ideas.records import Pair, Prevalence, Relation
from sequela.graph.statements import DIRECT_CONFIDENCE

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colours, which the colour-blind can tell apart, and the signs of correlation and PMI.
_QUADRANTS: dict[Relation, tuple[str, int, int]] = {
    "friendship": ("#0072b2", 1, 1),
    "tryst": ("#a8507f", -1, 1),
    "arms-race": ("#c25400", 1, -1),
    "head-to-head": ("#008561", -1, -1),
}
_GREY = "#777777"
_NAMED = 6
_WIDEST = 36
_DISC = 0.058
"""The width of a numbered disc, where the plot runs from -1 to 1."""
_MOST_TICKS = 12


def draw_quadrants(path: str | os.PathLike[str], pairs: Sequence[Pair], about: str | None, scope: str) -> None:
    """Pairs come strongest first. The first few are numbered and listed beside the plot, where names cannot collide."""
    with drawing(path, 13, 7.5) as figure:
        left, axes, right = figure.subplots(1, 3, width_ratios=(1, 2.3, 1))
        reach = 1.12 * max([0.5, *(abs(pair.pmi) for pair in pairs)])
        axes.set(xlim=(-1.06, 1.06), ylim=(-reach, reach))
        axes.set(xlabel="Correlation of prevalence over time", ylabel="Cooccurrence in documents (PMI)")
        axes.axhline(0, color=_GREY, linewidth=0.8)
        axes.axvline(0, color=_GREY, linewidth=0.8)
        for relation, (colour, across, up) in _QUADRANTS.items():
            own = [pair for pair in pairs if pair.relation == relation]
            _scatter(axes, own, colour, is_crowded=len(pairs) > 500)
            _number(axes, own[:_NAMED], colour, reach)
            side, top = right if across > 0 else left, 0.98 if up > 0 else 0.47
            side.set_axis_off()
            side.text(
                0,
                top,
                f"{relation.capitalize().replace('s-r', 's r')} ({len(own):,})",
                color=colour,
                weight="bold",
                va="top",
                size=12,
            )
            for number, pair in enumerate(own[:_NAMED], 1):
                names = [_short(pair.second)] if about else [_short(pair.first), _short(pair.second)]
                line = f"{number}  " + (" & " if sum(map(len, names)) < _WIDEST else "\n    & ").join(names)
                side.text(0, top + 0.02 - 0.068 * number, line, va="top", size=9, in_layout=False)
        figure.suptitle(f"Relations of {_short(about)}" if about else "Relations between ideas", size=14)
        axes.set_title(f"{scope}. Grey: confidence below {DIRECT_CONFIDENCE}.", size=9, color=_GREY)


def _scatter(axes: "Axes", pairs: Sequence[Pair], colour: str, *, is_crowded: bool) -> None:
    for is_firm, ink in ((False, "#b5b5b5"), (True, colour)):
        shown = [pair for pair in pairs[_NAMED:] if (pair.confidence >= DIRECT_CONFIDENCE) == is_firm]
        across, up = [pair.correlation or 0 for pair in shown], [pair.pmi for pair in shown]
        size, alpha = (7, 0.4) if is_crowded else (22, 0.7)
        axes.scatter(across, up, size, ink, alpha=alpha, linewidths=0, rasterized=is_crowded)


def _number(axes: "Axes", pairs: Sequence[Pair], colour: str, reach: float) -> None:
    """A disc that would hide another moves aside, on a line from its point."""
    taken: list[tuple[float, float]] = []
    for number, pair in enumerate(pairs, 1):
        across, up = pair.correlation or 0, pair.pmi / reach
        spiral = ((across + 0.01 * turn * cos(turn), up + 0.01 * turn * sin(turn)) for turn in count())
        taken.append(spot := next(each for each in spiral if all(dist(each, other) > _DISC for other in taken)))
        ink = colour if pair.confidence >= DIRECT_CONFIDENCE else _GREY
        axes.plot((across, spot[0]), (pair.pmi, spot[1] * reach), color=ink, linewidth=0.8)
        disc = {"boxstyle": "circle,pad=0.2", "facecolor": ink, "edgecolor": "white", "linewidth": 0.6}
        axes.text(spot[0], spot[1] * reach, str(number), color="white", size=8, ha="center", va="center", bbox=disc)


def draw_pair(
    path: str | os.PathLike[str], pair: Pair, series: Sequence[Sequence[Prevalence]], periods: Periods
) -> None:
    """The rarer idea has an axis of its own if it would otherwise lie flat. Lines break where periods are missing."""
    from matplotlib.ticker import PercentFormatter  # slow to import

    with drawing(path, 9, 5) as figure:
        axes = figure.add_subplot()
        peaks = [max(each.share for each in points) for points in series]
        both = [axes, axes.twinx() if max(peaks) > 4 * min(peaks) else axes]
        steps = range(periods.steps[0], periods.steps[-1] + 1)
        inks, labels = ("#0072b2", "#c25400"), (pair.first, pair.second)
        lines = []
        for own, points, ink, style, label in zip(both, series, inks, ("o-", "s--"), labels, strict=True):
            shares = dict(zip(periods.steps, (each.share for each in points), strict=True))
            lines += own.plot(steps, [shares.get(step, nan) for step in steps], style, color=ink, ms=3, clip_on=False)
            own.yaxis.set_major_formatter(PercentFormatter(1))
            if both[1] is axes:
                own.set_ylabel("Share of documents")
            else:
                own.set_ylabel(f"Share of documents: {_short(label)}", color=ink)
                own.tick_params(axis="y", colors=ink)
        for own in both:
            own.set_ylim(bottom=0)
            own.spines["top"].set_visible(False)
        ticks = _ticks(steps, in_year := 12 // MONTHS[periods.unit])
        are_years = all(step % in_year == 0 for step in ticks)
        axes.set_xticks(ticks, [str(step // in_year) if are_years else periods.label(step) for step in ticks], size=9)
        scores = f"PMI {pair.pmi:.2f}" + ("" if pair.correlation is None else f", correlation {pair.correlation:.2f}")
        scores += f", confidence {pair.confidence:.2f}; {pair.together:,} together, {pair.expected:,.1f} by chance"
        figure.suptitle(f"{_short(pair.first)} & {_short(pair.second)}: {pair.relation or 'no relation'}")
        axes.set_title(scores + (f"\nDoubtful: {pair.doubt}" if pair.doubt else ""), size=9, color=_GREY)
        figure.legend(lines, map(_short, labels), loc="outside lower center", ncols=2, frameon=False)


def _ticks(steps: range, in_year: int) -> list[int]:
    """At round years, or at even parts of a year."""
    least = ceil(len(steps) / _MOST_TICKS)
    gaps = [gap for gap in (1, 2, 3, 6) if in_year % gap == 0]
    gaps += [in_year * years * 10**power for power in range(5) for years in (1, 2, 5)]
    gap = min(gap for gap in gaps if gap >= least)
    return [step for step in steps if step % gap == 0]


def _short(label: str) -> str:
    if len(label) <= _WIDEST:
        return label
    return (label[:_WIDEST].rpartition(" ")[0].rstrip(",") or label[:_WIDEST]) + "…"
