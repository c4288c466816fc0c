"""Stored documents as extraction needs them back, and the extractors that they were read by."""

import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, cast
from urllib.parse import unquote

from pyoxigraph import Literal, NamedNode, Store

from sequela.extractors.records import Document
from sequela.graph.incidents.upkeep import UNCHANGED
from sequela.graph.names import Names
from sequela.graph.shared import Provenance, SharedNode
from sequela.ontology.vocabulary import DCTERMS, SQ

if TYPE_CHECKING:
    from sequela.graph.writer import Writer

_EXTRACTED_BY = NamedNode(SQ.extractedBy)
_STAMPS_AT_ONCE = 20_000


class Extractor(NamedTuple):
    iri: str
    provenance: Provenance


def extractors(store: Store, names: Names) -> list[Extractor]:
    graph, found = NamedNode(names.shared_graph), []
    for quad in store.quads_for_pattern(None, NamedNode(SQ.ontologyVersion), None, graph):
        node = cast(NamedNode, quad.subject)
        said = (SQ.domain, SQ.softwareVersion, SQ.modelVersion, SQ.ontologyVersion)
        found.append(Extractor(node.value, Provenance(*(_value(store, node, each, graph) or "" for each in said))))
    return sorted(found)


def documents_by(store: Store, extractor: str) -> list[str]:
    quads = store.quads_for_pattern(None, _EXTRACTED_BY, NamedNode(extractor), None)
    return sorted(cast(NamedNode, quad.subject).value for quad in quads if quad.subject == quad.graph_name)


def document_value(store: Store, iri: str, predicate: str) -> str | None:
    document = NamedNode(iri)
    return _value(store, document, predicate, document)


def stored_document(store: Store, names: Names, iri: str) -> tuple[Document, str]:
    """As its reader made it, with its fingerprint."""
    collection, id, text, title, frame, fields, fingerprint = (
        document_value(store, iri, predicate)
        for predicate in (SQ.collection, DCTERMS.identifier, SQ.text, DCTERMS.title, SQ.date, SQ.fields, SQ.fingerprint)
    )
    date = frame and unquote(frame.removeprefix(names.of("time", "document") + "/"))
    return Document(collection or "", id or "", text or "", title, date, json.loads(fields or "{}")), fingerprint or ""


def restamp(writer: "Writer", documents: Sequence[str], old: str, new: SharedNode) -> Iterator[int]:
    """Credits documents to an extractor that would give them as they are. Yields the size of each batch once done.

    They must be as last published, since they are not read again for incidents.
    """
    shared = f"<{writer.names.shared_graph}>"
    node = new.quads.replace(f" {shared} .\n", " .\n")
    old_node, in_use = f"GRAPH {shared} {{ <{old}> ?p ?o }}", f"GRAPH ?g {{ ?any {_EXTRACTED_BY} <{old}> }}"
    for start in range(0, len(documents), _STAMPS_AT_ONCE):
        batch = documents[start : start + _STAMPS_AT_ONCE]
        steps = [
            f"DELETE DATA {{ {_stamps(batch, old)} }}",
            f"INSERT DATA {{ {_stamps(batch, new.iri)} GRAPH {shared} {{ {node} }} }}",
            f"DELETE {{ {old_node} }} WHERE {{ {old_node} FILTER NOT EXISTS {{ {in_use} }} }}",
        ]
        writer.digests.keep(dict.fromkeys(batch, UNCHANGED))
        writer.note([*batch, writer.names.shared_graph])
        writer.store.update(";\n".join(steps if start + len(batch) == len(documents) else steps[:2]))
        writer.store.flush()
        yield len(batch)


def _stamps(documents: Sequence[str], extractor: str) -> str:
    return "\n".join(f"GRAPH <{iri}> {{ <{iri}> {_EXTRACTED_BY} <{extractor}> }}" for iri in documents)


def _value(store: Store, subject: NamedNode, predicate: str, graph: NamedNode) -> str | None:
    quad = next(store.quads_for_pattern(subject, NamedNode(predicate), None, graph), None)
    return None if quad is None else cast(NamedNode | Literal, quad.object).value
