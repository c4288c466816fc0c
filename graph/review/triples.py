"""One document's triples, open to change."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from pyoxigraph import NamedNode, Store

from sequela.extractors.records import Span
from sequela.graph import world
from sequela.graph.names import Names
from sequela.graph.replacement import POINTING_TO_SHARED
from sequela.graph.review.syntax import (
    PARTS,
    Fact,
    Nodes,
    Triple,
    facts_in,
    is_crm_class,
    is_iri,
    kind_of_node,
    line_of,
    parse_quads,
    parse_triple,
    stored_facts,
    text_of,
    written,
)
from sequela.graph.shared import shared_node
from sequela.graph.shared_upkeep import CRM_POINTERS
from sequela.graph.statements import DocumentGraph
from sequela.ontology.vocabulary import CRM, RDF, SQ

_POINTERS = frozenset(predicate.value for predicate in POINTING_TO_SHARED)
_NONE: frozenset[str] = frozenset()


class Triples:
    def __init__(self, names: Names, document: str, triples: Iterable[Triple], look_up: Callable[[str], list[Fact]]):
        """`look_up` gives what is known of a shared node."""
        self.names, self.document = names, document
        self._facts: dict[str, dict[str, set[str]]] = {}
        self._pointers: dict[str, set[Fact]] = defaultdict(set)
        self._look_up = look_up
        self._nodes: dict[str, list[Fact]] = {}
        self._loose: set[str] = set()
        for triple in triples:
            self.add(*triple)
        self.text = self.words(document, SQ.text)
        self.site = self.value(document, CRM.P129_is_about)
        """Every archaeological record has one, and no news report."""

    @classmethod
    def stored(cls, store: Store, names: Names, document: str) -> "Triples":
        found = store.quads_for_pattern(None, None, None, NamedNode(document))
        triples = (parse_triple(str(quad.triple)) for quad in found)
        return cls(names, document, triples, lambda iri: stored_facts(store, iri, names.shared_graph))

    @classmethod
    def of(cls, graph: DocumentGraph, names: Names) -> "Triples":
        def look_up(iri: str) -> list[Fact]:
            return facts_in(graph.shared.get(iri, "") + graph.shared.get(world.classes_key(iri), ""))

        return cls(names, graph.iri, parse_quads(graph.quads.decode()), look_up)

    def copy(self, more: Iterable[Triple] = ()) -> "Triples":
        copy = Triples(self.names, self.document, [*self, *more], self._look_up)
        copy._nodes = dict(self._nodes)
        return copy

    def __iter__(self) -> Iterator[Triple]:
        return (triple for subject in self._facts for triple in self.about(subject))

    def __contains__(self, subject: object) -> bool:
        return subject in self._facts

    def about(self, subject: str) -> list[Triple]:
        facts = self._facts.get(subject, {})
        return [(subject, predicate, value) for predicate, values in facts.items() for value in values]

    def values(self, subject: str, predicate: str) -> list[str]:
        return sorted(self._facts.get(subject, {}).get(predicate, _NONE))

    def value(self, subject: str, predicate: str) -> str | None:
        return min(self.values(subject, predicate), default=None)

    def words(self, subject: str, predicate: str) -> str:
        return text_of(self.value(subject, predicate) or '""')

    def pointers(self, target: str) -> list[Fact]:
        """The subject and predicate of each triple that leads to it."""
        return sorted(self._pointers.get(target, ()))

    def subjects(self, predicate: str, target: str) -> list[str]:
        return [subject for subject, each in self.pointers(target) if each == predicate]

    def part(self, kind: str, *spans: Span) -> str:
        return self.names.part(kind, self.document, spans[0]) + "".join(f"/{start}-{end}" for start, end in spans[1:])

    def parts(self, kind: str) -> list[str]:
        return sorted(subject for subject in self._facts if self.kind(subject) == kind)

    def kind(self, iri: str) -> str:
        return kind_of_node(self.names, iri)

    def add(self, subject: str, predicate: str, value: str) -> None:
        self._facts.setdefault(subject, {}).setdefault(predicate, set()).add(value)
        if is_iri(value):
            self._pointers[value].add((subject, predicate))

    def remove(self, subject: str, predicate: str, value: str) -> None:
        facts = self._facts.get(subject, {})
        if value in facts.get(predicate, _NONE):
            facts[predicate].remove(value)
            if not any(facts.values()):
                del self._facts[subject]
            if is_iri(value):
                self._pointers[value].remove((subject, predicate))
                self._loose.add(value)

    def put(self, subject: str, predicate: str, *values: str | None) -> None:
        """In place of whatever values it had."""
        for old in self.values(subject, predicate):
            self.remove(subject, predicate, old)
        for value in filter(None, values):
            self.add(subject, predicate, value)

    def forget(self, subject: str) -> None:
        for triple in self.about(subject):
            self.remove(*triple)

    def drop(self, node: str) -> None:
        """With all that leads to it."""
        self.forget(node)
        for subject, predicate in self.pointers(node):
            self.remove(subject, predicate, node)

    def rename(self, old: str, new: str) -> None:
        for _, predicate, value in self.about(old):
            self.add(new, predicate, value)
        for subject, predicate in self.pointers(old):
            self.add(subject, predicate, new)
        self.drop(old)

    def tidy(self) -> None:
        """Drops the mentions, sentences and other dependent nodes that have lost their last pointer."""
        while self._loose:
            node = self._loose.pop()
            if self._is_dependent(node) and not self._pointers.get(node):
                self.forget(node)

    def closure(self, *nodes: str) -> list[Triple]:
        """Their triples, and those of the dependent nodes that they lead to."""
        found, waiting = set(nodes), list(nodes)
        while waiting:
            new = {value for _, _, value in self.about(waiting.pop()) if self._is_dependent(value)} - found
            found |= new
            waiting += new
        return sorted(triple for node in found for triple in self.about(node))

    def _is_dependent(self, node: str) -> bool:
        return node in self._facts and self.kind(node) not in ("document", "event", "link", "site")

    def describe(self, iri: str) -> list[Fact]:
        """Of a node of its own, or a shared one."""
        if iri in self._facts:
            return [(predicate, value) for _, predicate, value in self.about(iri)]
        if iri not in self._nodes:
            self._nodes[iri] = self._look_up(iri) or facts_in(world.nodes(self.names, iri).get(iri, ""))
        return self._nodes[iri]

    def learn(self, nodes: Nodes) -> None:
        """What is known of a node already stands, though it may gain classes in CIDOC CRM."""
        for iri, facts in nodes.items():
            known = self.describe(iri)
            self._nodes[iri] = [*known, *(fact for fact in facts if fact not in known and is_crm_class(fact))]
            if not known:
                self._nodes[iri] = list(facts)

    def nodes_of(self, triples: Iterable[Triple]) -> dict[str, list[Fact]]:
        """What `learn` must be told before these triples can be stored again. World knowledge needs no keeping."""
        found = {}
        for iri in self._reached(triples):
            is_known = bool(world.nodes(self.names, iri))
            if facts := sorted(fact for fact in self.describe(iri) if is_crm_class(fact) or not is_known):
                found[iri] = facts
        return found

    def _reached(self, triples: Iterable[Triple]) -> dict[str, bool]:
        """The shared nodes, and whether each needs its classes in CIDOC CRM."""
        reached: dict[str, bool] = {}
        for _, predicate, value in triples:
            is_crm = predicate.startswith(CRM_POINTERS)
            if (is_crm or predicate in _POINTERS) and is_iri(value) and self._is_shared(value):
                reached[value] = is_crm or reached.get(value, False)
                if self.kind(value) == "period":
                    reached |= {span: True for each, span in self.describe(value) if each in world.OUTLINE_EDGES}
        return reached

    def _is_shared(self, iri: str) -> bool:
        return iri not in self._facts and self.kind(iri) not in ("document", "site", *PARTS)

    def to_graph(self) -> DocumentGraph:
        """It has no digest, so the writer reads it back for grouping."""
        names, shared = self.names, dict[str, str]()
        for iri, is_crm in self._reached(self).items():
            facts = [(predicate, written(value)) for predicate, value in self.describe(iri)]
            classes = [(RDF.type, f"<{value}>") for _, value in filter(is_crm_class, self.describe(iri))]
            own = [fact for fact in facts if fact not in classes]
            shared |= world.nodes(names, iri) or {iri: shared_node(names, iri, own).quads}
            if is_crm:
                shared[world.classes_key(iri)] = shared_node(names, iri, classes).quads
        quads = "".join(f"{line_of(triple)} <{self.document}> .\n" for triple in self)
        return DocumentGraph(self.document, quads.encode(), shared, len(self.subjects(RDF.type, SQ.Event)), b"")
