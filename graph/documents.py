"""Looks up stored documents by index, with no SPARQL, since ingest asks once for every record."""

from collections.abc import Iterator

from pyoxigraph import Literal, NamedNode, Quad, Store

from sequela.ontology.vocabulary import DCTERMS, RDF, SQ

_COLLECTION, _EXTRACTED_BY, _FINGERPRINT = map(NamedNode, (SQ.collection, SQ.extractedBy, SQ.fingerprint))
_TYPE, _DOCUMENT = NamedNode(RDF.type), NamedNode(SQ.Document)


# These ask whether a quad is there rather than for a value, since reading a string back is the slow part.


def is_stored(store: Store, iri: str) -> bool:
    return _says(store, iri, _TYPE, _DOCUMENT)


def has_fingerprint(store: Store, iri: str, fingerprint: str) -> bool:
    return _says(store, iri, _FINGERPRINT, Literal(fingerprint))


def was_extracted_by(store: Store, iri: str, extractor: str) -> bool:
    return _says(store, iri, _EXTRACTED_BY, NamedNode(extractor))


def with_fingerprint(store: Store, fingerprint: str) -> Iterator[str]:
    return _subjects(store, _FINGERPRINT, fingerprint)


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


def _says(store: Store, iri: str, predicate: NamedNode, value: NamedNode | Literal) -> bool:
    document = NamedNode(iri)
    return Quad(document, predicate, value, document) in store
