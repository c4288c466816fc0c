"""Finds what the tallies count: in the digest of a document that was just written, or else in the store."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from pyoxigraph import NamedNode, QueryResultsFormat, QuerySolutions, Store

from sequela.graph.incidents.digest import Digest, incident_of
from sequela.graph.incidents.index import Index
from sequela.graph.names import Names
from sequela.ontology.vocabulary import GN, OWL, RDF, RDFS, SQ, TYPE

# One subquery lists the types, which spares reading the IRI of every class that a graph uses.
_TYPED = """SELECT ?n (COALESCE(?grouped, ?event) AS ?incident) ?type {
    { SELECT ?n ?event ?type { %s LATERAL { GRAPH ?graph { ?event a ?type } } } }
    { SELECT ?type { ?type a owl:Class FILTER STRSTARTS(STR(?type), STR(type:)) } }
    LATERAL { OPTIONAL { ?event sq:incident ?grouped } }
}"""
_PLACED = """SELECT ?n ?incident ?place {
    %s LATERAL { GRAPH ?graph { ?event sq:place ?place } } LATERAL { ?event sq:incident ?incident }
}"""
_NAMED = "SELECT ?n ?entity { %s LATERAL { GRAPH ?graph { ?mention sq:denotes ?entity } } }"


class Telling(NamedTuple):
    """What one graph says of one incident."""

    types: list[str]
    """One for each event that has a type."""
    places: list[str]


class Content(NamedTuple):
    incidents: defaultdict[str, Telling]
    entities: list[str]
    """One for each mention."""


def read_digest(digest: Digest, names: Names, index: Index) -> Content:
    """The document must have been grouped into incidents."""
    content = _empty()
    for rank, event_type, places in digest.subjects:
        telling = content.incidents[incident_of(names, index.leader(rank))]
        telling.types.extend([TYPE[event_type]] if event_type else ())
        telling.places.extend(places)
    no_entities = _no_entities(names)
    content.entities.extend(iri for iri in digest.denoted if not iri.startswith(no_entities))
    return content


def read_graphs(store: Store, names: Names, graphs: Sequence[str]) -> dict[str, Content]:
    """By the same patterns as the queries that the tallies stand in for."""
    contents = [_empty() for _ in graphs]
    values = f"VALUES (?n ?graph) {{ {' '.join(f'({n} <{graph}>)' for n, graph in enumerate(graphs))} }}"

    def rows(query: str) -> Iterator[tuple[Content, list[str]]]:
        answer = store.query(query % values, prefixes=names.prefixes, use_default_graph_as_union=True)
        # Splitting text is several times quicker than making an object of each term.
        table = cast(bytes, cast(QuerySolutions, answer).serialize(format=QueryResultsFormat.TSV))
        for line in table.decode().split("\n")[1:-1]:
            n, *terms = line.split("\t")
            if terms[-1].startswith("<"):  # users' own RDF may have a literal here
                yield contents[int(n)], [term[1:-1] for term in terms]

    for content, (incident, event_type) in rows(_TYPED):
        content.incidents[incident].types.append(event_type)
    for content, (incident, place) in rows(_PLACED):
        content.incidents[incident].places.append(place)
    no_entities = _no_entities(names)
    for content, (entity,) in rows(_NAMED):
        if not entity.startswith(no_entities):
            content.entities.append(entity)
    return dict(zip(graphs, contents, strict=True))


def _empty() -> Content:
    return Content(defaultdict(lambda: Telling([], [])), [])


def _no_entities(names: Names) -> tuple[str, str]:
    """What the IRIs begin with of the other things that a mention may denote."""
    return names.prefixes["event"], names.base + "time/"


class Hierarchy:
    """What each event type or place counts towards: itself, and all that is above it."""

    def __init__(self, store: Store, names: Names) -> None:
        self._store = store
        self._shared = NamedNode(names.shared_graph)
        self._known: dict[str, list[str]] = {}
        self._parents: dict[tuple[str, str], set[str]] = {}

    def above(self, thing: str) -> list[str]:
        """Nothing, for a place that only one document knows."""
        if thing not in self._known:
            if thing in TYPE:
                found = [iri for iri in self._climb(thing, RDFS.subClassOf) if iri in TYPE]
                self._known[thing] = found if self._is_a(thing, OWL.Class, None) else []
            else:
                is_shared = self._is_a(thing, SQ.Place, self._shared)
                self._known[thing] = self._climb(thing, GN.parentFeature) if is_shared else []
        return self._known[thing]

    def extensions(self, graphs: Sequence[str]) -> str:
        """All that these graphs of outside RDF put above the types, and above the places that documents share."""

        def subjects(predicate: str) -> set[str]:
            match = self._store.quads_for_pattern
            quads = (quad for graph in graphs for quad in match(None, NamedNode(predicate), None, NamedNode(graph)))
            return {quad.subject.value for quad in quads if isinstance(quad.subject, NamedNode)}

        things = subjects(GN.parentFeature)
        if subjects(RDFS.subClassOf):
            classes = self._store.quads_for_pattern(None, NamedNode(RDF.type), NamedNode(OWL.Class), None)
            things |= {iri for quad in classes if (iri := cast(NamedNode, quad.subject).value) in TYPE}
        return "\n".join(" ".join(above) for thing in sorted(things) if (above := self.above(thing)))

    def _is_a(self, thing: str, kind: str, graph: NamedNode | None) -> bool:
        return any(self._store.quads_for_pattern(NamedNode(thing), NamedNode(RDF.type), NamedNode(kind), graph))

    def _climb(self, thing: str, predicate: str) -> list[str]:
        found = [thing]
        for iri in found:
            if (iri, predicate) not in self._parents:
                quads = self._store.quads_for_pattern(NamedNode(iri), NamedNode(predicate), None, None)
                self._parents[iri, predicate] = {q.object.value for q in quads if isinstance(q.object, NamedNode)}
            found += sorted(self._parents[iri, predicate].difference(found))
        return found
