"""The endpoint's service description, and the VoID description of its data."""

from collections.abc import Iterator

from pyoxigraph import Literal, NamedNode, Triple

from sequela.ontology.vocabulary import DCTERMS, OWL, RDF, RDFS, SD, SQ, VOID
from sequela.server.formats import GRAPHS, RESULTS, Wish
from sequela.server.view import View
from sequela.server.writing import Written, write_triples

VOID_PATH = "/.well-known/void"
_FORMATS = list(dict.fromkeys(each.syntax.iri for each in (*RESULTS, *GRAPHS) if each.syntax))
_GRAPH_FORMATS = list(dict.fromkeys(each.syntax.iri for each in GRAPHS if each.syntax))

Counts = dict[str, int]


def describe_service(view: View, address: str, wish: Wish) -> Written:
    """It counts nothing, since clients such as Comunica ask for it before every query."""
    endpoint, dataset = f"{address}/sparql", f"{address}{VOID_PATH}#dataset"
    triples = [
        *_about(endpoint, RDF.type, SD.Service),
        *_about(endpoint, SD.endpoint, endpoint),
        *_about(endpoint, SD.supportedLanguage, SD.SPARQL11Query),
        *_about(endpoint, SD.resultFormat, *_FORMATS),
        *_about(endpoint, SD.feature, SD.UnionDefaultGraph),
        *_about(endpoint, SD.defaultEntailmentRegime, "http://www.w3.org/ns/entailment/Simple"),
        *_about(endpoint, SD.defaultDataset, f"{endpoint}#graphs"),
        *_about(f"{endpoint}#graphs", RDF.type, SD.Dataset),
        *_about(f"{endpoint}#graphs", SD.defaultGraph, dataset),
        *_about(dataset, RDF.type, SD.Graph),
        *_about(dataset, RDFS.seeAlso, address + VOID_PATH),
    ]
    return write_triples(view, triples, wish)


def count_data(view: View) -> tuple[int, Counts]:
    """The triples, and the members of each class. It reads the whole store, so the server keeps the result."""
    members = view.query("SELECT ?class (COUNT(*) AS ?n) { ?thing a ?class } GROUP BY ?class HAVING isIRI(?class)")
    return len(view.snapshot.store), {str(row["class"]): row["n"] for row in members}


def describe_data(view: View, address: str, counts: tuple[int, Counts], wish: Wish) -> Written:
    document = address + VOID_PATH
    dataset, names = f"{document}#dataset", view.snapshot.names
    size, classes = counts
    examples = [row["x"] for row in view.query(f"SELECT ?x {{ ?x a <{SQ.Event}> }} LIMIT 1")]
    namespaces = [each for each in names.prefixes.values() if any(iri.startswith(each) for iri in classes)]
    triples = [
        *_about(document, RDF.type, VOID.DatasetDescription),
        *_about(document, "http://xmlns.com/foaf/0.1/primaryTopic", dataset),
        *_about(dataset, RDF.type, VOID.Dataset),
        *_about(dataset, DCTERMS.title, Literal("Sequela event graph", language="en")),
        *_about(dataset, OWL.versionInfo, Literal(str(view.snapshot.manifest.version))),
        *_about(dataset, VOID.sparqlEndpoint, f"{address}/sparql"),
        *_about(dataset, VOID.uriLookupEndpoint, f"{address}/resource?iri="),
        *_about(dataset, VOID.uriSpace, Literal(names.base)),
        *_about(dataset, VOID.exampleResource, *examples),
        *_about(dataset, VOID.feature, *_GRAPH_FORMATS),
        *_about(dataset, VOID.vocabulary, *(each.removesuffix("#") for each in namespaces)),
        *_about(dataset, VOID.triples, Literal(size)),
        *_about(dataset, VOID.classes, Literal(len(classes))),
        *_about(dataset, VOID.classPartition, *(f"{document}#class-{n}" for n in range(len(classes)))),
    ]
    for number, (iri, members) in enumerate(sorted(classes.items())):
        triples += _about(f"{document}#class-{number}", VOID["class"], iri)
        triples += _about(f"{document}#class-{number}", VOID.entities, Literal(members))
    return write_triples(view, triples, wish)


def _about(subject: str, predicate: str, *values: str | Literal) -> Iterator[Triple]:
    for value in values:
        yield Triple(NamedNode(subject), NamedNode(predicate), NamedNode(value) if isinstance(value, str) else value)
