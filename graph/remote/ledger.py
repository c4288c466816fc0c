"""What one target has been sent, and what is due: `publications/ID.sqlite` in the store's folder.

`ID.cache` beside it has a digest for each subject of the graphs that documents share. It may be deleted at any time,
and those graphs are then sent whole when they next change.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from sequela.graph.folder import StoreError, StoreFolder
from sequela.graph.snapshots import try_lock

_TABLES = """
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
-- A digest is NULL while the target may hold anything there.
CREATE TABLE IF NOT EXISTS graphs (graph TEXT PRIMARY KEY, digest BLOB, quads INT DEFAULT 0, due INT) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS due ON graphs (graph) WHERE due;
CREATE TABLE IF NOT EXISTS cache.subjects (graph TEXT, subject TEXT, digest BLOB, PRIMARY KEY (graph, subject))
    WITHOUT ROWID;
CREATE TEMP TABLE present (subject TEXT PRIMARY KEY, digest BLOB, start INT, size INT) WITHOUT ROWID;
CREATE TEMP TABLE differing (subject TEXT, digest BLOB, start INT, size INT, was_sent INT);
"""
_PAGE = 1000


class Sent(NamedTuple):
    graph: str
    digest: bytes | None
    """Empty if nothing has ever been sent."""
    quads: int


class Part(NamedTuple):
    """What a graph says of one subject, and where that is in a dump. One that has gone has no digest."""

    subject: str
    digest: bytes | None
    start: int
    size: int


def ledger_file(folder: StoreFolder, publication: str) -> Path:
    return folder.path / "publications" / f"{publication}.sqlite"


def delete_ledger(folder: StoreFolder, publication: str) -> None:
    for file in ledger_file(folder, publication).parent.glob(f"{publication}.*"):
        file.unlink()


@contextmanager
def open_ledger(folder: StoreFolder, publication: str) -> Iterator["Ledger"]:
    file = ledger_file(folder, publication)
    file.parent.mkdir(exist_ok=True)
    with ExitStack() as stack:
        if not try_lock(stack.enter_context(file.with_suffix(".lock").open("ab"))):
            raise StoreError("another `sequela publish` is sending to this endpoint; wait for that one to finish")
        try:
            database = stack.enter_context(closing(sqlite3.connect(file)))
            database.execute("ATTACH ? AS cache", (str(file.with_suffix(".cache")),))
            for name in ("main", "cache"):
                database.execute(f"PRAGMA {name}.journal_mode = WAL")
            database.executescript(_TABLES)
            yield Ledger(database)
        except sqlite3.Error as error:
            raise StoreError(
                f"{file} cannot be used ({error}); check the free space, or delete it and publish with --replace"
            ) from None


class Ledger:
    """Nothing is kept until `commit`."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.commit = database.commit

    def setting(self, name: str) -> str:
        row = self._database.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return str(row[0]) if row else ""

    def set(self, **settings: object) -> None:
        rows = ((name, str(value)) for name, value in settings.items())
        self._database.executemany("INSERT OR REPLACE INTO settings VALUES (?, ?)", rows)

    def queue(self, graphs: Iterable[str]) -> None:
        self._database.executemany(
            "INSERT INTO graphs VALUES (?, x'', 0, 1) ON CONFLICT DO UPDATE SET due = 1", ((each,) for each in graphs)
        )

    def queue_all(self) -> None:
        self._database.execute("UPDATE graphs SET due = 1")

    def distrust(self, graphs: Iterable[str]) -> None:
        """Have them sent whole."""
        for graph in graphs:
            self._database.execute("INSERT OR REPLACE INTO graphs VALUES (?, NULL, 0, 1)", (graph,))
            self._database.execute("DELETE FROM subjects WHERE graph = ?", (graph,))

    def count_due(self) -> int:
        return int(self._database.execute("SELECT COUNT(*) FROM graphs WHERE due").fetchone()[0])

    def count(self, prefix: str) -> int:
        query = "SELECT COUNT(*) FROM graphs WHERE graph > ?1 AND graph < ?1 || char(1114111)"
        return int(self._database.execute(query, (prefix,)).fetchone()[0])

    def graphs(self, prefix: str, *, due: bool = False) -> Iterator[Sent]:
        """A page at a time, so that the caller may change them meanwhile."""
        query = (
            "SELECT graph, digest, quads FROM graphs WHERE graph > ? AND graph < ? || char(1114111) "
            f"{'AND due' if due else ''} ORDER BY graph LIMIT {_PAGE}"
        )
        last = prefix
        while page := self._database.execute(query, (last, prefix)).fetchall():
            yield from map(Sent._make, page)
            last = page[-1][0]

    def touch(self, graph: str) -> None:
        self._database.execute("UPDATE graphs SET digest = NULL WHERE graph = ?", (graph,))

    def settle(self, graph: str, digest: bytes, quads: int) -> None:
        if quads:
            self._database.execute("INSERT OR REPLACE INTO graphs VALUES (?, ?, ?, 0)", (graph, digest, quads))
        else:
            self._database.execute("DELETE FROM graphs WHERE graph = ?", (graph,))

    def knows_subjects(self, graph: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM subjects WHERE graph = ? LIMIT 1", (graph,)).fetchone())

    def forget_subjects(self, graph: str) -> None:
        self._database.execute("DELETE FROM subjects WHERE graph = ?", (graph,))

    def differences(self, graph: str, parts: Iterable[Part]) -> Iterator[tuple[Part, bool]]:
        """The parts that are new, changed or gone, each with whether the target may hold an earlier one."""
        self._database.execute("DELETE FROM present")
        self._database.execute("DELETE FROM differing")
        self._database.executemany("INSERT INTO present VALUES (?, ?, ?, ?)", parts)
        self._database.execute(
            """INSERT INTO differing
            SELECT new.*, old.subject IS NOT NULL FROM present new
                LEFT JOIN subjects old ON old.graph = ?1 AND old.subject = new.subject
                WHERE old.digest IS NOT new.digest
            UNION ALL
            SELECT subject, NULL, 0, 0, 1 FROM subjects
                WHERE graph = ?1 AND subject NOT IN (SELECT subject FROM present)
            """,
            (graph,),
        )
        return ((Part(*row[:4]), bool(row[4])) for row in self._database.execute("SELECT * FROM differing"))

    def touch_subject(self, graph: str, subject: str) -> None:
        self._database.execute("INSERT OR REPLACE INTO subjects VALUES (?, ?, NULL)", (graph, subject))

    def settle_subject(self, graph: str, part: Part) -> None:
        if part.digest:
            self._database.execute("INSERT OR REPLACE INTO subjects VALUES (?, ?, ?)", (graph, *part[:2]))
        else:
            self._database.execute("DELETE FROM subjects WHERE graph = ? AND subject = ?", (graph, part.subject))
