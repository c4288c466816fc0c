"""Copies the database's quads into a new one. Oxigraph never deletes a string, so there is no other way to lose one."""

import shutil
from pathlib import Path

from pyoxigraph import RdfFormat, Store

from sequela.graph import changes, snapshots
from sequela.graph.deposit.loading import filling
from sequela.graph.folder import StoreError, StoreFolder
from sequela.graph.snapshots import Snapshot

DRAFT, SPENT = ".database-draft", ".database-spent"


def rebuild_database(folder: StoreFolder) -> None:
    """Publishes the copy as a new version. The caller holds the writer's lock, and no writer is open."""
    manifest = folder.read_manifest()
    if changes.log_file(folder, manifest.version + 1).exists():
        raise StoreError("another writer came between and was cut off")
    draft, spent = folder.path / DRAFT, folder.path / SPENT
    for leftover in (draft, spent, folder.rebuilt_database):
        shutil.rmtree(leftover, ignore_errors=True)
    try:
        _copy(Snapshot(folder), draft)
        draft.rename(folder.rebuilt_database)
        changes.note(folder, manifest.version + 1, [])  # so that the next writer publishes, if this one is killed
        folder.database.rename(spent)
    finally:
        folder.recover_database()
        shutil.rmtree(draft, ignore_errors=True)
    snapshots.publish(folder, Store(str(folder.database)), manifest._replace(version=manifest.version + 1))


def _copy(snapshot: Snapshot, path: Path) -> None:
    with filling(path, trusted=True) as database:
        snapshot.store.dump(database, RdfFormat.N_QUADS)
    if len(Store.read_only(str(path))) != len(snapshot.store):
        raise StoreError("the copy of the database came out with another number of quads, and was not used")
