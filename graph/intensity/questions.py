"""Active learning: which documents are most worth labelling."""

import numpy as np
from scipy.sparse import csr_array

from sequela.graph.intensity.lsi import rarity
from sequela.graph.intensity.model import Floats, Integers

_CANDIDATES = 5000


def doubts(shares: Floats) -> Floats:
    """For each document, the probability that its likeliest topic is wrong."""
    return np.asarray(1 - shares.max(axis=1))


def worth_labelling(words: csr_array, doubt: Floats, labelled: Integers, count: int) -> list[int]:
    """Best first: those in doubt, whose words are in many other doubtful documents and in few labelled ones.

    Each that is chosen counts as labelled for the next, so that the list does not ask one question many times.
    """
    doubt = np.asarray(doubt + 1e-3, dtype=np.float64)
    doubt[labelled] = 0
    stakes, known = (words.T @ doubt) * rarity(words), words[labelled].sum(axis=0) + 0.5

    def worth(own: csr_array, doubt: Floats) -> Floats:
        return np.asarray(doubt * np.sqrt(own @ (stakes / known) / (own.sum(axis=1) + 3) + 1e-9))

    pool = np.argsort(-worth(words, doubt), kind="stable")[: min(max(_CANDIDATES, count), np.count_nonzero(doubt))]
    own, open_doubt, chosen = words[pool], doubt[pool], []
    for _ in range(min(count, len(pool))):
        best = int(worth(own, open_doubt).argmax())
        chosen.append(int(pool[best]))
        open_doubt[best] = 0
        known[own.indices[own.indptr[best] : own.indptr[best + 1]]] += 1
    return chosen
