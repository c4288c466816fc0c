"""From files to answers, through the shipped tagger."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import sequela
from sequela.graph.folder import StoreFolder
from sequela.graph.writer import open_writer
from sequela.ontology.vocabulary import LEX, OWL, RDFS, SQ, TYPE
from support import COMMAND, ROOT, column, exported, run, write_lines

HISTORY = ROOT / "examples" / "history.jsonl"
RECORDS = [json.loads(line) for line in HISTORY.read_text("utf-8").splitlines()]
KILLING = "Rebels killed five soldiers in Kabul on Tuesday."
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
needs_proc = pytest.mark.skipif(not Path("/proc/self/task").is_dir(), reason="finds the workers in /proc")


def copies(count):
    return [record | {"id": f"{record['id']}-{number}"} for number in range(count) for record in RECORDS]


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Large enough to be shared among workers."""
    return write_lines(tmp_path_factory.mktemp("large") / "large.jsonl", copies(45))


def test_extract_shows_who_did_what_to_whom(tmp_path):
    lines = [" ".join(line.split()) for line in run("extract", "--text", KILLING, cwd=tmp_path).stdout.splitlines()]
    assert lines[1].startswith("kill (Killing, murder-42.1")
    assert lines[2:4] == ["actor Rebels", "object five soldiers"]
    assert os.listdir(tmp_path) == []


def test_extract_keeps_good_records_and_lists_bad_ones():
    lines = [json.dumps({"id": 1, "title": "Ambush \ud83d", "text": KILLING}), "{broken", json.dumps({"id": 3})]
    done = run("extract", "-", "--domain", "news", "--format", "jsonl", input="\n".join(lines), status=3)
    (record,) = map(json.loads, done.stdout.splitlines())
    assert (record["id"], record["text"]) == ("1", f"Ambush \ufffd\n\n{KILLING}")
    trigger = next(event["trigger"] for event in record["events"] if event["action"] == "kill")
    assert record["text"][trigger["start"] : trigger["end"]] == "killed"
    assert [line.split(" ")[0] for line in done.stderr.splitlines()] == ["<stdin>:2:", "<stdin>:3:", "Rejected"]


def test_python_extraction_raises_on_a_bad_record_unless_told_otherwise():
    assert "kill" in [event.action for event in sequela.extract_text(KILLING).events]
    records, rejections = [{"text": KILLING}, {"id": "empty"}], []
    with pytest.raises(sequela.InputError, match="<records>:2"):
        list(sequela.extract(records))
    assert len(list(sequela.extract(records, on_reject=rejections.append))) == len(rejections) == 1


def test_the_demo_lists_killings_with_their_sentences(tmp_path):
    assert "25 added" in run("ingest", HISTORY, cwd=tmp_path).stdout
    rows = json.loads(run("query", "killings", "--format", "json", cwd=tmp_path).stdout)
    (gandhi,) = [row for row in rows if row["date"] == "1948-01-30"]
    assert "Gandhi" in gandhi["victim"] and "Godse" in gandhi["killer"] and gandhi["sentence"].startswith("Nathuram")


def test_ingest_adds_skips_replaces_and_rejects(tmp_path):
    store = sequela.Store(tmp_path / "store")
    file = write_lines(tmp_path / "a.jsonl", RECORDS[:3])
    assert store.ingest(file).added == 3
    write_lines(file, [RECORDS[0], RECORDS[1] | {"text": KILLING}, {"id": "new", "text": KILLING}, {"id": "bad"}])
    report = store.ingest([file, write_lines(tmp_path / "b.jsonl", RECORDS[2:3])])
    assert (report.unchanged, report.replaced, report.added, report.duplicates, report.rejected) == (1, 1, 1, 1, 1)
    assert report.undated == 1 and report.rejections[0].line == 4
    assert store.status().documents == 4 and not store.query('ASK { [] sq:text ?t FILTER CONTAINS(?t, "dynamite") }')


def test_skipping_does_not_load_the_model_or_make_a_version(tmp_path):
    sequela.Store(tmp_path).ingest(HISTORY)
    script = (
        "import sys, sequela; print(sequela.Store(sys.argv[1]).ingest(sys.argv[2]).unchanged, 'spacy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path, HISTORY], text=True) == "25 False\n"
    assert sequela.Store(tmp_path).status().version == 1


def test_a_curators_type_takes_effect_in_stored_documents_and_in_extract(tmp_path):
    store, text = sequela.Store(tmp_path), "Workers painted the bridge."
    store.ingest({"id": "a", "text": text})
    (tmp_path / "additions" / "ours.ttl").write_text(
        f'<{TYPE.Decorating}> a <{OWL.Class}> ; <{RDFS.subClassOf}> <{SQ.Event}> ; <{LEX.verb}> "paint" .'
    )
    assert store.ingest({"id": "a", "text": text}).replaced == 1
    assert column(store, "events-of-class", "action", **{"class": "Decorating"}) == ["paint"]
    assert "Decorating" in run("extract", "--text", text, "--store", tmp_path).stdout


def test_a_missing_file_makes_no_store(tmp_path):
    assert "none.jsonl: no such file" in run("ingest", "none.jsonl", cwd=tmp_path, status=3).stderr
    assert os.listdir(tmp_path) == []


def test_a_locked_store_is_named(tmp_path):
    with open_writer(StoreFolder(tmp_path)):
        assert f"{tmp_path} is locked" in run("ingest", HISTORY, "--store", tmp_path, status=1).stderr


def test_workers_give_the_same_graph_from_a_script_with_no_guard(tmp_path, large):
    script = tmp_path / "script.py"
    script.write_text(f"import sequela\nprint(sequela.Store('many').ingest({str(large)!r}, workers=2).added)")
    assert subprocess.check_output([sys.executable, script], cwd=tmp_path, text=True) == "1125\n"
    records = copies(45)
    for part in records[:100], records[100:600], records[600:]:
        sequela.Store(tmp_path / "one").ingest(sequela.Reader(part, collection=f"{large.parent.name}/{large.name}"))
    assert exported(tmp_path / "many") == exported(tmp_path / "one")


def test_extract_keeps_the_order_of_its_input(large):
    printed = run("extract", large, "--workers", "2", "--format", "jsonl").stdout
    assert [json.loads(line)["id"] for line in printed.splitlines()] == [record["id"] for record in copies(45)]


def start_stalled_ingest(store):
    """An ingest whose worker has started, and whose input has not ended."""
    command = [*COMMAND, "ingest", "-", "--store", store, "--workers", "1"]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True, **PIPES)
    process.stdin.write("".join(json.dumps(record) + "\n" for record in copies(70)).encode())
    process.stdin.flush()
    for _ in range(600):
        children = "".join(file.read_text() for file in Path(f"/proc/{process.pid}/task").glob("*/children"))
        if children:
            return process, int(children)
        time.sleep(0.05)
    process.kill()
    raise AssertionError("no worker started")


@needs_proc
def test_ctrl_c_leaves_a_store_that_resumes(tmp_path):
    process, worker = start_stalled_ingest(tmp_path)
    os.killpg(process.pid, signal.SIGINT)
    assert (process.wait(60), process.communicate()[1].splitlines()[-1]) == (130, b"sequela: interrupted")
    assert not Path(f"/proc/{worker}").exists()
    report = sequela.Store(tmp_path).ingest(copies(1))
    assert report.added + report.unchanged == 25


@needs_proc
def test_a_killed_worker_is_reported(tmp_path):
    process, worker = start_stalled_ingest(tmp_path)
    os.kill(worker, signal.SIGKILL)
    assert b"a worker process died" in process.communicate(timeout=60)[1] and process.returncode == 1


def test_extract_stops_quietly_when_its_reader_does(large):
    with subprocess.Popen([*COMMAND, "extract", large, "--workers", "1", "--format", "jsonl"], **PIPES) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
