"""The remembering score of many past events at once, from daily attention around a new event's onset."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from math import isfinite
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sequela.ontology.errors import SequelaError

Floats = NDArray[np.float64]

WEIGHTS = (0.5, 0.4, 0.1)
MOST_LAG = 3
BASELINE_DAYS = 28
LEAST_BASELINE_DAYS = 7

_WEEK = 7
_LEAST_WINDOW_SHARE = 2 / 3
_LONGEST_WINDOW = 365
# A revival rises by half at least, and by so many standard deviations of the days before.
_LEAST_LIFT, _LEAST_DEVIATIONS, _LEAST_CCF = 1.5, 4, 0.75
_MAD_TO_DEVIATION = 1.4826
_ROUNDING = 1e-9


class RememberError(SequelaError):
    """A setting is wrong, or the event cannot be found or has too little attention to score."""


@dataclass(frozen=True)
class Settings:
    weights: Sequence[float] = WEIGHTS
    """Of cross-correlation, surprise and kurtosis. They are scaled to add up to 1."""
    window: int = 7
    """Days on either side of the onset."""
    min_views: float = 10
    """The least median of a past event's daily views before the window."""
    half_life: float = 5
    """Of the time decay, in years."""

    def __post_init__(self) -> None:
        if len(self.weights) != 3 or min(self.weights) < 0 or not 0 < sum(self.weights) < np.inf:
            raise RememberError("the weights must be three numbers, none below 0 and not all 0, like 0.5,0.4,0.1")
        if not (isinstance(self.window, int) and MOST_LAG <= self.window <= _LONGEST_WINDOW):
            raise RememberError(f"the window cannot be {self.window}; give {MOST_LAG} to {_LONGEST_WINDOW} days")
        if not (isfinite(self.min_views + self.half_life) and self.min_views >= 0 and self.half_life > 0):
            raise RememberError("the least views must be 0 or more, and the half-life above 0")

    def span(self, onset: int) -> tuple[int, int]:
        """The days that a score looks at: the baseline, the window and the lags."""
        return onset - self.window - BASELINE_DAYS, onset + self.window + MOST_LAG

    @property
    def shares(self) -> Floats:
        return np.array([weight / sum(self.weights) for weight in self.weights])

    @property
    def onset_column(self) -> int:
        return BASELINE_DAYS + self.window


class Flaw(IntEnum):
    NONE = 0
    FLAT = 1
    """Scored, at 0. The others are left out."""
    QUIET = 2
    GAPS = 3
    SHORT = 4


class Scores(NamedTuple):
    """An entry for each past event."""

    score: Floats
    ccf: Floats
    surprise: Floats
    kurtosis: Floats
    lag: NDArray[np.int8]
    lift: Floats
    """How many times its forecast the attention reached, on the onset or within the lags."""
    is_revived: NDArray[np.bool_]


def trigger_fault(trigger: Floats, settings: Settings) -> str | None:
    """Why a new event's own series, over `Settings.span`, cannot be used."""
    after = trigger[settings.onset_column : settings.onset_column + settings.window + 1]
    if np.count_nonzero(~np.isnan(after)) < 2:
        return "under two days of attention from the onset on"
    window = trigger[BASELINE_DAYS:-MOST_LAG]
    return "a flat series around the onset" if np.nanmax(window) == np.nanmin(window) else None


def flaws(trigger: Floats, past: Floats, settings: Settings) -> NDArray[np.int8]:
    """The `Flaw` of each row. Days that the new event lacks too, as at the end of the data, are no gap."""
    baseline, window = past[:, :BASELINE_DAYS], past[:, BASELINE_DAYS:-MOST_LAG]
    wanted = ~np.isnan(trigger[BASELINE_DAYS:-MOST_LAG])
    known = ~np.isnan(window[:, wanted])
    after = np.flatnonzero(wanted) >= settings.window
    found = np.zeros(len(past), np.int8)
    found[np.fmax.reduce(window, 1) == np.fmin.reduce(window, 1)] = Flaw.FLAT
    found[_median(baseline) < settings.min_views] = Flaw.QUIET
    found[np.minimum(known.mean(1), known[:, after].mean(1)) < _LEAST_WINDOW_SHARE] = Flaw.GAPS
    found[np.count_nonzero(~np.isnan(baseline), 1) < LEAST_BASELINE_DAYS] = Flaw.SHORT
    return found


def score(trigger: Floats, past: Floats, settings: Settings, *, is_sparse: bool = False) -> Scores:
    """The series cover `Settings.span`, with NaN for missing days. No row may have a flaw worse than FLAT."""
    window = past[:, BASELINE_DAYS:-MOST_LAG]
    varies = np.fmax.reduce(window, 1) > np.fmin.reduce(window, 1)
    ccf, lag = _cross_correlation(trigger[BASELINE_DAYS:-MOST_LAG], past[:, BASELINE_DAYS:])
    logs = np.log1p(past)
    errors = logs - forecast(logs, is_sparse=is_sparse)
    # What rose before the onset was not brought back by it.
    rises = np.fmax(errors[:, settings.onset_column : -MOST_LAG], 0)
    parts = [ccf * varies, _scaled((rises**2).sum(1) * varies), _scaled(_kurtosis(window))]
    total = settings.shares @ np.array(parts)
    peak = rises[:, : MOST_LAG + 1].max(1) * varies
    before = errors[:, : settings.onset_column - 1]
    deviation = _MAD_TO_DEVIATION * _median(np.abs(before))
    # The onset must also stand above the days just before it, which a rise that began earlier does not.
    lately = np.fmax(_median(before[:, -MOST_LAG:]), 0)
    stands_out = peak - lately >= np.maximum(np.log(_LEAST_LIFT), _LEAST_DEVIATIONS * deviation)
    return Scores(total, parts[0], parts[1], parts[2], lag, np.exp(peak), stands_out & (ccf >= _LEAST_CCF))


def forecast(logs: Floats, *, is_sparse: bool = False) -> Floats:
    """For each day of the span: the baseline's median, with each weekday's own offset once it has been seen thrice.

    Sparse counts have a median of 0 however often they occur, so they get the mean.
    """
    baseline = logs[:, :BASELINE_DAYS]
    if is_sparse:
        return np.broadcast_to(np.nanmean(baseline, 1, keepdims=True), logs.shape)
    weekdays = baseline.reshape(len(logs), BASELINE_DAYS // _WEEK, _WEEK).swapaxes(1, 2)
    usual = np.where(np.count_nonzero(~np.isnan(weekdays), 2) >= 3, _median(weekdays), _median(baseline)[:, None])
    return usual[:, np.arange(logs.shape[1]) % _WEEK]


def _cross_correlation(trigger: Floats, past: Floats) -> tuple[Floats, NDArray[np.int8]]:
    """The best Pearson r with the past event 0 to 3 days behind, over the days that both have. Never below 0."""
    by_lag = []
    for lag in range(MOST_LAG + 1):
        later = past[:, lag : lag + len(trigger)]
        both = ~np.isnan(later + trigger)
        one, other = _centred(np.broadcast_to(trigger, later.shape), both), _centred(later, both)
        spread = np.sqrt((one**2).sum(1) * (other**2).sum(1))
        by_lag.append(_ratio((one * other).sum(1), spread * (both.sum(1) > MOST_LAG)))
    return np.clip(np.max(by_lag, 0), 0, 1), np.argmax(by_lag, 0).astype(np.int8)


def _kurtosis(window: Floats) -> Floats:
    """The excess over a normal curve's, never below 0. A series that dips more than it peaks has none."""
    known = ~np.isnan(window)
    centred = _centred(window, known)
    squares = centred**2
    excess = _ratio(known.sum(1) * (squares**2).sum(1), squares.sum(1) ** 2) - 3
    return np.where((squares * centred).sum(1) > 0, np.maximum(excess, 0), 0)


def _centred(values: Floats, known: NDArray[np.bool_]) -> Floats:
    mean = np.where(known, values, 0).sum(1, keepdims=True) / np.maximum(known.sum(1, keepdims=True), 1)
    return np.where(known, values - mean, 0)


def _ratio(above: Floats, below: Floats) -> Floats:
    ratio: Floats = np.divide(above, below, out=np.zeros_like(above), where=below > _ROUNDING)
    return ratio


def _scaled(values: Floats) -> Floats:
    return _ratio(values, np.full_like(values, values.max(initial=0)))


def _median(values: Floats) -> Floats:
    """Along the last axis, and NaN where all are. Ten times as quick as `nanmedian` on short rows, and silent."""
    ordered, known = np.sort(values), np.count_nonzero(~np.isnan(values), -1, keepdims=True)
    middle: Floats = np.take_along_axis(ordered, np.concatenate([(known - 1) // 2, known // 2], -1), -1).mean(-1)
    return middle
