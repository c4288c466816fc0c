"""OWL 2 DL wants every term declared as a class, a kind of property, a datatype or an individual.

Curators and publishers of thesauri seldom do that, so the kind is read from how the term is used.
"""

from collections.abc import Iterable, Iterator

from pyoxigraph import Literal, NamedNode, Triple

from sequela.ontology.owl.index import PROPERTY_KINDS, RESERVED, TripleIndex, Value
from sequela.ontology.vocabulary import OWL, RDF, RDFS, XSD

BETWEEN_CLASSES = (RDFS.subClassOf, OWL.equivalentClass, OWL.disjointWith, OWL.complementOf)
BETWEEN_PROPERTIES = (RDFS.subPropertyOf, OWL.equivalentProperty, OWL.propertyDisjointWith, OWL.inverseOf)
_FILLERS = (RDFS.range, OWL.someValuesFrom, OWL.allValuesFrom, OWL.onClass, OWL.onDataRange)
_OF_OBJECT_PROPERTIES = {
    OWL[f"{name}Property"]
    for name in ("Transitive", "Symmetric", "Asymmetric", "Reflexive", "Irreflexive", "InverseFunctional")
}
_TYPE = NamedNode(RDF.type)


def declare(axioms: TripleIndex) -> None:
    """Adds the missing declarations. Each step relies on those before it."""
    axioms.extend(_declared(_datatypes(axioms), RDFS.Datatype))
    axioms.extend(_declared((term for term in used_as_classes(axioms) if not is_datatype(axioms, term)), OWL.Class))
    for term in dict.fromkeys(used_as_properties(axioms)):
        if isinstance(term, NamedNode) and axioms.types(term).isdisjoint(PROPERTY_KINDS):
            axioms.extend(_declared([term], _property_kind(axioms, term)))
    axioms.extend(_declared(_individuals(axioms), OWL.NamedIndividual))


def is_datatype(axioms: TripleIndex, term: Value) -> bool:
    is_built_in = term.value in XSD or term.value in (RDFS.Literal, RDF.langString, RDF.PlainLiteral, OWL.real)
    return is_built_in or RDFS.Datatype in axioms.types(term)


def used_as_classes(axioms: TripleIndex) -> Iterator[Value]:
    """With the datatypes that stand where a class could."""
    for pair in axioms.pairs(*BETWEEN_CLASSES):
        yield from pair
    yield from {value: None for _, value in axioms.pairs(RDF.type, RDFS.domain, *_FILLERS)}
    yield from (term for term, kind in axioms.pairs(RDF.type) if kind.value == RDFS.Class)
    for term, head in axioms.pairs(OWL.unionOf, OWL.intersectionOf, OWL.disjointUnionOf):
        yield from (term, *axioms.members(head))
    for group, head in axioms.pairs(OWL.members):
        yield from axioms.members(head) if OWL.AllDisjointClasses in axioms.types(group) else ()


def used_as_properties(axioms: TripleIndex) -> Iterator[Value]:
    yield from map(NamedNode, axioms.uses)
    for pair in axioms.pairs(*BETWEEN_PROPERTIES):
        yield from pair
    yield from (term for term, _ in axioms.pairs(RDFS.domain, RDFS.range))
    yield from (term for _, term in axioms.pairs(OWL.onProperty))
    for term, head in axioms.pairs(OWL.propertyChainAxiom):
        yield from (term, *axioms.members(head))
    typed = {RDF.Property, OWL.FunctionalProperty, *_OF_OBJECT_PROPERTIES}
    yield from (term for term, kind in axioms.pairs(RDF.type) if kind.value in typed)


def _declared(terms: Iterable[Value], kind: str) -> list[Triple]:
    named = (term for term in terms if isinstance(term, NamedNode) and not term.value.startswith(RESERVED))
    return [Triple(term, _TYPE, NamedNode(kind)) for term in dict.fromkeys(named)]


def _datatypes(axioms: TripleIndex) -> Iterator[Value]:
    return (value.datatype for _, value in axioms.pairs(*axioms.uses) if isinstance(value, Literal))


def _property_kind(axioms: TripleIndex, term: NamedNode) -> str:
    """An annotation property, which allows any value, unless an axiom needs another kind."""
    related = [other for pair in axioms.pairs(*BETWEEN_PROPERTIES) if term in pair for other in pair]
    for other in (*axioms.above(term, RDFS.subPropertyOf), *related):
        if kinds := [kind for kind in axioms.kinds(other) if kind in PROPERTY_KINDS]:
            return kinds[0]
        if other.value in (RDFS.label, RDFS.comment, RDFS.seeAlso, RDFS.isDefinedBy):
            return OWL.AnnotationProperty
    restrictions = [node for node, value in axioms.pairs(OWL.onProperty) if value == term]
    fillers = [value for node in (term, *restrictions) for name in _FILLERS for value in axioms.values(node, name)]
    if fillers:
        return OWL.DatatypeProperty if is_datatype(axioms, fillers[0]) else OWL.ObjectProperty
    chained = (each for node, head in axioms.pairs(OWL.propertyChainAxiom) for each in (node, *axioms.members(head)))
    if axioms.types(term) & _OF_OBJECT_PROPERTIES or term in chained:
        return OWL.ObjectProperty
    if not (related or restrictions or OWL.FunctionalProperty in axioms.types(term)):
        return OWL.AnnotationProperty
    values = [value for _, value in axioms.pairs(term.value, *(other.value for other in related))]
    values += [value for node in restrictions for value in axioms.values(node, OWL.hasValue)]
    return OWL.DatatypeProperty if any(isinstance(value, Literal) for value in values) else OWL.ObjectProperty


def _individuals(axioms: TripleIndex) -> Iterator[Value]:
    """A class may be an individual too, as the archaeological event types are."""
    for term in axioms.about:
        types = axioms.types(term)
        if OWL.Ontology not in types and (not axioms.kinds(term) or not all(t.startswith(RESERVED) for t in types)):
            yield term
    for predicate, pairs in axioms.uses.items():
        kinds = axioms.kinds(NamedNode(predicate))
        if OWL.ObjectProperty in kinds or predicate in (OWL.sameAs, OWL.differentFrom):
            yield from (term for pair in pairs for term in pair)
        elif OWL.DatatypeProperty in kinds:
            yield from (term for term, _ in pairs)
    yield from (term for _, term in axioms.pairs(OWL.hasValue))
    yield from (term for _, head in axioms.pairs(OWL.oneOf, OWL.distinctMembers) for term in axioms.members(head))
