"""How likely each action is to follow a cause: a blend of a network, the nearest causes, the tree and common sense."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sequela.extractors.tagger.decoding import Array
from sequela.queries.prediction.expectations import ArchiveSense, shipped
from sequela.queries.prediction.network import Network, softmax
from sequela.queries.prediction.vectors import LEVELS

NEIGHBOURS = 1000
WARMTH = 0.14
"""A cause counts e times less for each such step down in cosine."""
PRIOR_STRENGTH = 40.0
"""A node's own effects outweigh its parent's once it has this many."""

_SIGNAL_GAIN = 4  # One input among hundreds would be too faint.
_SAY = np.array([0.62, 0.28, 0.1], np.float32)
"""Of the network, the neighbours and the tree."""
_SENSE_ALONE = 0.75
"""Times its say, the share of the probability that goes by common sense even where the precedents are against it."""

SIGNALS = ("after", "following", "", "over", "as", "amid", "for", "in", "on", "due to", "when", "follow-up", "setting")
"""What the network is told of a precedent. It is always asked what comes "after"."""


class Blend(NamedTuple):
    """Fitted on the latest precedents, as predicted from those before them."""

    sharpness: float = 1.0
    caution: float = 0.05
    """The share of the probability that goes by the actions' overall shares."""
    sense: float = 0.2
    """The say of common sense, against the other three."""
    reader: float = 0.0
    """Of that, the share of what a reader would expect, against what a report is expected to say."""

    def of(self, opinions: Array) -> Array:
        """A weighted geometric mean of the opinions, which favours what they agree on."""
        sense = (1 - self.reader) * opinions[..., 3, :] + self.reader * opinions[..., 4, :]
        scores = (1 - self.sense) * (_SAY @ np.log(opinions[..., :3, :] + 1e-4)) + self.sense * np.log(sense + 1e-4)
        alone = _SENSE_ALONE * self.sense
        blended: Array = (1 - self.caution) * ((1 - alone) * softmax(self.sharpness * scores) + alone * sense)
        blended += self.caution * opinions[..., 5, :]
        return blended


class Ranker:
    """`limit` leaves out the precedents from that number on, which are the latest."""

    def __init__(
        self, arrays: Mapping[str, Array], actions: Sequence[str], parents: Sequence[int], limit: int | None = None
    ) -> None:
        self._actions, self._weights = arrays["actions"][:limit], arrays["weights"][:limit]
        self._vectors = arrays["vectors"][:limit].astype(np.float32)
        self._count = len(actions)
        self.network = None
        if "first" in arrays:
            self.network = Network(*(arrays[name].astype(np.float32) for name in Network._fields))
        totals = self._tally(slice(None), self._weights) + 0.01
        self._overall = totals / totals.sum()
        self._sense = ArchiveSense(shipped(), actions, self._overall)
        self._first, self._end = _subtrees(parents)
        places = self._first[arrays["leaves"][:limit]]
        self._by_leaf = np.argsort(places, kind="stable")
        self._places = places[self._by_leaf]

    def similarities(self, vector: Array) -> Array:
        """The cosine with each precedent's cause."""
        cosines: Array = self._vectors @ (vector / LEVELS)
        return cosines

    def opinions(self, inputs: Array, meaning: Array, cosines: Array, path: Sequence[int]) -> Array:
        """Rows of probabilities: by the network, the neighbours, the tree, both expectations, and overall."""
        opinions = np.tile(self._overall, (6, 1))
        opinions[3:5] = self._sense.reported(meaning), self._sense.expected(meaning)
        if self.network:
            scores = self.network.probabilities(inputs)
            known = len(scores) - 1  # The last stands for all the rare actions.
            opinions[0, :known] = scores[:known]
            opinions[0, known:] *= scores[known] / max(opinions[0, known:].sum(), 1e-9)
        near = nearest(cosines)
        if len(near):
            votes = self._tally(near, closeness(cosines[near]) * self._weights[near])
            opinions[1] = votes / votes.sum()
        if not self.network:
            opinions[0] = opinions[1]
        for node in path[1:]:
            start, end = self._places.searchsorted((self._first[node], self._end[node]))
            beneath = self._by_leaf[start:end]
            votes = self._tally(beneath, self._weights[beneath])
            opinions[2] = (votes + PRIOR_STRENGTH * opinions[2]) / (votes.sum() + PRIOR_STRENGTH)
        return opinions

    def _tally(self, precedents: Array | slice, weights: Array) -> Array:
        return np.bincount(self._actions[precedents], weights, self._count).astype(np.float32)


def nearest(scores: Array, most: int = NEIGHBOURS) -> Array:
    """Where the highest are, in no order."""
    if len(scores) <= most:
        return np.arange(len(scores))
    return np.argpartition(scores, -most)[-most:]


def closeness(cosines: Array) -> Array:
    weights: Array = np.exp((cosines - 1) / WARMTH)
    return weights


def network_inputs(vectors: Array, columns: Array, width: int) -> Array:
    """Unit vectors, then a 1 in each of the row's `columns` out of `width`. A column of -1 is none."""
    count, size = vectors.shape
    inputs = np.zeros((count, size + width + 1), np.float32)
    inputs[:, :size] = vectors * size**0.5 / 2
    inputs[np.arange(count)[:, None], np.where(columns < 0, -1, columns + size)] = 1
    inputs[:, size : size + len(SIGNALS)] *= _SIGNAL_GAIN
    return inputs[:, :-1]


def _subtrees(parents: Sequence[int]) -> tuple[Array, Array]:
    """Numbers the nodes depth first, so that all beneath one lie in a range. Gives each range's start and end."""
    sizes = [1] * len(parents)
    for node in range(len(parents) - 1, 0, -1):
        sizes[parents[node]] += sizes[node]
    first, free = [0] * len(parents), [1] * len(parents)
    for node in range(1, len(parents)):
        first[node] = free[parents[node]]
        free[parents[node]] += sizes[node]
        free[node] = first[node] + 1
    return np.array(first), np.add(first, sizes)
