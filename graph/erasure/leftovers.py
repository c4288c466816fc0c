"""Clears the store's folder of old versions, caches and drafts. The caller holds the writer's lock."""

import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from sequela.graph import snapshots
from sequela.graph.deposit.belongings import model_name
from sequela.graph.enrichment.cache import cache_files, prune_cache
from sequela.graph.erasure.rebuilding import DRAFT, SPENT
from sequela.graph.folder import StoreFolder
from sequela.graph.imports.claims import claims_file, open_sqlite
from sequela.graph.imports.settling import is_named
from sequela.graph.snapshots import Snapshot, try_lock

_CACHES = ("as-of", "earlier", "explorer", "public")
_DRAFTS = (
    DRAFT,
    SPENT,
    ".learning-*",
    ".restoring",
    ".swap",
    ".*.part",
    "additions/**/.*.part",
    "publications/*.cache*",
)
_KNOWN = (
    *_CACHES, *_DRAFTS, "additions", "changes", "database", "enrichment", "imports.sqlite*", "index.sqlite*", "models",
    "origins.sqlite*", "publications", "settings", "snapshots", "store.json", "writer.lock",
)  # fmt: skip
_PAUSE_SECONDS = 0.1


def clear_leftovers(folder: StoreFolder, outside: Path, wait: float) -> list[str]:
    """Returns what could not be cleared within `wait` seconds, in words. `outside` is one more cache."""
    snapshot, deadline = Snapshot(folder), time.monotonic() + wait
    current = folder.snapshot(snapshot.manifest.version)

    def old_snapshots() -> list[Path]:
        snapshots.delete_unused(folder, keep=current)
        return sorted(path for path in folder.snapshots.iterdir() if path != current and path.is_dir())

    # Readers of old versions come first, since they may fill a cache again.
    _until(deadline, lambda: not old_snapshots())
    left = [f"{path}, which a reader has open" for path in old_snapshots()]
    model = model_name(snapshot.store, snapshot.names)
    rubbish = [path for pattern in _DRAFTS for path in folder.path.glob(pattern)]
    rubbish += [path for path in folder.models.glob("*") if path.name != model]
    left += [f"{path}, which cannot be deleted" for path in rubbish if not _delete(path)]
    caches = dict.fromkeys([*(folder.path / name for name in _CACHES), outside])
    left += [f"{path}, which is in use or cannot be emptied" for path in caches if not _empty_cache(path, deadline)]
    tables = {file: partial(_compact, file) for file in (folder.index, claims_file(folder)) if file.exists()}
    tables |= {file: partial(_prune, file, snapshot) for file in cache_files(folder)}
    return left + [f"{file}, which is in use" for file, clear in tables.items() if not _until(deadline, clear)]


def foreign_entries(folder: StoreFolder) -> Iterator[Path]:
    """What someone else has put in the store's folder, such as an export."""
    known = {path for pattern in _KNOWN for path in folder.path.glob(pattern)}
    return (path for path in sorted(folder.path.iterdir()) if path not in known)


def _until(deadline: float, succeeds: Callable[[], bool]) -> bool:
    while not succeeds():
        if time.monotonic() >= deadline:
            return False
        time.sleep(_PAUSE_SECONDS)
    return True


def _delete(path: Path) -> bool:
    with suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path.resolve())
        path.unlink(missing_ok=True)  # a file, or the link that led to the folder
    return not path.exists()


def _empty_cache(path: Path, deadline: float) -> bool:
    """Its builder's lock stays, for whoever waits on it. A server finds the rest gone, and makes it again."""
    builders = list(path.glob("*.lock"))
    with suppress(OSError), ExitStack() as reading:
        with ExitStack() as building:
            if not _until(deadline, _locking(building, builders)):
                return False
            # A deleted file keeps its bytes on the disk until its last reader closes it.
            readers_have_gone = _locking(reading, path.glob("snapshots/*/*.lock"))
            deleted = [_delete(entry) for entry in sorted(path.glob("*"), reverse=True) if entry not in builders]
        return all(deleted) and _until(deadline, readers_have_gone)
    return False


def _locking(stack: ExitStack, files: Iterable[Path]) -> Callable[[], bool]:
    opened = [stack.enter_context(file.open("r+b")) for file in files]
    return lambda: all(map(try_lock, opened))


def _prune(file: Path, snapshot: Snapshot) -> bool:
    with file.with_suffix(".lock").open("ab") as lock:
        if not try_lock(lock):
            return False
        prune_cache(file, partial(is_named, snapshot.store, snapshot.names))
        return _compact(file)


def _compact(file: Path) -> bool:
    """Deleted rows stay in an SQLite file's free pages and in its log."""
    with open_sqlite(file, None, "restore it from a backup") as database:
        database.execute("VACUUM")
        is_busy, _, _ = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not is_busy
