"""Dates as records write them: "27 April 1960", "1968-9", "24.vi.1916", "Nov 83". The day comes before the month.

Each is respelled so that the grammar of `grounding.times` reads it one way only. The record's own date plays no part.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from sequela.extractors.archaeology.centuries import Centuries
from sequela.extractors.grounding.times.periods import between, period_of
from sequela.extractors.grounding.times.pieces import pieces_of
from sequela.extractors.grounding.times.ranges import expressions_in
from sequela.extractors.grounding.times.resolution import resolve, time_for
from sequela.extractors.grounding.times.vocabulary import MONTHS
from sequela.extractors.records import Entity, Time

_LONGEST = 80
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_MONTH_NAMES = {number: name for name, number in reversed(MONTHS.items())}
_MONTH = "|".join(sorted(MONTHS, key=len, reverse=True))
_IN_FIGURES = re.compile(
    r"(?<![0-9./])(?<![0-9]{4}-)([0-9]{1,2}) ?([-/.:]) ?([0-9]{1,2}|[ivx]{1,4}) ?\2 ?"
    r"([0-9]{4}|[0-9]{2})(?![0-9]|\.[0-9])"
)
_MONTH_AND_YEAR = re.compile(r"(?<![0-9./-])([0-9]{1,2}|[ivx]{1,4})[/.]([0-9]{4})(?![0-9]|[./][0-9])")
_YEAR_AND_MONTH = re.compile(r"(1[5-9]|20)([0-9]{2})-(0[1-9]|1[0-2])")
_SHORT_YEAR = re.compile(
    rf"""(?: (?<![0-9]) [0-9]{{1,2}} (?:st|nd|rd|th)? [\s-]* (?:of\s)? (?:{_MONTH}) [\s.,'’-]*
           | \b (?:{_MONTH}) [\s.,-]* (?: ['’] | (?=3[2-9]|[4-9]) | [0-9]{{1,2}} (?:st|nd|rd|th)? ,\s* ['’]? )
           | (?<![\w.]) ['’] | (?<![\w.]) (?=[0-9]0['’]?s\b) )
        ([0-9]{{2}}) (?! [0-9] | st|nd|rd|th | \s*(?:{_MONTH}) | ,?\s+[0-9]{{4}} )""",
    re.VERBOSE,
)
_TWO_YEARS = re.compile(r"(?<![0-9])([0-9]{4}) ?(?:[-–—/x]|to|or) ?([0-9]{1,4})(?![0-9]|[-/.][0-9]| [a-z]{3})")
_ERA_RANGE = re.compile(r"([0-9,]+) ?(?:[-–—/]|to|and|or) ?(?:c\.? ?)?([0-9,]+) ?(?:cal\.? ?)?(b\.?c\.?e?|a\.?d)\b")
# Radiocarbon years are not those of the calendar.
_UNCALIBRATED = re.compile(r"±|\+ ?/? ?-|(?<!cal )\bb\.?p\b")
_OLD_MONTH = re.compile(rf"\b(?:(jan|feb)y|({_MONTH}))\b\.?(?=,? ?'?[0-9])")
_EARLY_YEARS = re.compile(r"[1-9][0-9]{2}(?: ?[-–] ?[0-9]{3,4})?")
_CIRCA = re.compile(r"(?:(?<![\w.])ca?\.?|\b(?:circa|about|around|approx\.?|approximately)) ?$", re.IGNORECASE)
_LEADING_CIRCA = re.compile(r"^(?:ca?\.?|circa|about) ?(?=[0-9])")
_JOINER = re.compile(r",? ?(?:,|and|&|to|-|–|until) (?:the )?", re.IGNORECASE)
_OPEN_CENTURY = 20  # Stands in while a date is read. It has every 29 February.


def with_dates(text: str, entities: Sequence[Entity]) -> list[Entity]:
    """Gives each DATE its time, where the words have just one."""
    found = list(entities)
    places = [at for at, entity in enumerate(found) if entity.label == "DATE"]
    centuries = Centuries(text, [found[at].span for at in places])
    previous = None
    for at, following in zip(places, [*places[1:], None], strict=False):
        start, end = found[at].span
        time = _time(text[start:end], centuries, previous)
        if following and (time is None or time.value.startswith("XXXX")):
            next_start, next_end = found[following].span
            if _JOINER.fullmatch(text, end, next_start):  # "May and June 1971"
                time = _time(text[start:next_end], centuries, None, first_only=True) or time
        if time and "/" not in time.value and "~" not in time.value and _CIRCA.search(text, max(0, start - 15), start):
            time = time._replace(value=time.value + "~")
        found[at] = found[at]._replace(time=time)
        previous = time.value if time and time.earliest and "/" not in time.value else None
    return found


def _time(words: str, centuries: Centuries, previous: str | None, *, first_only: bool = False) -> Time | None:
    if len(words) > _LONGEST or _UNCALIBRATED.search(words.lower()):
        return None
    spelled, short = _respelled(words)
    if not short:
        return _read(spelled, None, first_only) or (_read(spelled, previous, first_only) if previous else None)
    century = centuries.of(int(short))
    whole = _SHORT_YEAR.sub(lambda year: year[0][:-2].rstrip("'’") + f" {century or _OPEN_CENTURY}{year[1]}", spelled)
    time = _read(whole, None, first_only)
    if time is None or century:
        return time
    return Time(re.sub(rf"(?<![0-9-]){_OPEN_CENTURY}(?=[0-9][0-9X])", "XX", time.value))


@lru_cache(maxsize=4096)
def _respelled(words: str) -> tuple[str, str | None]:
    """With its months in words and its ranges in full; and its first year of two digits, if it has one."""
    words = " ".join(words.lower().split())
    if (iso := _YEAR_AND_MONTH.fullmatch(words)) and int(iso[3]) <= int(iso[2]) < 90:  # "2004-03", but not "1904-06"
        return f"{_month(iso[3])} {iso[1]}{iso[2]}", None
    words = _OLD_MONTH.sub(lambda month: f"{month[1] or month[2]} ", _LEADING_CIRCA.sub("circa ", words))
    words = _IN_FIGURES.sub(lambda date: f"{int(date[1])} {_month(date[3])} {date[4]}", words)
    words = _MONTH_AND_YEAR.sub(lambda date: f"{_month(date[1])} {date[2]}", words)
    words, has_era = _ERA_RANGE.subn(r"\1 \3 to \2 \3", words)
    if not has_era and "winter" not in words:  # The grammar knows "winter 2001/2".
        words = _TWO_YEARS.sub(_range_in_full, words)
    short = _SHORT_YEAR.search(words)
    return f"ad {words}" if _EARLY_YEARS.fullmatch(words) else words, short[1] if short else None


def _month(written: str) -> str:
    number = int(written) if written.isdigit() else _ROMAN.index(written) + 1 if written in _ROMAN else 0
    return _MONTH_NAMES.get(number, "?")


def _range_in_full(years: re.Match[str]) -> str:
    """The short end is the next year that ends so: "1968-9", "1899-01"."""
    first, size = int(years[1]), 10 ** len(years[2])
    last = first // size * size + int(years[2])
    return years[0] if size > 1000 and last < first else f"{first} to {last + size * (last < first)}"


@lru_cache(maxsize=4096)
def _read(words: str, previous: str | None, first_only: bool) -> Time | None:
    """`previous` is the date before it in the text, which only "the following year" and the like are reckoned from."""
    expressions = expressions_in(pieces_of(words, 0, len(words)))[: 1 if first_only else None]
    if not expressions or "?" in words.strip("? ") or any(each.kind in ("duration", "clock") for each in expressions):
        return None
    origin = period_of(previous) if previous else None
    first, last = (
        time_for(each, resolve(each, origin if each.anaphoric else None)) for each in (expressions[0], expressions[-1])
    )
    return first if len(expressions) == 1 else first and last and between(first, last)
