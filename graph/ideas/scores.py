"""The arithmetic of Tan, Card and Smith (2017), for all pairs at once, and our measures of support and confidence."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array
from scipy.special import chdtrc, stdtr, xlogy

from sequela.graph.ideas.records import Flags, Floats, Integers, Relation

RELATIONS: tuple[Relation, ...] = ("friendship", "tryst", "arms-race", "head-to-head")

# A score this near to zero has the sign of its rounding error.
_ZERO = 1e-12


class Scores(NamedTuple):
    """Square matrices have a row and a column for each idea."""

    sizes: Integers
    """The documents of each period."""
    series: Integers
    """For each idea and period, the documents that have it."""
    together: Integers
    """The diagonal has each idea's own documents."""
    expected: Floats
    pmi: Floats
    correlation: Floats
    """0 where either idea does not vary."""
    varies: Flags
    worth: Floats
    """How many independent periods a pair's correlation is worth."""

    def has_signs(self) -> Flags:
        return (np.abs(self.pmi) > _ZERO) & (np.abs(self.correlation) > _ZERO)

    def is_supported(self, least: int) -> Flags:
        """Ideas that attract must have met `least` times, and ideas that repel must have been expected to.

        The formula adds one to each count, which gives a positive PMI to rare ideas that never meet. So the plain
        counts must agree with its sign.
        """
        attract = (self.together >= least) & (self.together > self.expected)
        repel = (self.expected >= least) & (self.together < self.expected)
        return np.where(self.pmi > 0, attract, repel)

    def strength(self, first: Integers, second: Integers) -> Floats:
        return np.abs(self.pmi[first, second] * self.correlation[first, second])

    def relation(self, first: Integers, second: Integers) -> Integers:
        """Positions in RELATIONS."""
        return np.asarray(2 * (self.pmi[first, second] < 0) + (self.correlation[first, second] < 0))

    def confidence(self, first: Integers, second: Integers) -> Floats:
        """One less the larger of two p-values, since a relation needs both of its signs to be more than chance."""
        return 1 - np.maximum(self._chance_of_meeting(first, second), self._chance_of_moving(first, second))

    def _chance_of_meeting(self, first: Integers, second: Integers) -> Floats:
        """The G-test on the two-by-two table of documents, corrected for continuity."""
        total, counts = self.sizes.sum(), self.together.diagonal()
        one, other, expected = counts[first], counts[second], self.expected[first, second]
        excess = self.together[first, second] - expected
        excess -= np.clip(excess, -0.5, 0.5)
        cells = ((expected, 1), (one - expected, -1), (other - expected, -1), (total - one - other + expected, 1))
        g = sum(xlogy(cell + way * excess, 1 + way * excess / np.maximum(cell, _ZERO)) for cell, way in cells)
        return np.asarray(chdtrc(1, np.maximum(2 * g, 0)))

    def _chance_of_moving(self, first: Integers, second: Integers) -> Floats:
        """The t-test of r."""
        freedom = np.maximum(self.worth[first, second] - 2, 1)
        square = self.correlation[first, second] ** 2
        return np.asarray(2 * stdtr(freedom, -np.sqrt(freedom * square / np.maximum(1 - square, _ZERO))))


def score(presence: csc_array, periods: Integers) -> Scores:
    """`presence` has a 1 where a document (row) has an idea (column). Periods count from 0; none is empty."""
    total, sizes = len(periods), np.bincount(periods)
    by_period = csr_array((np.ones(total, dtype=np.int64), (periods, np.arange(total))))
    series = (by_period @ presence).toarray().T
    together = (presence.T @ presence).toarray().astype(np.int64)
    counts = together.diagonal()
    logs = np.log1p(counts)
    pmi = np.log1p(together) + np.log1p(total) - np.add.outer(logs, logs)

    varies = (series * sizes[0] != series[:, :1] * sizes).any(axis=1)  # in whole numbers, which are exact
    shares = series / sizes
    centred = (shares - shares.mean(axis=1, keepdims=True)) * varies[:, None]
    unit = centred / np.where(varies, np.linalg.norm(centred, axis=1), 1)[:, None]
    correlation = np.clip(unit @ unit.T, -1, 1)
    return Scores(sizes, series, together, np.outer(counts, counts) / total, pmi, correlation, varies, _worth(unit))


def _worth(series: Floats) -> Floats:
    """Series that drift agree by luck, so periods count for less as both resemble their own past.

    This is Bartlett's formula on the first fifth of the lags, as Pyper and Peterman (1998) advise. Each series has
    mean 0 and length 1.
    """
    length = series.shape[1]
    lags = np.arange(1, max(length // 5, 1) + 1)
    own = np.column_stack([(series[:, lag:] * series[:, :-lag]).sum(axis=1) for lag in lags])
    return np.asarray(length / np.maximum(1 + 2 * (own * length / (length - lags)) @ own.T, 1))
