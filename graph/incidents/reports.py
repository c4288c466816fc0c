"""Reads back from a document's triples what grouping needs.

Workers pass the triples that they have just made, and a writer that has lost its index passes those in the store. With
one reader for both, the two cannot come to differ.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from sequela.ontology.vocabulary import CRM, RDF, SQ, TYPE, VN

_BOUNDS = re.compile(rf'<{re.escape(SQ.iri)}(earliest|latest)> "(-?\d+)"')
_EVENT, _DISPUTED = f"<{SQ.Event}>", (f"<{SQ.Denial}>", f"<{SQ.Allegation}>")
_TYPE, _CLASS = f"<{TYPE}", f"<{VN}"
_NO_VALUES: tuple[str, ...] = ()
_READ = {
    predicate: f"<{predicate}>"
    for predicate in (
        RDF.type, SQ.action, SQ.actor, SQ.causes, SQ.concept, SQ.date, SQ.denotes, SQ.involves, SQ.location,
        SQ.nationality, SQ.number, SQ.object, SQ.place, SQ.precedes, SQ.sentence, SQ.text, SQ.timeFrame, SQ.wouldBe,
        CRM.P129_is_about,
    )
}  # fmt: skip

_Facts = dict[str, dict[str, list[str]]]
"""The values of each predicate, by subject."""

Describe = Callable[[str], str]
"""Gives the triples or quads of a shared node, by its IRI."""


class Days(NamedTuple):
    """A run of days, numbered as `date.toordinal` does."""

    first: int
    last: int

    @property
    def is_one(self) -> bool:
        return self.first == self.last


class Mention(NamedTuple):
    node: str
    concept: str
    number: float | None
    entity: str | None
    report: str | None
    """The report that it stands for."""
    related: tuple[str, ...]
    """Nationalities, and the entities named inside it."""

    @property
    def start(self) -> int:
        return _span(self.node)[0]


class Report(NamedTuple):
    """An event, a denial or an allegation."""

    start: int
    end: int
    iri: str
    happened: bool
    action: str
    event_type: str | None
    """By its local name."""
    verb_class: str | None
    stated: Days | None
    places: tuple[str, ...]
    actors: tuple[Mention, ...]
    objects: tuple[Mention, ...]
    locations: tuple[Mention, ...]


class Sentence(NamedTuple):
    start: int
    text: str
    reports: list[Report]


class Reading(NamedTuple):
    date: str
    """The IRI of the document's time frame, which ends in its date. Empty if it has none."""
    days: Days | None
    sentences: list[Sentence]
    edges: list[tuple[str, str, str]]
    """The kind of link, and the events at its two ends."""
    is_record: bool = False
    """It is an archaeological record."""
    denoted: tuple[str, ...] = ()
    """What each mention stands for: an entity, a report or a time."""


def read_document(triples: Iterable[str], describe: Describe) -> Reading:
    """`triples` are in N-Triples syntax, without the full stop, in any order."""
    facts = _facts(triples)
    dated = next((values[0][1:-1] for values in facts[SQ.date].values()), "")
    days = _days(describe(dated)) if dated else None
    types, would_be, frames, places = map(facts.__getitem__, (RDF.type, SQ.wouldBe, SQ.timeFrame, SQ.place))
    slots = [facts[slot] for slot in (SQ.actor, SQ.object, SQ.location)]
    in_sentence, texts, actions = map(facts.__getitem__, (SQ.sentence, SQ.text, SQ.action))
    mention = _mention_reader(facts)
    found: dict[str, list[Report]] = defaultdict(list)
    for node, (action,) in actions.items():
        classes = types[node]
        happened = _EVENT in classes
        if not happened:
            if classes[0] not in _DISPUTED:
                continue
            classes = would_be.get(node, [])
        event_type = verb_class = stated = None
        for name in classes:
            if name.startswith(_TYPE):
                event_type = name[len(_TYPE) : -1]
            elif name.startswith(_CLASS):
                verb_class = name[len(_CLASS) : -1]
        if node in frames and (frame := frames[node][0][1:-1]) != dated:
            stated = _days(describe(frame))
        actors, objects, locations = [tuple(map(mention, sorted(s[node]))) if node in s else () for s in slots]
        start, end = _span(node)
        at = _iris(places[node]) if node in places else ()
        found[in_sentence[node][0]].append(
            Report(
                start, end, node[1:-1], happened, _string(action), event_type, verb_class, stated, at,
                actors, objects, locations,
            )
        )  # fmt: skip
    sentences = [Sentence(_span(node)[0], _string(texts[node][0]), sorted(each)) for node, each in found.items()]
    edges = [
        (kind, cause[1:-1], effect[1:-1])
        for kind, predicate in (("cause", SQ.causes), ("succession", SQ.precedes))
        for cause, effects in facts[predicate].items()
        for effect in effects
    ]
    denoted = _iris(target for targets in facts[SQ.denotes].values() for target in targets)
    return Reading(dated, days, sorted(sentences), sorted(edges), bool(facts[CRM.P129_is_about]), denoted)


def _facts(triples: Iterable[str]) -> _Facts:
    tables: _Facts = {predicate: {} for predicate in _READ}
    table_for = dict(zip(_READ.values(), tables.values(), strict=True)).get
    for triple in triples:
        subject, predicate, value = triple.split(" ", 2)
        if (table := table_for(predicate)) is not None:
            if subject in table:
                table[subject].append(value)
            else:
                table[subject] = [value]
    return tables


def _mention_reader(facts: _Facts) -> Callable[[str], Mention]:
    concepts, numbers, denoted, actions = facts[SQ.concept], facts[SQ.number], facts[SQ.denotes], facts[SQ.action]
    involved, nationalities = facts[SQ.involves], facts[SQ.nationality]

    def read(node: str) -> Mention:
        entity = report = None
        for target in denoted.get(node, _NO_VALUES):
            if target in actions:
                report = target[1:-1]
            elif entity is None or target[1:-1] < entity:
                entity = target[1:-1]
        concept = _string(concepts[node][0]) if node in concepts else ""
        number = float(numbers[node][0].split('"')[1]) if node in numbers else None
        related = [*involved.get(node, _NO_VALUES), *nationalities.get(node, _NO_VALUES)]
        return Mention(node, concept, number, entity, report, _iris(related) if related else ())

    return read


def _iris(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted([value[1:-1] for value in values]))


def _string(literal: str) -> str:
    return json.loads(literal, strict=False) if "\\" in literal else literal[1:-1]


def _span(node: str) -> tuple[int, int]:
    start, _, end = node[node.rindex("/") + 1 : -1].partition("-")
    return int(start), int(end)


@lru_cache(maxsize=2000)
def _days(frame: str) -> Days | None:
    bounds = {name: _ordinal(int(day)) for name, day in _BOUNDS.findall(frame)}
    return Days(bounds["earliest"], bounds["latest"]) if len(bounds) == 2 else None


def _ordinal(bound: int) -> int:
    year, rest = divmod(bound, 10000)
    # The calendar repeats every 400 years, which carries the count to years that `date` lacks.
    cycles, year = divmod(year - 1, 400)
    month, day = divmod(rest, 100)
    return cycles * 146_097 + date(year + 1, month, 1).toordinal() + day - 1
