"""Excel and OpenDocument workbooks. Their sheets become CSV, so that every table is read by the same rules."""

import io
import re
from datetime import datetime
from typing import BinaryIO

from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.readers.limits import MAX_BINARY, MEGABYTE

_START = re.compile(
    rb"\xd0\xcf\x11\xe0|(?=PK).*?PK\x03\x04.{26}(?:xl/|\[Content_Types\]|mimetype.{0,60}opendocument\.spreadsheet)",
    re.DOTALL,
)


def is_workbook(head: bytes) -> bool:
    return _START.match(head) is not None


def read_sheets(stream: BinaryIO) -> dict[str, list[str]]:
    """The visible sheets that hold something. Each row is one string, so that its number is its line's."""
    from sequela.extractors.readers.contained import parse_contained

    return parse_contained(_parse, stream, "the workbook")


def _parse(data: bytes) -> dict[str, list[str]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book, sheets, size = CalamineWorkbook.from_filelike(io.BytesIO(data)), {}, 0
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
        if sheet.start is None:
            continue
        lines = sheets[about.name] = list[str]()
        for row in sheet.iter_rows():
            lines.append(",".join(map(_written, row)) + "\n")
            if (size := size + len(lines[-1])) > 2 * MAX_BINARY:  # Cells may all point to one long string.
                raise RecordError(f"its text is past the limit of {2 * MAX_BINARY // MEGABYTE} MB; split it")
    return sheets


def _written(value: object) -> str:
    if isinstance(value, str):
        return '"' + value.replace("\r\n", "\n").replace('"', '""') + '"' if value else ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):  # Excel keeps 15 digits, and writes 7 as 7.0.
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, datetime):
        return value.isoformat().removesuffix("T00:00:00")
    return f'"{value}"'
