"""Tables of events: a row for each, with its article and whatever is known of its date, place and impact."""

import os
import re
from collections.abc import Iterable, Mapping
from math import isnan
from types import MappingProxyType
from typing import NamedTuple

from sequela.extractors.readers.attention import cells
from sequela.extractors.readers.attention.places import find_places
from sequela.extractors.readers.cleaning import RecordError, clean_text
from sequela.extractors.readers.dates import DateOrder
from sequela.extractors.readers.field_map import column_key
from sequela.extractors.readers.file_dates import order_of
from sequela.extractors.readers.tables import Table, TableError, open_table

UNSORTED = "events"
"""The category of events that are given none."""

_COLUMNS = {
    "article": cells.TITLE_COLUMNS,
    "date": cells.DATE_COLUMNS,
    "year": "year",
    "month": "month",
    "category": "category categories event_type type",
    "incident": "incident",
    "text": "description summary text",
    "country": "country country_name country_code",
    "region": "state region province",
    "city": "city town",
    "place": "place location location_name",
    "lat": "lat latitude",
    "lon": "lon lng long longitude",
}
_COUNTS = re.compile("death|dead|killed|fatalit|casualt|injur|wounded")
_SIZES = re.compile("damage|cost|^area")
_SCALES = re.compile("^mag$|magnitude$|wind|pressure")
_NO_EVENT = re.compile(r"(?:(?:grand |sub)?totals?|sum):?|`{3,}", re.IGNORECASE)  # the last row of some sheets
_NO_MEASURE = re.compile("(?:description|type|unit|units|source|currency|direction)$")


class Happening(NamedTuple):
    """An event as remembering sees it: a table's row, a store's incident or only an article."""

    name: str
    categories: tuple[str, ...] = (UNSORTED,)
    date: str | None = None
    """A year, month or day."""
    article: str | None = None
    incident: str | None = None
    places: tuple[str, ...] = ()
    """IRIs in the gazetteer."""
    point: tuple[float, float] | None = None
    impact: Mapping[str, float] = MappingProxyType({})
    text: str = ""
    """What its meaning is read from, if not its name."""


def titled(article: str) -> Happening:
    return Happening(article.replace("_", " "), article=article)


def is_scale(measure: str) -> bool:
    """A magnitude, wind speed or pressure, as opposed to a toll or a cost, which spans orders of magnitude."""
    return _SCALES.search(column_key(measure)) is not None


def read_events(
    path: str | os.PathLike[str], *, impact: Iterable[str] = (), date_order: DateOrder | None = None
) -> list[Happening]:
    """`impact` names further columns of numbers. Rows of one article may differ in their category only."""
    events: dict[str, Happening] = {}
    with open_table(path, {"article": _COLUMNS["article"]}) as table:
        columns = {field: at for field, names in _COLUMNS.items() if (at := table.column(names)) is not None}
        measures = _measures(table, impact)
        rows = list(table)
        if "date" in columns:
            date_order = date_order or order_of(row[columns["date"]] for _, row in rows)
        for line, row in rows:
            fields = dict.fromkeys(_COLUMNS, "") | {field: clean_text(row[at]) for field, at in columns.items()}
            if _NO_EVENT.fullmatch(fields["article"]) and not fields["date"] + fields["year"]:
                continue
            try:
                event = _happening(fields, {name: row[at] for name, at in measures.items()}, date_order)
            except RecordError as error:
                raise table.error(line, error) from None
            earlier = events.setdefault(event.name, event)
            if earlier._replace(categories=event.categories) != event:
                raise table.error(line, f"{event.article} has an earlier row that differs; keep one of them")
            events[event.name] = event._replace(categories=tuple(dict.fromkeys(earlier.categories + event.categories)))
        if not events:
            raise TableError(f"{table.name}: it has no rows; give one for each event")
    return _spelled_alike(list(events.values()))


def _measures(table: Table, named: Iterable[str]) -> dict[str, int]:
    keys = [column_key(name) for name in table.header]
    chosen = {column_key(name): name for name in named}
    if lacking := [name for key, name in chosen.items() if key not in keys]:
        raise TableError(f"{table.name}: no column is called {lacking[0]!r}; correct --impact")
    known = [
        any(kind.search(key) for kind in (_COUNTS, _SIZES, _SCALES)) and not _NO_MEASURE.search(key) for key in keys
    ]
    return {"_".join(table.header[at].lower().split()): at for at, key in enumerate(keys) if known[at] or key in chosen}


def _happening(fields: Mapping[str, str], measures: Mapping[str, str], order: DateOrder | None) -> Happening:
    if not (article := cells.article_title(fields["article"])):
        raise RecordError("the row has no article; fill it in, or delete the row")
    numbers = {name: _measure(name, cell) for name, cell in measures.items()}
    categories = tuple(filter(None, map(str.strip, fields["category"].split("|"))))
    names = (fields[field] for field in ("country", "region", "city", "place"))
    return titled(article)._replace(
        categories=categories or (UNSORTED,),
        date=_date(fields, order),
        incident=fields["incident"] or None,
        places=find_places(*("" if cells.is_blank(name) else name for name in names)),
        point=_point(fields["lat"], fields["lon"]),
        impact={name: number for name, number in numbers.items() if not isnan(number)},
        text=fields["text"],
    )


def _measure(name: str, cell: str) -> float:
    try:
        if _COUNTS.search(column_key(name)):
            return cells.read_count(cell)
        return cells.read_measure(cell, is_small="mag" in name and is_scale(name))
    except RecordError as error:
        raise RecordError(f"in the column {name}, {error}") from None


def _date(fields: Mapping[str, str], order: DateOrder | None) -> str | None:
    """From one column, or from those of the year, month and day."""
    year, month, day = (fields[field].removesuffix(".0") for field in ("year", "month", "date"))
    if not cells.is_blank(day) and (cells.is_blank(year) or len(day) > 2):
        return cells.read_event_date(day, order)
    if (date := cells.read_event_date(year)) is None or cells.is_blank(month):
        return date
    parts = [part.zfill(2) for part in (month, day) if not cells.is_blank(part)]
    return cells.read_event_date("-".join([date, *parts]))


def _point(lat: str, lon: str) -> tuple[float, float] | None:
    north, east = (cells.read_measure(cell, is_small=True) for cell in (lat, lon))
    if abs(north) > 90 or abs(east) > 360:
        raise RecordError(f"{lat}, {lon} is no point on the globe; give the latitude and longitude in degrees")
    return None if isnan(north + east) else (north, east)


def _spelled_alike(events: list[Happening]) -> list[Happening]:
    """ "Flood" and "flood" are one category, spelled as it is first."""
    spellings: dict[str, str] = {}
    for at, event in enumerate(events):
        spelled = (spellings.setdefault(column_key(name), name) for name in event.categories)
        events[at] = event._replace(categories=tuple(dict.fromkeys(spelled)))
    return events
