"""Gives a request the index as it is, and sees that it catches up. Only a very small store is indexed on the spot."""

import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sequela.explorer.search import building, tables
from sequela.explorer.search.catalogue import Arrays, Catalogue
from sequela.explorer.search.columns import read_columns
from sequela.explorer.search.tables import Stamp
from sequela.graph.snapshots import Snapshot, try_lock
from sequela.ontology.vocabulary import SQ
from sequela.queries.index import Index

FEW_DOCUMENTS = 100
_RETRY_SECONDS = 30


class Standing(NamedTuple):
    """How far the index is from the version that a request sees."""

    is_current: bool
    percent: int = 0
    fault: str | None = None


class _Keeper:
    """A process keeps one store's columns in memory, and starts one builder at a time."""

    def __init__(self) -> None:
        self._loaded: tuple[int, Arrays] | None = None
        self._builder: subprocess.Popen[bytes] | None = None
        self._started = 0.0

    @contextmanager
    def catalogue(self, snapshot: Snapshot) -> Iterator[tuple[Catalogue | None, Standing]]:
        """None until the first build ends. After that, that of an older version serves while the next is made."""
        place, wanted = (
            tables.index_folder(snapshot.folder),
            tables.stamp_of(snapshot.folder, snapshot.manifest.version),
        )
        fault = None
        if not _satisfies(_published(place), wanted, snapshot):
            try:
                fault = self._catch_up(snapshot, place)
            except (OSError, sqlite3.Error) as error:
                fault = f"The search index in {place} cannot be written: {error}."
        if (stamp := _published(place)) is None:
            yield None, Standing(False, _percent(place), fault)
            return
        is_current = _satisfies(stamp, wanted, snapshot)
        with closing(tables.open_to_read(place)) as database:
            found = self._load(database)
            yield found, Standing(is_current and found is not None, 0 if is_current else _percent(place), fault)

    def _load(self, database: sqlite3.Connection) -> Catalogue | None:
        # An index that was deleted and made again has other ids for the same version, so it is known by its time.
        database.execute("BEGIN")
        if (made := database.execute("SELECT made FROM columns").fetchone()) is None:
            return None
        if self._loaded is None or self._loaded[0] != made[0]:
            self._loaded = made[0], Arrays(read_columns(database.execute("SELECT arrays FROM columns").fetchone()[0]))
        return Catalogue(self._loaded[1], database)

    def _catch_up(self, snapshot: Snapshot, place: Path) -> str | None:
        if next(islice(Index(snapshot).subjects(SQ.collection, None), FEW_DOCUMENTS, None), None) is None:
            building.update(snapshot.folder, place)
            return None
        if self._builder and self._builder.poll() is None:
            return None
        if self._builder and self._builder.returncode and time.monotonic() - self._started < _RETRY_SECONDS:
            return f"The search index in {place} could not be made; the server's log has the cause."
        place.mkdir(parents=True, exist_ok=True)
        with (place / building.LOCK).open("ab") as lock:
            if not try_lock(lock):
                return None
        if self._builder and self._builder.stdin:
            self._builder.stdin.close()
        # -P keeps the working folder off the import path.
        command = [sys.executable, "-P", "-m", building.__name__, snapshot.folder.path, place]
        self._builder, self._started = (
            subprocess.Popen(list(map(str, command)), stdin=subprocess.PIPE),
            time.monotonic(),
        )
        return None


def _satisfies(stamp: Stamp | None, wanted: Stamp, snapshot: Snapshot) -> bool:
    """A builder may have seen a newer version than this request does."""
    return (
        stamp is not None
        and stamp.version >= wanted.version
        and stamp == tables.stamp_of(snapshot.folder, stamp.version)
    )


def _published(place: Path) -> Stamp | None:
    with suppress(sqlite3.Error), closing(tables.open_to_read(place)) as database:
        if row := database.execute("SELECT version, log FROM columns").fetchone():
            return Stamp(*row)
    return None


def _percent(place: Path) -> int:
    with suppress(sqlite3.Error), closing(tables.open_to_read(place)) as database:
        if row := database.execute("SELECT planned, (SELECT COUNT(*) FROM pending) FROM state").fetchone():
            return int(99 * (1 - row[1] / max(row[0], 1)))
    return 0


catalogue_of = _Keeper().catalogue
