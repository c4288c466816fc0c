"""Draws each report."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from textwrap import shorten
from typing import TYPE_CHECKING

import numpy as np

from sequela.graph.figures import drawing
from sequela.graph.remembering.overviews import UNKNOWN, Share
from sequela.graph.remembering.ranking import Category
from sequela.graph.remembering.records import Correlation, Curve, Memory

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FilePath = str | os.PathLike[str]

# Okabe and Ito's, which colour-blind readers can tell apart.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
_GREY = "#888888"
_EARLIEST_SHARE = 0.03
_PANELS, _COUNTRIES, _STEPS, _LABELLED_YEARS = 12, 15, 40, 8


def draw_memories(path: FilePath, memories: Sequence[Memory], curves: Sequence[Curve], unit: str) -> None:
    """The curves are the new event's, then those of the first memories. With none, the memories are of many events."""
    with drawing(path, 14 if curves else 11, max(4.5, 1.5 + 0.36 * len(memories))) as figure:
        bars, *lines = figure.subplots(1, 2 if curves else 1, squeeze=False)[0]
        left = np.zeros(len(memories))
        parts = np.array([memory.shares for memory in memories]).T
        for part, name, colour in zip(parts, ("cross-correlation", "surprise", "kurtosis"), _COLOURS, strict=False):
            bars.barh(range(len(memories)), part, left=left, label=name, color=colour)
            left += part
        for at, memory in enumerate(memories):
            bars.annotate(
                f" {memory.score:.2f}{'' if memory.is_revived else ' (no revival)'}", (left[at], at), va="center"
            )
        names = [_short(m.past.name) if curves else f"{_short(m.event.name)} → {_short(m.past.name)}" for m in memories]
        _list(bars, names)
        bars.set(xlim=(0, 1.25), xticks=np.linspace(0, 1, 6), xlabel="score, by its weighted parts")
        bars.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
        if curves:
            _draw_curves(lines[0], memories, curves, unit)
        figure.suptitle(
            f"What {_short(memories[0].event.name, 90)} brings back" if curves else "The strongest revivals"
        )


def _draw_curves(axes: "Axes", memories: Sequence[Memory], curves: Sequence[Curve], unit: str) -> None:
    from matplotlib.ticker import MaxNLocator, StrMethodFormatter

    days = np.arange(len(curves[0].days)) - curves[0].days.index(memories[0].onset)
    names = [memories[0].event.name, *(memory.past.name for memory in memories)]
    for curve, name, colour in zip(curves, names, ("black", *_COLOURS), strict=False):
        counts = np.array(curve.counts, float)
        # A space first, since matplotlib hides a label that begins with an underscore.
        axes.plot(days, counts, color=colour, linewidth=2.5 if colour == "black" else 1.4, label=f" {_short(name)}")
    if unit == "views":
        axes.set_yscale("symlog", linthresh=10, linscale=0.3)
    else:
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.axvline(0, color=_GREY, linestyle=":")
    axes.set(xlabel=f"days from {memories[0].onset}", ylabel=f"{unit} a day")
    axes.set_ylim(bottom=0)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False, fontsize="small")


def draw_triggers(path: FilePath, correlations: Sequence[Correlation]) -> None:
    sizes = Counter({each.category: each.pairs for each in sorted(correlations, key=lambda each: each.pairs)})
    shown = [name for name, _ in sizes.most_common(_PANELS)]
    across = min(len(shown), 3)
    down, longest = -(-len(shown) // across), max(Counter(each.category for each in correlations).values())
    with drawing(path, max(8, 5.5 * across), 0.8 + down * (0.9 + 0.32 * longest)) as figure:
        for number, name in enumerate(shown, 1):
            axes, rows = figure.add_subplot(down, across, number), [c for c in correlations if c.category == name]
            for at, row in enumerate(rows):
                colour = _COLOURS[0] if row.spearman_low > 0 or row.spearman_high < 0 else _GREY
                axes.plot([row.spearman_low, row.spearman_high], [at, at], color=colour)
                axes.plot(row.spearman, at, "o", color=colour)
            _list(axes, [f"{_short(row.trigger.replace('_', ' '))} (n = {row.pairs:,})" for row in rows])
            axes.axvline(0, color=_GREY, linestyle=":")
            axes.set(xlim=(-1, 1), title=_short(name))
        figure.suptitle(f"Spearman's correlation with the score, and its 95% interval{_cut(len(shown), len(sizes))}")


def draw_spread(path: FilePath, shares: Sequence[Share]) -> None:
    sizes: Counter[str] = Counter()
    for share in shares:
        sizes[share.category] += share.events * (share.by == "period")
    shown = [name for name, _ in sizes.most_common(_PANELS)]
    with drawing(path, 13, 0.6 + 3.8 * len(shown)) as figure:
        for name, panels in zip(shown, figure.subplots(len(shown), 2, squeeze=False, width_ratios=(2, 1)), strict=True):
            periods, countries = (
                [s for s in shares if (s.category, s.by) == (name, by)] for by in ("period", "country")
            )
            countries = countries[:_COUNTRIES]
            panels[0].bar(range(len(periods)), [each.events for each in periods], color=_known_colours(periods))
            panels[0].set_xticks(range(len(periods)), [each.value for each in periods], rotation=60, ha="right")
            panels[0].set(title=f"{_short(name)}: {sizes[name]:,}, in the periods that have any", ylabel="events")
            panels[1].barh(range(len(countries)), [each.events for each in countries], color=_known_colours(countries))
            _list(panels[1], [each.value for each in countries])
            panels[1].set(title="The commonest countries", xlabel="events")
            panels[0].locator_params("y", integer=True)
            panels[1].locator_params("x", integer=True)
        figure.suptitle(f"Events over time and place{_cut(len(shown), len(sizes))}")


def draw_series(path: FilePath, categories: Sequence[Category]) -> None:
    """Events from the oldest down, with an arc for each revival. Of several categories, the one with the most."""
    category = max(categories, key=lambda each: (len(_arcs(each)), len(each.events)))
    arcs = _arcs(category)
    linked = Counter(end for new, past, _ in arcs for end in (new, past))
    shown = sorted(sorted(range(len(category.events)), key=lambda at: (-linked[at], -at))[:_STEPS])
    rows, turn = {at: row for row, at in enumerate(shown)}, np.linspace(0, np.pi, 60)
    with drawing(path, 11, 1.5 + 0.32 * len(shown)) as figure:
        axes = figure.subplots()
        for new, past, score in arcs:
            if new in rows and past in rows:
                middle, radius = (rows[new] + rows[past]) / 2, abs(rows[new] - rows[past]) / 2
                x, y = radius * np.sin(turn), middle + radius * np.cos(turn)
                axes.plot(x, y, color=_COLOURS[0], linewidth=0.5 + 4 * score**2, alpha=0.25 + 0.6 * score)
        fills = ["black" if at in category.scored else "white" for at in shown]
        axes.scatter(np.zeros(len(shown)), range(len(shown)), c=fills, edgecolors="black", zorder=3)
        events = [category.events[at] for at in shown]
        _list(axes, [f"{_short(event.name, 55)}, {event.date or 'undated'}" for event in events])
        axes.set(xticks=[], xlim=(-0.02 * len(shown), 0.52 * len(shown)), frame_on=False)
        axes.set_xlabel("An arc is a revival, thicker for a higher score. Hollow: not scored as a new event.")
        more = f" ({len(shown)} of {len(category.events):,} events)" if len(shown) < len(category.events) else ""
        figure.suptitle(f"Which bring back which, among {_short(category.name)}{more}")


def _arcs(category: Category) -> list[tuple[int, int, float]]:
    scored = category.scored.items()
    return [(at, past[row], found.score[row]) for at, (past, found) in scored for row in found.is_revived.nonzero()[0]]


def draw_years(path: FilePath, counts: Mapping[int, tuple[int, float]]) -> None:
    """Each year has its documents and its prominence. The earliest years, with few documents, are cut off."""
    from matplotlib.ticker import NullFormatter, StrMethodFormatter

    running = np.cumsum([counts[year][0] for year in sorted(counts)])
    years = sorted(counts)[np.searchsorted(running, running[-1] * _EARLIEST_SHARE) :]
    # The excess over its neighbours, in standard deviations of a count.
    excess = {year: (1 - 1 / prominence) * documents**0.5 for year, (documents, prominence) in counts.items()}
    with drawing(path, 12, 5) as figure:
        axes = figure.subplots()
        axes.bar(years, [counts[year][0] for year in years], 0.9, color=_COLOURS[0], log=True)
        for year in sorted(years, key=lambda year: -excess[year])[:_LABELLED_YEARS]:
            axes.annotate(f" {year}", (year, counts[year][0]), ha="center", va="bottom", rotation=90, size="small")
        axes.yaxis.set(major_formatter=StrMethodFormatter("{x:,g}"), minor_formatter=NullFormatter())
        axes.locator_params("x", integer=True)
        axes.set(ylim=(0.7, 2.5 * max(counts[year][0] for year in years)), ylabel="later documents")
        axes.set(
            title="The years that are referred to; those that stand out are labelled", xlabel=f"year, from {years[0]}"
        )


def _list(axes: "Axes", names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.4, -0.6)


def _short(text: str, width: int = 45) -> str:
    return shorten(text, width, placeholder="…").removeprefix("…") or text[: width - 1] + "…"


def _cut(shown: int, total: int) -> str:
    return f" (the largest {shown} of {total:,} categories)" if shown < total else ""


def _known_colours(shares: Sequence[Share]) -> list[str]:
    return [_GREY if each.value == UNKNOWN else _COLOURS[0] for each in shares]
