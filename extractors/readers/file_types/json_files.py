"""JSON: an array of records, an object that holds such an array, or one record after another. Read as a stream."""

import json
import re
from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import Any, TextIO

from sequela.extractors.readers.cleaning import MAX_NESTING, RecordError
from sequela.extractors.readers.decoding import decode, decoding_error
from sequela.extractors.readers.field_map import FieldMap, column_key
from sequela.extractors.readers.formats import DECODER, File, NotDocuments, Raw, json_lines
from sequela.extractors.readers.limits import MAX_LINE

_NOT_LINES = re.compile(r"\s*(?:\[\s*[{\]]|\{\s*\n)")
_WHOLE_LINE = re.compile(r"\s*\{.*[^\s{\[,:][ \t\r]*\n\s*\{")
_FILLED = re.compile(r"[^\s\ufeff]")
_BLOCK = 1 << 18
# A feed or a collection may have a title of its own beside one of these.
_HOLDERS = frozenset(("items", "articles", "entries", "documents", "docs", "records", "results", "stories", "posts"))


def read_lines(file: File) -> Iterator[Raw]:
    """JSON Lines, unless the file is plainly JSON under the wrong name."""
    return _read_values(file) if _NOT_LINES.match(_head(file)) else json_lines(file.text())


def read(file: File) -> Iterator[Raw]:
    """JSON Lines in a .json file are read as such, since there a bad line spoils no other."""
    raws = json_lines(file.text()) if _WHOLE_LINE.match(_head(file)) else _read_values(file)
    top = list(islice(raws, 2))
    if file.is_found and not any(isinstance(raw.value, RecordError) for raw in top):
        # A folder's .json files are often settings or metadata, which may well have a title and a description.
        lone = set(file.field_map.columns("text")) - {"description", "summary"}
        if not any(_has(raw.value, lone) if len(top) == 1 else _is_record(raw.value, file.field_map) for raw in top):
            raise NotDocuments("it holds no records with text")
    return chain(top, raws)


def _head(file: File) -> str:
    head = file.stream.peek()
    return (head.decode(file.encoding, "ignore").lstrip("\ufeff") if file.encoding else decode(head)).replace(
        "\r", "\n"
    )


class _TooLong(RecordError):
    pass


class _Cursor:
    """Walks through JSON, holding one value at a time. The standard decoder does the parsing."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._text = ""
        self._at = 0
        self.line = 1
        self.undecoded: RecordError | None = None
        """What is wrong with the bytes of the value last read."""

    def peek(self) -> str:
        """The next character that is not white space, or "" at the end."""
        while not (found := _FILLED.search(self._text, self._at)):
            self._move(len(self._text))
            if not self._extend():
                return ""
        self._move(found.start())
        return found[0]

    def take(self, character: str) -> bool:
        if self.peek() != character:
            return False
        self._at += 1
        return True

    def value(self, *, move: bool = True) -> Any:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterminated") or error.pos > len(self._text) - 20
                if is_cut and len(self._text) - self._at >= MAX_LINE:
                    raise _TooLong(f"a record is past the limit of {MAX_LINE:,} characters; split it") from None
                if not (is_cut and self._extend()):
                    self._move(error.pos)
                    raise self.error(error.msg.removesuffix(" at").lower()) from None
            except (ValueError, RecursionError):
                raise self.error("a number is too long or the nesting too deep") from None
            else:
                if end < len(self._text) - 20 or not self._extend():  # A number may go on.
                    break
        if move:
            self.undecoded = decoding_error(self._text[self._at : end], self._stream.encoding)
            self._move(end)
        return value

    def members(self, closing: str) -> Iterator[None]:
        """Stops at each member of the array or object that begins here."""
        self._at += 1
        while not self.take(closing):
            yield
            if not self.take(",") and self.peek() != closing:
                raise self.error(f"expecting ',' or '{closing}'")

    def error(self, cause: str) -> RecordError:
        return RecordError(f"the JSON is not valid ({cause}), so the rest is not read; mend it")

    def _move(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
        self._at = to

    def _extend(self) -> bool:
        if more := self._stream.read(max(_BLOCK, len(self._text) - self._at)):
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)


def _read_values(file: File) -> Iterator[Raw]:
    cursor = _Cursor(file.text())
    try:
        while start := cursor.peek():
            if start == "[":
                yield from _items(cursor)
            elif start == "{" and _is_wrapper(cursor, file.field_map):
                yield from _wrapped(cursor, file.field_map)
            else:
                yield _record(cursor)
            cursor.take(",")
    except RecordError as error:
        yield Raw(cursor.line, error)


def _record(cursor: _Cursor) -> Raw:
    cursor.peek()
    line, value = cursor.line, cursor.value()
    return Raw(line, cursor.undecoded or value)


def _items(cursor: _Cursor) -> Iterator[Raw]:
    return (_record(cursor) for _ in cursor.members("]"))


def _is_wrapper(cursor: _Cursor, field_map: FieldMap) -> bool:
    try:
        value = cursor.value(move=False)
    except _TooLong:
        return True
    if _is_record(value, field_map):
        is_titled = not _has(value, ("text", "id", "date"))
        return is_titled and any(_holds(item, field_map) for key, item in value.items() if key.lower() in _HOLDERS)
    return _holds(value, field_map)


def _wrapped(cursor: _Cursor, field_map: FieldMap, depth: int = 0) -> Iterator[Raw]:
    """The records of the arrays in an object, at any depth. Arrays of other things are passed over."""
    if depth > MAX_NESTING:
        raise cursor.error("the nesting is too deep")
    for _ in cursor.members("}"):
        cursor.value()
        if not cursor.take(":"):
            raise cursor.error("expecting ':'")
        if cursor.peek() == "{":
            yield from _wrapped(cursor, field_map, depth + 1)
        elif cursor.peek() == "[":
            are_records = False
            for raw in _items(cursor):
                if are_records := are_records or isinstance(raw.value, RecordError) or _is_record(raw.value, field_map):
                    yield raw
        else:
            cursor.value()


def _holds(value: object, field_map: FieldMap, depth: int = 0) -> bool:
    if isinstance(value, dict):
        return depth < MAX_NESTING and any(_holds(item, field_map, depth + 1) for item in value.values())
    return isinstance(value, list) and any(_is_record(item, field_map) for item in value)


def _is_record(value: object, field_map: FieldMap) -> bool:
    columns = (*field_map.columns("text"), *field_map.columns("title"))
    return _has(value, columns + tuple(column.partition(".")[0] for column in columns))


def _has(value: object, columns: Collection[str]) -> bool:
    return isinstance(value, dict) and any(column_key(key) in columns for key in value)
