"""Remembers what one run has met, in bounded memory."""

import os
import sqlite3


class Ledger:
    """A map of strings in which the first value for a key stays. Past a few megabytes it moves to a temporary file."""

    def __init__(self, path: str | os.PathLike[str] = "") -> None:
        """With a path, each entry is in that file at once, and stays for later runs."""
        # An empty name asks SQLite for a private database, which it deletes however the process ends.
        self._database = sqlite3.connect(path, check_same_thread=False, isolation_level=None if path else "DEFERRED")
        self._database.execute("PRAGMA cache_size = -32000")
        self._database.execute("PRAGMA synchronous = OFF")
        self._database.execute(f"PRAGMA journal_mode = {'TRUNCATE' if path else 'OFF'}")
        self._database.execute("CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID")

    def get(self, key: str) -> str | None:
        row = self._database.execute("SELECT value FROM entries WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def claim(self, key: str, value: str) -> str | None:
        """Enter the value and return None if the key is new; otherwise return the earlier value."""
        entered = self._database.execute("INSERT OR IGNORE INTO entries VALUES (?, ?)", (key, value)).rowcount
        return None if entered else self.get(key)

    def put(self, key: str, value: str) -> None:
        self._database.execute("INSERT OR REPLACE INTO entries VALUES (?, ?)", (key, value))

    def close(self) -> None:
        self._database.close()
