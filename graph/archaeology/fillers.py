"""A record's mentions: in our terms for any report, and in CRM only for what took part in something that happened."""

from typing import TYPE_CHECKING, NamedTuple

from sequela.extractors.records import Argument, Entity, Extraction, Span
from sequela.graph import phrases
from sequela.graph.archaeology import crm, nodes
from sequela.graph.archaeology.crm import Nature
from sequela.graph.shared import stated_time_node
from sequela.graph.terms import number, string
from sequela.ontology.vocabulary import CRM, RDF, SQ

if TYPE_CHECKING:
    from sequela.graph.statements import Builder

_NAMED = {"Person": Nature.PERSON, "Organisation": Nature.GROUP, "Place": Nature.PLACE}
_COMMON = frozenset({Nature.ACTOR, Nature.ARTEFACT, Nature.ECOFACT, Nature.FEATURE, Nature.THING})


class Filler(NamedTuple):
    """What CRM's properties point to."""

    iri: str
    nature: Nature


def named_classes(kind: str) -> tuple[str, ...]:
    """What an entity of one of our kinds is in CRM."""
    return crm.CLASSES[_NAMED[kind]] if kind in _NAMED else ()


class Fillers:
    def __init__(self, builder: "Builder", extraction: Extraction, site: str) -> None:
        self._builder = builder
        self._site = site
        self._mentions: dict[Span, str] = {}
        self._made = {
            patient.entity.span
            for event in extraction.events
            if crm.kind_of(event) == "CREATION" and event.status == "happened"
            for patient in crm.in_slot(event, "patient")
            if patient.entity
        }

    def mention(self, entity: Entity, argument: Argument | None = None) -> str:
        if entity.span in self._mentions:
            return self._mentions[entity.span]
        builder = self._builder
        span = phrases.phrase(argument, frozenset()) if argument else entity.span
        iri = self._mentions[entity.span] = builder.mentions.get(span) or builder.new_mention(span)
        builder.say(iri, SQ.entityLabel, string(entity.label))
        if entity.own_site:
            builder.link(iri, SQ.denotes, self._site)
        elif entity.referent:
            builder.link(iri, SQ.denotes, builder.entity(entity.referent))
        elif entity.time and entity.label != "PERIOD":
            builder.link(iri, SQ.denotes, builder.share(stated_time_node(builder.names, entity.time)))
        if crm.nature_of(entity, "patient", "") in _COMMON:
            builder.say(iri, SQ.concept, string(self._concept(entity, argument)))
        for inner in builder.named_within(entity.span):
            if inner.span.end <= entity.span.end and inner.span != entity.span:
                builder.refer(iri, SQ.involves, inner)
        if entity.body:
            builder.link(iri, SQ.actedFor, builder.entity(entity.body))
        for period in entity.periods:
            builder.link(iri, SQ.period, self.period(period))
        if argument and argument.quantity:
            builder.add_quantity(iri, argument.quantity)
        return iri

    def site_mention(self, span: Span) -> str:
        """Of "the site" or "here"."""
        iri = self._builder.mentions.get(span) or self._builder.new_mention(span)
        self._builder.link(iri, SQ.denotes, self._site)
        return iri

    def filler(self, argument: Argument) -> Filler | None:
        """A named person, body or place is the entity that records share. Anything else is its mention."""
        entity = argument.entity
        if crm.is_own_site(argument):
            return Filler(self._site, Nature.SITE)
        if entity is None:
            return None
        nature = crm.nature_of(entity, argument.slot, entity.span.of(self._builder.text))
        if nature is Nature.OTHER:
            return None
        referent = entity.referent
        is_point = referent is not None and referent.iri is None and referent.lat is not None
        if referent and _NAMED.get(referent.kind) is nature and not is_point:
            return Filler(self.named(entity), nature)
        builder, iri = self._builder, self.mention(entity, argument)
        for each in crm.CLASSES[nature]:
            builder.link(iri, RDF.type, each)
        if nature is Nature.PLACE and referent and referent.lat is not None and referent.lon is not None:
            builder.say_all(iri, nodes.point_facts(referent.lat, referent.lon))
        if nature in _COMMON:
            builder.link(iri, CRM.P2_has_type, self.type_of(entity, argument))
        quantity = argument.quantity
        is_exact = quantity and isinstance(quantity.value, int) and quantity.bound in (None, "exactly")
        if nature in crm.MOVABLE and is_exact and quantity and quantity.value and quantity.value > 1:
            builder.say(iri, CRM.P57_has_number_of_parts, number(quantity.value))
        # Of several periods, as in "Neolithic or Bronze Age", it falls within none for sure.
        if nature in crm.PHYSICAL and len(entity.periods) == 1 and entity.span not in self._made:
            self._add_age(iri, entity, nature)
        return Filler(iri, nature)

    def named(self, entity: Entity) -> str:
        referent = entity.referent
        assert referent
        iri = self._builder.entity(referent)
        if classes := named_classes(referent.kind):
            if referent.local and not referent.iri:
                self._builder.say_all(iri, [(RDF.type, f"<{each}>") for each in classes])
            else:
                self._builder.share(nodes.classes_part(self._builder.names, iri, classes))
        return iri

    def type_of(self, entity: Entity, argument: Argument | None = None) -> str:
        return self.concept(entity.term.iri) if entity.term else self.written(self._concept(entity, argument))

    def concept(self, iri: str) -> str:
        self._builder.share(nodes.classes_part(self._builder.names, iri, (CRM.E55_Type,)))
        return iri

    def written(self, words: str) -> str:
        return self._builder.share(nodes.written_type(self._builder.names, words))

    def period(self, entity: Entity) -> str:
        builder = self._builder
        label = phrases.label(entity.span, builder.text).lower()
        period, *_ = map(
            builder.share, nodes.period_nodes(builder.names, label, entity.term and entity.term.iri, entity.time)
        )
        return period

    def _concept(self, entity: Entity, argument: Argument | None) -> str:
        return (argument and argument.concept.lower()) or phrases.label(entity.span, self._builder.text).lower()

    def _add_age(self, thing: str, entity: Entity, nature: Nature) -> None:
        """In CRM a thing has no period, but its making has."""
        builder = self._builder
        making = builder.names.part("making", builder.iri, entity.span)
        is_made = nature in crm.HUMAN_MADE
        builder.link(thing, CRM.P108i_was_produced_by if is_made else CRM.P92i_was_brought_into_existence_by, making)
        builder.link(making, RDF.type, CRM.E12_Production if is_made else CRM.E63_Beginning_of_Existence)
        builder.link(making, CRM.P10_falls_within, self.period(entity.periods[0]))
