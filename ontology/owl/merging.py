"""Merges the shipped files and curators' additions into one ontology."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, repeat
from pathlib import Path
from urllib.parse import unquote

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from sequela.ontology import files
from sequela.ontology.owl.declarations import declare
from sequela.ontology.owl.index import KINDS, OWN, RESERVED, TripleIndex, Value
from sequela.ontology.vocabulary import DCTERMS, LEX, OWL, RDF, RDFS, SKOS, SQ, VN
from sequela.ontology.world import gazetteer

ONTOLOGY_IRI = f"{OWN}ontology"

_OUTSIDE_DL = (RDFS.Class, RDF.Property)
_VERBS_IN_DEFINITION = 5
_COMMENT = (
    "Events as documents report them, with verb classes, event types, causal rules and a heritage thesaurus. "
    "The verb classes derive from VerbNet 3.3 (University of Colorado Boulder), under its own licence. "
    "The w3id.org addresses are names only: they are not yet registered."
)


def ontology_triples(addition_files: Sequence[Path] = ()) -> list[Triple]:
    """Exactly the triples of the export, in its order: one header, no imports, every term declared and labelled."""
    axioms = complete(stated_triples(addition_files))
    # The OWL API reads in one pass, and loses an annotation of the header unless its property is declared before it.
    first = _said(NamedNode(DCTERMS.license), RDF.type, NamedNode(OWL.AnnotationProperty))
    return [first, *_header(addition_files), *sorted(axioms.triples.keys() - {first}, key=_order)]


def stated_triples(addition_files: Sequence[Path] = ()) -> dict[Triple, Path | None]:
    """What the files say and is in force, with the addition that says it if we do not. Headers are left out."""
    triples = [quad.triple for quad in files.read_quads(files.ontology_files(addition_files))]
    sources = [file for file, quads in files.read_layers(addition_files).items() for _ in quads]
    in_header = _header_test(triples)
    stated: dict[Triple, Path | None] = {}
    for triple, file in zip(triples, chain(repeat(None, len(triples) - len(sources)), sources), strict=True):
        if not in_header(triple):
            stated.setdefault(triple, file)
    return stated


def complete(stated: Iterable[Triple]) -> TripleIndex:
    """With the declarations, labels and definitions that can be derived."""
    axioms = TripleIndex(stated)
    axioms.extend([_said(rule, RDF.type, NamedNode(LEX.CausalRule)) for rule, _ in axioms.pairs(LEX.pattern)])
    declare(axioms)
    # rdfs:Class and rdf:Property have served to tell the kind.
    if loose := {_said(term, RDF.type, kind) for term, kind in axioms.pairs(RDF.type) if kind.value in _OUTSIDE_DL}:
        axioms = TripleIndex(triple for triple in axioms.triples if triple not in loose)
    axioms.extend([*_labels(axioms), *_definitions(axioms)])
    return axioms


def _header_test(triples: list[Triple]) -> Callable[[Triple], bool]:
    """An owl:imports must not reach Protégé or HermiT, which would fetch it."""
    ontology, imports, scheme = NamedNode(OWL.Ontology), NamedNode(OWL.imports), NamedNode(SKOS.ConceptScheme)
    headers = {each.subject for each in triples if each.object == ontology or each.predicate == imports}
    # A thesaurus is often its own file's header. It stays, as a scheme.
    schemes = {each.subject for each in triples if each.object == scheme}
    return lambda each: (
        each.subject in headers
        and (each.subject not in schemes or each.object == ontology or each.predicate.value in OWL)
    )


def _header(addition_files: Sequence[Path]) -> list[Triple]:
    said: dict[str, Value] = {
        RDF.type: NamedNode(OWL.Ontology),
        RDFS.label: Literal("Sequela", language="en"),
        RDFS.comment: Literal(_COMMENT, language="en"),
        DCTERMS.license: NamedNode("https://www.apache.org/licenses/LICENSE-2.0"),
        OWL.versionInfo: Literal(files.digest(files.ontology_files(addition_files))),
    }
    sources = [(SQ.madeFrom, Literal(source)) for source in files.sources_of(addition_files)]
    return [_said(NamedNode(ONTOLOGY_IRI), predicate, value) for predicate, value in (*said.items(), *sources)]


def _labels(axioms: TripleIndex) -> Iterator[Triple]:
    """Protégé shows rdfs:label, so a concept's preferred label is repeated there. Failing that, the name serves."""
    for term, said in axioms.about.items():
        if isinstance(term, NamedNode) and RDFS.label not in said and not term.value.startswith(RESERVED):
            place = gazetteer.place(term.value) if not axioms.label(term) else None
            name = place.name if place else unquote(re.split("[/#:]", term.value.rstrip("/#"))[-1])
            yield _said(term, RDFS.label, axioms.label(term) or Literal(name))


def _definitions(axioms: TripleIndex) -> Iterator[Triple]:
    """VerbNet defines a class by nothing but its members and its place in the tree."""
    for term, said in axioms.about.items():
        parents = axioms.named(term, RDFS.subClassOf)
        if term.value in VN and parents and SKOS.definition not in said:
            namesake = VN.local_name(term.value).partition("-")[0]
            members = sorted((each.value for each in said.get(LEX.member, ())), key=lambda v: (v != namesake, v))
            verbs = [verb.replace("_", " ") for verb in members[:_VERBS_IN_DEFINITION]]
            text = f"An event named by a verb of class {VN.local_name(term.value)}"
            text += f", such as {', '.join(verbs)}." if verbs else "."
            if parent := axioms.label(parents[0]):
                text += f" The class is under {parent.value}."
            yield _said(term, SKOS.definition, Literal(text, language="en"))


def _said(subject: NamedNode | BlankNode, predicate: str, value: Value) -> Triple:
    return Triple(subject, NamedNode(predicate), value)


def _order(triple: Triple) -> tuple[bool, str, int, str, str]:
    """A term's declaration comes first, since RDF/XML makes an element's name of the first type."""
    predicate, value = triple.predicate.value, triple.object
    rank = 2 if predicate != RDF.type else 0 if isinstance(value, NamedNode) and value.value in KINDS else 1
    return isinstance(triple.subject, BlankNode), str(triple.subject), rank, predicate, str(value)
