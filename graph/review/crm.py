"""Writes a record's event in CIDOC CRM again, after a decision has changed it in our own terms.

The event is read back into the records that extraction yields, and handed to the code that wrote it the first time.
"""

from collections.abc import Mapping

from sequela.extractors.archaeology.events import bearer_of_role
from sequela.extractors.records import Argument, Document, Entity, Event, Extraction, Quantity, Referent
from sequela.graph import world
from sequela.graph.archaeology.activities import add_activity
from sequela.graph.archaeology.crm import in_slot
from sequela.graph.archaeology.fillers import Fillers, named_classes
from sequela.graph.review import reading
from sequela.graph.review.syntax import facts_in, parse_triple, span_of, text_of
from sequela.graph.review.triples import Triples
from sequela.graph.shared_upkeep import CRM_POINTERS
from sequela.graph.statements import Builder
from sequela.graph.terms import string
from sequela.ontology.vocabulary import CRM, CRMARCHAEO, CRMSCI, GEO, RDF, SQ

NAMESPACES = (CRM.iri, CRMARCHAEO.iri, CRMSCI.iri, GEO.iri)
_ONLY_AT_SITE = (SQ.site, CRM.P8_took_place_on_or_within, CRMSCI.O21_encountered_at)


def rewrite_event(graph: Triples, event: str, terms: Mapping[str, str] = {}, site_as: str | None = None) -> None:
    """`terms` has concepts for mentions that are not in CRM yet. `site_as` is what an implied site is to the event."""
    happened = reading.status_of(graph, event) == "happened"
    builder = _written(graph, event, terms, site_as) if happened else None
    for triple in graph.about(event):
        if _is_crm(*triple[1:]) and graph.kind(triple[2]) != "event":
            graph.remove(*triple)
            if graph.kind(triple[2]) in ("share", "time-span"):
                graph.forget(triple[2])
    graph.remove(graph.document, CRM.P70_documents, event)
    if builder:
        graph.add(graph.document, CRM.P70_documents, event)
        graph.learn({world.parse_key(key)[0]: facts_in(quads) for key, quads in builder.shared.items()})
        triples = list(map(parse_triple, builder.triples))
        # What a mention is stays as it was: a curator may have decided on that too.
        settled = {subject for subject, _, _ in triples if graph.kind(subject) == "mention"}
        settled = {mention for mention in settled if graph.values(mention, RDF.type)}
        settled |= {value for subject, _, value in triples if subject in settled and graph.kind(value) == "making"}
        for triple in triples:
            if triple[0] not in settled:
                graph.add(*triple)
    for dig, find in [(each, event) for each in graph.subjects(CRM.P9_consists_of, event)] + [
        (event, each) for each in graph.values(event, CRM.P9_consists_of) if graph.kind(each) == "event"
    ]:
        if not (_is(graph, dig, "EXCAVATION") and _is(graph, find, "FIND")):
            graph.remove(dig, CRM.P9_consists_of, find)


def settle_mention(graph: Triples, mention: str) -> None:
    """Takes it out of CRM if it no longer takes part in anything that happened, and likewise what it names."""
    slots = (pointer for pointer in graph.pointers(mention) if pointer[1] not in (SQ.agentRole, SQ.time))
    if not any(reading.is_slot(slot) and reading.status_of(graph, event) == "happened" for event, slot in slots):
        leave_crm(graph, mention)
    for entity in graph.values(mention, SQ.denotes):
        is_in_crm = any(predicate.startswith(CRM_POINTERS) for _, predicate in graph.pointers(entity))
        if graph.kind(entity) == "entity" and not is_in_crm:
            leave_crm(graph, entity)


def leave_crm(graph: Triples, node: str) -> None:
    for triple in graph.about(node):
        if _is_crm(*triple[1:]):
            graph.remove(*triple)


def leave_point(graph: Triples, mention: str) -> None:
    """The position that a place's mention had from the link that it has lost."""
    graph.remove(mention, RDF.type, GEO.Geometry)
    graph.put(mention, GEO.asWKT)
    graph.put(mention, CRM.P168_place_is_defined_by)


def refer_to(graph: Triples, shared: str) -> None:
    graph.learn({shared: [(RDF.type, each) for each in named_classes(reading.entity_kind(graph, shared) or "")]})
    graph.add(graph.document, CRM.P67_refers_to, shared)


def _is_crm(predicate: str, value: str) -> bool:
    return (value if predicate == RDF.type else predicate).startswith(NAMESPACES)


def _is(graph: Triples, event: str, kind: str) -> bool:
    return graph.values(event, SQ.eventKind) == [string(kind)] and reading.status_of(graph, event) == "happened"


def _written(graph: Triples, iri: str, terms: Mapping[str, str], site_as: str | None) -> Builder:
    event = _event(graph, iri, site_as)
    extraction = Extraction(Document(*graph.names.filed_as(graph.document), graph.text, None, None, {}), (), (event,))
    builder = Builder(extraction, graph.names)
    add_activity(builder, _StoredFillers(builder, extraction, graph, terms), event)
    return builder


def _event(graph: Triples, iri: str, site_as: str | None) -> Event:
    kind, trigger = graph.words(iri, SQ.eventKind), span_of(iri)
    found = reading.fillers_of(graph, iri)
    arguments = [_argument(graph, reading.slot_name(graph, slot), mention) for slot, mention in found]
    agents = [each.entity for each in arguments if each.slot == "agent" and each.entity]
    arguments = [
        each._replace(role_of=bearer_of_role(each.entity, agents)) if each.slot == "role" and each.entity else each
        for each in arguments
    ]
    time = reading.time_of(graph, graph.value(iri, SQ.timeFrame))
    action = graph.words(iri, SQ.action)
    event = Event(trigger, trigger, action, False, None, None, "happened", None, 1, tuple(arguments), time, (), kind)
    if graph.site in graph.values(iri, SQ.site) and not any(each.entity and each.entity.own_site for each in arguments):
        is_patient = site_as == "patient" if site_as else _is_done_to_site(graph, iri, event)
        site = Argument(trigger, trigger, trigger, "site", "", None, "site", (), None, None, None)
        event = event._replace(arguments=(*arguments, site._replace(site_as="patient" if is_patient else "place")))
    return event


def _is_done_to_site(graph: Triples, iri: str, event: Event) -> bool:
    """Only CRM's properties keep this of a site that the text leaves implied."""
    if event.kind == "FIND":
        return False
    if graph.values(iri, CRM.P2_has_type):
        return any(value == graph.site and predicate not in _ONLY_AT_SITE for _, predicate, value in graph.about(iri))
    return not in_slot(event, "patient")


def _argument(graph: Triples, slot: str, mention: str) -> Argument:
    span, denoted = span_of(mention), graph.value(mention, SQ.denotes)
    referent = None
    # A place that is only a point stands in CRM as its mention.
    if denoted and not graph.values(mention, GEO.asWKT) and (kind := reading.entity_kind(graph, denoted)):
        referent = Referent(kind, "", denoted)  # type: ignore[arg-type]
    entity = Entity(
        span,
        graph.words(mention, SQ.entityLabel),
        referent,
        reading.time_of_mention(graph, mention),
        periods=tuple(Entity(span, "PERIOD", Referent("Thing", "", each)) for each in graph.values(mention, SQ.period)),
        own_site=denoted == graph.site,
    )
    count = text_of(graph.value(mention, SQ.number) or '""')
    is_exact = count.isdigit() and not graph.values(mention, SQ.bound)
    quantity = Quantity(span, int(count), None) if is_exact else None
    return Argument(span, span, span, graph.words(mention, SQ.concept), "", None, slot, (), quantity, entity, None)


class _StoredFillers(Fillers):
    """Mentions, entities, types and periods have their nodes already."""

    def __init__(self, builder: Builder, extraction: Extraction, graph: Triples, terms: Mapping[str, str]) -> None:
        super().__init__(builder, extraction, graph.site or "")
        self._graph, self._terms = graph, terms
        self._event = graph.part("event", extraction.events[0].trigger)

    def mention(self, entity: Entity, argument: Argument | None = None) -> str:
        return self._graph.part("mention", entity.span)

    def named(self, entity: Entity) -> str:
        assert entity.referent and entity.referent.iri
        iri = entity.referent.iri
        if iri not in self._graph:
            return super().named(entity)
        self._builder.say_all(iri, [(RDF.type, f"<{each}>") for each in named_classes(entity.referent.kind)])
        return iri

    def type_of(self, entity: Entity, argument: Argument | None = None) -> str:
        graph, mention = self._graph, self.mention(entity)
        share = graph.part("share", span_of(self._event), entity.span)
        known = graph.value(mention, CRM.P2_has_type) or graph.value(share, CRM.P2_has_type)
        return known or (
            self.concept(self._terms[mention]) if mention in self._terms else super().type_of(entity, argument)
        )

    def period(self, entity: Entity) -> str:
        if entity.referent and entity.referent.iri:
            return entity.referent.iri
        return reading.period_named(self._graph, self.mention(entity)) or super().period(entity)
