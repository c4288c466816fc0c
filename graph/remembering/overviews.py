"""How events spread over time and place, and how those of one place recall each other."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sequela.extractors.readers.attention.events import Happening
from sequela.extractors.readers.dates import day_bounds
from sequela.graph.remembering.ranking import Category
from sequela.graph.remembering.triggers import surroundings
from sequela.ontology.world import gazetteer

UNKNOWN = "unknown"

_PERIOD_YEARS = (1, 10, 100, 1000)
_MOST_PERIODS = 30


class Share(NamedTuple):
    category: str
    by: str
    """ "period", "continent" or "country". An event in two countries counts for both."""
    value: str
    events: int
    share: float


class Step(NamedTuple):
    """One event in a series."""

    category: str
    date: str | None
    event: str
    brings_back: int | None
    """How many of the earlier ones it revived. None if it could not be scored as a new event."""
    strongest: str | None
    score: float | None
    brought_back: int
    """How many of the later ones revived it."""
    best_score: float | None
    """Its best as a past event."""


def year_of(event: Happening) -> int | None:
    return day_bounds(event.date)[0] // 10000 if event.date else None


def in_order(event: Happening) -> tuple[bool, int, str]:
    """Oldest first, and the undated last."""
    return event.date is None, day_bounds(event.date)[0] if event.date else 0, event.incident or event.name


def spread(category: str, events: Sequence[Happening]) -> Iterator[Share]:
    """Periods are years, or the shortest of decades, centuries and millennia that gives a short list."""
    years = [year for year in map(year_of, events) if year is not None]
    length = next((n for n in _PERIOD_YEARS if len({year // n for year in years}) <= _MOST_PERIODS), _PERIOD_YEARS[-1])
    starts = sorted(Counter(year // length * length for year in years).items())
    periods = [(f"{start} to {start + length - 1}" if length > 1 else str(start), count) for start, count in starts]
    counts = {"period": [*periods, (UNKNOWN, len(events) - len(years))]}
    for kind in ("continent", "country"):
        found = Counter(name for event in events for name in _names(event, kind) or [UNKNOWN])
        counts[kind] = sorted(found.items(), key=lambda pair: (pair[0] == UNKNOWN, -pair[1], pair[0]))
    for by, pairs in counts.items():
        yield from (Share(category, by, value, n, round(n / len(events), 4)) for value, n in pairs if n)


def steps(category: Category) -> Iterator[Step]:
    events = category.events
    revivals, best = np.zeros(len(events), int), np.full(len(events), -1.0)
    for past, found in category.scored.values():
        revivals[past] += found.is_revived
        best[past] = np.maximum(best[past], found.score)
    for at, event in enumerate(events):
        count = int(category.scored[at][1].is_revived.sum()) if at in category.scored else None
        first = next(category.memories(at, 1, only_revived=True)) if count else None
        as_past = int(revivals[at]), round(float(best[at]), 4) if best[at] >= 0 else None
        strongest = (first.past.name, first.score) if first else (None, None)
        yield Step._make([category.name, event.date, event.name, count, *strongest, *as_past])


def _names(event: Happening, kind: str) -> set[str]:
    return {place.name for place in map(gazetteer.place, surroundings(event)) if place and place.kind == kind}
