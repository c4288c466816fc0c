"""Publishing to Virtuoso and to an Oxigraph server, whose programs SEQUELA_VIRTUOSO and SEQUELA_OXIGRAPH name."""

import json
import os
import shutil
from contextlib import contextmanager

import pytest
import stores
from linked_stories import CHILE, QUAKE, ROME, SANTIAGO
from pyoxigraph import NamedNode, Quad, Store

import sequela
from sequela.extractors.records import Time
from sequela.graph.names import DEFAULT_BASE
from sequela.graph.remote.client import Client
from support import ROOT, Story, column, run, visit, write

CAP = 1000
AWKWARD = 'Zoë "Ölmez" \\u0041 \\ 😀'


class Lead(Story):
    @property
    def extraction(self):
        return super().extraction._replace(main_event=self.events[0].trigger)


def stories():
    yield visit("awkward é", AWKWARD)
    story = Lead("quake", "2015-09-16", "An earthquake struck Santiago, the worst since the 1985 tremor.")
    story.event("earthquake", "earthquake", of=QUAKE, nominal=True, places=(SANTIAGO,))
    yield story.event(
        "tremor", "earthquake", of=QUAKE, nominal=True, places=(CHILE,), time=Time("1985", 19850101, 19851231)
    )
    for id in ("quake-italy", "quake-italy-again"):
        story = Story(id, "2016-08-24", f"An earthquake struck Rome, says {id}.")
        yield story.event("earthquake", "earthquake", of=QUAKE, nominal=True, places=(ROME,))
    for number in range(40):
        day = f"2020-{number + 1:02}-01" if number < 10 else f"2020-11-0{number % 3 + 1}"
        crop = ("wheat", "barley and oats", "wheat and barley")[number % 3]
        yield Story(f"strike-{number}", day, f"Dockers strike over {crop}, day {number}.").event("strike", "strike")
        yield Story(f"calm-{number}", f"2020-{number % 10 + 1:02}-15", f"Prices of {crop} hold, day {number}.")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A store with something for every named query."""
    store = write(path := tmp_path_factory.mktemp("everything") / "store", stories())
    store.ingest(ROOT / "examples/history.jsonl")
    store.ingest(ROOT / "examples/site-notes.csv", domain="archaeology")
    store.review.accept(column(store, "killings", "event")[0], by="a curator")
    store.learn(workers=1)
    store.switch_rules(column(store, "rules", "rule")[-1], on=False)
    store.predict("An earthquake strikes Chile", save="quake")
    store.remember("2015 Chile earthquake")
    store.ideas(also=["wheat", "barley", "oats"], count=8, period="month", since=2020, min_support=1)
    store.bursts(keywords="dockers", since=2020)
    return path


@contextmanager
def server(name, folder):
    if not (program := os.environ.get(f"SEQUELA_{name.upper()}")):
        pytest.skip(f"SEQUELA_{name.upper()} names no program; `make test-scale` installs it")
    with stores.virtuoso(program, folder, CAP) if name == "virtuoso" else stores.oxigraph(program, folder) as url:
        yield url


@pytest.fixture(scope="module", params=["virtuoso", "oxigraph"])
def published(request, original, tmp_path_factory):
    """The store, its folder, and the addresses for reading and for writing."""
    folder = tmp_path_factory.mktemp(request.param)
    path = shutil.copytree(original, folder / "store")
    with server(request.param, folder) as url, pytest.MonkeyPatch.context() as patch:
        for name, value in stores.VIRTUOSO_LOGIN.items():
            patch.setenv(name, value)
        writing = url + "-auth" if request.param == "virtuoso" else url
        Client(writing).update("INSERT DATA { GRAPH <urn:theirs> { <urn:s> <urn:p> 1 } }")
        report = json.loads(run("publish", writing, "--store", path, "--format", "json").stdout)
        assert (report["quads"], report["repaired"]) == (sequela.Store(path).status().quads, 0)
        yield sequela.Store(path), path, url, writing


def questions(store):
    """For each named query, sets of values. One that is not here is run with its defaults."""
    burst, event = column(store, "bursts", "burst")[0], column(store, "killings", "event")[0]
    rule, period = next(iter(store.query("rules"))), {"since": 1910, "until": 1990}
    return {
        "annotations": [{"document": "document:wire/awkward%20%C3%A9"}],
        "burst-documents": [{"burst": burst}],
        "burst-events": [{"burst": burst}],
        "bursts": [{}, {"about": "dock", "since": 2020}],
        "class-causes": [{}, {"effect": "Killing"}, {"cause": "Accident"}],
        "documents": [{"limit": 9}, {"limit": "all"}, period],
        "events": [{"limit": 7}, {"limit": "all"}, period],
        "events-in": [{"place": "Italy"}, {"place": "Asia", **period}],
        "events-of-class": [{"class": "Killing"}, {"class": "murder-42.1", "limit": 2, **period}, {"class": "strike"}],
        "events-of-entity": [{"name": AWKWARD}, {"name": column(store, "entities", "entity")[0]}],
        "events-of-kind": [{"kind": "building"}, {"kind": "person", "slot": "actor", **period}],
        "events-of-members": [{"body": "NATO"}, {"body": "NATO", "slot": "actor", **period}],
        "excavations": [{}, {"type": "broch", "before": 1900}],
        "fieldwork": [{"name": "Cluness"}],
        "finds": [{}, {"type": "tool"}, {"period": "Iron Age"}],
        "idea-examples": [{"idea": "wheat"}, {"idea": "barley", "with": "oats"}],
        "idea-prevalence": [{"idea": "wheat"}],
        "incidents": [{"limit": 9}, {"place": "Italy"}, {"class": "Killing", **period}, {"least": 2}],
        "links": [{}, {"kind": "succession"}],
        "memory-sources": [{"memory": column(store, "memories", "memory")[0]}],
        "place": [{"place": "Italy"}],
        "places": [{}, {"within": "Europe"}, period, {"within": "Europe", **period}],
        "precedents": [{"rule": rule["rule"]}],
        "reports": [{"incident": event}],
        "rules": [{}, {"action": "kill"}, {"status": "off"}, {"cause": rule["cause"]}],
        "site-history": [{"site": "Skelvoe"}],
        "sites": [{}, {"type": "cairn"}],
        "source": [{"event": event}],
        "topic-documents": [{"topic": "dockers"}],
        "topic-timeline": [{"topic": "dockers"}],
        "tree": [{}, {"limit": 2}, {"node": rule["node"]}, {"cause": rule["cause"]}],
    }


def rows(result):
    """Virtuoso keeps 15 places of a decimal."""
    found = [[round(value, 12) if isinstance(value, float) else value for value in row.values()] for row in result]
    return sorted(found, key=str) if result.kind == "triples" else found


@pytest.mark.parametrize("name", sequela.named_queries())
def test_a_named_query_gives_the_local_answer(published, name):
    store, _, url, _ = published
    for values in questions(store).get(name, [{}]):
        assert rows(sequela.Remote(url).query(name, **values)) == rows(store.query(name, **values)) != [], values


def test_predictions_are_the_local_ones_and_so_are_their_queries(published):
    store, path, url, _ = published
    far, near = (sequela.Forecaster(path, endpoint=endpoint, builtin=False) for endpoint in (url, None))
    checked = 0
    asked = {"An earthquake strikes Naples": {"steps": 2}, "A ship sinks": {"causes": True}, cause(store): {}}
    for event, question in asked.items():
        assert far.predict(event, **question) == near.predict(event, **question)
        for prediction in near.predict(event).predictions:
            assert rows(sequela.Remote(url).query(prediction.sparql)) == rows(store.query(prediction.sparql)) != []
            checked += 1
    assert checked
    command = "predict", "An earthquake strikes Chile", "--format", "json"
    printed = json.loads(run(*command, "--store", path, "--endpoint", url).stdout)
    assert printed == json.loads(json.dumps(store.predict(command[1]).to_dict()))
    with pytest.raises(sequela.EndpointError, match="give that --store"):
        sequela.Forecaster(endpoint=url).predict("A ship sinks")


def cause(store):
    return column(store, "SELECT ?event { ?event sq:causes [] ; a type:Earthquake } ORDER BY ?event")[0]


def test_an_answer_past_the_cap_is_whole_or_refused(published):
    store, _, url, writing = published
    remote, query = sequela.Remote(url), "SELECT ?s ?o { GRAPH graph:ontology { ?s ?p ?o } } LIMIT 1500"
    for each in (query, "CONSTRUCT { ?s ?p ?o } WHERE { GRAPH graph:shared { ?s ?p ?o } }"):
        if writing == url:
            assert len(list(remote.query(each))) == len(list(store.query(each))) > CAP
        else:
            with pytest.raises(sequela.EndpointError, match=r"cut its answer off at 1,000 rows|exceeded 1000"):
                remote.query(each)


def held(url, graph):
    """As Oxigraph spells them."""
    found, store = Client(url).select(f"SELECT ?s ?p ?o {{ GRAPH <{graph}> {{ ?s ?p ?o }} }}"), Store()
    store.extend(Quad(*row, NamedNode(graph)) for row in found)
    return set(store)


def test_changes_removals_and_a_new_ontology_arrive(published, tmp_path):
    store, path, url, writing = published
    write(path, [visit("strike-1", "Ada Voss")]).remove(["titanic", "note-1"])
    (tmp_path / "verbs.ttl").write_text(stores.VERBS)
    store.ontology.add(tmp_path / "verbs.ttl")
    report = store.publish(writing, verify=True)
    assert (report.removed, report.repaired) == (2, 0) and report.quads < store.status().quads / 4
    for name in ("document/wire/strike-1", "document/wire/awkward%20%C3%A9", "graph/incidents", "graph/sites"):
        local = store._current().store.quads_for_pattern(None, None, None, NamedNode(DEFAULT_BASE + name))
        assert without_points(held(url, DEFAULT_BASE + name)) == without_points(local)
    for name in ("documents", "sites", "entities"):
        assert rows(sequela.Remote(url).query(name)) == rows(store.query(name))
    blank = "SELECT (COUNT(DISTINCT ?s) AS ?n) { GRAPH graph:ontology { ?s ?p ?o FILTER isBlank(?s) } }"
    assert rows(sequela.Remote(url).query(blank)) == rows(store.query(blank))
    assert len(held(url, "urn:theirs")) == 1


def without_points(quads):
    """Virtuoso rounds their coordinates."""
    return {quad for quad in quads if not str(quad.object).endswith("#wktLiteral>")}


def test_virtuoso_wants_the_right_login(published, monkeypatch):
    store, path, url, writing = published
    if writing == url:
        pytest.skip("it has no logins")
    write(path, [visit("late", "Orin Tal")])
    with pytest.raises(sequela.EndpointError, match="/sparql-auth"):
        store.publish(url)
    monkeypatch.setenv("SEQUELA_ENDPOINT_PASSWORD", "n0t-it")
    (message,) = run("publish", writing, "--store", path, status=1).stderr.splitlines()
    assert "refused the login" in message and "n0t-it" not in message
