"""Exact filtering and smoothing, over every combination of the topics' levels."""

import numpy as np

from sequela.graph.intensity.chains import TINY, sweep
from sequela.graph.intensity.model import Arrivals, Dynamics, Estimate, Floats, Inferred, Turns, normalised

_BLOCK_CELLS = 50_000
"""Turns are taken in blocks of about this many probabilities, which stay in the processor's cache."""
_KEPT_CELLS = 20_000_000


class _Joint:
    def __init__(self, turns: Turns, likelihoods: Floats, dynamics: Dynamics) -> None:
        self.turns, self.likelihoods, self.levels = turns, likelihoods, len(dynamics.levels)
        topics = likelihoods.shape[1]
        self.rates = dynamics.levels[np.indices((self.levels,) * topics).reshape(topics, -1)]
        """Of each topic in each state."""
        self.excess = dynamics.levels - dynamics.levels[0]
        self.redraws = turns.opens * dynamics.redraw

    def evidence(self, block: slice) -> tuple[Floats, Floats]:
        """For each turn and state, the likelihood of the wait beside the quietest state's, and with the document."""
        documents = self.turns.documents[block]
        topics = len(self.rates)
        silence = each = np.exp(np.multiply.outer(-self.turns.waits[block], self.excess)) + TINY ** (1 / topics)
        for _ in range(topics - 1):
            silence = (each[:, :, None] * silence[:, None, :]).reshape(len(each), -1)
        emissions = self.likelihoods[documents] @ self.rates
        emissions[documents < 0] = 1
        emissions *= silence
        return silence, emissions

    def record(self, block: slice, weights: Floats, silence: Floats, emissions: Floats, into: Estimate) -> None:
        """`weights` holds what all the other turns say of each turn's state. This uses up `emissions`."""
        documents = self.turns.documents[block]
        shares = normalised(((weights * silence) @ self.rates.T) * self.likelihoods[documents])
        into.shares[documents[documents >= 0]] = shares[documents >= 0]
        emissions *= weights
        into.rates[block] = emissions @ self.rates.T / emissions.sum(axis=1, keepdims=True)


def infer_exactly(
    arrivals: Arrivals, likelihoods: Floats, dynamics: Dynamics, belief: Floats | None, smooth: bool
) -> Inferred:
    turns, topics = arrivals.one_by_one(), likelihoods.shape[1]
    joint = _Joint(turns, likelihoods, dynamics)
    count, states = len(turns.waits), joint.rates.shape[1]
    belief = np.full(states, 1 / states) if belief is None else belief.copy()
    size = max(1, _BLOCK_CELLS // states)
    blocks = [slice(first, first + size) for first in range(0, count, size)]
    # The backward pass needs every forward belief. Those of a long stream are made again, a stretch at a time.
    stretch = max(_KEPT_CELLS // (size * states), int(len(blocks) ** 0.5))

    def blank() -> Estimate:
        return Estimate(np.empty((count, topics), likelihoods.dtype), np.empty_like(likelihoods))

    def forward(block: slice, belief: Floats, into: Estimate | None) -> tuple[Floats, float]:
        silence, emissions = joint.evidence(block)
        met = np.empty_like(emissions)
        log_likelihood = sweep(belief, emissions, joint.redraws[block], joint.levels, False, met)
        if into:
            joint.record(block, met, silence, emissions, into)
        return met, log_likelihood

    filtered, log_likelihood = blank(), -topics * float(dynamics.levels[0] * turns.waits.sum())
    checkpoints: dict[int, Floats] = {}
    kept: list[Floats] = []
    for number, block in enumerate(blocks):
        if number % stretch == 0:
            checkpoints[number], kept = belief.copy(), []
        met, gained = forward(block, belief, filtered)
        log_likelihood += gained
        if smooth:
            kept.append(met)
    smoothed = blank() if smooth else None
    if smoothed:
        later = np.ones(states)
        for first, earlier in reversed(checkpoints.items()):
            kept = kept or [forward(block, earlier, None)[0] for block in blocks[first : first + stretch]]
            for block in reversed(blocks[first : first + stretch]):
                silence, emissions = joint.evidence(block)
                met = np.empty_like(emissions)
                sweep(later, emissions, joint.redraws[block], joint.levels, True, met)
                met *= kept.pop()
                joint.record(block, met, silence, emissions, smoothed)
        smoothed = smoothed._replace(rates=smoothed.rates[turns.lasts])
    grid = belief.reshape((joint.levels,) * topics)
    latest = np.array([np.moveaxis(grid, topic, 0).reshape(joint.levels, -1).sum(axis=1) for topic in range(topics)])
    return Inferred(filtered._replace(rates=filtered.rates[turns.lasts]), smoothed, latest, belief, log_likelihood)
