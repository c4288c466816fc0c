"""Topics by latent Dirichlet allocation, each named by its most telling words."""

from collections.abc import Iterable

import numpy as np

from sequela.graph.ideas.forms import stem
from sequela.graph.ideas.matching import Concordance, Words
from sequela.graph.ideas.phrases import Vocabulary
from sequela.graph.ideas.records import Found, Idea, IdeasError

_MOST_TERMS = 5000
_MOST_DOCUMENTS = 20_000
"""To learn from. The rest are only given their topics."""
_UPDATES = 100_000
"""Documents times passes."""
_MOST_PASSES = 50
_RELEVANCE = 0.7
"""Sievert and Shirley's weight between a word's probability in the topic and its lift."""
_TERMS_SHOWN, _TERMS_IN_LABEL = 10, 3


def find_topics(
    vocabulary: Vocabulary, concordance: Concordance, count: int, threshold: float, seed: int
) -> list[Found]:
    """A topic is in a document if it has more than `threshold` of the document's words. The commonest is first."""
    from sklearn.decomposition import LatentDirichletAllocation  # slow to import

    total, spread = vocabulary.counts.shape[0], np.diff(vocabulary.counts.indptr)
    columns = [at for at in np.argsort(-spread, kind="stable").tolist() if spread[at] <= total * 0.75][:_MOST_TERMS]
    if len(columns) < 2 * count:
        raise IdeasError(f"{len(columns)} words recur, which is too few for {count} topics; lower --count")
    counts = vocabulary.counts[:, columns].tocsr().astype(float)
    worded = np.flatnonzero(np.diff(counts.indptr))
    sample = np.random.default_rng(seed).permutation(worded)[:_MOST_DOCUMENTS]
    model = LatentDirichletAllocation(
        count,
        learning_method="online",
        batch_size=min(1000, max(len(sample) // 4, 1)),
        learning_offset=2,
        learning_decay=0.55,
        max_iter=min(_MOST_PASSES, _UPDATES // len(sample)),
        mean_change_tol=0.01,
        random_state=seed,
    ).fit(counts[sample])
    # Without the prior's part, which in a short text would by itself put every topic over the threshold.
    weights = model.transform(counts[worded], normalize=False) - model.doc_topic_prior_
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
