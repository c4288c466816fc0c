"""Applies decisions to causal edges."""

from collections.abc import Mapping
from typing import Any

from sequela.extractors.records import Span
from sequela.graph.review import reading
from sequela.graph.review.syntax import span_of, text_of
from sequela.graph.review.triples import Triples
from sequela.graph.statements import DIRECT_CONFIDENCE, DIRECT_EDGES
from sequela.graph.terms import number, string
from sequela.ontology.vocabulary import SQ

CERTAIN = number(1)


def spans_of(edge: str) -> tuple[Span, Span]:
    """The words of its cause and of its effect."""
    return span_of(edge.rpartition("/")[0]), span_of(edge)


def reverse_of(edge: str) -> str:
    start, cause, effect = edge.rsplit("/", 2)
    return f"{start}/{effect}/{cause}"


def find_edge(graph: Triples, edge: str) -> str | None:
    """Whichever way it now runs."""
    return next((each for each in (edge, reverse_of(edge)) if each in graph), None)


def withdraw_edge(graph: Triples, edge: str) -> None:
    _unstate(graph, edge)
    graph.drop(edge)


def confirm_edge(graph: Triples, edge: str, changes: Mapping[str, Any]) -> None:
    """`changes` may have a kind, a status, and as "direction" the IRI that the edge is to have."""
    _unstate(graph, edge)
    if changes.get("direction", edge) != edge:
        cause, effect = graph.value(edge, SQ.cause), graph.value(edge, SQ.effect)
        graph.put(edge, SQ.cause, effect)
        graph.put(edge, SQ.effect, cause)
        if changes["direction"] in graph:
            withdraw_edge(graph, changes["direction"])
        graph.rename(edge, edge := changes["direction"])
    if "kind" in changes:
        graph.put(edge, SQ.linkKind, string(changes["kind"]))
    if "kind" in changes or "direction" in changes:
        graph.put(edge, SQ.rule)  # the rule said something else
    if "status" in changes:
        graph.put(edge, SQ.linkStatus, None if changes["status"] == "happened" else string(changes["status"]))
    graph.put(edge, SQ.confidence, CERTAIN)
    settle_edge(graph, edge)


def settle_edge(graph: Triples, edge: str) -> None:
    """Gives it a direct triple if it is firm, and takes that away if not."""
    _unstate(graph, edge)
    cause, effect = graph.values(edge, SQ.cause)[0], graph.values(edge, SQ.effect)[0]
    is_firm = float(text_of(graph.values(edge, SQ.confidence)[0])) >= DIRECT_CONFIDENCE
    happened = all(reading.status_of(graph, end) == "happened" for end in (cause, effect))
    predicate = DIRECT_EDGES.get(graph.words(edge, SQ.linkKind))
    if predicate and is_firm and happened and not graph.values(edge, SQ.linkStatus):
        graph.add(cause, predicate, effect)


def _unstate(graph: Triples, edge: str) -> None:
    for predicate in DIRECT_EDGES.values():
        graph.remove(graph.values(edge, SQ.cause)[0], predicate, graph.values(edge, SQ.effect)[0])
