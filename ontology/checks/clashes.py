"""Finds what is stated, by subclass, type, domain or range, to be of two disjoint classes.

That is the commonest contradiction. HermiT finds it too, but needs Java and cannot say why.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import permutations

from pyoxigraph import Literal, NamedNode

from sequela.ontology.checks.report import CheckReport, Finding, outcome
from sequela.ontology.owl.index import RESERVED, TripleIndex, Value, shown
from sequela.ontology.vocabulary import OWL, RDF, RDFS

_Reasons = dict[NamedNode, str]
"""Classes, each with the statement that gives it."""


def check_clashes(axioms: TripleIndex) -> CheckReport:
    clashes = _Clashes(axioms)
    findings = [*clashes.of_classes(), *clashes.of_properties(), *clashes.of_individuals()]
    pairs = sum(map(len, clashes.disjoint.values())) // 2
    return outcome(
        "disjoint classes", f"stated subclasses, types, domains and ranges, against {pairs:,} pairs", findings
    )


class _Clashes:
    def __init__(self, axioms: TripleIndex) -> None:
        self._axioms = axioms
        self._above = cache(axioms.above)
        self._implied = cache(self._find_implied)
        self.disjoint: dict[Value, set[Value]] = defaultdict(set)
        groups = [list[Value](pair) for pair in axioms.pairs(OWL.disjointWith)]
        groups += [axioms.members(head) for _, head in axioms.pairs(OWL.disjointUnionOf)]
        lists = (head for node, head in axioms.pairs(OWL.members) if OWL.AllDisjointClasses in axioms.types(node))
        for group in (*groups, *map(axioms.members, lists)):
            for one, other in permutations(group, 2):
                self.disjoint[one].add(other)

    def of_classes(self) -> Iterator[Finding]:
        """Only the topmost are named, since their subclasses are mended with them."""
        for term in dict.fromkeys(child for child, _ in self._axioms.pairs(RDFS.subClassOf)):
            if isinstance(term, NamedNode) and (pair := self._pair({term: ""})):
                parents = (each for each in self._axioms.named(term, RDFS.subClassOf) if term not in self._above(each))
                if not any(self._pair({parent: ""}) for parent in parents):
                    one, other = (self._route(term, each) for each, _ in pair)
                    problem = f"can have no members, since it is {one} and {other}, which are disjoint"
                    yield _finding(term, problem, "remove one rdfs:subClassOf, or the statement that they are disjoint")

    def of_properties(self) -> Iterator[Finding]:
        for end in (RDFS.domain, RDFS.range):
            for term in dict.fromkeys(term for term, _ in self._axioms.pairs(end)):
                if isinstance(term, NamedNode) and (pair := self._pair(self._implied(term.value, end))):
                    yield _finding(
                        term, f"can never be used, since it needs {_both(pair)}", "change its domain or range"
                    )

    def of_individuals(self) -> Iterator[Finding]:
        classes: dict[Value, _Reasons] = defaultdict(dict)
        for term, kind in self._axioms.pairs(RDF.type):
            if isinstance(kind, NamedNode) and not kind.value.startswith(RESERVED):
                classes[term][kind] = f"as a {shown(kind)}"
        for predicate, pairs in self._axioms.uses.items():
            for at, end in enumerate((RDFS.domain, RDFS.range)):
                for pair in pairs if (implied := self._implied(predicate, end)) else ():
                    if not isinstance(pair[at], Literal):
                        classes[pair[at]] = implied | classes[pair[at]]
        for individual, reasons in classes.items():
            if len(reasons) > 1 and (clash := self._pair(reasons)):
                yield _finding(individual, f"is {_both(clash)}", "remove one of the two statements")

    def _find_implied(self, predicate: str, end: str) -> _Reasons:
        if OWL.AnnotationProperty in self._axioms.kinds(NamedNode(predicate)):  # whose domain means nothing
            return {}
        return {
            kind: f"by the {RDFS.local_name(end)} of {shown(each)}"
            for each in self._axioms.above(NamedNode(predicate), RDFS.subPropertyOf)
            for kind in self._axioms.named(each, end)
        }

    def _pair(self, reasons: Mapping[NamedNode, str]) -> list[tuple[NamedNode, str]]:
        """Two disjoint classes among these and their superclasses, or none."""
        found = {
            each: reason for kind, reason in reasons.items() for each in self._above(kind) if each in self.disjoint
        }
        pairs = ([(one, found[one]), (other, found[other])] for one in found for other in found)
        return next((pair for pair in pairs if pair[1][0] in self.disjoint[pair[0][0]]), [])

    def _route(self, term: NamedNode, top: NamedNode) -> str:
        reached, step = self._above(term), top
        while reached[step] != term:
            step = reached[step]
        return "itself" if top == term else f"under {shown(top)}" + (f" (by {shown(step)})" if step != top else "")


def _both(pair: list[tuple[NamedNode, str]]) -> str:
    one, other = (f"a {shown(kind)}" + f" ({why})" * (why != f"as a {shown(kind)}") for kind, why in pair)
    return f"both {one} and {other}, which are disjoint"


def _finding(term: Value, problem: str, fix: str) -> Finding:
    return Finding("disjoint classes", "error", shown(term), problem, fix)
