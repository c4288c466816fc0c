"""Daily counts by article, put together from any number of files."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sequela.extractors.readers.attention.cells import iso_day
from sequela.ontology.errors import SequelaError

_LONGEST_YEARS = 100


class ViewsError(SequelaError):
    """Page views cannot be read or fetched."""


class Series(NamedTuple):
    first: int
    """In days since 1970."""
    counts: NDArray[np.float32]
    """One for each day from the first. NaN where it is not known."""

    @property
    def last(self) -> int:
        return self.first + len(self.counts) - 1

    def between(self, first: int, last: int) -> NDArray[np.float32]:
        """Both ends included, and NaN outside the series."""
        counts = np.full(last - first + 1, np.nan, np.float32)
        start, end = max(first, self.first), min(last, self.last) + 1
        if start < end:
            counts[start - first : end - first] = self.counts[start - self.first : end - self.first]
        return counts


Views = Mapping[str, Series]
"""By article title."""


class Collector:
    """Files may overlap, as long as they agree."""

    def __init__(self) -> None:
        self._parts: dict[str, list[tuple[str, NDArray[np.int32], NDArray[np.float32]]]] = defaultdict(list)

    def add(self, source: str, title: str, days: ArrayLike, counts: ArrayLike) -> None:
        self._parts[title].append((source, np.asarray(days, np.int32), np.asarray(counts, np.float32)))

    def views(self) -> dict[str, Series]:
        """An article with no count at all is left out."""
        return {title: series for title in sorted(self._parts) if (series := self._series(title))}

    def _series(self, title: str) -> Series | None:
        sources, all_days, all_counts = zip(*self._parts.pop(title), strict=True)
        days, counts = np.concatenate(all_days), np.concatenate(all_counts)
        days, counts = days[~np.isnan(counts)], counts[~np.isnan(counts)]
        if not len(days):
            return None
        where = f"{', '.join(list(dict.fromkeys(sources))[:3])}: {title}"
        first, last = int(days.min()), int(days.max())
        if last - first > 366 * _LONGEST_YEARS:
            raise ViewsError(f"{where} has counts from {iso_day(first)} to {iso_day(last)}; correct the stray date")
        daily = np.full(last - first + 1, np.nan, np.float32)
        daily[days - first] = counts
        if len(disputed := days[daily[days - first] != counts]):
            raise ViewsError(
                f"{where} has two different counts for {iso_day(int(disputed[0]))}; "
                "give daily totals, for one project, access and agent"
            )
        return Series(first, daily)
