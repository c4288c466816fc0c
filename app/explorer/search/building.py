"""Brings the index up to a version of the store. Work is committed as it goes, so an interrupted run is taken up."""

import os
import sqlite3
import sys
import threading
import time
from array import array
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from sequela.explorer.search import tables
from sequela.explorer.search.columns import make_columns
from sequela.explorer.search.reading import Reader, Sentence, Tag
from sequela.explorer.search.tables import Stamp
from sequela.extractors.grounding.spelling import name_key
from sequela.graph import changes
from sequela.graph.folder import StoreFolder
from sequela.graph.snapshots import Snapshot, try_lock
from sequela.ontology.vocabulary import SQ
from sequela.queries.index import Index

LOCK = "builder.lock"
_BATCH = 500


def update(folder: StoreFolder, place: Path) -> None:
    """To the newest version. It does nothing if another process is at work."""
    place.mkdir(parents=True, exist_ok=True)
    with (place / LOCK).open("ab") as lock:
        if not try_lock(lock):
            return
        snapshot = Snapshot(folder)
        try:
            _update(snapshot, place)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
            for file in place.glob(tables.FILE + "*"):
                file.unlink()
            _update(snapshot, place)


def _update(snapshot: Snapshot, place: Path) -> None:
    stamp, index = tables.stamp_of(snapshot.folder, snapshot.manifest.version), Index(snapshot)
    with closing(tables.open_to_write(place)) as database:
        with database:
            _plan(database, index, stamp)
        writer = _Writer(database, index)
        while batch := [row[0] for row in database.execute("SELECT document FROM pending LIMIT ?", (_BATCH,))]:
            with database:
                writer.replace(batch)
        with database:
            if writer.has_removed:  # until it is merged, the word index keeps the words of what has gone
                database.execute("INSERT INTO sentences (sentences) VALUES ('optimize')")
            arrays = make_columns(database, index)
            database.execute("DELETE FROM columns")
            database.execute("INSERT INTO columns VALUES (?, ?, ?, ?)", (*stamp, time.time_ns(), arrays))
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _plan(database: sqlite3.Connection, index: Index, stamp: Stamp) -> None:
    """Notes the documents to read: those that the log names since the last run or, if it cannot tell, all."""
    folder, prefix = index.snapshot.folder, index.names.prefixes["document"]
    row = database.execute("SELECT version, log FROM state").fetchone()
    last = Stamp(*row) if row else None
    if last == stamp:
        return
    documents: Iterable[str]
    if last and last.version < stamp.version and _log_reaches(folder, last, stamp):
        noted = changes.noted_since(folder, changes.Position(last.version + 1, 0), stamp.version)
        documents = (graph for graph in noted if graph.startswith(prefix))
    else:
        for table in ("pending", "documents", "events", "sentences", "tags", "columns"):
            database.execute(f"DELETE FROM {table}")
        documents = (iri for iri in index.subjects(SQ.collection, None) if iri.startswith(prefix))
    database.executemany("INSERT OR IGNORE INTO pending VALUES (?)", zip(documents))
    database.execute("DELETE FROM state")
    database.execute("INSERT INTO state SELECT ?, ?, COUNT(*) FROM pending", stamp)


def _log_reaches(folder: StoreFolder, last: Stamp, stamp: Stamp) -> bool:
    later = range(last.version + 1, stamp.version + 1)
    return tables.stamp_of(folder, last.version) == last and all(changes.log_file(folder, n).exists() for n in later)


class _Writer:
    def __init__(self, database: sqlite3.Connection, index: Index) -> None:
        self.has_removed = False
        self._run = database.execute
        self._reader = Reader(index)
        self._prefix = index.names.prefixes["document"]
        self._tags: dict[Tag, int] = {
            (facet, key): id for id, facet, key in self._run("SELECT id, facet, key FROM tags")
        }
        self._last_event: int = self._run(
            "SELECT IFNULL(MAX(seq), 0) FROM sqlite_sequence WHERE name = 'events'"
        ).fetchone()[0]

    def replace(self, documents: list[str]) -> None:
        found = self._reader.read(documents)
        # A site is listed though it has no event, and a new record may rename it.
        for site in self._reader.sites(documents):
            _, label = self._reader.describe("entity", site)
            row = label, name_key(label), self._tag(("entity", site))
            self._run("UPDATE tags SET label = ?, folded = ? WHERE id = ?", row)
        for document in documents:
            path = document.removeprefix(self._prefix)
            self._remove(path)
            if document in found:
                self._add(path, found[document])
            self._run("DELETE FROM pending WHERE document = ?", (document,))

    def _remove(self, path: str) -> None:
        if old := self._run("SELECT id FROM documents WHERE path = ?", (path,)).fetchone():
            self.has_removed = True
            self._run("DELETE FROM sentences WHERE rowid IN (SELECT sentence FROM events WHERE document = ?)", old)
            self._run("DELETE FROM events WHERE document = ?", old)
            self._run("DELETE FROM documents WHERE id = ?", old)

    def _add(self, path: str, sentences: list[Sentence]) -> None:
        document = self._run("INSERT INTO documents (path) VALUES (?)", (path,)).lastrowid
        for sentence in sentences:
            number = self._last_event + 1  # a sentence has the id of its first event
            self._run("INSERT INTO sentences (rowid, text) VALUES (?, ?)", (number, sentence.text))
            for offsets, entry in sentence.entries.items():
                self._last_event += 1
                tags = array("i", map(self._tag, sorted(entry.tags))).tobytes()
                row = (self._last_event, document, offsets, number, entry.status, *entry.days, tags)
                self._run("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)

    def _tag(self, tag: Tag) -> int:
        if tag not in self._tags:
            kind, label = self._reader.describe(*tag)
            added = self._run("INSERT INTO tags VALUES (NULL, ?, ?, ?, ?, ?)", (*tag, kind, label, name_key(label)))
            self._tags[tag] = added.lastrowid or 0
        return self._tags[tag]


def _end_with_parent() -> None:
    """The parent holds our standard input open."""
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if sys.platform != "win32":
        os.nice(5)
    try:
        update(StoreFolder(sys.argv[1]), Path(sys.argv[2]))
    except (OSError, sqlite3.Error) as error:
        sys.exit(f"the search index in {sys.argv[2]} cannot be written: {error}")
