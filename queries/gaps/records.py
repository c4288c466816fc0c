"""What the ontology left unlinked, and what might mend it."""

from typing import NamedTuple


class Suggestion(NamedTuple):
    iri: str
    """A verb class, an event type, a kind, a concept, a place, or a point as a geo: URI."""
    label: str
    reason: str
    relation: str
    """What the word is to it: "member", "signals", "under", or for a place "name", "in" or "near"."""
    is_sure: bool
    """The evidence agrees well enough for a starter file to state it. Otherwise it is a comment there."""


class Gap(NamedTuple):
    kind: str
    """"verb", "event", "noun", "term" or "place"."""
    word: str
    count: int  # type: ignore[assignment]
    """Of events for a verb or an event noun, of mentions for a noun, and of documents for a term or a place."""
    suggestions: list[Suggestion]
    """Best first."""
    examples: list[str]
    entity_class: str | None = None
    """For a term: SITETYPE, ARTEFACT or PERIOD."""
