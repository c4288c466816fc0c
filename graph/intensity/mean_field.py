"""Mean field: the belief about the levels is a product, with a factor for each topic."""

import numpy as np
from numpy.typing import NDArray

from sequela.graph.intensity.chains import TINY, smooth_chain
from sequela.graph.intensity.compiling import compiled
from sequela.graph.intensity.model import Arrivals, Dynamics, Estimate, Floats, Inferred, Integers, normalised, totals

_MOST_ROUNDS = 5
_SETTLED = 0.002
"""The share of a document that moves to another topic in a round, on average, when it is time to stop."""


@compiled
def _filter(
    belief: Floats,
    waits: Floats,
    documents: Integers,
    opens: NDArray[np.bool_],
    levels: Floats,
    redraw: float,
    rates: Floats,
    shares: Floats,
) -> float:
    """After each document the exact posterior is projected on its marginals. `shares` comes in as the likelihoods."""
    topics, count = belief.shape
    silence, means = np.empty(count), np.empty(topics)
    log_likelihood, step = 0.0, -1
    for turn in range(len(waits)):
        step += opens[turn]
        mixed = redraw * opens[turn]
        for level in range(count):
            silence[level] = np.exp((levels[0] - levels[level]) * waits[turn]) + TINY
        log_likelihood -= topics * levels[0] * waits[turn]
        for topic in range(topics):
            own, total, mean = belief[topic], 0.0, 0.0
            for level in range(count):
                own[level] = ((1 - mixed) * own[level] + mixed / count) * silence[level]
                total += own[level]
                mean += own[level] * levels[level]
            for level in range(count):
                own[level] /= total
            rates[step, topic] = means[topic] = mean / total
            log_likelihood += np.log(total)
        if documents[turn] < 0:
            continue
        row, density = shares[documents[turn]], 0.0
        for topic in range(topics):
            density += means[topic] * row[topic]
        log_likelihood += np.log(density)
        for topic in range(topics):
            own, share, mean = belief[topic], means[topic] * row[topic] / density, 0.0
            for level in range(count):
                own[level] *= max(1 - share, 0.0) + share / means[topic] * levels[level]
                mean += own[level] * levels[level]
            row[topic], rates[step, topic] = share, mean
    return log_likelihood


def infer_by_mean_field(
    arrivals: Arrivals, likelihoods: Floats, dynamics: Dynamics, belief: Floats | None, smooth: bool
) -> Inferred:
    topics, count = likelihoods.shape[1], len(dynamics.levels)
    start = np.full((topics, count), 1 / count) if belief is None else belief
    turns, belief = arrivals.one_by_one(), start.copy()
    filtered = Estimate(np.empty((len(arrivals.exposures), topics), likelihoods.dtype), likelihoods.copy())
    log_likelihood = _filter(
        belief, turns.waits, turns.documents, turns.opens, dynamics.levels, dynamics.redraw, *filtered
    )
    smoothed = _smooth(arrivals, likelihoods, dynamics, start, filtered.shares) if smooth else None
    return Inferred(filtered, smoothed, belief, belief, log_likelihood)


def _smooth(arrivals: Arrivals, likelihoods: Floats, dynamics: Dynamics, start: Floats, shares: Floats) -> Estimate:
    """Variational: the chains given the documents' shares, and the shares given the chains, in turn."""
    levels, steps = dynamics.levels, arrivals.steps
    redraws = np.full(len(arrivals.exposures), dynamics.redraw)
    rates = np.empty((len(redraws), len(start)), likelihoods.dtype)
    shares = shares.copy()
    for _ in range(_MOST_ROUNDS):
        earlier = shares[:: len(shares) // 2000 + 1].copy()
        for topic in range(len(start)):
            counts = totals(steps, shares[:, topic], len(redraws))
            chain = smooth_chain(counts, arrivals.exposures, levels, redraws, start[topic])
            rates[:, topic] = chain @ levels
            shares[:, topic] = np.exp(chain @ np.log(levels / levels[0]))[steps]
        shares *= likelihoods
        if np.abs(normalised(shares)[:: len(shares) // 2000 + 1] - earlier).sum() / 2 < _SETTLED * len(earlier):
            break
    return Estimate(rates, shares)
