"""Keeps a copy of a store that holds only its public profile, for a server to read in its place.

The copy has the store's version numbers. Every step may be repeated, and its stamp is committed last.
"""

import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import islice

import portalocker
from pyoxigraph import NamedNode, RdfFormat, Store

from sequela.graph import changes, snapshots
from sequela.graph.export.edition import Edition
from sequela.graph.export.outlines import outlines
from sequela.graph.export.triples import Graph, chunks_of
from sequela.graph.folder import StoreError, StoreFolder
from sequela.graph.incidents.edits import GraphEditor, stored_triples
from sequela.graph.snapshots import Snapshot

RULES = 1
"""Raise it with any change to what the public profile keeps, so that copies are made again."""

_DOCUMENTS_AT_ONCE = 500
_BATCH_BYTES = 50_000_000
# A bulk load is quicker by the quad, but leaves files behind that must be merged.
_SMALL_BYTES = 2_000_000


def update_mirror(source: Snapshot, copy: StoreFolder, release: str) -> None:
    """Makes the copy, or brings it to the source's version. Several servers may share one, and then take turns."""
    copy.path.mkdir(parents=True, exist_ok=True)
    with copy.lock.open("ab") as lock:
        portalocker.lock(lock, portalocker.LOCK_EX)
        since, version = _version_held(source, copy, release), source.manifest.version
        if since is not None and since >= version:
            return
        if since is None:
            _empty(copy)
        previous = None if since is None else Snapshot(copy)  # held, so that it stays until the next is there
        with closing(sqlite3.connect(copy.index)) as register:
            store = Store(str(copy.database))
            edition = Edition(source, register, profiles=["public"])
            if since is None:
                _load(store, edition)
            else:
                _catch_up(store, copy, edition, since)
            for number in range((since or 0) + 1, version + 1):
                changes.log_file(copy, number).touch()
            snapshots.publish(copy, store, source.manifest)
            register.execute("CREATE TABLE IF NOT EXISTS stamp (stamp)")
            register.execute("REPLACE INTO stamp (rowid, stamp) VALUES (1, ?)", (_stamp(source, version, release),))
            register.commit()
        del previous
        snapshots.delete_unused(copy, keep=copy.snapshot(version))


def _stamp(source: Snapshot, version: int, release: str) -> str:
    """It tells a version from that of another store, which was once at the same path."""
    log = changes.log_file(source.folder, version)
    written = f"{log.stat().st_size} {int(log.stat().st_mtime)}" if log.exists() else ""
    return f"{RULES} {release} {source.names.base} {version} {written}"


def _version_held(source: Snapshot, copy: StoreFolder, release: str) -> int | None:
    """None if the copy must be made from nothing."""
    with suppress(StoreError, sqlite3.Error), closing(sqlite3.connect(copy.index)) as register:
        held = Snapshot(copy).manifest.version
        logs = (changes.log_file(source.folder, each) for each in range(held + 1, source.manifest.version + 1))
        is_ours = register.execute("SELECT stamp FROM stamp").fetchone() == (_stamp(source, held, release),)
        # Oxigraph keeps the strings of deleted quads, so what was erased would stay in an old copy's files.
        is_whole = held and held >= changes.erased_at(source.folder) and copy.database.is_dir()
        if is_ours and is_whole and all(log.exists() for log in logs):
            return held
    return None


def _empty(copy: StoreFolder) -> None:
    copy.manifest.unlink(missing_ok=True)
    for entry in copy.path.iterdir():
        if entry.is_dir():
            shutil.rmtree(entry)
        elif entry != copy.lock:
            entry.unlink()
    for part in (copy.changes, copy.snapshots):
        part.mkdir()


def _load(store: Store, edition: Edition) -> None:
    _load_graphs(store, (_outlined(graph, edition) for graph in edition.documents()))
    _load_graphs(store, edition.others())
    store.optimize()


def _catch_up(store: Store, copy: StoreFolder, edition: Edition, since: int) -> None:
    source, others = edition.snapshot, set[str]()
    version = source.manifest.version

    def documents() -> Iterator[Graph]:
        changed = (each.graph for each in changes.changes_between(source.folder, source.store, since, version))
        while batch := list(islice(changed, _DOCUMENTS_AT_ONCE)):
            others.update(iri for iri in batch if not edition.is_document(iri))
            changes.note(copy, version, filter(edition.is_document, batch))
            for iri in filter(edition.is_document, batch):
                if store.contains_named_graph(NamedNode(iri)):
                    store.remove_graph(NamedNode(iri))
                if triples := edition.document(iri):
                    yield _outlined(Graph(iri, triples), edition)

    _load_graphs(store, documents())
    with closing(sqlite3.connect("")) as scratch:
        editor, gone = GraphEditor(store, scratch, lambda graphs: None), set(others)
        for iri, triples in edition.others(others):
            gone.discard(iri)
            if iri == edition.names.ontology_graph:  # its blank nodes cannot be deleted one by one
                store.remove_graph(NamedNode(iri))
                _load_graphs(store, [Graph(iri, triples)])
            else:
                editor.swap(iri, stored_triples(store, iri), map(" ".join, triples))
    for iri in gone:
        store.remove_graph(NamedNode(iri))


def _outlined(graph: Graph, edition: Edition) -> Graph:
    triples = list(graph.triples)
    return Graph(graph.iri, [*triples, *outlines(graph.iri, triples, edition.lookup, edition.names)])


def _load_graphs(store: Store, graphs: Iterable[Graph]) -> None:
    """In batches. The ontology is never split, since a blank node's label holds within one load only."""
    batch = bytearray()
    for graph in graphs:
        for chunk in chunks_of(graph):
            batch += chunk
            if len(batch) >= _BATCH_BYTES and not graph.iri.endswith("/ontology"):
                store.bulk_load(bytes(batch), RdfFormat.N_QUADS, lenient=True)
                batch.clear()
    (store.bulk_load if len(batch) >= _SMALL_BYTES else store.load)(bytes(batch), RdfFormat.N_QUADS, lenient=True)
