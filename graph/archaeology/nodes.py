"""What records share: periods, rights, types that no thesaurus has, and the CRM classes of other shared nodes.

As in graph/shared.py, each node's triples follow from its IRI alone.
"""

import hashlib
from functools import lru_cache

from sequela.extractors.records import Time
from sequela.graph import terms
from sequela.graph.archaeology.crm import HAS_TIME_SPAN, TIME_SPAN
from sequela.graph.names import Names
from sequela.graph.shared import SharedNode, iso_date, shared_node
from sequela.graph.world import classes_key
from sequela.ontology.vocabulary import CRM, GEO, RDF, RDFS, SQ, XSD

Fact = tuple[str, str]
"""A predicate's IRI, and a value in N-Triples syntax."""


def described(label: str, *classes: str) -> list[Fact]:
    return [*((RDF.type, f"<{each}>") for each in classes), (RDFS.label, terms.string(label))]


@lru_cache(maxsize=20_000)
def classes_part(names: Names, iri: str, classes: tuple[str, ...]) -> SharedNode:
    """For a person, body, place or concept. It is a part of its own, since news says the rest of the node without."""
    return SharedNode(classes_key(iri), shared_node(names, iri, [(RDF.type, f"<{each}>") for each in classes]).quads)


@lru_cache(maxsize=20_000)
def written_type(names: Names, words: str) -> SharedNode:
    label = " ".join(words.lower().replace("_", " ").split())
    return shared_node(names, names.of("term", label.replace(" ", "_")), described(label, CRM.E55_Type, SQ.WrittenType))


@lru_cache(maxsize=1000)
def right_node(names: Names, statement: str) -> SharedNode:
    return shared_node(names, names.of("right", _hash(statement)), described(statement, CRM.E30_Right))


@lru_cache(maxsize=5000)
def period_nodes(names: Names, label: str, concept: str | None, time: Time | None) -> list[SharedNode]:
    """The period, and then its time-span if it has years. One name has other years in other countries."""
    iri = names.of("period", label.replace(" ", "_"), _hash(repr((label, concept, time))))
    facts = described(label, CRM.E4_Period, SQ.Period)
    if concept:
        facts.append((SQ["term"], f"<{concept}>"))
    if time is None or time.earliest is None:
        return [shared_node(names, iri, facts)]
    span = shared_node(names, f"{iri}/time-span", time_span_facts(time))
    return [shared_node(names, iri, [*facts, (HAS_TIME_SPAN, f"<{span.iri}>")]), span]


@lru_cache(maxsize=5000)
def time_span_facts(time: Time) -> list[Fact]:
    facts = described(time.value, TIME_SPAN)
    for ours, theirs, day, clock in (
        (SQ.earliest, CRM.P82a_begin_of_the_begin, time.earliest, "00:00:00"),
        (SQ.latest, CRM.P82b_end_of_the_end, time.latest, "23:59:59"),
    ):
        if day is not None:
            facts.append((ours, terms.number(day)))
            if date := iso_date(day):
                facts.append((theirs, terms.typed(f"{date}T{clock}", XSD.dateTime)))
    return facts


def point_facts(lat: float, lon: float) -> list[Fact]:
    """Of a place that is a point, and so its own geometry."""
    point = terms.typed(f"POINT({lon:.6f} {lat:.6f})", GEO.wktLiteral)
    return [(RDF.type, f"<{GEO.Geometry}>"), (GEO.asWKT, point), (CRM.P168_place_is_defined_by, point)]


def name_facts(words: str, kind: str) -> list[Fact]:
    """Of an appellation or an identifier."""
    return [(RDF.type, f"<{kind}>"), (CRM.P190_has_symbolic_content, terms.string(words))]


def _hash(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=5).hexdigest()
