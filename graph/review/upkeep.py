"""Applies the decisions to each document that the writer is about to store, and keeps the review graph in step.

A decision is recorded in one transaction, which also lists the documents that await it. Each of those is then replaced
in a transaction that takes it off the list, so the next writer can finish what a killed one began.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from pyoxigraph import NamedNode, Quad, Store

from sequela.graph.names import Names
from sequela.graph.review import decisions as kept
from sequela.graph.review.decisions import Decision
from sequela.graph.review.syntax import Triple, is_iri, kind_of_node, line_of, stored_facts
from sequela.graph.review.triples import Triples
from sequela.graph.statements import DocumentGraph
from sequela.graph.terms import string
from sequela.ontology.vocabulary import PROV, RDF, SKOS, SQ

_AWAITS = NamedNode(SQ.awaitsDecisions)


class Revision(NamedTuple):
    graph: DocumentGraph | None
    """The document as it is to be stored."""
    update: str = ""
    """SPARQL for the review graph, to be run in the same transaction."""


class Reviser:
    """It only reads the store, so it serves for a snapshot too."""

    def __init__(self, store: Store, names: Names) -> None:
        self._store, self._names = store, names
        self.graph = kept.review_graph(names)

    @cached_property
    def _is_in_use(self) -> bool:
        return not self.is_empty()

    def is_empty(self) -> bool:
        return not any(self._store.quads_for_pattern(None, None, None, NamedNode(self.graph)))

    @cached_property
    def merges(self) -> list[Decision]:
        """Those that hold in every document, oldest first."""
        found = kept.read_decisions(self._store, self._names, SQ.verdict, string("merge"))
        return [merge for merge in found if merge.document is None]

    @cached_property
    def _merged(self) -> dict[str, list[Decision]]:
        return by_entity(self.merges)

    def decisions_in(self, document: str) -> list[Decision]:
        return kept.read_decisions(self._store, self._names, SQ.decidedIn, document)

    def awaiting(self) -> list[str]:
        facts = stored_facts(self._store, self.graph, self.graph)
        return sorted(document for predicate, document in facts if predicate == SQ.awaitsDecisions)

    def as_extracted(self, document: str) -> Triples:
        """A stored document's triples as they were before any decision."""
        graph = Triples.stored(self._store, self._names, document)
        if literal := dict(stored_facts(self._store, self._amendment(document), self.graph)).get(SQ.difference):
            difference = kept.unpack(self._names, literal)
            for triple in difference["inserted"]:
                graph.remove(*triple)
            for triple in difference["withdrawn"]:
                graph.add(*triple)
            graph.learn(difference["nodes"])
        return graph

    def revise(self, document: str, graph: DocumentGraph | None) -> Revision:
        """`graph` is as extracted. None removes the document, and its decisions with it."""
        if not self._is_in_use:
            return Revision(graph)
        own, amendment = self.decisions_in(document), self._amendment(document)
        old = [triple for decision in own for triple in self._stored(kept.decision_iri(self._names, decision))]
        old += self._stored(amendment)
        if Quad(NamedNode(self.graph), _AWAITS, NamedNode(document), NamedNode(self.graph)) in self._store:
            old.append((self.graph, SQ.awaitsDecisions, document))
        if graph is None:
            return Revision(None, self._update(old, [], own))
        named = {term[1:-1].decode() for term in graph.quads.split(b" ") if term[:1] == b"<"} if self._merged else ()
        if not (decisions := [*own, *merges_for([*named, *targets_of(own)], self._merged)]):
            return Revision(graph, self._update(old, []))
        from sequela.graph.review.replay import replay  # slow to import, and most stores have no decisions

        triples = Triples.of(graph, self._names)
        before = set(triples)
        outcomes = replay(triples, decisions)
        new = [t for each in outcomes if each.document for t in kept.decision_triples(self._names, each)]
        after = set(triples)
        withdrawn, inserted = sorted(before - after), sorted(after - before)
        if used := [each for each in outcomes if each.state != "lapsed"]:
            nodes = Triples.of(graph, self._names).nodes_of(withdrawn)
            difference = kept.pack(self._names, {"withdrawn": withdrawn, "inserted": inserted, "nodes": nodes})
            new += [(amendment, RDF.type, SQ.Amendment), (amendment, SQ.amends, document)]
            new += [(amendment, PROV.wasDerivedFrom, kept.decision_iri(self._names, each)) for each in used]
            new.append((amendment, SQ.difference, difference))
        return Revision(triples.to_graph() if withdrawn or inserted else graph, self._update(old, new))

    def recording(self, made: Sequence[Decision], undone: Sequence[Decision]) -> str:
        """The SPARQL that records and deletes decisions, and lists the documents that they touch."""
        names, gone = self._names, {decision.number for decision in undone}
        old = [triple for decision in undone for triple in self._stored(kept.decision_iri(names, decision))]
        new = [triple for decision in made for triple in kept.decision_triples(names, decision)]
        new += [triple for curator in {each.by for each in made} for triple in kept.curator_triples(names, curator)]
        documents = {decision.document for decision in (*made, *undone) if decision.document}
        for merge in (each for each in made if each.document is None):
            documents.update(documents_naming(self._store, names, merge.item))
        for merge in (each for each in undone if each.document is None):
            for amendment in kept.subjects(self._store, names, PROV.wasDerivedFrom, kept.decision_iri(names, merge)):
                documents.add(dict(stored_facts(self._store, amendment, self.graph))[SQ.amends])
        new += [(self.graph, SQ.awaitsDecisions, document) for document in documents]
        merges = [each for each in (*self.merges, *made) if each.document is None and each.number not in gone]
        return self._update([*old, *_aliases(self.merges)], [*new, *_aliases(merges)], undone)

    def _amendment(self, document: str) -> str:
        return f"{self._names.base}amendment/{document.removeprefix(self._names.prefixes['document'])}"

    def _stored(self, subject: str) -> list[Triple]:
        return [(subject, *fact) for fact in stored_facts(self._store, subject, self.graph)]

    def _update(self, old: Iterable[Triple], new: Iterable[Triple], gone: Iterable[Decision] = ()) -> str:
        """A curator goes with their last decision."""
        before, after = set(old), set(new)
        steps = [
            f"{verb} DATA {{ GRAPH <{self.graph}> {{ {' . '.join(map(line_of, triples))} }} }}"
            for verb, triples in (("DELETE", before - after), ("INSERT", after - before))
            if triples
        ]
        for curator in {self._names.of("curator", decision.by) for decision in gone}:
            unused = f"<{curator}> ?p ?o FILTER NOT EXISTS {{ ?d <{PROV.wasAttributedTo}> <{curator}> }}"
            steps.append(f"WITH <{self.graph}> DELETE {{ <{curator}> ?p ?o }} WHERE {{ {unused} }}")
        return ";\n".join(steps)


def by_entity(merges: Iterable[Decision]) -> dict[str, list[Decision]]:
    found = defaultdict(list)
    for merge in merges:
        found[merge.item].append(merge)
    return dict(found)


def targets_of(decisions: Iterable[Decision]) -> list[str]:
    """All that the decisions may bring into a document."""
    brought = (triple for each in decisions for triple in (*each.kept, *each.changes.get("mentions", ())))
    return [*(each.target for each in decisions if each.target), *(value for _, _, value in brought if is_iri(value))]


def merges_for(iris: Iterable[str], merged: dict[str, list[Decision]]) -> list[Decision]:
    """Of these entities, and of those that they were merged into."""
    found: dict[int, Decision] = {}
    waiting = [iri for iri in iris if iri in merged]
    while waiting:
        for merge in merged.get(waiting.pop(), ()):
            if merge.number not in found:
                found[merge.number] = merge
                waiting.append(merge.target or "")
    return list(found.values())


def documents_naming(store: Store, names: Names, iri: str) -> set[str]:
    graphs = (getattr(quad.graph_name, "value", "") for quad in store.quads_for_pattern(None, None, NamedNode(iri)))
    return {graph for graph in graphs if kind_of_node(names, graph) == "document"}


def _aliases(merges: Iterable[Decision]) -> list[Triple]:
    """An entity can still be found by the names of those that were merged into it."""
    keys: dict[str, set[str]] = defaultdict(set)
    own: dict[str, Sequence[str]] = {}
    for merge in merges:
        keys[merge.target or ""] |= {*keys.pop(merge.item, ()), *merge.changes["names"]}
        own[merge.target or ""] = merge.changes["target_names"]
    return [(entity, SKOS.hiddenLabel, key) for entity in keys for key in keys[entity].difference(own[entity])]
