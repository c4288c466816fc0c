"""What callers get from a run."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import get_args

from sequela.graph.intensity.findings import Findings
from sequela.graph.intensity.model import TopicError
from sequela.graph.intensity.plot import plot_timeline
from sequela.graph.intensity.records import REST, Assignment, Burst, Interval, Question, Topic, TopicState
from sequela.graph.names import Names

_STATES = get_args(TopicState)
_MOST_ROWS = 60


@dataclass
class Topics:
    _findings: Findings = field(repr=False)
    names: Names = field(repr=False)
    """Its `filed_as` gives the collection and id in a document's IRI."""
    parameters: dict[str, object]
    """As they were given or learned."""
    notices: list[str]
    """What was left out, and why."""
    questions: list[Question] = field(default_factory=list)
    """The documents most worth labelling, if any were asked for."""
    saved_as: str | None = None
    """The IRI of the graph, if it was stored."""

    @property
    def documents(self) -> int:
        return self._findings.documents

    @property
    def span(self) -> tuple[str, str]:
        return self._findings.span(slice(0, len(self._findings.timeline.ends)))

    @property
    def topics(self) -> list[Topic]:
        """Those that burst at the end of the stream first, then the live ones, each by their rate."""
        return sorted(
            self._findings.topics, key=lambda each: (each.name == REST, _STATES.index(each.state), -each.rate)
        )

    @property
    def bursts(self) -> list[Burst]:
        """Strongest first."""
        return self._findings.bursts

    def intervals(self) -> Iterator[Interval]:
        return self._findings.intervals()

    def assignments(self) -> Iterator[Assignment]:
        return self._findings.assignments()

    def about(self, word: str | None) -> set[str]:
        """The names of the topics that have this in their name, their words or the words of a burst; with None, all."""
        described = [(topic.name, topic.name, *topic.words) for topic in self.topics]
        described += [(burst.topic, *burst.words) for burst in self.bursts]
        wanted = f" {' '.join((word or '').casefold().split())}"
        found = {name for name, *words in described if wanted in f" {' '.join(words).casefold()}"}
        if not found:
            raise TopicError(f"no topic or burst has the word {word!r}; --keyword finds the bursts of any word")
        return found

    def plot(self, path: str | os.PathLike[str], *, about: str | None = None, top: int | None = 12) -> None:
        """Draw the topics with the strongest bursts, and then the largest, as .png, .svg or .pdf."""
        topics, wanted = self._findings.topics, self.about(about)
        by_size = sorted(range(len(topics)), key=lambda at: (topics[at].name == REST, -topics[at].documents))
        ranked = dict.fromkeys([*(stretch.topic for stretch in self._findings.stretches), *by_size])
        rows = [at for at in ranked if topics[at].name in wanted]
        plot_timeline(self._findings, rows[: min(top or _MOST_ROWS, _MOST_ROWS)], path)
