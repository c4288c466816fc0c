"""Reads reports and documents from the store, in the form that the templates show."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from sequela.explorer.dates import in_words
from sequela.explorer.marking import Mark, Piece, colour_of, pieces
from sequela.explorer.parts import document_of, span_of
from sequela.extractors.records import Span
from sequela.graph.outlets import outlets_of
from sequela.graph.statements import STATUS_CLASSES
from sequela.ontology.vocabulary import CRM, DCTERMS, RDF, ROLE, SQ, TYPE, VN
from sequela.queries.index import Index

_STATUSES = {SQ[name]: status for status, name in STATUS_CLASSES.items()}
_SLOTS = ("actor", "object", "instrument", "location", "time")
_MOST_PER_SENTENCE = 6
_OPENING = 280
_AROUND = 100


class Named(NamedTuple):
    iri: str
    label: str


class Filler(NamedTuple):
    words: str
    slot: str | None
    role: str | None
    span: Span
    """In the sentence."""
    denotes: Sequence[Named] = ()

    @property
    def colour(self) -> str:
        return colour_of(self.slot or self.role)

    @property
    def mark(self) -> Mark:
        return Mark(self.span, self.colour, self.role or self.slot or "")


def named(iris: Iterable[str], index: Index) -> list[Named]:
    return sorted((Named(iri, index.label(iri)) for iri in set(iris)), key=lambda each: (each.label, each.iri))


def facts_of(iri: str, index: Index, graph: str | None = None) -> dict[str, list[str]]:
    """The values of each predicate, in order."""
    found: dict[str, list[str]] = {}
    for quad in index.snapshot.store.quads_for_pattern(NamedNode(iri), None, None, NamedNode(graph) if graph else None):
        if isinstance(term := quad.object, NamedNode | Literal):
            found.setdefault(quad.predicate.value, []).append(term.value)
    return {predicate: sorted(values) for predicate, values in found.items()}


class Source:
    """A document. One that an analysis read from a file may not be in the store, and then has only its id."""

    def __init__(self, iri: str, index: Index) -> None:
        self.iri, self._index = iri, index
        self.collection, self.id = index.names.filed_as(iri)

    @cached_property
    def text(self) -> str | None:
        return self._index.value(self.iri, SQ.text)

    @property
    def opening(self) -> str:
        text = self.text or ""
        return text if len(text) <= _OPENING else text[:_OPENING].rsplit(" ", 1)[0] + " …"

    @cached_property
    def title(self) -> str | None:
        return self._index.value(self.iri, DCTERMS.title)

    @cached_property
    def date(self) -> str | None:
        frame = self._index.value(self.iri, SQ.date)
        return frame and self._index.label(frame).partition("T")[0]

    @cached_property
    def fields(self) -> str | None:
        return self._index.value(self.iri, SQ.fields)

    @cached_property
    def sites(self) -> list[Named]:
        """Those that it is a record of."""
        return named(self._index.values(self.iri, CRM.P129_is_about), self._index)

    @property
    def outlets(self) -> list[str]:
        return outlets_of(self.fields, self.collection)


class Report:
    """Only its document's graph is read, since imported RDF may say anything of its IRI."""

    def __init__(self, iri: str, index: Index) -> None:
        self.iri, self._index = iri, index
        self.source = Source(document_of(iri, index.names), index)
        self.facts = facts_of(iri, index, self.source.iri)
        self.exists = SQ.action in self.facts and SQ.sentence in self.facts
        self._kinds = self.facts.get(RDF.type, []) + self.facts.get(SQ.wouldBe, [])

    def one(self, predicate: str) -> str | None:
        return self.facts.get(predicate, [None])[0]

    @property
    def action(self) -> str:
        return self.one(SQ.noun) or self.facts[SQ.action][0]

    @property
    def status(self) -> str:
        return next(_STATUSES[kind] for kind in self._kinds if kind in _STATUSES)

    @cached_property
    def type(self) -> Named | None:
        return next(iter(named((kind for kind in self._kinds if kind in TYPE), self._index)), None)

    @property
    def verb_class(self) -> Named | None:
        return next((Named(kind, VN.local_name(kind)) for kind in self._kinds if kind in VN), None)

    @cached_property
    def date(self) -> str | None:
        frame = self.one(SQ.timeFrame)
        return frame and in_words(self._index.label(frame))

    @property
    def date_is_stated(self) -> bool:
        frame = self.one(SQ.timeFrame)
        return bool(frame and self._index.value(frame, SQ.basis) == SQ.StatedTime)

    @property
    def places(self) -> list[Named]:
        return named(self.facts.get(SQ.place, ()), self._index)

    @cached_property
    def sentence(self) -> str:
        return self._index.value(self.facts[SQ.sentence][0], SQ.text) or ""

    @property
    def trigger(self) -> Span:
        return self._in_sentence(self.iri)

    def words(self, slot: str) -> str:
        """Cut from the sentence, which is quicker than reading each mention."""
        spans = sorted(map(self._in_sentence, self.facts.get(SQ[slot], ())))
        return "; ".join(span.of(self.sentence) for span in spans if span.start >= 0)

    @cached_property
    def fillers(self) -> list[Filler]:
        """In text order, with who made the claim among them."""
        index, mentions = self._index, self._index.space("mention")
        slots: dict[str, str] = {}
        roles: dict[str, str] = {}
        for predicate, values in sorted(self.facts.items()):
            name = predicate.replace("#", "/").rpartition("/")[2]
            for mention in filter(mentions.__contains__, values):
                if predicate in ROLE:
                    roles[mention] = name
                elif name in _SLOTS:
                    slots[mention] = name
                elif predicate in SQ or predicate.startswith(index.names.prefixes["slot"]):
                    slots.setdefault(mention, {"accordingTo": "according to", "agentRole": "role"}.get(name, name))
        return [
            Filler(index.label(each), slots.get(each), roles.get(each), self._in_sentence(each), self._meanings(each))
            for each in sorted(slots.keys() | roles.keys(), key=span_of)
        ]

    @property
    def marked(self) -> list[Piece]:
        return pieces(self.sentence, [*(filler.mark for filler in self.fillers), Mark(self.trigger, "trigger")])

    @property
    def excerpt(self) -> tuple[str, str, str]:
        """The trigger, between the words nearest to it. An archive's sentence may run to a paragraph."""
        before, after = self.sentence[: self.trigger.start], self.sentence[self.trigger.end :]
        if len(before) > _AROUND:
            before = "… " + before[-_AROUND:].partition(" ")[2]
        if len(after) > _AROUND:
            after = after[:_AROUND].rpartition(" ")[0] + " …"
        return before, self.trigger.of(self.sentence), after

    def _in_sentence(self, part: str) -> Span:
        return span_of(part, span_of(self.facts[SQ.sentence][0]).start)

    def _meanings(self, mention: str) -> list[Named]:
        index, facts = self._index, facts_of(mention, self._index, self.source.iri)
        found = [each for predicate in (SQ.denotes, SQ.involves, SQ.nationality) for each in facts.get(predicate, ())]
        events = [each for each in found if each in index.space("event") and each != self.iri]
        things = named((each for each in found if each not in index.space("event")), index)
        return things + [Named(each, f"the event “{index.value(each, SQ.action)}”") for each in events]


class Passage(NamedTuple):
    """A sentence with some of its reports."""

    reports: list[Report]
    pieces: list[Piece]
    more: int


def passage_of(iris: Sequence[str], index: Index, found: Iterable[Span] = ()) -> Passage | None:
    """For reports of one sentence. `found` are words to pick out. None if the store has none of them."""
    reports = [report for iri in iris[:_MOST_PER_SENTENCE] if (report := Report(iri, index)).exists]
    if not reports:
        return None
    text, origin, found = reports[0].sentence, span_of(reports[0].facts[SQ.sentence][0]).start, set(found)
    for report in reports:
        report.sentence = text
    triggers = ((span_of(iri, origin), iri) for iri in iris)
    marks = [Mark(span, "verb found" if span in found else "verb", iri=iri) for span, iri in triggers]
    more = max(len(iris) - _MOST_PER_SENTENCE, 0)
    return Passage(reports, pieces(text, [*(Mark(span, "found") for span in found), *marks]), more)
