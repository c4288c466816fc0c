"""Topics by latent Dirichlet allocation, each named by its most telling words."""

import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array
from scipy.special import psi

from sequela.graph.ideas.forms import stem
from sequela.graph.ideas.matching import Concordance, Words
from sequela.graph.ideas.phrases import Vocabulary
from sequela.graph.ideas.records import Found, Idea, IdeasError

if TYPE_CHECKING:
    from sklearn.decomposition import LatentDirichletAllocation

_PRIOR = 0.1
_MOST_TERMS = 5000
_MOST_DOCUMENTS = 30_000
"""To learn from. The rest are only given their topics."""
_UPDATES = 100_000
"""Documents times passes."""
_MOST_PASSES = 10
_RELEVANCE = 0.7
"""Sievert and Shirley's weight between a word's probability in the topic and its lift."""
_TERMS_SHOWN, _TERMS_IN_LABEL = 10, 3


def find_topics(
    vocabulary: Vocabulary, concordance: Concordance, count: int, threshold: float, seed: int
) -> list[Found]:
    """A topic is in a document if it has more than `threshold` of the document's words. The commonest is first."""
    total, spread = vocabulary.counts.shape[0], np.diff(vocabulary.counts.indptr)
    columns = [at for at in np.argsort(-spread, kind="stable").tolist() if spread[at] <= total * 0.75][:_MOST_TERMS]
    counts = vocabulary.counts[:, columns].tocsr().astype(float)
    worded = np.flatnonzero(np.diff(counts.indptr))
    if min(len(columns), len(worded)) < 2 * count:
        raise IdeasError(
            f"{len(columns):,} words in {len(worded):,} documents are too few for {count} topics; lower --count"
        )
    model = _fit(counts[np.random.default_rng(seed).permutation(worded)[:_MOST_DOCUMENTS]], count, seed)
    # Without the prior's part, which in a short text would by itself put every topic over the threshold.
    weights = model.transform(counts[worded], normalize=False) - _PRIOR
    present = weights > threshold * weights.sum(axis=1, keepdims=True)

    within = model.components_ / model.components_.sum(axis=1, keepdims=True)
    relevance = np.log(within) - (1 - _RELEVANCE) * np.log(counts.sum(axis=0) / counts.sum())
    found = []
    for topic in np.argsort(-present.sum(axis=0), kind="stable"):
        ranked = [vocabulary.terms[columns[at]] for at in np.argsort(-relevance[topic], kind="stable")[:30]]
        terms = tuple(map(concordance.spelling, _distinct(ranked)))
        if len(documents := worded[present[:, topic]]):
            found.append(Found(Idea(", ".join(terms[:_TERMS_IN_LABEL]), "topics", len(documents), terms), documents))
    return found


def _fit(counts: csr_array, topics: int, seed: int) -> "LatentDirichletAllocation":
    """Variational EM from a matrix factorisation. From a random start it makes nonsense of titles and headlines."""
    from sklearn.decomposition import NMF, LatentDirichletAllocation  # slow to import
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.feature_extraction.text import TfidfTransformer

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # a rough start is enough
        factors = NMF(topics, init="nndsvda", max_iter=30, random_state=seed)
        start = factors.fit(TfidfTransformer().fit_transform(counts)).components_
    size = counts.shape[0]
    # With no decay, each call of partial_fit on all the documents is one full step. The first only sets the model up.
    model = LatentDirichletAllocation(
        topics,
        doc_topic_prior=_PRIOR,
        learning_decay=0.0,
        batch_size=size,
        total_samples=size,
        mean_change_tol=0.01,
        random_state=seed,
    ).partial_fit(counts[:1])
    model.components_ = start / np.maximum(start.sum(axis=1, keepdims=True), 1e-12) * counts.sum() / topics + _PRIOR
    model.exp_dirichlet_component_ = np.exp(psi(model.components_) - psi(model.components_.sum(axis=1, keepdims=True)))
    for _ in range(min(_MOST_PASSES, _UPDATES // size)):
        model.partial_fit(counts)
    return model


def _distinct(ranked: Iterable[Words]) -> list[Words]:
    """No word is said twice, and a phrase takes the place of its own words."""
    chosen: list[Words] = []
    for words in ranked:
        stems = set(map(stem, words))
        met = [at for at, other in enumerate(chosen) if not stems.isdisjoint(map(stem, other))]
        if not met:
            chosen.append(words)
        elif len(words) > 1 and all(len(chosen[at]) == 1 for at in met):
            chosen = [words if at == met[0] else other for at, other in enumerate(chosen) if at not in met[1:]]
        if len(chosen) == _TERMS_SHOWN:
            break
    return chosen
