"""Finds the header among a table's first lines, and splits the rest into cells."""

import csv
from collections.abc import Iterator, Mapping, Set
from functools import partial
from typing import NamedTuple, TextIO

from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.readers.field_map import column_key
from sequela.extractors.readers.limits import MAX_LINE

SEPARATORS = ",;\t|"
LINES_TO_HEADER = 20
TOO_WIDE = "the row has {} cells and the header {}; quote each cell that holds a separator"
BAD_QUOTES = "the row is not valid CSV ({}); close each quotation mark, and double those inside a cell"

_TOO_LONG = "a line or row is past the limit of {:,} characters; split it, or close its quotation mark"
_MAX_COLUMNS = 50_000


class Header(NamedTuple):
    above: int
    """How many lines are above it."""
    separator: str


def find_header(lines: list[str], needed: Set[str], others: Set[str] = frozenset()) -> Header | None:
    """The first line that has a needed name and the most known ones. A title such as "Notes" gives way to a row."""
    found = []
    for at, line in enumerate(lines):
        for rank, separator in enumerate(SEPARATORS):
            cells = [cell for cell in line.split(separator, _MAX_COLUMNS) if 0 < len(cell.strip()) < 200]
            keys = {column_key(cell).strip('"') for cell in cells} - {""}
            if not needed.isdisjoint(keys):
                found.append((len(keys) == 1, -len(keys & others), at, -len(cells), rank))
    return Header(min(found)[2], SEPARATORS[min(found)[4]]) if found else None


def keys_of(columns: Mapping[str, str]) -> set[str]:
    return {column_key(name) for names in columns.values() for name in names.split()}


def bounded_lines(stream: TextIO, longest: int = MAX_LINE) -> Iterator[str]:
    for line in iter(partial(stream.readline, longest), ""):
        if len(line) == longest:
            raise RecordError(_TOO_LONG.format(longest))
        yield line


class Rows:
    """The rows from the header on. Blank ones are left out."""

    def __init__(self, lines: Iterator[str], header: Header) -> None:
        csv.field_size_limit(max(MAX_LINE, csv.field_size_limit()))
        self._above = header.above
        self._size = 0
        self._reader = csv.reader(self._counted(lines), delimiter=header.separator, skipinitialspace=True, strict=True)

    def __iter__(self) -> Iterator[tuple[int, list[str] | RecordError]]:
        """Each one's first line, and its stripped cells or what is wrong with it."""
        reader, strip = self._reader, str.strip
        while True:
            line, self._size = self._above + reader.line_num + 1, 0
            try:
                if (row := next(reader, None)) is None:
                    return
            except csv.Error as error:
                yield line, RecordError(BAD_QUOTES.format(error))
            else:
                if any(cells := [*map(strip, row)]):
                    if cells[0].startswith("\ufeff"):  # left by joining files with `cat`
                        cells[0] = cells[0].strip('\ufeff"')
                    yield line, cells

    def untidied(self) -> Iterator[list[str]]:
        """Twice as quick, but with no line numbers and no stripping. A bad row raises csv.Error."""
        for row in self._reader:
            self._size = 0
            if row:
                yield row

    def _counted(self, lines: Iterator[str]) -> Iterator[str]:
        for line in lines:
            self._size += len(line)
            if self._size > MAX_LINE:
                raise RecordError(_TOO_LONG.format(MAX_LINE))
            yield line
