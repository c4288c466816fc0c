"""Streams checked records out of files, folders, archives, standard input and Python mappings."""

import copy
import os
import pickle
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from itertools import chain
from typing import Any, NamedTuple

from sequela.extractors.readers.cleaning import TOO_DEEP, RecordError, clean_text
from sequela.extractors.readers.collection_names import collection_for
from sequela.extractors.readers.columns import renamed
from sequela.extractors.readers.dates import AmbiguousDate, DateOrder
from sequela.extractors.readers.field_map import FieldMap, FieldMaps, read_news_map
from sequela.extractors.readers.fields import make_document
from sequela.extractors.readers.file_dates import FileDates, check_pattern
from sequela.extractors.readers.file_types.choice import FORMATS
from sequela.extractors.readers.formats import Raw
from sequela.extractors.readers.language import check_english
from sequela.extractors.readers.ledger import Ledger
from sequela.extractors.readers.walking import Batch, Walk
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
    line: int | None
    origin: str = ""
    """The path that its collection is named after, unless the user named it."""
    former: tuple[str, str] | None = None
    """Its id and fingerprint when only our own names for columns count, as in stores that release 0.2 wrote."""


class Reader:
    """Yields a Record or a Rejection for each record of the sources, in order, and goes on after either.

    A file's collection is its folder's name and its own, unless `collection` is given. `field_map` names the columns
    of the id, date, title and text. Text that is not English is rejected, unless `any_language` is set.
    """

    def __init__(
        self,
        sources: Source | Iterable[Source],
        *,
        collection: str | None = None,
        field_map: FieldMaps | None = None,
        input_format: str | None = None,
        encoding: str | None = None,
        date_order: DateOrder | None = None,
        date_format: str | None = None,
        any_language: bool = False,
    ) -> None:
        try:
            "".encode(encoding or "utf-8")
        except LookupError:
            raise SequelaError(f"{encoding!r} is not an encoding; try utf-8, utf-16 or cp1252") from None
        if date_order not in (None, "dmy", "mdy"):
            raise SequelaError(f"{date_order!r} is not a date order; use dmy or mdy")
        if input_format not in (None, *FORMATS):
            raise SequelaError(f"{input_format!r} is not an input format; use {', '.join(FORMATS)}")
        if date_format is not None:
            check_pattern(date_format)
        self._sources = [sources] if isinstance(sources, str | os.PathLike | Mapping) else sources
        self._collection = collection and clean_text(collection)
        self._field_map = read_news_map(field_map)
        self._walk = Walk(input_format, encoding)
        self._dates = (date_order, date_format)
        self._any_language = any_language

    @property
    def ignored_files(self) -> int:
        """How many files in the folders and archives held no documents that we read."""
        return self._walk.ignored_files

    def __iter__(self) -> Iterator[Record | Rejection]:
        return self.read()

    def with_field_map(self, field_map: FieldMaps) -> "Reader":
        other = copy.copy(self)
        other._field_map = read_news_map(field_map).over(self._field_map)
        return other

    def read(self, site_map: FieldMap | None = None) -> Iterator[Record | Rejection]:
        """With the field map of site records, the columns are found by their usual names rather than those of news."""
        field_map = site_map.over(self._field_map) if site_map else self._field_map
        # Without its column of text a record is rejected anyway.
        unmet = {field: column for field, column in self._field_map.given if column and field != "text"}
        has_read = False
        with closing(Ledger()) as seen, closing(Ledger()) as owners:
            for batch in self._batches(field_map):
                collection = self._collection or ("" if batch.origin else UNNAMED)
                for item in self._settled(batch, field_map, unmet):
                    if isinstance(item, Record):
                        collection = collection or collection_for(batch.origin, item.fingerprint, owners)
                        item = _check_unique(item, collection, "" if self._collection else batch.origin, seen)
                        has_read = True
                    yield item
        for column in unmet.values() if has_read else ():
            yield Rejection("the field map", None, f"no record has a value under {column!r}; check its spelling")

    def _batches(self, field_map: FieldMap) -> Iterator[Batch]:
        for number, source in enumerate(self._sources, 1):
            if isinstance(source, str | os.PathLike):
                yield from self._walk.batches(source, field_map)
            else:
                yield Batch("<records>", "", iter([Raw(number, source)]))

    def _settled(self, batch: Batch, field_map: FieldMap, unmet: dict[str, str]) -> Iterator[Record | Rejection]:
        """From the first date that has two readings, records wait on disk until the file has shown its order."""
        dates = FileDates(*self._dates)
        for raw in batch.raws:
            try:
                yield self._check(raw, batch.source, field_map, dates, unmet)
            except AmbiguousDate:
                break
        else:
            return
        with tempfile.TemporaryFile() as waiting:
            count = 0
            for later in chain([raw], batch.raws):
                with suppress(AmbiguousDate):
                    self._check(later, batch.source, field_map, dates, unmet)
                try:
                    waiting.write(pickle.dumps(later))
                except RecursionError:
                    waiting.write(pickle.dumps(Raw(later.line, RecordError(TOO_DEEP))))
                count += 1
            waiting.seek(0)
            dates.is_settled = True
            for _ in range(count):
                yield self._check(pickle.load(waiting), batch.source, field_map, dates, unmet)

    def _check(
        self, raw: Raw, source: str, field_map: FieldMap, dates: FileDates, unmet: dict[str, str]
    ) -> Record | Rejection:
        try:
            if isinstance(raw.value, RecordError):
                return Rejection(source, raw.line, str(raw.value))
            value: Any = renamed(raw.value, field_map, dates.read) if field_map.is_for_news else raw.value
            document, fingerprint = make_document(value, "", raw.default_id, dates.read, field_map)
            if not self._any_language:
                check_english(document.text)
        except RecordError as error:
            if isinstance(error, AmbiguousDate) and not dates.is_settled:
                raise
            return Rejection(source, raw.line, str(error))
        for field in [*unmet] if unmet else ():
            if not field_map.is_for_news or value[field] is not None:
                del unmet[field]
        former = None
        if value is not raw.value and not field_map.given:
            with suppress(RecordError):
                as_written, its_fingerprint = make_document(raw.value, "", raw.default_id, dates.read)
                former = as_written.id, its_fingerprint
        return Record(document, fingerprint, source, raw.line, "", former)


def _check_unique(record: Record, collection: str, origin: str, seen: Ledger) -> Record | Rejection:
    """The first record with an id keeps it, so that reading a file twice gives the same both times."""
    document, fingerprint, source, line, _, former = record
    earlier = seen.claim(f"{collection}\r{document.id}", f"{fingerprint} {source}{f':{line}' if line else ''}")
    if earlier is None or earlier.startswith(fingerprint):
        return Record(Document(collection, *document[1:]), fingerprint, source, line, origin, former)
    where = earlier.partition(" ")[2]
    cause = f"the id {document.id!r} was used at {where} for other content; give each record an id of its own"
    return Rejection(source, line, cause)
