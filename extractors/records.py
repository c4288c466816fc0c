"""The frozen records that extraction yields. Offsets count code points of `Document.text`; ends are exclusive."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

Status = Literal["happened", "denied", "planned", "hypothetical", "alleged"]
Bound = Literal["exactly", "about", "at least", "more than", "at most", "less than"]
Slot = Literal["actor", "object", "instrument", "location", "time"]


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


class Document(NamedTuple):
    """One input record. `text` is the title, a blank line and the body, or whichever of the two there is."""

    collection: str
    id: str
    text: str
    title: str | None
    date: str | None
    """ISO 8601 at the precision given: a year, a month, a day, or a day and a time."""
    fields: Mapping[str, Any]
    """The record's other fields, as JSON values."""


class Entity(NamedTuple):
    """A name, date or amount. `label` is one of OntoNotes' eighteen: PERSON, ORG, GPE, NORP, DATE and so on."""

    span: Span
    label: str


class Quantity(NamedTuple):
    """How many: "at least 5" has `value` 5 and `bound` "at least"; "dozens" has neither."""

    span: Span
    value: int | float | None
    bound: Bound | None


class Argument(NamedTuple):
    """One filler of one role. "Iran and Iraq" gives two arguments with the same labels."""

    span: Span
    """The whole phrase: "on at least 5 Afghan troops near Kabul"."""
    head: Span
    """Its head word: "troops"."""
    core: Span
    """What it names, without preposition, article, quantity, attributes or what follows: "troops", "Hamid Karzai"."""
    concept: str
    """The core in dictionary form: "troop", "police officer". A name stays as written."""
    propbank: str
    role: str | None
    """The VerbNet role, such as "Patient"."""
    slot: Slot | None
    attributes: tuple[Span, ...]
    quantity: Quantity | None
    entity: Entity | None
    """The named entity that the core is, if it is one."""
    event: Span | None
    """The trigger of the event that fills the role, if one does: "the blast" in "the blast killed five"."""


class Event(NamedTuple):
    trigger: Span
    sentence: Span
    action: str
    """The verb's lemma without a particle. A noun gives its verb ("killing": kill), or else itself ("earthquake")."""
    nominal: bool
    """The trigger is a noun or an adjective."""
    verb_class: str | None
    """A class of VerbNet or of our extension, such as "murder-42.1"."""
    event_type: str | None
    """A type in our taxonomy, by its local name, such as "AviationAccident"."""
    status: Status
    according_to: Span | None
    confidence: float
    arguments: tuple[Argument, ...]


class Extraction(NamedTuple):
    """All that was found in one document, in text order."""

    document: Document
    entities: tuple[Entity, ...]
    events: tuple[Event, ...]
