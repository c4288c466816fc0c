"""Applies decisions to what mentions are linked to: one at a time, or all that lead to an entity."""

from sequela.graph.review import crm, reading
from sequela.graph.review.triples import Triples
from sequela.ontology.vocabulary import CRM, SQ

ONE_TARGET = (SQ.denotes, SQ.kind, *reading.TERM_LINKS)
"""A mention has one of each at most."""


def relink(graph: Triples, mention: str, predicate: str, old: str | None, new: str | None) -> None:
    """Events' places, and a record's statements in CIDOC CRM, follow."""
    if old == new:
        return
    is_place = new is not None and reading.is_linked_place(graph, new)
    events = reading.events_with(graph, mention)
    if old:
        graph.remove(mention, predicate, old)
        # Other events take their place from this mention too, if no other names it.
        is_named = any(graph.kind(subject) == "mention" for subject, _ in graph.pointers(old))
        for event in graph.subjects(SQ.place, old):
            if not is_named or event in events:
                graph.remove(event, SQ.place, old)
                if new and is_place:
                    graph.add(event, SQ.place, new)
        if not is_named:
            graph.remove(graph.document, CRM.P67_refers_to, old)
    if new:
        is_country = predicate != SQ.nationality or reading.entity_kind(graph, new) == "Place"
        graph.add(mention, predicate if is_country else SQ.involves, new)
        if new in graph.values(mention, SQ.denotes):
            graph.remove(mention, SQ.involves, new)
        for event in graph.subjects(SQ.location, mention) if is_place and predicate == SQ.denotes else ():
            graph.add(event, SQ.place, new)
    if graph.site:
        _follow_in_crm(graph, mention, predicate, old, new)


def substitute(graph: Triples, old: str, new: str) -> None:
    for subject, predicate in graph.pointers(old):
        if graph.kind(subject) == "mention":
            # A written type is stored only for records.
            is_stored = predicate != SQ.thesaurusTerm or graph.kind(new) != "term"
            relink(graph, subject, predicate, old, new if is_stored else None)
    for subject, predicate in graph.pointers(old):
        graph.remove(subject, predicate, old)
        if predicate not in (SQ.place, SQ.dateline) or reading.entity_kind(graph, new) == "Place":
            graph.add(subject, predicate, new)


def _follow_in_crm(graph: Triples, mention: str, predicate: str, old: str | None, new: str | None) -> None:
    if predicate == SQ.denotes:
        crm.leave_point(graph, mention)
        for event in reading.events_with(graph, mention):
            if old == graph.site:
                graph.put(event, SQ.site)
            if any(graph.site in graph.values(each, SQ.denotes) for _, each in reading.fillers_of(graph, event)):
                graph.put(event, SQ.site, graph.site)
            crm.rewrite_event(graph, event)
        if not any(each.startswith(crm.NAMESPACES) for _, each in graph.pointers(mention)):
            crm.leave_crm(graph, mention)
    if new and new not in graph and graph.kind(new) not in ("site", "term"):
        crm.refer_to(graph, new)
