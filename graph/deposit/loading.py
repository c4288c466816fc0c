"""Fills a new database from N-Quads, in bounded memory, with blank nodes' labels as they are."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from pyoxigraph import RdfFormat, Store, parse

_BATCH_BYTES = 64_000_000


@contextmanager
def filling(path: Path, *, trusted: bool) -> Iterator[IO[bytes]]:
    """A stream that takes N-Quads, cut anywhere. When the block ends, the database is whole on disk and closed."""
    loader = _Loader(Store(str(path)), trusted)
    try:
        yield cast(IO[bytes], loader)
        loader.finish()
    finally:
        del loader.store  # Oxigraph has no close()


class _Loader:
    def __init__(self, store: Store, trusted: bool) -> None:
        self.store = store
        self._trusted = trusted
        self._waiting = bytearray()

    def write(self, data: bytes) -> int:
        self._waiting += data
        if len(self._waiting) >= _BATCH_BYTES:
            end = self._waiting.rfind(b"\n") + 1
            if not end:
                raise SyntaxError(f"a line is longer than {_BATCH_BYTES // 10**6} MB")
            self._load(end)
        return len(data)

    def flush(self) -> None:
        """Nothing is loaded early: every load makes RocksDB merge its files again."""

    def finish(self) -> None:
        self._load(len(self._waiting))
        self.store.flush()
        self.store.optimize()

    def _load(self, end: int) -> None:
        batch = bytes(memoryview(self._waiting)[:end])
        del self._waiting[:end]
        # bulk_load gives blank nodes new labels, at random. Parsing in Python keeps them, but is slower.
        if b"_:" in batch:
            lines = batch.splitlines(keepends=True)
            blank = b"".join(line for line in lines if b"_:" in line)
            batch = b"".join(line for line in lines if b"_:" not in line)
            del lines
            self.store.bulk_extend(parse(blank, RdfFormat.N_QUADS, lenient=self._trusted))
        self.store.bulk_load(batch, RdfFormat.N_QUADS, lenient=self._trusted)
