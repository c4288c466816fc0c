"""Forward and backward passes, over one topic's chain of levels or over all the topics' chains at once."""

import numpy as np

from sequela.graph.intensity.compiling import compiled
from sequela.graph.intensity.model import Floats, normalised

TINY = 1e-200
"""Added to a likelihood, so that a step which no level explains leaves a belief that can still be scaled."""


@compiled
def sweep(belief: Floats, emissions: Floats, redraws: Floats, levels: int, backward: bool, met: Floats) -> float:
    """Carries a belief over joint levels through the steps, in place, and returns the log likelihood.

    `met` gets the belief that meets each step's evidence. The transition is symmetric, so one loop serves both ways.
    """
    steps, states = emissions.shape
    rest = states // levels
    turned, sums = np.empty(states), np.empty(rest)
    log_likelihood, likelihood = 0.0, 1.0
    for count in range(steps + 1):
        step = steps - 1 - count if backward else count
        # A redraw comes before its step, so going backward it is met after it.
        is_edge = count == (0 if backward else steps)
        redraw = 0.0 if is_edge else redraws[step + 1 if backward else step]
        done = 1
        while redraw > 0 and done < states:  # one topic at a time: the first axis is mixed and becomes the last
            for other in range(rest):
                sums[other] = 0.0
            for level in range(levels):
                row = belief[level * rest :]
                for other in range(rest):
                    sums[other] += row[other]
            for level in range(levels):
                row, column = belief[level * rest :], turned[level:]
                for other in range(rest):
                    column[np.uint64(other * levels)] = (1 - redraw) * row[other] + redraw / levels * sums[other]
            for state in range(states):
                belief[state] = turned[state]
            done *= levels
        if count == steps:
            break
        total, seen, emission = 0.0, met[step], emissions[step]
        for state in range(states):
            seen[state] = belief[state]
            total += belief[state] * emission[state]
        for state in range(states):
            belief[state] *= emission[state] / total
        likelihood *= total
        if not 1e-50 < likelihood < 1e50:
            log_likelihood, likelihood = log_likelihood + np.log(likelihood), 1.0
    return float(log_likelihood + np.log(likelihood))


def poisson_terms(counts: Floats, exposures: Floats, levels: Floats) -> Floats:
    """The log likelihood of each level in each step, given a topic's count of documents, which need not be whole."""
    return np.asarray(np.column_stack([counts, exposures]) @ np.array([np.log(levels), -levels]))


def smooth_chain(counts: Floats, exposures: Floats, levels: Floats, redraws: Floats, start: Floats) -> Floats:
    """The probability of each level in each step, for one topic whose documents are known."""
    emissions = poisson_terms(counts, exposures, levels)
    # The likeliest level is one of the two around the step's own rate; finding it so is quicker than a maximum by rows.
    above = np.searchsorted(levels[:-1], counts / (exposures + TINY))
    steps = np.arange(len(counts))
    emissions -= np.maximum(emissions[steps, above], emissions[steps, np.maximum(above - 1, 0)])[:, None]
    np.exp(np.maximum(emissions, np.log(TINY), out=emissions), out=emissions)
    before, after = np.empty_like(emissions), np.empty_like(emissions)
    sweep(start.copy(), emissions, redraws, len(levels), False, before)
    sweep(np.ones(len(levels)), emissions, redraws, len(levels), True, after)
    before *= emissions
    before *= after
    return normalised(before)
