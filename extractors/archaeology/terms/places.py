"""Locates a record's places. Farms share their names with towns, so a name needs support from where the record is."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from sequela.extractors.archaeology import grid
from sequela.extractors.archaeology.terms.countries import ABROAD, IRELAND
from sequela.extractors.archaeology.terms.spots import DISTRICT_KM, Fame, Spot, Spots, spot_at
from sequela.extractors.records import Entity, Referent, Site

_MOST_ANCHORS = 40
_MOST_NAMESAKES = 5
_NEAR_KM = 25
"""A small place this far from the site, or from another place of the record, is the one that is meant."""
_CLEARLY_NEARER = 3
_SAME_KM = 2
# The A1234 is a road, and SE10 a postal district.
_ROAD_OR_POSTCODE = re.compile(r"[A-Z] ?[0-9]{1,4}|[A-Z]{2} ?[0-9]{1,2}(?: [0-9][A-Z]{0,2})?", re.IGNORECASE)


class Located(NamedTuple):
    referents: Mapping[int, Referent]
    """Those that are sure, by the entity's position."""
    country: str | None
    """The one that the record is about."""


def locate_places(spots: Spots, text: str, entities: Sequence[Entity], site: Site | None) -> Located:
    addresses = {at: _square(each.span.of(text)) for at, each in enumerate(entities) if each.label == "ADDRESS"}
    squares = {at: spot for at, spot in addresses.items() if spot}
    own = [spot_at(site.lat, site.lon)] if site and site.lat is not None and site.lon is not None else []
    points = [*own, *squares.values()][:_MOST_ANCHORS]
    names = {at: each.span.of(text) for at, each in enumerate(entities) if each.label == "PLACE"}
    readings = {name: found for name in names.values() if (found := spots.named(name))}
    # A town in the name of a museum or a university says nothing of where the site is.
    in_bodies = {at for each in entities if each.label == "ORG" for at in range(*each.span)} if readings else set()
    apart = {name for at, name in names.items() if entities[at].span.start not in in_bodies}
    local = dict(islice(((name, found) for name, found in readings.items() if name in apart), _MOST_ANCHORS))
    chosen = _settle(local, points)
    anchors = [*points, *chosen.values()]
    for name, found in readings.items():
        if name not in local and (spot := _choose(found, anchors) if name in apart else _seat(found, anchors)):
            chosen[name] = spot
    referents = {at: spot.referent for at, spot in squares.items()}
    referents |= {at: chosen[name].referent for at, name in names.items() if name in chosen}
    countries = {spot.country for spot in points[:1] or anchors if spot.country}
    countries = countries - {ABROAD} or countries
    return Located(referents, countries.pop() if len(countries) == 1 else None)


def _square(words: str) -> Spot | None:
    point = None if _ROAD_OR_POSTCODE.fullmatch(words.strip()) else grid.locate(words)
    return spot_at(*point, " ".join(words.split())) if point else None


def _settle(readings: Mapping[str, Sequence[Spot]], points: Sequence[Spot]) -> dict[str, Spot]:
    """First each name is read beside the likely readings of the others, and then beside those that proved sure."""
    others = {name: _famous(spots) or _at_home(spots)[:_MOST_NAMESAKES] for name, spots in readings.items()}
    chosen: dict[str, Spot] = {}
    for _ in range(2):
        chosen = {}
        for name, spots in readings.items():
            anchors = [*points, *(spot for other, likely in others.items() if other != name for spot in likely)]
            if spot := _choose(spots, anchors):
                chosen[name] = spot
        others = {name: [spot] for name, spot in chosen.items()}
    return chosen


def _choose(spots: Sequence[Spot], anchors: Sequence[Spot]) -> Spot | None:
    if countries := [spot for spot in spots if spot.fame == Fame.ANYWHERE and spot.radius == math.inf]:
        return countries[0]
    if near := [(gap, spot) for spot in spots if (gap := _support(spot, anchors)) is not None]:
        least = min(gap for gap, _ in near)
        close = [spot for gap, spot in near if gap <= max(least * _CLEARLY_NEARER, least + _SAME_KM)]
        return _one(close) or _one([spot for spot in close if spot.fame])
    return _one([spot for spot in _famous(spots) if not _is_ruled_out(spot, anchors)])


def _seat(spots: Sequence[Spot], anchors: Sequence[Spot]) -> Spot | None:
    """For a place in a body's name, which may be far from the site."""
    return _one(_famous(spots), is_town=True) or _choose(spots, anchors) or _one(_at_home(spots), is_town=True)


def _at_home(spots: Iterable[Spot]) -> list[Spot]:
    return [spot for spot in spots if spot.country != ABROAD or spot.is_added]


def _famous(spots: Sequence[Spot]) -> list[Spot]:
    """No foreign city is meant where Britain or Ireland has a place of the name."""
    return [spot for spot in _at_home(spots) or spots if spot.fame]


def _one(spots: Sequence[Spot], *, is_town: bool = False) -> Spot | None:
    """A town and the county around it are no real tie. Irish records name counties bare, and British ones cities."""
    if not spots:
        return None
    least = Fame.UNLESS_ELSEWHERE if is_town or spots[0].country == ABROAD else Fame.IN_ITS_COUNTRY
    has_city = any(not spot.radius and spot.fame >= least for spot in spots)
    wants_town = has_city and (is_town or spots[0].country != IRELAND)
    first = min(spots, key=lambda spot: (not spot.is_added, bool(spot.radius) == wants_town))
    others = (each for each in spots if each is not first)
    return first if all(first.km_to(each) <= max(first.radius, each.radius, _SAME_KM) for each in others) else None


def _support(spot: Spot, anchors: Iterable[Spot]) -> float | None:
    """How far it is from the nearest anchor that vouches for it. Lying in a county is worth a few kilometres."""
    gaps: list[float] = []
    for anchor in anchors:
        reach = max(spot.radius, anchor.radius)
        if anchor.referent.iri in spot.within or spot.referent.iri in anchor.within:
            gaps += [_NEAR_KM / _CLEARLY_NEARER - 1] if reach <= DISTRICT_KM else []
        elif reach != math.inf and (km := spot.km_to(anchor)) <= (reach or _NEAR_KM):
            gaps.append(_NEAR_KM if reach else km)
    return min(gaps, default=None)


def _is_ruled_out(spot: Spot, anchors: Sequence[Spot]) -> bool:
    """Whether the record is plainly about somewhere else, where the name may be a farm's."""
    if spot.fame == Fame.ANYWHERE or spot.referent.lat is None or not anchors:
        return False
    countries = {anchor.country for anchor in anchors if anchor.country}
    if spot.country == ABROAD and not spot.is_added:
        return ABROAD not in countries
    is_placed = any(anchor.radius != math.inf for anchor in anchors)
    return (bool(countries) and spot.country not in countries) or (is_placed and spot.fame < Fame.IN_ITS_COUNTRY)
