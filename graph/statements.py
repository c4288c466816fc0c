"""Turns one extraction into RDF. ontology/core.ttl defines the terms.

Loading quads is a third of the cost of ingest, so little is stored that a query can work out: offsets, for one, are
in the IRIs only. N-Quads are written as text, which workers can hand over whole.
"""

from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote

from sequela.extractors.readers.fields import canonical_json
from sequela.extractors.records import Argument, Entity, Event, Extraction, Span
from sequela.graph import phrases
from sequela.graph.names import Names
from sequela.graph.shared import ENTITY_KINDS, SharedNode, document_date_node, entity_node
from sequela.graph.terms import literal, number, string
from sequela.ontology.vocabulary import DCTERMS, FIELD, RDF, RDFS, ROLE, SQ, TYPE, VN, Namespace

STATUS_CLASSES = {
    "happened": "Event",
    "denied": "Denial",
    "planned": "Plan",
    "hypothetical": "Hypothesis",
    "alleged": "Allegation",
}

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


def document_graph(extraction: Extraction, fingerprint: str, names: Names, extractor: SharedNode) -> DocumentGraph:
    builder = _Builder(extraction, names)
    builder.add_document(fingerprint, extractor)
    for event in extraction.events:
        builder.add_event(event)
    # After all arguments, so that a source who is also an argument has that fuller description.
    for event in extraction.events:
        builder.add_source(event)
    end = f" <{builder.iri}> .\n"
    happened = sum(event.status == "happened" for event in extraction.events)
    return DocumentGraph(builder.iri, (end.join(builder.triples) + end).encode(), builder.shared, happened)


@lru_cache(maxsize=4096)
def _term(namespace: Namespace, name: str) -> str:
    """Field names come from users, and class names from curators, so they are escaped."""
    return namespace[quote(name, safe="")]


class _Builder:
    def __init__(self, extraction: Extraction, names: Names) -> None:
        self.names = names
        self.document = extraction.document
        self.text = self.document.text
        self.iri = names.document(self.document.collection, self.document.id)
        self.triples: dict[str, None] = {}
        self.shared: dict[str, str] = {}
        self.time_frame = self.document.date and self.share(document_date_node(names, self.document.date))
        self.named = sorted(entity for entity in extraction.entities if entity.label in ENTITY_KINDS)
        self.triggers = {event.trigger for event in extraction.events}
        self.verbs = phrases.verb_triggers(extraction)
        self.sentences: dict[Span, str] = {}
        self.mentions: dict[Span, str] = {}
        self.argument_mentions: dict[Span, str] = {}

    def say(self, subject: str, predicate: str, value: str) -> None:
        self.triples[f"<{subject}> <{predicate}> {value}"] = None

    def link(self, subject: str, predicate: str, target: str) -> None:
        self.triples[f"<{subject}> <{predicate}> <{target}>"] = None

    def share(self, node: SharedNode) -> str:
        self.shared[node.iri] = node.quads
        return node.iri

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
        self.say(iri, SQ.confidence, number(round(float(event.confidence), 2)))
        self.link(iri, SQ.sentence, self.sentence(event.sentence))
        if self.time_frame:
            self.link(iri, SQ.timeFrame, self.time_frame)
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
            for entity in self.entities_within(span):
                self.link(mention, SQ.denotes if entity.span == span else SQ.involves, self.entity(entity))
        self.link(self.event(event.trigger), SQ.accordingTo, mention)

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
        self.argument_mentions[argument.span] = self.mentions[span]
        return self.mentions[span]

    def new_mention(self, span: Span) -> str:
        iri = self.mentions[span] = self.names.part("mention", self.iri, span)
        self.say(iri, RDFS.label, string(phrases.label(span, self.text)))
        return iri

    def describe(self, iri: str, argument: Argument) -> None:
        own = argument.entity if phrases.is_name(argument) else None
        if own:
            self.link(iri, SQ.denotes, self.entity(own))
        else:
            self.say(iri, SQ.concept, string(argument.concept))
        for entity in self.entities_within(argument.span):
            if entity != own:
                self.link(iri, SQ.involves, self.entity(entity))
        for attribute in argument.attributes:
            self.say(iri, SQ.attribute, string(phrases.label(attribute, self.text)))
        if quantity := argument.quantity:
            self.say(iri, SQ.quantity, string(phrases.label(quantity.span, self.text)))
            if quantity.value is not None:
                self.say(iri, SQ.number, number(quantity.value))
            if quantity.bound not in (None, "exactly"):
                self.say(iri, SQ.bound, string(quantity.bound))

    def entities_within(self, span: Span) -> list[Entity]:
        first, last = (bisect_left(self.named, offset, key=lambda entity: entity.span.start) for offset in span)
        return self.named[first:last]

    def entity(self, entity: Entity) -> str:
        return self.share(entity_node(self.names, ENTITY_KINDS[entity.label], entity.span.of(self.text)))
