"""Annotations in JSON Lines: a passage to a line, with its `text`, `entities` and `events`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sequela.extractors.archaeology.annotations.passages import (
    AnnotationError,
    Draft,
    Fault,
    Passage,
    Scheme,
    status_named,
)
from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.readers.formats import json_lines
from sequela.extractors.records import Span

IMPLIED_SLOT = "site"
"""What `extract` gives to the record's own site, which is not in the text."""


def read_json_lines(path: Path, scheme: Scheme) -> Iterator[Passage]:
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as stream:
        for line, value, _ in json_lines(stream, path.name):
            try:
                if isinstance(value, RecordError):
                    raise Fault("the bytes are not UTF-8; save the file so" if "--encoding" in str(value) else value)
                yield passage_of(value, scheme, f"{path.name}:{line}")
            except Fault as fault:
                raise AnnotationError(f"{path}, line {line}: {fault}") from None


def passage_of(row: object, scheme: Scheme, default_id: str = "") -> Passage:
    if not isinstance(row, dict) or not isinstance(row.get("text"), str):
        raise Fault('there is no "text"; write each line as an object with "text", "entities" and "events"')
    if "entities" not in row:
        raise Fault('there is no "entities"; for a passage that has none, give an empty list')
    draft = Draft(row["text"], scheme)
    for entity in _objects(row, "entities"):
        draft.entity(_span(draft, entity), entity.get("label"))
    for given in _objects(row, "events"):
        if not isinstance(given.get("trigger"), dict):
            raise Fault('an event has no "trigger"; give it as an object with "start" and "end"')
        event = draft.event(_span(draft, given["trigger"]), given.get("kind"))
        event.status = status_named(given.get("status") or "happened")
        for key, value in given.items():
            if key == "arguments":
                for argument in _objects(given, key):
                    if argument.get("slot") != IMPLIED_SLOT or IMPLIED_SLOT in scheme.slots | scheme.new:
                        draft.link(event, argument.get("slot"), _span(draft, argument))
            elif key in scheme.slots or key in scheme.new or _holds_spans(value):
                for filler in _objects(given, key):
                    draft.link(event, key, _span(draft, filler))
    return draft.passage(str(row.get("id", default_id)))


def _holds_spans(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) and "start" in item for item in value)


def _objects(row: dict[str, Any], key: str) -> list[dict[str, Any]]:
    value = row.get(key) or []
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise Fault(f'"{key}" is not a list of objects; write it as [{{...}}, {{...}}]')
    return value


def _span(draft: Draft, given: dict[str, Any]) -> Span:
    return draft.span(given.get("start"), given.get("end"), given.get("text"))
