"""Puts into words those times whose ISO 8601 form few readers know, such as -03XX."""

import calendar
import re

_VALUE = re.compile(r"(?P<minus>-?)(?P<digits>[0-9]+)(?P<open>X*)(?:-(?P<month>0[1-9]|1[0-2])(?:-(?P<day>[0-9]{2}))?)?")
_UNITS = {2: "century", 3: "millennium"}


def in_words(value: str) -> str:
    """A day, month or year since 1000 stays as it is, without its time of day. So does what is not understood."""
    return " to ".join(dict.fromkeys(_one(each.partition("T")[0] or each) for each in value.split("/")))


def _one(value: str) -> str:
    if not (match := _VALUE.fullmatch(value)):
        return value
    number, unknown, is_before = int(match["digits"]), len(match["open"]), bool(match["minus"])
    if unknown in _UNITS:
        return f"{_ordinal(number + 1)} {_UNITS[unknown]}{' BCE' * is_before}"
    if unknown:
        first, last = number * 10**unknown, (number + 1) * 10**unknown
        return f"{last} to {first + 1} BCE" if is_before else f"{first}s"
    if number >= 1000 and not is_before:
        return value
    year = f"{number + 1} BCE" if is_before or not number else f"{number} CE"  # the year 0 is 1 BCE
    day, month = (match["day"] or "").lstrip("0"), calendar.month_name[int(match["month"] or 0)]
    return " ".join(filter(None, (day, month, year)))


def _ordinal(number: int) -> str:
    return f"{number}{'th' if 11 <= number % 100 <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
