"""What a user may choose about the model, checked once."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Literal, get_args

from sequela.graph.intensity.model import TopicError

Method = Literal["exact", "particle", "mean-field", "full", "kleinberg"]
Learning = Literal["supervised", "semi-supervised", "unsupervised"]

_MOST_TOPICS, _MOST_LEVELS, _MOST_PARTICLES = 500, 100, 10_000


@dataclass(frozen=True)
class TopicSettings:
    """What is None comes from the data."""

    topics: int | None = None
    """How many. With labels, those beyond the labels' own are found without them."""
    learning: Learning | None = None
    inference: Method | None = None
    levels: Sequence[float] | None = None
    """In documents a day."""
    transition: float | None = None
    particles: int | None = None
    drift: bool = False
    label_noise: float = 0.0
    """The probability that a label is wrong."""
    plain_clock: bool = False
    """Take weekends, holes and batches at face value."""
    seed: int = 0

    def __post_init__(self) -> None:
        for name, kind in (("learning", Learning), ("inference", Method)):
            if getattr(self, name) not in (None, *get_args(kind)):
                raise TopicError(f"{name} is {getattr(self, name)!r}; use one of {', '.join(get_args(kind))}")
        for name, least, most in (("topics", 1, _MOST_TOPICS), ("particles", 1, _MOST_PARTICLES), ("seed", 0, 2**31)):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int) and least <= value <= most):
                raise TopicError(f"{name} is {value!r}; give a whole number from {least} to {most:,}")
        if self.transition is not None and not 1e-9 <= self.transition <= 0.5:
            raise TopicError(f"the transition probability is {self.transition}; give one above 0 and at most 0.5")
        if not 0 <= self.label_noise < 0.5:
            raise TopicError(f"the label noise is {self.label_noise}; give a probability from 0 to below 0.5")
        if self.levels is not None:
            levels = tuple(sorted(set(map(float, self.levels))))
            if not 2 <= len(levels) <= _MOST_LEVELS or not all(isfinite(x) and 1e-9 <= x <= 1e9 for x in levels):
                raise TopicError(f"give 2 to {_MOST_LEVELS} different levels above 0, in documents a day, like 0.5,2,8")
            object.__setattr__(self, "levels", levels)
