"""Looks up stored documents by index, with no SPARQL, since ingest asks once for every record."""

from collections.abc import Iterator
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Store

from sequela.ontology.vocabulary import DCTERMS, SQ

_COLLECTION, _EXTRACTED_BY, _FINGERPRINT = map(NamedNode, (SQ.collection, SQ.extractedBy, SQ.fingerprint))


class Stored(NamedTuple):
    iri: str
    fingerprint: str
    extractor: str


def by_iri(store: Store, iri: str) -> Stored | None:
    node = NamedNode(iri)
    fingerprint = _value(store, node, _FINGERPRINT)
    return Stored(iri, fingerprint, _value(store, node, _EXTRACTED_BY) or "") if fingerprint else None


def by_fingerprint(store: Store, fingerprint: str) -> Stored | None:
    iri = next(_subjects(store, _FINGERPRINT, fingerprint), None)
    return by_iri(store, iri) if iri else None


def in_collection(store: Store, collection: str) -> Iterator[str]:
    return _subjects(store, _COLLECTION, collection)


def with_id(store: Store, id: str) -> Iterator[str]:
    return _subjects(store, NamedNode(DCTERMS.identifier), id)


def any_stored(store: Store) -> bool:
    return any(store.quads_for_pattern(None, _FINGERPRINT, None, None))


def _subjects(store: Store, predicate: NamedNode, value: str) -> Iterator[str]:
    for quad in store.quads_for_pattern(None, predicate, Literal(value), None):
        # A document names its own graph, which tells it from whatever else has an identifier.
        if isinstance(quad.subject, NamedNode) and quad.subject == quad.graph_name:
            yield quad.subject.value


def _value(store: Store, document: NamedNode, predicate: NamedNode) -> str | None:
    for quad in store.quads_for_pattern(document, predicate, None, document):
        if isinstance(quad.object, NamedNode | Literal):
            return quad.object.value
    return None
