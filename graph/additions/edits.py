"""Reduces an export of the ontology, as an editor saved it, to what the curator changed."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import BlankNode, NamedNode, Quad, RdfFormat, parse, serialize

from sequela.ontology import files
from sequela.ontology.axioms import Axiom, Axioms
from sequela.ontology.facts import OntologyError
from sequela.ontology.layers import REPLACING
from sequela.ontology.vocabulary import LEX, OWL, PREFIXES, RDF, RDFS, SQ, XSD

Statements = dict[Axiom, list[Quad]]

_DECLARATIONS = frozenset(
    {RDFS.Datatype}
    | {OWL[f"{kind}Property"] for kind in ("Annotation", "Datatype", "Object")}
    | {OWL.Class, OWL.NamedIndividual, OWL.Thing}
)
_TOPS = frozenset({OWL.Thing, OWL.topDataProperty, OWL.topObjectProperty})
_BUILT_IN = (OWL.iri, RDF.iri, RDFS.iri, XSD.iri)
_FRAMES_OF_AN_EXPORT = 1000
_HEADING = b"# What a curator changed in an export of the ontology. Bringing an export back writes this file again.\n\n"


class Edits(NamedTuple):
    turtle: bytes
    """Empty if nothing differs."""
    absorbed: list[Path]
    """The files of earlier edits that the export held, whose place these take."""


def is_export(quads: Sequence[Quad]) -> bool:
    """Even without its header: no addition restates most of VerbNet's frames."""
    predicates = [quad.predicate.value for quad in quads]
    return SQ.madeFrom in predicates or predicates.count(LEX.frame) > _FRAMES_OF_AN_EXPORT


def edits_of(quads: Sequence[Quad], stored: Sequence[Path], shown: str) -> Edits | None:
    """None if it is an unedited export of the store's own edits. `stored` are its additions and thesauri."""
    edited = _statements(quads)
    held = _held(quads, edited, stored, shown)
    absorbed = [path for path in held if path.name.endswith(files.EDITS)]
    added, removed = _difference(edited, held, shown)
    if absorbed:
        if not (added or removed):
            return None
        # Against the same files less those edits, which leaves out the labels that only the export made up.
        stated = _statements(files.read_quads(files.ontology_files(held)))
        edited = {axiom: each for axiom, each in stated.items() if axiom not in removed} | added
        before = _statements(files.read_quads(files.ontology_files([path for path in held if path not in absorbed])))
        added, removed = _less(edited, before), _less(before, edited)
    restated = {axiom[:2] for axiom in added if axiom.predicate in REPLACING}
    added |= {axiom: each for axiom, each in edited.items() if axiom[:2] in restated}
    return Edits(_turtle(added, {axiom: removed[axiom] for axiom in removed if axiom[:2] not in restated}), absorbed)


def are_same(turtle: bytes, other: bytes) -> bool:
    return _statements(parse(turtle, RdfFormat.TURTLE)).keys() == _statements(parse(other, RdfFormat.TURTLE)).keys()


def _held(quads: Sequence[Quad], edited: Statements, stored: Sequence[Path], shown: str) -> list[Path]:
    """What it never held, the curator has not deleted."""
    sources = {quad.object.value for quad in quads if quad.predicate.value == SQ.madeFrom}  # type: ignore[union-attr]
    if not sources:
        own = {path: _statements(files.read_quads([path])) for path in stored}
        return [path for path, said in own.items() if len(_less(said, edited)) <= len(said) / 2]
    shipped, *others = files.sources_of(stored)
    if shipped not in sources:
        raise OntologyError(
            f"{shown}: another release of Sequela exported it, so its edits cannot be told from that release's; "
            "add it with that release, or make the edits in a new export"
        )
    names = {source.partition(" ")[2] for source in sources}
    for path, source in zip(stored, others, strict=True):
        if path.name in names and source not in sources and not path.name.endswith(files.EDITS):
            raise OntologyError(
                f"{shown}: the addition {path.stem} has changed since this was exported; make the edits in a new export"
            )
    return [path for path, source in zip(stored, others, strict=True) if source in sources]


def _difference(edited: Statements, held: Sequence[Path], shown: str) -> tuple[Statements, Statements]:
    """The statements added and removed, less those that editors add and drop of their own accord."""
    from sequela.ontology.owl import ontology_triples

    exported = _statements(Quad(each.subject, each.predicate, each.object) for each in ontology_triples(held))
    stated = _statements(files.read_quads(files.ontology_files(held)))
    missing = _less(exported, edited)
    if len(missing) > len(exported) / 2:
        raise OntologyError(f"{shown}: most of the exported ontology is missing from it; save the whole of it again")
    known, used = _terms(exported), _terms(edited)
    added = {
        axiom: each
        for axiom, each in _less(edited, exported).items()
        if not (_is_declaration(axiom) and (axiom.subject in known or axiom.subject.startswith(_BUILT_IN)))
    }
    removed = {
        axiom: stated[axiom]
        for axiom in missing
        if axiom in stated and not (_is_declaration(axiom) and axiom.subject in used)
    }
    return added, removed


def _statements(quads: Iterable[Quad]) -> Statements:
    """Without the ontology's header, and without putting a class under owl:Thing, which says nothing."""
    quads, ontology = list(quads), NamedNode(OWL.Ontology)
    headers = {quad.subject for quad in quads if quad.object == ontology or quad.predicate.value == SQ.madeFrom}
    return {
        axiom: each
        for axiom, each in Axioms(quads).all().items()
        if each[0].subject not in headers
        and not (axiom.value in _TOPS and axiom.predicate in (RDFS.subClassOf, RDFS.subPropertyOf))
    }


def _less(some: Statements, others: Statements) -> Statements:
    return {axiom: each for axiom, each in some.items() if axiom not in others}


def _is_declaration(axiom: Axiom) -> bool:
    return axiom.predicate == RDF.type and axiom.value in _DECLARATIONS


def _terms(statements: Statements) -> set[str]:
    quads = (quad for each in statements.values() for quad in each)
    return {term.value for quad in quads for term in quad.triple if isinstance(term, NamedNode)}


def _turtle(added: Mapping[Axiom, list[Quad]], removed: Mapping[Axiom, list[Quad]]) -> bytes:
    import rdflib  # It nests blank nodes, so that a curator can read the file.

    quads = [quad for axiom in sorted(added) for quad in added[axiom]]
    nodes: dict[object, BlankNode] = {}
    for axiom in sorted(removed):
        top, *beneath = removed[axiom]
        if isinstance(top.subject, BlankNode):
            quads += [Quad(BlankNode(), NamedNode(SQ.retracts), top.subject), top]
        else:
            node = nodes.setdefault(top.subject, BlankNode())
            quads += [Quad(top.subject, NamedNode(SQ.retracts), node), Quad(node, top.predicate, top.object)]
        quads += beneath
    if not quads:
        return b""
    graph = rdflib.Graph(bind_namespaces="none")
    for prefix, iri in PREFIXES.items():
        graph.bind(prefix, iri)
    graph.parse(data=serialize((quad.triple for quad in quads), format=RdfFormat.N_TRIPLES), format="nt")
    return _HEADING + graph.serialize(format="turtle", encoding="utf-8")
