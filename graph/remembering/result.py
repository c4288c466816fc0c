"""The result of `remember`, and its reports."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

from sequela.extractors.readers.attention.events import Happening
from sequela.graph.remembering import overviews, plots
from sequela.graph.remembering.overviews import Share, Step
from sequela.graph.remembering.ranking import Category
from sequela.graph.remembering.records import Correlation, Curve, Memory, Notice
from sequela.graph.remembering.scores import RememberError

_MEMORY_COLUMNS = (
    "event", "onset", "category", "rank", "past", "date", "score", "ccf", "surprise", "kurtosis", "lag", "lift",
    "revived", "years_apart", "time_decay", "place", "kilometres", "similarity", "impact", "documents", "sentence",
    "event_incident", "past_incident",
)  # fmt: skip
_COLUMNS: Mapping[str, Sequence[str]] = {
    "memories": _MEMORY_COLUMNS,
    "triggers": Correlation._fields,
    "spread": Share._fields,
    "series": Step._fields,
}
_CURVES, _PAIRS = 5, 20


class Remembering:
    """Every pair has been scored. Each report is worked out when it is first asked for."""

    columns = _COLUMNS
    """Of each report's rows."""

    def __init__(
        self,
        event: Happening | None,
        members: Mapping[str, Sequence[Happening]],
        categories: Sequence[Category],
        notices: Sequence[Notice],
        top: int | None,
        sentence: Callable[[str], str] | None,
        whole: "Callable[[], Remembering] | None" = None,
    ) -> None:
        """If the members are only those that could be scored, `whole` does the same study with them all."""
        self._study_whole = whole and cache(whole)
        self.event = event
        """The new event that was asked about, dated by its onset. None if all were."""
        self.is_from_archive = sentence is not None
        self.graphs: list[str] = []
        """The IRIs of the graphs that it was kept in."""
        self._members, self._categories, self._top, self._sentence = members, categories, top, sentence
        left_out: dict[str, set[str]] = defaultdict(set)
        for notice in notices:
            left_out[notice.reason].update(notice.names)
        for category in categories:
            for reason, positions in category.left_out.items():
                left_out[reason].update(category.events[at].name for at in positions)
        named = [Notice(reason, len(names), tuple(sorted(names))) for reason, names in left_out.items() if names]
        self.notices = [*named, *(notice for notice in notices if not notice.names)]

    @property
    def new_events(self) -> list[Happening]:
        """Those that were scored, once for each of their categories."""
        return [category.events[at] for category in self._categories for at in category.scored]

    @property
    def pairs(self) -> int:
        return sum(len(past) for category in self._categories for past, _ in category.scored.values())

    @cached_property
    def memories(self) -> list[Memory]:
        """Each new event's best, in order. When all events were asked about, only what they revived."""
        return [
            memory
            for category in self._categories
            for at in category.scored
            for memory in category.memories(at, self._top, only_revived=self.event is None)
        ]

    @cached_property
    def triggers(self) -> list[Correlation]:
        """Over all pairs, whatever `top` is. A trigger that too few candidates have is left out."""
        return [each for category in self._categories for each in category.correlations()]

    @cached_property
    def spread(self) -> list[Share]:
        return [share for name, events in self._whole._members.items() for share in overviews.spread(name, events)]

    @cached_property
    def series(self) -> list[Step]:
        """The events in order, with what each recalls and is recalled by. Best asked of one `place`."""
        return [step for category in self._whole._categories for step in overviews.steps(category)]

    def curves(self, memory: Memory) -> tuple[Curve, Curve]:
        """The attention of the new and of the past event, around the onset."""
        category = next(each for each in self._categories if each.name == memory.category)
        event, past = map(category.events.index, (memory.event, memory.past))
        return category.curve(event, event), category.curve(event, past)

    def rows(self, report: str = "memories") -> Iterator[dict[str, Any]]:
        """A report as the command prints it, in plain values."""
        if _checked(report) == "memories":
            return map(self._row, self.memories)
        return (record._asdict() for record in getattr(self, report))

    def plot(self, path: str | os.PathLike[str], report: str = "memories") -> None:
        """Draw a report as PNG, SVG or PDF."""
        if not getattr(self, _checked(report)):
            raise RememberError(f"there is nothing to draw, since the report of {report} is empty; leave out --plot")
        if report == "triggers":
            plots.draw_triggers(path, self.triggers)
        elif report == "spread":
            plots.draw_spread(path, self.spread)
        elif report == "series":
            plots.draw_series(path, self._whole._categories)
        elif self.event is None:
            plots.draw_memories(path, sorted(self.memories, key=lambda each: -each.score)[:_PAIRS], [], "")
        else:
            shown = self.memories[:_PAIRS]
            curves = [self.curves(memory) for memory in shown[:_CURVES]]
            unit = "documents" if self.is_from_archive else "views"
            plots.draw_memories(path, shown, [curves[0][0], *(past for _, past in curves)], unit)

    @property
    def _whole(self) -> "Remembering":
        return self._study_whole() if self._study_whole else self

    def _row(self, memory: Memory) -> dict[str, Any]:
        event, past, references = memory.event, memory.past, memory.references
        values = memory._asdict() | {
            "event": event.name,
            "past": past.name,
            "date": past.date,
            "revived": memory.is_revived,
            "impact": dict(past.impact),
            "documents": [each.document for each in references],
            "sentence": self._sentence(references[0].report) if self._sentence and references else None,
            "event_incident": event.incident,
            "past_incident": past.incident,
        }
        return {name: values[name] for name in _MEMORY_COLUMNS}


def _checked(report: str) -> str:
    if report not in _COLUMNS:
        raise RememberError(f"there is no report {report!r}; ask for one of {', '.join(_COLUMNS)}")
    return report
