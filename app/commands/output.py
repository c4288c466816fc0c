"""Prints rows as a table, CSV, TSV, JSON or JSON Lines, as they come."""

import csv
import json
import shutil
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice, zip_longest
from math import isfinite
from typing import Any

from sequela.commands.terminal import safe

Row = Mapping[str, Any]

_FORMULA_STARTS = ("=", "+", "-", "@")
_ROWS_FOR_WIDTHS = 500
_NARROWEST = 12
_WIDEST_IN_A_PIPE = 60
_GAP = "  "


def print_rows(columns: Sequence[str], rows: Iterable[Row], format: str) -> None:
    if format == "table":
        _print_table(columns, rows)
    elif format in ("csv", "tsv"):
        writer = csv.writer(sys.stdout, delimiter="," if format == "csv" else "\t", lineterminator="\n")
        writer.writerow(columns)
        writer.writerows([_spreadsheet_cell(row[column], format) for column in columns] for row in rows)
    else:
        print_objects(map(json_object, rows), format)


def print_record(record: Row, format: str) -> None:
    """One row: in a table, a line for each field, and in JSON an object rather than a list of one."""
    if format == "table":
        width = max(map(len, record))
        for name, value in record.items():
            print(f"{name.replace('_', ' '):{width}}{_GAP}{_text(value, ',')}".rstrip())
    else:
        print_rows(list(record), [record], "jsonl" if format == "json" else format)


def print_objects(objects: Iterable[bytes], format: str) -> None:
    """Serialised JSON objects, one to a line; for "json", inside an array."""
    write = sys.stdout.buffer.write
    if format == "jsonl":
        for item in objects:
            write(item + b"\n")
    else:
        write(b"[")
        for number, item in enumerate(objects):
            write((b",\n" if number else b"\n") + item)
        write(b"\n]\n")


def json_object(row: Row) -> bytes:
    # JSON has no infinity or NaN.
    values = {k: str(v) if isinstance(v, float) and not isfinite(v) else v for k, v in row.items()}
    return json.dumps(values, ensure_ascii=sys.stdout.isatty()).encode()


def _text(value: Any, thousands: str = "") -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return format(value, thousands)
    if isinstance(value, list | dict):
        return safe(json.dumps(value, ensure_ascii=False))
    return "" if value is None else safe(str(value))


def _spreadsheet_cell(value: Any, format: str) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe first. CSV keeps line breaks."""
    if not isinstance(value, str):
        return _text(value)
    text = "\n".join(map(safe, value.split("\n"))) if format == "csv" else safe(value)
    return "'" + text if text.lstrip().startswith(_FORMULA_STARTS) else text


def _print_table(columns: Sequence[str], rows: Iterable[Row]) -> None:
    remaining = ([_text(row[column]) for column in columns] for row in rows)
    first = list(islice(remaining, _ROWS_FOR_WIDTHS))
    widths = _widths([list(columns), *first])
    for cells in chain([columns, ["-" * width for width in widths]], first, remaining):
        # In a pipe a row stays on one line, for grep's sake.
        wrapped = map(_wrap, cells, widths) if sys.stdout.isatty() else ([cell] for cell in cells)
        for line in zip_longest(*wrapped, fillvalue=""):
            print(_GAP.join(map(str.ljust, line, widths)).rstrip())


def _wrap(cell: str, width: int) -> list[str]:
    return textwrap.wrap(cell, width, break_long_words=False, break_on_hyphens=False)


def _widths(rows: list[list[str]]) -> list[int]:
    """Narrow the widest columns until the table fits, but never cut a word, so that an IRI can be copied."""
    columns = list(zip(*rows, strict=True))
    widths = [max(map(len, cells)) for cells in columns]
    least = [max([_NARROWEST, *(len(word) for cell in cells for word in cell.split())]) for cells in columns]
    if not sys.stdout.isatty():
        return [min(width, max(_WIDEST_IN_A_PIPE, floor)) for width, floor in zip(widths, least, strict=True)]
    room = shutil.get_terminal_size().columns - len(_GAP) * len(widths)
    widths = [min(width, max(room, floor)) for width, floor in zip(widths, least, strict=True)]
    while sum(widths) > room and (narrowable := [i for i, width in enumerate(widths) if width > least[i]]):
        widths[max(narrowable, key=widths.__getitem__)] -= 1
    return widths
