"""Triples as three strings in N-Triples syntax, which are far quicker to sift than Oxigraph's terms."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple, cast

import orjson
from pyoxigraph import NamedNode, Quad, RdfFormat, Store, serialize

from sequela.extractors.records import Span
from sequela.graph.export.vocabulary import RDFS, SKOS
from sequela.graph.imports.settling import THESAURI
from sequela.graph.names import Names
from sequela.ontology.errors import SequelaError

Triple = tuple[str, str, str]

_AT_ONCE = 2000


class ExportError(SequelaError):
    """The options do not fit together, or the data does not fit the format."""


class Graph(NamedTuple):
    iri: str
    triples: Iterable[Triple]
    """A large graph's are read as they are asked for, once."""


class Facts:
    """A few triples, such as a document's, by subject and predicate."""

    def __init__(self, triples: Iterable[Triple]) -> None:
        self.about: dict[str, dict[str, list[str]]] = {}
        for subject, predicate, value in triples:
            self.about.setdefault(subject, {}).setdefault(predicate, []).append(value)

    def all(self, subject: str, predicate: str) -> Sequence[str]:
        return self.about[subject].get(predicate, ()) if subject in self.about else ()

    def one(self, subject: str, predicate: str) -> str | None:
        return min(self.all(subject, predicate), default=None)

    def text(self, subject: str, predicate: str) -> str | None:
        term = self.one(subject, predicate)
        return term and value_of(term)

    def having(self, predicate: str) -> list[str]:
        """Parts of a document, in the order of its text."""
        return sorted((subject for subject, facts in self.about.items() if predicate in facts), key=span_of)


class Lookup:
    """What Sequela and its thesauri say of a node. Imports and decisions may be private, and are not read."""

    def __init__(self, store: Store, names: Names) -> None:
        thesauri = names.prefixes["graph"] + THESAURI
        graphs = (names.prefixes["document"], names.shared_graph, names.ontology_graph, thesauri)

        @lru_cache(maxsize=20_000)
        def facts(node: str) -> Facts:
            return Facts(triple for graph, triple in quads_about(store, node) if graph.startswith(graphs))

        self.store, self.facts = store, facts

    def all(self, node: str, predicate: str) -> Sequence[str]:
        return self.facts(node).all(node, predicate)

    def text(self, node: str, predicate: str) -> str | None:
        return self.facts(node).text(node, predicate)

    def label(self, node: str) -> str | None:
        """A plain or English one if there is one."""
        labels = self.all(node, SKOS.prefLabel) or self.all(node, RDFS.label)
        best = min(labels, key=lambda term: (not term.endswith(('"', '"@en')), term), default=None)
        return best and value_of(best)


def value_of(term: str) -> str:
    """An IRI without its brackets, or a literal's own characters."""
    if term[0] != '"':
        return term[1:-1]
    quoted = term[: term.rindex('"') + 1]
    # Oxigraph writes no escape that JSON lacks.
    return cast(str, orjson.loads(quoted)) if "\\" in quoted else quoted[1:-1]


def span_of(part: str) -> Span:
    """The IRIs of reports, mentions and sentences end in their offsets."""
    start, _, end = part[part.rindex("/") + 1 : -1].partition("-")
    return Span(int(start), int(end))


def split(statement: str) -> Triple:
    """From N-Triples syntax without the full stop."""
    return cast(Triple, tuple(statement.split(" ", 2)))


def quads_about(store: Store, node: str) -> Iterator[tuple[str, Triple]]:
    """Each with the IRI of its graph."""
    for quad in store.quads_for_pattern(NamedNode(node[1:-1]), None, None, None):
        yield cast(NamedNode, quad.graph_name).value, (node, str(quad.predicate), str(quad.object))


def read_graph(store: Store, iri: str) -> Iterator[Triple]:
    quads = store.quads_for_pattern(None, None, None, NamedNode(iri))
    return (split(str(quad.triple)) for quad in quads)


def read_document(store: Store, iri: str) -> list[Triple]:
    """Quicker than `read_graph`, for a graph that fits in memory."""
    lines = cast(bytes, store.dump(format=RdfFormat.N_TRIPLES, from_graph=NamedNode(iri))).decode()
    return list(map(split, lines.split(" .\n")[:-1]))


def stored_chunks(quads: Iterator[Quad]) -> Iterator[bytes]:
    """Whole lines of N-Quads. Oxigraph's order is that of its hashes of the terms, whatever the order of loading."""
    while chunk := serialize(islice(quads, _AT_ONCE), format=RdfFormat.N_QUADS):
        yield chunk


def chunks_of(graph: Graph) -> Iterator[bytes]:
    """Whole lines of N-Quads."""
    triples, end = iter(graph.triples), f" <{graph.iri}> .\n"
    while lines := list(map(" ".join, islice(triples, _AT_ONCE))):
        yield (end.join(lines) + end).encode()
