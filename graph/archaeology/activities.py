"""An event that happened, in CIDOC CRM. The same node is our own event, which leads back to the words."""

from typing import TYPE_CHECKING

from sequela.extractors.records import Argument, Event, Span, Time
from sequela.graph import phrases
from sequela.graph.archaeology import crm, nodes
from sequela.graph.archaeology.crm import Nature
from sequela.graph.archaeology.fillers import Filler, Fillers
from sequela.ontology.vocabulary import CRM, CRMARCHAEO, CRMSCI, RDF, TYPE

if TYPE_CHECKING:
    from sequela.graph.statements import Builder


def add_activity(builder: "Builder", fillers: Fillers, event: Event) -> None:
    iri, kind, pattern = builder.event(event.trigger), crm.kind_of(event), crm.pattern_of(event)
    for each in pattern.classes:
        builder.link(iri, RDF.type, each)
    builder.link(
        iri, CRM.P2_has_type, TYPE[crm.EVENT_TYPES[kind]] if kind in crm.EVENT_TYPES else fillers.written(kind)
    )
    _add_time(builder, fillers, event)
    agents: dict[Span, str] = {}
    for argument in event.arguments:
        if argument.slot not in ("role", "date") and (filler := fillers.filler(argument)):
            for predicate in _properties(kind, pattern, argument, filler):
                builder.link(iri, predicate, filler.iri)
                if predicate == CRM.P14_carried_out_by and argument.entity:
                    agents[argument.entity.span] = filler.iri
    for role in crm.in_slot(event, "role"):
        agent = agents.get(role.role_of) if role.role_of else next(iter(agents.values())) if len(agents) == 1 else None
        if agent and role.entity:
            # CRM's RDFS has no class for P14.1 "in the role of", so the agent's share is an activity with a type.
            share = f"{builder.names.part('share', builder.iri, event.trigger)}/{role.span.start}-{role.span.end}"
            builder.link(iri, CRM.P9_consists_of, share)
            builder.link(share, RDF.type, CRM.E7_Activity)
            builder.link(share, CRM.P14_carried_out_by, agent)
            builder.link(share, CRM.P2_has_type, fillers.type_of(role.entity, role))


def _properties(kind: str, pattern: crm.Pattern, argument: Argument, filler: Filler) -> tuple[str, ...]:
    slot, nature = crm.slot_of(argument), filler.nature
    if slot == "agent":
        return (CRM.P14_carried_out_by,) if nature in crm.ACTORS else ()
    if slot not in ("patient", "place") or nature in crm.ACTORS:
        return () if nature is Nature.PLACE else (CRM.P12_occurred_in_the_presence_of,)
    is_move = CRM.E9_Move in pattern.classes
    if nature is Nature.PLACE:
        # Whoever describes a place need not be in it.
        if kind == "DESCRIPTION":
            return (pattern.patient,)
        return (CRM.P7_took_place_at,) if slot == "patient" else pattern.places
    within = CRM.P8_took_place_on_or_within
    if slot == "patient":
        is_there = nature is Nature.SITE and kind != "DESCRIPTION" and not is_move
        return (pattern.property_for(nature), within) if is_there else (pattern.property_for(nature),)
    if nature is Nature.SITE and kind in ("EXCAVATION", "FIND"):
        return within, CRMARCHAEO.AP3_investigated if kind == "EXCAVATION" else CRMSCI.O21_encountered_at
    return (pattern.patient,) if kind == "DESCRIPTION" else (within,)


def _add_time(builder: "Builder", fillers: Fillers, event: Event) -> None:
    """In CRM, events that share a time-span began and ended together, so each has its own."""
    iri, dates = builder.event(event.trigger), crm.in_slot(event, "date")
    if len(dates) == 1 and (entity := dates[0].entity) and entity.label == "PERIOD":
        builder.link(iri, CRM.P10_falls_within, fillers.period(entity))
    # "Before 1974" has a date with bounds but gives no time, and a time-span called 1974 would be false.
    is_limit = any(each.entity and each.entity.time and each.entity.time.earliest is not None for each in dates)
    if event.time or (dates and not is_limit):
        span = builder.names.part("time-span", builder.iri, event.trigger)
        builder.link(iri, crm.HAS_TIME_SPAN, span)
        builder.say_all(span, nodes.time_span_facts(event.time or Time(phrases.label(dates[0].span, builder.text))))
