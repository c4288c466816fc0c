"""Queries at an endpoint, on a small SPARQL server in this process. thorough/ compares them all on real stores."""

import json

import pytest
import stores
from pyoxigraph import RdfFormat

import sequela
from support import exported, run

COUNT = "SELECT (COUNT(*) AS ?n) { ?event a sq:Event }"


@pytest.fixture(scope="module")
def loaded(news_path):
    """From an export, as a bulk loader would fill it."""
    with stores.target() as server:
        server.store.bulk_load(exported(news_path), RdfFormat.N_QUADS)
        yield server


@pytest.fixture
def target(loaded):
    yield loaded
    loaded.union, loaded.cap, loaded.intercept = True, None, lambda headers, text: None


def test_named_queries_need_neither_lateral_nor_a_union_and_see_only_our_graphs(news, target):
    target.union = False
    event = next(iter(news.query("killings")))["event"]
    target.store.update(
        f"INSERT DATA {{ GRAPH <urn:theirs> {{ <{event}> <{news.query(COUNT).prefixes['sq']}action> 1 }} }}"
    )
    target.requests.clear()
    for name, values in (("events", {"limit": 2}), ("claims", {}), ("events-of-class", {"class": "kill"})):
        assert list(sequela.Remote(target.url).query(name, **values)) == list(news.query(name, **values)) != []
    assert not any("LATERAL" in text for _, text in target.requests)
    with pytest.raises(sequela.EndpointError, match="default graph"):
        sequela.Remote(target.url).query(COUNT)


def test_the_command_sends_your_own_sparql_and_needs_no_store(news, target, tmp_path):
    printed = run("query", COUNT, "--endpoint", target.url, "--format", "json", cwd=tmp_path).stdout
    assert json.loads(printed) == list(news.query(COUNT))
    remote = sequela.Remote(target.url)
    assert remote.query("ASK { ?event sq:action $verb }", verb="murder")
    assert not remote.query("PREFIX sq: <urn:other:> ASK { ?event sq:action [] }")
    built = 'CONSTRUCT WHERE { ?event sq:action "murder" }'
    assert list(remote.query(built)) == list(news.query(built))
    for update in ("DROP ALL", "# SELECT\nINSERT { ?s ?p 1 } WHERE { { SELECT * { ?s ?p ?o } } }"):
        with pytest.raises(sequela.QueryError, match="only `publish` changes"):
            remote.query(update)


def test_a_cap_that_the_store_keeps_quiet_about_is_paged_past_or_reported(news, target):
    target.cap = 4
    remote = sequela.Remote(target.url)
    assert list(remote.query("documents")) == list(news.query("documents"))
    assert len(list(remote.query("SELECT * { ?event sq:action ?action } LIMIT 3"))) == 3
    with pytest.raises(sequela.EndpointError, match="cut its answer off at 4 rows"):
        remote.query("SELECT * { ?event sq:action ?action }")


@pytest.mark.parametrize(
    ("headers", "body", "message"),
    [
        ({"X-SQL-State": "S1TAT"}, b'{"head": {"vars": []}, "results": {"bindings": []}}', "only part of its answer"),
        ({}, b'{"head": {"vars": ["n"]}, "results": {"bindings": [', "cut short"),
        ({}, b"[1]", "ill-formed"),
        ({"Content-Type": "text/html"}, b"<p>Hello", "not SPARQL results"),
    ],
)
def test_a_partial_or_strange_answer_is_refused(target, headers, body, message):
    reply = 200, {"Content-Type": "application/sparql-results+json"} | headers, body
    target.intercept = lambda headers, text: reply if "COUNT" in text else None
    with pytest.raises(sequela.EndpointError, match=message):
        sequela.Remote(target.url).query(COUNT)


def test_too_much_data_and_an_empty_endpoint_are_refused(target, monkeypatch):
    monkeypatch.setattr("sequela.graph.remote.mirror.MOST_QUADS", 3)
    with pytest.raises(sequela.EndpointError, match="more than 3 quads"):
        sequela.Remote(target.url).query("events")
    with stores.target() as empty, pytest.raises(sequela.EndpointError, match="holds no copy"):
        sequela.Remote(empty.url).query("events")
