"""What may make one event bring back another: nearness in time, place and meaning, and the past event's impact."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sequela.extractors.grounding.event_places.sites import holders
from sequela.extractors.readers.attention.cells import day_span
from sequela.extractors.readers.attention.events import Happening
from sequela.graph.remembering.attention import Numbers
from sequela.graph.remembering.scores import Floats
from sequela.ontology.world import gazetteer

if TYPE_CHECKING:
    from sequela.extractors.meaning import Encoder

NEIGHBOURS = 1.5
PLACE_SCALE = {4: "city", 3: "state", 2: "country", NEIGHBOURS: "neighbour", 1: "continent", 0: "apart"}
NEARNESS = ("years_apart", "time_decay", "place", "kilometres", "similarity")

_LEVELS = {"city": 4, "region": 3, "district": 3, "country": 2, "continent": 1}
_YEAR = 365.2425
_EARTH_KILOMETRES = 6371


def surroundings(event: Happening) -> set[str]:
    """Its places and all that they lie in."""
    return {iri for place in event.places for iri in (place, *holders(place))}


class Meanings:
    """Loads the model at the first use, and encodes no text twice."""

    def __init__(self) -> None:
        self._known: dict[str, NDArray[np.float32]] = {}

    def learn(self, texts: Iterable[str]) -> None:
        """Many at once, which is twice as quick."""
        if new := [text for text in texts if text not in self._known]:
            self._known.update(zip(new, self._encoder.encode(new), strict=True))

    def of(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A vector depends a little on those encoded with it, so new ones go singly, whatever is asked with them."""
        for text in set(texts).difference(self._known):
            self.learn([text])
        return np.array([self._known[text] for text in texts])

    @cached_property
    def _encoder(self) -> "Encoder":
        from sequela.extractors.meaning import Encoder  # slow to import

        return Encoder()


class Triggers:
    """Of one category's events, by their positions. NaN is what is not known, and goes no further than the arrays."""

    def __init__(self, events: Sequence[Happening], half_life: float, meanings: Meanings) -> None:
        self._events, self._half_life, self._meanings = events, half_life, meanings
        self._days = np.array([np.mean(day_span(event.date)) if event.date else np.nan for event in events])
        self._points = np.radians([_point(event) for event in events])
        measures = dict.fromkeys(name for event in events for name in event.impact)
        self._impact = {name: np.array([event.impact.get(name, np.nan) for event in events]) for name in measures}
        members: dict[str, list[int]] = defaultdict(list)
        for at, event in enumerate(events):
            for iri in filter(_level, surroundings(event)):
                members[iri].append(at)
        self._members = {iri: np.array(inside) for iri, inside in members.items()}
        self._unrelated = np.array([0 if any(map(_level, surroundings(event))) else np.nan for event in events])

    def prepare(self) -> None:
        """For when most of the events will be compared."""
        self._meanings.learn(event.text or event.name for event in self._events)

    def of(self, event: int, onset: int, past: Numbers) -> dict[str, Floats]:
        years = (onset - self._days[past]) / _YEAR
        vectors = self._meanings.of([self._events[at].text or self._events[at].name for at in (event, *past)])
        nearness = (
            years,
            0.5 ** (years / self._half_life),
            self._places(event)[past],
            _kilometres(self._points[event], self._points[past]),
            np.clip(vectors[1:] @ vectors[0], -1, 1).astype(np.float64),
        )
        impact = {name: values[past] for name, values in self._impact.items() if name not in NEARNESS}
        return dict(zip(NEARNESS, nearness, strict=True)) | impact

    def _places(self, event: int) -> Floats:
        own = surroundings(self._events[event])
        neighbours = {border for iri in own if (country := gazetteer.country(iri)) for border in country.borders}
        levels: Floats = self._unrelated + self._unrelated[event]
        for level, iri in sorted([*((_level(iri), iri) for iri in own), *((NEIGHBOURS, iri) for iri in neighbours)]):
            if iri in self._members:
                levels[self._members[iri]] = level
        return levels


@lru_cache(maxsize=20_000)
def _level(iri: str) -> float:
    return _LEVELS.get(place.kind, 0) if (place := gazetteer.place(iri)) else 0


def _point(event: Happening) -> tuple[float, float]:
    """Its own, or else its town's. The middle of a country says too little."""
    towns = ((place.lat, place.lon) for iri in event.places if (place := gazetteer.place(iri)) and place.kind == "city")
    return event.point or next(towns, (np.nan, np.nan))


def _kilometres(point: Floats, others: Floats) -> Floats:
    halves = np.sin((others - point) / 2) ** 2
    haversine = halves[:, 0] + np.cos(point[0]) * np.cos(others[:, 0]) * halves[:, 1]
    distances: Floats = 2 * _EARTH_KILOMETRES * np.arcsin(np.sqrt(np.minimum(haversine, 1)))
    return distances
