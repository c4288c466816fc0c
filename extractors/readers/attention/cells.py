"""Titles, days and numbers, as tables of views and events write them."""

import re
import unicodedata
from math import isfinite, nan
from urllib.parse import unquote

import numpy as np

from sequela.extractors.readers.cleaning import RecordError, clean_text
from sequela.extractors.readers.dates import DateOrder, day_bounds, read_date

TITLE_COLUMNS = "article title page page_title article_title event name"
DATE_COLUMNS = "date day timestamp onset start_date"

_ADDRESS = re.compile(r"https?://[^/]+/wiki/([^#?]+).*")
_STAMP = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:00)?", re.ASCII)
_SHORT_YEAR = re.compile(r"(-?)(\d{1,3})(-\d\d-\d\d)?", re.ASCII)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,.' \u00a0\u202f])\d{3}(?:\1\d{3})*", re.ASCII)
_THOUSANDS_AND_POINT = re.compile(r"\d{1,3}(?:,\d{3})+\.\d+", re.ASCII)
_BLANKS = frozenset(("", "-", "?", "na", "n/a", "#n/a", "nan", "none", "null", "unknown"))


def article_title(written: str) -> str:
    """As Wikipedia writes it in an address, from a title with spaces or from the address itself."""
    title = unquote(address[1]) if (address := _ADDRESS.fullmatch(written.strip())) else written
    title = "_".join(unicodedata.normalize("NFC", clean_text(title)).replace("_", " ").split())
    first = title[:1].upper()
    return first + title[1:] if len(first) == 1 else title


def is_blank(cell: str) -> bool:
    return cell.lower() in _BLANKS


def read_event_date(cell: str, order: DateOrder | None = None) -> str | None:
    """A year, month or day in ISO 8601. The API's 2018113000 is a day here, not a Unix time."""
    if is_blank(cell := cell.removesuffix(".0")):
        return None
    if stamp := _STAMP.fullmatch(cell):
        cell = "-".join(stamp.groups())
    elif (short := _SHORT_YEAR.fullmatch(cell)) and (len(short[2]) == 3 or not short[3]):
        cell = f"{short[1]}{short[2]:0>4}{short[3] or ''}"
    return (read_date(cell, order) or "").partition("T")[0] or None


def day_span(date: str) -> tuple[int, int]:
    """The first and last day of an ISO 8601 date, as days since 1970."""
    first, last = day_bounds(date)
    return day_number(first), day_number(last)


def day_number(bound: int) -> int:
    """From a day written like 20100312, in any era."""
    year, month, day = bound // 10000, bound % 10000 // 100, bound % 100
    return int(np.datetime64((year - 1970) * 12 + month - 1, "M").astype("datetime64[D]").astype(int)) + day - 1


def iso_day(day: int) -> str:
    return str(np.datetime64(day, "D"))


def read_day(cell: str, order: DateOrder | None = None) -> int:
    date = read_event_date(cell, order)
    if date is None or len(set(span := day_span(date))) > 1:
        raise RecordError(f"{cell!r} is not a day; give daily figures, with dates like 2018-11-30")
    return span[0]


def read_count(cell: str) -> float:
    """A blank is NaN. A count is whole, so 1,234 and 1.234 are both over a thousand."""
    if grouped := _THOUSANDS.fullmatch(cell):
        return float(cell.replace(grouped[1], ""))
    if (count := read_measure(cell)) < 0 or count > 1e15:
        raise RecordError(f"{cell!r} cannot be a count; correct it, or leave the cell empty")
    return count


def read_measure(cell: str, *, is_small: bool = False) -> float:
    """A blank is NaN. A comma before three digits is refused, unless the measure is always under a thousand."""
    if is_blank(cell):
        return nan
    written = cell.replace("\u2212", "-")
    grouped = None if is_small else _THOUSANDS.fullmatch(cell)
    if grouped and cell.count(",") == 1:
        raise RecordError(f"the comma in {cell!r} may mark thousands or decimals; write it with a point or with none")
    if _THOUSANDS_AND_POINT.fullmatch(cell):
        written = cell.replace(",", "")
    elif grouped and cell.count(".") != 1:
        written = cell.replace(grouped[1], "")
    try:
        if isfinite(number := float(written.replace(",", "."))):
            return number
    except ValueError:
        pass
    raise RecordError(f"{cell[:40]!r} is not a number; write it like 1200 or 6.5, or leave the cell empty")
