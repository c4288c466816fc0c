"""Causes as short vectors: their meaning along an archive's main axes, and then what is expected to follow them."""

import numpy as np

from sequela.extractors.meaning import WIDTH
from sequela.extractors.tagger.decoding import Array
from sequela.queries.prediction import expectations

DIMENSIONS = 128
LEVELS = 127
"""Vectors are kept as int8."""
LEAST_FOR_AXES = 2000

_OF_MEANING, _OF_EXPECTATION = np.sqrt(np.array([0.7, 0.3], np.float32))


def reduced(meanings: Array) -> tuple[Array, Array]:
    """The vectors in int8, and the main axes. A few meanings do not show the axes, and stay whole."""
    basis = np.eye(WIDTH, dtype=np.float32)
    if len(meanings) >= LEAST_FOR_AXES:
        basis = np.linalg.eigh(meanings.T @ meanings).eigenvectors[:, : -DIMENSIONS - 1 : -1].copy()
    return (projected(meanings, basis) * LEVELS).round().astype(np.int8), basis


def projected(meanings: Array, basis: Array) -> Array:
    """Rows of length 1."""
    along = meanings @ basis
    along /= np.linalg.norm(along, axis=1, keepdims=True)
    return np.hstack([along * _OF_MEANING, expectations.shipped().profiles(meanings) * _OF_EXPECTATION])


def cosines_of_meaning(vectors: Array, vector: Array) -> Array:
    cosines: Array = vectors[:, : -expectations.AXES] @ vector[: -expectations.AXES] / _OF_MEANING**2
    return cosines


def restored(vectors: Array, basis: Array) -> Array:
    """The meanings of kept vectors, as far as the axes hold them."""
    meanings: Array = vectors[:, : basis.shape[1]] @ basis.T / (LEVELS * _OF_MEANING)
    return meanings
