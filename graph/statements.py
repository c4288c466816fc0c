"""Turns one extraction into RDF. ontology/core.ttl defines the terms.

Loading quads is a third of the cost of ingest, so little is stored that a query can work out: offsets, for one, are
in the IRIs only. N-Quads are written as text, which workers can hand over whole.
"""

from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote

from sequela.extractors.readers.fields import canonical_json
from sequela.extractors.records import Argument, Entity, Event, Extraction, Link, Quantity, Referent, Span
from sequela.graph import phrases, world
from sequela.graph.archaeology.record import add_record
from sequela.graph.incidents.digest import make_digest
from sequela.graph.names import Names
from sequela.graph.shared import SharedNode, document_date_node, entity_facts, entity_node, stated_time_node
from sequela.graph.terms import literal, number, string
from sequela.ontology.vocabulary import DCTERMS, FIELD, RDF, RDFS, ROLE, SQ, TYPE, VN, Namespace

STATUS_CLASSES = {
    "happened": "Event",
    "denied": "Denial",
    "planned": "Plan",
    "hypothetical": "Hypothesis",
    "alleged": "Allegation",
}

DIRECT_EDGES = {"cause": SQ.causes, "succession": SQ.precedes}
DIRECT_CONFIDENCE = 0.8
"""A direct triple shows no confidence, so a less certain link has only its node."""

# Longer lists, such as embeddings, are no use in a pattern. They stay in sq:fields.
_MAX_FIELD_VALUES = 30


class DocumentGraph(NamedTuple):
    iri: str
    quads: bytes
    """The document's own graph, as N-Quads."""
    shared: dict[str, str]
    """The N-Quads of each shared node that it points to, by IRI."""
    events: int
    """How many of its reports are of things that happened."""
    digest: bytes
    """What grouping into incidents needs of it."""


def document_graph(extraction: Extraction, fingerprint: str, names: Names, extractor: SharedNode) -> DocumentGraph:
    builder = Builder(extraction, names)
    builder.add_document(fingerprint, extractor)
    if extraction.site:
        add_record(builder, extraction, extraction.site)
    else:
        for event in extraction.events:
            builder.add_event(event)
    # After all arguments, so that a source who is also an argument has that fuller description.
    for event in extraction.events:
        builder.add_source(event)
    for link in extraction.links:
        builder.add_link(link)
    if extraction.main_event:
        builder.link(builder.iri, SQ.mainEvent, builder.event(extraction.main_event))
    if extraction.dateline:
        builder.link(builder.iri, SQ.dateline, builder.entity(extraction.dateline))
    end = f" <{builder.iri}> .\n"
    happened = sum(event.status == "happened" for event in extraction.events)
    digest = make_digest(names, builder.iri, builder.triples, builder.shared.__getitem__)
    return DocumentGraph(builder.iri, (end.join(builder.triples) + end).encode(), builder.shared, happened, digest)


@lru_cache(maxsize=4096)
def _term(namespace: Namespace, name: str) -> str:
    """Field names come from users, and class names from curators, so they are escaped."""
    return namespace[quote(name, safe="")]


class Builder:
    def __init__(self, extraction: Extraction, names: Names) -> None:
        self.names = names
        self.document = extraction.document
        self.text = self.document.text
        self.iri = names.document(self.document.collection, self.document.id)
        self.triples: dict[str, None] = {}
        self.shared: dict[str, str] = {}
        self.time_frame = self.document.date and self.share(document_date_node(names, self.document.date))
        # A record is written long after its events, so its date says nothing of theirs.
        self.default_frame = None if extraction.site else self.time_frame
        self.named = [entity for entity in extraction.entities if entity.referent]
        self.timed = [entity for entity in extraction.entities if entity.time]
        self.triggers = {event.trigger for event in extraction.events}
        self.happened = {event.trigger for event in extraction.events if event.status == "happened"}
        self.verbs = phrases.verb_triggers(extraction)
        self.sentences: dict[Span, str] = {}
        self.mentions: dict[Span, str] = {}
        self.argument_mentions: dict[Span, str] = {}
        self.head_mentions: dict[Span, str] = {}
        self.reached: set[str] = set()

    def say(self, subject: str, predicate: str, value: str) -> None:
        self.triples[f"<{subject}> <{predicate}> {value}"] = None

    def say_all(self, subject: str, facts: Iterable[tuple[str, str]]) -> None:
        for predicate, value in facts:
            self.say(subject, predicate, value)

    def link(self, subject: str, predicate: str, target: str) -> None:
        self.triples[f"<{subject}> <{predicate}> <{target}>"] = None

    def share(self, node: SharedNode) -> str:
        self.shared[node.iri] = node.quads
        return node.iri

    def reach(self, iri: str) -> str:
        """Brings what world knowledge says of a place, body or kind."""
        if iri not in self.reached:
            self.reached.add(iri)
            self.shared.update(world.nodes(self.names, iri))
        return iri

    def add_document(self, fingerprint: str, extractor: SharedNode) -> None:
        document, iri = self.document, self.iri
        self.link(iri, RDF.type, SQ.Document)
        self.say(iri, DCTERMS.identifier, string(document.id))
        self.say(iri, SQ.collection, string(document.collection))
        self.say(iri, SQ.text, string(document.text))
        self.say(iri, SQ.fingerprint, string(fingerprint))
        self.link(iri, SQ.extractedBy, self.share(extractor))
        if document.title:
            self.say(iri, DCTERMS.title, string(document.title))
        if self.time_frame:
            self.link(iri, SQ.date, self.time_frame)
        else:
            self.link(iri, RDF.type, SQ.UndatedDocument)
        if document.fields:
            self.say(iri, SQ.fields, string(canonical_json(document.fields)))
        for name, value in document.fields.items():
            for item in value if isinstance(value, list) and len(value) <= _MAX_FIELD_VALUES else [value]:
                if isinstance(item, str | int | float) and item != "":
                    self.say(iri, _term(FIELD, name), literal(item))

    def add_event(self, event: Event) -> None:
        iri = self.event(event.trigger)
        self.link(iri, RDF.type, _term(SQ, STATUS_CLASSES[event.status]))
        is_a = RDF.type if event.status == "happened" else SQ.wouldBe
        if event.verb_class:
            self.link(iri, is_a, _term(VN, event.verb_class))
        if event.event_type:
            self.link(iri, is_a, _term(TYPE, event.event_type))
        self.say(iri, SQ.action, string(event.action))
        if event.nominal:
            self.say(iri, SQ.noun, string(phrases.label(event.trigger, self.text).lower()))
        self.say(iri, SQ.confidence, number(round(float(event.confidence), 2)))
        self.link(iri, SQ.sentence, self.sentence(event.sentence))
        if frame := self.share(stated_time_node(self.names, event.time)) if event.time else self.default_frame:
            self.link(iri, SQ.timeFrame, frame)
        for place in event.places:
            self.link(iri, SQ.place, self.entity(place))
        for argument in event.arguments:
            if argument.slot or argument.role:
                mention = self.argument(argument)
                if argument.slot:
                    self.link(iri, _term(SQ, argument.slot), mention)
                if argument.role:
                    self.link(iri, _term(ROLE, argument.role), mention)

    def add_source(self, event: Event) -> None:
        span = event.according_to
        if span is None:
            return
        mention = self.argument_mentions.get(span) or self.mentions.get(span)
        if mention is None:
            mention = self.new_mention(span)
            for entity in self.named_within(span):
                self.refer(mention, SQ.denotes if entity.span == span else SQ.involves, entity)
        self.link(self.event(event.trigger), SQ.accordingTo, mention)

    def add_link(self, link: Link) -> None:
        iri = self.names.link(self.iri, link.cause, link.effect)
        cause, effect = self.end_of_link(link.cause), self.end_of_link(link.effect)
        self.link(iri, RDF.type, SQ.Link)
        self.say(iri, SQ.linkKind, string(link.kind))
        self.link(iri, SQ.cause, cause)
        self.link(iri, SQ.effect, effect)
        self.say(iri, SQ.confidence, number(round(link.confidence, 2)))
        self.link(iri, SQ.sentence, self.sentence(link.sentence))
        if link.signal:
            self.say(iri, SQ.signal, string(phrases.label(link.signal, self.text)))
        if link.rule:
            self.link(iri, SQ.rule, link.rule)
        is_firm = link.confidence >= DIRECT_CONFIDENCE and self.happened.issuperset((link.cause, link.effect))
        if link.status != "happened":
            self.say(iri, SQ.linkStatus, string(link.status))
        elif link.kind in DIRECT_EDGES and is_firm:
            self.link(cause, DIRECT_EDGES[link.kind], effect)

    def end_of_link(self, word: Span) -> str:
        if word in self.triggers:
            return self.event(word)
        return self.head_mentions.get(word) or self.mentions.get(word) or self.new_mention(word)

    def event(self, trigger: Span) -> str:
        return self.names.part("event", self.iri, trigger)

    def sentence(self, span: Span) -> str:
        if span not in self.sentences:
            iri = self.sentences[span] = self.names.part("sentence", self.iri, span)
            self.say(iri, SQ.text, string(span.of(self.text)))
            self.link(iri, SQ.document, self.iri)
        return self.sentences[span]

    def argument(self, argument: Argument) -> str:
        span = phrases.phrase(argument, self.verbs)
        if span not in self.mentions:
            iri = self.new_mention(span)
            if argument.event is not None and argument.event in self.triggers:
                self.link(iri, SQ.denotes, self.event(argument.event))
            if phrases.is_noun_phrase(argument, self.verbs):
                self.describe(iri, argument)
                self.head_mentions[argument.head] = iri
            elif argument.slot == "time":
                for entity in _within(self.timed, span):
                    assert entity.time
                    self.link(iri, SQ.denotes, self.share(stated_time_node(self.names, entity.time)))
        self.argument_mentions[argument.span] = self.mentions[span]
        return self.mentions[span]

    def new_mention(self, span: Span) -> str:
        iri = self.mentions[span] = self.names.part("mention", self.iri, span)
        self.say(iri, RDFS.label, string(phrases.label(span, self.text)))
        return iri

    def describe(self, iri: str, argument: Argument) -> None:
        if argument.referent:
            self.link(iri, SQ.denotes, self.entity(argument.referent))
        elif argument.antecedent:
            self.say(iri, SQ.antecedent, string(phrases.label(argument.antecedent, self.text)))
        if not (argument.referent and phrases.is_name(argument)):
            self.say(iri, SQ.concept, string(argument.concept))
        if argument.kind:
            self.link(iri, SQ.kind, self.reach(world.kind_iri(argument.kind)))
        if argument.term:
            self.link(iri, SQ.thesaurusTerm, argument.term.iri)
        for entity in self.named_within(argument.span):
            if entity.referent != argument.referent:
                self.refer(iri, SQ.involves, entity)
        for attribute in argument.attributes:
            self.say(iri, SQ.attribute, string(phrases.label(attribute, self.text)))
        if argument.quantity:
            self.add_quantity(iri, argument.quantity)

    def add_quantity(self, mention: str, quantity: Quantity) -> None:
        self.say(mention, SQ.quantity, string(phrases.label(quantity.span, self.text)))
        if quantity.value is not None:
            self.say(mention, SQ.number, number(quantity.value))
        if quantity.bound not in (None, "exactly"):
            self.say(mention, SQ.bound, string(quantity.bound))

    def named_within(self, span: Span) -> list[Entity]:
        return _within(self.named, span)

    def refer(self, mention: str, predicate: str, entity: Entity) -> None:
        assert entity.referent
        self.link(mention, SQ.nationality if entity.is_nationality else predicate, self.entity(entity.referent))

    def entity(self, referent: Referent) -> str:
        if referent.iri:
            return self.reach(referent.iri)
        if not referent.local:
            return self.share(entity_node(self.names, referent))
        iri = self.names.entity(referent, self.iri)
        self.say_all(iri, entity_facts(referent))
        return iri


def _within(entities: list[Entity], span: Span) -> list[Entity]:
    first, last = (bisect_left(entities, offset, key=lambda entity: entity.span.start) for offset in span)
    return entities[first:last]
