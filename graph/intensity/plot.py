"""The timeline: a row for each topic, with its documents, its rate and its bursts."""

import os
import textwrap
from collections.abc import Sequence

import numpy as np

from sequela.graph.figures import drawing
from sequela.graph.intensity.bursts import Timeline
from sequela.graph.intensity.clock import DAY
from sequela.graph.intensity.findings import Findings
from sequela.graph.intensity.model import Floats, Integers

_COLUMNS = 400
_DOCUMENTS, _RATE, _BURST, _HOLE = "#b9c2cc", "#1f4e79", "#f2a541", "#e4e4e4"
_LETTERS_ACROSS = 190


def plot_timeline(findings: Findings, topics: Sequence[int], path: str | os.PathLike[str]) -> None:
    from matplotlib.dates import AutoDateLocator, ConciseDateFormatter  # slow to import
    from matplotlib.patches import Patch

    timeline = findings.timeline
    first, end = _shown_span(timeline)
    width = -((first - end) // _COLUMNS // findings.clock.tick) * findings.clock.tick
    edges = np.arange(first, end + width, width)
    exposures = _spread(timeline, timeline.exposures, edges)
    days = edges / DAY  # matplotlib counts days from 1970 too
    holes = np.flatnonzero(timeline.begins[1:] - timeline.ends[:-1] >= width)
    with drawing(path, 12, 1.2 + 0.85 * len(topics)) as figure:
        rows = figure.subplots(len(topics), sharex=True, squeeze=False)[:, 0]
        for row, topic in zip(rows, topics, strict=True):
            counts = _spread(timeline, timeline.counts[:, topic], edges) * DAY / width
            rates = _spread(timeline, timeline.rates[:, topic] * timeline.exposures, edges)
            rates = np.where(exposures > 1e-9, rates / np.maximum(exposures, 1e-9), np.nan)
            row.stairs(counts, days, fill=True, color=_DOCUMENTS, linewidth=0, zorder=2)
            row.stairs(rates, days, baseline=None, color=_RATE, linewidth=1.2, zorder=3)
            for hole in holes:
                row.axvspan(timeline.ends[hole] / DAY, timeline.begins[hole + 1] / DAY, color=_HOLE, linewidth=0)
            taken: list[tuple[float, float]] = []
            for stretch, burst in zip(findings.stretches, findings.bursts, strict=True):
                if stretch.topic == topic:
                    begin, stop = timeline.begins[stretch.steps.start], timeline.ends[stretch.steps.stop - 1]
                    row.axvspan(begin / DAY, stop / DAY, color=_BURST, alpha=0.3, linewidth=0)
                    row.axvline(begin / DAY, color=_BURST, linewidth=0.8, zorder=1)
                    label = " ".join(burst.words[:3])[:40]
                    room = (len(label) + 2) / _LETTERS_ACROSS
                    left = float(np.clip((begin - first) / (end - first), 0, 1 - room))
                    if all(left >= other_right or left + room <= other_left for other_left, other_right in taken):
                        taken.append((left, left + room))
                        row.text(left + 0.002, 0.97, label, transform=row.transAxes, va="top", size=7.5, zorder=4)
            name = textwrap.fill(findings.topics[topic].name, 18, max_lines=3, placeholder="…")
            row.set_ylabel(name, rotation=0, ha="right", va="center", size=9)
            row.set_ylim(0, 1.3 * max(counts.max(), np.nanmax(rates)))
            row.tick_params(labelsize=8)
            row.locator_params(axis="y", nbins=3)
            row.spines[["top", "right"]].set_visible(False)
        rows[-1].set_xlim(days[0], days[-1])
        rows[-1].xaxis.set_major_locator(locator := AutoDateLocator(maxticks=14))  # type: ignore[no-untyped-call]
        rows[-1].xaxis.set_major_formatter(ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
        keys = {"documents a day": _DOCUMENTS, "rate, at the stream's average pace": _RATE, "burst": _BURST}
        keys |= {"hole in the collection": _HOLE} if len(holes) else {}
        handles = [Patch(color=colour, label=label) for label, colour in keys.items()]
        figure.legend(handles=handles, loc="outside upper center", ncols=len(keys), frameon=False, fontsize=9)


def _shown_span(timeline: Timeline) -> tuple[int, int]:
    """A few misdated documents, far from the rest, must not squeeze the stream into a corner."""
    passed = np.cumsum(timeline.exposures) / timeline.exposures.sum()
    first, last = np.searchsorted(passed, [0.02, 0.98])
    reach = timeline.ends[last] - timeline.begins[first]
    near = (timeline.ends > timeline.begins[first] - reach) & (timeline.begins < timeline.ends[last] + reach)
    return int(timeline.begins[near][0]), int(timeline.ends[near][-1])


def _spread(timeline: Timeline, amounts: Floats, edges: Integers) -> Floats:
    """How much falls between each two edges, if each step's amount is even over its time."""
    totals = np.append(0, np.cumsum(amounts, dtype=np.float64))
    times = np.column_stack([timeline.begins, timeline.ends]).ravel()
    return np.asarray(np.diff(np.interp(edges, times, np.repeat(totals, 2)[1:-1])))
