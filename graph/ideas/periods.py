"""Divides dated documents into years, quarters or months."""

from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple, get_args

import numpy as np

from sequela.extractors.readers.dates import day_bounds
from sequela.graph.ideas.records import IdeasError, Integers, Unit

FEWEST = 4
"""With three points, one correlation in three is beyond 0.87 by chance."""
AMPLE = 12

MONTHS: dict[Unit, int] = {"year": 12, "quarter": 3, "month": 1}
_NEVER_THIN = 50


class Periods(NamedTuple):
    unit: Unit
    labels: list[str]
    """Such as 2010, 2010-Q1 and 2010-03, in order. Periods that are left out have none."""
    steps: list[int]
    """How many of the unit lie between year 0 and each."""
    numbers: Integers
    """The period of each date, or -1 if it is left out."""
    vague: int
    """How many dates span more than one period."""
    thin: dict[str, int]
    """The periods left out for their few documents."""
    least: int

    def label(self, step: int) -> str:
        return _label(step, self.unit)


def divide(dates: Sequence[str], unit: Unit | None = None, least: int | None = None) -> Periods:
    """With no unit, the coarsest that gives ample periods or else the one that gives most.

    A share of a handful of documents is noise, which Pearson's r weighs like any other period. So a period needs
    `least` documents: by default a tenth of the median, and never more than 50.
    """
    months = {date: tuple(day // 10000 * 12 + day // 100 % 100 - 1 for day in day_bounds(date)) for date in set(dates)}
    spans = np.array([months[date] for date in dates])
    choices = {each: _divide(spans, each, least) for each in get_args(Unit)}
    fitting = [each for each in choices.values() if each.vague <= len(dates) / 10]
    best = max(fitting, key=lambda each: min(len(each.labels), AMPLE))
    chosen = choices[unit] if unit else best
    if len(chosen.labels) < FEWEST:
        raise IdeasError(_too_few(chosen, best))
    return chosen


def _divide(spans: Integers, unit: Unit, least: int | None) -> Periods:
    first, last = (spans // MONTHS[unit]).T
    sizes = Counter(first[first == last].tolist())
    if least is None:
        least = min(_NEVER_THIN, int(median(sizes.values()) / 10)) if sizes else 0
    kept = sorted(period for period, size in sizes.items() if size >= least)
    return Periods(
        unit,
        [_label(period, unit) for period in kept],
        kept,
        np.where((first == last) & np.isin(first, kept), np.searchsorted(kept, first), -1),
        int((first != last).sum()),
        {_label(period, unit): size for period, size in sorted(sizes.items()) if size < least},
        least,
    )


def _label(period: int, unit: Unit) -> str:
    year, month = divmod(period * MONTHS[unit], 12)
    ending = {"year": "", "quarter": f"-Q{month // 3 + 1}", "month": f"-{month + 1:02}"}[unit]
    return f"{year:0{5 if year < 0 else 4}}{ending}"


def _too_few(chosen: Periods, best: Periods) -> str:
    count = len(chosen.labels)
    cause = f"the documents fill {count} {chosen.unit}{'' if count == 1 else 's'}"
    cause += f" ({', '.join(chosen.labels)})" if count else ""
    cause += f", as {chosen.vague:,} are not dated to a {chosen.unit}" if chosen.vague else ""
    if len(best.labels) >= FEWEST:
        way_out = f"give --period {best.unit}"
    elif count + len(chosen.thin) >= FEWEST:
        way_out = f"{len(chosen.thin)} more have under {chosen.least} documents, so lower --min-period-documents"
    else:
        way_out = "give documents from a longer time"
    return f"too few periods: {cause}, and a correlation needs {FEWEST}; {way_out}"
