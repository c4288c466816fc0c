"""CSV and TSV, as databases and spreadsheets export them."""

import csv
from collections.abc import Iterator, Set
from itertools import chain, islice
from typing import TextIO

from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.readers.field_map import FieldMap, column_key
from sequela.extractors.readers.formats import MAX_LINE, Raw, decoding_error

SUFFIXES = (".csv", ".tsv")

_SEPARATORS = ",;\t|"
_LINES_TO_HEADER = 20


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
            cause = f"the row is not valid CSV ({error}); close each quotation mark, and double those inside a cell"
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
        cause = f"the row has {len(cells)} cells and the header {len(header)}; quote each cell that holds a separator"
        return RecordError(cause)
    return {name: cell for name, cell in zip(header, cells, strict=False) if cell}
