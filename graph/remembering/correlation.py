"""How a trigger goes with the score, over the pairs of one category.

Scores are scaled for each new event, so they are compared only among its own candidates, and the correlations are
pooled. Pairs that share an event are not independent: the error is clustered by the new and by the past event.
"""

from typing import NamedTuple

import numpy as np

from sequela.graph.remembering.attention import Numbers
from sequela.graph.remembering.scores import Floats

LEAST_CANDIDATES = 5

_CONFIDENCE = 0.95
_ROUNDING = 1e-12
_SPEARMAN_VARIANCE = 1.06  # Fieller, Hartley and Pearson, 1957


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class Pool:
    """Sums from which a pooled correlation and its interval follow, so that no pair need be kept."""

    def __init__(self, events: int) -> None:
        # For each event, its number of pairs, their products, and their mean squares.
        self._by_new, self._by_past = np.zeros((events, 3)), np.zeros((events, 3))

    def add(self, event: int, past: Numbers, scores: Floats, values: Floats) -> None:
        """Nothing is learned from a few candidates, or from those that are all alike."""
        if len(past) < LEAST_CANDIDATES:
            return
        one, other = scores - scores.sum() / len(past), values - values.sum() / len(past)
        spreads = one @ one / len(past), other @ other / len(past)
        if min(spreads) > _ROUNDING:
            one, other = one / spreads[0] ** 0.5, other / spreads[1] ** 0.5
            sums = np.array([np.ones(len(past)), one * other, (one**2 + other**2) / 2])
            self._by_past[past] += sums.T
            self._by_new[event] += sums.sum(1)

    @property
    def sizes(self) -> tuple[int, int, int]:
        """Pairs, new events and past events."""
        new, past = self._by_new[:, 0], self._by_past[:, 0]
        return int(new.sum()), int(np.count_nonzero(new)), int(np.count_nonzero(past))

    def estimate(self) -> Estimate:
        """With a 95% interval by Fisher's z, never narrower than independent pairs would give."""
        from scipy.special import stdtrit  # slow to import

        pairs, new, past = self.sizes
        value = float(self._by_new[:, 1].sum() / pairs)
        r = np.clip(value, 1 / pairs - 1, 1 - 1 / pairs)  # a few pairs in perfect order are no certainty
        clustered = sum(((sums[:, 1] - r * sums[:, 2]) ** 2).sum() for sums in (self._by_new, self._by_past))
        variance = max(clustered / (pairs * (1 - r * r)) ** 2, _SPEARMAN_VARIANCE / (pairs - new - 2))
        margin = stdtrit(past - 2, (1 + _CONFIDENCE) / 2) * variance**0.5
        low, high = np.tanh(np.arctanh(r) + np.array([-margin, margin]))
        return Estimate(value, min(float(low), value), max(float(high), value))


def ranks(values: Floats) -> Floats:
    """Ties share their mean rank."""
    ordered = np.sort(values)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / 2
