"""Finds the places that a table's cells name, such as "ALASKA: KODIAK ISLAND". What is unsure is left out."""

import re
from collections.abc import Iterable
from functools import lru_cache

from sequela.extractors.grounding.event_places.sites import holders
from sequela.ontology.world import gazetteer
from sequela.ontology.world.gazetteer import Place
from sequela.ontology.world.gazetteer_file import place_key

_PARTS = re.compile(r"[:;,/|()]")
_RANK_WORD = re.compile(r"\s+(?:province|state|region|prefecture|islands?)$", re.IGNORECASE)
_CLEARLY_LARGER = 10


@lru_cache(maxsize=20_000)
def find_places(country: str, region: str, city: str, place: str) -> tuple[str, ...]:
    """IRIs, from the widest inwards: each narrower name must lie in what was found before it."""
    parts = _parts(place)
    countries = _countries([country]) or _countries(_parts(country))
    if not countries and len(country) == 2 and (coded := gazetteer.country(country)):
        countries = [coded.place.iri]
    if country and not countries:
        return ()
    # Beside a column of countries, "Georgia" is the state if the country has one of that name.
    countries += _countries(part for part in parts if not (countries and _inside(part, countries, "region")))
    parts = [part for part in parts if set(_countries([part])).isdisjoint(countries)]
    regions = {part: found for part in (*_parts(region), *parts) if (found := _inside(part, countries, "region"))}
    around = [*regions.values()] or countries
    cities = [_inside(part, around, "city") for part in (*_parts(city), *parts)]
    others = [] if regions or any(cities) else [_inside(part, countries, "district", "continent") for part in parts]
    return tuple(dict.fromkeys(filter(None, [*countries, *regions.values(), *cities, *others])))


def find_place(name: str) -> str | None:
    """One place, by a name such as "Alaska" or "Paris, Texas". Of a region and its town, the region."""
    if gazetteer.place(name):
        return name
    meant = {place.iri for part in _parts(name)[:1] for place in gazetteer.candidates(part)}
    return next((iri for iri in find_places("", "", "", name) if iri in meant), None)


def _parts(cell: str) -> list[str]:
    return [part for part in map(str.strip, _PARTS.split(cell)) if len(part) > 1]


def _countries(names: Iterable[str]) -> list[str]:
    found = ([place.iri for place in gazetteer.candidates(name) if place.kind == "country"] for name in names if name)
    return [iris[0] for iris in found if iris]


def _inside(name: str, around: list[str], *kinds: str) -> str | None:
    found: list[Place] = []
    for spelling in (name, _RANK_WORD.sub("", name)):
        places = (place for place in gazetteer.candidates(spelling) if place.kind in kinds)
        found = found or [place for place in places if not around or not holders(place.iri).isdisjoint(around)]
    found = [place for place in found if place_key(place.name) == place_key(name)] or found
    found.sort(key=lambda place: -place.population)
    if not found or (len(found) > 1 and found[0].population <= _CLEARLY_LARGER * found[1].population):
        return None
    return found[0].iri
