"""Reads the dates of one file, in which 25/03/2020 settles what 03/04/2020 means."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime

from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.readers.dates import AmbiguousDate, DateOrder, order_shown, read_date
from sequela.ontology.errors import SequelaError

_SHORT_YEAR = re.compile(r"\d\d?[-/. ](?:\d\d?|[A-Za-z]{3,9})[-/. ]\d\d(?: .*)?", re.ASCII)


class FileDates:
    """`order` and `pattern` are the user's. Dates that do not fit the pattern are read as usual."""

    def __init__(self, order: DateOrder | None = None, pattern: str | None = None) -> None:
        self._order = order
        self._pattern = pattern
        self._shown: set[DateOrder | None] = {None}
        self.is_settled = False
        """Set it once every date has been met. Until then those with two readings raise AmbiguousDate."""

    def read(self, value: object) -> str | None:
        if self._pattern and value is not None:
            with suppress(ValueError):
                return _by_pattern(str(value).strip(), self._pattern)
        try:
            date = read_date(value, self._order)
        except AmbiguousDate as error:
            if self.is_settled and len(self._shown) == 2:
                return read_date(value, next(filter(None, self._shown)))
            if self.is_settled and len(self._shown) > 2:
                raise AmbiguousDate(f"{error} (the file has dates in both orders)") from None
            raise
        except RecordError:
            if isinstance(value, str) and _SHORT_YEAR.fullmatch(value.strip()):
                cause = f"the date {value[:80]!r} lacks a four-digit year; write it like 2010-03-12"
                raise RecordError(f"{cause}, or give its form with --date-format, such as %d/%m/%y") from None
            raise
        if isinstance(value, str) and not value[:4].isdigit():
            self._shown.add(order_shown(value))
        return date


def check_pattern(pattern: str) -> None:
    with suppress(ValueError, re.error):
        if datetime.strptime(datetime(2010, 3, 12, tzinfo=UTC).strftime(pattern), pattern).year == 2010:
            return
    raise SequelaError(f"{pattern!r} is not a date format with a year; write it like %d/%m/%y")


def order_of(dates: Iterable[str]) -> DateOrder | None:
    """The order that a column's dates show, if some do and none disagrees."""
    shown = set(map(order_shown, dates)) - {None}
    return shown.pop() if len(shown) == 1 else None


def _by_pattern(written: str, pattern: str) -> str:
    """As precise as the pattern is."""
    parts = [any(f"%{code}" in pattern for code in codes) for codes in ("mbBj", "dj", "HI")]
    return datetime.strptime(written, pattern).replace(microsecond=0).isoformat()[: (4, 7, 10, None)[sum(parts)]]
