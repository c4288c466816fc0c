"""A snapshot as filters and profiles show it, graph by graph."""

import sqlite3
from collections.abc import Collection, Container, Iterator
from itertools import groupby
from operator import itemgetter
from typing import cast

from pyoxigraph import NamedNode

from sequela.graph.archaeology.sites import sites_graph
from sequela.graph.causality.statements import causality_graph
from sequela.graph.export.crm import Crm, in_crm
from sequela.graph.export.public import Public
from sequela.graph.export.reach import reached
from sequela.graph.export.recounting import Recount
from sequela.graph.export.register import Register
from sequela.graph.export.selection import Filters, Selection
from sequela.graph.export.triples import (
    ExportError,
    Graph,
    Lookup,
    Triple,
    chunks_of,
    read_document,
    read_graph,
    split,
    stored_chunks,
)
from sequela.graph.imports.settling import ENDPOINTS, IMPORTS, THESAURI
from sequela.graph.incidents.statements import incident_graph
from sequela.graph.snapshots import Snapshot

PROFILES = ("crm", "public")


class Edition:
    """It is read once: the documents first, since the other graphs follow from those that are kept.

    `database` holds what it notes of them, and is the caller's to close. With no filters it may be one that an edition
    of an earlier version has used, and then only the documents that have changed need be read.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        database: sqlite3.Connection,
        filters: Filters | None = None,
        profiles: Collection[str] = (),
    ) -> None:
        if unknown := sorted(set(profiles).difference(PROFILES)):
            raise ExportError(f"there is no profile {unknown[0]!r}; use {' or '.join(PROFILES)}")
        self.snapshot, self.names, self.lookup = snapshot, snapshot.names, Lookup(snapshot.store, snapshot.names)
        self.is_filtered = bool(filters and filters.are_set)
        self.is_whole = not (self.is_filtered or profiles)
        self._database, self._register = database, Register(database, self.names)
        self._selection = Selection(self.lookup, self.names, filters) if filters and self.is_filtered else None
        self._public = Public(self.lookup, self.names) if "public" in profiles else None
        self._crm = Crm(self.lookup, self.names) if "crm" in profiles else None
        self._recount = Recount(database, self.lookup, self.names) if self.is_filtered and not self._crm else None

    def chunks(self) -> Iterator[bytes]:
        """All of it, as whole lines of N-Quads. A graph's lines are together, and so are a subject's."""
        if self.is_whole:
            yield from stored_chunks(iter(self.snapshot.store))
        else:
            for graphs in (self.documents, self.others):
                yield from (chunk for graph in graphs() for chunk in chunks_of(graph))

    def documents(self) -> Iterator[Graph]:
        candidates = self._selection and self._selection.candidates()
        for iri in filter(self.is_document, candidates or self._stored_graphs()):
            if triples := self.document(iri):
                yield Graph(iri, triples)

    def document(self, iri: str) -> list[Triple]:
        """None of one that is left out, or that the store no longer has."""
        triples = self._selection.document(iri) if self._selection else read_document(self.snapshot.store, iri)
        if not triples:
            self._register.forget(iri)
            return []
        if self._recount:
            self._recount.enter(iri, triples)
        if self._public:
            triples = self._public.document(iri, triples)
        shown = self._crm.document(iri, triples) if self._crm else triples
        if not self.is_whole:
            self._register.enter(iri, triples, shown)
        return shown

    def others(self, changed: Container[str] | None = None) -> Iterator[Graph]:
        """The graphs that are no document's, some perhaps empty. Given those that the store has changed since some
        version, it passes over any that is sure to be as it was then.
        """
        names, store = self.names, self.snapshot.store
        if not self.is_whole:
            yield from self._shared()
            yield Graph(sites_graph(names), in_crm(self.sites()) if self._crm else self.sites())
        if self._crm:
            return
        if self._recount:
            yield Graph(incident_graph(names), self._recount.incidents())
            yield Graph(causality_graph(names), self._recount.class_edges())
        # Rules, analyses and decisions were made from all the documents, and tell of those that are left out.
        stored = [names.ontology_graph] if self.is_filtered else filter(self.may_hold, self._stored_graphs())
        for iri in stored:
            is_changed = changed is None or iri in changed or (self._public and self._public.is_study(iri))
            if is_changed and not self.is_document(iri):
                yield Graph(iri, self._public.other(iri) if self._public else read_graph(store, iri))

    def sites(self) -> Iterator[Triple]:
        """The triples of the sites that records share."""
        return read_graph(self.snapshot.store, sites_graph(self.names)) if self.is_whole else self._register.sites()

    def incidents(self) -> Iterator[Triple]:
        store, graph = self.snapshot.store, incident_graph(self.names)
        return self._recount.incidents() if self._recount else read_graph(store, graph)

    def is_document(self, graph: str) -> bool:
        return graph.startswith(self.names.prefixes["document"])

    def may_hold(self, graph: str) -> bool:
        """Whether the profiles ever show a stored graph by its own name. If not, even that name is not to be told."""
        return self.is_document(graph) or (not self._crm and (not self._public or self._public.may_hold(graph)))

    def _stored_graphs(self) -> Iterator[str]:
        return (cast(NamedNode, graph).value for graph in self.snapshot.store.named_graphs())

    def _shared(self) -> Iterator[Graph]:
        names, pointers = self.names, self._register.pointers()
        if self._crm:
            yield Graph(names.shared_graph, self._crm.shared(pointers.nodes))
        elif self._public:
            yield Graph(names.shared_graph, self._public.shared(pointers))
        else:
            found = reached(self.snapshot.store, names, pointers, self._admits)
            self._database.execute("CREATE TABLE reached (graph, triple)")
            self._database.executemany("INSERT INTO reached VALUES (?, ?)", ((g, " ".join(t)) for g, t in found))
            rows = self._database.execute("SELECT * FROM reached ORDER BY graph, rowid")
            for graph, group in groupby(rows, itemgetter(0)):
                yield Graph(graph, (split(triple) for _, triple in group))

    def _admits(self, graph: str, triple: Triple) -> bool:
        """Imported RDF may speak of any of the store's nodes, and so name a document that is left out."""
        if graph == self.names.shared_graph:
            return True
        outside = tuple(self.names.prefixes["graph"] + kind for kind in (IMPORTS, ENDPOINTS, THESAURI))
        kinds = ("document", "event", "mention", "sentence", "link", "incident", "entity", "site")
        is_stored_node = triple[2].startswith(tuple(f"<{self.names.prefixes[kind]}" for kind in kinds))
        return graph.startswith(outside) and not is_stored_node
