"""What a writer does about faults: it clears up after killed runs, says what stopped it, and lets the database go."""

import errno
import gc
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from pyoxigraph import Store

from sequela.graph import snapshots
from sequela.graph.folder import StoreError, StoreFolder
from sequela.ontology.scratch import delete_abandoned

# These are only ever in use under the writer's lock.
_DRAFT_FOLDERS = (".database-draft", ".database-rebuilt", ".database-spent", ".restoring", ".swap")
_DRAFT_FILES = (".store.json.*.part", "additions/**/.*.part", "changes/.*.part", "settings/.*.part")
_NO_ROOM = [os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)]
_AGAIN = "make room and run the same command again"


def open_database(folder: StoreFolder, version: int) -> Store:
    """The caller holds the writer's lock. Leftovers go first, since they may be what fills the disk."""
    folder.recover_database()
    if version and not folder.database.is_dir():
        raise StoreError(f"{folder.database} is missing; restore it from a backup")
    for part in (folder.additions, folder.changes, folder.database, folder.snapshots):
        part.mkdir(exist_ok=True)
    for stray in folder.database.glob("bulk-*.sst"):  # Oxigraph never clears up after a killed bulk load
        stray.unlink()
    for name in _DRAFT_FOLDERS:
        shutil.rmtree(folder.path / name, ignore_errors=True)
    for pattern in (*_DRAFT_FILES, ".learning-*"):
        delete_abandoned(folder.path, pattern)
    snapshots.delete_unused(folder, keep=folder.snapshot(version))
    try:
        return Store(str(folder.database))
    except (OSError, RuntimeError) as error:
        if _lack_of_room(error):
            raise
        is_open = f"{os.sep}LOCK" in str(error)
        way_out = "close the program that has it open" if is_open else "restore it from a backup"
        raise StoreError(f"{folder.database} cannot be opened ({error}); {way_out}") from None


@contextmanager
def explaining_lack_of_room(folder: StoreFolder) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError) as error:
        if cause := _lack_of_room(error):
            raise StoreError(f"the store at {folder.path} cannot be written ({cause}); {_AGAIN}") from None
        raise
    except sqlite3.OperationalError as error:  # The store's own SQLite files are explained where they are opened.
        if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise StoreError(f"a temporary file in TMPDIR cannot be written ({error}); {_AGAIN}") from None
        raise


@contextmanager
def letting_go() -> Iterator[None]:
    """An interruption or a store's fault leaves the block without the calls that led to it.

    They hold the database, and so its lock. A notebook or a prompt keeps the last traceback, and would keep that too.
    """
    try:
        yield
    except (KeyboardInterrupt, StoreError) as fault:
        error: BaseException | None = fault
        while error:
            call = error.__traceback__
            while call:
                call.tb_next, call = None, call.tb_next
            error = error.__context__
        gc.collect()
        raise


def _lack_of_room(error: Exception) -> str | None:
    """Oxigraph's errors have the system's words, but not its number."""
    return next((cause for cause in _NO_ROOM if cause in str(error)), None)
