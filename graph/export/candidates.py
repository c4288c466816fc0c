"""Finds by the store's indexes the documents that a filter may keep, so that a small export reads no others.

Each gives a document at most once, and may give too many.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import cast

from pyoxigraph import NamedNode, QuerySolutions, Store

from sequela.graph import documents
from sequela.graph.names import Names
from sequela.graph.outlets import OUTLET_FIELDS
from sequela.ontology.vocabulary import CRM, RDF, SQ


def from_sources(store: Store, names: Names, is_wanted: Callable[[str], bool]) -> Iterator[str]:
    """Those in a wanted collection, and any others that have a field which may name an outlet."""
    listed = _select(store, names, "SELECT DISTINCT ?name { [] sq:collection ?name FILTER isLiteral(?name) }")
    collections = dict.fromkeys(sorted(filter(is_wanted, listed)))
    for collection in collections:
        yield from documents.in_collection(store, collection)
    keys = f"""'"({"|".join(OUTLET_FIELDS)})"'"""
    query = f"SELECT ?graph {{ GRAPH ?graph {{ ?graph sq:fields ?fields }} FILTER REGEX(?fields, {keys}, 'i') }}"
    for iri in _select(store, names, query):
        if iri.startswith(names.prefixes["document"]) and names.filed_as(iri)[0] not in collections:
            yield iri


def in_period(store: Store, names: Names, is_wanted: Callable[[str], bool]) -> Iterator[str]:
    """Those with a wanted date, by its time frame, and those that go by their events: records and the undated."""
    dates = _select(
        store, names, "SELECT ?date { GRAPH graph:shared { ?date sq:basis sq:DocumentDate } } ORDER BY ?date"
    )
    has_records = any(_saying(store, CRM.P129_is_about, None))
    found = chain(_saying(store, SQ.date, filter(is_wanted, dates)), _saying(store, RDF.type, [SQ.UndatedDocument]))
    yield from (iri for iri in found if not (has_records and _is_record(store, iri)))
    yield from _saying(store, CRM.P129_is_about, None)


def of_domain(store: Store, names: Names, is_wanted: Callable[[str], bool]) -> Iterator[str]:
    """Those by a wanted extractor."""
    extractors = _select(store, names, "SELECT ?node { GRAPH graph:shared { ?node sq:domain [] } } ORDER BY ?node")
    return _saying(store, SQ.extractedBy, filter(is_wanted, extractors))


def _is_record(store: Store, document: str) -> bool:
    node = NamedNode(document)
    return any(store.quads_for_pattern(node, NamedNode(CRM.P129_is_about), None, node))


def _saying(store: Store, predicate: str, targets: Iterable[str] | None) -> Iterator[str]:
    """The graphs that say this of themselves. With no `targets`, any will do."""
    for target in [None] if targets is None else map(NamedNode, targets):
        quads = store.quads_for_pattern(None, NamedNode(predicate), target, None)
        yield from (cast(NamedNode, quad.subject).value for quad in quads if quad.subject == quad.graph_name)


def _select(store: Store, names: Names, query: str) -> Iterator[str]:
    rows = store.query(query, prefixes=names.prefixes, use_default_graph_as_union=True)
    return (row[0].value for row in cast(QuerySolutions, rows))
