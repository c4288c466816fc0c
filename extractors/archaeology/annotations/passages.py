"""An annotated passage, and the checks that every format's annotations go through."""

from dataclasses import dataclass, field
from typing import NamedTuple

from sequela.extractors.archaeology.marks import Mark, Marked, MarkedEvent, MarkedLink
from sequela.extractors.archaeology.tagging import STATUSES
from sequela.extractors.records import Span, Status
from sequela.ontology.errors import SequelaError

TRIGGER_LABEL = "EVENT"
"""Byrne and Klein's class for triggers. A trigger is learned from its event, which has the kind."""
NEW_LABELS = "if it is a label of your own, declare it with --labels"


class AnnotationError(SequelaError):
    """Annotations cannot be used. The message begins with the file and line."""


class Fault(Exception):
    """What is wrong with an annotation, before its file and line are added."""


class Passage(NamedTuple):
    id: str
    text: str
    marked: Marked


@dataclass
class Scheme:
    """The labels that annotations may use."""

    entities: set[str]
    kinds: set[str]
    slots: set[str]
    new: set[str] = field(default_factory=set)
    """Names that may be any of the three."""
    way_out: str = NEW_LABELS

    def check(self, name: object, known: set[str], what: str) -> str:
        """`known` is one of the three sets, which a new name joins."""
        if not isinstance(name, str) or not name:
            raise Fault(f"the {what} is missing; give it as a string")
        if name not in known and name not in self.new:
            raise Fault(
                f"the {what} {name!r} is unknown; use one of {', '.join(sorted(known | self.new))} or, {self.way_out}"
            )
        known.add(name)
        if name in self.entities and name in self.kinds:
            raise Fault(f"{name!r} is both an entity label and a kind of event; give them different names")
        return name


@dataclass
class DraftEvent:
    trigger: Span
    kind: str
    status: Status = "happened"
    links: set[tuple[str, Span, str | None]] = field(default_factory=set)
    """Each slot with its filler's span and, where the format tells, its label."""


class Draft:
    """A passage whose annotations are being read. Each method raises a Fault for a bad one."""

    def __init__(self, text: str, scheme: Scheme) -> None:
        self.text, self.scheme = text, scheme
        self._labels: dict[Span, set[str]] = {}
        self._events: dict[tuple[Span, str], DraftEvent] = {}

    def span(self, start: object, end: object, quoted: object = None) -> Span:
        start, end = (int(each) if isinstance(each, float) and each.is_integer() else each for each in (start, end))
        if type(start) is not int or type(end) is not int:
            raise Fault(f"the offsets {start!r} and {end!r} are not whole numbers; give each span a start and an end")
        if not 0 <= start < end <= len(self.text):
            raise Fault(
                f"the offsets {start}-{end} are off the text, which has {len(self.text)} characters; "
                "count code points from 0, with the end after the start and exclusive"
            )
        words = self.text[start:end]
        if isinstance(quoted, str) and quoted.split() != words.split():
            raise Fault(
                f"the offsets {start}-{end} give {words[:60]!r}, not {quoted[:60]!r}; "
                "see whether the text or its line ends changed after it was annotated"
            )
        if words.isspace():
            raise Fault(f"the offsets {start}-{end} give only white space; mend or remove the annotation")
        return Span(start + len(words) - len(words.lstrip()), start + len(words.rstrip()))

    def entity(self, span: Span, label: object) -> None:
        if label != TRIGGER_LABEL or label in self.scheme.entities:
            self._labels.setdefault(span, set()).add(self.scheme.check(label, self.scheme.entities, "entity label"))

    def event(self, trigger: Span, kind: object) -> DraftEvent:
        """Events of one kind on one trigger are one."""
        name = self.scheme.check(kind, self.scheme.kinds, "kind of event")
        return self._events.setdefault((trigger, name), DraftEvent(trigger, name))

    def link(self, event: DraftEvent, slot: object, span: Span, label: str | None = None) -> None:
        name = self.scheme.check(slot, self.scheme.slots, "slot")
        if span not in self._labels:
            raise Fault(f"the {name} at {span.start}-{span.end} is not among the entities; label it, or drop the link")
        event.links.add((name, span, label))

    def passage(self, id: str) -> Passage:
        spans = sorted(self._labels, key=lambda span: (span.start, -span.end))
        marks = tuple(Mark(span, label, 1.0) for span in spans for label in sorted(self._labels[span]))
        index = {(mark.span, label): at for at, mark in enumerate(marks) for label in (mark.label, None)}
        whole = Span(0, len(self.text))
        events = []
        for _, event in sorted(self._events.items()):
            links = sorted({(index[span, label], slot) for slot, span, label in event.links})
            linked = tuple(MarkedLink(slot, at, 1.0) for at, slot in links)
            events.append(MarkedEvent(event.trigger, whole, event.kind, event.status, 1.0, linked))
        return Passage(id, self.text, Marked(marks, tuple(events)))


def status_named(name: object) -> Status:
    for status in STATUSES:
        if isinstance(name, str) and name.lower() == status:
            return status
    raise Fault(f"the status {name!r} is unknown; use one of {', '.join(STATUSES)}")
