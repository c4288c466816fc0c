"""What a run finds. Rates are in documents a day. Times are in UTC, or days if the stream is counted in days."""

from typing import Literal, NamedTuple

REST = "(other)"
"""The name of the documents that no topic explains."""

TopicState = Literal["bursting", "live", "quiet"]


class Topic(NamedTuple):
    name: str
    """Its label, its first words, or what was searched for."""
    words: tuple[str, ...]
    recent_words: tuple[str, ...]
    """Those of its latest documents."""
    documents: int
    state: TopicState
    """At the end of the stream."""
    rate: float
    usual_rate: float
    last: str | None
    """When its last document came."""
    next_due: str
    """By when, at even odds, its next will have come."""


class Burst(NamedTuple):
    topic: str
    words: tuple[str, ...]
    """Those of its own documents."""
    start: str
    end: str
    """Inclusive."""
    peak: str
    documents: int
    ratio: float
    """Its documents over those expected."""
    strength: float
    """The log likelihood ratio of that."""
    headline: str
    """The beginning of a typical document."""
    iris: tuple[str, ...]
    """Its documents', in order of time."""


class Interval(NamedTuple):
    """A time through which a topic's rate was steady."""

    topic: str
    start: str
    end: str
    rate: float
    documents: int


class Assignment(NamedTuple):
    document: str
    """Its IRI."""
    date: str
    topic: str
    probability: float


class Question(NamedTuple):
    """A document that is worth labelling."""

    document: str
    date: str
    guess: str
    probability: float
    text: str
