"""An extraction as the JSON that `sequela extract` prints."""

from functools import lru_cache
from typing import Any

import orjson

from sequela.extractors.readers.fields import canonical_json
from sequela.extractors.records import (
    Argument,
    Document,
    Entity,
    Event,
    Extraction,
    Link,
    Referent,
    Site,
    Span,
    Term,
    Time,
)
from sequela.graph.names import DEFAULT_BASE, Names

_names = lru_cache(maxsize=1)(Names)


def to_json(extraction: Extraction, base: str = DEFAULT_BASE) -> bytes:
    """One JSON object, as UTF-8. Keys that do not apply are left out; offsets count code points of its "text".

    Entities have the IRIs that a store with this `base` would give them.
    """
    document = extraction.document
    parts = _Parts(document, _names(base))
    record: dict[str, Any] = {"id": document.id, "collection": document.collection}
    if document.date:
        record["date"] = document.date
    if document.title:
        record["title"] = document.title
    record["text"] = document.text
    if document.fields:
        record["fields"] = orjson.Fragment(canonical_json(document.fields))  # orjson refuses integers past 64 bits
    if extraction.site:
        record["site"] = _site(extraction.site)
    if extraction.dateline:
        record["dateline"] = parts.referent(extraction.dateline)
    if extraction.main_event:
        record["main_event"] = parts.span(extraction.main_event)
    record["entities"] = [parts.entity(entity) for entity in extraction.entities]
    record["events"] = [parts.event(event) for event in extraction.events]
    record["causes"] = [parts.link(link) for link in extraction.links if link.kind != "succession"]
    record["successions"] = [parts.link(link) for link in extraction.links if link.kind == "succession"]
    return orjson.dumps(record)


class _Parts:
    def __init__(self, document: Document, names: Names) -> None:
        self._text, self._names = document.text, names
        self._document = names.document(document.collection, document.id)
        self._referents: dict[Referent, dict[str, Any]] = {}

    def span(self, span: Span) -> dict[str, Any]:
        start, end = span
        return {"start": start, "end": end, "text": self._text[start:end]}

    def referent(self, referent: Referent) -> dict[str, Any]:
        record = self._referents.get(referent)
        if record is None:
            record = {"name": referent.name, "iri": self._names.entity(referent, self._document)}
            if referent.geonames is not None:
                record["geonames"] = referent.geonames
            if referent.lat is not None:
                record["lat"], record["lon"] = referent.lat, referent.lon
            self._referents[referent] = record
        return record

    def entity(self, entity: Entity) -> dict[str, Any]:
        record = self.span(entity.span)
        record["label"] = entity.label
        if entity.referent:
            record |= self.referent(entity.referent)
        if entity.time:
            record |= _time(entity.time)
        if entity.term:
            record["term"] = _term(entity.term)
        if entity.periods:
            record["periods"] = [self.entity(period) for period in entity.periods]
        if entity.own_site:
            record["own_site"] = True
        if entity.body:
            record["body"] = self.referent(entity.body)
        if entity.confidence is not None:
            record["confidence"] = round(float(entity.confidence), 3)
        return record

    def link(self, link: Link) -> dict[str, Any]:
        record: dict[str, Any] = {"cause": self.span(link.cause), "effect": self.span(link.effect)}
        if link.signal:
            record["signal"] = self.span(link.signal)
        record["kind"] = link.kind
        record["confidence"] = round(link.confidence, 3)
        record["status"] = link.status
        if link.rule:
            record["rule"] = link.rule
        return record

    def event(self, event: Event) -> dict[str, Any]:
        record: dict[str, Any] = {"trigger": self.span(event.trigger), "action": event.action}
        if event.kind:
            record["kind"] = event.kind
        if event.verb_class:
            record["class"] = event.verb_class
        if event.event_type:
            record["type"] = event.event_type
        record["nominal"] = event.nominal
        record["status"] = event.status
        if event.according_to:
            record["according_to"] = self.span(event.according_to)
        record["confidence"] = round(float(event.confidence), 3)
        record["sentence"] = {"start": event.sentence.start, "end": event.sentence.end}
        if event.time:
            record["time"] = _time(event.time)
        if event.places:
            record["places"] = [self.referent(place) for place in event.places]
        record["arguments"] = [self.argument(argument) for argument in event.arguments]
        return record

    def argument(self, argument: Argument) -> dict[str, Any]:
        record = self.span(argument.span)
        record["head"] = head = self.span(argument.head)
        record["core"] = head if argument.core == argument.head else self.span(argument.core)
        record["concept"] = argument.concept
        record["propbank"] = argument.propbank
        if argument.role:
            record["role"] = argument.role
        if argument.slot:
            record["slot"] = argument.slot
        if argument.attributes:
            record["attributes"] = [self.span(attribute) for attribute in argument.attributes]
        if quantity := argument.quantity:
            known = {"value": _fit(quantity.value), "bound": quantity.bound}
            record["quantity"] = self.span(quantity.span) | {k: v for k, v in known.items() if v is not None}
        if argument.entity:
            record["entity"] = self.entity(argument.entity)
        if argument.event:
            record["event"] = self.span(argument.event)
        if argument.referent:
            record["referent"] = self.referent(argument.referent)
        if argument.antecedent:
            record["antecedent"] = self.span(argument.antecedent)
        if argument.kind:
            record["kind"] = argument.kind
        if argument.term:
            record["term"] = _term(argument.term)
        if argument.site_as:
            record["site_as"] = argument.site_as
        if argument.role_of:
            record["role_of"] = self.span(argument.role_of)
        return record


def _site(site: Site) -> dict[str, Any]:
    record = site._asdict() | {"terms": list(map(_term, site.terms))}
    return {key: value for key, value in record.items() if key != "local" and value not in (None, (), [])}


def _term(term: Term) -> dict[str, str]:
    return {key: value for key, value in term._asdict().items() if value}


def _time(time: Time) -> dict[str, Any]:
    value, earliest, latest = time
    return {"value": value} if earliest is None else {"value": value, "earliest": earliest, "latest": latest}


def _fit(number: int | float | None) -> object:
    return orjson.Fragment(str(number)) if isinstance(number, int) and abs(number) >= 2**63 else number
