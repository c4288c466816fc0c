"""The master copy of all outside RDF: which graph claims which triple, whether or not it holds it at present.

A triple is put on watch before it is moved, and leaves the list only once the database has it where it belongs and no
graph of Sequela's holds it. So the list is both the record of what is withheld and the journal after a crash.
"""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from sequela.graph.folder import StoreError, StoreFolder

_SCHEMA = """
CREATE TABLE IF NOT EXISTS graphs (graph TEXT PRIMARY KEY, sources TEXT, triples INTEGER);
CREATE TABLE IF NOT EXISTS claims (graph TEXT, entity TEXT, triple TEXT, PRIMARY KEY (graph, entity, triple))
    WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS claimants ON claims (triple);
CREATE TABLE IF NOT EXISTS watched (triple TEXT PRIMARY KEY) WITHOUT ROWID;
"""
_SHARED_MEMORY_BYTES = 2**16


class Claim(NamedTuple):
    entity: str
    """The IRI of the entity that it was fetched for and leaves with. A user's own triple has none: ""."""
    triple: str
    """In N-Triples without the full stop, spelled as the store spells it."""


class Claimant(NamedTuple):
    graph: str
    """What follows `graph/` in its IRI."""
    sources: list[str]
    triples: int


@contextmanager
def open_sqlite(path: Path, schema: str | None, if_damaged: str) -> Iterator[sqlite3.Connection]:
    """What has not been committed when the block ends is undone. With no schema, the file is taken as it is."""
    with _faults_of(path, if_damaged), closing(sqlite3.connect(path, timeout=30)) as connection:
        if schema:
            # With a write-ahead log, a listing does not wait for a long import.
            connection.executescript(f"PRAGMA journal_mode = WAL; PRAGMA cache_size = -64000; {schema}")
        yield connection


@contextmanager
def read_sqlite(path: Path) -> Iterator[sqlite3.Connection]:
    """One unchanging view, also on a read-only or full disk, where SQLite could not make its shared memory."""
    is_full = shutil.disk_usage(path.parent).free < _SHARED_MEMORY_BYTES and not _has_log(path)
    uri = path.absolute().as_uri() + ("?mode=rw" if os.access(path.parent, os.W_OK) and not is_full else "?immutable=1")
    with _faults_of(path, "restore it from a backup"), closing(sqlite3.connect(uri, timeout=30, uri=True)) as view:
        view.execute("BEGIN")
        yield view


def _has_log(path: Path) -> bool:
    """Its rows are not in the file yet. The shared memory was made along with it."""
    with suppress(FileNotFoundError):
        return path.with_name(path.name + "-wal").stat().st_size > 0
    return False


@contextmanager
def _faults_of(path: Path, if_damaged: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise StoreError(f"{path} cannot be used ({error}); check its permissions and the free space") from None
    except sqlite3.DatabaseError as error:
        raise StoreError(f"{path} is damaged ({error}); {if_damaged}") from None


def claims_file(folder: StoreFolder) -> Path:
    return folder.path / "imports.sqlite"


def open_claims_database(folder: StoreFolder) -> AbstractContextManager[sqlite3.Connection]:
    return open_sqlite(claims_file(folder), _SCHEMA, "restore it from a backup")


@contextmanager
def open_claims(folder: StoreFolder) -> Iterator["Claims"]:
    """Only the holder of the writer's lock may change them."""
    with open_claims_database(folder) as connection:
        yield Claims(connection)


class Claims:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection

    def transaction(self) -> AbstractContextManager[object]:
        return self._sql

    def claimants(self) -> list[Claimant]:
        rows = self._sql.execute("SELECT graph, sources, triples FROM graphs ORDER BY graph")
        return [Claimant(graph, json.loads(sources), triples) for graph, sources, triples in rows]

    def replace(self, graph: str, sources: Sequence[str], claims: Iterable[Claim]) -> bool:
        """Make these the graph's claims, and say whether any differ. A graph with none is forgotten."""
        run = self._sql.execute
        run(
            "CREATE TEMP TABLE IF NOT EXISTS new (entity TEXT, triple TEXT, PRIMARY KEY (entity, triple)) WITHOUT ROWID"
        )
        self._sql.executemany("INSERT OR IGNORE INTO new VALUES (?, ?)", claims)
        kept = "SELECT 1 FROM new WHERE new.entity = claims.entity AND new.triple = claims.triple"
        changed = self._withdraw(f"graph = ? AND NOT EXISTS ({kept})", graph)
        run("DELETE FROM new WHERE (entity, triple) IN (SELECT entity, triple FROM claims WHERE graph = ?)", [graph])
        run("INSERT OR IGNORE INTO watched SELECT triple FROM new")
        changed += run("INSERT INTO claims SELECT ?, entity, triple FROM new", [graph]).rowcount
        run("DELETE FROM new")
        run("INSERT OR REPLACE INTO graphs VALUES (?, ?, 0)", [graph, json.dumps(list(sources))])
        self._recount(graph)
        return changed > 0

    def entities(self, graph: str) -> list[str]:
        rows = self._sql.execute("SELECT DISTINCT entity FROM claims WHERE graph = ? AND entity > ''", [graph])
        return [entity for (entity,) in rows]

    def drop_entities(self, graph: str, entities: Iterable[str]) -> None:
        for entity in entities:
            self._withdraw("graph = ? AND entity = ?", graph, entity)
        self._recount(graph)

    def has_subject(self, subject: str) -> bool:
        """Whether any claimed triple begins with this term. In the index "!" comes straight after the space."""
        query = "SELECT 1 FROM claims WHERE triple > ? AND triple < ? LIMIT 1"
        return self._sql.execute(query, [subject + " ", subject + "!"]).fetchone() is not None

    def watch(self, triples: Iterable[str]) -> None:
        self._sql.executemany("INSERT OR IGNORE INTO watched VALUES (?)", zip(triples))

    def unwatch(self, triples: Iterable[str]) -> None:
        self._sql.executemany("DELETE FROM watched WHERE triple = ?", zip(triples))

    def watched(self, size: int) -> Iterator[dict[str, str | None]]:
        """Batches of triples in order, each with the graph that has first claim: users' own, then by name."""
        first = "SELECT graph FROM claims WHERE claims.triple = watched.triple ORDER BY entity > '', graph LIMIT 1"
        query = f"SELECT triple, ({first}) FROM watched WHERE triple > ? ORDER BY triple LIMIT ?"
        last = ""
        while batch := dict(self._sql.execute(query, [last, size])):
            last = next(reversed(batch))
            yield batch

    def _withdraw(self, condition: str, *values: str) -> int:
        self._sql.execute(f"INSERT OR IGNORE INTO watched SELECT triple FROM claims WHERE {condition}", values)
        return self._sql.execute(f"DELETE FROM claims WHERE {condition}", values).rowcount

    def _recount(self, graph: str) -> None:
        count = "SELECT COUNT(DISTINCT triple) FROM claims WHERE graph = :graph"
        self._sql.execute(f"UPDATE graphs SET triples = ({count}) WHERE graph = :graph", {"graph": graph})
        self._sql.execute("DELETE FROM graphs WHERE triples = 0")
