"""Locates a record's places. Farms share their names with towns, so a name needs support from where the record is."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from sequela.extractors.archaeology import grid
from sequela.extractors.archaeology.terms.countries import ABROAD, IRELAND, UNITED_KINGDOM, country_at
from sequela.extractors.archaeology.terms.shires import SHIRES
from sequela.extractors.grounding.places.senses import lineage
from sequela.extractors.records import Entity, Referent, Site
from sequela.ontology.thesaurus_reading import NamedPoint, Statements
from sequela.ontology.vocabulary import GEONAMES, SKOS
from sequela.ontology.world import gazetteer
from sequela.ontology.world.gazetteer_file import Standing, place_key

_REMEMBERED = 20_000
_MOST_ANCHORS = 40
_KM_PER_DEGREE = 111
_NEAR_KM = 25
"""A small place this far from the site, or from another place of the record, is the one that is meant."""
_DISTRICT_KM = 55
_CLEARLY_NEARER = 3
_WELL_KNOWN = 40_000
_WORLD_FAMOUS = 500_000
_COUNTY = re.compile(r"(?:co|county) (?:of )?(.+)")
_PARISH = re.compile(
    r"(?:parish|townland|village|town|city|island|isle) of (.+)|(.+) (?:parish|townland|td|cp|village)"
)
# The A1234 is a road, and SE10 a postal district.
_ROAD_OR_POSTCODE = re.compile(r"[A-Z] ?[0-9]{1,4}|[A-Z]{2} ?[0-9]{1,2}(?: [0-9][A-Z]{0,2})?", re.IGNORECASE)


class Spot(NamedTuple):
    """One place that a name may stand for."""

    referent: Referent
    radius: float
    """In kilometres; 0 for a town."""
    within: frozenset[str]
    country: str | None
    """One of those of Britain and Ireland, or ABROAD. None if it spans several, or is not known."""
    fame: int = 0
    """2 if the name means it anywhere, 1 if it does unless a namesake is near, and 0 if it needs support."""
    is_added: bool = False


class Places:
    def __init__(self, sources: Sequence[Statements]) -> None:
        self._added: dict[str, dict[str, Spot]] = {}
        for source in sources:
            self._add(source)
        self._shires = {
            place_key(name): Spot(
                Referent("Place", names.partition("|")[0], lat=lat, lon=lon), km, frozenset(), country_at(lat, lon), 1
            )
            for names, lat, lon, km in SHIRES
            for name in names.split("|")
        }
        self._spots = lru_cache(_REMEMBERED)(self._find_spots)

    def locate(
        self, text: str, entities: Sequence[Entity], site: Site | None
    ) -> tuple[dict[int, Referent], str | None]:
        """The referents that are sure, by the entity's position, and the country that the record is about."""
        squares = {
            at: found
            for at, each in enumerate(entities)
            if each.label == "ADDRESS" and (found := _square(each.span.of(text)))
        }
        names = {at: each.span.of(text) for at, each in enumerate(entities) if each.label == "PLACE"}
        own = [_at(site.lat, site.lon)] if site and site.lat is not None and site.lon is not None else []
        points = [*own, *squares.values()][:_MOST_ANCHORS]
        # A town in the name of a museum or a university says nothing of where the site is.
        bodies = [each.span for each in entities if each.label == "ORG"]
        starts = {offset for span in bodies for offset in range(*span)} if names else set()
        apart = {name for at, name in names.items() if entities[at].span.start not in starts}
        spots = {name: found for name in names.values() if (found := self._spots(name))}
        local = dict([(name, found) for name, found in spots.items() if name in apart][:_MOST_ANCHORS])
        chosen = _settle(local, points)
        anchors = [*points, *chosen.values()]
        for name, found in spots.items():
            if name not in local and (spot := _choose(found, anchors, is_seat=name not in apart)):
                chosen[name] = spot
        countries = {spot.country for spot in points or anchors if spot.country}
        if points and points[0].country:
            countries = {points[0].country}
        elif len(countries) > 1:
            countries.discard(ABROAD)
        referents = {at: spot.referent for at, spot in squares.items()}
        referents |= {at: chosen[name].referent for at, name in names.items() if name in chosen}
        return referents, countries.pop() if len(countries) == 1 else None

    def _add(self, source: Statements) -> None:
        points = {point.iri: point for point in source.named_points()}
        for point in points.values():
            known = gazetteer.place(point.iri)
            spot = _known(known)._replace(is_added=True) if known else _added(point, points)
            for name in point.names:
                self._added.setdefault(place_key(name), {})[point.iri] = spot
        for iri in source.subjects(SKOS.altLabel) - points.keys():
            if place := gazetteer.place(iri):  # a curator's alias
                for name in source.values(iri, SKOS.altLabel):
                    self._added.setdefault(place_key(name), {})[iri] = _known(place)._replace(fame=1, is_added=True)

    def _find_spots(self, name: str) -> tuple[Spot, ...]:
        key = place_key(name)
        if found := self._with_key(key):
            return found
        if county := _COUNTY.fullmatch(key):
            return tuple(
                spot for spot in self._with_key(f"county {county[1]}") or self._with_key(county[1]) if spot.radius
            )
        parish = _PARISH.fullmatch(key)
        return self._with_key(parish[1] or parish[2]) if parish else ()

    def _with_key(self, key: str) -> tuple[Spot, ...]:
        known = [
            _known(place) if standing == Standing.USUAL or place.kind != "city" else _known(place)._replace(fame=0)
            for place, standing in (gazetteer.named(key) if len(key) > 2 or key == "uk" else ())
            if standing != Standing.REMOTE
        ]
        added = self._added.get(key, {})
        known += [self._shires[key]] if key in self._shires else []
        # The user's Lincoln takes the place of ours, and is as well known.
        twins = {
            iri: [
                each
                for each in known
                if each.referent.iri == iri or _km(each, spot) <= max(each.radius, 5) / 1.0 and not each.radius
            ]
            for iri, spot in added.items()
        }
        own = [spot._replace(fame=max([spot.fame, *(each.fame for each in twins[iri])])) for iri, spot in added.items()]
        return (*own, *(each for each in known if not any(each in group for group in twins.values())))


def _settle(names: dict[str, tuple[Spot, ...]], points: Sequence[Spot]) -> dict[str, Spot]:
    """First each name is read beside every reading of the others, and then again beside those that proved sure."""
    likely = {name: _likely(spots) for name, spots in names.items()}
    first = {
        name: spot
        for name, spots in names.items()
        if (spot := _choose(spots, [*points, *(each for other in names if other != name for each in likely[other])]))
    }
    return {
        name: spot
        for name, spots in names.items()
        if (spot := _choose(spots, [*points, *(each for other, each in first.items() if other != name)]))
    }


def _likely(spots: Sequence[Spot]) -> list[Spot]:
    home = [spot for spot in spots if spot.country != ABROAD]
    return [spot for spot in home or spots if spot.fame] or home[:5]


def _choose(spots: Sequence[Spot], anchors: Sequence[Spot], *, is_seat: bool = False) -> Spot | None:
    if famous := [spot for spot in spots if spot.fame == 2]:
        return famous[0]
    near = sorted(((gap, at) for at, spot in enumerate(spots) if (gap := _support(spot, anchors)) is not None))
    home = [spot for spot in spots if spot.country != ABROAD]
    known = [spot for spot in home or spots if spot.fame]
    if near and not (is_seat and known):
        best = near[0][0]
        close = [spots[at] for gap, at in near if gap <= max(best * _CLEARLY_NEARER, best + 2)]
        return _one([spot for spot in close if spot.fame] or close)
    if known and (is_seat or not _is_excluded(known[0], anchors)):
        return _one(known)
    added = [spot for spot in spots if spot.is_added]
    if len(added) == 1 and (added[0].referent.lat is None or not _is_excluded(added[0], anchors)):
        return added[0]
    return _one(home) if is_seat and home else None


def _one(spots: Sequence[Spot]) -> Spot | None:
    """A town and the county around it are no real tie; the gazetteer's order stands, with a user's own first."""
    first = min(
        spots,
        key=lambda spot: (not spot.is_added, spot.radius > 0 and any(each.fame and not each.radius for each in spots)),
    )
    return first if all(_km(first, each) <= max(first.radius, each.radius, 2) for each in spots) else None


def _support(spot: Spot, anchors: Iterable[Spot]) -> float | None:
    """How far it is from the nearest anchor that vouches for it."""
    gaps = []
    for anchor in anchors:
        reach = max(spot.radius, anchor.radius)
        if anchor.referent.iri in spot.within or spot.referent.iri in anchor.within:
            if reach <= _DISTRICT_KM:
                gaps.append(float(_NEAR_KM) / _CLEARLY_NEARER)
        elif reach != math.inf and (km := _km(spot, anchor)) <= (reach or _NEAR_KM):
            gaps.append(_NEAR_KM if reach else km)
    return min(gaps, default=None)


def _is_excluded(spot: Spot, anchors: Sequence[Spot]) -> bool:
    """Whether the record is plainly about somewhere else, where the name may be a farm's."""
    if spot.radius >= _NEAR_KM or not anchors:
        return False
    if spot.country == ABROAD:
        return not any(anchor.country == ABROAD for anchor in anchors)
    countries = {anchor.country for anchor in anchors} - {None, ABROAD}
    if spot.fame:
        return bool(countries) and spot.country not in countries and spot.fame < 2
    return any(anchor.radius != math.inf for anchor in anchors) or (bool(countries) and spot.country not in countries)


def _km(one: Spot, other: Spot) -> float:
    a, b = one.referent, other.referent
    if a.lat is None or a.lon is None or b.lat is None or b.lon is None:
        return math.inf
    return math.hypot(a.lat - b.lat, (a.lon - b.lon) * math.cos(math.radians(a.lat))) * _KM_PER_DEGREE


def _at(lat: float, lon: float, name: str = "") -> Spot:
    return Spot(Referent("Place", name, lat=lat, lon=lon), 0, frozenset(), country_at(lat, lon))


def _square(words: str) -> Spot | None:
    point = None if _ROAD_OR_POSTCODE.fullmatch(words.strip()) else grid.locate(words)
    return _at(*point, " ".join(words.split())) if point else None


def _known(place: gazetteer.Place) -> Spot:
    referent = Referent("Place", place.name, place.iri, geonames=place.geonames, lat=place.lat, lon=place.lon)
    is_ours = place.country in (UNITED_KINGDOM, IRELAND) or country_at(place.lat, place.lon) != ABROAD
    country = (None if place.iri == UNITED_KINGDOM else country_at(place.lat, place.lon)) if is_ours else ABROAD
    radius = {"city": 0, "district": _DISTRICT_KM, "feature": _DISTRICT_KM}.get(place.kind, math.inf)
    if place.kind in ("country", "continent") or (is_ours and place.kind == "region"):
        fame = 2
    elif is_ours:
        fame = int(place.kind != "city" or place.population >= _WELL_KNOWN)
    else:
        fame = int(place.population >= _WORLD_FAMOUS or place.kind == "area")
    country = None if place.kind in ("continent", "area") else country
    return Spot(referent, radius, frozenset(lineage(place.parent)[0]), country, fame)


def _added(point: NamedPoint, points: dict[str, NamedPoint]) -> Spot:
    within, above = set[str](), point.parent
    while above and above not in within:
        within |= {above, *lineage(above)[0]}
        above = points[above].parent if above in points else None
    digits = GEONAMES.local_name(point.iri).rstrip("/")
    geonames = int(digits) if digits.isascii() and digits.isdigit() else None
    referent = Referent("Place", point.names[0], point.iri, geonames=geonames, lat=point.lat, lon=point.lon)
    country = None if point.lat is None or point.lon is None else country_at(point.lat, point.lon)
    return Spot(referent, 0, frozenset(within), country, is_added=True)
