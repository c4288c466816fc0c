"""Checks one record's fields and makes a document of them."""

import hashlib
import json
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import orjson

from sequela.extractors.readers.cleaning import RecordError, clean_value
from sequela.extractors.readers.dates import read_date
from sequela.extractors.readers.field_map import OWN_FIELDS, FieldMap, column_key
from sequela.extractors.readers.limits import MAX_CHARACTERS
from sequela.extractors.records import Document

_MAX_ID_LENGTH = 2000
_CANONICAL = json.JSONEncoder(ensure_ascii=False, sort_keys=True, separators=(",", ":"))


def canonical_json(value: Any) -> str:
    """The same string for the same value, whatever the order of its keys."""
    return _CANONICAL.encode(value)


def make_document(
    record: object,
    collection: str,
    default_id: str | None = None,
    read_date: Callable[[object], str | None] = read_date,
    field_map: FieldMap | None = None,
) -> tuple[Document, str]:
    """The record's document, and a fingerprint of all that the record says, wherever it is filed.

    With neither an id nor a default, it is named by its fingerprint, which holds when lines are added or reordered.
    """
    if type(record) is not dict and not isinstance(record, Mapping):
        raise RecordError('the record is not a JSON object; write it like {"id": "1", "text": "..."}')
    fields: dict[str, Any] = clean_value(record)
    if field_map is None or field_map.is_for_news:
        own = {name: fields.pop(key, None) for name, key in _spellings(tuple(fields))}
    else:
        own = _mapped(fields, field_map)
    title, body = _words("title", own["title"]), _words("text", own["text"])
    if title is None and body is None:
        others = f" (it has {', '.join(map(repr, list(fields)[:8]))})" if fields else ""
        way_out = 'give it a "text" or a "title", or name its column with --field text=COLUMN'
        raise RecordError(f"the record has no text; {way_out}{others}")
    text = f"{title}\n\n{body}" if title and body else title or body or ""
    if len(text) > MAX_CHARACTERS:
        raise RecordError(f"the document is longer than the limit of {MAX_CHARACTERS:,} characters; split it")
    own_id, date = identifier(own["id"]), read_date(own["date"])
    said = [own_id, date, title, body, fields]
    # orjson is quicker, and writes the same unless there are numbers.
    written = orjson.dumps(said, option=orjson.OPT_SORT_KEYS) if _is_words(fields) else canonical_json(said).encode()
    fingerprint = hashlib.blake2b(written, digest_size=16).hexdigest()
    return Document(collection, own_id or default_id or fingerprint[:16], text, title, date, fields), fingerprint


@lru_cache(maxsize=256)
def _spellings(keys: tuple[str, ...]) -> list[tuple[str, str]]:
    """The key that holds each of our own fields: "Text" serves where there is no "text"."""
    spelled = {key.strip().lower(): key for key in reversed(keys)}
    return [(name, name if name in keys else spelled.get(name, name)) for name in OWN_FIELDS]


def _is_words(fields: Mapping[str, Any]) -> bool:
    for value in fields.values():
        if type(value) is not str and not (type(value) is list and {str}.issuperset(map(type, value))):
            return False
    return True


def _mapped(fields: dict[str, Any], field_map: FieldMap) -> dict[str, Any]:
    """Takes our own fields out. An id, date or title under another name also stays, as it may tell of the site."""
    keys = {column_key(key): key for key in reversed(fields)}
    own = dict.fromkeys(OWN_FIELDS)
    for name in OWN_FIELDS:
        if column := next((column for column in field_map.columns(name) if column in keys), None):
            own[name] = fields.pop(keys[column], None) if name in ("text", column) else fields.get(keys[column])
    return own


def _words(name: str, value: object) -> str | None:
    if value is not None and not isinstance(value, str):
        raise RecordError(f'"{name}" is {canonical_json(value)[:40]}, not text; make it one string')
    return value if value and not value.isspace() else None


def identifier(value: object, field: str = "id") -> str | None:
    if value is None:
        return None
    if isinstance(value, (bool, list, dict)):
        raise RecordError(f'"{field}" is {canonical_json(value)[:40]}; make it a string or a number')
    # Data frames turn 7 into 7.0 when the column has a gap.
    name = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
    if len(name) > _MAX_ID_LENGTH:
        raise RecordError(f'"{field}" is longer than the limit of {_MAX_ID_LENGTH:,} characters; shorten it')
    return name or None
