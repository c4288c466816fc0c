"""What an analysis of ideas is asked, and the frozen records that it gives."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sequela.ontology.errors import SequelaError

Kind = Literal["keywords", "topics", "list", "entities", "classes", "verb-classes"]
Unit = Literal["year", "quarter", "month"]
Relation = Literal["friendship", "tryst", "arms-race", "head-to-head"]

Integers = NDArray[np.integer]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class IdeasError(SequelaError):
    """The documents, the ideas or the settings allow no analysis."""


class Listed(NamedTuple):
    """An idea that the user gave: it is in a document if any of its terms is."""

    label: str
    terms: tuple[str, ...]


class Settings(NamedTuple):
    kinds: tuple[Kind, ...]
    listed: Sequence[Listed] = ()
    focus: Sequence[str] = ()
    """Keywords however they rank."""
    limit: int | None = None
    """Of ideas of each kind."""
    period: Unit | None = None
    min_period_documents: int | None = None
    min_support: int = 5
    min_confidence: float = 0
    threshold: float = 0.01
    seed: int = 0


class Idea(NamedTuple):
    label: str
    """No other idea of the analysis has it."""
    kind: Kind
    documents: int
    terms: tuple[str, ...] = ()
    """A topic's leading words, or the terms of a listed idea."""
    iri: str | None = None
    """The entity or class that it stands for."""
    keyness: float | None = None
    """A keyword's z-score against the background."""


class Found(NamedTuple):
    """An idea with the positions of its documents, in order."""

    idea: Idea
    documents: Integers


class Pair(NamedTuple):
    """The commoner idea is first."""

    relation: Relation | None
    first: str
    second: str
    strength: float
    pmi: float
    correlation: float | None
    """None if either idea's prevalence never changes."""
    confidence: float
    together: int
    """The documents that have both."""
    expected: float
    """How many would have both by chance."""
    doubt: str | None = None
    """Why it has no relation, or is not among the analysis's pairs."""


class Prevalence(NamedTuple):
    period: str
    documents: int
    total: int
    share: float


class Example(NamedTuple):
    document: str
    """Its IRI."""
    id: str
    date: str
    text: str
    """Its beginning."""


class Balance(NamedTuple):
    """A triangle is balanced if it has no negative side, or two."""

    sign: Literal["pmi", "correlation"]
    triangles: int
    balanced: int
    share: float | None
    by_chance: float | None
    """The share to expect if the same signs were dealt to the pairs at random."""


class Triangle(NamedTuple):
    ideas: tuple[str, str, str]
    sides: tuple[Pair, Pair, Pair]
    """From the first idea to the second, the second to the third, and the third to the first."""
    strength: float
    """That of the weakest side."""
    balanced_pmi: bool
    balanced_correlation: bool
