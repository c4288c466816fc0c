"""What the record tagger marks in one text. Offsets count code points; ends are exclusive."""

from typing import NamedTuple

from sequela.extractors.records import Span, Status


class Mark(NamedTuple):
    """An entity. It may lie inside another. Triggers are not among the entities."""

    span: Span
    label: str
    confidence: float


class MarkedLink(NamedTuple):
    slot: str
    mark: int
    """The index of the entity in `Marked.entities`."""
    confidence: float


class MarkedEvent(NamedTuple):
    trigger: Span
    sentence: Span
    kind: str
    status: Status
    confidence: float
    links: tuple[MarkedLink, ...]


class Marked(NamedTuple):
    """Entities and events are in text order, with an outer entity before those inside it."""

    entities: tuple[Mark, ...]
    events: tuple[MarkedEvent, ...]
