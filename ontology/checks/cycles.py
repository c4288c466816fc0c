"""Finds terms that are above themselves."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from pyoxigraph import NamedNode

from sequela.ontology.checks.report import CheckReport, Finding, outcome
from sequela.ontology.owl.index import TripleIndex, short, shown
from sequela.ontology.vocabulary import GN, LEX, RDFS, SKOS, SQ

_HIERARCHIES = (RDFS.subClassOf, RDFS.subPropertyOf, SKOS.broader, LEX.broader, GN.parentFeature, SQ.partOf)
_MOST_LOOPS = 100


def check_cycles(axioms: TripleIndex, added: TripleIndex) -> CheckReport:
    findings = [each for predicate in _HIERARCHIES for each in _loops(axioms, added, predicate)]
    count = sum(1 for _ in axioms.pairs(*_HIERARCHIES, SKOS.narrower))
    return outcome("cycles", f"{count:,} links from a class, property, concept or place to a broader one", findings)


def _loops(axioms: TripleIndex, added: TripleIndex, predicate: str) -> Iterator[Finding]:
    parents: dict[NamedNode, list[NamedNode]] = {}
    for child, parent in _links(axioms, predicate):
        parents.setdefault(child, []).append(parent)
    new = set(_links(added, predicate))
    for _ in range(_MOST_LOOPS):
        try:
            TopologicalSorter(parents).prepare()
            return
        except CycleError as error:
            loop: list[NamedNode] = error.args[1][:0:-1]
        # Told from the link that an addition made, since that is the one to take out.
        start = max(range(len(loop)), key=lambda at: (loop[at - 1], loop[at]) in new) - 1
        loop = loop[start:] + loop[:start]
        path = [shown(term) for term in (*loop, loop[0])]
        parents[loop[0]].remove(loop[1 % len(loop)])
        fix = f"remove {path[0]} {short(predicate)} {path[1]}, or another link of the loop"
        yield Finding("cycles", "error", path[0], f"is above itself: {' → '.join(path)}", fix)


def _links(axioms: TripleIndex, predicate: str) -> Iterator[tuple[NamedNode, NamedNode]]:
    inverses = [pair[::-1] for pair in axioms.pairs(SKOS.narrower)] if predicate == SKOS.broader else []
    for child, parent in dict.fromkeys([*axioms.pairs(predicate), *inverses]):
        if isinstance(child, NamedNode) and isinstance(parent, NamedNode):
            yield child, parent
