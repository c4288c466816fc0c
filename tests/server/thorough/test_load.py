"""Runaway queries, memory, and what becomes of the processes."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from urllib.parse import quote

import psutil
import pytest

from served import runaway, serving, wait_until
from support import COMMAND, ROOT, visit, write


def family(server):
    return psutil.Process(server.process.pid).children(recursive=True)


def state(process):
    with suppress(psutil.NoSuchProcess):
        return process.status()
    return psutil.STATUS_ZOMBIE


def is_busy(server):
    return psutil.STATUS_RUNNING in map(state, family(server))


def begin_runaway(server):
    connection = server.connect()
    connection.request("GET", f"/sparql?query={quote(runaway())}")
    time.sleep(1)
    assert is_busy(server)
    return closing(connection)


def test_ordinary_requests_do_not_wait_for_many_runaways(served_path):
    with serving(served_path, "--timeout", "5") as server, ThreadPoolExecutor(60) as threads:
        slow = [threads.submit(server.query, runaway(number)) for number in range(60)]
        waits, most_processes = [], 0
        while not all(each.done() for each in slow):
            for path in (f"/sparql?query={quote(f'SELECT ({len(waits)} AS ?n) {{}}')}", "/document/wire/plot"):
                started = time.monotonic()
                assert server.get(path).status == 200
                waits.append(time.monotonic() - started)
            most_processes = max(most_processes, len(family(server)))
            time.sleep(0.05)
        assert {each.result().status for each in slow} == {504}
        assert max(waits) < 2.5 and sorted(waits)[len(waits) // 2] < 0.5
        assert most_processes < 30
        wait_until(lambda: not is_busy(server), 5)


def test_a_client_that_hangs_up_stops_its_query(server):
    with begin_runaway(server):
        pass
    wait_until(lambda: not is_busy(server), 5)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_memory_is_limited(served_path):
    with serving(served_path, "--max-memory", "250", "--timeout", "120") as server:
        reply = server.query("SELECT * { ?s ?p ?o . ?a ?b ?c } ORDER BY ?c ?o LIMIT 1")
        assert reply.status == 507 and "--max-memory" in reply.text
        assert server.query("ASK {}").status == 200


@pytest.mark.parametrize("ending", ["kill", "terminate"])
def test_no_worker_outlives_the_server(served_path, ending):
    with serving(served_path) as server, begin_runaway(server) as connection:
        processes = family(server)
        getattr(server.process, ending)()
        server.process.wait(10)
        wait_until(lambda: set(map(state, processes)) == {psutil.STATUS_ZOMBIE}, 10)
        assert ending == "kill" or connection.getresponse().status == 503


def test_it_answers_during_an_ingest_and_lets_old_versions_go(tmp_path):
    store = tmp_path / "store"
    write(store, [visit("1", "Ada Voss")])
    history = ROOT / "examples" / "history.jsonl"
    with serving(store) as server:

        def count():
            return int(server.query("SELECT (COUNT(*) AS ?n) { ?document sq:collection ?name }").values()[0])

        counts = set()
        with subprocess.Popen([*COMMAND, "ingest", history, "--store", store], stdout=subprocess.DEVNULL) as ingest:
            wait_until(lambda: counts.add(count()) or ingest.poll() is not None, 300)
        assert counts | {count()} == {1, 1 + len(history.read_text("utf-8").splitlines())}
        wait_until(lambda: not any("snapshots/1/" in str(each.open_files()) for each in family(server)))
