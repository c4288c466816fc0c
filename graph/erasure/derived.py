"""Drops what Sequela made from the documents and does not keep up by itself: rules, analyses, predictions, merges."""

from collections.abc import Iterable, Iterator
from typing import cast
from urllib.parse import unquote

from pyoxigraph import NamedNode, Quad, Store

from sequela.graph.analyses import Analysis, drop_graphs
from sequela.graph.erasure.quotations import Quotations, with_same_sentence
from sequela.graph.erasure.targets import Targets
from sequela.graph.imports.settling import IMPORTS
from sequela.graph.review.decisions import Decision, decision_iri, subjects
from sequela.graph.review.syntax import stored_facts
from sequela.graph.swapping import swap_graph
from sequela.graph.writer import Writer
from sequela.ontology.vocabulary import PROV, RDF, SQ

_ENDS = (NamedNode(SQ.causeEvent), NamedNode(SQ.effectEvent))
_MOST_NAMED = 5


class Derived:
    """Make it while the documents are still stored, since it reads their text."""

    def __init__(self, writer: Writer, targets: Targets) -> None:
        self._writer, self._targets = writer, targets
        self._quotations = Quotations(writer.store, targets.stored)
        self._prefix = writer.names.prefixes["graph"]

    def drop(self, analyses: Iterable[Analysis]) -> list[str]:
        """Returns what went, in words."""
        writer, rules = self._writer, NamedNode(self._prefix + "rules")
        ends = (writer.store.quads_for_pattern(None, end, None, rules) for end in _ENDS)
        rules_go = any(self._tells_of(quad) for quads in ends for quad in quads)
        dropped = [words for graph in self._graphs("predictions/") for words in self._thin_predictions(graph, rules_go)]
        if tainted := [analysis for analysis in analyses if self._has_read(analysis)]:
            drop_graphs(writer, [analysis.graph for analysis in tainted])
            dropped += [f"the analysis {analysis.kind} {analysis.name}" for analysis in tainted]
        if merges := [merge for merge in writer.review.merges if self._only_they_need(merge)]:
            writer.decide([], merges)
            dropped += [f"the merge that was decision {merge.number}" for merge in merges]
        if rules_go:
            swap_graph(writer, rules.value, (), ())
            writer.store.remove_graph(rules)
            dropped.append("the learned rules")
        return dropped

    def others_quoting(self) -> list[str]:
        """What has the same words but is the user's own, and so stays. In words."""
        names, found = self._writer.names, []
        twins = set(with_same_sentence(self._writer.store, self._targets.stored))
        documents = sorted(names.filed_as(iri) for iri in twins if iri.startswith(names.prefixes["document"]))
        found += [f"the document {id} in {collection}" for collection, id in documents[:_MOST_NAMED]]
        if len(documents) > _MOST_NAMED:
            found.append(f"{len(documents) - _MOST_NAMED:,} more documents")
        if self._quotations:
            owned = {graph: f"the import {self._name(graph)}" for graph in self._graphs(IMPORTS)}
            owned[names.ontology_graph] = "an addition to the ontology"
            found += [what for graph, what in owned.items() if any(map(self._quotations.are_in, self._quads(graph)))]
        return found

    def _only_they_need(self, merge: Decision) -> bool:
        """A merge keeps the name that it did away with. Other decisions go with their document."""
        store, names = self._writer.store, self._writer.names
        amendments = subjects(store, names, PROV.wasDerivedFrom, decision_iri(names, merge))
        amended = [dict(stored_facts(store, each, self._writer.review.graph))[SQ.amends] for each in amendments]
        return all(map(self._targets.owns, amended)) if amended else self._targets.has_removed

    def _has_read(self, analysis: Analysis) -> bool:
        version = analysis.input_version
        if version is not None and self._targets.were_held_at(version, is_stale=analysis.is_stale):
            return True
        return any(map(self._tells_of, self._quads(analysis.graph)))

    def _thin_predictions(self, graph: str, rules_go: bool) -> Iterator[str]:
        """A prediction has words of its rule's precedents, and those of a rule that has gone cannot be traced."""
        store, own_rules = self._writer.store, self._writer.names.prefixes["learned"]

        def is_tainted(quad: Quad) -> bool:
            rule = cast(NamedNode, quad.object)
            if quad.predicate.value == SQ.predictedBy and rule.value.startswith(own_rules):
                return rules_go or (bool(self._targets) and not _is_rule(store, rule))
            return self._tells_of(quad)

        def prediction(quad: Quad) -> str:
            prefix = self._writer.names.prefixes["prediction"]
            return "/".join(cast(NamedNode, quad.subject).value.removeprefix(prefix).split("/")[:2])

        if gone := {prediction(quad) for quad in self._quads(graph) if is_tainted(quad)}:
            data = " . ".join(str(quad.triple) for quad in self._quads(graph) if prediction(quad) in gone)
            self._writer.note([graph])
            store.update(f"DELETE DATA {{ GRAPH <{graph}> {{ {data} }} }}")
            yield f"{len(gone):,} of the predictions saved as {self._name(graph)}"

    def _tells_of(self, quad: Quad) -> bool:
        if isinstance(quad.object, NamedNode):
            return self._targets.owns(quad.object.value)
        return self._quotations.are_in(quad)

    def _graphs(self, kind: str) -> list[str]:
        graphs = (graph.value for graph in self._writer.store.named_graphs())
        return sorted(graph for graph in graphs if graph.startswith(self._prefix + kind))

    def _quads(self, graph: str) -> Iterator[Quad]:
        return self._writer.store.quads_for_pattern(None, None, None, NamedNode(graph))

    def _name(self, graph: str) -> str:
        return unquote(graph.rpartition("/")[2])


def _is_rule(store: Store, rule: NamedNode) -> bool:
    return any(store.quads_for_pattern(rule, NamedNode(RDF.type), NamedNode(SQ.Rule), None))
