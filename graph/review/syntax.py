"""Triples as decisions hold them: a term is a bare IRI, or a literal in N-Triples syntax."""

import json
from collections.abc import Iterator, Mapping, Sequence

from pyoxigraph import NamedNode, Store

from sequela.extractors.records import Span
from sequela.graph.names import Names
from sequela.graph.shared_upkeep import lines
from sequela.ontology.vocabulary import CRM, RDF

Triple = tuple[str, str, str]
Fact = tuple[str, str]
Nodes = Mapping[str, Sequence[Fact]]
"""What the shared graph says of some nodes, or would if a document pointed to them."""

PARTS = ("event", "link", "mention", "sentence", "share", "making", "time-span")
"""The kinds of node whose IRIs are made of a document's path and offsets."""


def kind_of_node(names: Names, iri: str) -> str:
    """The first step of its path, such as "event" or "entity". Empty if it is not one of the store's own."""
    return iri.removeprefix(names.base).partition("/")[0] if iri.startswith(names.base) else ""


def span_of(part: str) -> Span:
    return Span(*map(int, part.rpartition("/")[2].split("-")))


def overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def is_iri(term: str) -> bool:
    return not term.startswith('"')


def is_crm_class(fact: Fact) -> bool:
    return fact[0] == RDF.type and fact[1] in CRM


def text_of(literal: str) -> str:
    return str(json.loads(literal[: literal.rindex('"') + 1], strict=False))


def written(term: str) -> str:
    return f"<{term}>" if is_iri(term) else term


def line_of(triple: Triple) -> str:
    return " ".join(map(written, triple))


def parse_triple(line: str) -> Triple:
    subject, predicate, value = line.split(" ", 2)
    return subject[1:-1], predicate[1:-1], value[1:-1] if value.startswith("<") else value


def parse_quads(quads: str) -> Iterator[Triple]:
    return (parse_triple(line.rpartition(" ")[0]) for line in lines(quads))


def facts_in(quads: str) -> list[Fact]:
    return [(predicate, value) for _, predicate, value in parse_quads(quads)]


def stored_facts(store: Store, subject: str, graph: str) -> list[Fact]:
    found = store.quads_for_pattern(NamedNode(subject), None, None, NamedNode(graph))
    return [parse_triple(str(quad.triple))[1:] for quad in found]
