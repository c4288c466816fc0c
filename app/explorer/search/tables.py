"""Where the index is kept, and its tables."""

import hashlib
import os
import sqlite3
from pathlib import Path
from typing import Literal, NamedTuple

from sequela.graph import changes
from sequela.graph.folder import StoreFolder

FILE = "search-1.sqlite"
"""Raise the number with any change to the tables or the columns."""

# Ids are never used again, so columns that are older than the tables can miss a row but not find a wrong one.
_TABLES = """
PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA cache_size = -64000;
CREATE TABLE IF NOT EXISTS state (version INTEGER, log TEXT, planned INTEGER);
CREATE TABLE IF NOT EXISTS pending (document TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS documents (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT UNIQUE);
CREATE TABLE IF NOT EXISTS events (
    id INTEGER PRIMARY KEY AUTOINCREMENT, document INTEGER, offsets TEXT, sentence INTEGER, status INTEGER,
    first INTEGER, last INTEGER, tags BLOB
);
CREATE INDEX IF NOT EXISTS events_by_document ON events (document);
CREATE VIRTUAL TABLE IF NOT EXISTS sentences USING fts5(text, tokenize = 'porter unicode61 remove_diacritics 2');
CREATE TABLE IF NOT EXISTS tags (
    id INTEGER PRIMARY KEY AUTOINCREMENT, facet TEXT, key TEXT, kind TEXT, label TEXT, folded TEXT, UNIQUE (facet, key)
);
CREATE TABLE IF NOT EXISTS columns (version INTEGER, log TEXT, made INTEGER, arrays BLOB);
"""

Facet = Literal["class", "action", "entity", "place", "outlet"]


class Stamp(NamedTuple):
    """A version, told apart from that of another store which was once at the same path."""

    version: int
    log: str


def stamp_of(folder: StoreFolder, version: int) -> Stamp:
    try:
        found = changes.log_file(folder, version).stat()
    except FileNotFoundError:
        return Stamp(version, "")
    return Stamp(version, f"{found.st_size} {int(found.st_mtime)}")


def index_folder(folder: StoreFolder) -> Path:
    """In the store or, if that cannot be written, in the user's cache."""
    beside = folder.path / "explorer"
    if os.access(beside if beside.exists() else folder.path, os.W_OK):
        return beside
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "sequela" / "explorer" / hashlib.sha256(os.fsencode(folder.path.resolve())).hexdigest()[:16]


def open_to_write(place: Path) -> sqlite3.Connection:
    database = sqlite3.connect(place / FILE)
    database.executescript(_TABLES)
    return database


def open_to_read(place: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{(place / FILE).absolute().as_uri()}?mode=ro", uri=True)
