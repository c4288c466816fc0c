"""Merges the shipped files and curators' additions into one ontology."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from sequela.ontology import files
from sequela.ontology.owl.axioms import KINDS, OWN, RESERVED, Axioms, Value
from sequela.ontology.owl.declarations import declare
from sequela.ontology.vocabulary import DCTERMS, LEX, OWL, RDF, RDFS, SKOS, VN
from sequela.ontology.world import gazetteer

ONTOLOGY_IRI = f"{OWN}ontology"

_OF_RULES = {LEX[name] for name in "pattern linkKind ruleConfidence constraint effectAction effectType".split()}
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
    return [*_header(addition_files), *sorted(axioms.triples, key=_order)]


def stated_triples(addition_files: Sequence[Path] = ()) -> dict[Triple, Path]:
    """What the files say and is in force, each triple with the first file that says it. Headers are left out."""
    stated = dict(_shipped())
    for number, file in enumerate(addition_files):
        own = _read(file, f"a{number}")
        # What a later file says of a rule's property replaces what an earlier did.
        replaced = {(triple.subject, triple.predicate) for triple in own if triple.predicate.value in _OF_RULES}
        if replaced:
            stated = {t: path for t, path in stated.items() if (t.subject, t.predicate) not in replaced}
        for triple in own:
            stated.setdefault(triple, file)
    return stated


def complete(stated: dict[Triple, Path]) -> Axioms:
    """With the declarations, labels and definitions that can be derived."""
    axioms = Axioms(stated)
    axioms.extend([_said(rule, RDF.type, NamedNode(LEX.CausalRule)) for rule, _ in axioms.pairs(LEX.pattern)])
    declare(axioms)
    # rdfs:Class and rdf:Property have served to tell the kind.
    if loose := {_said(term, RDF.type, kind) for term, kind in axioms.pairs(RDF.type) if kind.value in _OUTSIDE_DL}:
        axioms = Axioms(triple for triple in axioms.triples if triple not in loose)
    axioms.extend([*_labels(axioms), *_definitions(axioms)])
    return axioms


@cache
def _shipped() -> dict[Triple, Path]:
    return {triple: file for file in files.ontology_files() for triple in _read(file, file.stem.replace("-", ""))}


def _read(file: Path, mark: str) -> list[Triple]:
    """`mark` keeps the blank nodes of one file from another's."""
    triples = [quad.triple for quad in files.read_quads([file])]
    ontology = NamedNode(OWL.Ontology)
    headers = {each.subject for each in triples if each.object == ontology or each.predicate.value == OWL.imports}
    kept = []
    for triple in triples:
        subject, value = triple.subject, triple.object
        if subject in headers:
            continue
        if isinstance(subject, BlankNode) or isinstance(value, BlankNode):
            subject = BlankNode(mark + subject.value) if isinstance(subject, BlankNode) else subject
            value = BlankNode(mark + value.value) if isinstance(value, BlankNode) else value
            triple = Triple(subject, triple.predicate, value)
        kept.append(triple)
    return kept


def _header(addition_files: Sequence[Path]) -> list[Triple]:
    said: dict[str, Value] = {
        RDF.type: NamedNode(OWL.Ontology),
        RDFS.label: Literal("Sequela", language="en"),
        RDFS.comment: Literal(_COMMENT, language="en"),
        DCTERMS.license: NamedNode("https://www.apache.org/licenses/LICENSE-2.0"),
        OWL.versionInfo: Literal(files.digest(files.ontology_files(addition_files))),
    }
    return [_said(NamedNode(ONTOLOGY_IRI), predicate, value) for predicate, value in said.items()]


def _labels(axioms: Axioms) -> Iterator[Triple]:
    """Protégé shows rdfs:label, so a concept's preferred label is repeated there. Failing that, the name serves."""
    for term, said in axioms.about.items():
        if isinstance(term, NamedNode) and RDFS.label not in said and not term.value.startswith(RESERVED):
            place = gazetteer.place(term.value) if not axioms.label(term) else None
            name = place.name if place else unquote(re.split("[/#:]", term.value.rstrip("/#"))[-1])
            yield _said(term, RDFS.label, axioms.label(term) or Literal(name))


def _definitions(axioms: Axioms) -> Iterator[Triple]:
    """VerbNet defines a class by nothing but its members and its place in the tree."""
    for term, said in axioms.about.items():
        parents = axioms.named(term, RDFS.subClassOf)
        if term.value in VN and parents and SKOS.definition not in said:
            verbs = [verb.value.replace("_", " ") for verb in said.get(LEX.member, ())[:_VERBS_IN_DEFINITION]]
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
