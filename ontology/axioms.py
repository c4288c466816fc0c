"""Groups triples into statements that can be compared between files, whatever an OWL editor did to their form."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from sequela.ontology.errors import SequelaError
from sequela.ontology.vocabulary import OWL, RDF, XSD

_SYMMETRIC = frozenset(
    OWL[name]
    for name in (
        "differentFrom", "disjointWith", "equivalentClass", "equivalentProperty", "inverseOf", "propertyDisjointWith",
        "sameAs",
    )
)  # fmt: skip
_UNORDERED = frozenset(OWL[name] for name in ("hasKey", "intersectionOf", "members", "oneOf", "unionOf"))
_PAIRWISE = {OWL.AllDisjointClasses: OWL.disjointWith, OWL.AllDisjointProperties: OWL.propertyDisjointWith}
_NUMBERS = frozenset(XSD[name] for name in ("decimal", "double", "float", "int", "integer", "nonNegativeInteger"))
_DEEPEST = 40


class Axiom(NamedTuple):
    """One triple, with any blank node spelt out as what it says. One that nothing points to is a value alone."""

    subject: str
    predicate: str
    value: str
    """An IRI as it is; otherwise it opens with a quotation mark or a bracket."""


class Axioms:
    """The statements of one file."""

    def __init__(self, quads: Iterable[Quad]) -> None:
        self.named: list[Quad] = []
        """The triples whose subject is an IRI."""
        self.blank: dict[BlankNode, list[Quad]] = defaultdict(list)
        pointed_to = set()
        for quad in quads:
            subject, value = quad.subject, quad.object
            (self.blank[subject] if isinstance(subject, BlankNode) else self.named).append(quad)
            if isinstance(value, BlankNode):
                pointed_to.add(value)
        self.roots = [node for node in self.blank if node not in pointed_to]
        self._spelt: dict[tuple[BlankNode, bool], str] = {}

    def all(self) -> dict[Axiom, list[Quad]]:
        """Each with its triples, the topmost first."""
        found = {self.of(quad): [quad, *self.beneath(quad.object)] for quad in self.named}
        return found | {self.of_root(node): self.beneath(node) for node in self.roots}

    def of(self, quad: Quad, subject: str | None = None) -> Axiom:
        """`subject` stands in for the triple's own."""
        predicate = quad.predicate.value
        ends = [subject or quad.subject.value, self._spell(quad.object, predicate in _UNORDERED, 0)]  # type: ignore[union-attr]
        if predicate in _SYMMETRIC and isinstance(quad.object, NamedNode):
            ends.sort()
        return Axiom(ends[0], predicate, ends[1])

    def of_root(self, node: BlankNode) -> Axiom:
        said = {quad.predicate.value: quad.object for quad in self.blank.get(node, ())}
        kind, members = said.get(RDF.type), self._items(said.get(OWL.members))
        # Editors write two disjoint classes as one triple.
        if isinstance(kind, NamedNode) and kind.value in _PAIRWISE and len(said) == len(members) == 2:
            first, second = sorted(self._spell(member, False, 0) for member in members)
            return Axiom(first, _PAIRWISE[kind.value], second)
        return Axiom("", "", self._spell(node, False, 0))

    def beneath(self, term: object) -> list[Quad]:
        """The triples of a blank node, and of those that it leads to."""
        nodes = [term] if isinstance(term, BlankNode) else []
        seen, found = set(nodes), []
        for node in nodes:
            for quad in self.blank.get(node, ()):
                found.append(quad)
                if isinstance(value := quad.object, BlankNode) and value not in seen:
                    seen.add(value)
                    nodes.append(value)
        return found

    def _spell(self, term: object, is_set: bool, depth: int) -> str:
        if isinstance(term, NamedNode):
            return term.value
        if not isinstance(term, BlankNode):
            return _spell_literal(term) if isinstance(term, Literal) else str(term)
        if depth > _DEEPEST:
            raise SequelaError(f"blank nodes form a loop, or nest more than {_DEEPEST} deep; give one of them an IRI")
        if (term, is_set) not in self._spelt:
            if items := [self._spell(item, False, depth + 1) for item in self._items(term)]:
                spelt = f"({' '.join(sorted(items) if is_set else items)})"
            else:
                pairs = {
                    (quad.predicate.value.replace(OWL.distinctMembers, OWL.members), quad.object)
                    for quad in self.blank.get(term, ())
                }
                parts = (f"{each} {self._spell(value, each in _UNORDERED, depth + 1)}" for each, value in pairs)
                spelt = f"[{' ; '.join(sorted(parts))}]"
            self._spelt[term, is_set] = spelt
        return self._spelt[term, is_set]

    def _items(self, node: object) -> list[object]:
        """Of an RDF list."""
        items: dict[BlankNode, object] = {}
        while isinstance(node, BlankNode) and node not in items:
            said = {quad.predicate.value: quad.object for quad in self.blank.get(node, ())}
            if RDF.first not in said:
                break
            items[node], node = said[RDF.first], said.get(RDF.rest)
        return list(items.values())


def _spell_literal(literal: Literal) -> str:
    text, datatype = literal.value, literal.datatype.value
    if datatype in _NUMBERS:
        try:
            return (
                f'"{Decimal(text).normalize():f}"^^number'
                if len(text) < 40 and abs(float(text)) < 1e40
                else str(literal)
            )
        except (InvalidOperation, ValueError):
            return str(literal)
    # XML has one kind of line end.
    return str(Literal(text.replace("\r\n", "\n"), language=literal.language)) if "\r" in text else str(literal)
