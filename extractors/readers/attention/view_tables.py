"""Tables of views: a row for each count, for each day (the Pageviews tool) or for each article (Massviews)."""

import csv
from array import array
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from typing import TypeVar

import numpy as np

from sequela.extractors.readers.attention.cells import DATE_COLUMNS, TITLE_COLUMNS, article_title, read_count, read_day
from sequela.extractors.readers.attention.series import Collector
from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.readers.dates import AmbiguousDate, DateOrder
from sequela.extractors.readers.file_dates import order_of
from sequela.extractors.readers.tables import Table, TableError, open_table

_COUNT_COLUMNS = "views pageviews view_count count counts"
_REQUIRED = {"date or the article": f"{DATE_COLUMNS} {TITLE_COLUMNS}"}
_MOST_REMEMBERED = 500_000

_Value = TypeVar("_Value")
_Counts = dict[str, tuple["array[int]", "array[float]"]]


class _Cells(dict[str, _Value]):
    """Reads each distinct cell once: millions of rows hold a few thousand days, titles and counts."""

    def __init__(self, read: Callable[[str], _Value]) -> None:
        self._read = read

    def __missing__(self, cell: str) -> _Value:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        value = self[cell] = self._read(cell.strip())
        return value


def read_view_table(path: str, into: Collector, order: DateOrder | None) -> None:
    days, counts = _Cells(_day_reader(path, order)), _Cells(read_count)
    with open_table(path, _REQUIRED) as table:
        title, date = table.column(TITLE_COLUMNS), table.column(DATE_COLUMNS)
        if title is None:
            _read_days(table, date or 0, days, counts, into)
        elif date is None:
            _read_articles(table, title, days, counts, into)
        elif (count := table.column(_COUNT_COLUMNS)) is not None:
            gather = partial(_gather, (title, date, count, len(table.header)), days, counts)
            for article, (its_days, its_counts) in _read_counts(path, table, gather).items():
                into.add(table.name, article, its_days, its_counts)
        else:
            raise TableError(f"{table.name}: no column holds the views; call one 'views'")


def _day_reader(path: str, order: DateOrder | None) -> Callable[[str], int]:
    """Only when a date has two readings is the file gone through for one that settles it."""

    @cache
    def order_shown() -> DateOrder | None:
        with open_table(path, _REQUIRED) as table:
            at = table.column(DATE_COLUMNS)
            return order_of(table.header if at is None else (cells[at] for _, cells in table))

    def read(cell: str) -> int:
        try:
            return read_day(cell, order)
        except AmbiguousDate:
            return read_day(cell, order_shown())

    return read


def _read_counts(path: str, table: Table, gather: Callable[[Iterable[list[str]]], _Counts]) -> _Counts:
    """At the first odd row it starts again with care, to pass over that row or to name its line."""
    with suppress(RecordError, csv.Error):
        return gather(table.untidied())
    with open_table(path, _REQUIRED) as again:
        line = 0
        try:
            return gather(row[1] for row in again if (line := row[0]))
        except RecordError as error:
            raise again.error(line, error) from None


def _gather(columns: tuple[int, ...], days: _Cells[int], counts: _Cells[float], rows: Iterable[list[str]]) -> _Counts:
    found: _Counts = {}
    lists = _Cells(lambda cell: found.setdefault(_title(cell), (array("i"), array("f"))))
    title, date, count, width = columns
    for cells in rows:
        if len(cells) != width:
            raise RecordError("the row and the header differ in length")
        its_days, its_counts = lists[cells[title]]
        its_days.append(days[cells[date]])
        its_counts.append(counts[cells[count]])
    return found


def _read_days(table: Table, date: int, days: _Cells[int], counts: _Cells[float], into: Collector) -> None:
    columns = [at for at, name in enumerate(table.header) if name and at != date]
    if len(columns) <= 2 and table.column(_COUNT_COLUMNS) is not None:
        raise TableError(f"{table.name}: no column names the article; add one called 'article'")
    read, rows = [], []
    for line, cells in table:
        try:
            read.append(days[cells[date]])
            rows.append(np.array([counts[cells[at]] for at in columns], np.float32))
        except RecordError as error:
            raise table.error(line, error) from None
    for at, column in zip(columns, np.array(rows).reshape(len(rows), len(columns)).T, strict=True):
        into.add(table.name, article_title(table.header[at]), read, column)


def _read_articles(table: Table, title: int, days: _Cells[int], counts: _Cells[float], into: Collector) -> None:
    columns = [at for at, name in enumerate(table.header) if at != title and any(map(str.isdigit, name))]
    if not columns:
        raise TableError(f"{table.name}: no column holds the date; call one 'date', or give a column for each day")
    try:
        read = np.array([days[table.header[at]] for at in columns], np.int32)
    except RecordError as error:
        raise TableError(f"{table.name}: in the header, {error}") from None
    for line, cells in table:
        try:
            into.add(table.name, _title(cells[title]), read, [counts[cells[at]] for at in columns])
        except RecordError as error:
            raise table.error(line, error) from None


def _title(cell: str) -> str:
    if not (title := article_title(cell)):
        raise RecordError("the row has no article; fill it in, or delete the row")
    return title
