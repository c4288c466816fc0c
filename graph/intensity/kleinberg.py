"""Kleinberg's automaton (2002): the cheapest sequence of rates, when going up costs γ ln n a level and down is free."""

import numpy as np

from sequela.graph.intensity.chains import poisson_terms
from sequela.graph.intensity.compiling import compiled
from sequela.graph.intensity.model import Arrivals, Estimate, Floats, Integers, normalised, totals

SCALE, GAMMA = 2.0, 1.0
_MOST_LEVELS = 64
_SIZE_ROUNDS = 3


@compiled
def _viterbi(gains: Floats, climb: float, first: int, came_from: Integers, path: Integers) -> None:
    """Every level's best way in is found by one pass up the levels and one down."""
    steps, count = gains.shape
    best = np.empty(count)
    for level in range(count):
        best[level] = 0.0 if first < 0 or level == first else -1e300
    for step in range(steps):
        source = came_from[step]
        for level in range(count):
            source[level] = level
            if level and best[level - 1] - climb > best[level]:
                best[level], source[level] = best[level - 1] - climb, source[level - 1]
        for level in range(count - 2, -1, -1):
            if best[level + 1] > best[level]:
                best[level], source[level] = best[level + 1], source[level + 1]
        for level in range(count):
            best[level] += gains[step, level]
    top = 0
    for level in range(count):
        if best[level] > best[top]:
            top = level
    for step in range(steps - 1, -1, -1):
        path[step] = top
        top = came_from[step, top]


def best_levels(counts: Floats, exposures: Floats, levels: Floats, gamma: float = GAMMA, first: int = 0) -> Integers:
    """The level of each step. The automaton starts from the level `first`, or from any if that is -1."""
    gains = poisson_terms(counts, exposures, levels)
    path = np.empty(len(gains), dtype=np.int64)
    _viterbi(gains, gamma * float(np.log(max(counts.sum(), 2))), first, np.empty(gains.shape, dtype=np.int16), path)
    return path


def burst_levels(counts: Floats, exposures: Floats, scale: float = SCALE) -> Floats:
    """Level i has `scale` to the power i times the mean rate. There are enough to reach the busiest step."""
    mean = counts.sum() / exposures.sum()
    busiest = np.max(counts / np.maximum(exposures, 1e-9 / mean))
    count = np.clip(np.ceil(np.log(busiest / mean) / np.log(scale)) + 1, 2, _MOST_LEVELS)
    return np.asarray(mean * scale ** np.arange(count))


def by_words_alone(likelihoods: Floats) -> Floats:
    """Each document's probability of each topic with no regard to time. The topics' sizes are estimated by EM."""
    sizes = np.ones(likelihoods.shape[1], likelihoods.dtype)
    for _ in range(_SIZE_ROUNDS):
        sizes = np.maximum(sizes * ((1 / (likelihoods @ sizes)) @ likelihoods) / len(likelihoods), 1e-6)
    return normalised(likelihoods * sizes)


def classify_first(arrivals: Arrivals, likelihoods: Floats, levels: Floats, shares: Floats | None = None) -> Estimate:
    """The baseline: each document goes to the topic that its words suggest, and each topic's gaps to the automaton."""
    shares = by_words_alone(likelihoods) if shares is None else shares
    chosen, steps = shares.argmax(axis=1), arrivals.steps
    rates = np.empty((len(arrivals.exposures), shares.shape[1]), likelihoods.dtype)
    for topic in range(shares.shape[1]):
        counts = np.bincount(steps[chosen == topic], minlength=len(rates))
        # The gap that each step is part of. The silence at the end is too short for a gap, and joins the last one.
        gaps = np.minimum(np.cumsum(counts > 0) - (counts > 0), max(int(np.count_nonzero(counts)) - 1, 0))
        path = best_levels(totals(gaps, counts), totals(gaps, arrivals.exposures), levels, first=-1)
        rates[:, topic] = levels[path][gaps]
    return Estimate(rates, shares)
