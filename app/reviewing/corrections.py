"""Works out all that follows from a correction to an event, so that applying it again needs no lexicon."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, unquote

from pyoxigraph import Literal

from sequela.extractors.archaeology.dates import with_dates
from sequela.extractors.grounding.times.periods import between, period_of, time_of
from sequela.extractors.records import Entity, Span, Time
from sequela.graph.archaeology.crm import EVENT_TYPES
from sequela.graph.review import reading
from sequela.graph.review.syntax import Fact, facts_in, span_of
from sequela.graph.review.triples import Triples
from sequela.graph.shared import stated_time_node
from sequela.graph.statements import STATUS_CLASSES
from sequela.graph.terms import string
from sequela.ontology.morphology import noun_lemma
from sequela.ontology.verb_classes import as_lemma
from sequela.ontology.vocabulary import CRM, ROLE, SLOT, SQ, TYPE, VN
from sequela.queries.index import Index
from sequela.reviewing.fillers import Filler
from sequela.reviewing.requests import NOTHING, Request, ReviewError, one_of, plain_date
from sequela.reviewing.vocabulary import Vocabulary

_MONTH = re.compile(r"\d{4}-(?:0[1-9]|1[0-2])")
_AS_IN_RECORDS = {predicate: name for name, predicate in reading.RECORD_SLOTS.items()}


class Correction:
    def __init__(self, graph: Triples, event: str, request: Request, vocabulary: Vocabulary) -> None:
        self._graph, self._event, self._vocabulary = graph, event, vocabulary
        self._fields = request.fields
        self._filler = Filler(graph, event)
        self.changes: dict[str, Any] = {}
        """As `graph.review.events.confirm_event` takes them."""
        self.nodes: dict[str, list[Fact]] = self._filler.nodes
        if "status" in self._fields:
            self.changes["status"] = one_of(self._fields["status"], tuple(STATUS_CLASSES), "status")
        self._classify()
        self._fill(request.slots)
        self._assign_roles()
        self._date()
        if graph.site and ("slots" in self.changes or "status" in self.changes):
            self._find_terms()

    def _set(self, predicate: str, *values: str) -> None:
        self.changes.setdefault("values", {})[predicate] = values

    def _classify(self) -> None:
        graph, event, fields, vocabulary = self._graph, self._event, self._fields, self._vocabulary
        action = as_lemma(fields.get("action") or graph.words(event, SQ.action))
        if "action" in fields:
            self._set(SQ.action, string(action))
        if "kind" in fields:
            own = Index(vocabulary.snapshot).subjects(SQ.eventKind, Literal(fields["kind"].upper()))
            kind = one_of(fields["kind"], (*EVENT_TYPES, *([fields["kind"].upper()] if any(own) else ())), "kind")
            sense = vocabulary.senses.of(span_of(event).of(graph.text).lower(), kind)
            self._set(SQ.eventKind, string(kind))
            self.changes |= {"type": TYPE[sense.event_type], "class": sense.verb_class and VN[sense.verb_class]}
        for name, space in (("class", VN), ("type", TYPE)):
            if name in fields:
                self.changes[name] = vocabulary.find(fields[name], space, action)
        if not graph.site and "type" not in fields and ("class" in fields or "action" in fields):
            words = re.findall(r"\w+", graph.words(graph.values(event, SQ.sentence)[0], SQ.text).lower())
            noun = graph.words(event, SQ.noun) if "action" not in fields else ""
            found = vocabulary.lexicon.event_type(
                noun_lemma(noun, "NNS") if noun else action,
                nominal=bool(noun),
                verb_class=self._verb_class(),
                context=[*words, *(noun_lemma(word, "NNS") for word in words)],
            )
            self.changes["type"] = found and TYPE[quote(found, safe="")]

    def _verb_class(self, *, as_corrected: bool = True) -> str | None:
        was = reading.class_in(self._graph, self._event, VN)
        name = unquote(VN.local_name((self.changes.get("class", was) if as_corrected else was) or ""))
        return name if name in self._vocabulary.lexicon.classes else None

    def _fill(self, slots: Mapping[str, tuple[str, ...]]) -> None:
        graph, filled = self._graph, {}
        for name, phrases in slots.items():
            if graph.site and name.lower() == "site":
                site = one_of(" ".join(phrases) or NOTHING, ("patient", "place", NOTHING), "part of the site")
                self.changes["site"] = None if site == NOTHING else site
                continue
            slot = self._slot(name)
            filled[slot] = [self._filler.mention(each, slot) for each in phrases]
        if filled:
            mentions = [*graph.closure(*(each for some in filled.values() for each in some)), *self._filler.new]
            self.changes |= {"slots": filled, "mentions": sorted(set(mentions))}
            self.nodes |= graph.nodes_of(mentions)

    def _slot(self, name: str) -> str:
        known = reading.RECORD_SLOTS if self._graph.site else reading.NEWS_SLOTS
        own = SLOT[quote(name, safe="")]
        if self._graph.site and any(Index(self._vocabulary.snapshot).subjects(own, None)):
            return own
        return known[one_of(name, tuple(known), "slot")]

    def _assign_roles(self) -> None:
        """A slot keeps its VerbNet role if the class has that role."""
        graph, event, slots = self._graph, self._event, self.changes.get("slots", {})
        if not slots and "class" not in self.changes:
            return
        classes, verb_class = self._vocabulary.lexicon.classes, self._verb_class()
        had, has = (classes[each].roles if each else () for each in (self._verb_class(as_corrected=False), verb_class))
        lost = [ROLE[role] for role in had if role not in has and role not in ("Location", "Time")]
        roles: dict[str, str | None] = {}
        for slot in sorted({*slots, *(slot for slot, _ in reading.fillers_of(graph, event))}):
            mentions = graph.values(event, slot)
            role = min(
                (each for _, each, value in graph.about(event) if each in ROLE and value in mentions), default=None
            )
            if slot in slots or role in lost:
                _, usual = self._vocabulary.senses.role(verb_class, _AS_IN_RECORDS.get(slot, ""))
                usual = "Instrument" if slot == SQ.instrument else usual
                roles[slot] = role if role and role not in lost else usual and ROLE[usual]
        self.changes |= {"roles": roles, "lost_roles": lost}

    def _date(self) -> None:
        graph, time = self._graph, None
        if (when := plain_date(self._fields.get("when", NOTHING))).lower() != NOTHING:
            # A record would mean two years by 1905-06, but a curator is asked for ISO 8601.
            month = period_of(when) if _MONTH.fullmatch(when) else None
            time = time_of(month) if month else with_dates(when, [Entity(Span(0, len(when)), "DATE")])[0].time
            if time is None or time.earliest is None:
                raise ReviewError(f"the date {when!r} cannot be read; write it like 2010-03-12, March 2010 or 1968-9")
        elif "when" not in self._fields and SQ.time in self.changes.get("slots", {}):
            if self.changes["slots"][SQ.time] == graph.values(self._event, SQ.time):
                return
            time = self._time_of(self.changes["slots"][SQ.time])
        elif "when" not in self._fields:
            return
        node = time and stated_time_node(graph.names, time)
        self._set(SQ.timeFrame, *([node.iri] if node else ()))
        self.nodes |= {node.iri: facts_in(node.quads)} if node else {}

    def _time_of(self, mentions: list[str]) -> Time | None:
        """From the first to the last."""
        graph = self._with_mentions()
        found = (reading.time_of_mention(graph, each) for each in mentions)
        times = [time for time in found if time and time.earliest is not None]
        return (
            between(min(times, key=lambda t: t.earliest or 0), max(times, key=lambda t: t.latest or 0))
            if times
            else None
        )

    def _find_terms(self) -> None:
        """A thing has its type only once it is in CIDOC CRM."""
        graph, slots = self._with_mentions(), self.changes.get("slots", {})
        mentions = {
            *(each for _, each in reading.fillers_of(graph, self._event)),
            *(m for s in slots.values() for m in s),
        }
        for mention in sorted(mentions):
            if graph.values(mention, SQ.concept) and not graph.values(mention, CRM.P2_has_type):
                words = graph.words(mention, SQ.concept)
                entity = Entity(Span(0, len(words)), graph.words(mention, SQ.entityLabel))
                if term := self._vocabulary.terms.link(words, [entity])[0].term:
                    self.changes.setdefault("terms", {})[mention] = term.iri

    def _with_mentions(self) -> Triples:
        graph = self._graph.copy(self._filler.new)
        graph.learn(self.nodes)
        return graph
