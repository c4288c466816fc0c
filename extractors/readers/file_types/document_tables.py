"""Tables of documents: a record to a row, without its empty cells."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.readers.decoding import decoding_error
from sequela.extractors.readers.field_map import OWN_FIELDS, FieldMap
from sequela.extractors.readers.file_types.workbooks import is_workbook, read_sheets
from sequela.extractors.readers.formats import File, NotDocuments, Part, Raw
from sequela.extractors.readers.rows import LINES_TO_HEADER, TOO_WIDE, Rows, bounded_lines, find_header


def read(file: File) -> Iterator[Raw | Part]:
    """Every sheet of a workbook that has a column of text is read."""
    if not is_workbook(file.stream.peek()):
        yield from _records(bounded_lines(file.text()), file.field_map, file.encoding)
        return
    sheets, faults = read_sheets(file.stream), []
    for name, lines in sheets.items():
        try:
            records = _records(iter(lines), file.field_map, None)
        except NotDocuments as fault:
            faults.append(fault)
            continue
        if first := next(records, None):
            yield from chain([Part(name), first], records)
    if faults and len(faults) == len(sheets):
        raise faults[0]


def _records(lines: Iterator[str], field_map: FieldMap, encoding: str | None) -> Iterator[Raw]:
    top = list(islice(lines, LINES_TO_HEADER))
    if not (first := next(filter(None, map(str.strip, top)), None)):
        return iter(())
    known = {key for field in OWN_FIELDS for key in field_map.columns(field)}
    if not (header := find_header(top, {*field_map.columns("text"), *field_map.columns("title")}, known)):
        cause = f"no header names a column of text; name it with --field text=COLUMN (the file begins {first[:80]!r})"
        raise decoding_error(first, encoding) or NotDocuments(cause)
    return _under_header(Rows(chain(top[header.above :], lines), header), encoding)


def _under_header(rows: Rows, encoding: str | None) -> Iterator[Raw]:
    written, header = None, []
    for line, cells in rows:
        if written is None:
            if isinstance(cells, RecordError):
                raise cells
            written, header = cells, _distinct(cells)
        elif isinstance(cells, RecordError):
            yield Raw(line, cells)
        elif cells != written:  # Joined exports repeat their header.
            yield Raw(line, decoding_error("".join(cells), encoding) or _record(header, cells))


def _distinct(names: list[str]) -> list[str]:
    """In lower case, so that TOPIC and Topic give the same graph."""
    header = [name.lower() or f"column {number}" for number, name in enumerate(names, 1)]
    ((name, times),) = Counter(header).most_common(1)
    if times > 1:
        raise RecordError(f"two columns are called {name!r}; rename one")
    return header


def _record(header: list[str], cells: list[str]) -> dict[str, str] | RecordError:
    if any(cells[len(header) :]):
        return RecordError(TOO_WIDE.format(len(cells), len(header)))
    return {name: cell for name, cell in zip(header, cells, strict=False) if cell}
