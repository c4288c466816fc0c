"""A decision, and its triples in the review graph. ontology/review.ttl defines the terms.

What a decision withdraws or keeps is held as JSON in a literal, where no query can take it for a fact. The IRIs in
that JSON are relative to the base, so an export under another base carries it unchanged.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, cast

from pyoxigraph import Literal as Text
from pyoxigraph import NamedNode, Store

from sequela.graph.names import Names
from sequela.graph.review.syntax import Nodes, Triple, stored_facts, text_of
from sequela.graph.terms import number, string, typed
from sequela.ontology.vocabulary import PROV, RDF, RDFS, SQ, XSD

Verdict = Literal["accept", "reject", "correct", "merge", "split"]
What = Literal["event", "link", "edge", "entity"]
State = Literal["applied", "overruled", "lapsed"]

_BASE = "~/"
_EMPTY: Mapping[str, Any] = MappingProxyType({})


class Decision(NamedTuple):
    number: int
    verdict: Verdict
    what: What
    item: str
    """The IRI of the event, the mention, the edge or the entity."""
    document: str | None
    """None for a merge that holds in every document."""
    by: str
    at: str
    """ISO 8601, in UTC."""
    state: State = "applied"
    target: str | None = None
    """What the mention is to be linked to, or the entity to take the item's place."""
    correction: str = ""
    note: str = ""
    quotation: str = ""
    start: int = 0
    """The quotation's offset."""
    request: str = ""
    """A digest of what was asked for, by which a repeat is known."""
    changes: Mapping[str, Any] = _EMPTY
    kept: tuple[Triple, ...] = ()
    """The item as it was extracted, for when a later model does not find it."""
    nodes: Nodes = _EMPTY


def review_graph(names: Names) -> str:
    return names.of("graph", "review")


def decision_iri(names: Names, decision: Decision) -> str:
    return names.of("decision", str(decision.number))


def curator_triples(names: Names, name: str) -> list[Triple]:
    iri = names.of("curator", name)
    return [(iri, RDF.type, PROV.Agent), (iri, RDFS.label, string(name))]


def decision_triples(names: Names, decision: Decision) -> list[Triple]:
    data = {name: getattr(decision, name) for name in ("what", "item", "start", "request", "changes", "kept", "nodes")}
    facts = {
        RDF.type: SQ.Decision,
        SQ.decisionNumber: number(decision.number),
        SQ.verdict: string(decision.verdict),
        SQ.decisionState: string(decision.state),
        # In a text that has changed, the same offsets may be another event's.
        SQ.decidedOn: decision.state != "lapsed" and decision.item,
        SQ.decidedIn: decision.document,
        SQ.decidedTarget: decision.target,
        SQ.correction: decision.correction and string(decision.correction),
        SQ.quotation: decision.quotation and string(decision.quotation),
        SQ.decisionData: pack(names, data),
        PROV.wasAttributedTo: names.of("curator", decision.by),
        PROV.generatedAtTime: typed(decision.at, XSD.dateTime),
        RDFS.comment: decision.note and string(decision.note),
    }
    return [(decision_iri(names, decision), predicate, value) for predicate, value in facts.items() if value]


def read_decisions(store: Store, names: Names, predicate: str = RDF.type, value: str = SQ.Decision) -> list[Decision]:
    """Those that have this fact, which may be an IRI or a quoted word. Oldest first."""
    found = (read_decision(store, names, iri) for iri in subjects(store, names, predicate, value))
    return sorted(filter(None, found), key=lambda decision: decision.number)


def read_decision(store: Store, names: Names, iri: str) -> Decision | None:
    graph = review_graph(names)
    if not (facts := dict(stored_facts(store, iri, graph))):
        return None

    def words(predicate: str) -> str:
        return text_of(facts.get(predicate, '""'))

    data = unpack(names, facts[SQ.decisionData])
    return Decision(
        number=int(words(SQ.decisionNumber)),
        verdict=cast(Verdict, words(SQ.verdict)),
        document=facts.get(SQ.decidedIn),
        by=text_of(dict(stored_facts(store, facts[PROV.wasAttributedTo], graph))[RDFS.label]),
        at=words(PROV.generatedAtTime),
        state=cast(State, words(SQ.decisionState)),
        target=facts.get(SQ.decidedTarget),
        correction=words(SQ.correction),
        note=words(RDFS.comment),
        quotation=words(SQ.quotation),
        **data,
    )


def last_number(store: Store, names: Names) -> int:
    return max((int(iri.rpartition("/")[2]) for iri in subjects(store, names, RDF.type, SQ.Decision)), default=0)


def subjects(store: Store, names: Names, predicate: str, value: str) -> Iterator[str]:
    """In the review graph."""
    term = Text(text_of(value)) if value.startswith('"') else NamedNode(value)
    found = store.quads_for_pattern(None, NamedNode(predicate), term, NamedNode(review_graph(names)))
    return (cast(NamedNode, quad.subject).value for quad in found)


def pack(names: Names, data: Mapping[str, Any]) -> str:
    """As a literal. Users' own words must be quoted as literals, so that none is taken for an IRI."""
    relative = respelled(data, lambda term: _BASE + term[len(names.base) :] if term.startswith(names.base) else term)
    return string(json.dumps(relative, ensure_ascii=False, sort_keys=True, separators=(",", ":")))


def unpack(names: Names, literal: str) -> Any:
    data = json.loads(text_of(literal))
    return respelled(data, lambda term: names.base + term[len(_BASE) :] if term.startswith(_BASE) else term)


def respelled(data: Any, spell: Callable[[str], str]) -> Any:
    """With every string changed, keys too. Lists become tuples, as triples are."""
    if isinstance(data, str):
        return spell(data)
    if isinstance(data, Mapping):
        return {spell(key): respelled(value, spell) for key, value in data.items()}
    return tuple(respelled(each, spell) for each in data) if isinstance(data, Iterable) else data
