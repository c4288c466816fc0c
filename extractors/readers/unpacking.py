"""Opens files, compressed files and archives as streams. Nothing is unpacked under its own name."""

import bz2
import gzip
import io
import lzma
import re
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import IO, TYPE_CHECKING, Any

from sequela.extractors.readers import limits
from sequela.extractors.readers.cleaning import RecordError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

FAILURES = (
    *(OSError, EOFError, UnicodeError, MemoryError, RecordError),
    *(zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError),
)
"""What reading a file may raise. `describe_failure` words them."""

HEAD = 4096
"""Peeking at a stream that was just opened gives this many bytes, if it has them."""

_COMPRESSED = re.compile(r"\.(?:gz|bz2|xz)$", re.IGNORECASE)
_OPENERS: dict[re.Pattern[bytes], Callable[[Any], Any]] = {
    re.compile(rb"\x1f\x8b"): gzip.open,
    re.compile(rb"BZh[1-9](?:1AY&SY|\x17rE8P)"): bz2.open,
    re.compile(rb"\xfd7zXZ\x00"): lzma.open,
}
_BLOCK = 1 << 16
_ENCRYPTED = 1


def plain_name(name: str) -> str:
    """A file is the same file when it is compressed."""
    return _COMPRESSED.sub("", name)


class Unpacker:
    """Holds all that comes out of one file, at whatever depth, to the limit on expansion."""

    def __init__(self) -> None:
        self._packed = self._unpacked = 0
        self.has_refused = False

    def open(self, file: IO[bytes]) -> io.BufferedReader:
        """Closing the stream leaves the file open."""
        return _metered(file, self._count_packed, is_seekable=file.seekable())

    def decompress(self, stream: io.BufferedReader, layers: int = 0) -> tuple[io.BufferedReader, int]:
        """Compression is told by the content. `layers` counts those around the stream, and is returned anew."""
        if layers > limits.MAX_LAYERS:
            raise RecordError(f"it is packed more than the limit of {limits.MAX_LAYERS} layers deep; unpack it first")
        for magic, opener in _OPENERS.items():
            if magic.match(stream.peek()):
                return self.decompress(_metered(opener(stream), self._count_unpacked), layers + 1)
        return stream, layers

    def members(self, archive: io.BufferedReader) -> Iterator[tuple[str, Callable[[], io.BufferedReader]]]:
        """The files of a zip in order of name, or of a tar in its own order, each with a way to open it."""
        for member in self._zipped(archive) if archive.peek().startswith(b"PK") else self._tarred(archive):
            yield member
            if self.has_refused:
                return

    def _zipped(self, stream: IO[bytes]) -> Iterator[tuple[str, Callable[[], io.BufferedReader]]]:
        with ExitStack() as stack:
            if not stream.seekable():  # A zip's index is at its end.
                copy = stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(stream, copy)
                stream = copy
            archive = stack.enter_context(zipfile.ZipFile(stream))
            for member in sorted(archive.infolist(), key=lambda member: member.filename):
                if not member.filename.endswith("/"):
                    yield member.filename, partial(self._open_zipped, archive, member)

    def _open_zipped(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> io.BufferedReader:
        if member.flag_bits & _ENCRYPTED:
            raise RecordError("it needs a password; unpack the archive first")
        # zipfile puts no bound on what one read of the other methods expands to.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise RecordError("it is zipped by a method other than Deflate; unpack the archive first")
        return _metered(archive.open(member), self._count_unpacked)

    def _tarred(self, stream: IO[bytes]) -> Iterator[tuple[str, Callable[[], io.BufferedReader]]]:
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            while member := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]  # or it would keep every header
                if member.isfile():
                    count = self._count_unpacked if member.issparse() else len
                    yield member.name, partial(_metered, archive.extractfile(member), count)

    def _count_packed(self, block: bytes) -> None:
        self._packed += len(block)

    def _count_unpacked(self, block: bytes) -> None:
        self._unpacked += len(block) + limits.LINE_COST * (block.count(b"\n") or block.count(b"\r"))
        try:
            limits.check_expansion(self._packed, self._unpacked)
        except RecordError:
            self.has_refused = True
            raise


def describe_failure(error: BaseException) -> str:
    if isinstance(error, EOFError):
        return "the compressed data stops short, so the rest is missing; fetch the file again"
    # bz2 raises an OSError with no number.
    if isinstance(error, zlib.error | lzma.LZMAError) or (isinstance(error, OSError) and error.errno is None):
        return f"the compressed data is damaged ({error}); fetch the file again"
    if isinstance(error, zipfile.BadZipFile | tarfile.TarError):
        return f"the archive is damaged or cut short ({error}); fetch the file again"
    if isinstance(error, UnicodeError):
        return f"the bytes cannot be decoded ({error}); give the file's own encoding with --encoding"
    if isinstance(error, MemoryError):
        return "memory ran out while reading it; split it"
    if isinstance(error, FileNotFoundError):
        return "no such file or folder; check the path"
    if isinstance(error, OSError):
        return f"it cannot be read ({error.strerror or error}); check the path and its permissions"
    return str(error)


def _metered(source: Any, count: Callable[[bytes], object], *, is_seekable: bool = False) -> io.BufferedReader:
    return io.BufferedReader(_Meter(source, count, is_seekable), _BLOCK)


class _Meter(io.RawIOBase):
    def __init__(self, source: io.BufferedIOBase, count: Callable[[bytes], object], is_seekable: bool) -> None:
        self._source, self._count, self._is_seekable = source, count, is_seekable
        self._has_begun = False

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._is_seekable

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._source.seek(offset, whence) if self._is_seekable else super().seek(offset, whence)

    def readinto(self, buffer: "WriteableBuffer") -> int:
        into = memoryview(buffer)
        # A full read loses what it had gathered when the data breaks off, so only the head is read that way.
        block = self._source.read1(len(into)) if self._has_begun else self._source.read(min(HEAD, len(into)))
        self._has_begun = True
        self._count(block)
        into[: len(block)] = block
        return len(block)
