"""Naive Bayes: what a document's words say of its topic."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.sparse import csr_array
from scipy.special import log_softmax

from sequela.graph.intensity.model import Floats, Integers, normalised

_OWN = 0.5
"""A word comes from its topic with this probability, and otherwise from the language that all topics share."""
_LEAST_LOG = -60.0
_CALIBRATION_DOCUMENTS = 2000
_FEWEST_LABELS, _ENOUGH_LABELS = 3, 30


class WordModel(NamedTuple):
    weights: Floats
    """For each term and topic, the log of how much likelier the topic makes it."""
    offsets: Floats
    """For each topic, added to the score of every document."""
    sharpness: float = 1.0
    """Words are not independent, so their sum misstates the evidence. It is multiplied by this."""

    def scores(self, words: csr_array) -> Floats:
        scores = np.asarray(words @ self.weights)
        scores *= self.sharpness
        scores += self.offsets
        return scores


def as_likelihoods(scores: Floats, labels: Integers | None = None, noise: float = 0.0) -> Floats:
    """Turns log scores, in place, into likelihoods of at most 1. A label, where it is not -1, is wrong with `noise`."""
    scores -= scores.max(axis=1, keepdims=True)
    np.exp(np.maximum(scores, _LEAST_LOG, out=scores), out=scores)
    if labels is not None:
        known = np.flatnonzero(labels >= 0)
        scores[known] = noise / max(scores.shape[1] - 1, 1)
        scores[known, labels[known]] = 1 - noise
    return scores


def one_hot(labels: Integers, topics: int) -> Floats:
    """A row of zeros for -1."""
    return np.eye(topics + 1, topics, dtype=np.float32)[labels]


def word_weight(words: csr_array) -> float:
    """What one word counts for on average: 1 in headlines, and much less in articles."""
    return float(words.sum() / max(words.nnz, 1))


def fit_words(words: csr_array, shares: Floats, discount: float = 0.0) -> WordModel:
    """From each document's probability of each topic.

    A topic that has not seen a word gives it the shared probability, whatever the topic's size, so that small topics
    are neither favoured nor starved. `discount`, a part of one word, is taken off each count, which keeps a document
    that was assigned by guess from voting for that guess with its own rare words.
    """
    counts = np.asarray(words.T @ shares)
    totals = np.maximum(counts.sum(axis=0), 1e-6)
    weights = _lift(np.maximum(counts - discount * word_weight(words), 0) / totals, _shared(counts, totals)[:, None])
    return WordModel(weights, np.zeros(len(totals), dtype=np.float32))


def _shared(counts: Floats, totals: Floats) -> Floats:
    """With a little for words that have been seen seldom, whose topics are in doubt."""
    return np.asarray((counts.sum(axis=1) + 1) / totals.sum())


def _lift(own: Floats, shared: Floats) -> Floats:
    return np.asarray(np.log(1 - _OWN + _OWN * own / shared), dtype=np.float32)


def calibrated(model: WordModel, words: csr_array, labels: Integers) -> WordModel:
    """With the sharpness under which the labelled documents are best predicted, each by all the others."""
    known, topics = np.flatnonzero(labels >= 0), model.weights.shape[1]
    counts = np.asarray(words[known].T @ one_hot(labels[known], topics))
    totals, sizes = np.maximum(counts.sum(axis=0), 1e-6), np.bincount(labels[known], minlength=topics)
    sample = known[sizes[labels[known]] > 1][:: len(known) // _CALIBRATION_DOCUMENTS + 1]
    if not len(sample):
        return model
    cells = words[sample].tocoo()
    own = one_hot(labels[sample], topics)[cells.row]
    rest = np.maximum(counts[cells.col] - own * cells.data[:, None], 0)
    rest_totals = np.maximum(totals - own * words[sample].sum(axis=1)[cells.row, None], 1e-6)
    shared = _shared(counts, totals)[cells.col] - cells.data / totals.sum()
    scores = np.zeros((len(sample), topics))
    np.add.at(scores, cells.row, _lift(rest / rest_totals, shared[:, None]) * cells.data[:, None])

    def loss(log_sharpness: float) -> float:
        logs = log_softmax(np.exp(log_sharpness) * scores + np.log(sizes + 1e-3), axis=1)
        # The second term keeps a few labels, all told apart, from making the words seem infallible.
        return float(log_sharpness**2 - logs[np.arange(len(sample)), labels[sample]].sum())

    return model._replace(sharpness=float(np.exp(minimize_scalar(loss, bounds=(-5, 2), method="bounded").x)))


def centred(model: WordModel, words: csr_array, labels: Integers) -> WordModel:
    """With few labels a topic, naive Bayes leans to some topics throughout, and intensities would amplify the lean.

    So its posterior is divided by its own mean over the stream, after which steady rates change no decision. It is
    also sharpened, since its mistakes repeat within a story and are not the noise that time can average out.
    """
    sizes = np.bincount(labels[labels >= 0])
    if sizes.mean() >= _ENOUGH_LABELS:
        return model
    scarcity = min(1, (_ENOUGH_LABELS / sizes.mean() - 1) / (_ENOUGH_LABELS / _FEWEST_LABELS - 1))
    model, priors = model._replace(sharpness=float(model.sharpness * (1 + 2 * scarcity))), sizes / sizes.sum()
    posterior = normalised(as_likelihoods(model.scores(words), labels) * priors.astype(np.float32))
    return model._replace(offsets=np.log(priors / posterior.mean(axis=0, dtype=np.float64)).astype(np.float32))
