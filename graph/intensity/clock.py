"""Turns the dates of real documents into the model's steps, so that how they were collected makes no burst.

Times are whole seconds since 1970, in UTC. Exposures are in days at the stream's average pace, so rates are per day.
"""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sequela.graph.intensity.model import Arrivals, Floats, Integers, TopicError

HOUR, DAY, WEEK = 3600, 86_400, 604_800
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
UNDATED, VAGUE, DATED, MIDNIGHT, TIMED = range(5)
"""What a date gives: nothing of use, only a year or month, a day, a time that may be a mere filler, or a true time."""

_TICKS = (1, 60, 600, HOUR, 6 * HOUR, DAY)
_MOST_STEPS = 50_000
_RECENT = 50
_MISSING = 20
"""A silence is a hole in the collection if at the recent pace this many documents would have come."""
_BATCH = 3


class Steps(NamedTuple):
    arrivals: Arrivals
    begins: Integers
    ends: Integers
    """Exclusive. Where one step ends before the next begins there is a hole."""


@lru_cache(maxsize=4096)
def read_time(date: str | None) -> tuple[int, int]:
    """The second at which an ISO 8601 date begins, and what it gives. A time with no zone is in UTC."""
    if date is None or date.startswith(("-", "0000", "0001", "9999")):  # fillers, or beyond Python's calendar
        return 0, UNDATED
    time = datetime.fromisoformat(date + "-01-01"[max(0, len(date) - 4) :])
    kind = VAGUE if len(date) < 10 else DATED if len(date) == 10 else MIDNIGHT if "T00:00:00" in date else TIMED
    return (time.replace(tzinfo=time.tzinfo or UTC) - _EPOCH) // timedelta(seconds=1), kind


def read_times(dates: Iterable[str | None]) -> tuple[Integers, Integers]:
    both: NDArray[Any] = np.fromiter(map(read_time, dates), dtype=np.dtype((np.int64, 2)))
    return both[:, 0], both[:, 1]


def written(time: int, tick: int) -> str:
    """ISO 8601, as a day if the stream is counted in days."""
    moment = _EPOCH + timedelta(seconds=min(int(time), 253_402_300_799))
    return moment.date().isoformat() if tick == DAY else moment.isoformat().replace("+00:00", "Z")


class Clock(NamedTuple):
    tick: int
    """Documents within one of these, in seconds, share a step."""
    pace: Floats
    """How busy each hour of the week usually is, from Thursday's first. Their mean is 1."""
    typical: float
    """Documents a day, or 0 to take holes and batches at face value."""
    is_batched: bool
    """Documents usually come several at a time, so a batch is no accident."""
    takes_vague: bool

    @property
    def doubts_batches(self) -> bool:
        """Many documents in one step were loaded together, rather than written together."""
        return bool(self.typical) and not self.is_batched and self.tick < HOUR

    def place(self, times: Integers, kinds: Integers) -> Integers:
        """The times as this clock takes them. A lone day among clock times stands for its noon."""
        return times // DAY * DAY if self.tick == DAY else times + (kinds <= DATED) * (DAY // 2)

    def elapsed(self, times: Integers) -> Floats:
        """On a clock that runs as fast as the stream usually does at each hour."""
        weeks, seconds = np.divmod(times, WEEK)
        return np.asarray(7 * weeks + np.interp(seconds / HOUR, np.arange(169), self._week()))

    def after(self, time: int, days: float) -> int:
        """When that much will have elapsed."""
        weeks, rest = divmod(float(self.elapsed(np.array([time]))[0]) + days, 7)
        return round(weeks * WEEK + float(np.interp(rest, self._week(), np.arange(169))) * HOUR)

    def _week(self) -> Floats:
        return np.asarray(np.append(0, np.cumsum(self.pace)) / 24)

    def steps(self, times: Integers) -> Steps:
        """`times` are placed and in order. No step depends on a later one, so a stream can be continued."""
        stamps, sizes = np.unique(times, return_counts=True)
        gaps, holes = self._gaps(stamps, sizes)
        if self.tick == DAY:
            return self._days(stamps, sizes, gaps, holes)
        firsts = np.flatnonzero(np.diff(stamps // self.tick, prepend=stamps[0] // self.tick - 1))
        ends = stamps[np.append(firsts[1:], len(stamps)) - 1] + 1
        begins = np.where(holes[firsts], stamps[firsts], np.append(stamps[0], ends[:-1]))
        starts = np.append(0, np.cumsum(np.add.reduceat(sizes, firsts)))
        return Steps(Arrivals(np.add.reduceat(gaps, firsts), starts), begins, ends)

    def _gaps(self, stamps: Integers, sizes: Integers) -> tuple[Floats, Integers]:
        """The time that led to each distinct stamp, and whether a hole was cut out of it."""
        by_day = self.tick == DAY
        gaps = np.diff(self.elapsed(stamps + by_day * DAY), prepend=self.elapsed(stamps[:1]))
        if not self.typical:
            return gaps, np.zeros(len(gaps), dtype=np.bool_)
        # A day lasts a day. Other documents that share a stamp took their usual time to gather.
        least = self.elapsed(stamps + DAY) - self.elapsed(stamps) if by_day else sizes / self.typical
        if not by_day:
            is_gathered = (sizes >= _BATCH) & (not self.is_batched)
            is_gathered[0] = True
            gaps = np.where(is_gathered, np.maximum(gaps, least), gaps)
        recent = np.maximum(np.append(self.typical, _recent_rates(gaps, sizes)[:-1]), self.typical / _RECENT)
        usual = np.append(least[0], np.minimum(gaps, sizes / recent)[:-1])  # batches come at intervals, with no hole
        silent = gaps - least * by_day
        holes = (silent * recent > _MISSING) & (by_day | (silent > _BATCH * usual))
        return np.where(holes, least if by_day else np.minimum(gaps, least), gaps), holes

    def _days(self, stamps: Integers, sizes: Integers, gaps: Floats, holes: Integers) -> Steps:
        """A step for each day with documents, and one for each run of days without."""
        own = self.elapsed(stamps + DAY) - self.elapsed(stamps)
        before = np.append(stamps[0], stamps[:-1] + DAY)
        kept = np.column_stack([(before < stamps) & ~holes, np.ones(len(stamps), dtype=np.bool_)])
        pairs: list[list[NDArray[Any]]] = [
            [gaps - own, own],
            [0 * sizes, sizes],
            [before, stamps],
            [stamps, stamps + DAY],
        ]
        exposures, counts, begins, ends = (np.column_stack(pair)[kept] for pair in pairs)
        return Steps(Arrivals(exposures, np.append(0, np.cumsum(counts))), begins, ends)


def fit_clock(times: Integers, kinds: Integers, *, plain: bool = False) -> Clock:
    """For the dated documents of a stream. A plain clock has no weekly rhythm, and cuts out no holes."""
    takes_vague = bool(np.mean(kinds == VAGUE) > 0.5)
    times, kinds = times[kinds >= DATED - takes_vague], kinds[kinds >= DATED - takes_vague]
    tick = DAY
    if np.mean(kinds <= DATED) < 0.1 and np.mean(kinds <= MIDNIGHT) <= 0.5:
        tick = next(tick for tick in _TICKS if tick == DAY or len(np.unique(times // tick)) <= _MOST_STEPS)
    clock = Clock(tick, np.ones(168), 0.0, False, takes_vague)
    times = np.sort(clock.place(times, kinds))
    stamps, sizes = np.unique(times, return_counts=True)
    if len(stamps) < 2:
        what = "there is only one document," if len(times) == 1 else f"all {len(times):,} documents are"
        raise TopicError(f"{what} dated {written(stamps[0], tick)}; an intensity needs documents from several times")
    if plain:
        return clock
    hours = np.ones(24) if tick == DAY else _rhythm(times // HOUR, 24)
    clock = clock._replace(pace=np.outer(_rhythm(times // DAY, 7), hours).ravel())
    rates = _recent_rates(np.diff(clock.elapsed(stamps + (tick == DAY) * DAY)), sizes[1:])
    return clock._replace(typical=float(np.median(rates)), is_batched=bool(np.median(sizes) >= _BATCH))


def _recent_rates(gaps: Floats, sizes: Integers) -> Floats:
    """At each stamp, over the last few dozen documents."""
    seen, passed = np.append(0, np.cumsum(sizes)), np.append(0, np.cumsum(gaps))
    since = np.maximum(np.searchsorted(seen, seen[1:] - _RECENT, "right") - 1, 0)
    return np.asarray((seen[1:] - seen[since]) / np.maximum(passed[1:] - passed[since], 1e-9))


def _rhythm(slots: Integers, period: int) -> Floats:
    """How busy each slot of a cycle is. What does not recur from cycle to cycle is shrunk away, bursts among it."""
    _, cycles = np.unique(slots // period, return_inverse=True)
    counts = np.bincount(cycles * period + slots % period, minlength=(cycles.max() + 1) * period).reshape(-1, period)
    if len(counts) > 4:
        counts = counts[1:-1]  # the stream covers only a part of these
    if len(counts) < 3:
        return np.ones(period)
    totals = counts.sum(axis=1)
    weights = np.minimum(totals, np.median(totals))
    shares = counts * period / totals[:, None]
    mean = np.average(shares, 0, weights)
    noise = np.average((shares - mean) ** 2, 0, weights).mean() / (len(counts) - 1)
    signal = np.var(mean)
    pace = np.maximum(1 + (mean - 1) * (1 - noise / signal if signal > 2 * noise else 0), 0.02)
    return np.asarray(pace / pace.mean())
