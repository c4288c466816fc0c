"""Chooses the method, the levels and the transition probability, and runs the method."""

from typing import NamedTuple

import numpy as np

from sequela.graph.intensity.exact import infer_exactly
from sequela.graph.intensity.kleinberg import classify_first
from sequela.graph.intensity.mean_field import infer_by_mean_field
from sequela.graph.intensity.model import Arrivals, Dynamics, Floats, Inferred, TopicError, normalised
from sequela.graph.intensity.particles import PARTICLES, infer_by_particles
from sequela.graph.intensity.settings import Method

MOST_STATES = 400_000
_QUICK_STATES = 1_100
_EXACT_TOPICS, _PARTICLE_TOPICS = 3, 5
_FEWEST_LEVELS, _MOST_LEVELS = 5, 12
_MOST_TRACED = 250_000_000
_PEAK_DOCUMENTS = 30
_SAMPLE = 50_000
_TRANSITIONS = 0.3 / 3.0 ** np.arange(12)


class Engine(NamedTuple):
    """A method with all its settings."""

    method: Method
    dynamics: Dynamics
    particles: int = PARTICLES
    seed: int = 0

    def infer(
        self,
        arrivals: Arrivals,
        likelihoods: Floats,
        *,
        smooth: bool = True,
        belief: Floats | None = None,
        turns_before: int = 0,
    ) -> Inferred:
        """`likelihoods` has P(words | topic) for each document, on any scale. `belief` is from an earlier call."""
        given = arrivals, likelihoods, self.dynamics, belief, smooth
        if self.method == "exact":
            check_exact(likelihoods.shape[1], len(self.dynamics.levels))
            return infer_exactly(*given)
        if self.method == "mean-field":
            return infer_by_mean_field(*given)
        if self.method == "kleinberg":
            estimate = classify_first(arrivals, likelihoods, self.dynamics.levels)
            latest = np.isclose(estimate.rates[-1][:, None], self.dynamics.levels).astype(np.float64)
            return Inferred(estimate, estimate, latest, latest, np.nan)
        if self.particles * len(likelihoods) > _MOST_TRACED:
            raise TopicError(
                f"{self.particles:,} particles are too many for so long a stream; use fewer, or mean-field"
            )
        return infer_by_particles(
            *given, is_full=self.method == "full", particles=self.particles, seed=self.seed, turns_before=turns_before
        )


def check_exact(topics: int, levels: int = _FEWEST_LEVELS) -> None:
    if levels**topics > MOST_STATES:
        raise TopicError(
            f"{topics} topics are too many for exact inference: {levels} levels give {levels}^{topics} states, and the "
            f"limit is {MOST_STATES:,}; use --inference particle or mean-field, or fewer topics or levels"
        )


def fit_engine(
    arrivals: Arrivals,
    likelihoods: Floats,
    method: Method | None = None,
    levels: Floats | None = None,
    transition: float | None = None,
    particles: int = PARTICLES,
    seed: int = 0,
) -> Engine:
    """Whatever is not given comes from the number of topics and from the data."""
    topics = likelihoods.shape[1]
    if method is None:
        is_small = topics <= _EXACT_TOPICS and (levels is None or len(levels) ** topics <= 20 * _QUICK_STATES)
        method = "exact" if is_small else "particle" if topics <= _PARTICLE_TOPICS else "mean-field"
    if levels is None:
        most = _MOST_LEVELS if topics > 2 else 2 * _MOST_LEVELS
        if method == "exact":
            most = int(np.clip(_QUICK_STATES ** (1 / topics), _FEWEST_LEVELS, most))
        levels = choose_levels(arrivals, likelihoods, most)
    if method == "exact":
        check_exact(topics, len(levels))
    if transition is None:
        transition = learn_transition(arrivals, likelihoods, levels)
        if method == "full":  # as many switches in all, though a topic has only its own arrivals to make them at
            transition = min(0.5, transition * len(arrivals.exposures) * topics / len(likelihoods))
    return Engine(method, Dynamics(levels, transition), particles, seed)


def choose_levels(arrivals: Arrivals, likelihoods: Floats, most: int) -> Floats:
    """Evenly spaced on a log scale and at least √2 apart, from far below a small topic to the busiest stream."""
    turns = arrivals.one_by_one()
    elapsed = np.append(0, np.cumsum(turns.waits)[turns.documents >= 0])
    window = min(_PEAK_DOCUMENTS, len(likelihoods))
    mean = len(likelihoods) / elapsed[-1]
    highest = max(2 * mean, window / max(np.quantile(elapsed[window:] - elapsed[:-window], 0.02), 1e-6 / mean))
    sizes = normalised(likelihoods[:: len(likelihoods) // _SAMPLE + 1].copy()).mean(axis=0)
    lowest = max(mean * float(np.quantile(sizes, 0.25)) / 32, 0.25 / elapsed[-1])
    return np.geomspace(lowest, highest, int(np.clip(2 * np.log2(highest / lowest) + 1, _FEWEST_LEVELS, most)))


def learn_transition(arrivals: Arrivals, likelihoods: Floats, levels: Floats) -> float:
    """The one under which the mean-field filter predicts best. A long stream is sampled in a few stretches."""
    edges = [(0, len(arrivals.exposures))]
    if len(likelihoods) > _SAMPLE:
        firsts = np.linspace(0, len(likelihoods) - _SAMPLE // 4, 4)
        ends = np.searchsorted(arrivals.starts, firsts + _SAMPLE // 4)
        edges = list(zip(np.searchsorted(arrivals.starts, firsts, "right") - 1, ends, strict=True))
    starts = arrivals.starts
    parts = [(arrivals.part(first, end), likelihoods[starts[first] : starts[end]]) for first, end in edges]
    best, most = 0.0, -np.inf
    for transition in _TRANSITIONS.tolist():
        dynamics = Dynamics(levels, transition)
        score = sum(infer_by_mean_field(*part, dynamics, None, False).log_likelihood for part in parts)
        if score < most:
            break
        best, most = transition, score
    return best
