"""Where learning without labels starts: clusters of documents, and how many of them are really different."""

import warnings

import numpy as np
from scipy.cluster.hierarchy import cut_tree, fcluster, linkage
from scipy.sparse import csr_array

from sequela.graph.intensity.lsi import directions, fit_projection, rarity
from sequela.graph.intensity.model import Floats, Integers
from sequela.graph.intensity.word_model import one_hot, word_weight

MOST_TOPICS = 80
_PERIODS = 60
_CLUSTERED = 20_000
_CLOSE = 0.6
_TIMELY, _SURPRISING = 0.3, 12.0
_ALIKE = 0.5


def first_count(documents: int) -> int:
    """How many topics to begin with. Those that turn out alike are merged."""
    return int(min(np.clip(np.sqrt(documents) / 2, 8, MOST_TOPICS), max(1, documents // 3)))


def periods_of(steps: Integers) -> Integers:
    """Cuts the stream into periods with about as many documents each, so that its volume plays no part."""
    return np.searchsorted(steps, steps) * _PERIODS // len(steps)


def timeliness(words: csr_array, periods: Integers) -> Floats:
    """How unevenly each term is spread over the stream, beyond chance. Stories come and go, and "talks" does not."""
    cells = words.indices * _PERIODS + np.repeat(periods, np.diff(words.indptr))
    counts = np.bincount(cells, minlength=words.shape[1] * _PERIODS).reshape(-1, _PERIODS)
    totals, sizes = counts.sum(axis=1), counts.sum(axis=0)
    expected = np.outer(totals, sizes / sizes.sum())
    surprise = (counts * np.log(np.maximum(counts, 1) / np.maximum(expected, 1e-9))).sum(axis=1)
    by_chance = np.minimum(totals * np.log(_PERIODS), np.count_nonzero(sizes) * 0.6)
    return np.asarray(np.maximum(surprise - by_chance, 0) / np.maximum(totals, 1))


def seed_clusters(words: csr_array, periods: Integers, topics: int, seed: int) -> Integers:
    """A cluster for each document that clearly has one, and -1 for the rest. Stories go first, then steady subjects."""
    timely = timeliness(words, periods)
    clusters = _stories(words, timely, topics * 3 // 4)
    rest, found = np.flatnonzero(clusters < 0), int(clusters.max()) + 1
    if len(rest) >= topics - found:
        subjects = _subjects(words[rest], timely, topics - found, seed)
        clusters[rest] = np.where(subjects < 0, -1, subjects + found)
    return clusters


def _stories(words: csr_array, timely: Floats, most: int) -> Integers:
    """The timeliest words take their documents in turn. One whose documents are largely taken has no story."""
    by_term, clusters, found = words.tocsc(), np.full(words.shape[0], -1), 0
    surprise = timely * np.diff(by_term.indptr) * (timely >= _TIMELY)
    for term in np.argsort(-surprise * np.sqrt(timely), kind="stable").tolist():
        if found >= most or not surprise[term]:
            break
        documents = by_term.indices[by_term.indptr[term] : by_term.indptr[term + 1]]
        free = documents[clusters[documents] < 0]
        if surprise[term] >= _SURPRISING and len(free) >= 0.7 * len(documents):
            clusters[free], found = found, found + 1
    return clusters


def _subjects(words: csr_array, timely: Floats, topics: int, seed: int) -> Integers:
    from sklearn.cluster import KMeans  # slow to import
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.preprocessing import normalize

    vectors = directions(words, fit_projection(words, 0.2 + np.sqrt(timely), 2 * topics, seed))
    sample = vectors[:: len(vectors) // max(_CLUSTERED, 2 * topics) + 1]
    tries = int(np.clip(200_000 // (len(sample) * topics), 1, 5))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct documents than clusters
        centres = KMeans(topics, n_init=tries, max_iter=25, random_state=seed).fit(sample).cluster_centers_
    nearness = vectors @ normalize(centres).T
    return np.where(nearness.max(axis=1) >= _CLOSE, nearness.argmax(axis=1), -1)


def resembling(words: csr_array, labels: Integers) -> Integers:
    """The labels, spread to the documents that have the telling words which a label's own documents share."""
    counts = np.asarray(words.T @ one_hot(labels, int(labels.max()) + 1))
    telling = counts**2 * np.log(
        np.maximum(counts / counts.sum(axis=0).clip(1) / (words.sum(axis=0) / words.sum())[:, None], 1)
    )
    telling *= telling >= telling.max(axis=0) / 4
    scores = np.asarray(words @ telling)
    scores /= [max(scores[labels == topic, topic].mean(), 1e-9) for topic in range(scores.shape[1])]
    return np.where(labels >= 0, labels, np.where(scores.max(axis=1) >= 0.5, scores.argmax(axis=1), -1))


def merged(words: csr_array, periods: Integers, shares: Floats, most: int | None = None) -> Floats:
    """Joins topics that are alike or, with `most`, the most alike until so many are left.

    Likeness is the cosine of their words. It counts for more if they rise and fall together, as parts of a story do.
    Groups are compared by the mean likeness of their members, or a big one would come to resemble everything.
    """
    if shares.shape[1] < 2:
        return shares
    counts = np.asarray(words.T @ shares, dtype=np.float64).T
    # What any topic has, it has by half from the shared language. That half would make long documents all alike.
    counts -= (word_weight(words) + np.outer(shares.T @ words.sum(axis=1), words.sum(axis=0) / words.sum())) / 2
    telling = rarity(words) * (0.3 + np.sqrt(timeliness(words, periods)))
    times = np.array([np.bincount(periods, column) for column in shares.T])
    swings = times - np.outer(times.sum(axis=1), np.bincount(periods) / len(periods))
    likeness = _cosines(np.maximum(counts, 0) ** 0.8 * telling) * (1 + np.maximum(_cosines(swings), 0))
    tree = linkage(2 - np.minimum(likeness[np.triu_indices(len(likeness), 1)], 2), "average")
    groups = fcluster(tree, 2 - _ALIKE, "distance") if most is None else cut_tree(tree, min(most, len(counts))).ravel()
    return np.column_stack([shares[:, groups == group].sum(axis=1) for group in np.unique(groups)])


def _cosines(rows: Floats) -> Floats:
    products = rows @ rows.T
    lengths = np.sqrt(products.diagonal()) + 1e-12
    return np.asarray(products / np.outer(lengths, lengths))
