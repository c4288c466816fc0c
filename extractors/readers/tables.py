"""Tables of anything but documents, as CSV, TSV or a workbook, however they were saved."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from typing import NamedTuple

from sequela.extractors.readers.cleaning import RecordError, clean_text
from sequela.extractors.readers.decoding import UNDECODED, open_text
from sequela.extractors.readers.field_map import column_key
from sequela.extractors.readers.file_types.workbooks import is_workbook, read_sheets
from sequela.extractors.readers.limits import MAX_LINE
from sequela.extractors.readers.rows import (
    LINES_TO_HEADER,
    SEPARATORS,
    TOO_WIDE,
    Header,
    Rows,
    bounded_lines,
    find_header,
    keys_of,
)
from sequela.extractors.readers.unpacking import FAILURES, Unpacker, describe_failure, plain_name
from sequela.ontology.errors import SequelaError

SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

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
        self.name = name
        top = list(islice(lines, LINES_TO_HEADER))
        first = next((at for at, line in enumerate(top) if line.strip(f'{SEPARATORS} "\r\n')), None)
        if first is None:
            raise TableError(f"{name}: there is nothing in it; give a header and rows")
        header = find_header(top, keys_of(required)) or Header(first, max(SEPARATORS, key=top[first].count))
        self._rows = Rows(chain(top[header.above :], lines), header)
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
                    raise self.error(line, TOO_WIDE.format(len(cells), width))
                cells = (cells + [""] * width)[:width]
            if cells != header:
                yield line, cells

    def untidied(self) -> Iterator[list[str]]:
        """Quicker, but with no line numbers and no mending. An odd row may raise csv.Error or RecordError."""
        return self._rows.untidied()

    def error(self, line: int, cause: object) -> TableError:
        return TableError(f"{self.name}:{line}: {cause}")

    def _filled_rows(self) -> Iterator[tuple[int, list[str]]]:
        try:
            for line, cells in self._rows:
                if isinstance(cells, RecordError):
                    raise self.error(line, cells)
                yield line, cells
        except RecordError as error:
            raise TableError(f"{self.name}: {error}") from None


def is_table(name: str) -> bool:
    return plain_name(name).lower().endswith(SUFFIXES)


@contextmanager
def open_lines(
    path: str | os.PathLike[str], required: Columns | None = None, longest: int = MAX_LINE
) -> Iterator[Iterator[str]]:
    """The lines of a file, compressed or not. A failed read raises TableError.

    Of a workbook it gives, as CSV, the rows of the sheet that has the required columns, or else of the first.
    """
    with ExitStack() as stack:
        yield _lines(path, required or {}, longest, stack)


@contextmanager
def open_table(path: str | os.PathLike[str], required: Columns | None = None) -> Iterator[Table]:
    """The header is the first line that names a required column, so a title may be above it; or else the first line."""
    with open_lines(path, required) as lines:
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


def _lines(path: str | os.PathLike[str], required: Columns, longest: int, stack: ExitStack) -> Iterator[str]:
    name, unpacker = clean_text(os.fspath(path)), Unpacker()
    try:
        stream, _ = unpacker.decompress(unpacker.open(stack.enter_context(open(path, "rb"))))  # noqa: SIM115
        if is_workbook(stream.peek()):
            yield from _sheet(read_sheets(stream), required)
            return
        for line in bounded_lines(open_text(stream), longest):
            if not line.isascii() and UNDECODED.search(line):
                raise UnicodeError
            yield line
    except UnicodeError:
        raise TableError(f"{name}: the bytes are not UTF-8; save the file as UTF-8 text") from None
    except FAILURES as error:
        raise TableError(f"{name}: {describe_failure(error)}") from None


def _sheet(sheets: dict[str, list[str]], required: Columns) -> list[str]:
    fitting = [
        name
        for name, lines in sheets.items()
        if required and all(find_header(lines[:LINES_TO_HEADER], keys_of({"": each})) for each in required.values())
    ]
    if len(fitting) > 1:
        raise RecordError(f"the sheets {fitting[0]!r} and {fitting[1]!r} both fit; save each in a file of its own")
    return sheets[fitting[0]] if fitting else next(iter(sheets.values()), [])
