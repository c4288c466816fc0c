"""The endpoint's service description, and the VoID description of its data."""

from pyoxigraph import Literal

from sequela.graph.void import TITLE, about, void_triples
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
        *about(endpoint, RDF.type, SD.Service),
        *about(endpoint, SD.endpoint, endpoint),
        *about(endpoint, SD.supportedLanguage, SD.SPARQL11Query),
        *about(endpoint, SD.resultFormat, *_FORMATS),
        *about(endpoint, SD.feature, SD.UnionDefaultGraph),
        *about(endpoint, SD.defaultEntailmentRegime, "http://www.w3.org/ns/entailment/Simple"),
        *about(endpoint, SD.defaultDataset, f"{endpoint}#graphs"),
        *about(f"{endpoint}#graphs", RDF.type, SD.Dataset),
        *about(f"{endpoint}#graphs", SD.defaultGraph, dataset),
        *about(dataset, RDF.type, SD.Graph),
        *about(dataset, RDFS.seeAlso, address + VOID_PATH),
    ]
    return write_triples(view, triples, wish)


def count_data(view: View) -> tuple[int, Counts]:
    """The triples, and the members of each class. It reads the whole store, so the server keeps the result."""
    members = view.query("SELECT ?class (COUNT(*) AS ?n) { ?thing a ?class } GROUP BY ?class HAVING isIRI(?class)")
    return len(view.snapshot.store), {str(row["class"]): row["n"] for row in members}


def describe_data(view: View, address: str, counts: tuple[int, Counts], wish: Wish) -> Written:
    document = address + VOID_PATH
    dataset, names = f"{document}#dataset", view.snapshot.names
    examples = [row["x"] for row in view.query(f"SELECT ?x {{ ?x a <{SQ.Event}> }} LIMIT 1")]
    triples = [
        *void_triples(document, dataset, names, *counts),
        *about(dataset, DCTERMS.title, TITLE),
        *about(dataset, OWL.versionInfo, Literal(str(view.snapshot.manifest.version))),
        *about(dataset, VOID.sparqlEndpoint, f"{address}/sparql"),
        *about(dataset, VOID.uriLookupEndpoint, f"{address}/resource?iri="),
        *about(dataset, VOID.exampleResource, *examples),
        *about(dataset, VOID.feature, *_GRAPH_FORMATS),
    ]
    return write_triples(view, triples, wish)
