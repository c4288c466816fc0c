"""Places as GeoJSON (RFC 7946): a point for each site, and for each place where something happened."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import IO

import orjson

from sequela.graph.export.edition import Edition
from sequela.graph.export.triples import Facts, Lookup
from sequela.graph.export.vocabulary import CRM, GEO, RDF, RDFS, SQ, WGS84

_KINDS = SQ.each("City District Region Country Continent Area Feature")

_Point = tuple[str, Facts, dict[str, object]]
"""A node, facts that give its name and position, and its other properties."""


def write_places(edition: Edition, stream: IO[bytes], rebase: Callable[[str], str]) -> int:
    """Returns how many there are."""
    stream.write(b'{"type":"FeatureCollection","features":[')
    written = 0
    for node, facts, more in _points(edition):
        if position := _position(node, facts):
            iri, name = rebase(node[1:-1]), facts.text(node, RDFS.label) or edition.lookup.label(node)
            geometry = {"type": "Point", "coordinates": position}
            feature = {
                "type": "Feature",
                "id": iri,
                "geometry": geometry,
                "properties": {"iri": iri, "name": name, **more},
            }
            stream.write((b",\n" if written else b"\n") + orjson.dumps(feature))
            written += 1
    stream.write(b"\n]}\n")
    return written


def _points(edition: Edition) -> Iterator[_Point]:
    lookup, counts = edition.lookup, Counter[str]()
    for iri, triples in edition.documents():
        facts = Facts(triples)
        events = [each for each in facts.having(SQ.action) if SQ.Event in facts.all(each, RDF.type)]
        counts.update(place for event in events for place in facts.all(event, SQ.place))
        if site := facts.one(f"<{iri}>", CRM.P129_is_about):
            if site in facts.about:
                yield _site(site, facts, len(events), lookup)
            else:
                counts[site] += len(events)
        spots = Counter(each for event in events for each in facts.all(event, CRM.P7_took_place_at))
        # A grid reference in the text, or an old county, is a mention with a point of its own.
        yield from ((spot, facts, _properties("spot", spots[spot])) for spot in sorted(spots) if spot in facts.about)
    for site, about in groupby(edition.sites(), itemgetter(0)):
        if site in counts:
            yield _site(site, Facts(about), counts.pop(site), lookup)
    for place in sorted(counts):
        kind = min(_KINDS.intersection(lookup.all(place, RDF.type)), default=SQ.Place)
        yield place, lookup.facts(place), _properties(SQ.local_name(kind).lower(), counts[place])


def _site(site: str, facts: Facts, events: int, lookup: Lookup) -> _Point:
    types = sorted(filter(None, map(lookup.label, facts.all(site, CRM.P2_has_type))))
    return site, facts, _properties("site", events, "; ".join(types) or None)


def _properties(kind: str, events: int, types: str | None = None) -> dict[str, object]:
    """The same for all, since GIS programs make one table of them."""
    return {"kind": kind, "types": types, "events": events}


def _position(node: str, facts: Facts) -> list[float] | None:
    """Longitude first."""
    lon, lat = facts.text(node, WGS84.long), facts.text(node, WGS84.lat)
    if point := facts.text(node, GEO.asWKT):
        lon, _, lat = point.removeprefix("POINT(").removesuffix(")").partition(" ")
    return [float(lon), float(lat)] if lon and lat else None
