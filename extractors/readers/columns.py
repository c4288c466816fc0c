"""Finds the id, date, title and text of a news record that calls them something else."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.readers.dates import AmbiguousDate
from sequela.extractors.readers.field_map import OWN_FIELDS, FieldMap, column_key


def renamed(record: Any, field_map: FieldMap, read_date: Callable[[object], object]) -> Any:
    """The record with our names for its fields; the same object if it has them already.

    A column that only has a usual name must hold the right kind of value: "published" may well be true or false.
    """
    if not isinstance(record, (dict, Mapping)) or not (plan := _plan(tuple(record), field_map)):
        return record
    fields, own = dict(record), {}
    for field, keys, displaced in plan:
        if field_map.names(field):
            own[field] = record[keys[0]] if keys else _nested(record, dict(field_map.given)[field])
            for key in keys[:1]:
                fields.pop(key, None)
            # Its namesake must not be taken for it, nor be lost.
            fields |= {f"original_{field}": fields.pop(key) for key in displaced if key in fields}
        elif usual := next((key for key in keys if key in fields and _suits(field, fields[key], read_date)), None):
            own[field] = fields.pop(usual)
    return fields | own if own else record


@lru_cache(maxsize=256)
def _plan(keys: tuple[Any, ...], field_map: FieldMap) -> tuple[tuple[str, list[str], list[str]], ...]:
    """For each field that needs it, the keys that may hold it, best first, and those that bear its own name."""
    names, plan = [key for key in keys if isinstance(key, str)], []
    taken = {column_key(column) for _, column in field_map.given}
    for field in OWN_FIELDS:
        own = [name for name in names if name.strip().lower() == field]
        found = [name for column in field_map.columns(field) for name in names if column_key(name) == column]
        if field_map.names(field) or (not own and (found := [name for name in found if column_key(name) not in taken])):
            plan.append((field, found, own))
    return tuple(plan)


def _nested(record: Mapping[str, Any], path: str) -> object:
    """The value at "headline.main"."""
    value: object = record
    for step in map(column_key, path.split(".")):
        items = value.items() if isinstance(value, Mapping) else ()
        value = next((item for key, item in items if column_key(str(key)) == step), None)
    return value


def _suits(field: str, value: object, read_date: Callable[[object], object]) -> bool:
    if field == "date":
        try:
            return read_date(value) is not None
        except RecordError as error:
            return isinstance(error, AmbiguousDate)
    return (isinstance(value, str) and bool(value.strip())) or (field == "id" and type(value) is int)
