"""Brings incidents and class edges into line with the documents, just before the writer publishes.

The index knows how far it has read the change log, and is committed only when the graphs agree with it. So whatever
became of the last writer, the rest of the log names the documents to be read again. If it also names one of the
derived graphs, that writer was cut off while changing them, and both are made afresh.
"""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import lru_cache

from pyoxigraph import Store

from sequela.graph import changes
from sequela.graph.causality.statements import causality_graph, edge_triples
from sequela.graph.causality.support import Tally
from sequela.graph.folder import StoreFolder
from sequela.graph.incidents.digest import make_digest, open_digest
from sequela.graph.incidents.edits import GraphEditor, stored_triples
from sequela.graph.incidents.index import VERSION, Index, mending
from sequela.graph.incidents.regrouping import regroup
from sequela.graph.incidents.statements import incident_graph, incident_triples
from sequela.graph.names import Names
from sequela.ontology.world import gazetteer

UNCHANGED = b"="
"""In place of a digest: no report, link or mention of the document has changed since the last published version."""


class Digests:
    """What workers have worked out of the documents written in this run, which spares reading them back."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("PRAGMA journal_mode = OFF")
        self._database.execute("CREATE TABLE digests (document TEXT PRIMARY KEY, digest BLOB)")

    def forget(self, documents: Iterable[str]) -> None:
        self._database.executemany("DELETE FROM digests WHERE document = ?", zip(documents))

    def keep(self, digests: Mapping[str, bytes | None]) -> None:
        self._database.executemany("INSERT OR REPLACE INTO digests VALUES (?, ?)", digests.items())

    def get(self, document: str) -> bytes | None:
        row = self._database.execute("SELECT digest FROM digests WHERE document = ?", (document,)).fetchone()
        return row[0] if row else None

    def changed(self, graphs: Iterable[str]) -> Iterator[str]:
        return (graph for graph in graphs if self.get(graph) != UNCHANGED)

    def close(self) -> None:
        self._database.close()


class Upkeep:
    def __init__(self, folder: StoreFolder, names: Names, digests: Digests, pending: int) -> None:
        """`pending` is the version that is being written."""
        self._folder = folder
        self._names = names
        self._digests = digests
        self._pending = pending
        self._rules = f"{VERSION} {gazetteer.version()} {names.base}"
        self._derived = incident_graph(names), causality_graph(names)

    def run(self, store: Store, note: Callable[[Sequence[str]], None]) -> None:
        def start_again() -> None:
            with closing(Index(self._folder.index)) as index:
                self._update(store, note, index, (graph.value for graph in store.named_graphs()), afresh=True)

        mending(self._folder.index, lambda: self._catch_up(store, note), start_again)

    def _catch_up(self, store: Store, note: Callable[[Sequence[str]], None]) -> bool:
        """False if the index cannot be trusted."""
        with closing(Index(self._folder.index)) as index:
            start = index.position(self._rules)
            if start is None or not changes.reaches(self._folder, start, self._pending):
                return False
            if any(graph in self._derived for graph in changes.noted_since(self._folder, start, self._pending)):
                return False
            noted = changes.noted_since(self._folder, start, self._pending)
            self._update(store, note, index, self._digests.changed(noted), afresh=False)
        return True

    def _update(
        self, store: Store, note: Callable[[Sequence[str]], None], index: Index, graphs: Iterable[str], *, afresh: bool
    ) -> None:
        names, (incidents, causality) = self._names, self._derived
        tally = Tally(index.database)
        self._enter(store, index, tally, graphs)
        regroup(index)
        index.note_regrouped()
        supports = tally.recount()
        if afresh:
            old_incidents, old_edges = stored_triples(store, incidents), stored_triples(store, causality)
        else:
            old_incidents = incident_triples(names, index.touched_before())
            old_edges = (t for edge in supports for t in edge_triples(names, edge, supports[edge].before))
        editor = GraphEditor(store, index.database, note)
        editor.swap(incidents, old_incidents, incident_triples(names, index.touched_now()))
        editor.swap(
            causality, old_edges, (t for edge in supports for t in edge_triples(names, edge, supports[edge].now))
        )
        store.flush()
        index.commit(self._rules, changes.end(self._folder, self._pending))

    def _enter(self, store: Store, index: Index, tally: Tally, graphs: Iterable[str]) -> None:
        names, prefix = self._names, self._names.prefixes["document"]

        @lru_cache(maxsize=2000)
        def describe(node: str) -> str:
            return "\n".join(stored_triples(store, names.shared_graph, node))

        for graph in graphs:
            if graph.startswith(prefix):
                path = graph.removeprefix(prefix)
                if stem := index.remove(path):
                    tally.remove(stem)
                packed = self._digests.get(graph)
                if not packed or packed == UNCHANGED:
                    packed = make_digest(names, graph, stored_triples(store, graph), describe)
                digest = open_digest(packed)
                if digest.accounts:
                    index.add(path, digest)
                    tally.add(digest.links)
