"""What `remember` finds."""

from typing import NamedTuple

from sequela.extractors.readers.attention.events import Happening
from sequela.graph.remembering.attention import Reference


class Memory(NamedTuple):
    """A new event and one past event. What is not known is None."""

    event: Happening
    past: Happening
    category: str
    onset: str
    rank: int
    score: float
    ccf: float
    surprise: float
    kurtosis: float
    shares: tuple[float, ...]
    """What each of the three parts adds to the score, with its weight."""
    lag: int
    """By how many days the past event's attention followed."""
    lift: float
    is_revived: bool
    """The rise is clear and in step. A score alone cannot tell, since some candidate always scores best."""
    years_apart: float | None
    time_decay: float | None
    place: float | None
    kilometres: float | None
    similarity: float
    references: tuple[Reference, ...] = ()
    """From the archive: the documents that refer to the past event from the onset on, those about both first."""


class Correlation(NamedTuple):
    category: str
    trigger: str
    spearman: float
    spearman_low: float
    spearman_high: float
    pearson: float
    pearson_low: float
    pearson_high: float
    pairs: int
    new_events: int
    past_events: int


class Notice(NamedTuple):
    """What was left out or could not be used, and why."""

    reason: str
    total: int
    names: tuple[str, ...] = ()


class Curve(NamedTuple):
    """Daily attention from the baseline to the end of the lags, with None for a missing day."""

    days: tuple[str, ...]
    counts: tuple[float | None, ...]
