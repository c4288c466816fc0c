"""The intensity models by brute force, and streams drawn from the joint one. The benchmark uses these too."""

from itertools import product

import numpy as np

from sequela.graph.intensity.model import Arrivals, Dynamics, Estimate


def switching(dynamics):
    count = len(dynamics.levels)
    return np.where(np.eye(count), 1 - dynamics.transition, dynamics.transition / (count - 1))


def enumerate_joint(arrivals, likelihoods, dynamics):
    """Sums over every topic's level in every step. Returns the smoothed estimate and the log likelihood."""
    steps, topics, count = len(arrivals.exposures), likelihoods.shape[1], len(dynamics.levels)
    paths = np.array(list(product(range(count), repeat=steps * topics))).reshape(-1, steps, topics)
    rates = dynamics.levels[paths]
    pulls = rates[:, arrivals.steps] * likelihoods
    weights = switching(dynamics)[paths[:, :-1], paths[:, 1:]].prod(axis=(1, 2)) / count**topics
    weights *= np.exp(-rates.sum(axis=2) @ arrivals.exposures) * pulls.sum(axis=2).prod(axis=1)
    shares = pulls / pulls.sum(axis=2, keepdims=True)
    return Estimate(np.average(rates, 0, weights), np.average(shares, 0, weights)), np.log(weights.sum())


def enumerate_full(gaps, likelihoods, dynamics):
    """Sums over every document's topic, and over the level of each gap between a topic's own arrivals."""
    (documents, topics), count = likelihoods.shape, len(dynamics.levels)
    times, move = np.cumsum(gaps), switching(dynamics)
    rates, shares, total = np.zeros((documents, topics)), np.zeros((documents, topics)), 0.0
    for chosen in map(np.array, product(range(topics), repeat=documents)):
        weight, means = likelihoods[np.arange(documents), chosen].prod(), []
        for topic in range(topics):
            own = chosen == topic
            waits = np.diff([0, *times[own], times[-1]])  # the last is cut short by the end of the stream
            paths = np.array(list(product(range(count), repeat=len(waits))))
            drawn = dynamics.levels[paths]
            each = move[paths[:, :-1], paths[:, 1:]].prod(axis=1) / count
            each *= np.exp(-drawn @ waits) * drawn[:, :-1].prod(axis=1)
            weight *= each.sum()
            means.append(np.average(drawn, 0, each)[np.cumsum(own) - own])
        rates += weight * np.transpose(means)
        shares[np.arange(documents), chosen] += weight
        total += weight
    return Estimate(rates / total, shares / total), np.log(total)


def simulate(random, documents, topics, dynamics, clarity=2.0):
    """The arrivals, likelihoods, true rates and true topics. The words are one normal reading for each topic."""
    count = len(dynamics.levels)
    moves = (random.random((documents, topics)) < dynamics.transition) * random.integers(1, count, (documents, topics))
    rates = dynamics.levels[(random.integers(count, size=topics) + moves.cumsum(axis=0)) % count]
    waits = random.exponential(1 / rates)
    chosen = waits.argmin(axis=1)
    readings = random.standard_normal((documents, topics), np.float32)
    readings[np.arange(documents), chosen] += clarity
    likelihoods = np.exp(clarity * (readings - readings.max(axis=1, keepdims=True)))
    return Arrivals.from_gaps(waits.min(axis=1)), likelihoods, rates, chosen


def small_case(seed):
    """Two topics in four steps, of which one has three documents and one has none."""
    random = np.random.default_rng(seed)
    arrivals = Arrivals(random.exponential(0.7, 4), np.array([0, 1, 4, 4, 6]))
    return arrivals, random.random((6, 2), np.float32), Dynamics(np.array([0.3, 1, 4]), 0.2)


def abbb(seed, documents):
    """One document a day, in the order ABBB, with 30% of labels flipped: arrivals, likelihoods, true rates, levels."""
    seen_as_b = (np.arange(documents) % 4 > 0) != (np.random.default_rng(seed).random(documents) < 0.3)
    likelihoods = np.array([[0.7, 0.3], [0.3, 0.7]], np.float32)[seen_as_b.astype(int)]
    return Arrivals.from_gaps(np.ones(documents)), likelihoods, np.array([0.25, 0.75]), 2 ** np.arange(-5, 2.1, 0.5)
