"""The writer's index of accounts and links, in SQLite. It is a cache: the store has all that is needed to remake it."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from sequela.graph.changes import Position
from sequela.graph.folder import StoreError
from sequela.graph.incidents.across import ALONE, Standing
from sequela.graph.incidents.digest import Digest, path_of
from sequela.graph.incidents.filing import NEIGHBOURS

VERSION = 4
"""Raise it with any change to the tables or to the rules of grouping, and stores are regrouped at their next write."""

_TABLES = """
CREATE TABLE IF NOT EXISTS stamp (rules TEXT, version INTEGER, offset INTEGER);
CREATE TABLE IF NOT EXISTS documents (path TEXT PRIMARY KEY, stem TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS accounts (
    rank TEXT PRIMARY KEY, events TEXT, disputed TEXT, profile TEXT, leader TEXT, fame INTEGER
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS followers ON accounts (leader) WHERE leader IS NOT NULL;
CREATE TABLE IF NOT EXISTS keys (key INTEGER, rank TEXT, PRIMARY KEY (key, rank)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS filings ON keys (rank);
-- The documents whose events have moved to another incident since the tallies last looked.
CREATE TABLE IF NOT EXISTS regrouped (path TEXT PRIMARY KEY) WITHOUT ROWID;

-- The accounts that this run has added, removed or moved, as they were before it. The new ones have no events.
CREATE TEMP TABLE touched (rank TEXT PRIMARY KEY, events TEXT, disputed TEXT, leader TEXT) WITHOUT ROWID;
-- Where the run has changed what is filed under a key.
CREATE TEMP TABLE disturbed (key INTEGER, rank TEXT);
CREATE TEMP TABLE waiting (rank TEXT PRIMARY KEY) WITHOUT ROWID;
"""

# No character of a rank sorts after this one.
_OF_DOCUMENT = "rank BETWEEN ?1 AND ?1 || '~'"
_FOLLOWING = f"SELECT rank FROM keys WHERE key = d.key AND rank >= d.rank ORDER BY rank LIMIT {NEIGHBOURS + 1}"

Row = tuple[str, str, str, str | None]
"""An account's rank, events, denials and allegations, and leader."""


def mending(path: Path, catch_up: Callable[[], bool], start_again: Callable[[], object]) -> None:
    """If `catch_up` finds the index damaged, or returns False, deletes it and calls `start_again`."""
    try:
        try:
            if catch_up():
                return
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
        for file in path.parent.glob(path.name + "*"):  # with its journal
            file.unlink()
        start_again()
    except sqlite3.OperationalError as error:
        raise StoreError(
            f"{path} cannot be written ({error}); check the disk's room and rights, and run again"
        ) from None


class Index:
    """All changes are one transaction, which `commit` ends."""

    def __init__(self, path: Path) -> None:
        self.database = sqlite3.connect(path, isolation_level=None)
        try:
            self.database.executescript("PRAGMA cache_size = -24000; PRAGMA secure_delete = ON; BEGIN;" + _TABLES)
            self._was_empty = not self._run("SELECT 1 FROM keys").fetchone()
        except BaseException:
            self.close()
            raise

    def position(self, rules: str) -> Position | None:
        """How much of the change log it has taken in, if it was made by these rules."""
        row = self._run("SELECT version, offset FROM stamp WHERE rules = ?", rules).fetchone()
        return row and Position(*row)

    def commit(self, rules: str, position: Position) -> None:
        self._run("DELETE FROM stamp WHERE rules = ?", rules)
        self._run("INSERT INTO stamp VALUES (?, ?, ?)", rules, *position)
        self._run("COMMIT")

    def close(self) -> None:
        self.database.close()

    def add(self, path: str, digest: Digest) -> None:
        many = self.database.executemany
        self._run("INSERT INTO documents VALUES (?, ?)", path, digest.stem)
        many("INSERT INTO accounts VALUES (?, ?, ?, ?, NULL, 1)", digest.accounts)
        many("INSERT INTO keys VALUES (?, ?)", digest.keys)
        self._run(f"INSERT OR IGNORE INTO touched (rank) SELECT rank FROM accounts WHERE {_OF_DOCUMENT}", digest.stem)
        if not self._was_empty:
            many("INSERT INTO disturbed VALUES (?, ?)", digest.keys)

    def remove(self, path: str) -> str | None:
        """Returns the stem of its ranks, if the document was here."""
        row = self._run("SELECT stem FROM documents WHERE path = ?", path).fetchone()
        if row is None:
            return None
        stem: str = row[0]
        led = self._run("SELECT rank FROM accounts WHERE leader BETWEEN ?1 AND ?1 || '~'", stem).fetchall()
        for (rank,) in led:
            self.move(rank, ALONE)
            self._run("INSERT INTO disturbed SELECT key, rank FROM keys WHERE rank = ?", rank)
        self._touch(_OF_DOCUMENT, stem)
        self._run(f"INSERT INTO disturbed SELECT key, rank FROM keys WHERE {_OF_DOCUMENT}", stem)
        for table in ("keys", "accounts"):
            self._run(f"DELETE FROM {table} WHERE {_OF_DOCUMENT}", stem)
        self._run("DELETE FROM documents WHERE path = ?", path)
        return stem

    def move(self, rank: str, standing: Standing) -> None:
        self._touch("rank = ?", rank)
        self._run("UPDATE accounts SET leader = ?, fame = ? WHERE rank = ?", *standing, rank)

    def unsettled(self) -> Iterator[str]:
        """In order, the accounts that have new neighbours before them or have lost some."""
        if self._was_empty:
            earlier = "SELECT 1 FROM keys WHERE key = later.key AND rank < later.rank"
            self._run(f"INSERT OR IGNORE INTO waiting SELECT rank FROM keys AS later WHERE EXISTS ({earlier})")
        else:
            self._run(
                "INSERT OR IGNORE INTO waiting SELECT next.rank FROM disturbed AS d CROSS JOIN keys AS next "
                f"WHERE next.key = d.key AND next.rank IN ({_FOLLOWING})"
            )
        return (rank for (rank,) in self._run("SELECT rank FROM waiting ORDER BY rank"))

    def before(self, rank: str) -> list[str]:
        """The accounts that this one is compared with."""
        return self._around(rank, f"rank < ? ORDER BY rank DESC LIMIT {NEIGHBOURS}")

    def after(self, rank: str) -> list[str]:
        """The accounts that are compared with this one. If all are new, they are unsettled already."""
        return [] if self._was_empty else self._around(rank, f"rank > ? ORDER BY rank LIMIT {NEIGHBOURS}")

    def account(self, rank: str) -> tuple[str, str, Standing]:
        """Its events, profile and standing."""
        row = self._run("SELECT events, profile, leader, fame FROM accounts WHERE rank = ?", rank).fetchone()
        return row[0], row[1], Standing(row[2], row[3])

    def leader(self, rank: str) -> str:
        """The first account of this one's incident."""
        return self._run("SELECT leader FROM accounts WHERE rank = ?", rank).fetchone()[0] or rank

    def repeating(self, paths: Sequence[str]) -> Iterator[Row]:
        """These documents' accounts that follow another, or that have several events."""
        return self._run(
            "SELECT rank, events, disputed, leader FROM json_each(?) AS asked "
            "CROSS JOIN documents d ON d.path = asked.value CROSS JOIN accounts ON rank BETWEEN stem AND stem || '~' "
            "WHERE leader IS NOT NULL OR instr(events, ' ')",
            json.dumps(paths),
        )

    def touched_before(self) -> Iterator[Row]:
        return self._run("SELECT * FROM touched WHERE events IS NOT NULL")

    def touched_now(self) -> Iterator[Row]:
        return self._run("SELECT rank, a.events, a.disputed, a.leader FROM touched CROSS JOIN accounts a USING (rank)")

    def note_regrouped(self) -> None:
        moved = "SELECT rank FROM touched CROSS JOIN accounts a USING (rank) WHERE touched.events IS NOT NULL"
        ranks = self._run(f"{moved} AND a.leader IS NOT touched.leader")
        self.database.executemany("INSERT OR IGNORE INTO regrouped VALUES (?)", ((path_of(r),) for (r,) in ranks))

    def regrouped(self) -> Iterator[str]:
        return (path for (path,) in self._run("SELECT path FROM regrouped"))

    def forget_regrouped(self) -> None:
        self._run("DELETE FROM regrouped")

    def _around(self, rank: str, which: str) -> list[str]:
        query = f"SELECT rank FROM keys WHERE key = ? AND {which}"
        keys = self._run("SELECT key FROM keys WHERE rank = ?", rank).fetchall()
        return list(dict.fromkeys([other for (key,) in keys for (other,) in self._run(query, key, rank)]))

    def _touch(self, which: str, value: str) -> None:
        self._run(
            f"INSERT OR IGNORE INTO touched SELECT rank, events, disputed, leader FROM accounts WHERE {which}", value
        )

    def _run(self, statement: str, *values: object) -> sqlite3.Cursor:
        return self.database.execute(statement, values)
