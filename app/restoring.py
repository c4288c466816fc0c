"""Makes a working store from a full export, or from a bag that holds one."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sequela.graph import summary
from sequela.graph.deposit.marks import FULL_EXPORT, DepositError, is_bag, read_opening
from sequela.graph.deposit.unpacking import check_opening, unpack
from sequela.graph.folder import StoreError, StoreFolder
from sequela.graph.names import Names
from sequela.graph.snapshots import Snapshot, writing_lock

_DRAFT = ".restoring"
_PARTS = (
    "additions", "changes", "database", "enrichment", "imports.sqlite", "models", "origins.sqlite", "settings",
    "snapshots",
)  # fmt: skip


class Restored(NamedTuple):
    documents: int
    events: int
    quads: int
    additions: list[str]
    """Curators' files and thesauri."""
    base: str
    version: int
    from_bag: bool
    """If so, its checksums were verified."""


def restore(folder: StoreFolder, file: str | os.PathLike[str], *, base: str | None = None) -> Restored:
    """The store appears whole or not at all. `base`, if given, must be the export's."""
    _check_is_new(folder)
    source = Path(file)
    if from_bag := is_bag(source):
        from sequela.graph.deposit.bagging import full_export_in  # bagit is slow to import

        source = full_export_in(source)
    if not source.is_file():
        raise DepositError(f"{source} is neither a file nor a bag; give a full export, or the folder with bagit.txt")
    if (opening := read_opening(source)) is None:
        raise DepositError(f"{source} is not a full export; {FULL_EXPORT}")
    check_opening(source, opening)
    if base and Names(base).base != opening.base:
        raise DepositError(f"{source} has the base {opening.base}, which a restored store keeps; omit --base")
    made = [path for path in (folder.path, *folder.path.parents) if not path.exists()]
    folder.path.mkdir(parents=True, exist_ok=True)
    with writing_lock(folder):
        _check_is_new(folder)
        draft = StoreFolder(folder.path / _DRAFT)
        try:
            _clear(folder)
            draft.path.mkdir()
            unpack(source, opening, draft)
            for name in (*_PARTS, draft.manifest.name):  # with the manifest, it is a store
                if (draft.path / name).exists():
                    (draft.path / name).rename(folder.path / name)
        except BaseException:
            if not folder.exists():
                _clear(folder)
                with suppress(OSError):
                    folder.lock.unlink()
                    for path in made:
                        path.rmdir()
            raise
        shutil.rmtree(draft.path)
    found = summary.status(Snapshot(folder))
    return Restored(found.documents, found.events, found.quads, found.additions, found.base, found.version, from_bag)


def _check_is_new(folder: StoreFolder) -> None:
    if folder.exists():
        raise StoreError(f"there is a store at {folder.path}, and a full export makes a new one; give another --store")
    if not _was_cut_off(folder):
        folder.check_can_create()
        if folder.additions.exists() and any(folder.additions.iterdir()):
            raise StoreError(f"{folder.additions} has files, and the export brings its own; give another --store")


def _was_cut_off(folder: StoreFolder) -> bool:
    """Whether a restore was killed as it moved a finished draft into place, so that the parts there are its own."""
    return StoreFolder(folder.path / _DRAFT).exists()


def _clear(folder: StoreFolder) -> None:
    if _was_cut_off(folder):
        for part in (folder.path / name for name in _PARTS):
            shutil.rmtree(part, ignore_errors=True)
            part.unlink(missing_ok=True)
    shutil.rmtree(folder.path / _DRAFT, ignore_errors=True)
