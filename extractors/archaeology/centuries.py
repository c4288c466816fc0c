"""The century of a year of two digits, from the full years in the same record."""

import re
from collections.abc import Sequence
from functools import cached_property

from sequela.extractors.records import Span

_NEAR = 20
"""A record's dates tend to lie within this many years of each other."""
_FULL_YEAR = re.compile(r"(?<![0-9])(?:1[7-9]|20)[0-9]{2}(?![0-9])")
# The year in which an old card was copied says nothing of the card.
_CLERICAL = re.compile(
    r"\b(?:rec\b|digiti|transcri|catalogu|updated|entered|scanned|compiled|accessed|revised|source\b)[^\n]*$",
    re.IGNORECASE,
)
_CLERICAL_REACH = 40


class Centuries:
    def __init__(self, text: str, dates: Sequence[Span]) -> None:
        self._text, self._dates = text, dates

    def of(self, short: int) -> int | None:
        """19 for 26 in a record that mentions 1931. None unless just one century puts it near such a year."""
        years = self._years
        fitting = [
            century
            for century in range(17, 21)
            if any(abs(century * 100 + short - year) <= _NEAR for year in years)
            # In our own century, a year after all those that the record gives may not have come yet.
            and (century < 20 or 2000 + short <= max(years))
        ]
        return fitting[0] if len(fitting) == 1 else None

    @cached_property
    def _years(self) -> set[int]:
        text = self._text
        return {
            int(year)
            for start, end in self._dates
            if not _CLERICAL.search(text, max(0, start - _CLERICAL_REACH), start)
            for year in _FULL_YEAR.findall(text, start, end)
        }
