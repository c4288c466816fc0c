"""Which columns hold a record's id and text and, for a site, its id, name, type, position and rights."""

import json
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from sequela.ontology.errors import SequelaError

FieldMapSource = Mapping[str, str] | str | os.PathLike[str]
"""A column's name for each field, or a TOML or JSON file of those."""

FieldMaps = FieldMapSource | Iterable[FieldMapSource]

OWN_FIELDS = ("id", "date", "title", "text")
GRIDS = ("british", "irish", "itm")

_USUAL_COLUMNS = {
    "id": "id record_id",
    "date": "date",
    "title": "title",
    "text": "text description notes note summary",
    "site_id": "site_id site_number monument_id mon_uid canmore_id numlink prn smr_no smr_number her_number",
    "name": "site_name monument_name name",
    "type": "site_type site_types monument_type monument_types mon_type classification type",
    "lat": "lat latitude",
    "lon": "lon lng long longitude",
    "wkt": "wkt geometry",
    "easting": "easting eastings",
    "northing": "northing northings",
    "grid_reference": "grid_reference grid_ref ngr os_grid_ref",
    "rights": "rights licence license copyright",
}
_NEWS_COLUMNS = {
    "id": "id doc_id document_id article_id record_id news_id guid uuid",
    "date": "date published published_at published_on published_date publish_date publication_date pub_date "
    "date_published date_publish web_publication_date datetime timestamp created_at",
    "title": "title headline heading web_title",
    "text": "text body body_text article_text article_body full_text main_text content content_text article "
    "description summary abstract",
}
_SPACING = re.compile(r"[\s_-]+")


class FieldMap(NamedTuple):
    given: tuple[tuple[str, str], ...] = ()
    """The user's fields and columns, in order of field. An empty column says that none holds the field."""
    grid: str = GRIDS[0]
    """That of eastings and northings."""

    def columns(self, field: str) -> tuple[str, ...]:
        """The keys of the columns that may hold it, best first."""
        return _columns(self)[field]

    def names(self, field: str) -> bool:
        return any(field == each for each, _ in self.given)

    def over(self, other: "FieldMap") -> "FieldMap":
        """With the other's entries for the fields that this one does not name."""
        return self._replace(given=tuple(sorted((dict(other.given) | dict(self.given)).items())))

    @property
    def is_for_news(self) -> bool:
        return False


class _NewsMap(FieldMap):
    def columns(self, field: str) -> tuple[str, ...]:
        column = dict(self.given).get(field)
        return _NEWS_KEYS[field] if column is None else (column_key(column),) if column else ()

    @property
    def is_for_news(self) -> bool:
        return True


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """The same for "Site Name", "site_name" and "SITENAME"."""
    return _SPACING.sub("", name).casefold()


_NEWS_KEYS = {field: tuple(map(column_key, names.split())) for field, names in _NEWS_COLUMNS.items()}


@lru_cache(maxsize=8)
def _columns(field_map: FieldMap) -> dict[str, tuple[str, ...]]:
    given = {field: (column_key(column),) if column else () for field, column in field_map.given}
    # A column that the user has explained is not taken for anything else.
    taken = {key for field, keys in given.items() if field not in OWN_FIELDS for key in keys}
    usual = {field: map(column_key, names.split()) for field, names in _USUAL_COLUMNS.items()}
    return {
        field: tuple(key for key in keys if key not in taken or key == field) for field, keys in usual.items()
    } | given


def read_news_map(sources: FieldMaps | None) -> FieldMap:
    given = read_field_map(sources).given
    if other := next((field for field, _ in given if field not in OWN_FIELDS), None):
        raise SequelaError(f"the field {other!r} is for site records; add --domain archaeology")
    return _NewsMap(given)


def read_field_map(sources: FieldMaps | None) -> FieldMap:
    """Of several sources, the later wins."""
    several = [sources] if isinstance(sources, str | os.PathLike | Mapping) else sources or ()
    entries: dict[str, str] = {}
    for source in several:
        if isinstance(source, Mapping):
            entries |= _checked(source, "the field map")
        else:
            entries |= _checked(_read_file(Path(source)), os.fspath(source))
    grid = entries.pop("grid", GRIDS[0]).lower()
    if grid not in GRIDS:
        raise SequelaError(f"the field map: {grid!r} is not a grid; use {', '.join(GRIDS)}")
    return FieldMap(tuple(sorted(entries.items())), grid)


def _checked(entries: object, where: str) -> dict[str, str]:
    if not isinstance(entries, Mapping):
        raise SequelaError(f'{where}: this is not a field map; write it like {{"site_id": "PRN"}}')
    fields = {column_key(field): field for field in (*_USUAL_COLUMNS, "grid")}
    checked = {}
    for field, column in entries.items():
        # "site_name", "latitude" and the like are plain enough as names of fields.
        key = column_key(str(field))
        known = fields.get(key) or next((each for each in _USUAL_COLUMNS if key in FieldMap().columns(each)), None)
        if known is None:
            raise SequelaError(f"{where}: {field!r} is not a field; use {', '.join(fields.values())}")
        if not isinstance(column, str):
            raise SequelaError(f"{where}: {field!r} is {column!r}; give the name of one column, in quotes")
        checked[known] = column.strip()
    return checked


def _read_file(path: Path) -> object:
    is_json = path.suffix.lower() == ".json"
    try:
        text = path.read_text("utf-8-sig")
        return json.loads(text) if is_json else tomllib.loads(text)
    except OSError as error:
        raise SequelaError(f"{path}: the field map cannot be read ({error.strerror}); check the path") from None
    except ValueError as error:
        form, example = ("JSON", '{"site_id": "PRN"}') if is_json else ("TOML", 'site_id = "PRN"')
        raise SequelaError(f"{path}: not {form} in UTF-8 ({error}); write it like {example}") from None
