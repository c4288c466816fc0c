"""CSV and TSV, as databases and spreadsheets export them: `rows` for documents, `open_table` for plain tables."""

import codecs
import csv
import gzip
import io
import os
import zlib
from collections.abc import Iterator, Mapping, Set
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from typing import NamedTuple, TextIO, cast

from sequela.extractors.readers.cleaning import RecordError, clean_text
from sequela.extractors.readers.field_map import FieldMap, column_key
from sequela.extractors.readers.formats import GZIP_MAGIC, MAX_LINE, Raw, decoding_error, describe_failure
from sequela.ontology.errors import SequelaError

SUFFIXES = (".csv", ".tsv")

_SEPARATORS = ",;\t|"
_LINES_TO_HEADER = 20
_BAD_QUOTES = "the row is not valid CSV ({}); close each quotation mark, and double those inside a cell"
_TOO_WIDE = "the row has {} cells and the header {}; quote each cell that holds a separator"

Columns = Mapping[str, str]
"""For each field, the names that its column may have, best first: {"date": "date day timestamp"}."""


class TableError(SequelaError):
    """A table cannot be used. The message begins with the file, and the line if one is at fault."""


class Row(NamedTuple):
    where: str
    """The file and line, to begin a message with."""
    cells: dict[str, str]
    """By field, without the empty ones."""


class Table:
    """A header, then rows that can be gone through once. Letter case, spaces and underscores in names do not matter."""

    def __init__(self, name: str, lines: Iterator[str], required: Columns) -> None:
        csv.field_size_limit(max(MAX_LINE, csv.field_size_limit()))
        self.name = name
        top = list(islice(lines, _LINES_TO_HEADER))
        first = next((at for at, line in enumerate(top) if line.strip(f"{_SEPARATORS} \r\n")), None)
        if first is None:
            raise TableError(f"{name}: there is nothing in it; give a header and rows")
        wanted = {column_key(each) for names in required.values() for each in names.split()}
        self._above, separator = _header(top, wanted) or (first, max(_SEPARATORS, key=top[first].count))
        lines = chain(top[self._above :], lines)
        self._reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        self.header = [clean_text(cell) for cell in next(self._filled_rows())[1]]
        """The columns' names as they are written."""
        for field, names in required.items():
            if self.column(names) is None:
                has = ", ".join(map(repr, self.header[:8]))[:200]
                raise TableError(f"{name}: no column holds the {field}; call one {names.split()[0]!r} (it has {has})")

    def column(self, names: str) -> int | None:
        """The position of the first of these names, given with spaces between, that the header has."""
        keys = [column_key(name) for name in self.header]
        key = next((key for key in map(column_key, names.split()) if key in keys), None)
        if key is not None and keys.count(key) > 1:
            raise TableError(f"{self.name}: two columns are called {self.header[keys.index(key)]!r}; rename one")
        return None if key is None else keys.index(key)

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's line and its stripped cells, one for each column. Blank rows and repeated headers are left out."""
        header, width = self.header, len(self.header)
        for line, cells in self._filled_rows():
            if len(cells) != width:
                if any(cells[width:]):
                    raise self.error(line, _TOO_WIDE.format(len(cells), width))
                cells = (cells + [""] * width)[:width]
            if cells[0].startswith("\ufeff"):  # left by joining files with `cat`
                cells[0] = cells[0].strip('\ufeff"')
            if cells != header:
                yield line, cells

    def error(self, line: int, cause: object) -> TableError:
        return TableError(f"{self.name}:{line}: {cause}")

    def _filled_rows(self) -> Iterator[tuple[int, list[str]]]:
        reader, strip, start = self._reader, str.strip, self._above + 1
        line = start + reader.line_num
        try:
            for row in reader:
                if any(cells := [*map(strip, row)]):
                    yield line, cells
                line = start + reader.line_num
        except csv.Error as error:
            raise self.error(line, _BAD_QUOTES.format(error)) from None


@contextmanager
def open_lines(path: str | os.PathLike[str]) -> Iterator[Iterator[str]]:
    """The lines of a file in UTF-8, or in UTF-16 with its mark, gzipped or not. A failed read raises TableError."""
    with ExitStack() as stack:
        yield _lines(path, stack)


@contextmanager
def open_table(path: str | os.PathLike[str], required: Columns | None = None) -> Iterator[Table]:
    """The header is the first line that names a required column, so a title may be above it; or else the first line."""
    with open_lines(path) as lines:
        yield Table(clean_text(os.fspath(path)), lines, required or {})


def read_table(path: str | os.PathLike[str], required: Columns, optional: Columns | None = None) -> Iterator[Row]:
    """Rows with a cell for every required field. For millions of rows, or unknown columns, use `open_table`."""
    with open_table(path, required) as table:
        places = {field: table.column(names) for field, names in {**required, **(optional or {})}.items()}
        for line, cells in table:
            found = {field: clean_text(cells[at]) for field, at in places.items() if at is not None and cells[at]}
            if missing := next((field for field in required if field not in found), None):
                raise table.error(line, f"the row has no {missing}; fill it in, or delete the row")
            yield Row(f"{table.name}:{line}", found)


def _lines(path: str | os.PathLike[str], stack: ExitStack) -> Iterator[str]:
    name = clean_text(os.fspath(path))
    try:
        binary = stack.enter_context(open(path, "rb"))  # noqa: SIM115
        if binary.peek(2).startswith(GZIP_MAGIC):
            binary = cast(io.BufferedReader, stack.enter_context(gzip.GzipFile(fileobj=binary)))
        is_wide = binary.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        yield from stack.enter_context(io.TextIOWrapper(binary, "utf-16" if is_wide else "utf-8-sig"))
    except UnicodeError:
        raise TableError(f"{name}: the bytes are not UTF-8; save the file as UTF-8 text") from None
    except (OSError, EOFError, zlib.error) as error:
        raise TableError(f"{name}: {describe_failure(error)}") from None


def rows(field_map: FieldMap | None, stream: TextIO, name: str) -> Iterator[Raw]:
    """A record to a row, without its empty cells. The header is the first line that names a column of text."""
    csv.field_size_limit(max(MAX_LINE, csv.field_size_limit()))
    top = list(islice(stream, _LINES_TO_HEADER))
    if not "".join(top).strip():
        return
    wanted = {*field_map.columns("text"), *field_map.columns("title")} if field_map else {"text", "title"}
    if not (found := _header(top, wanted)):
        way_out = "name it with --field text=COLUMN" if field_map else 'call it "text"'
        cause = f"no header names a column of text; {way_out} (the file begins {top[0].strip()[:80]!r})"
        raise decoding_error(top[0], stream) or RecordError(cause)
    above, separator = found
    reader = csv.reader(chain(top[above:], stream), delimiter=separator, skipinitialspace=True, strict=True)
    header, line = None, above + 1
    while True:
        try:
            cells = next(reader, None)
        except csv.Error as error:
            cause = _BAD_QUOTES.format(error)
            if header is None:
                raise RecordError(cause) from None
            yield Raw(line, RecordError(cause))
        else:
            if cells is None:
                return
            names = [cell.strip() for cell in cells]
            if header is None:
                header = _distinct(names)
            elif any(names) and names != header:  # Joined exports repeat their header.
                yield Raw(line, decoding_error("".join(cells), stream) or _record(header, names))
        line = above + reader.line_num + 1


def _header(lines: list[str], wanted: Set[str]) -> tuple[int, str] | None:
    """How many lines are above it, and the separator. A title such as "Notes" gives way to a row of several names."""
    found = []
    for at, line in enumerate(lines):
        for separator in _SEPARATORS:
            cells = [column_key(cell).strip('"') for cell in line.split(separator) if 0 < len(cell.strip()) < 200]
            if not wanted.isdisjoint(cells):
                found.append((len(cells) == 1, at, -len(cells), _SEPARATORS.index(separator)))
    return (min(found)[1], _SEPARATORS[min(found)[3]]) if found else None


def _distinct(names: list[str]) -> list[str]:
    header = [name or f"column {number}" for number, name in enumerate(names, 1)]
    if len(set(header)) < len(header):
        twice = next(name for name in header if header.count(name) > 1)
        raise RecordError(f"two columns are called {twice!r}; rename one")
    return header


def _record(header: list[str], cells: list[str]) -> dict[str, str] | RecordError:
    if any(cells[len(header) :]):
        return RecordError(_TOO_WIDE.format(len(cells), len(header)))
    return {name: cell for name, cell in zip(header, cells, strict=False) if cell}
