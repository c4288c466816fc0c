"""Drifting topics: each topic's mean in LSI space takes a random walk, and a Kalman filter follows it.

A document is its topic's mean plus noise that is alike in all directions, so one variance a topic is enough. Each
period's documents are scored against the predicted means, and then move each mean by their probability of its topic.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import logsumexp

from sequela.graph.intensity.clock import DAY, HOUR
from sequela.graph.intensity.lsi import directions, fit_projection
from sequela.graph.intensity.model import Floats, Integers, normalised
from sequela.graph.intensity.word_model import as_likelihoods, one_hot

_FIRST_DOCUMENTS = 30
_MEMORIES = (1000, 300, 100, 30)
"""Over how many of a topic's documents its mean may be forgotten. The one that predicts best is taken."""


class Drift(NamedTuple):
    projection: Floats
    noise: float
    """The variance of a document about its topic's mean, in each dimension."""
    walk: float
    """The variance that a mean gains in a period that has documents. So a hole does not make it forget."""
    period: int
    """In seconds."""

    def follow(
        self, words: csr_array, times: Integers, labels: Integers, label_noise: float, belief: Floats
    ) -> tuple[Floats, Floats, float]:
        """The documents' likelihoods, the belief after them, and the log likelihood.

        A belief has a row for each topic: its mean, the mean's variance, and its recent number of documents.
        """
        belief = belief.copy()
        means, variances, sizes = belief[:, :-2], belief[:, -2], belief[:, -1]
        likelihoods, total = np.empty((len(times), len(belief)), dtype=np.float32), 0.0
        firsts = np.flatnonzero(np.diff(times // self.period, prepend=-np.inf)).tolist()
        for first, end in pairwise([*firsts, len(times)]):
            vectors = directions(words[first:end], self.projection).astype(np.float64)
            lengths = (vectors**2).sum(axis=1, keepdims=True)
            variances += self.walk
            spreads = variances + self.noise
            distances = lengths - 2 * vectors @ means.T + (means**2).sum(axis=1)
            scores = -(distances / spreads + means.shape[1] * np.log(spreads)) / 2 * (lengths > 0)
            priors = (sizes + 1) / (sizes + 1).sum()
            total += float(logsumexp(scores + np.log(priors), axis=1).sum())
            likelihoods[first:end] = as_likelihoods(scores, labels[first:end], label_noise)
            shares = normalised(scores * priors) * (lengths > 0)
            counts = shares.sum(axis=0)
            gains = variances / (variances * counts + self.noise)
            means += gains[:, None] * (shares.T @ vectors - counts[:, None] * means)
            variances[:] = gains * self.noise
            sizes[:] = sizes * np.exp(-counts.sum() / (_FIRST_DOCUMENTS * len(sizes))) + counts
        return likelihoods, belief, total


def fit_drift(
    words: csr_array, times: Integers, labels: Integers, guesses: Integers, topics: int, label_noise: float, seed: int
) -> tuple[Drift, Floats]:
    """And the first belief. A topic starts at its earliest labelled documents or, with none, its earliest `guesses`."""
    projection = fit_projection(words, 1.0, int(np.clip(6 * topics, 20, 150)), seed)
    firsts = [np.flatnonzero((labels if (labels == topic).any() else guesses) == topic) for topic in range(topics)]
    firsts = [documents[:_FIRST_DOCUMENTS] for documents in firsts]
    sizes = np.array(list(map(len, firsts)))
    vectors = directions(words[np.concatenate(firsts)], projection)
    owners = np.repeat(np.arange(topics), sizes)
    means = one_hot(owners, topics).T @ vectors / np.maximum(sizes, 1)[:, None]
    # Some scatter is assumed, so that a few documents that happen to agree do not make a topic a point.
    scatter = (((vectors - means[owners]) ** 2).sum() + 2) / (len(vectors) - np.count_nonzero(sizes) + 4)
    noise = float(scatter / projection.shape[1])
    belief = np.column_stack([means, noise / np.maximum(sizes, 1), np.zeros(topics)])
    period = HOUR if times[-1] - times[0] < 30 * DAY else DAY
    each_period = len(times) / topics / len(np.unique(times // period))
    tried = [Drift(projection, noise, noise * each_period / memory**2, period) for memory in _MEMORIES]
    return max(tried, key=lambda drift: drift.follow(words, times, labels, label_noise, belief)[2]), belief
