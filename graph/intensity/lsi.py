"""Latent semantic indexing: documents as directions in a space of few dimensions."""

import numpy as np
from scipy.sparse import csr_array

from sequela.graph.intensity.model import Floats

_DOCUMENTS = 40_000


def rarity(words: csr_array) -> Floats:
    """The inverse document frequency of each term."""
    return np.asarray(np.log((words.shape[0] + 2) / (np.bincount(words.indices, minlength=words.shape[1]) + 1)))


def fit_projection(words: csr_array, emphasis: Floats | float, dimensions: int, seed: int) -> Floats:
    """A row for each term. Terms are weighted by their rarity and by `emphasis`."""
    from sklearn.preprocessing import normalize  # slow to import
    from sklearn.utils.extmath import randomized_svd

    weights = (rarity(words) * emphasis).astype(np.float32)
    sample = normalize(csr_array(words[:: words.shape[0] // _DOCUMENTS + 1] * weights))
    axes = randomized_svd(sample, min(dimensions, *sample.shape), n_iter=3, random_state=seed)[2]
    return np.asarray(axes.T * weights[:, None], dtype=np.float32)


def directions(words: csr_array, projection: Floats) -> Floats:
    """Of length 1, or 0 for a document with no known word."""
    vectors = np.asarray(words @ projection)
    vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-12)[:, None]
    return vectors
