"""The result of an analysis, and the questions that it answers."""

import os
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from sequela.graph.corpus import Text
from sequela.graph.ideas import plots
from sequela.graph.ideas.forms import plain_form
from sequela.graph.ideas.periods import Periods
from sequela.graph.ideas.records import (
    Balance,
    Example,
    Flags,
    Found,
    Idea,
    IdeasError,
    Integers,
    Pair,
    Prevalence,
    Settings,
    Triangle,
)
from sequela.graph.ideas.scores import RELATIONS, Scores
from sequela.graph.names import Names
from sequela.graph.statements import DIRECT_CONFIDENCE
from sequela.graph.words import tokenise

if TYPE_CHECKING:
    import networkx as nx

_EXCERPT = 300


class Ideas:
    """Ideas are named by their labels in any letter case, a topic also by a leading word, an entity or class by IRI."""

    def __init__(
        self,
        found: Sequence[Found],
        scores: Scores,
        kin: Flags,
        periods: Periods,
        texts: Sequence[Text],
        names: Names,
        settings: Settings,
        notices: list[str],
    ) -> None:
        self._found, self._scores, self._kin, self._periods = found, scores, kin, periods
        self._texts, self._names, self._settings = texts, names, settings
        self._positions = {each.idea.label.casefold(): at for at, each in enumerate(found)}
        self._has_signs, self._is_supported = scores.has_signs(), scores.is_supported(settings.min_support)
        self.ideas: list[Idea] = [each.idea for each in found]
        self.unit = periods.unit
        self.periods: dict[str, int] = dict(zip(periods.labels, scores.sizes.tolist(), strict=True))
        """Each with its number of documents."""
        self.min_period_documents = periods.least
        self.documents = len(texts)
        self.scope = f"{len(texts):,} documents, by {self.unit} from {periods.labels[0]} to {periods.labels[-1]}"
        self.notices = notices
        """What was left out, and what may mislead."""
        self.saved_as: str | None = None
        """The IRI of the graph that holds it, if it was stored."""

    def __repr__(self) -> str:
        return f"<Ideas: {len(self.ideas):,} in {self.scope}>"

    @cached_property
    def pairs(self) -> list[Pair]:
        """Those with enough support and confidence, strongest first."""
        pairs = self._pairs(*np.nonzero(np.triu(self._has_signs & self._is_supported & ~self._kin)))
        sure = (pair for pair in pairs if pair.confidence >= self._settings.min_confidence)
        return sorted(sure, key=lambda pair: (-pair.strength, pair.first, pair.second))

    @cached_property
    def graph(self) -> "nx.Graph[str]":
        """The pairs of confidence 0.8 or more, as edges between labels with the fields of `Pair`."""
        from sequela.graph.ideas.balance import signed_graph  # networkx is slow to import

        return signed_graph(self._firm())

    def idea(self, name: str) -> Idea:
        return self.ideas[self._position(name)]

    def strongest(self, top: int | None = 10, *, relation: str | None = None, about: str | None = None) -> list[Pair]:
        """The first `top` pairs of each relation, or of one. With `about`, only that idea's, and it comes first."""
        if relation not in (None, *RELATIONS):
            raise IdeasError(f"{relation!r} is not a relation; use {', '.join(RELATIONS)}")
        pairs = self.pairs
        if about is not None:
            label = self.idea(about).label
            pairs = [
                pair._replace(first=label, second=pair.first) if pair.second == label else pair
                for pair in pairs
                if label in (pair.first, pair.second)
            ]
        wanted = [relation] if relation else RELATIONS
        return [pair for each in wanted for pair in islice((p for p in pairs if p.relation == each), top)]

    def pair(self, first: str, second: str) -> Pair:
        """Any two ideas. If they are not among `pairs`, `doubt` says why."""
        one, other = self._position(first), self._position(second)
        if one == other:
            raise IdeasError(f"{first!r} and {second!r} are the same idea; give two")
        (pair,) = self._pairs(np.array([one]), np.array([other]))
        pair = pair._replace(first=self.ideas[one].label, second=self.ideas[other].label)
        if not self._scores.varies[[one, other]].all():
            return pair._replace(relation=None, correlation=None, doubt="the prevalence of one never changes")
        if self._kin[one, other]:
            return pair._replace(relation=None, doubt="one is part of the other, or both are of one expression")
        if not self._has_signs[one, other] or not self._scores.is_supported(0)[one, other]:
            return pair._replace(relation=None, doubt="the counts do not tell which way they lean")
        if not self._is_supported[one, other]:
            return pair._replace(doubt=f"their support is below {self._settings.min_support}")
        if pair.confidence < self._settings.min_confidence:
            return pair._replace(doubt=f"their confidence is below {self._settings.min_confidence}")
        return pair

    def prevalence(self, idea: str) -> list[Prevalence]:
        counts = zip(self.periods.items(), self._scores.series[self._position(idea)].tolist(), strict=True)
        return [Prevalence(period, count, total, count / total) for (period, total), count in counts]

    def examples(
        self, idea: str, also: str | None = None, *, without: str | None = None, top: int = 3
    ) -> list[Example]:
        """Documents that have the idea, spread evenly over them from the earliest to the latest."""
        ranks = self._by_date[self._position(idea)]
        if also is not None:
            ranks = np.intersect1d(ranks, self._by_date[self._position(also)], assume_unique=True)
        if without is not None:
            ranks = np.setdiff1d(ranks, self._by_date[self._position(without)], assume_unique=True)
        count = min(top, len(ranks))
        texts = (
            self._texts[self._oldest_first[ranks[(2 * at + 1) * len(ranks) // (2 * count)]]] for at in range(count)
        )
        return [Example(text.iri, self._names.filed_as(text.iri)[1], text.date or "", _excerpt(text)) for text in texts]

    def balance(self) -> list[Balance]:
        """Of the triangles in `graph`, by the signs of PMI and by those of correlation."""
        from sequela.graph.ideas.balance import measure_balance

        return [measure_balance(self.graph, "pmi"), measure_balance(self.graph, "correlation")]

    def triangles(self, top: int | None = 10, *, about: str | None = None) -> list[Triangle]:
        """Those of `graph` whose weakest side is strongest."""
        from sequela.graph.ideas.balance import strongest_triangles

        label = None if about is None else self.idea(about).label
        near = {label, *(self.graph.adj.get(label, ()) if label else ())}
        pairs = (pair for pair in self._firm() if label is None or {pair.first, pair.second} <= near)
        return list(islice((each for each in strongest_triangles(pairs) if label in (None, *each.ideas)), top))

    def plot(self, path: str | os.PathLike[str], *, about: str | None = None) -> None:
        """The four quadrants, as PNG, SVG or PDF: of all pairs, or of one idea's."""
        label = None if about is None else self.idea(about).label
        plots.draw_quadrants(path, self.strongest(None, about=label), label, self.scope)

    def plot_pair(self, path: str | os.PathLike[str], first: str, second: str) -> None:
        """The prevalence of both over time."""
        pair = self.pair(first, second)
        plots.draw_pair(path, pair, [self.prevalence(first), self.prevalence(second)], self._periods)

    def _firm(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.confidence >= DIRECT_CONFIDENCE]

    def _pairs(self, one: Integers, other: Integers) -> list[Pair]:
        scores, labels = self._scores, np.array([idea.label for idea in self.ideas], dtype=object)
        swap = scores.together[one, one] < scores.together[other, other]
        at = np.where(swap, other, one), np.where(swap, one, other)
        columns = (
            np.array(RELATIONS, dtype=object)[scores.relation(*at)],
            labels[at[0]],
            labels[at[1]],
            scores.strength(*at),
            scores.pmi[at],
            scores.correlation[at],
            scores.confidence(*at),
            scores.together[at],
            scores.expected[at],
        )
        return list(map(Pair, *(column.tolist() for column in columns)))

    def _position(self, name: str) -> int:
        key = " ".join(name.split()).casefold()
        if key in self._positions:
            return self._positions[key]
        wanted = _loosely(name)
        # Among topics, the one in which the word stands highest.
        matches = [
            (rank, at)
            for at, idea in enumerate(self.ideas)
            for rank, term in enumerate(idea.terms)
            if name == idea.iri or _loosely(term) == wanted
        ]
        if matches:
            return min(matches)[1]
        near = [label for label in self._positions if key in label][:3] or get_close_matches(key, self._positions)
        hint = f"did you mean {' or '.join(repr(self.idea(each).label) for each in near)}? " if near else ""
        raise IdeasError(f"{name!r} is not among the ideas found; {hint}--show ideas lists them, and --idea adds one")

    @cached_property
    def _oldest_first(self) -> list[int]:
        return sorted(range(len(self._texts)), key=lambda at: (self._periods.numbers[at], self._texts[at].date))

    @cached_property
    def _by_date(self) -> list[Integers]:
        ranks = np.argsort(self._oldest_first)
        return [np.sort(ranks[each.documents]) for each in self._found]


def _loosely(name: str) -> list[str]:
    words, stream, _ = tokenise([name])
    return [plain_form(words[number]) for number in stream]


def _excerpt(text: Text) -> str:
    words = " ".join(text.text[: 2 * _EXCERPT].split())
    return words if len(words) <= _EXCERPT else (words[:_EXCERPT].rpartition(" ")[0] or words[:_EXCERPT]) + " …"
