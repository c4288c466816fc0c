"""The daily attention of one category's events: from page views, or from the documents that refer to them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sequela.extractors.readers.attention.series import Series
from sequela.graph.remembering.scores import BASELINE_DAYS, LEAST_BASELINE_DAYS, Floats

Numbers = NDArray[np.intp]

_PEAK_LIFT = 5
_PEAK_SHARE = 0.1


class Reference(NamedTuple):
    """A document that tells of an incident."""

    day: int
    document: str
    report: str


class Viewed:
    """Page views. The days before an article's first view are missing: it did not exist."""

    is_sparse = False

    def __init__(self, series: Sequence[Series], first: int, last: int) -> None:
        self._series, self._first = series, first
        self._counts = np.array([each.between(first, last) for each in series])
        for counts, each in zip(self._counts, series, strict=True):
            counts[: max(first_viewed(each) - first, 0)] = np.nan

    def own(self, event: int, onset: int, first: int, last: int) -> Floats:
        """A new event had no attention before it had an article, which is a zero here."""
        series = self._series[event]
        counts = series.between(first, last).astype(np.float64)
        counts[: max(min(series.first, onset) - first, 0)] = 0
        return counts

    def past(self, is_past: NDArray[np.bool_], first: int, last: int) -> tuple[Numbers, Floats]:
        events = np.flatnonzero(is_past)
        return events, self._counts[events, first - self._first : last - self._first + 1].astype(np.float64)


class Mentioned:
    """Counts of documents. Only events that some document refers to in the span are candidates."""

    is_sparse = True

    def __init__(self, references: Sequence[Sequence[Reference]], archive: tuple[int, int]) -> None:
        pairs = sorted((each.day, event) for event, its in enumerate(references) for each in its)
        self._days, self._events = np.array(pairs, np.intp).reshape(-1, 2).T.copy()
        self._references, self._archive = references, archive

    def own(self, event: int, onset: int, first: int, last: int) -> Floats:
        days = [each.day - first for each in self._references[event] if first <= each.day <= last]
        return self._within(np.bincount(np.array(days, np.intp), minlength=last - first + 1).astype(np.float64), first)

    def past(self, is_past: NDArray[np.bool_], first: int, last: int) -> tuple[Numbers, Floats]:
        inside = slice(*np.searchsorted(self._days, [first, last + 1]))
        wanted = is_past[self._events[inside]]
        events, rows = np.unique(self._events[inside][wanted], return_inverse=True)
        counts = np.zeros((len(events), last - first + 1))
        np.add.at(counts, (rows, self._days[inside][wanted] - first), 1)
        return events, self._within(counts, first)

    def _within(self, counts: Floats, first: int) -> Floats:
        """Days outside the archive are missing, not silent."""
        counts[..., : max(self._archive[0] - first, 0)] = np.nan
        counts[..., max(self._archive[1] - first + 1, 0) :] = np.nan
        return counts


def first_viewed(series: Series) -> int:
    """For a series of nothing but zeros, its first day."""
    return series.first + int(np.argmax(series.counts > 0))


def first_peak(series: Series, *, is_new: bool = False) -> int | None:
    """The first day with a tenth of the greatest views and five times the median of the four weeks before.

    `is_new` says that the data begin before the article does, so that it had no views until then.
    """
    counts = np.concatenate([np.full(BASELINE_DAYS, 0 if is_new else np.nan), series.counts])
    for day in np.flatnonzero(counts >= max(np.nanmax(counts) * _PEAK_SHARE, 1)):
        before = counts[day - BASELINE_DAYS : day]
        before = before[~np.isnan(before)]
        if len(before) >= LEAST_BASELINE_DAYS and counts[day] >= _PEAK_LIFT * (usual := max(np.median(before), 1)):
            # News that breaks late in the day shows first as a smaller rise.
            began_earlier = counts[day - 1] >= max(_PEAK_LIFT * usual, counts[day] * _PEAK_SHARE / 2)
            return series.first + int(day) - BASELINE_DAYS - bool(began_earlier)
    return None
