"""Prints rows as a table, CSV, TSV, JSON or JSON Lines, as they come."""

import csv
import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from math import isfinite
from typing import Any

from sequela.commands.table import print_table
from sequela.commands.terminal import safe

Row = Mapping[str, Any]

_FORMULA_STARTS = ("=", "+", "-", "@")


def print_rows(columns: Sequence[str], rows: Iterable[Row], format: str) -> None:
    if format == "table":
        print_table(columns, ([_text(row[column]) for column in columns] for row in rows))
    elif format in ("csv", "tsv"):
        writer = csv.writer(sys.stdout, delimiter="," if format == "csv" else "\t", lineterminator="\n")
        writer.writerow(columns)
        writer.writerows([spreadsheet_cell(row[column], format) for column in columns] for row in rows)
    else:
        print_objects(map(json_object, rows), format)


def print_record(record: Row, format: str) -> None:
    """One row: in a table, a line for each field, and in JSON an object rather than a list of one."""
    if format == "table":
        width = max(map(len, record))
        for name, value in record.items():
            print(f"{name.replace('_', ' '):{width}}  {_text(value, ',')}".rstrip())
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


def spreadsheet_cell(value: Any, format: str) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe first. CSV keeps line breaks."""
    if not isinstance(value, str):
        return _text(value)
    text = "\n".join(map(safe, value.split("\n"))) if format == "csv" else safe(value)
    return "'" + text if text.lstrip().startswith(_FORMULA_STARTS) else text
