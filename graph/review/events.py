"""Applies decisions to events."""

from collections.abc import Iterable, Mapping
from typing import Any

from sequela.graph.review import crm, edges, reading
from sequela.graph.review.triples import Triples
from sequela.graph.statements import STATUS_CLASSES
from sequela.ontology.vocabulary import RDF, ROLE, SQ, TYPE, VN


def withdraw_event(graph: Triples, event: str) -> None:
    """With its causal edges, and the mentions that only it had."""
    fillers = reading.fillers_of(graph, event)
    for edge in reading.edges_at(graph, event):
        edges.withdraw_edge(graph, edge)
    graph.drop(event)
    settle_mentions(graph, fillers)


def confirm_event(graph: Triples, event: str, changes: Mapping[str, Any]) -> None:
    """`changes` may have:

    status        a word
    class, type   an IRI, or None
    values        for each predicate, its new values
    slots         for each slot's predicate, its new mentions, which are in the graph
    roles         for each slot's predicate, the VerbNet role of its mentions, or None
    lost_roles    those that the new class lacks
    terms, site   as `crm.rewrite_event` takes them
    """
    graph.put(event, SQ.confidence, edges.CERTAIN)
    if not changes:
        return
    before = reading.fillers_of(graph, event)
    _classify(graph, event, changes)
    for role in changes.get("lost_roles", ()):
        graph.put(event, role)
    _fill(graph, event, changes.get("slots", {}), changes.get("roles", {}))
    for predicate, values in changes.get("values", {}).items():
        graph.put(event, predicate, *values)
    if not graph.site and not graph.values(event, SQ.timeFrame):
        graph.put(event, SQ.timeFrame, graph.value(graph.document, SQ.date))
    if graph.site:
        if "site" in changes:
            graph.put(event, SQ.site, graph.site if changes["site"] else None)
        crm.rewrite_event(graph, event, changes.get("terms", {}), changes.get("site"))
    settle_mentions(graph, before)
    if "status" in changes:
        for edge in reading.edges_at(graph, event):
            edges.settle_edge(graph, edge)


def settle_mentions(graph: Triples, fillers: Iterable[tuple[str, str]]) -> None:
    graph.tidy()
    for _, mention in fillers if graph.site else ():
        crm.settle_mention(graph, mention)


def _classify(graph: Triples, event: str, changes: Mapping[str, Any]) -> None:
    was = reading.status_of(graph, event) or ""
    status = changes.get("status", was)
    graph.remove(event, RDF.type, SQ[STATUS_CLASSES[was]])
    graph.add(event, RDF.type, SQ[STATUS_CLASSES[status]])
    for name, space in (("class", VN), ("type", TYPE)):
        if old := reading.class_in(graph, event, space):
            graph.remove(event, RDF.type if was == "happened" else SQ.wouldBe, old)
        if new := changes.get(name, old):
            graph.add(event, RDF.type if status == "happened" else SQ.wouldBe, new)


def _fill(graph: Triples, event: str, slots: Mapping[str, Iterable[str]], roles: Mapping[str, str | None]) -> None:
    had = {slot: graph.values(event, slot) for slot in slots}
    moved = {mention for slot in (*slots, *roles) for mention in (*graph.values(event, slot), *slots.get(slot, ()))}
    for triple in graph.about(event):
        if triple[1] in ROLE and triple[2] in moved:
            graph.remove(*triple)
    for slot, mentions in slots.items():
        graph.put(event, slot, *(mention for mention in mentions if mention in graph))
    for slot, role in roles.items():
        for mention in graph.values(event, slot) if role else ():
            graph.add(event, role or "", mention)
    if SQ.location in slots:
        named = _places(graph, graph.values(event, SQ.location))
        others = set(graph.values(event, SQ.place)) - _places(graph, had[SQ.location])
        graph.put(event, SQ.place, *(named or others))
    if graph.site:
        if any(graph.site in graph.values(each, SQ.denotes) for _, each in reading.fillers_of(graph, event)):
            graph.add(event, SQ.site, graph.site)
        elif any(graph.site in graph.values(each, SQ.denotes) for mentions in had.values() for each in mentions):
            graph.put(event, SQ.site)


def _places(graph: Triples, mentions: Iterable[str]) -> set[str]:
    """Those that they are or, failing that, that they name."""
    found: set[str] = set()
    for mention in mentions:
        named = graph.values(mention, SQ.denotes) or graph.values(mention, SQ.involves)
        found.update(each for each in named if reading.is_linked_place(graph, each))
    return found
