"""Reads a record's date into ISO 8601, keeping its precision and never guessing."""

import calendar
import re
from datetime import UTC, datetime
from functools import lru_cache
from typing import Literal

from dateutil import parser

from sequela.extractors.readers.cleaning import RecordError

DateOrder = Literal["dmy", "mdy"]

_ISO = re.compile(r"(-?\d{4})(?:-(\d\d)(?:-(\d\d))?)?", re.ASCII)
_ISO_TIME = re.compile(r"[12]\d{3}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:[0-5]\d)?", re.ASCII)
_UNIX_TIME = re.compile(r"(?P<seconds>\d{9,10})(\.\d+)?|(?P<milliseconds>\d{13})", re.ASCII)
_DAY_NUMBER = re.compile(r"[1-6]\d{4}(\.\d+)?", re.ASCII)
_YEAR_LAST = re.compile(r"(?<![\d:/.-])(\d\d?) ?[-/. ] ?(\d\d?) ?[-/. ] ?\d{4}(?!\d)", re.ASCII)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)(?!\d)", re.ASCII)
# dateutil reads GMT+3 as POSIX does, three hours behind; people and JavaScript mean three hours ahead.
_ZONE_BEFORE_OFFSET = re.compile(r"(?:GMT|UTC)(?=[+-]\d)")
# A part of the date was given if parsing with either default gives the same for it.
_DEFAULTS = (datetime(1904, 1, 1, 0), datetime(1908, 3, 2, 1))
_MAX_LENGTH = 80


class AmbiguousDate(RecordError):
    """It may have the day or the month first."""


def days_in_month(year: int, month: int) -> int:
    """By the proleptic Gregorian calendar, in any era."""
    return calendar.monthrange(2000 + year % 400, month)[1]  # the calendar repeats every 400 years


def read_date(value: object, order: DateOrder | None = None) -> str | None:
    """The date as a year, a month, a day, or a day and a time; None if the value is null or blank.

    `order` settles dates such as 03/04/2020, which are refused without it.
    """
    if value is None:
        return None
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    written = str(value).strip()
    if not written:
        return None
    try:
        if not isinstance(value, (str, int, float)) or len(written) > _MAX_LENGTH:
            raise ValueError
        return _read(written, order)
    except (ValueError, ArithmeticError):
        raise RecordError(
            f"the date {written[:_MAX_LENGTH]!r} cannot be read; write it like 2010-03-12, or leave it out"
        ) from None


@lru_cache(maxsize=4096)
def _read(written: str, order: DateOrder | None) -> str:
    if iso := _ISO.fullmatch(written):
        year, month, day = (int(part or 1) for part in iso.groups())
        if not (1 <= month <= 12 and 1 <= day <= days_in_month(year, month)):
            raise ValueError
        return written
    if _ISO_TIME.fullmatch(written):  # dateutil takes a hundred times as long
        return datetime.fromisoformat(written).replace(microsecond=0).isoformat()
    if _DAY_NUMBER.fullmatch(written):  # Days are counted from 1900 or from 1904, and the number does not say which.
        raise RecordError(f"the date {written!r} looks like a spreadsheet's day number; format its column as dates")
    if unix := _UNIX_TIME.fullmatch(written):
        seconds = int(unix["seconds"] or unix["milliseconds"][:-3])
        return datetime.fromtimestamp(seconds, UTC).isoformat()
    return _read_spelled(_ZONE_BEFORE_OFFSET.sub("", written), order)


def _read_spelled(written: str, order: DateOrder | None) -> str:
    day_first = _is_day_first(written, order)
    one, other = (
        # Abbreviations such as CST name several zones, so only offsets are kept.
        parser.parse(written, default=default, dayfirst=day_first, tzinfos=lambda name, offset: offset)
        for default in _DEFAULTS
    )
    if one.year != other.year or f"{one.year:04}" not in written:
        raise RecordError(f"the date {written!r} lacks a four-digit year; write it like 2010-03-12")
    if (year_first := _YEAR_FIRST.match(written)) and int(year_first[2]) != one.month:
        raise ValueError
    given = [one.month == other.month, one.day == other.day, one.hour == other.hour]
    if given != sorted(given, reverse=True):
        raise ValueError
    return one.replace(microsecond=0).isoformat()[: (4, 7, 10, None)[sum(given)]]


@lru_cache(maxsize=4096)
def order_shown(written: str) -> DateOrder | None:
    """That of a date which can be read only one way, such as 25/03/2020."""
    numbers = _YEAR_LAST.search(written[:_MAX_LENGTH])
    if not numbers or not min(map(int, numbers.groups())) <= 12 < max(map(int, numbers.groups())) <= 31:
        return None
    return "dmy" if int(numbers[1]) > 12 else "mdy"


def _is_day_first(written: str, order: DateOrder | None) -> bool:
    numbers = _YEAR_LAST.search(written)
    if not numbers:
        return False
    first, second = map(int, numbers.groups())
    if order is None and first != second and max(first, second) <= 12:
        raise AmbiguousDate(f"the date {written!r} may have the day or the month first; give --date-order dmy or mdy")
    if order is not None and (second if order == "dmy" else first) > 12:
        raise RecordError(f"the date {written!r} is not in the order {order}; correct it or --date-order")
    return order == "dmy" or first > 12


def day_bounds(date: str) -> tuple[int, int]:
    """The first and last day of an ISO 8601 date, as integers: "2010-03" gives 20100301 and 20100331."""
    match = _ISO.match(date)
    if not match:
        raise ValueError(f"{date!r} is not an ISO 8601 date")
    year, month, day = (int(part or 0) for part in match.groups())
    first = (month or 1) * 100 + (day or 1)
    last = (month or 12) * 100 + (day or days_in_month(year, month or 12))
    return year * 10000 + first, year * 10000 + last
