"""A real Dask scheduler and worker processes, on loopback."""

import json
import os
import shutil
import sys
import time
from contextlib import ExitStack

import psutil
import pytest
from distributed import Client
from stores import VERBS, free_port, running

import sequela
from sequela.cluster import mapping
from sequela.extractors.archaeology import tagging
from sequela.workers import WorkerError
from support import ROOT, exported, run

DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
PREFIXES = "@prefix : <http://example.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self._stack, port = folder, stack, free_port()
        self.address = f"tcp://127.0.0.1:{port}"
        self.scheduler = stack.enter_context(running([*DASK, "scheduler", *LOOPBACK, "--port", port], folder))
        self.client = stack.enter_context(Client(self.address, timeout=60, set_as_default=False))

    def add_workers(self, count, **environment):
        command = [*DASK, "worker", self.address, *LOOPBACK, "--no-nanny", "--nthreads", 1, "--local-directory", "."]
        wanted = len(self.client.nthreads()) + count
        started = [running(command, self.folder, env=os.environ | environment) for _ in range(count)]
        workers = list(map(self._stack.enter_context, started))
        self.client.wait_for_workers(wanted, timeout=120)
        return workers

    def files(self):
        return sorted(file.name for file in self.folder.glob("**/sequela-*/*/*"))


@pytest.fixture
def cluster(tmp_path):
    (tmp_path / "cluster").mkdir()
    with ExitStack() as stack:
        yield Cluster(tmp_path / "cluster", stack)


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr("sequela.pipeline.BATCH_CHARACTERS", 1500)


def news(copies=8):
    records = list(map(json.loads, (ROOT / "examples/history.jsonl").read_text("utf-8").splitlines()))
    copied = ({**each, "id": f"{each['id']}-{copy}", "copy": copy} for copy in range(copies) for each in records)
    return sequela.Reader(list(copied), collection="wire")


def graph(path):
    return sorted(exported(path).splitlines())


def test_two_workers_give_the_local_graph_though_one_is_killed(cluster, tmp_path):
    workers, held = cluster.add_workers(2), []

    def kill_one(report):
        if report.added == 40:
            held.extend(cluster.client.has_what().values())
            workers[0].kill()
        elif report.added == 80:
            (extracting,) = psutil.Process(workers[1].pid).children()
            extracting.kill()

    report = sequela.Store(tmp_path / "far").ingest(news(), scheduler=cluster.address, on_progress=kill_one)
    assert len(held) == 2 and all(held), "both were at work"
    assert (report.added, len(cluster.client.nthreads())) == (200, 1)
    sequela.Store(tmp_path / "near").ingest(news(), workers=1)
    assert graph(tmp_path / "far") == graph(tmp_path / "near")


def test_additions_a_thesaurus_and_a_model_reach_the_worker_and_are_cleared_away(cluster, tmp_path):
    cluster.add_workers(1)
    (tmp_path / "parish.ttl").write_text(f'{PREFIXES} :broch a skos:Concept ; skos:prefLabel "BROCH"@en .')
    (tmp_path / "verbs.ttl").write_text(VERBS)
    model = shutil.copytree(tagging.SHIPPED, tmp_path / "model")
    sent = set()
    for name, where in (("far", {"scheduler": cluster.address}), ("near", {})):
        store = sequela.Store(tmp_path / name)
        store.ontology.add([tmp_path / "parish.ttl", tmp_path / "verbs.ttl"])
        notes, look = ROOT / "examples/site-notes.csv", lambda report: sent.update(cluster.files())
        store.ingest(notes, domain="archaeology", model=model, on_progress=look, **where)
    assert sent == {"parish.nt", "verbs.ttl", "tagger.onnx", "labels.json", "pieces.txt"}
    assert graph(tmp_path / "far") == graph(tmp_path / "near")
    assert sequela.Store(tmp_path / "far").query("ASK { [] crm:P2_has_type <http://example.org/broch> }")
    for _ in range(300):
        time.sleep(0.1 if cluster.files() else 0)
    assert cluster.files() == []


def test_no_workers_another_release_and_a_lost_scheduler_are_explained(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(mapping, "FIRST_WORKER_SECONDS", 0.5)
    store = sequela.Store(tmp_path / "store")
    with pytest.raises(WorkerError, match=r"has had no workers.*dask worker tcp://127"):
        store.ingest(news(), scheduler=cluster.address)

    (tmp_path / "old/sequela").mkdir(parents=True)
    (tmp_path / "old/sequela/__init__.py").write_text('__version__ = "0.0.1"')
    (old,) = cluster.add_workers(1, PYTHONPATH=str(tmp_path / "old"))
    command = "ingest", ROOT / "examples/history.jsonl", "--store", tmp_path / "store", "--scheduler", cluster.address
    (message,) = run(*command, status=1).stderr.splitlines()
    assert f"has the release 0.0.1, not {sequela.__version__}" in message
    assert store.status().documents == 0

    cluster.add_workers(1)
    old.kill()
    while len(cluster.client.nthreads()) > 1:
        time.sleep(0.1)
    with monkeypatch.context() as patch, pytest.raises(WorkerError, match=r"has the news model \w+, not retrained"):
        here = mapping.parcels.installation() | {"news model": "retrained"}
        patch.setattr(mapping.parcels, "installation", lambda: here)
        store.ingest(news(), scheduler=cluster.address)

    cluster.client.close()
    with pytest.raises(WorkerError, match="what is stored is kept"):
        store.ingest(news(), scheduler=cluster.address, on_progress=lambda report: cluster.scheduler.kill())
    assert 0 < store.status().documents < 200


def test_an_unreachable_scheduler_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(mapping, "CONNECT_SECONDS", 0.5)
    for address in (f"tcp://127.0.0.1:{free_port()}", "gopher://127.0.0.1:1", " "):
        with pytest.raises(WorkerError, match="no Dask scheduler answers"):
            sequela.Store(tmp_path / "store").ingest(news(1), scheduler=address)
