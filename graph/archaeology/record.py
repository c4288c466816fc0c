"""Adds an archaeological record's site, mentions and events to its document's graph.

ontology/archaeology.ttl defines the terms. Every subject is the record's own, so no two records hold one triple.
"""

from typing import TYPE_CHECKING
from urllib.parse import quote

from sequela.extractors.archaeology.own_site import without_qualifiers
from sequela.extractors.records import Argument, Event, Extraction, Site
from sequela.graph import phrases
from sequela.graph.archaeology import crm, nodes, sites
from sequela.graph.archaeology.activities import add_activity
from sequela.graph.archaeology.classification import stated_types
from sequela.graph.archaeology.digs import finds_of_digs
from sequela.graph.archaeology.fillers import Fillers
from sequela.graph.terms import string
from sequela.ontology.thesaurus import label_key
from sequela.ontology.vocabulary import CRM, DCTERMS, RDF, ROLE, SLOT, SQ

if TYPE_CHECKING:
    from sequela.graph.statements import Builder

SLOTS = {
    "agent": SQ.actor,
    "patient": SQ.object,
    "place": SQ.location,
    "date": SQ.time,
    "role": SQ.agentRole,
    **{slot: SQ[slot] for slot in ("actor", "object", "instrument", "location", "time")},
}


def add_record(builder: "Builder", extraction: Extraction, site: Site) -> None:
    record = _Record(builder, extraction, site)
    record.add_document()
    record.add_site()
    for event in extraction.events:
        record.add_event(event)
    record.add_entities()
    happened = [event for event in extraction.events if event.status == "happened"]
    for dig, find in finds_of_digs(happened, builder.text):
        builder.link(builder.event(dig.trigger), CRM.P9_consists_of, builder.event(find.trigger))


class _Record:
    def __init__(self, builder: "Builder", extraction: Extraction, site: Site) -> None:
        self._builder = builder
        self._extraction = extraction
        self._site = site
        self._site_iri = sites.site_iri(builder.names, builder.document.collection, site)
        self._fillers = Fillers(builder, extraction, self._site_iri)

    def add_document(self) -> None:
        builder, iri, names = self._builder, self._builder.iri, self._builder.names
        identifier = f"{names.of('record-id')}/{iri.removeprefix(names.prefixes['document'])}"
        builder.link(iri, RDF.type, CRM.E31_Document)
        builder.link(iri, CRM.P129_is_about, self._site_iri)
        builder.link(iri, CRM.P1_is_identified_by, identifier)
        builder.say_all(identifier, nodes.name_facts(builder.document.id, CRM.E42_Identifier))
        if builder.document.date:
            builder.link(iri, RDF.type, SQ.DatedRecord)
        if rights := self._site.rights:
            builder.say(iri, DCTERMS.rights, string(rights))
            builder.link(iri, CRM.P104_is_subject_to, builder.share(nodes.right_node(names, rights)))

    def add_site(self) -> None:
        builder, site, fillers = self._builder, self._site, self._fillers
        types = [fillers.concept(term.iri) for term in site.terms]
        if len(site.terms) < len(site.types):
            linked = {"", *(label_key(term.label) for term in site.terms)}
            types += [
                fillers.written(each) for each in map(without_qualifiers, site.types) if label_key(each) not in linked
            ]
        types += map(fillers.type_of, stated_types(self._extraction))
        point = None if site.lat is None or site.lon is None else (round(site.lat, 6), round(site.lon, 6))
        account = sites.Account(builder.iri, site.id, site.name, types, site.types, point, site.grid_reference)
        if site.local:
            builder.triples.update(dict.fromkeys(sites.site_triples(builder.names, self._site_iri, [account])))
        else:
            builder.say_all(builder.iri, sites.account_facts(account))

    def add_event(self, event: Event) -> None:
        builder, iri = self._builder, self._builder.event(event.trigger)
        kind = crm.kind_of(event)
        builder.add_event(event._replace(event_type=crm.EVENT_TYPES.get(kind, "RecordedEvent"), arguments=()))
        builder.say(iri, SQ.eventKind, string(kind))
        for argument in event.arguments:
            self._add_argument(iri, event, argument)
        if event.status == "happened":
            builder.link(builder.iri, CRM.P70_documents, iri)
            add_activity(builder, self._fillers, event)

    def _add_argument(self, iri: str, event: Event, argument: Argument) -> None:
        builder, entity = self._builder, argument.entity
        if crm.is_own_site(argument):
            builder.link(iri, SQ.site, self._site_iri)
        if entity:
            mention = self._fillers.mention(entity, argument)
        elif argument.slot != "site":
            mention = builder.argument(argument)
        elif argument.span != event.trigger:
            mention = self._fillers.site_mention(phrases.phrase(argument, frozenset()))
        else:
            return
        if slot := crm.slot_of(argument):
            builder.link(iri, SLOTS.get(slot) or SLOT[quote(slot, safe="")], mention)
        if argument.role:
            builder.link(iri, ROLE[quote(argument.role, safe="")], mention)

    def add_entities(self) -> None:
        """What a record names outside its events costs one triple, unless it has a label of the user's own."""
        builder, fillers = self._builder, self._fillers
        for entity in self._extraction.entities:
            if not crm.is_built_in(entity.label):
                builder.link(builder.iri, SQ.mentions, fillers.mention(entity))
            if entity.label == "PERIOD":
                builder.link(builder.iri, CRM.P67_refers_to, fillers.period(entity))
            elif entity.referent:
                if not (entity.own_site or entity.referent.local or entity.label in ("ADDRESS", "SITENAME")):
                    builder.link(builder.iri, CRM.P67_refers_to, fillers.named(entity))
            elif entity.term:
                builder.link(builder.iri, CRM.P67_refers_to, fillers.concept(entity.term.iri))
