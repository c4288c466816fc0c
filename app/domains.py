"""The kinds of text, and the settings that decide what is extracted from each."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.readers.field_map import FieldMap, column_key, read_field_map
from sequela.extractors.readers.field_map import FieldMaps as FieldMaps
from sequela.extractors.readers.sources import Reader, Record, Rejection
from sequela.extractors.tagger import files
from sequela.ontology.errors import SequelaError

DOMAINS = ("news", "archaeology")

ModelPath = str | os.PathLike[str]


class Archaeology(NamedTuple):
    """How to read archaeological records."""

    model: Path
    weights: str
    """The version of the model's files."""
    threshold: float
    field_map: FieldMap

    @property
    def version(self) -> str:
        """Changes with whatever here changes the result. The model's path does not."""
        fields = hashlib.blake2b(repr(tuple(self.field_map)).encode(), digest_size=4).hexdigest()
        return f"{self.weights} threshold={self.threshold!r} fields={fields}"


def choose_domain(
    domain: str, model: ModelPath | None, threshold: float | None, field_map: FieldMaps | None
) -> Archaeology | None:
    """None for news, which has no settings. Raises SequelaError before any record is read."""
    if domain not in DOMAINS:
        raise SequelaError(f"{domain!r} is not a domain; use {' or '.join(DOMAINS)}")
    if domain == "news":
        if model is not None or threshold is not None:
            raise SequelaError("a model and a threshold are for site records; add --domain archaeology")
        return None
    from sequela.extractors.archaeology import tagging

    folder = tagging.SHIPPED if model is None else Path(model).absolute()
    tagging.read_labels(folder)
    threshold = tagging.DEFAULT_THRESHOLD if threshold is None else threshold
    if not 0 <= threshold <= 1:
        raise SequelaError(f"the threshold {threshold} is no probability; give a number from 0 to 1")
    files.model_version.cache_clear()  # The user may have trained into the same folder since.
    return Archaeology(folder, files.model_version(folder), float(threshold), read_field_map(field_map))


def model_version(archaeology: Archaeology | None) -> str:
    return archaeology.version if archaeology else files.model_version()


def reader_for(reader: Reader, archaeology: Archaeology | None, field_map: FieldMaps | None) -> Reader:
    """For news, a field map tells only how to read."""
    return reader.with_field_map(field_map) if field_map and not archaeology else reader


def read_records(reader: Reader, archaeology: Archaeology | None) -> Iterator[Record | Rejection]:
    return _site_records(reader, archaeology.field_map) if archaeology else iter(reader)


def _site_records(reader: Reader, field_map: FieldMap) -> Iterator[Record | Rejection]:
    """Rejects a record whose site cannot be read and, at the end, a field map that names a column that none had."""
    from sequela.extractors.archaeology.sites import site_of

    # Without its column of text a record is rejected anyway, and our own columns leave the fields.
    unmet = {
        column_key(column): column
        for field, column in field_map.given
        if field != "text" and column_key(column) not in ("", "id", "date", "title")
    }
    met: list[str] | None = None
    for item in reader.read(field_map):
        if isinstance(item, Record):
            met = met or list(item.document.fields)
            for column in item.document.fields if unmet else ():
                unmet.pop(column_key(column), None)
            try:
                if field_map.given:
                    site_of(item.document, field_map)
            except RecordError as error:
                item = Rejection(item.source, item.line, str(error))
        yield item
    for column in unmet.values() if met is not None else ():
        cause = (
            f"no record has a value under {column!r}; check its spelling (the first has {', '.join(met or ())[:200]})"
        )
        yield Rejection("the field map", None, cause)
