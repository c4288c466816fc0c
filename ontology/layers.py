"""How curators' files change what the files before them say.

`vn:hit-18.1 sq:retracts [ lex:member "bang" ]` takes a statement back, and `[] sq:retracts [ a owl:AllDisjointClasses ;
… ]` one that has no subject. A value for one of the REPLACING properties takes the place of the earlier ones.
"""

from collections.abc import Iterable

from pyoxigraph import BlankNode, NamedNode, Quad

from sequela.ontology.axioms import Axiom, Axioms
from sequela.ontology.errors import SequelaError
from sequela.ontology.vocabulary import LEX, SQ

REPLACING = frozenset(
    LEX[name]
    for name in (
        "arg0", "arg1", "arg2", "arg3", "arg4", "baseVerb", "priority",
        "constraint", "effectAction", "effectType", "linkKind", "pattern", "ruleConfidence",
    )
)  # fmt: skip


class Overrides:
    """Give it the files from the last to the first."""

    def __init__(self) -> None:
        self.retracted: set[Axiom] = set()
        self._replaced: set[tuple[str, str]] = set()
        self._subjects: set[str] = set()

    def shipped(self, quads: list[Quad]) -> list[Quad]:
        """Those that the files so far leave in force."""
        if not self._subjects:
            return quads
        axioms = Axioms(quads)
        gone: set[Quad] = set()
        for quad in axioms.named:
            if self._is_overridden(quad, axioms):
                gone.update([quad, *axioms.beneath(quad.object)])
        for node in axioms.roots:
            if axioms.of_root(node) in self.retracted:
                gone.update(axioms.beneath(node))
        return [quad for quad in quads if quad not in gone] if gone else quads

    def curated(self, quads: list[Quad]) -> list[Quad]:
        """The same for a curator's file, which in turn overrides those before it. Its retractions are left out."""
        retractions = [quad for quad in quads if quad.predicate.value == SQ.retracts]
        retracted: list[Axiom] = []
        if retractions:
            axioms = Axioms(quads)
            retracted = [axiom for quad in retractions for axiom in _retracted(quad, axioms)]
            own = {each for quad in retractions for each in (quad, *axioms.beneath(quad.object))}
            quads = [quad for quad in quads if quad not in own]
        replacing = {
            (subject.value, quad.predicate.value)
            for quad in quads
            if quad.predicate.value in REPLACING and isinstance(subject := quad.subject, NamedNode)
        }
        quads = self.shipped(quads)
        self.retracted.update(retracted)
        self._replaced |= replacing
        # The value too, since owl:disjointWith and its like may be written from either end.
        self._subjects.update(*((each.subject, each.value) for each in retracted), (each[0] for each in replacing))
        return quads

    def _is_overridden(self, quad: Quad, axioms: Axioms) -> bool:
        subject: str = quad.subject.value  # type: ignore[union-attr]
        return subject in self._subjects and (
            (subject, quad.predicate.value) in self._replaced or axioms.of(quad) in self.retracted
        )


def _retracted(retraction: Quad, axioms: Axioms) -> Iterable[Axiom]:
    subject, node = retraction.subject, retraction.object
    if not isinstance(node, BlankNode) or node not in axioms.blank:
        raise SequelaError(f'{subject} retracts no statement; write it like sq:retracts [ lex:member "bang" ]')
    if isinstance(subject, NamedNode):
        return [axioms.of(quad, subject.value) for quad in axioms.blank[node]]
    return [axioms.of_root(node)]
