"""Brings the sites that records may share into line with those records, just before the writer publishes.

The change log names the documents. A site keeps its pointer to a record that has gone until the rest of it is right,
so after a crash the next writer finds the same sites, and makes them again.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, cast

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Store

from sequela.graph import changes
from sequela.graph.archaeology.sites import OWN_PARTS, Account, site_triples, sites_graph
from sequela.ontology.vocabulary import CRM, SQ

if TYPE_CHECKING:
    from sequela.graph.writer import Writer

_SITES_AT_ONCE = 5000
# A bulk load is quicker by the quad, but leaves files behind that must be merged.
_BULK_QUADS = 10_000
_ABOUT, _DOCUMENTED_IN, _SITE_ID = map(NamedNode, (CRM.P129_is_about, CRM.P70i_is_documented_in, SQ.siteId))


def update_sites(writer: "Writer") -> None:
    store, graph = writer.store, NamedNode(sites_graph(writer.names))
    if not (store.contains_named_graph(graph) or any(store.quads_for_pattern(None, _SITE_ID, None, None))):
        return
    sites = iter(sorted(_touched(writer, graph)))
    while batch := list(islice(sites, _SITES_AT_ONCE)):
        new: list[str] = []
        stale: list[str] = []
        for site in batch:
            old = set(_stored(store, graph, NamedNode(site)))
            accounts = _accounts(store, site, writer.names.prefixes["document"])
            wanted = site_triples(writer.names, site, accounts) if accounts else []
            new += [triple for triple in wanted if triple not in old]
            stale += old.difference(wanted)
        if new or stale:
            writer.note([graph.value])
            load = store.bulk_load if len(new) >= _BULK_QUADS else store.load
            load("".join(f"{triple} .\n" for triple in new), RdfFormat.N_TRIPLES, to_graph=graph)
            store.update(f"DELETE DATA {{ GRAPH {graph} {{ {' . '.join(stale)} }} }}")
            store.flush()


def _touched(writer: "Writer", graph: NamedNode) -> set[str]:
    """The sites that the changed documents describe, or did."""
    store, pending = writer.store, writer.version + 1
    sites: set[str] = set()
    for iri in changes.noted_since(writer.folder, changes.Position(pending, 0), pending):
        if iri.startswith(writer.names.prefixes["document"]):
            document = NamedNode(iri)
            sites.update(_subjects(store.quads_for_pattern(None, _DOCUMENTED_IN, document, graph)))
            if _values(store, document, SQ.siteId):
                sites.update(_values(store, document, _ABOUT.value))
    return sites


def _stored(store: Store, graph: NamedNode, node: NamedNode) -> Iterator[str]:
    for quad in store.quads_for_pattern(node, None, None, graph):
        yield str(quad.triple)
        if quad.predicate.value in OWN_PARTS:
            yield from _stored(store, graph, cast(NamedNode, quad.object))


def _accounts(store: Store, site: str, documents: str) -> list[Account]:
    pointers = store.quads_for_pattern(None, _ABOUT, NamedNode(site), None)
    # Users' own RDF may be about a site too.
    records = _subjects(quad for quad in pointers if quad.subject == quad.graph_name)
    return [_account(store, NamedNode(iri)) for iri in sorted(records) if iri.startswith(documents)]


def _account(store: Store, document: NamedNode) -> Account:
    def values(name: str) -> list[str]:
        return _values(store, document, SQ[name])

    (id,), point = values("siteId"), [float(each) for each in values("siteLatitude") + values("siteLongitude")]
    return Account(
        document.value,
        id,
        min(values("siteName"), default=None),
        values("siteType"),
        values("siteClassification"),
        (point[0], point[1]) if point else None,
        min(values("siteGridReference"), default=None),
    )


def _values(store: Store, document: NamedNode, predicate: str) -> list[str]:
    quads = store.quads_for_pattern(document, NamedNode(predicate), None, document)
    return [cast(NamedNode | Literal, quad.object).value for quad in quads]


def _subjects(quads: Iterable[Quad]) -> Iterator[str]:
    return (cast(NamedNode, quad.subject).value for quad in quads)
