"""The score and the correlations, against slow and obvious versions and against what was planted."""

import numpy as np
import pytest
from scipy import stats

from sequela.extractors.readers.attention.series import Series
from sequela.graph.remembering.attention import first_peak
from sequela.graph.remembering.correlation import Pool, ranks
from sequela.graph.remembering.scores import Flaw, RememberError, Settings, flaws, score

SETTINGS = Settings()
DAYS, ONSET = 46, 35
BURST = np.where(np.arange(DAYS) >= ONSET, np.exp((ONSET - np.arange(DAYS)) / 2), 0)
TRIGGER = np.round(5000 * BURST)


def simulated(seed, size=40):
    """Rows 0 to 2 are revived, the last a day late. Row 3 bursts before the onset, and row 4 every week."""
    random = np.random.default_rng(seed)
    weekly = 1 + random.uniform(0, 0.5, (size, 1)) * np.sin(np.arange(DAYS) * 2 * np.pi / 7)
    boost = np.ones((size, DAYS))
    boost[:4] += [20 * BURST, 4 * BURST, 8 * np.roll(BURST, 1), 30 * np.roll(BURST, -5)]
    boost[4, ONSET % 7 :: 7] = 6
    noise = random.lognormal(0, 0.1, boost.shape)
    return random.poisson(random.uniform(30, 3000, (size, 1)) * weekly * boost * noise).astype(float)


@pytest.mark.parametrize("seed", range(10))
def test_planted_revivals_rank_first(seed):
    found = score(TRIGGER, simulated(seed), SETTINGS)
    assert set(np.argsort(-found.score)[:3]) == {0, 1, 2} == set(np.flatnonzero(found.is_revived))
    assert list(found.lag[:3]) == [0, 0, 1]


def test_the_parts_equal_a_slow_version():
    past = simulated(0, 12)
    past[5, [2, 30, 37]] = np.nan
    ccf, sse, kurtosis = [], [], []
    for row in past:
        pairs = [np.array([TRIGGER[28:43], row[28 + lag : 43 + lag]]) for lag in range(4)]
        ccf.append(max(0, *(stats.pearsonr(*pair[:, ~np.isnan(pair[1])])[0] for pair in pairs)))
        errors = [np.log1p(row[day]) - np.nanmedian(np.log1p(row[day % 7 : 28 : 7])) for day in range(35, 43)]
        sse.append(sum(error**2 for error in errors if error > 0))
        window = row[28:43][~np.isnan(row[28:43])]
        kurtosis.append(max(stats.kurtosis(window), 0) * (stats.skew(window) > 0))
    parts = np.array([ccf, np.divide(sse, max(sse)), np.divide(kurtosis, max(kurtosis))])
    found = score(TRIGGER, past, SETTINGS)
    assert np.allclose(found[1:4], parts, atol=1e-9) and np.allclose(found.score, [0.5, 0.4, 0.1] @ parts, atol=1e-9)
    assert np.allclose(score(TRIGGER, past, Settings(weights=(0, 3, 1))).score, [0, 0.75, 0.25] @ parts)


def test_flawed_series_are_told_apart_and_give_no_nan():
    past = np.full((5, DAYS), 50.0)
    past[1] = 2 + 90 * BURST
    past[2, ONSET : ONSET + 5] = past[3, :25] = np.nan
    past[4] += 500 * BURST
    assert list(flaws(TRIGGER, past, SETTINGS)) == [Flaw.FLAT, Flaw.QUIET, Flaw.GAPS, Flaw.SHORT, Flaw.NONE]
    assert list(score(TRIGGER, past[:1], SETTINGS).score) == [0]
    assert len(score(TRIGGER, past[:0], SETTINGS).score) == 0


def test_data_that_end_two_days_after_the_onset_are_enough():
    trigger, past = TRIGGER.copy(), simulated(1)
    trigger[ONSET + 2 :] = past[:, ONSET + 2 :] = np.nan
    found = score(trigger, past, SETTINGS)
    assert not flaws(trigger, past, SETTINGS).any() and np.isfinite(found).all() and found.score.argmax() == 0


@pytest.mark.parametrize(
    "wrong", [{"weights": (1, 1)}, {"weights": (0, 0, 0)}, {"weights": (1, np.nan, 1)}, {"window": 0}, {"half_life": 0}]
)
def test_bad_settings_are_refused(wrong):
    with pytest.raises(RememberError):
        Settings(**wrong)


def test_the_first_peak_need_not_be_the_highest():
    counts = np.full(200, 40, np.float32)
    counts[[20, 60, 150]] = 300, 3000, 9000
    assert first_peak(Series(100, counts)) == 160
    assert first_peak(Series(100, counts[60:70]), is_new=True) == 100
    assert first_peak(Series(100, counts[:15])) is None


def test_one_events_correlation_is_spearmans():
    random = np.random.default_rng(0)
    scores, values, pool = random.random(30), random.integers(0, 4, 30).astype(float), Pool(31)
    pool.add(30, np.arange(30), ranks(scores), ranks(values))
    value, low, high = pool.estimate()
    assert value == pytest.approx(stats.spearmanr(scores, values)[0]) and low < value < high
    assert pool.sizes == (30, 1, 30)


def test_the_interval_holds_when_pairs_share_their_past_events():
    """Some articles always score well. An unrelated trait of theirs must not look certain for being counted often."""
    random, covered = np.random.default_rng(0), 0
    for _ in range(100):
        pool, (fame, trait) = Pool(50), random.normal(size=(2, 30))
        for event in range(30, 50):
            pool.add(event, np.arange(30), fame + random.normal(size=30), trait)
        _, low, high = pool.estimate()
        covered += low < 0 < high
    assert covered >= 88
