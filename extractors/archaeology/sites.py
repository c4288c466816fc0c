"""The site that a record's fields describe."""

import re
from collections.abc import Callable
from typing import Any

from sequela.extractors.archaeology import grid
from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.readers.field_map import FieldMap, column_key
from sequela.extractors.readers.fields import canonical_json, identifier
from sequela.extractors.records import Document, Site

_TYPE = re.compile(r"(?:[^,;|\n()]|\([^()]*\))+")
_NUMBER = re.compile(r"[-+]?\d{1,9}(?:[.,]\d+)?(?:[eE][-+]?0?\d)?")
_GROUPED = re.compile(r"[0-9]{1,3}(?:[.,'\s][0-9]{3})+")
_WKT = re.compile(r"(?:SRID=([0-9]+);)?\s*(?:MULTI)?(?:POINT|LINESTRING|POLYGON)\s*Z?M?\s*\(.*\)", re.I | re.DOTALL)
_VERTEX = re.compile(r"[(,]\s*(-?[0-9]{1,9}(?:\.[0-9]+)?)\s+(-?[0-9]{1,9}(?:\.[0-9]+)?)")
_GRIDS_BY_SRID = {"27700": "british", "29902": "irish", "29903": "irish", "2157": "itm"}
_BLANKS = frozenset({"", "-", "?", "n/a", "na", "nan", "none", "null", "unknown"})


def site_of(document: Document, field_map: FieldMap) -> Site:
    """Without its terms. Raises RecordError for a bad value, unless its column was only recognised by its name."""
    row = _Row(document, field_map)
    id = row.read(lambda value: identifier(value, "site_id"), "site_id")
    lat, lon = row.point() or (None, None)
    return Site(
        id=id or document.id,
        name=row.read(_words, "name"),
        types=row.read(_types, "type") or (),
        lat=lat,
        lon=lon,
        grid_reference=row.read(_words, "grid_reference"),
        rights=row.read(_words, "rights"),
        local=id is None,
    )


class _Row:
    def __init__(self, document: Document, field_map: FieldMap) -> None:
        self._map = field_map
        self._values = {"id": document.id, "title": document.title}
        self._values |= {column_key(key): value for key, value in reversed(list(document.fields.items()))}

    def read(self, reader: Callable[..., Any], *fields: str) -> Any:
        """What the reader makes of the fields' values, or None if one is blank."""
        values = [self._value(field) for field in fields]
        try:
            return None if None in values else reader(*values)
        except RecordError:
            if any(map(self._map.names, fields)):
                raise
            return None

    def _value(self, field: str) -> Any:
        for column in self._map.columns(field):
            value = self._values.get(column)
            if value is not None and not (isinstance(value, str) and value.strip().lower() in _BLANKS):
                return value
        return None

    def point(self) -> grid.Point | None:
        """From the columns that the user named before any others, and then from the most precise kind."""
        readers: list[tuple[Callable[..., grid.Point | None], tuple[str, ...]]] = [
            (lambda lat, lon: _degrees(_number(lat), _number(lon)), ("lat", "lon")),
            (self._geometry, ("wkt",)),
            (lambda east, north: _metres(east, north, self._map.grid), ("easting", "northing")),
            (_square, ("grid_reference",)),
        ]
        readers.sort(key=lambda each: not any(map(self._map.names, each[1])))
        return next(filter(None, (self.read(reader, *fields) for reader, fields in readers)), None)

    def _geometry(self, value: object) -> grid.Point | None:
        """A point, or the middle of the box round any other shape."""
        found = _WKT.fullmatch(value.strip()) if isinstance(value, str) else None
        vertices = _VERTEX.findall(found[0]) if found else []
        if not found or not vertices or found[1] not in (None, "4326", *_GRIDS_BY_SRID):
            raise RecordError(f"the geometry {_shown(value)} cannot be read; write it like POINT (-0.54 53.23)")
        x, y = ((min(map(float, axis)) + max(map(float, axis))) / 2 for axis in zip(*vertices, strict=True))
        if found[1] == "4326" or (not found[1] and max(abs(x), abs(y)) <= 180):
            return _degrees(y, x)
        return _metres(x, y, _GRIDS_BY_SRID.get(found[1], self._map.grid))


def _words(value: object) -> str | None:
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        value = "; ".join(value)
    if isinstance(value, bool | list | dict):
        raise RecordError(f"the value {_shown(value)} is not text; make it one string")
    return " ".join(str(value).split()) or None


def _types(value: object) -> tuple[str, ...]:
    """A list, or "BROCH (IRON AGE), MIDDEN"."""
    types = (each.strip() for each in _TYPE.findall(_words(value) or ""))
    return tuple(dict.fromkeys(each for each in types if each.lower() not in _BLANKS))


def _number(value: object) -> float:
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e9:
        return value
    if not isinstance(value, str) or not _NUMBER.fullmatch(written := value.strip().replace("\u2212", "-")):
        raise RecordError(f"the coordinate {_shown(value)} is not a number; write it like 53.23 or 497225")
    return float(written.replace(",", "."))


def _degrees(lat: float, lon: float) -> grid.Point | None:
    if abs(lat) > 90 or abs(lon) > 180:
        raise RecordError(f"latitude {lat:g} and longitude {lon:g} are not on the globe; map metres as easting")
    return (round(float(lat), 6), round(float(lon), 6)) if lat or lon else None


def _metres(easting: object, northing: object, name: str) -> grid.Point | None:
    # No site lies within a kilometre of a grid's edge, so "497,225" has a separator of thousands.
    east, north = (
        _number(re.sub(r"[^0-9]", "", each) if isinstance(each, str) and _GROUPED.fullmatch(each.strip()) else each)
        for each in (easting, northing)
    )
    point = grid.from_easting_northing(east, north, name) if min(east, north) >= 1000 else None
    if point is None and (east or north):
        raise RecordError(f"easting {east:.0f} and northing {north:.0f} are off the {name} grid; try --field grid=NAME")
    return point


def _square(value: object) -> grid.Point:
    if not isinstance(value, str) or not (point := grid.locate(value)):
        raise RecordError(f"the grid reference {_shown(value)} cannot be read; write it like NT 2515 7350")
    return point


def _shown(value: object) -> str:
    return canonical_json(value)[:40]
