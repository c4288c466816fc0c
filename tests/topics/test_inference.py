"""The intensity model against brute force, and against the baseline."""

from itertools import product

import numpy as np
import pytest
from topic_models import abbb, enumerate_full, enumerate_joint, simulate, small_case

from sequela import TopicError
from sequela.graph.intensity import exact
from sequela.graph.intensity.chains import poisson_terms
from sequela.graph.intensity.inference import Engine, fit_engine
from sequela.graph.intensity.kleinberg import best_levels, classify_first
from sequela.graph.intensity.model import Arrivals, Dynamics

DYNAMICS = Dynamics(np.geomspace(0.25, 16, 4), 0.02)


def error(one, other):
    return np.abs(np.log2(one.rates / other.rates)).mean() + np.abs(one.shares - other.shares).mean()


@pytest.mark.parametrize("seed", range(3))
def test_exact_filtering_and_smoothing_equal_enumeration(seed):
    arrivals, likelihoods, dynamics = small_case(seed)
    found = Engine("exact", dynamics).infer(arrivals, likelihoods)
    truth, log_likelihood = enumerate_joint(arrivals, likelihoods, dynamics)
    assert error(found.smoothed, truth) < 1e-6 and found.log_likelihood == pytest.approx(log_likelihood)
    assert found.latest @ dynamics.levels == pytest.approx(truth.rates[-1])
    for steps in (1, 2, 3):
        so_far = enumerate_joint(arrivals.part(0, steps), likelihoods[: arrivals.starts[steps]], dynamics)[0]
        assert found.filtered.rates[steps - 1] == pytest.approx(so_far.rates[-1], rel=1e-5)
        if arrivals.sizes[steps - 1]:
            assert found.filtered.shares[len(so_far.shares) - 1] == pytest.approx(so_far.shares[-1], rel=1e-5)


def test_exact_smoothing_from_checkpoints_is_the_same(monkeypatch):
    stream = simulate(np.random.default_rng(0), 300, 3, DYNAMICS)[:2]
    whole = Engine("exact", DYNAMICS).infer(*stream)
    monkeypatch.setattr(exact, "_BLOCK_CELLS", 500)
    monkeypatch.setattr(exact, "_KEPT_CELLS", 1)
    assert error(Engine("exact", DYNAMICS).infer(*stream).smoothed, whole.smoothed) < 1e-6


@pytest.mark.parametrize("method", ["particle", "full"])
def test_more_particles_come_nearer_to_enumeration(method):
    arrivals, likelihoods, dynamics = small_case(0)
    if method == "full":
        arrivals = Arrivals.from_gaps(np.random.default_rng(0).exponential(0.7, 6))
        truth = enumerate_full(arrivals.exposures, likelihoods, dynamics)[0]
    else:
        truth = enumerate_joint(arrivals, likelihoods, dynamics)[0]
    few, many = (Engine(method, dynamics, count).infer(arrivals, likelihoods).smoothed for count in (12, 1200))
    assert error(many, truth) < min(0.1, error(few, truth) / 3)


def test_mean_field_comes_nearer_to_exact_as_words_say_more():
    errors = []
    for clarity in (1, 2, 5):
        stream = simulate(np.random.default_rng(0), 500, 3, DYNAMICS, clarity)[:2]
        errors.append(error(*(Engine(method, DYNAMICS).infer(*stream).smoothed for method in ("mean-field", "exact"))))
    assert errors == sorted(errors, reverse=True) and errors[-1] < 0.01


def test_the_automaton_finds_the_cheapest_path():
    random, levels = np.random.default_rng(0), np.array([1.0, 3, 9])
    for _ in range(10):
        counts, exposures = random.integers(12, size=6).astype(float), random.exponential(1, 6)
        paths = np.array(list(product(range(3), repeat=6)))
        climbs = np.maximum(np.diff(paths, prepend=0), 0).sum(axis=1)
        gains = poisson_terms(counts, exposures, levels)[np.arange(6), paths].sum(axis=1)
        best = paths[(gains - climbs * np.log(counts.sum())).argmax()]
        assert best_levels(counts, exposures, levels).tolist() == best.tolist()


def test_the_joint_model_sees_through_flipped_labels():
    arrivals, likelihoods, rates, levels = abbb(0, 1000)
    joint = fit_engine(arrivals, likelihoods, levels=levels).infer(arrivals, likelihoods).smoothed
    baseline = classify_first(arrivals, likelihoods, levels, likelihoods)
    assert 3 * np.abs(np.log2(joint.rates / rates)).mean() < np.abs(np.log2(baseline.rates / rates)).mean()


@pytest.mark.parametrize(("topics", "method"), [(2, "exact"), (4, "particle"), (12, "mean-field")])
def test_the_method_goes_by_the_number_of_topics_and_the_transition_by_the_data(topics, method):
    engine = fit_engine(*simulate(np.random.default_rng(0), 2000, topics, DYNAMICS, 3)[:2])
    assert engine.method == method and 0.005 < engine.dynamics.transition < 0.06


def test_too_many_topics_for_exact_inference():
    with pytest.raises(TopicError, match=r"9 topics are too many.*mean-field"):
        fit_engine(*simulate(np.random.default_rng(0), 50, 9, DYNAMICS)[:2], "exact")


@pytest.mark.parametrize("method", ["exact", "particle", "mean-field", "full", "kleinberg"])
def test_gaps_far_outside_the_levels_leave_finite_results(method):
    arrivals = Arrivals(np.array([1e-9, 1e7, 0, 1e-6, 1e7]), np.array([0, 1, 2, 3, 500, 500]))
    found = Engine(method, DYNAMICS).infer(arrivals, np.tile(np.float32([1, 0]), (500, 1)))
    assert np.isfinite(found.best.rates).all() and (found.best.shares[:, 0] > 0.999).all()
