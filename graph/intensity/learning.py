"""Learns the topics' words: from labels, from labels and the rest of the stream, or from the stream alone."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sequela.graph.intensity.inference import fit_engine
from sequela.graph.intensity.model import Arrivals, Floats, Integers
from sequela.graph.intensity.seeding import first_count, merged, periods_of, resembling, seed_clusters
from sequela.graph.intensity.word_model import WordModel, as_likelihoods, calibrated, centred, fit_words, one_hot

_DISCOUNT = 0.75
_ROUNDS = 2
_SMALLEST = 4
_MOST_DOCUMENTS = 120_000


class Learned(NamedTuple):
    model: WordModel
    has_rest: bool
    """The last topic began with the documents that no other explained, and stays a mixture."""


def learn_supervised(words: csr_array, labels: Integers) -> Learned:
    """`labels` has a topic for each document, or -1."""
    known = np.flatnonzero(labels >= 0)
    model = fit_words(words[known], one_hot(labels[known], labels.max() + 1))
    return Learned(centred(calibrated(model, words, labels), words, labels), False)


def learn_semi_supervised(
    arrivals: Arrivals, words: csr_array, labels: Integers, topics: int | None, noise: float, seed: int
) -> Learned:
    """Topics beyond the labels' own start from the largest clusters that do not resemble any label."""
    arrivals, words, labels = _thinned(arrivals, words, labels)
    named = int(labels.max()) + 1
    if not topics or topics <= named:
        first = learn_supervised(words, labels).model
        shares = _assigned(arrivals, as_likelihoods(first.scores(words), labels, noise))
        return Learned(_refined(arrivals, words, shares, labels, noise, first.sharpness)[0], False)
    own, free = one_hot(resembling(words, labels), named), _discovered(arrivals, words, None, seed)[:, :-1]
    others = np.flatnonzero(2 * own.sum(axis=1) @ free < free.sum(axis=0))[: topics - named]
    shares = np.column_stack([own, free[:, others] * (1 - own.sum(axis=1, keepdims=True))])
    return Learned(_refined(arrivals, words, _with_rest(shares), labels, noise)[0], True)


def learn_unsupervised(arrivals: Arrivals, words: csr_array, topics: int | None, seed: int) -> Learned:
    arrivals, words, _ = _thinned(arrivals, words, np.full(words.shape[0], -1))
    shares = _discovered(arrivals, words, topics, seed)
    # A number that the user gave is the number of topics there are.
    has_rest = topics is None and shares[:, -1].sum() >= max(_SMALLEST, 0.01 * len(shares))
    return Learned(_refined(arrivals, words, shares if has_rest else shares[:, :-1])[0], bool(has_rest))


def _discovered(arrivals: Arrivals, words: csr_array, topics: int | None, seed: int) -> Floats:
    """Each document's probability of each topic, and last of none. Too many are sought, and those alike are merged."""
    periods, documents = periods_of(arrivals.steps), words.shape[0]
    count = min(max(first_count(documents), 3 * (topics or 0) // 2), documents)
    shares = _with_rest(one_hot(seed_clusters(words, periods, count, seed), count))
    shares = _refined(arrivals, words, shares)[1][:, :-1]
    sizes = shares.sum(axis=0)
    least = min(max(_SMALLEST, documents / 2000), np.sort(sizes)[::-1][min(topics or 1, count) - 1])
    shares = merged(words, periods, shares[:, sizes >= least], topics)
    return _with_rest(shares[:, np.argsort(-shares.sum(axis=0), kind="stable")])


def _with_rest(shares: Floats) -> Floats:
    return np.column_stack([shares, np.maximum(1 - shares.sum(axis=1), 0)])


def _refined(
    arrivals: Arrivals,
    words: csr_array,
    shares: Floats,
    labels: Integers | None = None,
    noise: float = 0.0,
    sharpness: float = 1.0,
) -> tuple[WordModel, Floats]:
    """EM, with documents assigned by their words and their times together. More rounds let big topics swallow more."""
    for _ in range(_ROUNDS):
        model = fit_words(words, shares, _DISCOUNT if labels is None else _DISCOUNT / 2)._replace(sharpness=sharpness)
        shares = _assigned(arrivals, as_likelihoods(model.scores(words), labels, noise))
    return model, shares


def _assigned(arrivals: Arrivals, likelihoods: Floats) -> Floats:
    return fit_engine(arrivals, likelihoods, "mean-field").infer(arrivals, likelihoods).best.shares


def _thinned(arrivals: Arrivals, words: csr_array, labels: Integers) -> tuple[Arrivals, csr_array, Integers]:
    """An even sample of a long stream, with the labelled documents, is enough to learn words from."""
    every = (len(labels) - 1) // _MOST_DOCUMENTS + 1
    kept = np.flatnonzero((np.arange(len(labels)) % every == 0) | (labels >= 0))
    return arrivals._replace(starts=np.searchsorted(kept, arrivals.starts)), words[kept], labels[kept]
