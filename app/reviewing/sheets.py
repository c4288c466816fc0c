"""A queue as a spreadsheet, and the decisions in one that comes back.

What was found is in columns that are only read by people, and corrections go in empty ones. So nothing that a
spreadsheet does to cells that nobody touched can pass for a correction.
"""

import csv
import io
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

from sequela.commands.output import spreadsheet_cell
from sequela.commands.terminal import safe
from sequela.extractors.readers.cleaning import clean_text
from sequela.extractors.readers.file_dates import order_of
from sequela.extractors.readers.tables import open_table
from sequela.graph.atomic import replacing
from sequela.graph.names import Names
from sequela.graph.review.decisions import Verdict
from sequela.graph.review.reading import NEWS_SLOTS, RECORD_SLOTS
from sequela.reviewing.queue import ReviewItem
from sequela.reviewing.requests import Request, ReviewError, phrases_in, plain_date, short

SUFFIXES = (".csv", ".xlsx")

_FIELDS = ("status", "class", "type", "kind", "action", "when", "direction", "to")
_SLOTS = (*NEWS_SLOTS, *RECORD_SLOTS, "site")
_OWN_SLOT = "slot:"
_CORRECTIONS = {
    ("event", "news"): {"status", "class", "type", "action", "when", *NEWS_SLOTS},
    ("event", "archaeology"): {"status", "kind", "when", *RECORD_SLOTS, "site"},
    **{("edge", domain): {"status", "kind", "direction"} for domain in ("news", "archaeology")},
    **{("link", domain): {"to"} for domain in ("news", "archaeology")},
}
_VERDICTS: Mapping[Verdict, str] = {
    "accept": "accept accepted a yes y ok",
    "reject": "reject rejected r no n",
    "correct": "correct c",
    "merge": "merge",
    "split": "split",
}
_WIDTHS = {"sentence": 70, "found": 50, "words": 18, "note": 25, "item": 40, "link": 30, "to": 25}
_GUARDED = re.compile(r"^'(?=\s*[=+@-])")
_EXCEL_ROWS = 1_048_575


def write_sheet(path: Path, items: Sequence[ReviewItem], names: Names) -> None:
    wanted = {name for item in items for name in _CORRECTIONS[item.what, item.domain]}
    corrections = [name for name in (*_FIELDS, *_SLOTS) if name in wanted]
    header = ["what", "confidence", "words", "sentence", "found", "decision", *corrections, "note", "item", "link"]
    filled = (
        item._asdict() | {"item": short(item.iri, names), "link": item.link and short(item.link, names)}
        for item in items
    )
    rows = ([row.get(name) for name in header] for row in filled)
    if path.suffix.lower() == ".xlsx" and len(items) > _EXCEL_ROWS:
        raise ReviewError(f"a workbook holds {_EXCEL_ROWS:,} rows at most; give a smaller --limit, or a .csv file")
    with replacing(path) as stream:
        (_write_workbook if path.suffix.lower() == ".xlsx" else _write_csv)(stream, header, rows)


def _write_csv(stream: BinaryIO, header: list[str], rows: Iterator[list[object]]) -> None:
    # Excel takes a file for UTF-8 only if it has the mark.
    text = io.TextIOWrapper(stream, "utf-8-sig", newline="")
    csv.writer(text).writerows([header, *([spreadsheet_cell(value, "csv") for value in row] for row in rows)])
    text.detach()


def _write_workbook(stream: BinaryIO, header: list[str], rows: Iterator[list[object]]) -> None:
    from xlsxwriter import Workbook

    options = {"strings_to_formulas": False, "strings_to_urls": False, "constant_memory": True}
    with Workbook(stream, options) as book:
        sheet = book.add_worksheet("review")
        # The format "@" keeps what is typed as text, be it 1968-9 or =.
        text, rating = (
            book.add_format({"num_format": each, "text_wrap": True, "valign": "top"}) for each in ("@", "0.00")
        )
        for at, name in enumerate(header):
            sheet.set_column(at, at, _WIDTHS.get(name, 12), rating if name == "confidence" else text)
        sheet.write_row(0, 0, header, book.add_format({"bold": True, "bottom": 1}))
        sheet.freeze_panes(1, 0)
        last = 0
        for last, row in enumerate(rows, 1):
            for at, value in enumerate(row):
                if value is not None:
                    (sheet.write_string if isinstance(value, str) else sheet.write)(
                        last, at, safe(value) if isinstance(value, str) else value
                    )
        sheet.autofilter(0, 0, last, len(header) - 1)
        at = header.index("decision")
        sheet.data_validation(
            1, at, max(last, 1), at, {"validate": "list", "source": [*_VERDICTS], "show_error": False}
        )


def read_sheet(path: str | os.PathLike[str]) -> tuple[list[Request], list[str], int]:
    """The requests, a message for each row that makes none, and how many rows were left blank."""
    requests, faults, blank = [], [], 0
    with open_table(path, {"item": "item", "decision": "decision"}) as table:
        places = {
            name: table.column(name)
            for name in (*_FIELDS, *_SLOTS, "item", "decision", "link", "sentence", "note", "by")
        }
        places |= {name: at for at, name in enumerate(table.header) if name.startswith(_OWN_SLOT)}
        rows, dates = list(table), places["when"]
        order = None if dates is None else order_of(row[dates] for _, row in rows)
        for line, row in rows:
            cells = {
                name: _GUARDED.sub("", clean_text(row[at])).strip() for name, at in places.items() if at is not None
            }
            try:
                cells["when"] = plain_date(cells.get("when", ""), order)
                request = _request({name: cell for name, cell in cells.items() if cell}, f"{table.name}:{line}")
            except ReviewError as error:
                faults.append(f"{table.name}:{line}: {error}")
            else:
                blank += request is None
                requests += [request] if request else []
    return requests, faults, blank


def _request(cells: Mapping[str, str], where: str) -> Request | None:
    fields = {name: cells[name] for name in _FIELDS if name in cells}
    slots = {
        name.removeprefix(_OWN_SLOT): phrases_in(cell)
        for name, cell in cells.items()
        if name in _SLOTS or name.startswith(_OWN_SLOT)
    }
    word = cells.get("decision", "correct" if fields or slots else "skip").lower()
    if word == "skip":
        return None
    verdict = next((verdict for verdict, words in _VERDICTS.items() if word in words.split()), None)
    if verdict is None:
        raise ReviewError(f"the decision {cells['decision']!r} is unknown; write accept, reject or correct, or nothing")
    if "item" not in cells:
        raise ReviewError("the row has no item; put back its IRI, or clear the row")
    verdict = "correct" if verdict == "accept" and (fields or slots) else verdict
    link, note, by, seen = (cells.get(name, "") for name in ("link", "note", "by", "sentence"))
    return Request(verdict, cells["item"], fields, slots, link, note=note, by=by, seen=seen, where=where)
