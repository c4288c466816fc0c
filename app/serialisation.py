"""An extraction as the JSON that `sequela extract` prints."""

from typing import Any

import orjson

from sequela.extractors.readers.fields import canonical_json
from sequela.extractors.records import Argument, Event, Extraction, Span


def to_json(extraction: Extraction) -> bytes:
    """One JSON object, as UTF-8. Keys that do not apply are left out; offsets count code points of its "text"."""
    document = extraction.document
    text = document.text
    record: dict[str, Any] = {"id": document.id, "collection": document.collection}
    if document.date:
        record["date"] = document.date
    if document.title:
        record["title"] = document.title
    record["text"] = text
    if document.fields:
        record["fields"] = orjson.Fragment(canonical_json(document.fields))  # orjson refuses integers past 64 bits
    record["entities"] = [{**_span(entity.span, text), "label": entity.label} for entity in extraction.entities]
    record["events"] = [_event(event, text) for event in extraction.events]
    return orjson.dumps(record)


def _span(span: Span, text: str) -> dict[str, Any]:
    start, end = span
    return {"start": start, "end": end, "text": text[start:end]}


def _event(event: Event, text: str) -> dict[str, Any]:
    record: dict[str, Any] = {"trigger": _span(event.trigger, text), "action": event.action}
    if event.verb_class:
        record["class"] = event.verb_class
    if event.event_type:
        record["type"] = event.event_type
    record["nominal"] = event.nominal
    record["status"] = event.status
    if event.according_to:
        record["according_to"] = _span(event.according_to, text)
    record["confidence"] = round(float(event.confidence), 3)
    record["sentence"] = {"start": event.sentence.start, "end": event.sentence.end}
    record["arguments"] = [_argument(argument, text) for argument in event.arguments]
    return record


def _argument(argument: Argument, text: str) -> dict[str, Any]:
    record = _span(argument.span, text)
    record["head"] = _span(argument.head, text)
    record["core"] = _span(argument.core, text)
    record["concept"] = argument.concept
    record["propbank"] = argument.propbank
    if argument.role:
        record["role"] = argument.role
    if argument.slot:
        record["slot"] = argument.slot
    if argument.attributes:
        record["attributes"] = [_span(attribute, text) for attribute in argument.attributes]
    if quantity := argument.quantity:
        known = {"value": _fit(quantity.value), "bound": quantity.bound}
        record["quantity"] = _span(quantity.span, text) | {k: v for k, v in known.items() if v is not None}
    if argument.entity:
        record["entity"] = {**_span(argument.entity.span, text), "label": argument.entity.label}
    if argument.event:
        record["event"] = _span(argument.event, text)
    return record


def _fit(number: int | float | None) -> object:
    return orjson.Fragment(str(number)) if isinstance(number, int) and abs(number) >= 2**63 else number
