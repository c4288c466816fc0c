"""Reads topics, bursts, intervals and assignments off a timeline."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from sequela.graph.intensity.bursts import RATIO, Stretch, Timeline, find_bursts, spells
from sequela.graph.intensity.clock import DAY, written
from sequela.graph.intensity.describing import Describer, beginning
from sequela.graph.intensity.following import Followed
from sequela.graph.intensity.model import Floats, Integers
from sequela.graph.intensity.questions import worth_labelling
from sequela.graph.intensity.records import REST, Assignment, Burst, Interval, Question, Topic, TopicState
from sequela.graph.intensity.stream import Stream
from sequela.graph.words import TermMatrix

_TOPIC_WORDS, _BURST_WORDS, _NAME_WORDS = 8, 5, 3
_RECENT_DOCUMENTS = 30
_HEADLINE = 120
_MISSED = 4


class Strand(NamedTuple):
    """One topic through the stream."""

    name: str | None
    """None to be named by its words."""
    members: Integers
    """Its documents, in order."""
    probabilities: Floats
    usual: float
    levels: Floats
    latest: Floats
    """The probability of each level at the end."""


class Told(NamedTuple):
    """What an earlier run said, of documents that are no longer at hand."""

    topics: Sequence[Topic] = ()
    bursts: Sequence[Burst] = ()


class Findings:
    def __init__(
        self,
        timeline: Timeline,
        strands: Sequence[Strand],
        stretches: Sequence[Stretch],
        iris: Sequence[str],
        times: Integers,
        at_hand: Stream,
        matrix: TermMatrix,
        told: Told,
    ) -> None:
        """The documents at hand, whose words are in the matrix, are the last of all those in `iris` and `times`."""
        self.timeline, self.stretches, self.clock = timeline, stretches, at_hand.clock
        self.documents = len(iris)
        self._strands, self._iris, self._times, self._texts, self._told = strands, iris, times, at_hand.texts, told
        self._gone = len(iris) - len(at_hand.texts)
        self._describer = Describer(at_hand.texts, matrix)
        self.topics: list[Topic] = []
        """In the order of the timeline's columns."""
        for number, strand in enumerate(strands):
            self.topics.append(self._topic(number, strand))
        self.bursts = list(map(self._burst, stretches))

    def written(self, time: int) -> str:
        return written(time, self.clock.tick)

    def span(self, steps: slice) -> tuple[str, str]:
        return self.written(self.timeline.begins[steps.start]), self.written(self.timeline.ends[steps.stop - 1] - 1)

    def intervals(self) -> Iterator[Interval]:
        for number, topic in enumerate(self.topics):
            rates, times = self.timeline.rates[:, number], self._times[self._strands[number].members]
            for steps in spells(self.timeline, number):
                rate = float(np.average(rates[steps], weights=self.timeline.exposures[steps] + 1e-12))
                first, end = self._bounds(times, steps)
                yield Interval(topic.name, *self.span(steps), _rounded(rate), end - first)

    def assignments(self) -> Iterator[Assignment]:
        """In order of time. A document may match several keywords, or none."""
        documents, topics, probabilities = self._memberships()
        for at in np.argsort(documents, kind="stable"):
            iri, time = self._iris[documents[at]], self.written(self._times[documents[at]])
            yield Assignment(iri, time, self.topics[topics[at]].name, round(float(probabilities[at]), 3))

    def questions(self, labelled: Integers, count: int) -> list[Question]:
        """`labelled` are positions among the documents at hand."""
        documents, topics, probabilities = self._memberships()
        order = np.argsort(documents)[self._gone :]
        # With no labels yet, how sure the clusters are says nothing of the user's topics.
        doubt = 1 - probabilities[order] if len(labelled) else np.ones(len(order))
        return [
            Question(
                self._texts[at].iri,
                self.written(self._times[self._gone + at]),
                self.topics[topics[order[at]]].name,
                round(float(probabilities[order[at]]), 3),
                beginning(self._texts[at].text, 3 * _HEADLINE),
            )
            for at in worth_labelling(self._describer.counts, doubt, labelled, count)
        ]

    def _memberships(self) -> tuple[Integers, Integers, Floats]:
        strands = self._strands
        topics = np.repeat(np.arange(len(strands)), [len(strand.members) for strand in strands])
        return np.concatenate([s.members for s in strands]), topics, np.concatenate([s.probabilities for s in strands])

    def _bounds(self, times: Integers, steps: slice) -> tuple[int, int]:
        first, end = np.searchsorted(times, [self.timeline.begins[steps.start], self.timeline.ends[steps.stop - 1]])
        return int(first), int(end)

    def _at_hand(self, documents: Integers) -> Integers:
        return documents[documents >= self._gone] - self._gone

    def _topic(self, number: int, strand: Strand) -> Topic:
        own, old = self._at_hand(strand.members), self._told.topics[number] if self._told.topics else None
        words = old.words if old else self._describer.words(own, _TOPIC_WORDS)
        recent = self._describer.words(own[-_RECENT_DOCUMENTS:], _BURST_WORDS) or (old.recent_words if old else ())
        name = old.name if old else strand.name or " ".join(words[:_NAME_WORDS]) or "topic"
        if any(name == other.name for other in self.topics):
            name = f"{name} {number + 1}"
        end, rate = int(self.timeline.ends[-1]), float(strand.latest @ strand.levels)
        last = int(self._times[strand.members[-1]]) if len(strand.members) else None
        wait = brentq(lambda wait: strand.latest @ np.exp(-strand.levels * wait) - 0.5, 0, 1 / strand.levels[0])
        state = self._state(number, strand, rate, last)
        return Topic(
            name,
            words,
            recent,
            len(strand.members),
            state,
            _rounded(rate),
            _rounded(strand.usual),
            None if last is None else self.written(last),
            written(self.clock.after(end, wait), DAY if wait > 3 and self.clock.tick == DAY else 1),
        )

    def _state(self, number: int, strand: Strand, rate: float, last: int | None) -> TopicState:
        """A burst or a topic goes on until it has been silent for longer than its rate allows."""
        exposures, ends = self.timeline.exposures, self.timeline.ends
        for stretch in self.stretches:
            if stretch.topic == number and rate >= RATIO * strand.usual:
                # The last step is left out, since it may be a day that has only begun.
                missed = exposures[stretch.steps.stop : -1].sum() * stretch.documents / exposures[stretch.steps].sum()
                if missed < _MISSED:
                    return "bursting"
        if last is None:
            return "quiet"
        mean = len(strand.members) / exposures.sum()
        missed = exposures[np.searchsorted(ends, last, "right") + 1 :].sum() * max(rate, mean / 4)
        return "live" if missed < _MISSED and 5 * rate >= min(strand.usual, mean) else "quiet"

    def _burst(self, stretch: Stretch) -> Burst:
        topic, members = self.topics[stretch.topic], self._strands[stretch.topic].members
        members = members[slice(*self._bounds(self._times[members], stretch.steps))]
        own, (start, end) = self._at_hand(members), self.span(stretch.steps)
        same = (old for old in self._told.bursts if old.topic == topic.name and old.start <= end and start <= old.end)
        words, headline = topic.words[:_BURST_WORDS], ""
        if 2 * len(own) < len(members) and (old := next(same, None)):
            words, headline = old.words, old.headline
        elif len(own):
            words = self._describer.words(own, _BURST_WORDS) or words
            headline = self._describer.headline(own, _HEADLINE)
        counts, rates = (part[stretch.steps, stretch.topic] for part in (self.timeline.counts, self.timeline.rates))
        peak = stretch.steps.start + int((counts if self.clock.tick == DAY else rates).argmax())
        return Burst(
            topic.name,
            words,
            start,
            end,
            self.written(self.timeline.ends[peak] - 1),
            len(members),
            round(stretch.documents / stretch.expected, 1),
            round(stretch.strength, 1),
            headline,
            tuple(self._iris[at] for at in members.tolist()),
        )


def findings_of(followed: Followed, told: Told) -> Findings:
    tracker, timeline, filed = followed.tracker, followed.timeline, followed.filed
    usual, levels = timeline.usual(), tracker.engine.dynamics.levels
    true_topics = len(usual) - tracker.has_rest
    names = [*tracker.labels, *[None] * (true_topics - len(tracker.labels)), REST]
    strands = []
    for topic, latest in enumerate(followed.latest):
        members = np.flatnonzero(filed.topics == topic)
        strands.append(Strand(names[topic], members, 1 - filed.doubts[members], float(usual[topic]), levels, latest))
    stretches = find_bursts(timeline, followed.stream.clock, usual, true_topics)
    return Findings(timeline, strands, stretches, filed.iris, filed.times, followed.stream, followed.matrix, told)


def _rounded(rate: float) -> float:
    return float(f"{rate:.3g}")
