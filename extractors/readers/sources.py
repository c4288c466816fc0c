"""Streams checked records out of files, folders, standard input and Python mappings."""

import codecs
import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, cast

from sequela.extractors.readers import formats, tables
from sequela.extractors.readers.cleaning import RecordError, clean_text
from sequela.extractors.readers.dates import DateOrder
from sequela.extractors.readers.field_map import FieldMap
from sequela.extractors.readers.fields import make_document
from sequela.extractors.readers.formats import Format, Raw
from sequela.extractors.readers.ledger import Ledger
from sequela.extractors.records import Document
from sequela.ontology.errors import SequelaError

Source = str | os.PathLike[str] | Mapping[str, Any]
"""A file, a folder, "-" for standard input, or one record."""

UNNAMED = "unnamed"
"""The collection of records that come from no file and were given none."""


class Rejection(NamedTuple):
    """A record that cannot be used or, with no line, a file that cannot."""

    source: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        return f"{self.source}:{self.line}: {self.cause}" if self.line else f"{self.source}: {self.cause}"


class Record(NamedTuple):
    document: Document
    fingerprint: str
    source: str
    line: int


class Reader:
    """Yields a Record or a Rejection for each record of the sources, in order, and goes on after either.

    A file's collection is its folder's name and its own, unless `collection` is given.
    """

    def __init__(
        self,
        sources: Source | Iterable[Source],
        *,
        collection: str | None = None,
        date_order: DateOrder | None = None,
        encoding: str = "utf-8",
    ) -> None:
        try:
            "".encode(encoding)
        except LookupError:
            raise SequelaError(f"{encoding!r} is not an encoding; try utf-8, utf-16 or cp1252") from None
        if date_order not in (None, "dmy", "mdy"):
            raise SequelaError(f"{date_order!r} is not a date order; use dmy or mdy")
        self._sources = [sources] if isinstance(sources, str | os.PathLike | Mapping) else sources
        self._collection = collection
        self._date_order = date_order
        self._encoding = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        self._field_map: FieldMap | None = None
        self.ignored_files = 0
        """How many files in the folders were of no format that we read."""

    def __iter__(self) -> Iterator[Record | Rejection]:
        return self.read()

    def read(self, field_map: FieldMap | None = None) -> Iterator[Record | Rejection]:
        """With a field map, the id, date, title and text come from the columns that it gives."""
        self._field_map = field_map
        with closing(Ledger()) as seen:
            for item in self._read_sources():
                yield _check_unique(item, seen) if isinstance(item, Record) else item

    def _read_sources(self) -> Iterator[Record | Rejection]:
        for number, source in enumerate(self._sources, 1):
            if not isinstance(source, str | os.PathLike):
                yield self._check(Raw(number, source), "<records>", UNNAMED)
            elif source == "-":
                yield from self._read_file(None)
            elif os.path.isdir(source):
                yield from self._read_folder(Path(source))
            else:
                yield from self._read_file(Path(source))

    def _read_folder(self, folder: Path) -> Iterator[Record | Rejection]:
        unreadable: list[OSError] = []
        found = False
        for parent, folders, names in os.walk(folder, onerror=unreadable.append):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for name in sorted(name for name in names if not name.startswith(".")):
                # A folder's .json files are more often settings than news, and its tables more often figures.
                if _suffix(name) in formats.BY_SUFFIX and _suffix(name) != ".json":
                    found = True
                    yield from self._read_file(Path(parent, name))
                else:
                    self.ignored_files += 1
        for error in unreadable:
            yield Rejection(clean_text(error.filename), None, formats.describe_failure(error))
        if not found and not unreadable:
            yield Rejection(clean_text(str(folder)), None, "the folder has no .jsonl or .txt files; name one that has")

    def _read_file(self, path: Path | None) -> Iterator[Record | Rejection]:
        source = clean_text(str(path or "<stdin>"))
        line = None
        try:
            with ExitStack() as stack:
                binary = cast(io.BufferedReader, stack.enter_context(path.open("rb")) if path else sys.stdin.buffer)
                # A pipe's name, such as /dev/fd/63, says nothing of what is in it.
                name = clean_text(path.name).removesuffix(".gz") if path and path.is_file() else ""
                collection = f"{Path(os.path.abspath(path)).parent.name}/{name}" if path and name else UNNAMED
                if binary.peek(2).startswith(formats.GZIP_MAGIC):
                    binary = cast(io.BufferedReader, stack.enter_context(gzip.GzipFile(fileobj=binary)))
                read = self._format(name, binary)
                stream = io.TextIOWrapper(binary, self._encoding, errors="surrogateescape")
                stack.callback(stream.detach)  # or it would close standard input
                for raw in read(stream, name):
                    line = raw.line + 1
                    yield self._check(raw, source, collection)
                if line is None:
                    raise RecordError("there is no text in it; leave it out")
        except (OSError, EOFError, zlib.error, UnicodeError, RecordError) as error:
            yield Rejection(source, line, formats.describe_failure(error))

    def _format(self, name: str, binary: io.BufferedReader) -> Format:
        suffix = _suffix(name)
        if not suffix:
            start = binary.peek(64).decode(self._encoding, errors="ignore")
            return formats.json_lines if start.lstrip().startswith(("{", "[{")) else formats.plain_text
        if suffix in tables.SUFFIXES:
            return partial(tables.rows, self._field_map)
        if suffix not in formats.BY_SUFFIX:
            raise RecordError(f"{suffix} files cannot be read; give JSON Lines (.jsonl), plain text (.txt) or .csv")
        return formats.BY_SUFFIX[suffix]

    def _check(self, raw: Raw, source: str, collection: str) -> Record | Rejection:
        if isinstance(raw.value, RecordError):
            return Rejection(source, raw.line, str(raw.value))
        try:
            document, fingerprint = make_document(
                raw.value,
                clean_text(self._collection or collection),
                default_id=raw.default_id,
                date_order=self._date_order,
                field_map=self._field_map,
            )
        except RecordError as error:
            return Rejection(source, raw.line, str(error))
        return Record(document, fingerprint, source, raw.line)


def _suffix(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix


def _check_unique(record: Record, seen: Ledger) -> Record | Rejection:
    """The first record with an id keeps it, so that reading a file twice gives the same both times."""
    document = record.document
    earlier = seen.claim(f"{document.collection}\r{document.id}", f"{record.fingerprint} {record.source}:{record.line}")
    if earlier is None or earlier.startswith(record.fingerprint):
        return record
    where = earlier.partition(" ")[2]
    cause = f"the id {document.id!r} was used at {where} for other content; give each record an id of its own"
    return Rejection(record.source, record.line, cause)
