"""Writes a whole store as N-Quads."""

import gzip
from pathlib import Path
from typing import IO, cast

from pyoxigraph import RdfFormat

from sequela.graph.atomic import replacing
from sequela.graph.snapshots import Snapshot


def export_to_stream(snapshot: Snapshot, stream: IO[bytes]) -> None:
    snapshot.store.dump(cast(IO[bytes], _Interruptible(stream)), RdfFormat.N_QUADS)


def export_to_file(snapshot: Snapshot, path: Path) -> None:
    """Compressed if the name ends in .gz. On any failure an older file stays as it was."""
    with replacing(path) as stream:
        if path.suffix == ".gz":
            # With no name or time in the header, the same store gives the same bytes.
            with gzip.GzipFile("", "wb", compresslevel=3, fileobj=stream, mtime=0) as compressed:
                export_to_stream(snapshot, cast(IO[bytes], compressed))
        else:
            export_to_stream(snapshot, stream)


class _Interruptible:
    """Python handles Ctrl-C only while it runs Python code, which a dump straight into a file never does."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def write(self, data: bytes) -> int:
        return self._stream.write(data)

    def flush(self) -> None:
        self._stream.flush()
