"""Writes a folder so that it appears whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sequela.graph.snapshots import try_lock
from sequela.ontology.errors import SequelaError


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """An empty folder that takes the place of `path` if the block ends well. Otherwise an older one stays as it was.

    No portable call swaps two folders. If a kill comes between the two moves, the next call puts the older one back.
    """
    target = path.resolve()
    draft, older, lock_file = (target.with_name(f".{target.name}.{each}") for each in ("part", "older", "lock"))

    def tidy() -> None:
        if older.exists() and not target.exists():
            older.rename(target)
        if older.exists():  # under the draft's name, half of it can never be put back
            shutil.rmtree(draft, ignore_errors=True)
            older.rename(draft)
        shutil.rmtree(draft, ignore_errors=True)

    with lock_file.open("ab") as lock:
        if not try_lock(lock) or not lock_file.exists():
            raise SequelaError(f"another run is writing {path}; wait for that one to finish")
        try:
            tidy()
            draft.mkdir()
            yield draft
            sync_files(draft)
            if target.exists():
                shutil.copymode(target, draft)
                target.rename(older)
            draft.rename(target)
        finally:
            tidy()
            with suppress(PermissionError):  # Windows deletes no open file
                lock_file.unlink()


def sync_files(folder: Path, but: Path | None = None) -> None:
    """`but` is a folder within it whose files another keeps."""
    for file in folder.rglob("*"):
        if file.parent != but and file.is_file():
            with file.open("r+b") as stream:
                os.fsync(stream.fileno())
