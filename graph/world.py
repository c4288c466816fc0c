"""What a store says of the places, international bodies and kinds that its documents reach.

It comes in parts, each of which follows from its key alone, so that documents share them:

- An outline, under a node's IRI, has its names and what it lies in or falls under. It brings the outlines of those.
- A country's ties are its capital, borders and memberships. They come with the country or any place in it.
- A body's roster is its members' memberships. It comes with the body.

Ties and rosters bring only outlines, which is what stops one city from bringing the whole world.
graph/shared_upkeep.py applies the same rules to find what a store no longer needs.
"""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from sequela.extractors.grounding.spelling import name_key
from sequela.graph import terms
from sequela.graph.names import Names
from sequela.graph.shared import shared_node
from sequela.ontology.vocabulary import BODY, CRM, GEO, GN, KIND, RDF, RDFS, SKOS, SQ, WGS84
from sequela.ontology.world import bodies, gazetteer, kinds
from sequela.ontology.world.kinds import kind_iri as kind_iri
from sequela.ontology.world.kinds import kind_of as kind_of

OUTLINE_EDGES = frozenset(
    {GN.parentFeature, SQ.country, SQ.partOf, SKOS.broader, GEO.hasGeometry, CRM["P4_has_time-span"]}
)
MEMBERSHIPS = frozenset({SQ.memberOf, SQ.formerMemberOf})
TIES = MEMBERSHIPS | {SQ.capital, SQ.borders}

_Fact = tuple[str, str]


class _Outline(NamedTuple):
    facts: list[_Fact]
    """Each a predicate and a value in N-Triples syntax."""
    edges: list[_Fact]
    """Each a predicate and the IRI of another node."""


def ties_key(country: str) -> str:
    return f"{country} ties"


def roster_key(body: str) -> str:
    return f"{body} roster"


def classes_key(node: str) -> str:
    """The part with a node's classes in CIDOC CRM, which archaeological records bring."""
    return f"{node} classes"


def parse_key(key: str) -> tuple[str, str]:
    """The node's IRI, which holds no space, and "ties", "roster", "classes" or, for any other part, ""."""
    iri, _, part = key.partition(" ")
    return iri, part


@lru_cache(maxsize=20_000)
def nodes(names: Names, iri: str) -> Mapping[str, str]:
    """The N-Quads of each part that a pointer to this IRI brings, by key. An IRI that we do not know brings none."""
    parts = dict(_outlines(names, iri))
    if iri in BODY and (body := bodies.body(iri)):
        parts |= _roster(names, body)
    elif parts and (place := gazetteer.place(iri)) and place.country:
        parts |= _ties(names, place.country)
    return parts


@lru_cache(maxsize=20_000)
def _outlines(names: Names, iri: str) -> Mapping[str, str]:
    """Its own and those that it brings."""
    parts: dict[str, str] = {}
    if iri in KIND:
        outline = _kind(kind_of(iri))
    elif iri in BODY:
        outline = _body(iri)
    elif place := gazetteer.place(iri):
        point = names.of("point", iri.rstrip("/").rpartition("/")[2])
        parts[point] = shared_node(names, point, _point(place)).quads
        outline = _place(place, point)
    else:
        outline = None
    if outline:
        parts[iri] = shared_node(names, iri, [*outline.facts, *_linked(outline.edges)]).quads
        for _, target in outline.edges:
            if target not in parts:
                parts |= _outlines(names, target)
    return parts


@lru_cache(maxsize=1000)
def _ties(names: Names, iri: str) -> Mapping[str, str]:
    country = gazetteer.country(iri)
    edges = [*_memberships().get(iri, ())]
    if country:
        edges += [(SQ.borders, neighbour) for neighbour in country.borders]
        edges += [(SQ.capital, country.capital)] if country.capital else []
    parts = {ties_key(iri): shared_node(names, iri, _linked(edges)).quads}
    for _, target in edges:
        parts |= _outlines(names, target)
    return parts


def _roster(names: Names, body: bodies.Body) -> Mapping[str, str]:
    parts: dict[str, str] = {}
    quads = []
    for predicate, country in _members(body):
        quads.append(shared_node(names, country, _linked([(predicate, body.iri)])).quads)
        parts |= _outlines(names, country)
    return parts | {roster_key(body.iri): "".join(quads)}


def _members(body: bodies.Body) -> list[_Fact]:
    return [
        (predicate, country.place.iri)
        for predicate, codes in ((SQ.memberOf, body.members), (SQ.formerMemberOf, body.former_members))
        for country in map(gazetteer.country, codes)
        if country
    ]


@cache
def _memberships() -> Mapping[str, list[_Fact]]:
    """By country."""
    found: dict[str, list[_Fact]] = {}
    for body in bodies.bodies().values():
        for predicate, country in _members(body):
            found.setdefault(country, []).append((predicate, body.iri))
    return found


def _kind(kind: str) -> _Outline | None:
    label = kinds.label(kind)
    if label is None:
        return None
    facts = [(RDF.type, terms.iri(SQ.Kind)), (RDFS.label, terms.string(label))]
    return _Outline(facts, [(SKOS.broader, kind_iri(parent)) for parent in kinds.parents(kind)])


def _body(iri: str) -> _Outline | None:
    body = bodies.body(iri)
    if body is None:
        return None
    facts = _named((SQ.Organisation, SQ.InternationalBody), body.name, (*body.aliases, *body.ambiguous))
    return _Outline(facts, [(SQ.partOf, body.parent)] if body.parent else [])


def _place(place: gazetteer.Place, point: str) -> _Outline:
    demonyms = gazetteer.demonyms(place.iri)
    facts = _named((SQ.Place, SQ[place.kind.capitalize()]), place.name, (*gazetteer.aliases(place.iri), *demonyms))
    facts += [(WGS84.lat, terms.number(place.lat)), (WGS84.long, terms.number(place.lon))]
    if demonyms:
        facts.append((SQ.demonym, terms.string(demonyms[0])))
    if place.population:
        facts.append((GN.population, terms.number(place.population)))
    if country := gazetteer.country(place.iri):
        facts.append((GN.countryCode, terms.string(country.code)))
    edges = ((GEO.hasGeometry, point), (GN.parentFeature, place.parent), (SQ.country, place.country))
    return _Outline(facts, [(predicate, target) for predicate, target in edges if target])


def _point(place: gazetteer.Place) -> list[_Fact]:
    well_known_text = f"POINT({place.lon:.5f} {place.lat:.5f})"
    return [(RDF.type, terms.iri(GEO.Geometry)), (GEO.asWKT, terms.typed(well_known_text, GEO.wktLiteral))]


def _named(classes: Iterable[str], name: str, other_names: Iterable[str]) -> list[_Fact]:
    return [
        *((RDF.type, terms.iri(each)) for each in classes),
        (RDFS.label, terms.string(name)),
        *((SKOS.hiddenLabel, terms.string(key)) for key in dict.fromkeys(map(name_key, (name, *other_names)))),
    ]


def _linked(edges: Iterable[_Fact]) -> list[_Fact]:
    return [(predicate, terms.iri(target)) for predicate, target in edges]
