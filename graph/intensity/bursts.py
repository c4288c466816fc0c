"""Finds bursts and spells of steady intensity in the rates that inference gives."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sequela.graph.intensity.clock import DAY, Clock
from sequela.graph.intensity.model import Floats, Integers

RATIO = 2.0
"""A burst runs at no less than this many times the usual rate."""
_LEAST_DOCUMENTS = 4
_DOUBT = 4.0
"""A burst's strength must pass the log of the number of places where one was sought, by this much."""
_LEAP = 4.0
_LONG_WEEKEND = 4
_STEADY = 1.6


class Timeline(NamedTuple):
    """A row for each step, and in the last two a column for each topic."""

    begins: Integers
    ends: Integers
    exposures: Floats
    counts: Floats
    rates: Floats

    def usual(self) -> Floats:
        """Each topic's median rate over time. One that is mostly silent gets a part of its mean."""
        means = self.counts.sum(axis=0, dtype=np.float64) / self.exposures.sum()
        return np.asarray(
            np.maximum([_median(rates, self.exposures) for rates in self.rates.T], np.maximum(means / 4, 1e-12))
        )


class Stretch(NamedTuple):
    topic: int
    steps: slice
    documents: float
    expected: float
    """At the topic's usual rate, or more if the whole stream was busier than usual."""

    @property
    def strength(self) -> float:
        """The log likelihood ratio of its own rate against the expected one."""
        return float(self.documents * np.log(max(self.documents / self.expected, 1)) - self.documents + self.expected)


def find_bursts(
    timeline: Timeline, clock: Clock, usual: Floats, topics: int, ratio: float = RATIO, caution: float = 1
) -> list[Stretch]:
    """Of the first so many topics, strongest first. A topic must rise above its usual rate and above the stream."""
    exposures, found = timeline.exposures, []
    # Bursts are always under way somewhere, so the stream usually has more than the sum of its topics' usual rates.
    everyday = usual * max(1, _median(timeline.rates.sum(axis=1), exposures) / usual.sum())
    least = caution * (_DOUBT + np.log(len(exposures) * topics))
    for topic in range(topics):
        rates, counts = timeline.rates[:, topic], timeline.counts[:, topic]
        expected = np.full(len(rates), usual[topic])
        raised = rates >= 0.99 * ratio * expected
        expected[raised] *= _volume(timeline.rates[raised], everyday, topic)
        raised, expected = rates >= 0.99 * ratio * expected, expected * exposures
        runs = _joined(_runs(raised), counts * np.log(ratio) - (ratio - 1) * expected, exposures)
        for run in (part for whole in runs for side in _sides(whole, timeline) for part in _flare_ups(side, rates)):
            steps = _trimmed(run, counts, expected)
            if clock.doubts_batches and 2 * counts[steps].max() > counts[steps].sum():
                continue
            seen, time = timeline.counts[steps].sum(axis=0, dtype=np.float64), max(exposures[steps].sum(), 1e-9)
            burst, doubted = (
                Stretch(topic, steps, float(seen[topic]), float(usual[topic] * time * volume[0]))
                for volume in (_volume(seen[None], everyday * time, topic, margin) for margin in (0, 1))
            )
            if burst.documents >= max(_LEAST_DOCUMENTS, 0.9 * ratio * doubted.expected) and doubted.strength >= least:
                found.append(burst)
    return sorted(found, key=lambda burst: -burst.strength)


def _volume(seen: Floats, expected: Floats, topic: int, margin: float = 0) -> Floats:
    """For each row, how much busier than usual the other topics are, if at all. One in its own burst is left out.

    Their count is first raised by `margin` standard deviations.
    """
    seen, expected = np.delete(seen, topic, axis=1), np.delete(expected, topic)
    if not len(expected):
        return np.ones(len(seen))
    all_seen, all_expected = seen.sum(axis=1), np.full(len(seen), expected.sum())
    if len(expected) > 1:
        top = (seen - expected).argmax(axis=1)
        most = seen[np.arange(len(seen)), top]
        is_apart = most * (all_expected - expected[top]) > RATIO * expected[top] * (all_seen - most)
        all_seen, all_expected = np.maximum(all_seen - is_apart * most, 0), all_expected - is_apart * expected[top]
    return np.asarray(np.maximum(1, (all_seen + margin * np.sqrt(all_seen)) / np.maximum(all_expected, 1e-12)))


def _runs(flags: NDArray[np.bool_]) -> list[slice]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(map(slice, edges[::2], edges[1::2]))


def _joined(runs: list[slice], gains: Floats, exposures: Floats) -> list[slice]:
    """A lull does not end a burst if it is short and shallow beside what comes before and after it."""
    gained, passed = np.append(0, np.cumsum(gains)), np.append(0, np.cumsum(exposures))
    joined: list[slice] = []
    for run in runs:
        if joined:
            edges = [joined[-1].start, joined[-1].stop, run.start, run.stop]
            gain, time = np.diff(gained[edges]), np.diff(passed[edges])
            if -gain[1] < min(gain[0], gain[2]) and 2 * time[1] < min(time[0], time[2]):
                run = slice(joined.pop().start, run.stop)
        joined.append(run)
    return joined


def _sides(run: slice, timeline: Timeline) -> Iterator[slice]:
    """A burst does not reach across a hole that is longer than it is, unless that is a mere weekend."""
    holes = (timeline.begins[run][1:] - timeline.ends[run][:-1]) / DAY
    cuts = run.start + 1 + np.flatnonzero(holes > max(_LONG_WEEKEND, timeline.exposures[run].sum()))
    return (slice(*pair) for pair in pairwise([run.start, *cuts.tolist(), run.stop]))


def _flare_ups(run: slice, rates: Floats) -> Iterator[slice]:
    """A burst that has died down and then leaps again is two, as when one earthquake follows another."""
    first, peak, low = run.start, 0.0, np.inf
    for step, rate in enumerate(rates[run].tolist(), run.start):
        if rate >= _LEAP * low and RATIO * rate >= peak:
            yield slice(first, step)
            first, peak, low = step, 0.0, np.inf
        peak = max(peak, rate)
        if RATIO * rate <= peak:
            low = min(low, rate)
    yield slice(first, run.stop)


def _trimmed(run: slice, counts: Floats, expected: Floats) -> slice:
    """The part that the run's own rate fits best beside the expected one: without a faint lead-in or a long tail."""
    ratio = max(1.1, float(counts[run].sum() / max(expected[run].sum(), 1e-12)))
    gained = np.append(0, np.cumsum(counts[run] * np.log(ratio) - (ratio - 1) * expected[run]))
    last = int((gained[1:] - np.minimum.accumulate(gained[:-1])).argmax())
    return slice(run.start + last - int(gained[last::-1].argmin()), run.start + last + 1)


def spells(timeline: Timeline, topic: int) -> Iterator[slice]:
    """The steps in runs, within each of which the topic's rate stays near where it began. A hole ends a run."""
    logs = np.log(timeline.rates[:, topic]) / np.log(_STEADY)
    after_hole = np.append(False, timeline.begins[1:] > timeline.ends[:-1])
    # Only a step at which the rate has moved a little can be the one at which it has moved enough.
    moved = np.flatnonzero(np.diff(np.floor(4 * logs), prepend=np.floor(4 * logs[0])).astype(np.bool_) | after_hole)
    edges, began = [0], logs[0]
    for step, now, is_cut in zip(moved.tolist(), logs[moved].tolist(), after_hole[moved].tolist(), strict=True):
        if is_cut or abs(now - began) > 1:
            edges.append(step)
            began = now
    return (slice(*pair) for pair in pairwise([*edges, len(logs)]))


def _median(values: Floats, weights: Floats) -> float:
    order = np.argsort(values)
    return float(values[order[np.searchsorted(np.cumsum(weights[order]), weights.sum() / 2)]])
