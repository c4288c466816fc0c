"""The SPARQL Protocol, formats, datasets, descriptions and the graph store."""

import csv
import io
from urllib.parse import quote

import pyoxigraph
import pytest
import rdflib
import SPARQLWrapper
from pyoxigraph import Literal, NamedNode, Triple
from rdflib.plugins.stores.sparqlstore import SPARQLStore

import sequela
from sequela.graph.names import DEFAULT_BASE
from sequela.ontology.vocabulary import SD, SQ, VOID
from served import FORM

BLAST, PLOT = (f"{DEFAULT_BASE}document/wire/{name}" for name in ("blast", "plot"))
ACTIONS = f"SELECT ?action {{ ?event a <{SQ.Event}> ; <{SQ.action}> ?action }} ORDER BY ?action"
EXPECTED = ["blast", "earthquake", "kill", "murder", "say", "shake"]
GRAPH = f"CONSTRUCT WHERE {{ ?event <{SQ.action}> 'murder' }}"
MURDER = Triple(NamedNode(f"{DEFAULT_BASE}event/wire/plot/7-15"), NamedNode(SQ.action), Literal("murder"))
IDS = "SELECT ?id %s { ?document a sq:Document ; dcterms:identifier ?id } ORDER BY ?id"
NAMED = "SELECT DISTINCT ?g %s { GRAPH ?g { ?event sq:action ?action } } ORDER BY ?g"

# Their own, about rdflib's older names.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib", "ignore::DeprecationWarning:SPARQLWrapper")


def objects(triples, predicate):
    return {triple.object.value for triple in triples if triple.predicate.value == predicate}


def test_get_and_both_kinds_of_post_agree(server):
    direct = server.request("POST", "/sparql", ACTIONS, content_type="application/sparql-query; charset=UTF-8")
    assert server.get("/sparql", {"query": ACTIONS}).values() == server.query(ACTIONS).values() == EXPECTED
    assert direct.values() == EXPECTED
    head = server.request("HEAD", f"/sparql?query={quote(ACTIONS)}")
    assert (head.status, head.body, head.headers["content-length"]) == (200, b"", str(len(direct.body)))


@pytest.mark.parametrize(
    "media_type",
    ["application/sparql-results+json", "application/sparql-results+xml", "text/csv", "text/tab-separated-values"],
)
def test_every_format_of_results(server, media_type):
    reply = server.query(ACTIONS, accept=media_type)
    assert (reply.media_type, reply.headers["vary"]) == (media_type, "Accept")
    rows = rdflib.query.Result.parse(io.BytesIO(reply.body), content_type=media_type)
    assert [str(row[0]) for row in rows] == EXPECTED
    assert b"true" in server.query("ASK {}", accept=media_type).body


@pytest.mark.parametrize(
    "media_type",
    [
        "text/turtle", "application/n-triples", "application/ld+json", "application/rdf+xml",
        "application/n-quads", "application/trig", "text/n3",
    ],
)  # fmt: skip
def test_every_format_of_graphs(server, media_type):
    reply = server.query(GRAPH, accept=media_type)
    assert (reply.media_type, reply.triples()) == (media_type, {MURDER})


@pytest.mark.parametrize(
    ("accept", "chosen"),
    [
        ("*/*", "application/sparql-results+json"),
        ("text/csv;q=0.5, application/sparql-results+xml;q=0.9", "application/sparql-results+xml"),
        ("*/*, TEXT/CSV", "text/csv"),
        ("application/sparql-results+json;q=0, */*;q=.1", "application/sparql-results+xml"),
        ("text/*", "text/csv"),
        ("application/json", "application/json"),
        ("text/turtle, text/csv; charset=utf-8; q=0.1", "text/csv"),
    ],
)
def test_negotiation(server, accept, chosen):
    assert server.query(ACTIONS, accept=accept).media_type == chosen


def test_an_unacceptable_format_lists_the_choices(server):
    reply = server.query(ACTIONS, accept="image/png")
    assert reply.status == 406 and "text/csv" in reply.text


def test_a_download_is_named_and_has_no_formula(server):
    query = "SELECT ?words { ?note <http://own.example/says> ?words FILTER CONTAINS(?words, '+') }"
    reply = server.query(query, {"format": "csv", "download": "1"}, accept="text/html,*/*;q=0.8")
    assert reply.headers["content-disposition"] == 'attachment; filename="sequela.csv"'
    assert list(csv.reader(io.StringIO(reply.text))) == [["words"], ["'=1+1"]]
    assert server.query(query, accept="text/csv").text.split() == ["words", "=1+1"]


def test_named_queries_and_parameters(server, served_path):
    expected = [str(next(iter(row.values()))) for row in sequela.Store(served_path).query("documents", limit=2)]
    assert server.get("/sparql", {"named": "documents", "$limit": "2"}).values() == expected
    hostile = '" } SERVICE <urn:x> { "'
    assert server.query("SELECT ?x { BIND($words AS ?x) }", {"$words": hostile}).values() == [hostile]
    assert server.query("SELECT $x { BIND(1 AS $x) }").values() == ["1"]
    assert server.get("/sparql", {"named": "nothing"}).status == 404


def test_a_triple_that_was_imported_again_counts_once(server):
    assert server.query("SELECT (COUNT(*) AS ?n) { ?event sq:action 'murder' }").values() == ["1"]


@pytest.mark.parametrize("clause", [f"FROM <{PLOT}>", f"from<{PLOT}>", "FROMdocument:wire\\/plot"])
def test_from_is_not_overridden_by_the_union(server, clause):
    assert server.query(IDS % clause).values() == ["plot"]


def test_the_word_from_elsewhere_leaves_the_union(server):
    assert (
        len(server.query("SELECT ?from { ?x a sq:Event ; sq:action ?from FILTER(?from != '\\from') } #FROM").values())
        == 6
    )


def test_dataset_parameters(server):
    assert server.query(IDS % "", {"default-graph-uri": [BLAST, PLOT, PLOT]}).values() == ["blast", "plot"]
    assert server.query(IDS % f"FROM <{BLAST}>", {"default-graph-uri": PLOT}).values() == ["plot"]
    assert server.query(NAMED % f"FROM NAMED <{BLAST}>", {"named-graph-uri": PLOT}).values() == [PLOT]
    assert server.query(NAMED % f"FROM NAMED <{BLAST}>").values() == [BLAST]
    # Choosing one half of the dataset leaves the other empty.
    assert server.query(NAMED % "", {"default-graph-uri": PLOT}).values() == []
    assert server.query(IDS % "", {"named-graph-uri": PLOT}).values() == []
    assert server.query(ACTIONS, {"default-graph-uri": ["urn:x-rdflib:default", ""]}).values() == EXPECTED


@pytest.mark.parametrize(
    ("method", "path", "body", "content_type", "status", "words"),
    [
        ("GET", "/sparql?query=SELECT%20%3Fx%20%7B%0A%3Fx%20%7D", None, "", 400, "error at 2:"),
        ("GET", "/sparql?query=ASK%7B%7D&query=ASK%7B%7D", None, "", 400, "2 times"),
        ("GET", "/sparql?query=", None, "", 400, "give either"),
        ("GET", "/sparql?query=%FF", None, "", 400, "UTF-8"),
        ("GET", "/sparql?query=ASK%7B%7D&default-graph-uri=plot", None, "", 400, "whole IRIs"),
        ("GET", "/sparql?query=ASK%7BFILTER(%3Curn:f%3E(1))%7D", None, "", 400, "urn:f"),
        ("POST", "/sparql", "ASK {}", "text/plain", 415, "application/sparql-query"),
        ("POST", "/sparql", "ASK {}", "application/sparql-query;charset=UTF-16", 415, "UTF-8"),
        ("POST", "/sparql", b"ASK {} #\xff", "application/sparql-query", 400, "UTF-8"),
        ("PUT", "/sparql?query=ASK%7B%7D", None, "", 405, "read-only"),
        ("POST", "/sparql", "CLEAR ALL", "application/sparql-update", 403, "read-only"),
        ("POST", "/sparql", "update=CLEAR+ALL", FORM, 403, "read-only"),
        (
            "POST",
            "/sparql",
            "PREFIX a: <urn:a>\nDELETE WHERE { ?s ?p ?o }",
            "application/sparql-query",
            403,
            "read-only",
        ),
        ("PUT", "/graph-store?graph=urn:a", "", "text/turtle", 405, "read-only"),
        ("POST", "/graph-store?graph=urn:a", "", "text/turtle", 405, "read-only"),
        ("DELETE", f"/graph-store?graph={PLOT}", None, "", 405, "read-only"),
        ("DELETE", "/document/wire/plot", None, "", 405, "read-only"),
        ("GET", "/graph-store?graph=urn:a", None, "", 404, "no graph"),
        ("GET", "/graph-store", None, "", 400, "?default"),
    ],
)
def test_refusals_name_their_cause(server, method, path, body, content_type, status, words):
    reply = server.request(method, path, body, content_type=content_type)
    assert reply.status == status and words in reply.text


def test_a_query_is_never_the_name_of_a_file(server, tmp_path):
    (tmp_path / "secret.rq").write_text("ASK {}")
    assert server.query(str(tmp_path / "secret.rq")).status == 400
    assert server.get("/sparql", {"named": tmp_path / "secret.rq"}).status == 404


def test_xml_is_well_formed_or_refused(server):
    lines = "SELECT ?words { ?note <http://own.example/says> ?words FILTER CONTAINS(?words, 'two') }"
    rows = pyoxigraph.parse_query_results(server.query(lines).body, pyoxigraph.QueryResultsFormat.JSON)
    in_xml = rdflib.query.Result.parse(io.BytesIO(server.query(lines, {"format": "xml"}).body))
    assert [str(row[0]) for row in in_xml] == [row[0].value for row in rows]

    tricky = ' rdf:nodeID="1"\r\n'
    blank = f"CONSTRUCT {{ ?b <{SQ.text}> {Literal(tricky)} }} {{ BIND(BNODE('1') AS ?b) }}"
    graph = rdflib.Graph().parse(data=server.query(blank, {"format": "xml"}).body, format="xml")
    assert list(map(str, graph.objects())) == [tricky]

    for query in ('SELECT ("a\\fb" AS ?x) {}', "CONSTRUCT { sq:a <http://own.example/123> 1 } {}"):
        assert server.query(query, {"format": "xml"}).status == 406
        assert server.query(query).status == 200


def test_the_service_description(server):
    triples = server.get("/sparql", accept="application/n-quads, text/html;q=0.2").triples()
    assert objects(triples, SD.endpoint) == {f"{server.url}/sparql"}
    assert objects(triples, SD.supportedLanguage) == {SD.SPARQL11Query}
    assert objects(triples, SD.feature) == {SD.UnionDefaultGraph}
    browser = server.get("/sparql", accept="text/html,*/*;q=0.8")
    assert (browser.status, browser.headers["location"]) == (303, "/query")


def test_void_counts_the_store(server, served_path):
    graph = rdflib.Graph().parse(data=server.get("/.well-known/void").body, format="turtle")
    status = sequela.Store(served_path).status()
    assert [size.value for size in graph.objects(None, rdflib.URIRef(VOID.triples))] == [status.quads]
    events = graph.value(None, rdflib.URIRef(VOID["class"]), rdflib.URIRef(SQ.Event))
    assert graph.value(events, rdflib.URIRef(VOID.entities)).value == status.events


def test_the_graph_store_gives_a_whole_graph(server):
    whole = server.query(f"CONSTRUCT {{ ?s ?p ?o }} {{ GRAPH <{PLOT}> {{ ?s ?p ?o }} }}").triples()
    assert MURDER in whole and server.get("/graph-store", {"graph": PLOT}).triples() == whole


@pytest.mark.parametrize("method", [SPARQLWrapper.GET, SPARQLWrapper.POST])
def test_sparqlwrapper(server, method):
    def ask(query, format):
        client = SPARQLWrapper.SPARQLWrapper(f"{server.url}/sparql", returnFormat=format)
        client.setMethod(method)
        client.setQuery(query)
        return client.queryAndConvert()

    assert [row["action"]["value"] for row in ask(ACTIONS, SPARQLWrapper.JSON)["results"]["bindings"]] == EXPECTED
    assert len(ask(ACTIONS, SPARQLWrapper.XML).getElementsByTagName("result")) == len(EXPECTED)
    assert ask(ACTIONS, SPARQLWrapper.CSV).decode().split()[1:] == EXPECTED
    assert b'"murder"' in ask(GRAPH, SPARQLWrapper.TURTLE)
    assert [len(ask(GRAPH, format)) for format in (SPARQLWrapper.XML, SPARQLWrapper.RDFXML)] == [1, 1]
    with pytest.raises(SPARQLWrapper.SPARQLExceptions.QueryBadFormed):
        ask("SELECT {", SPARQLWrapper.JSON)


@pytest.mark.parametrize("method", ["GET", "POST", "POST_FORM"])
def test_rdflibs_store(server, method):
    store = SPARQLStore(f"{server.url}/sparql", method=method)
    assert [str(row[0]) for row in rdflib.Dataset(store).query(ACTIONS)] == EXPECTED
    assert len(rdflib.Dataset(store).query(GRAPH)) == 1
    document = rdflib.Graph(store, identifier=rdflib.URIRef(PLOT))
    assert list(map(str, document.objects(None, rdflib.URIRef(SQ.action)))) == ["murder"]
