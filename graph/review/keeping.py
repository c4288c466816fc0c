"""Keeps a decision's hold on its item when the document's text, or the model, has changed."""

import re
from collections import defaultdict
from collections.abc import Iterable

from sequela.graph import phrases
from sequela.graph.review import crm, edges, events, reading
from sequela.graph.review.decisions import Decision, respelled
from sequela.graph.review.syntax import PARTS, Triple, overlap, span_of, text_of
from sequela.graph.review.triples import Triples
from sequela.graph.statements import DIRECT_EDGES
from sequela.ontology.vocabulary import CRM, RDFS, SQ

_OFFSETS = re.compile(r"/(\d+)-(\d+)")
_BETWEEN_EVENTS = (*DIRECT_EDGES.values(), CRM.P9_consists_of)


def located(graph: Triples, decision: Decision) -> Decision | None:
    """With the offsets that its quotation now has. None if that has gone, or has moved and is there twice."""
    if decision.changes.get("is_record", bool(graph.site)) != bool(graph.site):
        return None
    text, quotation = graph.text, decision.quotation
    if text.startswith(quotation, decision.start):
        return decision
    if text.count(quotation) != 1:
        return None
    by = text.index(quotation) - decision.start
    path = graph.document.removeprefix(graph.names.prefixes["document"])

    def move(term: str) -> str:
        if (kind := graph.kind(term)) not in PARTS:
            return term
        stem = f"{graph.names.base}{kind}/{path}"
        return stem + _OFFSETS.sub(
            lambda at: f"/{max(int(at[1]) + by, 0)}-{max(int(at[2]) + by, 0)}", term[len(stem) :]
        )

    moved = {name: respelled(getattr(decision, name), move) for name in ("item", "changes", "kept")}
    return decision._replace(start=decision.start + by, **moved)


def find_part(graph: Triples, iri: str) -> str | None:
    """The event or mention, or the one whose words overlap it: another model may take "shot down" for "shot"."""
    if iri in graph:
        return iri
    return next((each for each in graph.parts(graph.kind(iri)) if overlap(span_of(each), span_of(iri))), None)


def keep_event(graph: Triples, event: str) -> list[Triple]:
    """What `reinstate` needs. What joins it to other events is the business of those."""
    return [each for each in graph.closure(event) if each[1] not in _BETWEEN_EVENTS or graph.kind(each[2]) != "event"]


def keep_edge(graph: Triples, edge: str) -> list[Triple]:
    ends = [*graph.values(edge, SQ.cause), *graph.values(edge, SQ.effect)]
    return sorted({*graph.closure(edge), *(triple for end in ends for triple in keep_event(graph, end))})


def reinstate(graph: Triples, decision: Decision) -> None:
    """Puts an event or an edge back as it was when the curator saw it, if the model now has it otherwise."""
    kept = _by_subject(graph, decision.kept)
    if decision.what == "event":
        _reinstate_event(graph, decision.item, kept)
        return
    edge = next(subject for subject in kept if graph.kind(subject) == "link")
    if sorted(graph.about(edge)) == kept[edge]:
        return
    for end in (value for _, predicate, value in kept[edge] if predicate in (SQ.cause, SQ.effect)):
        if graph.kind(end) == "event" and end not in graph:
            _reinstate_event(graph, end, kept)
    if found := edges.find_edge(graph, edge):
        edges.withdraw_edge(graph, found)
    _restore(graph, edge, kept)
    if graph.values(edge, SQ.cause) and graph.values(edge, SQ.effect):
        edges.settle_edge(graph, edge)
    else:
        graph.drop(edge)


def supply(graph: Triples, triples: Iterable[Triple], nodes: Iterable[str]) -> None:
    """Adds those of the mentions or entities that the graph lacks, from a decision's copies."""
    kept = _by_subject(graph, triples)
    for node in nodes:
        if node in kept and node not in graph:
            _restore(graph, node, kept)


def _reinstate_event(graph: Triples, event: str, kept: dict[str, list[Triple]]) -> None:
    if [triple for triple in keep_event(graph, event) if triple[0] == event] == kept[event]:
        return
    if (found := find_part(graph, event)) and found != event:
        _take_over(graph, found, event)
    before = reading.fillers_of(graph, event)
    for triple in keep_event(graph, event):
        if triple[0] == event:
            graph.remove(*triple)
        elif graph.kind(triple[0]) in ("share", "time-span"):
            graph.forget(triple[0])
    _restore(graph, event, kept)
    if graph.site:
        # The mentions may be the new model's, and say something else than the copies did.
        terms = {s: o for triples in kept.values() for s, p, o in triples if p == CRM.P2_has_type and not graph.kind(o)}
        crm.rewrite_event(graph, event, terms)
    events.settle_mentions(graph, before)
    for edge in reading.edges_at(graph, event):
        edges.settle_edge(graph, edge)


def _take_over(graph: Triples, old: str, new: str) -> None:
    graph.rename(old, new)
    for edge in reading.edges_at(graph, new):
        spans = [span_of(new) if span == span_of(old) else span for span in edges.spans_of(edge)]
        graph.rename(edge, graph.part("link", *spans))


def _restore(graph: Triples, node: str, kept: dict[str, list[Triple]]) -> None:
    for triple in kept[node]:
        value = triple[2]
        kind = graph.kind(value)
        if value in kept and value not in graph and kind != "event" and _still_says(graph, value, kept):
            _restore(graph, value, kept)
        if value in graph or not (kind in PARTS or value in kept):
            graph.add(*triple)


def _still_says(graph: Triples, node: str, kept: dict[str, list[Triple]]) -> bool:
    """A mention may lie outside the quotation, where the text may have changed."""
    labels = (text_of(value) for _, predicate, value in kept[node] if predicate == RDFS.label)
    return graph.kind(node) != "mention" or phrases.label(span_of(node), graph.text) in labels


def _by_subject(graph: Triples, triples: Iterable[Triple]) -> dict[str, list[Triple]]:
    """With the document's present date and site in place of those that it had."""
    found = defaultdict(list)
    dates = graph.names.of("time", "document") + "/"
    for subject, predicate, value in triples:
        now = graph.value(graph.document, SQ.date) if value.startswith(dates) else value
        if now := graph.site if graph.kind(value) == "site" else now:
            found[subject].append((subject, predicate, now))
    return {subject: sorted(triples) for subject, triples in found.items()}
