"""Finds what would put the export outside OWL 2 DL, once the missing declarations are added.

The limits on transitive properties and property chains are left to HermiT, which refuses an ontology that breaks them.
"""

from collections.abc import Iterator

from pyoxigraph import Literal, NamedNode

from sequela.ontology.checks.report import CheckReport, Finding, outcome
from sequela.ontology.checks.standards import STANDARD_TERMS
from sequela.ontology.owl.declarations import BETWEEN_PROPERTIES, is_datatype
from sequela.ontology.owl.index import PROPERTY_KINDS, RESERVED, TripleIndex, Value, short, shown
from sequela.ontology.vocabulary import OWL, RDF, RDFS

_Fault = tuple[Value, str, str]


def check_profile(axioms: TripleIndex) -> CheckReport:
    faults = [*_of_kinds(axioms), *_of_values(axioms), *_of_axioms(axioms)]
    findings = [Finding("OWL 2 DL", "error", shown(term), problem, fix) for term, problem, fix in faults]
    return outcome("OWL 2 DL", f"the kinds of term and value in {len(axioms.triples):,} triples", findings)


def _property_kinds(axioms: TripleIndex, term: Value) -> list[str]:
    return [kind for kind in axioms.kinds(term) if kind in PROPERTY_KINDS]


def _of_kinds(axioms: TripleIndex) -> Iterator[_Fault]:
    for term in axioms.about:
        kinds = axioms.kinds(term)
        for group in (PROPERTY_KINDS, (OWL.Class, RDFS.Datatype)):
            if len(rivals := [short(kind) for kind in kinds if kind in group]) > 1:
                yield term, f"is declared both as {rivals[0]} and as {rivals[1]}", "remove your declaration of it"
        is_reserved = term.value.startswith(RESERVED) and term.value in STANDARD_TERMS
        if is_reserved and not {RDFS.subClassOf, RDFS.subPropertyOf}.isdisjoint(axioms.about[term]):
            yield term, "is OWL's own, and cannot be put under another term", "remove that statement"


def _of_values(axioms: TripleIndex) -> Iterator[_Fault]:
    for predicate, pairs in axioms.uses.items():
        kinds, name = _property_kinds(axioms, NamedNode(predicate)), short(predicate)
        for term, value in pairs:
            if kinds == [OWL.ObjectProperty] and isinstance(value, Literal):
                yield term, f"has the text {shown(value)} as its {name}", "give a term's IRI, without quotes"
            elif kinds == [OWL.DatatypeProperty] and not isinstance(value, Literal):
                yield term, f"has the term {shown(value)} as its {name}", "give a number, or text in quotes"
            elif predicate == RDF.type and isinstance(value, Literal):
                yield term, f"has the text {shown(value)} as its type", "give a class, without quotes"


def _of_axioms(axioms: TripleIndex) -> Iterator[_Fault]:
    for one, other in axioms.pairs(*BETWEEN_PROPERTIES):
        kinds, others = _property_kinds(axioms, one), _property_kinds(axioms, other)
        if kinds and others and set(kinds).isdisjoint(others):
            problem = f"is an {short(kinds[0])}, but is tied to {shown(other)}, an {short(others[0])}"
            yield one, problem, f"declare it as an {short(others[0])}"
    for term, value in axioms.pairs(RDFS.range):
        kinds = _property_kinds(axioms, term)
        if kinds == [OWL.ObjectProperty] and is_datatype(axioms, value):
            yield term, f"is an object property with the datatype {shown(value)} as its range", "give it a class"
        elif kinds == [OWL.DatatypeProperty] and OWL.Class in axioms.kinds(value):
            yield term, f"is a data property with the class {shown(value)} as its range", "give it a datatype"
    for term, kind in axioms.pairs(RDF.type):
        if kind.value == OWL.Restriction and not axioms.values(term, OWL.onProperty):
            owner = next((each for each, value in axioms.pairs(*axioms.uses) if value == term), term)
            yield owner, "has a restriction on no property", "give the restriction an owl:onProperty"
