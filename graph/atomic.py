"""Writes a file so that it appears whole or not at all."""

import glob
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from sequela.ontology.scratch import delete_abandoned, hold

_TOKEN_BYTES = 4


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content takes the file's place if the block ends well. Otherwise an older file stays as it was."""
    if path.exists() and not path.is_file():  # a pipe or a device must not be swapped for a file
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    delete_abandoned(target.parent, f".{glob.escape(target.name)}.{'[0-9a-f]' * 2 * _TOKEN_BYTES}.part")
    try:
        with _draft_of(target) as stream:
            if path.exists():
                shutil.copymode(path, stream.name)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
            if os.name == "nt":  # Windows moves no open file
                stream.close()
            os.replace(stream.name, target)
    except OSError as error:
        if error.strerror:
            error.filename = os.fspath(path)  # the caller has never heard of the draft
        raise


@contextmanager
def _draft_of(target: Path) -> Iterator[BinaryIO]:
    while True:
        draft = target.with_name(f".{target.name}.{secrets.token_hex(_TOKEN_BYTES)}.part")
        try:
            with draft.open("xb") as stream:
                if hold(stream):
                    yield stream
                    return
        finally:
            with suppress(OSError):
                draft.unlink()
