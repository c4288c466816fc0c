"""From a place's name to the places that it may stand for: a user's, the world gazetteer's and the old counties."""

import math
import re
from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from sequela.extractors.archaeology.terms.countries import ABROAD, IRELAND, UNITED_KINGDOM, country_at
from sequela.extractors.archaeology.terms.shires import SHIRES, SHORT_NAMES
from sequela.extractors.grounding.places.senses import lineage
from sequela.extractors.records import Referent
from sequela.ontology.thesaurus_reading import NamedPoint, Statements
from sequela.ontology.vocabulary import GEONAMES, SKOS
from sequela.ontology.world import gazetteer
from sequela.ontology.world.gazetteer import Place
from sequela.ontology.world.gazetteer_file import Standing, place_key

DISTRICT_KM = 55

_REMEMBERED = 20_000
_KM_PER_DEGREE = 111
_SAME_PLACE_KM = 5
_TOWN, _CITY, _WORLD_CITY = 5000, 100_000, 500_000
_DOMINANCE = 10
_RADII = {"city": 0, "district": DISTRICT_KM, "feature": DISTRICT_KM}
_COUNTY = re.compile(r"(?:co|county) (?:of )?(.+)")
_PARISH = re.compile(
    r"(?:parish|townland|village|town|city|island|isle) of (.+)|(.+) (?:parish|townland|td|cp|village)"
)
_RIVER = re.compile(r"R\.? ?(?=[A-Z][a-z])")
_AROUND_NAME = re.compile(r"^(?:co|county|isle of) | (?:islands|isles)$")


class Fame(IntEnum):
    """Where a name means this place with nothing nearby to vouch for it."""

    NOWHERE = 0
    UNLESS_ELSEWHERE = 1
    """Unless the record is placed somewhere else."""
    IN_ITS_COUNTRY = 2
    ANYWHERE = 3


class Spot(NamedTuple):
    referent: Referent
    radius: float
    """In kilometres; 0 for a town, and infinite for a country."""
    within: frozenset[str]
    country: str | None
    """One of those of Britain and Ireland, or ABROAD. None if it spans several, or is not known."""
    fame: Fame = Fame.NOWHERE
    is_added: bool = False

    def km_to(self, other: "Spot") -> float:
        a, b = self.referent, other.referent
        if a.lat is None or a.lon is None or b.lat is None or b.lon is None:
            return math.inf
        return math.hypot(a.lat - b.lat, (a.lon - b.lon) * math.cos(math.radians(a.lat))) * _KM_PER_DEGREE


def spot_at(lat: float, lon: float, name: str = "") -> Spot:
    return Spot(Referent("Place", name, lat=lat, lon=lon), 0, frozenset(), country_at(lat, lon))


class Spots:
    def __init__(self, sources: Sequence[Statements]) -> None:
        self._points = {point.iri: point for source in sources for point in source.points}
        # By key. A gazetteer may be large, so its places become spots only when they are named.
        self._added: dict[str, dict[str, None]] = {}
        aliases = {
            iri: source.values(iri, SKOS.altLabel)
            for source in sources
            for iri in sorted(source.subjects(SKOS.altLabel) - self._points.keys())
            if gazetteer.place(iri)
        }
        for iri, names in (aliases | {iri: list(point.names) for iri, point in self._points.items()}).items():
            for name in names:
                self._added.setdefault(place_key(name), {})[iri] = None
        self._shires = {place_key(name): shire for shire in SHIRES for name in shire[0].split("|")}
        self.named = lru_cache(_REMEMBERED)(self._named)

    def _named(self, name: str) -> tuple[Spot, ...]:
        key = place_key(f"River {name[river.end() :]}" if (river := _RIVER.match(name)) else name)
        if found := self._with_key(key if key in self._added else SHORT_NAMES.get(key, key)):
            return found
        if county := _COUNTY.fullmatch(key):
            spots = self._with_key(f"county {county[1]}") or self._with_key(county[1])
            return tuple(spot for spot in spots if spot.radius)
        parish = _PARISH.fullmatch(key)
        return self._with_key(parish[1] or parish[2]) if parish else ()

    def _with_key(self, key: str) -> tuple[Spot, ...]:
        known = _known_as(key)
        if key in self._shires and not any(spot.radius and spot.country != ABROAD for spot in known):
            names, lat, lon, km = self._shires[key]
            shire = spot_at(lat, lon, names.partition("|")[0])
            known.append(shire._replace(radius=km, fame=Fame.ANYWHERE if km >= 25 else Fame.IN_ITS_COUNTRY))
        iris = self._added.get(key, {})
        added = []
        for iri in iris:
            place = gazetteer.place(iri)
            spot = _known(place, key) if place else _added(self._points[iri], self._points)
            # The user's Lincoln takes the place of ours, and is as well known.
            twins = [each for each in known if _is_twin(each, spot)]
            known = [each for each in known if each not in twins]
            fame = max([Fame(len(iris) == 1), *(each.fame for each in twins)])
            added.append(spot._replace(fame=fame, is_added=True))
        return (*added, *known)


def _is_twin(known: Spot, added: Spot) -> bool:
    return known.referent.iri == added.referent.iri or (not known.radius and known.km_to(added) <= _SAME_PLACE_KM)


def _known_as(key: str) -> list[Spot]:
    places = [
        place
        for place, standing in (gazetteer.named(key) if len(key) > 2 or key == "uk" else ())
        if standing != Standing.REMOTE
        # The gazetteer lets Berkshire stand for Reading, the nearest thing that it has.
        and (place.kind != "district" or _AROUND_NAME.sub("", key) == _AROUND_NAME.sub("", place_key(place.name)))
    ]
    spots = [_known(place, key) for place in places]
    towns = [place for place, spot in zip(places, spots, strict=True) if not spot.radius and spot.country != ABROAD]
    sizes = sorted(place.population for place in towns)
    least = sizes[-2] * _DOMINANCE if len(sizes) > 1 else 0
    rivalled = {place.iri for place in towns if place.population < least}
    return [spot._replace(fame=Fame.NOWHERE) if spot.referent.iri in rivalled else spot for spot in spots]


def _known(place: Place, key: str) -> Spot:
    referent = Referent("Place", place.name, place.iri, geonames=place.geonames, lat=place.lat, lon=place.lon)
    spans_countries = place.kind in ("continent", "area") or place.iri == UNITED_KINGDOM
    country = None if spans_countries else country_at(place.lat, place.lon)
    is_ours = place.country in (UNITED_KINGDOM, IRELAND)
    if place.kind == "city":
        thresholds = (_TOWN, _CITY) if country != ABROAD else (_WORLD_CITY,)
        fame = Fame(sum(place.population >= least for least in thresholds))
    elif is_ours or spans_countries or (place.kind == "country" and key == place_key(place.name)):
        fame = Fame.ANYWHERE
    else:  # Holland is also in Lincolnshire, and on several of the Orkney Islands.
        fame = Fame(place.kind == "country" or place.population >= _WORLD_CITY)
    radius = _RADII.get(place.kind, math.inf if fame else 0)
    return Spot(referent, radius, frozenset(lineage(place.parent)[0]), country, fame)


def _added(point: NamedPoint, points: Mapping[str, NamedPoint]) -> Spot:
    within, above = set[str](), point.parent
    while above and above not in within:
        within |= {above, *lineage(above)[0]}
        above = points[above].parent if above in points else None
    digits = GEONAMES.local_name(point.iri).rstrip("/")
    geonames = int(digits) if digits.isascii() and digits.isdigit() else None
    referent = Referent("Place", point.names[0], point.iri, geonames=geonames, lat=point.lat, lon=point.lon)
    country = None if point.lat is None or point.lon is None else country_at(point.lat, point.lon)
    return Spot(referent, 0, frozenset(within), country)
