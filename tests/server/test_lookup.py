"""Looking up IRIs."""

import pytest

from sequela.graph.names import DEFAULT_BASE
from sequela.ontology.vocabulary import SQ, VN

EVENT = "event/wire/plot/7-15"


def subjects(reply):
    return {triple.subject.value for triple in reply.triples()}


def test_an_iri_gives_the_same_by_path_and_by_parameter_in_each_format(server):
    turtle = server.get(f"/{EVENT}")
    assert turtle.media_type == "text/turtle" and DEFAULT_BASE + EVENT in subjects(turtle)
    for iri in (DEFAULT_BASE + EVENT, "event:wire/plot/7-15"):
        json_ld = server.get("/resource", {"iri": iri}, accept="application/ld+json")
        assert (json_ld.media_type, json_ld.triples()) == ("application/ld+json", turtle.triples())
    assert server.get(f"/{EVENT}?format=jsonld", accept="text/html").media_type == "application/ld+json"


def test_a_browser_gets_pages(server):
    page = server.get(f"/{EVENT}", accept="text/html,application/xml;q=0.9,*/*;q=0.8")
    assert (page.status, page.media_type, page.headers["vary"]) == (200, "text/html", "Accept")
    assert "MURDERED" in page.text
    missing = server.get("/event/<script>x</script>", accept="text/html")
    assert (missing.status, missing.media_type) == (404, "text/html") and "<script>x" not in missing.text


def test_every_iri_under_the_base_is_found(server):
    anywhere = "{ GRAPH ?x {} } UNION { GRAPH ?g { { ?x ?p ?o } UNION { ?s ?p ?x } } FILTER(?g != graph:ontology) }"
    iris = server.query(
        f"SELECT DISTINCT ?x {{ {anywhere} FILTER(isIRI(?x) && STRSTARTS(STR(?x), '{DEFAULT_BASE}')) }}"
    )
    assert len(iris.values()) > 60
    for iri in iris.values():
        path = "/" + iri.removeprefix(DEFAULT_BASE).replace("\u00e9", "%c3%a9")
        assert f"<{iri}>" in server.get(path, accept="application/n-triples").text


@pytest.mark.parametrize("accept", ["text/turtle", "application/ld+json", "text/html"])
@pytest.mark.parametrize("iri", [SQ.Event, VN["murder-42.1"], f"{DEFAULT_BASE}graph/shared"])
def test_terms_and_graphs_are_found(server, iri, accept):
    reply = server.get("/resource", {"iri": iri}, accept=accept)
    assert (reply.status, reply.media_type) == (200, accept)


def test_terms_have_paths_and_their_namespace_defines_them(server):
    assert VN["murder-42.1"] in subjects(server.get("/ontology/verbnet/murder-42.1"))
    assert {SQ.Event, SQ.actor} <= subjects(server.get("/ontology/core"))


@pytest.mark.parametrize(
    "path", ["/event/none", "/resource?iri=urn:none", "/resource?iri=a%20b", "/%ff", "/../store.json"]
)
def test_what_the_store_lacks_is_not_found(server, path):
    assert server.get(path).status == 404
