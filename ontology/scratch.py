"""Temporary files and folders that a killed process cannot leave for ever.

Each is locked while it is in use, and the system frees a dead process's locks. So one that can be locked is abandoned,
and whoever makes the next of its kind deletes it.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import portalocker

_LOCK = ".in-use"


@contextmanager
def scratch_folder(parent: Path | None = None, prefix: str = "sequela-scratch-") -> Iterator[Path]:
    """By default in the system's temporary folder. It is empty but for a hidden lock file."""
    parent = parent or Path(tempfile.gettempdir())
    delete_abandoned(parent, prefix + "*")
    while True:
        folder = Path(tempfile.mkdtemp(prefix=prefix, dir=parent))
        try:
            with (folder / _LOCK).open("ab") as lock:
                if hold(lock):
                    yield folder
                    return
        except FileNotFoundError as error:
            if error.filename != str(folder / _LOCK):  # otherwise it was taken for abandoned as it was made
                raise
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def hold(file: BinaryIO) -> bool:
    """Mark a new file as in use until it is closed. False if another process has just taken it for abandoned."""
    with suppress(portalocker.LockException):  # where there are no locks, nothing is deleted either
        portalocker.lock(file, portalocker.LOCK_EX)
    return os.path.exists(file.name)


def delete_abandoned(parent: Path, pattern: str) -> None:
    """Only the user's own, since the temporary folder is everyone's."""
    for path in list(parent.glob(pattern)):
        with suppress(OSError, portalocker.LockException):
            if path.is_symlink() or (os.name == "posix" and path.stat().st_uid != os.getuid()):
                continue
            with (path / _LOCK).open("ab") if path.is_dir() else path.open("r+b") as lock:
                portalocker.lock(lock, portalocker.LOCK_EX | portalocker.LOCK_NB)
                if os.name == "nt":  # Windows deletes no open file
                    lock.close()
                shutil.rmtree(path) if path.is_dir() else path.unlink()
