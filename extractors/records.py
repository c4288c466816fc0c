"""The frozen records that extraction yields. Offsets count code points of `Document.text`; ends are exclusive."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from sequela.ontology.causal_rules import LinkKind

Status = Literal["happened", "denied", "planned", "hypothetical", "alleged"]
Bound = Literal["exactly", "about", "at least", "more than", "at most", "less than"]
NewsSlot = Literal["actor", "object", "instrument", "location", "time"]
RecordSlot = Literal["agent", "role", "date", "patient", "place", "site"]
Slot = NewsSlot | RecordSlot
EntityKind = Literal["Person", "Organisation", "Group", "Place", "Thing"]

ENTITY_KINDS: Mapping[str, EntityKind] = {
    "PERSON": "Person",
    "ORG": "Organisation",
    "NORP": "Group",
    **dict.fromkeys(("GPE", "LOC", "FAC"), "Place"),
    **dict.fromkeys(("EVENT", "LANGUAGE", "LAW", "PRODUCT", "WORK_OF_ART"), "Thing"),
}
"""OntoNotes' labels for names. The others are for dates and amounts, which documents do not share."""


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


class Referent(NamedTuple):
    """What a name stands for. All mentions of one thing in a document have equal referents."""

    kind: EntityKind
    name: str
    """Its fullest name: "Hamid Karzai" for "Karzai", and "United States" for "U.S."."""
    iri: str | None = None
    """Where world knowledge describes it, as it does GeoNames' places and the international bodies."""
    local: bool = False
    """The name does not tell it from others elsewhere ("Smith", "the Senate"), so documents do not share it."""
    geonames: int | None = None
    lat: float | None = None
    lon: float | None = None


class Time(NamedTuple):
    """A date, clock time, range or duration, as precise as the text gave it."""

    value: str
    """ISO 8601: "2010-03", "2010-03-12T14:30", "198X", "1914/1918", "P2Y"."""
    earliest: int | None = None
    latest: int | None = None
    """The first and last day, as year × 10000 + month × 100 + day, with 1 BCE as year 0. A duration has neither."""


class Term(NamedTuple):
    """A SKOS concept, by its preferred label."""

    iri: str
    label: str
    scheme: str | None = None
    """The IRI of its concept scheme."""


class Site(NamedTuple):
    """What an archaeological record describes, as its fields give it. Records with one `id` describe one site."""

    id: str
    name: str | None = None
    types: tuple[str, ...] = ()
    """Its classifications as written."""
    terms: tuple[Term, ...] = ()
    """The concepts for those of the types that have one."""
    lat: float | None = None
    lon: float | None = None
    grid_reference: str | None = None
    rights: str | None = None
    """The record's licence or copyright statement."""
    local: bool = True
    """No field gives a site id, so the record is its own site and `id` is the record's, unique in its collection."""


class Entity(NamedTuple):
    """A name, date or amount.

    In news, `label` is one of OntoNotes' eighteen: PERSON, ORG, GPE, NORP, DATE and so on. In archaeological records,
    where entities nest, it is PERSNAME, ORG, ROLE, SITETYPE, ARTEFACT, PLACE, SITENAME, ADDRESS, PERIOD, DATE or EVENT
    (a trigger), or a label of the user's own model.
    """

    span: Span
    label: str
    referent: Referent | None = None
    """Every name has one. That of a nationality word is its country."""
    time: Time | None = None
    """In a record, a date whose century is open has a value, such as "XX26-01-29", and no bounds."""
    term: Term | None = None
    """The concept that a site type, an artefact or a period stands for."""
    confidence: float | None = None
    periods: "tuple[Entity, ...]" = ()
    """The PERIOD entities that give the age of an artefact, a site type or a named site."""
    own_site: bool = False
    """It is the record's own site: by the site's name, or as "the broch" where the site is a broch."""
    body: Referent | None = None
    """The organisation that a person acted for: "OS (JLD)"."""

    @property
    def is_nationality(self) -> bool:
        return self.label == "NORP" and self.referent is not None and self.referent.kind == "Place"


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
    slot: Slot | str | None
    """A user's own model may have slots of its own."""
    attributes: tuple[Span, ...]
    quantity: Quantity | None
    entity: Entity | None
    """The named entity that the core is, if it is one."""
    event: Span | None
    """The trigger of the event that fills the role, if one does: "the blast" in "the blast killed five"."""
    referent: Referent | None = None
    """The named thing that it stands for: by its own name or, for a pronoun or a description, by one elsewhere."""
    antecedent: Span | None = None
    """The words that a pronoun or a description goes back to."""
    kind: str | None = None
    """WordNet's sense of a common noun, such as "warehouse.n.01"."""
    site_as: Literal["patient", "place"] | None = None
    """For the slot `site`, what the record's own site is to the event.

    Such an argument has no entity. Its span is "the site" or "here", or the trigger's where the site is only implied.
    """
    role_of: Span | None = None
    """For the slot `role`, the span of the entity of the agent whose role it is."""
    term: Term | None = None
    """In news, the concept that a curator's thesaurus has for a common noun."""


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
    time: Time | None = None
    """When it took place, if the text tells. It has both bounds."""
    places: tuple[Referent, ...] = ()
    """Where it took place, if the text tells and the place is linked."""
    kind: str | None = None
    """In a record: SURVEY, EXCAVATION, FIND, VISIT, DESCRIPTION, CREATION, ALTERATION, or a kind of the user's own."""


class Link(NamedTuple):
    """The text gives one thing as the reason for another, or as coming before it.

    Each end is an event's trigger, or else a head word: "fog" in "closed because of fog".
    """

    cause: Span
    """For a purpose, the goal."""
    effect: Span
    kind: LinkKind
    signal: Span | None
    confidence: float
    sentence: Span
    """One sentence, or two neighbours."""
    status: Status = "happened"
    """Of the link itself: "may have caused" is hypothetical, though both events happened."""
    rule: str | None = None
    """The IRI of the rule that matched, if one did."""


class Extraction(NamedTuple):
    """All that was found in one document, in text order."""

    document: Document
    entities: tuple[Entity, ...]
    events: tuple[Event, ...]
    links: tuple[Link, ...] = ()
    dateline: Referent | None = None
    """The place that the report was filed from."""
    main_event: Span | None = None
    """The trigger of what its first sentence with events is about."""
    site: Site | None = None
    """Every archaeological record has one, and no news report."""
