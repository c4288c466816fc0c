"""Particle filters, on the joint model and on the full model.

A particle is a guess at the topic of every document so far. Given that, the topics are independent, so it carries an
exact belief about each one's level, where the paper's carries a single level. In the full model a topic draws its level
at its own arrivals only, so a particle keeps the belief from each topic's last arrival, and how long ago that was.
"""

import numpy as np
from numpy.typing import NDArray

from sequela.graph.intensity.chains import TINY, smooth_chain
from sequela.graph.intensity.compiling import compiled
from sequela.graph.intensity.model import (
    Arrivals,
    Dynamics,
    Estimate,
    Floats,
    Inferred,
    Integers,
    Turns,
    normalised,
    totals,
)

PARTICLES = 24
_LAG = 64
"""Hindsight settles a document's topic between one and two times this many turns later, before the lines all merge."""
_PARTICLES_A_PATH = 6


@compiled
def _filter(
    held: Floats,
    waits: Floats,
    documents: Integers,
    opens: NDArray[np.bool_],
    levels: Floats,
    redraw: float,
    is_full: bool,
    draws: Floats,
    rates: Floats,
    shares: Floats,
    parents: Integers,
    choices: Integers,
    now: Floats,
) -> tuple[Floats, float]:
    """`held` has, by particle and topic, the belief, the time since it was renewed, and the chance of so long a wait.

    `shares` comes in as the likelihoods. `now` gets the beliefs as the last wait left them.
    """
    particles, topics, count = now.shape
    spare, silence = np.empty_like(held), np.empty(count)
    means, weights, densities = np.empty((particles, topics)), np.empty(particles), np.ones(particles)
    products, pulls = np.empty(particles), np.empty(topics)
    log_likelihood, step, known = 0.0, -1, -1.0
    for turn in range(len(waits)):
        step += opens[turn]
        document, mixed = documents[turn], 0.0 if is_full else redraw * opens[turn]
        for particle in range(particles):
            weights[particle], products[particle] = 0.0, 1.0
        for topic in range(topics):
            for particle in range(particles):
                own, current = held[particle, topic], now[particle, topic]
                own[count] += waits[turn]
                if own[count] != known:
                    known = own[count]
                    for level in range(count):
                        silence[level] = np.exp((levels[0] - levels[level]) * known) + TINY
                total, mean = 0.0, 0.0
                for level in range(count):
                    current[level] = ((1 - mixed) * own[level] + mixed / count) * silence[level]
                    total += current[level]
                    mean += current[level] * levels[level]
                for level in range(count):
                    current[level] /= total
                means[particle, topic] = mean / total
                products[particle] *= total / own[count + 1]
                own[count + 1] = total
                if products[particle] < 1e-80:
                    weights[particle], products[particle] = weights[particle] + np.log(products[particle]), 1.0
            pulls[topic] = 0.0

        most, total = -np.inf, 0.0
        for particle in range(particles):
            densities[particle] = 1.0 if document < 0 else 0.0
            for topic in range(topics if document >= 0 else 0):
                densities[particle] += means[particle, topic] * shares[document, topic]
            weights[particle] += np.log(products[particle] * densities[particle])
            most = max(most, weights[particle])
        for particle in range(particles):
            weights[particle] = np.exp(weights[particle] - most)
            total += weights[particle]
        log_likelihood += most + np.log(total / particles) - topics * levels[0] * waits[turn]

        parent, reached = 0, weights[0]
        for topic in range(topics):
            rates[step, topic] = 0.0
        for particle in range(particles):
            while reached < (particle + draws[turn, 0]) * total / particles and parent < particles - 1:
                parent += 1
                reached += weights[parent]
            draw = draws[turn, 1] + particle * draws[turn, 2]
            left, choice = (draw - np.floor(draw)) * densities[parent], -1
            for topic in range(topics if document >= 0 else 0):
                pull = means[parent, topic] * shares[document, topic]
                pulls[topic] += pull / densities[parent]
                if left >= 0 and pull > 0:
                    left, choice = left - pull, topic
            parents[turn, particle], choices[turn, particle] = parent, choice
            for topic in range(topics):
                own, current, mean = spare[particle, topic], now[parent, topic], means[parent, topic]
                if topic == choice:
                    mixed, before, mean = redraw * is_full, mean, 0.0
                    for level in range(count):
                        after = current[level] * levels[level] / before
                        own[level] = (1 - mixed) * after + mixed / count
                        mean += after * levels[level]
                    own[count], own[count + 1] = 0.0, 1.0
                elif is_full:
                    for level in range(count + 2):
                        own[level] = held[parent, topic, level]
                else:
                    for level in range(count):
                        own[level] = current[level]
                    own[count], own[count + 1] = 0.0, 1.0
                rates[step, topic] += mean / particles
        for topic in range(topics if document >= 0 else 0):
            shares[document, topic] = pulls[topic] / particles
        held, spare = spare, held
    return held, log_likelihood


def infer_by_particles(
    arrivals: Arrivals,
    likelihoods: Floats,
    dynamics: Dynamics,
    belief: Floats | None,
    smooth: bool,
    *,
    is_full: bool = False,
    particles: int = PARTICLES,
    seed: int = 0,
    turns_before: int = 0,
) -> Inferred:
    """`turns_before` lets a filter that goes on from a belief draw what an unbroken one would have."""
    turns, topics, count = arrivals.one_by_one(), likelihoods.shape[1], len(dynamics.levels)
    if belief is None:
        belief = np.tile([*[1 / count] * count, 0, 1], (particles, topics, 1))
    draws = _draws(len(turns.waits), len(belief), seed, turns_before)
    parents, choices = np.empty((2, len(turns.waits), len(belief)), dtype=np.int16)
    filtered = Estimate(np.empty((len(arrivals.exposures), topics), likelihoods.dtype), likelihoods.copy())
    now = np.empty((len(belief), topics, count))
    settings = dynamics.levels, dynamics.redraw, is_full
    held, log_likelihood = _filter(belief.copy(), *turns[:3], *settings, draws, *filtered, parents, choices, now)
    smoothed = None
    if smooth:
        start = _present(belief, dynamics.levels)
        smoothed = _smooth(turns, likelihoods, dynamics, is_full, start, _paths(parents, choices))
    return Inferred(filtered, smoothed, _present(held, dynamics.levels), held, log_likelihood)


def _draws(turns: int, particles: int, seed: int, turns_before: int) -> Floats:
    """For each turn, one to resample by, and a start and a stride that spread the particles' choices evenly."""
    draws = np.random.Generator(np.random.PCG64(seed).advance(3 * turns_before)).random((turns, 3))
    strides = np.flatnonzero(np.gcd(np.arange(particles), particles) == 1) / particles
    draws[:, 2] = strides[(draws[:, 2] * len(strides)).astype(np.int64)]
    return draws


def _present(held: Floats, levels: Floats) -> Floats:
    """The probability of each level for each topic, over all the particles."""
    beliefs = held[..., :-2] * (np.exp(held[..., -2:-1] * (levels[0] - levels)) + TINY)
    return np.asarray((beliefs / beliefs.sum(axis=2, keepdims=True)).mean(axis=0))


def _paths(parents: Integers, choices: Integers) -> Integers:
    """The topics along each line of descent, a row for each. All the blocks of turns are traced back together."""
    turns, particles = parents.shape
    firsts = np.arange(0, turns, _LAG)[:, None]
    traced = np.tile(np.arange(particles), (len(firsts), 1))
    paths = np.empty_like(choices)
    for offset in reversed(range(min(2 * _LAG, turns))):
        at = firsts[firsts[:, 0] + offset < turns] + offset
        if offset < _LAG:
            paths[at[:, 0]] = choices[at, traced[: len(at)]]
        traced[: len(at)] = parents[at, traced[: len(at)]]
    return np.ascontiguousarray(paths.T)


def _smooth(
    turns: Turns, likelihoods: Floats, dynamics: Dynamics, is_full: bool, start: Floats, paths: Integers
) -> Estimate:
    """Along some paths the chains are smoothed exactly, and each document is assigned again given all the others."""
    levels, filled = dynamics.levels, turns.documents >= 0
    rates = np.zeros((len(turns.lasts), len(start)), likelihoods.dtype)
    shares, pulls = np.zeros_like(likelihoods), np.empty_like(likelihoods)
    followed = paths[::_PARTICLES_A_PATH]
    for path in followed:
        for topic in range(len(start)):
            own = path == topic
            # Levels hold between redraws, so the turns between two of them are one step of the chain.
            opens = np.append(False, own[:-1]) if is_full else turns.opens
            spans = np.cumsum(opens) - opens[0]
            redraws = np.full(spans[-1] + 1, dynamics.redraw)
            redraws[0] *= opens[0]
            chain = smooth_chain(totals(spans, own), totals(spans, turns.waits), levels, redraws, start[topic])
            means = (chain @ levels)[spans]
            rates[:, topic] += means[turns.lasts] / len(followed)
            means[own] = 1 / (chain[spans[own]] @ (1 / levels))  # as it would be without this document
            pulls[:, topic] = means[filled]
        pulls *= likelihoods
        shares += normalised(pulls)
    if is_full:  # Moving a document would move a redraw too, so that estimate has only one vote beside the paths'.
        shares /= len(followed)
        for path in paths:
            shares[np.arange(len(shares)), path[filled]] += 1
    return Estimate(rates, normalised(shares))
