"""Compares the tagger's marks with annotations: entities, relations, and the two together, as Byrne and Klein do."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from sequela.extractors.archaeology.annotations.passages import Passage
from sequela.extractors.archaeology.marks import Marked
from sequela.extractors.archaeology.tagging import RecordTagger
from sequela.extractors.records import Span
from sequela.extractors.tagger.nesting import mostly_same

ALL = "all"
STAGES = ("entities", "events", "relations", "pipeline")
_PASSAGES_AT_ONCE = 256
_CELL = 64  # Items are looked up by where they lie, in cells of this many characters.


class Score(NamedTuple):
    """Of one class at one stage. `label` is an entity label, a kind of event, a slot, or "all"."""

    stage: str
    label: str
    annotated: int
    found: int
    right: int

    @property
    def precision(self) -> float | None:
        return self.right / self.found if self.found else None

    @property
    def recall(self) -> float | None:
        return self.right / self.annotated if self.annotated else None

    @property
    def f1(self) -> float | None:
        return 2 * self.right / (self.found + self.annotated) if self.found + self.annotated else None


class Item(NamedTuple):
    """An entity, an event, or a link."""

    label: str
    span: Span | None
    kind: str = ""
    trigger: Span | None = None


def _entities(marked: Marked) -> list[Item]:
    return [Item(mark.label, mark.span) for mark in marked.entities]


def _events(marked: Marked) -> list[Item]:
    return [Item(event.kind, None, event.kind, event.trigger) for event in marked.events]


def _links(marked: Marked) -> list[Item]:
    return [
        Item(link.slot, marked.entities[link.mark].span, event.kind, event.trigger)
        for event in marked.events
        for link in event.links
    ]


def _real(marked: Marked) -> Marked:
    """A denied or planned event is none, so to report one as having happened is a mistake."""
    return marked._replace(events=tuple(event for event in marked.events if event.status not in ("denied", "planned")))


def _cells(item: Item) -> Iterator[tuple[str, str, int]]:
    start, end = item.trigger or item.span or (0, 1)
    return ((item.label, item.kind, cell) for cell in range(start // _CELL, (end - 1) // _CELL + 1))


def _is_near(one: Item, other: Item) -> bool:
    if (
        one.trigger
        and other.trigger
        and min(one.trigger.end, other.trigger.end) <= max(one.trigger.start, other.trigger.start)
    ):
        return False
    return one.span is None or other.span is None or mostly_same(one.span, other.span)


class Tally:
    """Matches one to one, so that repeating an answer earns nothing."""

    def __init__(self, exact: bool = False) -> None:
        self._same: Callable[[Item, Item], bool] = Item.__eq__ if exact else _is_near
        self._counts: Counter[tuple[str, str, str]] = Counter()

    def add(self, stage: str, annotated: Sequence[Item], found: Sequence[Item]) -> None:
        near = defaultdict(list)
        for at, item in enumerate(found):
            self._counts[stage, item.label, "found"] += 1
            for cell in _cells(item):
                near[cell].append(at)
        taken: set[int] = set()
        for item in annotated:
            self._counts[stage, item.label, "annotated"] += 1
            hits = [at for cell in _cells(item) for at in near[cell] if at not in taken and self._same(item, found[at])]
            if hits:
                taken.add(min(hits))
                self._counts[stage, item.label, "right"] += 1

    def scores(self) -> list[Score]:
        rows = []
        for stage in STAGES:
            labels = sorted({label for at, label, _ in self._counts if at == stage})
            counts = [[self._counts[stage, label, part] for part in Score._fields[2:]] for label in labels]
            rows += [Score(stage, label, *each) for label, each in zip(labels, counts, strict=True)]
            rows += [Score(stage, ALL, *map(sum, zip(*counts, strict=True)))] if labels else []
        return rows


def score(tagger: RecordTagger, passages: Iterable[Passage], *, exact: bool = False) -> list[Score]:
    """Spans match if they share half of the longer one, and triggers if they overlap; if `exact`, only when equal."""
    tally = Tally(exact)
    waiting = iter(passages)
    while some := list(islice(waiting, _PASSAGES_AT_ONCE)):
        texts, wanted = [passage.text for passage in some], [_real(passage.marked) for passage in some]
        for annotated, found, linked in zip(
            wanted, map(_real, tagger.tag(texts)), tagger.link(texts, wanted), strict=True
        ):
            tally.add("entities", _entities(annotated), _entities(found))
            tally.add("events", _events(annotated), _events(found))
            tally.add("relations", _links(annotated), _links(linked))
            tally.add("pipeline", _links(annotated), _links(found))
    return tally.scores()
