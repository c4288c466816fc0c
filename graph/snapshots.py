"""Published versions. Oxigraph allows no reader beside a writer, so readers open a copy that never changes."""

import shutil
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import portalocker
from pyoxigraph import Store

from sequela.graph.folder import Manifest, StoreError, StoreFolder
from sequela.graph.names import Names

# Readers hold a shared lock on this file, and a writer deletes only the snapshots that it can lock alone.
_LEASE = "readers.lock"


def try_lock(file: BinaryIO, *, shared: bool = False) -> bool:
    """The lock lasts until the file is closed, or its process ends in whatever way."""
    try:
        portalocker.lock(file, (portalocker.LOCK_SH if shared else portalocker.LOCK_EX) | portalocker.LOCK_NB)
    except portalocker.AlreadyLocked:
        return False
    return True


@contextmanager
def writing_lock(folder: StoreFolder) -> Iterator[None]:
    with folder.lock.open("ab") as lock:
        if not try_lock(lock):
            raise StoreError(f"the store at {folder.path} is locked by another writer; wait for that one to finish")
        yield


class Snapshot:
    """The newest published version. It stays whole and on disk for as long as this object lives."""

    def __init__(self, folder: StoreFolder) -> None:
        self.folder = folder
        self.manifest = folder.read_manifest()
        while (store := self._open()) is None:
            # Most likely a writer has published since we read the manifest.
            tried, self.manifest = self.manifest, folder.read_manifest()
            if self.manifest == tried:
                raise StoreError(f"{folder.snapshot(tried.version)} is missing; any `sequela ingest` makes it again")
        self.store = store
        self.names = Names(self.manifest.base)

    def _open(self) -> Store | None:
        if self.manifest.version == 0:
            return Store()
        path = self.folder.snapshot(self.manifest.version)
        try:
            lease = (path / _LEASE).open("rb")
        except FileNotFoundError:
            return None
        weakref.finalize(self, lease.close)
        if not try_lock(lease, shared=True) or not is_whole(path):
            return None
        try:
            return Store.read_only(str(path))
        except (OSError, RuntimeError) as error:
            raise StoreError(f"{path} cannot be opened ({error}); delete it and run `sequela ingest` again") from None


def is_whole(snapshot: Path) -> bool:
    return (snapshot / _LEASE).exists()


def publish(folder: StoreFolder, store: Store, manifest: Manifest) -> None:
    """Make the database's present state the version that readers get. The caller holds the writer's lock."""
    path = folder.snapshot(manifest.version)
    delete_unused(folder, keep=folder.snapshot(manifest.version - 1))  # what a crash left
    store.flush()
    store.backup(str(path))
    (path / _LEASE).touch()
    folder.write_manifest(manifest)
    delete_unused(folder, keep=path)


def delete_unused(folder: StoreFolder, keep: Path) -> None:
    """All snapshots but one, save those that readers hold. The caller holds the writer's lock."""
    for path in list(folder.snapshots.iterdir()):
        if path != keep and path.is_dir():
            with suppress(FileNotFoundError), (path / _LEASE).open("r+b") as lease:
                if not try_lock(lease):
                    continue
                with suppress(PermissionError):  # Windows deletes no open file
                    (path / _LEASE).unlink()
            shutil.rmtree(path, ignore_errors=True)
