"""Counts incidents by day, month, year or longer, whichever suits their spread."""

from collections.abc import Callable
from datetime import date
from typing import NamedTuple

import numpy as np

from sequela.explorer.search.columns import Columns, Integers, Mask
from sequela.explorer.search.reading import UNDATED

_MOST_BARS = 130
# A few stated dates lie centuries from the rest, and would squeeze them into one bar.
_OUTLYING = 0.04
_YEARS = {1: "year", 10: "decade", 100: "century", 1000: "millennium"}


class Step(NamedTuple):
    label: str
    since: str
    until: str
    incidents: int


class Timeline(NamedTuple):
    unit: str
    steps: list[Step]
    left_out: int
    """Reports that are undated, lie outside it, or are not known to lie within any one step."""


class _Unit(NamedTuple):
    name: str
    number: Callable[[Integers], Integers]
    """Of the step that each day is in."""
    bounds: Callable[[int], tuple[str, str]]


def timeline_of(columns: Columns, mask: Mask) -> Timeline | None:
    rows = np.flatnonzero(mask & (columns.first != UNDATED))
    if not len(rows):
        return None
    first, last = columns.first[rows], columns.last[rows]
    cut = int(len(rows) * _OUTLYING)
    core, whole = first[[-1 - cut, cut]], first[[-1, 0]]
    for unit in _UNITS:
        low, high = unit.number(core).tolist()
        if high - low < _MOST_BARS and (unit.name not in ("day", "month") or 10000 < core[0] <= core[1] < 10**8):
            steps = unit.number(first)
            is_inside = steps == unit.number(last)
            if 2 * is_inside.sum() >= len(rows) or unit is _UNITS[-1]:
                break
    else:
        return None
    # The outlying ones are taken in as far as that costs little room.
    margin, (earliest, latest) = max((high - low) // 4, 3), unit.number(whole).tolist()
    near = steps[is_inside & (steps >= max(low - margin, earliest)) & (steps <= min(high + margin, latest))]
    if not len(near):
        return None
    low, high = int(near[-1]), int(near[0])
    is_inside &= (steps >= low) & (steps <= high)
    counts = columns.incidents_by(steps[is_inside] - low, rows[is_inside], high - low + 1).tolist()
    bounds = map(unit.bounds, range(low, high + 1))
    found = [Step(_label(*ends), *ends, count) for ends, count in zip(bounds, counts, strict=True)]
    return Timeline(unit.name, found, int(mask.sum() - is_inside.sum()))


def _months(days: Integers) -> Integers:
    return days // 10000 * 12 + days // 100 % 100 - 1


def _days(days: Integers) -> Integers:
    first_days = (_months(days) - 1970 * 12).astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)
    return first_days + days % 100 - 1 + date(1970, 1, 1).toordinal()


def _year(year: int) -> str:
    return f"{year:04}" if year > 0 else f"{1 - year} BCE"


def _label(since: str, until: str) -> str:
    return since.lstrip("0") if since == until else f"{since.lstrip('0')}–{until.lstrip('0')}"


def _of_years(size: int) -> _Unit:
    return _Unit(
        _YEARS[size], lambda days: days // 10000 // size, lambda at: (_year(at * size), _year((at + 1) * size - 1))
    )


_UNITS = (
    _Unit("day", _days, lambda at: (day := date.fromordinal(at).isoformat(), day)),
    _Unit("month", _months, lambda at: (month := f"{at // 12:04}-{at % 12 + 1:02}", month)),
    *map(_of_years, _YEARS),
)
