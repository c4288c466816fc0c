"""A change applied to a store gives what a fresh ingest with that ontology does."""

import json
import shutil
import signal
import subprocess
import sys

import pytest
from curating import EXAMPLE, NEWS, OURS, RECORDS, SETTINGS, TOUCHED, ingested, turtle

import sequela
from sequela.extractors.archaeology.tagging import SHIPPED
from sequela.ontology.vocabulary import VN
from support import column, exported, run

QUICK = {"reasoner": False}


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    path = tmp_path_factory.mktemp("plain") / "store"
    ingested(path)
    return path


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    path = tmp_path_factory.mktemp("fresh") / "store"
    ingested(path, [EXAMPLE])
    return lines(path)


@pytest.fixture
def path(plain, tmp_path):
    return shutil.copytree(plain, tmp_path / "store")


def lines(path):
    return sorted(exported(path).splitlines())


def test_diff_add_and_an_interrupted_remove(path, plain, fresh):
    store = sequela.Store(path)
    diff = json.loads(run("ontology", "diff", EXAMPLE, "--store", path, "--format", "json", "--no-reasoner").stdout)
    assert 'The verb "cow" moves from vn:amuse-31.1 to vn:bully-59.5.' in [each["text"] for each in diff["changes"]]
    assert diff["documents"] == diff["candidates"] == len(TOUCHED) + 2
    assert diff["events"] == len(TOUCHED) + 2  # The link has two ends, and one record has an event of its term.
    assert store.ontology.list() == [] and not list(store.changes(since=2))

    change = store.ontology.add(EXAMPLE, **QUICK)
    assert (change.extracted, change.outdated) == (len(TOUCHED) + 2, 0)
    assert lines(path) == fresh
    assert store.ingest(sequela.Reader(NEWS, collection="wire")).unchanged == len(NEWS)
    assert not (path / "earlier").exists()
    assert column(store, "SELECT ?term { ?mention sq:thesaurusTerm ?term }") == [OURS + "quadcopter"]

    def interrupt(stage):
        if stage.startswith("extracted 2 of"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store.ontology.remove("curator", on_progress=interrupt)
    assert 0 < store.ontology.remove("curator").extracted < len(TOUCHED) + 2
    assert lines(path) == lines(plain)


def test_review_decisions_survive_and_can_still_be_undone(path, fresh):
    store = sequela.Store(path)
    expelled, doxed = (column(store, f'SELECT ?e {{ ?e sq:action "{verb}" }}')[0] for verb in ("expel", "dox"))
    store.review.reject(expelled, by="curator")
    store.review.correct(doxed, verb_class="say-37.7", by="curator")
    store.ontology.add(EXAMPLE, **QUICK)
    assert not column(store, f"SELECT ?action {{ <{expelled}> sq:action ?action }}")
    assert VN["say-37.7"] in column(store, f"SELECT ?class {{ <{doxed}> a ?class }}")
    store.review.undo([each.number for each in store.review.decisions()])
    assert lines(path) == fresh


def test_changes_may_wait_and_a_killed_run_goes_on(path, fresh, tmp_path):
    store = sequela.Store(path)
    other = turtle(tmp_path / "other.ttl", 'vn:beg-58.2 lex:member "strike" .')
    assert store.ontology.add(other, later=True, **QUICK).outdated == len(NEWS) + len(RECORDS)
    store.ingest(sequela.Reader(NEWS[-2:], collection="wire"))
    store.ontology.remove("other", later=True)
    script = f"""
import os, signal, sequela
from sequela.graph import writer
writer._UPDATE_DOCUMENTS = 2
def watch(stage):
    if stage.startswith("extracted 5 of"):
        os.kill(os.getpid(), signal.SIGKILL)
sequela.Store({str(path)!r}).ontology.add({str(EXAMPLE)!r}, reasoner=False, on_progress=watch)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    assert 0 < store.ontology.add(EXAMPLE, **QUICK).extracted < len(TOUCHED) + 2
    assert lines(path) == fresh


def test_records_wait_for_a_field_map_that_the_store_does_not_know(path, fresh):
    shutil.rmtree(path / "settings")
    done = run("ontology", "add", EXAMPLE, "--store", path, "--no-reasoner", status=3)
    assert "does not know their field map" in done.stderr and "Left 3 stored documents" in done.stderr
    ontology = sequela.Store(path).ontology
    assert ontology.apply(field_map={"type": "Ref"}).outdated == 3
    assert ontology.apply(field_map=SETTINGS["field_map"])[1:3] == (0, 2)
    assert lines(path) == fresh


def test_records_are_read_by_their_own_model_wherever_it_has_gone(tmp_path):
    model = shutil.copytree(SHIPPED, tmp_path / "model")
    (model / "labels.json").write_text((model / "labels.json").read_text() + "\n")
    store = sequela.Store(tmp_path / "store")
    store.ingest(RECORDS, model=model, **SETTINGS)
    moved = model.rename(tmp_path / "moved")
    change = store.ontology.add(turtle(tmp_path / "a.ttl", 'heritage:enclosure skos:altLabel "fauld" .'), **QUICK)
    assert change.outdated == 3 and "no longer at" in change.notes[-1]
    assert store.ontology.apply(model=moved).extracted == 1
    assert store.ingest(RECORDS, model=moved, **SETTINGS).unchanged == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("type:Crime rdfs:subClassOf type:Fraud .", "bad.ttl.*above itself"),
        ('vn:banish-10.2 lex:membr "x" .', "bad.ttl.*membr"),
        ("vn:banish-10.2 sq:retracts [ rdfs:subClassOf vn:levin-10 ] .", "banish-10.2 cannot be deleted"),
        (":Both a owl:Class ; rdfs:subClassOf sq:Event, sq:Document .", "bad.ttl.*Both"),
    ],
)
def test_a_file_that_fails_changes_nothing(plain, tmp_path, text, message):
    before = {each: each.stat().st_mtime_ns for each in plain.rglob("*")}
    with pytest.raises(sequela.SequelaError, match=message):
        sequela.Store(plain).ontology.add([EXAMPLE, turtle(tmp_path / "bad.ttl", text)], **QUICK)
    assert {each: each.stat().st_mtime_ns for each in plain.rglob("*")} == before
