"""The terms of the joint model.

Time passes in steps. Through a step each topic keeps one of a few rates, its level, and before the next it may switch
to another. A step that lasts `exposure` and has some documents has the likelihood

    exp(-exposure × Σ rate) × Π over its documents of Σ_k rate_k P(words | k)

With one document a step this is the paper's model. Documents that share a time share a step, so their order is nothing.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from sequela.ontology.errors import SequelaError

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]


class TopicError(SequelaError):
    """Topics cannot be tracked in this stream, or with these settings."""


class Arrivals(NamedTuple):
    exposures: Floats
    """How long each step lasts."""
    starts: Integers
    """The first document of each step, and last of all the number of documents. A step may have none."""

    @classmethod
    def from_gaps(cls, gaps: Floats) -> "Arrivals":
        return cls(np.asarray(gaps, dtype=np.float64), np.arange(len(gaps) + 1))

    @property
    def sizes(self) -> Integers:
        return np.diff(self.starts)

    @property
    def steps(self) -> Integers:
        """The step of each document."""
        return np.repeat(np.arange(len(self.exposures)), self.sizes)

    def part(self, first: int, end: int | None = None) -> "Arrivals":
        starts = self.starts[first : None if end is None else end + 1]
        return Arrivals(self.exposures[first:end], starts - starts[0])

    def total(self, values: Floats) -> Floats:
        """Sums the documents' rows by step."""
        count = len(values)
        adder = csr_array((np.ones(count, values.dtype), np.arange(count), self.starts), (len(self.exposures), count))
        return np.asarray(adder @ values)

    def one_by_one(self) -> "Turns":
        """A step's time is shared evenly among its documents, which leaves its likelihood as it is."""
        turns = np.maximum(self.sizes, 1)
        ends = np.cumsum(turns)
        opens = np.zeros(ends[-1], dtype=np.bool_)
        opens[ends - turns] = True
        filled = np.repeat(self.sizes > 0, turns)
        documents = np.where(filled, np.cumsum(filled) - 1, -1)
        return Turns(np.repeat(self.exposures / turns, turns), documents, opens, ends - 1)


class Turns(NamedTuple):
    """The stream as filters take it: a wait, and then a document or none."""

    waits: Floats
    documents: Integers
    """-1 for none."""
    opens: NDArray[np.bool_]
    """Whether it is the first of its step."""
    lasts: Integers
    """The last turn of each step."""


class Dynamics(NamedTuple):
    levels: Floats
    """The rates that a topic may have, lowest first. All are as likely at the start."""
    transition: float
    """The probability that a topic switches before a step, to any other level alike."""

    @property
    def redraw(self) -> float:
        """The same, as the probability of drawing from all the levels, its own among them."""
        count = len(self.levels)
        return min(1.0, self.transition * count / (count - 1))


class Estimate(NamedTuple):
    rates: Floats
    """The expected rate of each topic in each step."""
    shares: Floats
    """The probability of each topic for each document."""


class Inferred(NamedTuple):
    filtered: Estimate
    """From what had come by then."""
    smoothed: Estimate | None
    """With hindsight, if that was asked for."""
    latest: Floats
    """The probability of each level for each topic, at the end."""
    belief: Floats
    """All that the filter needs in order to go on."""
    log_likelihood: float

    @property
    def best(self) -> Estimate:
        return self.smoothed or self.filtered


def totals(groups: Integers, values: ArrayLike, count: int = 0) -> Floats:
    """The sum of the values in each group, of which there are at least `count`."""
    return np.asarray(np.bincount(groups, values, count), dtype=np.float64)


def normalised(values: Floats) -> Floats:
    """Scales each row, in place, to sum to 1."""
    values /= (values @ np.ones(values.shape[1], values.dtype))[:, None]
    return values
