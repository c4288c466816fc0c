"""No outbound request, no foreign reader, and limits on size."""

import contextlib
import itertools
import socket

import pyoxigraph
import pytest

import sequela
from sequela.server.errors import Refusal
from sequela.server.settings import Settings
from sequela.server.view import View
from served import other_server
from support import run

CALLS = [
    "SELECT * { SERVICE <%s> { ?s ?p ?o } }",
    "SELECT * { service silent <%s> { ?s ?p ?o } }",
    "SELECT * { SERVICESILENT<%s>{ ?s ?p ?o } }",
    "SELECT * { OPTIONAL { ?a sq:number 5SERVICE<%s>{ ?s ?p ?o } } }",
    "PREFIX x: <%s> SELECT * { SERVICEx:s { ?s ?p ?o } }",
    "SELECT * { BIND(1 AS ?servica) BIND(1 AS ?service) SeRvIcE#\n<%s> { ?s ?p ?o } }",
    "ASK { FILTER EXISTS { SERVICE <%s> { ?s ?p ?o } } }",
    "SELECT * { FILTER(1<2)SERVICE<%s>{ ?s ?p ?o } }",
]


@pytest.fixture(scope="module")
def other():
    with other_server() as running:
        yield running


def run_unguarded(snapshot, query):
    """To show that the query would call."""
    with contextlib.suppress(OSError, RuntimeError):
        answer = snapshot.store.query(query, prefixes=snapshot.names.prefixes, use_default_graph_as_union=True)
        answer.serialize(format=pyoxigraph.QueryResultsFormat.JSON)


@pytest.mark.parametrize("query", CALLS)
def test_service_makes_no_request(server, served_path, other, query):
    address, calls = other
    calls.clear()
    reply = server.query(query % address)
    assert reply.status == 403 and "SERVICE" in reply.text
    view = View(Settings(store=served_path))
    with pytest.raises(Refusal, match="SERVICE"):
        view.query(query % address)
    assert calls == []
    run_unguarded(view.snapshot, query % address)
    assert calls


def test_nothing_else_makes_a_request(server, other):
    address, calls = other
    calls.clear()
    assert server.query(f"SELECT * {{ \\u0053ERVICE <{address}> {{ ?s ?p ?o }} }}").status == 400
    assert server.query(f"LOAD <{address}>").status == 403
    assert (
        server.request("POST", "/sparql", f"LOAD <{address}>", content_type="application/sparql-update").status == 403
    )
    assert server.query(f"SELECT ?s FROM <{address}> {{ ?s ?p ?o }}", {"named-graph-uri": address}).values() == []
    assert server.query(f"SELECT ?s FROM <{address}> {{ ?s ?p ?o }}").values() == []
    assert (
        server.get("/resource", {"iri": address}).status == server.get("/graph-store", {"graph": address}).status == 404
    )
    assert calls == []


def test_the_word_service_is_allowed_where_it_is_no_keyword(server):
    query = """PREFIX service: <urn:service:> # SERVICE <urn:a> {}
        SELECT ?service { BIND("SERVICE <urn:a> {}" AS ?service) BIND(service:service AS ?Service) }"""
    assert server.query(query).values() == ["SERVICE <urn:a> {}"]
    broken = server.query("SELECT ?service {\n?service ?p }")
    assert broken.status == 400 and "error at 2:" in broken.text
    assert server.query("SELECT ?x { ?x sq:service }").status == 400


def test_the_host_is_checked(server):
    for host in ("localhost", f"LOCALHOST:{server.port}", "[::1]:80", "127.0.0.1"):
        assert server.query("ASK {}", host=host).status == 200
    for host in ("rebound.example", "localhost.rebound.example", "127.0.0.1.rebound.example"):
        reply = server.query("ASK {}", host=host, origin=f"http://{host}", x_forwarded_host="localhost")
        assert reply.status == 403 and "--allow-host" in reply.text
    assert server.query("ASK {}", host="localhost/@x").status == 400


def test_other_sites_are_refused(server):
    for origin in ("https://other.example", "null", "http://127.0.0.1:1"):
        for reply in (server.query("ASK {}", origin=origin), server.request("OPTIONS", "/sparql", origin=origin)):
            assert reply.status == 403 and "access-control-allow-origin" not in reply.headers
    assert server.query("ASK {}", origin=server.url).status == 200
    assert server.get("/sparql", sec_fetch_site="cross-site", sec_fetch_dest="script").status == 403
    assert server.get("/sparql", sec_fetch_site="cross-site", sec_fetch_dest="document").status == 200


def test_every_response_has_the_security_headers(server):
    for reply in (
        server.query("ASK {}"),
        server.get("/none", accept="text/html"),
        server.get("/", host="other.example"),
    ):
        policy = reply.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        assert reply.headers["x-content-type-options"] == "nosniff"


def test_a_large_request_is_refused_before_it_is_read(server):
    assert server.request("POST", "/sparql", content_length=str(2**30)).status == 413
    chunks = (b"#" * 2**16 for _ in range(16))
    body = itertools.chain(chunks, [b"#"])
    assert server.request("POST", "/sparql", body, content_type="application/sparql-query").status == 413
    assert server.query("ASK {} #" + "x" * 500_000).status == 200


def test_an_endless_header_is_refused(server):
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nX: ".ljust(2**16, b"x"))
        assert b"64 KB" in connection.recv(1000)


def test_a_large_answer_is_an_error_and_not_a_part(server):
    for reply in (
        server.query("SELECT * { ?s ?p ?o . ?a ?b ?c }"),
        server.query("CONSTRUCT WHERE { ?s ?p ?o }"),
        server.get("/graph-store?default"),
    ):
        assert reply.status == 507 and "--max-result" in reply.text


@pytest.mark.parametrize(
    "query", ["ASK " + "{" * 30_000 + "}" * 30_000, "ASK { FILTER(1" + "+1" * 100_000 + ") }"], ids=["deep", "flat"]
)
def test_a_crash_costs_one_worker(server, query):
    reply = server.query(query)
    assert reply.status == 500 and "crashed" in reply.text
    assert server.query("ASK {}").json()["boolean"]


def test_it_does_not_start_on_bad_settings(server, served_path, tmp_path):
    assert "there is no store" in run("serve", "--store", tmp_path / "none", status=1).stderr
    assert "another --port" in run("serve", "--store", served_path, "--port", server.port, status=1).stderr


@pytest.mark.parametrize(
    "setting",
    [
        {"public_url": "example.org/news"},
        {"public_url": 'https://example.org/"><b>'},
        {"allow_origins": ("https://example.org/editor",)},
        {"allow_origins": ("null",)},
        {"allow_hosts": ("example.org:80",)},
        {"timeout": float("nan")},
    ],
)
def test_settings_are_checked(served_path, setting):
    with pytest.raises(sequela.ServeError):
        Settings(store=served_path, **setting)
