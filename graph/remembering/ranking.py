"""Ranks the past events of one category for each new event, and correlates the scores with the triggers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import isnan

import numpy as np
from numpy.typing import NDArray

from sequela.extractors.readers.attention.cells import day_span, iso_day
from sequela.extractors.readers.attention.events import Happening, is_scale
from sequela.graph.remembering import scores
from sequela.graph.remembering.attention import Mentioned, Numbers, Reference, Viewed
from sequela.graph.remembering.correlation import Pool, ranks
from sequela.graph.remembering.records import Correlation, Curve, Memory
from sequela.graph.remembering.scores import Flaw, Floats, Scores, Settings
from sequela.graph.remembering.triggers import NEARNESS, Meanings, Triggers

_FLAWS = {
    Flaw.FLAT: "past events with a flat series, which scores 0",
    Flaw.QUIET: "past events left out for too few daily views before the window (see --min-views)",
    Flaw.GAPS: "past events left out for missing days in the window",
    Flaw.SHORT: f"past events left out for under {scores.LEAST_BASELINE_DAYS} days of attention before the window",
}
_PLACES = 4


class Category:
    """Scores every pair when it is made, and describes those that are asked for later."""

    def __init__(
        self,
        name: str,
        events: Sequence[Happening],
        onsets: Mapping[int, int],
        attention: Viewed | Mentioned,
        settings: Settings,
        meanings: Meanings,
        references: Sequence[Sequence[Reference]] | None = None,
    ) -> None:
        """`onsets` has the day of each new event, by its position."""
        self.name, self.events, self.onsets = name, events, onsets
        self._attention, self._settings, self._references = attention, settings, references
        self._triggers = Triggers(events, settings.half_life, meanings)
        # With views, an event that may be earlier is so if it had attention before the window, as every candidate must.
        # In an archive, "the April earthquake" may be the new one itself.
        edge, undated = (1, np.inf) if references is not None else (0, -np.inf)
        self._began = np.array([day_span(event.date)[edge] if event.date else undated for event in events])
        self.scored: dict[int, tuple[Numbers, Scores]] = {}
        """For each new event, its candidates and their scores, best first."""
        self.left_out: dict[str, set[int]] = defaultdict(set)
        if references is None and len(onsets) > 1:
            self._triggers.prepare()
        for event, onset in onsets.items():
            self._score(event, onset)

    def memories(self, event: int, top: int | None, *, only_revived: bool) -> Iterator[Memory]:
        past, found = self.scored[event]
        shown = found.is_revived if only_revived else (found.score > 0) | (self._references is None)
        if not len(rows := np.flatnonzero(shown)[:top]):
            return
        triggers = self._triggers.of(event, self.onsets[event], past[rows])
        for at, row in enumerate(rows):
            years, decay, place, kilometres, similarity = (_known(triggers[name][at]) for name in NEARNESS)
            score, ccf, surprise, kurtosis = (round(float(part[row]), _PLACES) for part in found[:4])
            shares = tuple(np.round(self._settings.shares * [ccf, surprise, kurtosis], _PLACES).tolist())
            yield Memory(
                self.events[event], self.events[past[row]], self.name, iso_day(self.onsets[event]), int(row) + 1,
                score, ccf, surprise, kurtosis, shares, int(found.lag[row]), round(float(found.lift[row]), 2),
                bool(found.is_revived[row]), years, decay, place, kilometres, similarity or 0,
                self._evidence(event, past[row]),
            )  # fmt: skip

    def correlations(self) -> Iterator[Correlation]:
        pools: dict[str, tuple[Pool, Pool]] = defaultdict(lambda: (Pool(len(self.events)), Pool(len(self.events))))
        for event, (past, found) in self.scored.items():
            for name, values in self._triggers.of(event, self.onsets[event], past).items():
                known, (spearman, pearson) = ~np.isnan(values), pools[name]
                score, values = found.score[known], values[known]
                spearman.add(event, past[known], ranks(score), ranks(values))
                is_linear = name in NEARNESS or is_scale(name)
                pearson.add(event, past[known], score, values if is_linear else np.arcsinh(values))
        for name, (spearman, pearson) in pools.items():
            if spearman.sizes[0] and pearson.sizes[0]:
                estimates = [round(value, _PLACES) for value in (*spearman.estimate(), *pearson.estimate())]
                yield Correlation._make([self.name, name, *estimates, *spearman.sizes])

    def curve(self, event: int, of: int) -> Curve:
        first, last = self._settings.span(self.onsets[event])
        if of == event:
            counts = self._attention.own(event, self.onsets[event], first, last)
        else:
            counts = self._series(np.arange(len(self.events)) == of, first, last)[1][0]
        return Curve(tuple(map(iso_day, range(first, last + 1))), tuple(map(_known, counts)))

    def _score(self, event: int, onset: int) -> None:
        settings, (first, last) = self._settings, self._settings.span(onset)
        own = self._attention.own(event, onset, first, last)
        if fault := scores.trigger_fault(own, settings):
            self.left_out[f"new events left out for {fault}"].add(event)
            return
        is_past = self._began < onset
        is_past[event] = False
        past, counts = self._series(is_past, first, last)
        flaws = scores.flaws(own, counts, settings)
        for flaw in np.unique(flaws[flaws > Flaw.NONE]):
            if flaw != Flaw.FLAT or self._references is None:  # in an archive, silence is the rule
                self.left_out[_FLAWS[Flaw(flaw)]].update(past[flaws == flaw].tolist())
        past, counts = past[flaws <= Flaw.FLAT], counts[flaws <= Flaw.FLAT]
        found = scores.score(own, counts, settings, is_sparse=self._attention.is_sparse)
        if self._references is not None:
            found = found._replace(is_revived=np.array([self._is_recalled(event, each) for each in past], bool))
        order = np.argsort(-found.score, kind="stable")
        self.scored[event] = past[order], Scores._make(part[order] for part in found)

    def _series(self, is_past: NDArray[np.bool_], first: int, last: int) -> tuple[Numbers, Floats]:
        """What an article was before its event does not forecast what came after."""
        past, counts = self._attention.past(is_past, first, last)
        counts[np.arange(first, last + 1) < self._began[past, None]] = np.nan
        return past, counts

    def _evidence(self, event: int, past: int) -> tuple[Reference, ...]:
        if self._references is None:
            return ()
        onset, own = self.onsets[event], {each.document for each in self._references[event]}
        later = (each for each in self._references[past] if 0 <= each.day - onset <= self._settings.window)
        return tuple(sorted(later, key=lambda each: (each.document not in own, each)))

    def _is_recalled(self, event: int, past: int) -> bool:
        """A few mentions in one week may be chance, but not a document that tells of both."""
        evidence = self._evidence(event, past)
        own = self._references[event] if evidence and self._references else ()
        return any(each.document == evidence[0].document for each in own)


def _known(value: float) -> float | None:
    return None if isnan(value) else round(float(value), _PLACES)
