"""Reads and checks what is to be added, and makes the bytes that the store keeps."""

import codecs
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal as Choice
from typing import NamedTuple

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, parse, serialize

from sequela.extractors.archaeology.terms.index import by_scheme, classes_of
from sequela.graph.additions.tables import is_table, read_tables
from sequela.graph.imports.reading import RdfError
from sequela.graph.imports.triples import BlankNames, as_stored
from sequela.ontology.own_world import NOUN
from sequela.ontology.thesaurus_reading import Statements
from sequela.ontology.vocabulary import BODY, DCTERMS, KIND, LEX, RDF, RDFS, ROLE, RULE, SKOS, SQ, TYPE, VN, WGS84, XSD
from sequela.ontology.world import gazetteer

Kind = Choice["thesaurus", "ontology"]

_READ_BY_NEWS = (SQ.iri, LEX.iri, VN.iri, TYPE.iri, ROLE.iri, RULE.iri)
_OF_THESAURI = frozenset({SQ.classifies, SQ.firstYear, SQ.lastYear, SQ.regionalYears})


class Content(NamedTuple):
    kind: Kind
    data: bytes
    """Turtle. For a thesaurus or a gazetteer it is sorted N-Triples."""


def read_content(
    files: Sequence[str], graphs: Sequence[Sequence[Quad]], name: str, base: str, classes: Sequence[str]
) -> Content:
    """`graphs` hold those of the files that are RDF.

    `base` begins the IRIs that must be made. `classes`, if given, are those of entity that the terms are for.
    """
    shown, quads, named = ", ".join(files), list[Quad](), list[Quad]()
    for number, own in enumerate(graphs, 1):
        quads += _numbered(own, f"f{number}")
        named += map(BlankNames(f"{base}blank/{number}-").quad, own)
    is_curated = any(map(_is_read_by_news, quads))
    named += read_tables(list(filter(is_table, files)), base)
    if not classes and any(map(_is_under_kind, named)):
        classes = () if is_curated or any(quad.predicate.value == SQ.classifies for quad in named) else (NOUN,)
    if classes:
        named = [quad for quad in named if quad.predicate.value != SQ.classifies]
    statements = Statements(named, shown)
    has_entries = bool([*statements.concepts(), *statements.points])
    if has_entries and not is_curated:
        named += _implied(statements, base.rstrip("/"), name)
        named += _stated_classes(Statements(named, shown), classes)
        named += _implied_of_places(Statements(named, shown))
        is_for_news = any(quad.predicate.value == SQ.classifies and quad.object == Literal(NOUN) for quad in named)
        data = "".join(f"{triple} .\n" for triple in sorted(set(as_stored(named)))).encode()
        return Content("ontology" if is_for_news else "thesaurus", data)
    if any(map(is_table, files)):
        raise RdfError(f"{shown}: a table cannot be added under one name with Sequela's own terms; add each apart")
    if statements.instances(SKOS.Concept) and not (has_entries or is_curated):
        raise RdfError(f"{shown}: none of its concepts has a label; give each a skos:prefLabel")
    if classes:
        raise RdfError(f"{shown}: this is not a thesaurus, or not only one, so --for does not apply; leave it out")
    return Content("ontology", _as_written(files) or serialize(quads, format=RdfFormat.N_TRIPLES) or b"")


def _is_read_by_news(quad: Quad) -> bool:
    terms = [term.value for term in quad.triple if isinstance(term, NamedNode)]
    is_amendment = isinstance(quad.subject, NamedNode) and quad.subject.value.startswith((KIND.iri, BODY.iri))
    return is_amendment or any(term.startswith(_READ_BY_NEWS) and term not in _OF_THESAURI for term in terms)


def _is_under_kind(quad: Quad) -> bool:
    return isinstance(quad.object, NamedNode) and quad.object.value in KIND


def _numbered(quads: Sequence[Quad], prefix: str) -> Iterator[Quad]:
    """OWL needs its blank nodes. The parser names them at random, which would change the file each time it is added."""
    blanks: dict[str, BlankNode] = {}
    for quad in quads:
        subject, value = quad.subject, quad.object
        if isinstance(subject, BlankNode):
            subject = blanks.setdefault(subject.value, BlankNode(f"{prefix}n{len(blanks)}"))
        if isinstance(value, BlankNode):
            value = blanks.setdefault(value.value, BlankNode(f"{prefix}n{len(blanks)}"))
        yield Quad(subject, quad.predicate, value)


def _as_written(files: Sequence[str]) -> bytes | None:
    """One file of plain Turtle keeps its comments and layout, since a curator may go on editing it in the store."""
    if len(files) > 1 or not Path(files[0]).is_file():
        return None
    data = Path(files[0]).read_bytes().removeprefix(codecs.BOM_UTF8)
    try:
        return data if list(parse(data, RdfFormat.TURTLE)) else None
    except SyntaxError:
        return None


def _implied(statements: Statements, own_scheme: str, name: str) -> Iterator[Quad]:
    """Says in plain SKOS whatever was said another way, so that one query serves for every thesaurus."""
    declared = sorted(statements.instances(SKOS.ConceptScheme))
    default = declared[0] if len(declared) == 1 else own_scheme
    schemes = set()
    for concept in statements.concepts():
        iri = concept.iri
        schemes.add(scheme := concept.scheme or default)
        yield from (_quad(iri, RDF.type, NamedNode(SKOS.Concept)), _quad(iri, SKOS.inScheme, NamedNode(scheme)))
        yield from (_quad(iri, SKOS.broader, NamedNode(above)) for above in concept.broader)
        for predicate, labels in zip((SKOS.prefLabel, SKOS.altLabel), statements.labels(iri), strict=True):
            yield from (_quad(iri, predicate, label) for label in labels)
    for scheme in schemes:
        yield _quad(scheme, RDF.type, NamedNode(SKOS.ConceptScheme))
        if not statements.title(scheme):
            yield _quad(scheme, DCTERMS.title, Literal(name))


def _implied_of_places(statements: Statements) -> Iterator[Quad]:
    """Each is described as a curator's own place would be."""
    for point in statements.points:
        yield _quad(point.iri, RDF.type, NamedNode(SQ.Place))
        if gazetteer.place(point.iri):  # the shared graph has its label and point
            continue
        if not statements.values(point.iri, RDFS.label):
            yield _quad(point.iri, RDFS.label, Literal(point.names[0]))
        for predicate, degrees in ((WGS84.lat, point.lat), (WGS84.long, point.lon)):
            if degrees is not None and not statements.values(point.iri, predicate):
                yield _quad(point.iri, predicate, Literal(f"{degrees:.7f}", datatype=NamedNode(XSD.decimal)))


def _stated_classes(statements: Statements, classes: Sequence[str]) -> Iterator[Quad]:
    """Settled once, here, so that a listing shows them and later releases link as this one did."""
    for scheme, concepts in by_scheme(statements).items():
        for each in classes or classes_of(statements, scheme, concepts):
            yield _quad(str(scheme), SQ.classifies, Literal(each))


def _quad(subject: str, predicate: str, value: NamedNode | Literal) -> Quad:
    return Quad(NamedNode(subject), NamedNode(predicate), value)
