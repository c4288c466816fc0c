"""Writing, replacing, removing, locking and publishing, on real stores."""

import gzip
import json
import os
import random
import subprocess
import sys
import time

import pytest

import sequela
from sequela.graph import writer as writer_module
from sequela.graph.atomic import replacing
from sequela.graph.folder import StoreFolder
from sequela.graph.writer import open_writer
from support import NEWS, ROOT, column, exported, visit, write

PEOPLE = "SELECT ?name { [] a sq:Person ; rdfs:label ?name } ORDER BY ?name"
DOCUMENT = "https://example.org/sequela/document/"


def test_status_agrees_with_queries_and_the_export(news, news_path):
    status = news.status()
    assert (status.documents, status.events, status.unconfirmed, status.entities, status.undated) == (7, 6, 4, 6, 1)
    assert (status.incidents, status.links) == (6, 0)
    assert (status.first_date, status.last_date, status.collections) == ("2010-03-12", "2012-06", {"wire": 7})
    assert [status.quads] == column(news, "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }") == [exported(news_path).count(b"\n")]


def test_the_batch_size_and_order_change_nothing(tmp_path, news_path, monkeypatch):
    monkeypatch.setattr(writer_module, "BULK_BYTES", 1)
    write(tmp_path, reversed(NEWS))
    assert exported(tmp_path) == exported(news_path)


def test_a_shared_node_that_a_removal_took_is_loaded_again(tmp_path, monkeypatch):
    monkeypatch.setattr(writer_module, "BULK_BYTES", 1)
    with open_writer(StoreFolder(tmp_path)) as writer:
        first = writer.add(visit("a", "Ada").graph(writer.names))
        writer.replace(first.iri, None)
        writer.apply_decisions()
        writer.add(visit("b", "Ada").graph(writer.names))
    assert column(sequela.Store(tmp_path), PEOPLE) == ["Ada"]


def test_any_history_gives_the_graph_of_its_last_documents(tmp_path, monkeypatch):
    monkeypatch.setattr(writer_module, "UPDATE_BYTES", 8000)
    chance, last = random.Random(7), {}
    for _ in range(6):
        stories = {
            id: visit(id, chance.choice(["Ada", "ADA VOSS", "Ada Voss", "Bo"]), chance.choice([None, "2001", "2002"]))
            for id in chance.sample("abcdef", 4)
        }
        store = write(tmp_path / "worn", stories.values())
        last |= stories
        gone = chance.sample(sorted(last), 2)
        assert store.remove(gone) == 2
        last = {id: story for id, story in last.items() if id not in gone}
    write(tmp_path / "fresh", last.values())
    assert exported(tmp_path / "worn") == exported(tmp_path / "fresh")


def test_an_entity_goes_with_its_last_document(tmp_path):
    store = write(tmp_path, [visit("a", "Ada"), visit("b", "Ada"), visit("c", "Bo")])
    store.remove(["a", "c"])
    assert column(store, PEOPLE) == ["Ada"]
    write(tmp_path, [visit("b", "Cy")])
    assert column(store, PEOPLE) == ["Cy"]
    store.remove(collection="wire")
    assert column(store, "SELECT DISTINCT ?g { GRAPH ?g { ?s ?p ?o } }") == [
        "https://example.org/sequela/graph/ontology"
    ]


def test_removal_is_all_or_nothing_and_never_guesses(tmp_path):
    store = write(tmp_path, [visit("1", "Ada"), visit("1", "Bo", collection="a/b c"), visit("2", "Cy")])
    with pytest.raises(sequela.NotFoundError, match="'3'"):
        store.remove(["2", "3"])
    with pytest.raises(sequela.NotFoundError, match="a/b c, wire"):
        store.remove("1")
    with pytest.raises(sequela.NotFoundError, match="no collection"):
        store.remove(collection="other")
    assert store.remove([], collection="wire") == 0
    assert store.status().documents == 3
    assert store.remove("1", collection="wire") == store.remove("document:a/b%20c/1") == 1
    assert column(store, PEOPLE) == ["Cy"]


def test_the_log_tells_what_changed_and_what_went(tmp_path):
    write(tmp_path, [visit("a", "Ada"), visit("b", "Bo"), visit("c", "Cy")])
    store = write(tmp_path, [visit("a", "Di")])
    store.remove("b")
    write(tmp_path, [])

    def since(version):
        return [(c.version, c.graph[-1], c.removed) for c in store.changes(version) if c.graph.startswith(DOCUMENT)]

    assert store.status().version == 3
    assert since(0) == [(3, "b", True), (2, "a", False), (1, "c", False)]
    assert since(2) == [(3, "b", True)] and since(3) == []


def test_there_is_one_writer_and_readers_see_only_whole_versions(tmp_path, monkeypatch):
    monkeypatch.setattr(writer_module, "BULK_BYTES", 1)
    store = write(tmp_path, [visit("a", "Ada")])
    with open_writer(StoreFolder(tmp_path)) as writer:
        writer.add(visit("b", "Bo").graph(writer.names))
        assert column(store, PEOPLE) == column(sequela.Store(tmp_path), PEOPLE) == ["Ada"]
        with pytest.raises(sequela.StoreError, match="locked"):
            store.remove("a")
    assert column(store, PEOPLE) == ["Ada", "Bo"]


def test_a_snapshot_stays_while_it_is_read_and_no_longer(tmp_path):
    result = write(tmp_path, [visit("a", "Ada")]).query(PEOPLE)
    write(tmp_path, [visit("a", "Bo")])
    write(tmp_path, [visit("a", "Cy")])
    assert sorted(os.listdir(tmp_path / "snapshots")) == ["1", "3"]
    assert list(result) == [{"name": "Ada"}]
    del result
    write(tmp_path, [visit("a", "Di")])
    assert os.listdir(tmp_path / "snapshots") == ["4"]


def test_an_interrupted_run_keeps_its_work(tmp_path):
    with pytest.raises(KeyboardInterrupt), open_writer(StoreFolder(tmp_path)) as writer:
        writer.add(visit("a", "Ada").graph(writer.names))
        raise KeyboardInterrupt
    assert column(write(tmp_path, [visit("b", "Bo")]), PEOPLE) == ["Ada", "Bo"]


REWRITER = """
import itertools, sys
from sequela.graph import writer
from support import visit, write
writer.BULK_BYTES = writer.UPDATE_BYTES = 1
for round in itertools.count():
    write(sys.argv[1], [visit(str(n), f"Name{round}x{n}", str(2000 + round)) for n in range(round + 3)])
    print(flush=True)
"""


@pytest.mark.parametrize("delay", [0.01, 0.04, 0.11])
def test_a_killed_writer_leaves_whole_documents(tmp_path, delay):
    command = [sys.executable, "-c", REWRITER, tmp_path]
    with subprocess.Popen(command, cwd=ROOT / "tests", stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        time.sleep(delay)
        process.kill()
    assert sequela.Store(tmp_path).status().documents >= 3
    status = write(tmp_path, []).status()
    assert status.documents == status.events == status.entities - 1
    assert not list((tmp_path / "database").glob("bulk-*"))


def test_many_small_runs_do_not_pile_up_files(tmp_path):
    for number in range(25):
        write(tmp_path, [visit(str(number), "Ada")])
    assert len(list((tmp_path / "database").glob("*.sst"))) < 75


def test_additions_enter_and_leave_the_ontology_graph(tmp_path):
    store = write(tmp_path, [])
    addition = tmp_path / "additions" / "ours.ttl"
    addition.write_text(
        '<https://w3id.org/sequela/core#Listing> <https://w3id.org/sequela/core#hides> "visit", "say" .'
    )
    write(tmp_path, [visit("a", "Ada")])
    assert column(store, "events") == [] and store.status().additions == ["ours.ttl"]
    assert len(column(store, 'SELECT ?x { ?x sq:hides "say" }')) == 1
    addition.write_text("\nnot Turtle")
    with pytest.raises(sequela.SequelaError, match=r"ours\.ttl: .* line 2"):
        write(tmp_path, [])
    addition.unlink()
    assert column(write(tmp_path, []), "events", "action") == ["visit"]


def test_a_store_is_made_only_by_writing_and_only_in_a_free_place(tmp_path):
    store = sequela.Store(tmp_path / "none")
    for call in (store.status, lambda: store.remove("a"), lambda: store.query("events")):
        with pytest.raises(sequela.StoreError, match="no store"):
            call()
    (tmp_path / "thesis.txt").touch()
    with pytest.raises(sequela.StoreError, match="not an empty folder"):
        write(tmp_path, [])
    assert os.listdir(tmp_path) == ["thesis.txt"]


def test_the_base_is_fixed_and_the_format_is_checked(tmp_path):
    with pytest.raises(sequela.SequelaError, match="not an IRI"):
        write(tmp_path, [], base="my base")
    store = write(tmp_path, [], base="https://a.test/")
    with pytest.raises(sequela.StoreError, match=r"has the base https://a\.test/"):
        write(tmp_path, [], base="https://b.test/")
    manifest = tmp_path / "store.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    with pytest.raises(sequela.StoreError, match="format 99"):
        store.status()
    manifest.write_text("{")
    with pytest.raises(sequela.StoreError, match="damaged"):
        store.status()


def test_a_lost_snapshot_is_made_again(tmp_path):
    write(tmp_path, [visit("a", "Ada")])
    (tmp_path / "snapshots" / "1").rename(tmp_path / "elsewhere")
    with pytest.raises(sequela.StoreError, match="missing"):
        sequela.Store(tmp_path).status()
    assert column(write(tmp_path, []), PEOPLE) == ["Ada"]


def test_export_to_files(tmp_path, news, news_path):
    news.export(tmp_path / "a.nq")
    news.export(tmp_path / "a.nq.gz")
    written = {(tmp_path / "a.nq").read_bytes(), gzip.decompress((tmp_path / "a.nq.gz").read_bytes())}
    assert len(written) == 1 and exported(news_path) in written.pop()


def test_a_failed_write_keeps_the_older_file_and_leaves_no_other(tmp_path):
    (tmp_path / "a.nq").write_text("older")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "a.nq") as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a.nq", "older")]
