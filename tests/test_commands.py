"""The commands that need no tagger, run as a user runs them."""

import csv
import io
import json
import os
import subprocess
import sys

import click
import pyoxigraph
import pytest

import sequela
from sequela.commands import listing
from sequela.commands.table import print_table
from sequela.ontology.files import hidden_actions
from support import COMMAND, NEWS, exported, run, visit, write


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "sequela", "--help"], capture_output=True, text=True
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "ingest" in done.stdout and "click" in imported
    assert not imported & {"spacy", "numpy", "onnxruntime", "pyoxigraph", "dateutil", "orjson"}


def test_every_public_name_imports():
    assert all(getattr(sequela, name).__name__ == name for name in sequela.__all__)


def test_status(news_path):
    status = json.loads(run("status", "--store", news_path, "--format", "json").stdout)
    assert (status["documents"], status["events"], status["quads"]) == (7, 6, exported(news_path).count(b"\n"))
    assert ["wire", "7"] in map(str.split, run("status", "--store", news_path).stdout.splitlines())


def test_the_library_is_listed_without_a_store(tmp_path):
    listed = run("query", cwd=tmp_path).stdout
    assert listed == run("query", "--list").stdout
    assert "events-of-class: " in listed and "class=CLASS" in listed and "limit=100" in listed
    assert "SELECT" in run("query", "killings", "--show", cwd=tmp_path).stdout


def test_every_format_gives_the_same_rows(news, news_path):
    def printed(format):
        return run("query", "events-of-entity", "Kabul", "limit=5", "--store", news_path, "--format", format).stdout

    rows = list(news.query("events-of-entity", name="Kabul"))
    assert json.loads(printed("json")) == [*map(json.loads, printed("jsonl").splitlines())] == rows
    assert list(csv.DictReader(io.StringIO(printed("csv")))) == rows
    assert list(csv.DictReader(io.StringIO(printed("tsv")), delimiter="\t")) == rows
    assert printed("table").splitlines()[2].split() == [
        *("2011", "REBELS", "murder", "ADA", "VOSS", "KABUL", "event:wire/plot/7-15")
    ]


def test_ask_and_construct(news_path):
    assert run("query", "-", "--store", news_path, input="ASK { [] a type:Flood }").stdout == "false\n"
    turtle = run("query", "CONSTRUCT WHERE { ?e a type:Killing }", "--store", news_path, "--format", "turtle").stdout
    assert len(list(pyoxigraph.parse(turtle, pyoxigraph.RdfFormat.TURTLE))) == 2


def test_a_list_cut_by_the_default_limit_says_so(tmp_path):
    write(tmp_path, [visit(str(number), "Ada") for number in range(101)])
    assert "limit=all" in run("query", "events", "--store", tmp_path).stderr
    whole = run("query", "events", "limit=all", "--store", tmp_path, "--format", "jsonl")
    assert (whole.stdout.count("\n"), whole.stderr) == (101, "")


@pytest.mark.parametrize("format", ["csv", "tsv"])
def test_a_formula_stays_text(news_path, format):
    query = 'SELECT ?x { VALUES ?x { "=1+1" "\\t@A1" "+1" "-1" -1 "a=b" } }'
    printed = run("query", query, "--store", news_path, "--format", format).stdout
    assert printed.splitlines() == ["x", "'=1+1", "' @A1", "'+1", "'-1", "-1", "a=b"]


@pytest.mark.parametrize("format", ["table", "csv"])
def test_control_characters_are_not_passed_on(news_path, format):
    query = 'SELECT ("a\\u001b[2Jb\\u009bc\\u202ed" AS ?x) {}'
    assert run("query", query, "--store", news_path, "--format", format).stdout.endswith("a [2Jb c d\n")


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["status", "--store", "none"], 1, "no store at none"),
        (["query", "SELECT {"], 1, "valid SPARQL"),
        (["query", "events", "5"], 2, "PARAMETER=VALUE"),
        (["query", "events", "--format", "xls"], 2, "'csv'"),
        (["export", "--output", "none/a.nq"], 1, "none/a.nq: No such file"),
        (["remove", "none"], 1, "no document has the id"),
        (["remove", "--collection", "wire"], 2, "--all"),
        (["extract"], 2, "--text"),
        (["ingest", "a.jsonl", "--workers", "0"], 2, "--workers"),
    ],
)
def test_a_fault_is_one_line(tmp_path, news_path, arguments, status, cause):
    (tmp_path / "sequela-store").symlink_to(news_path)
    done = run(*arguments, status=status, cwd=tmp_path)
    assert done.stdout == "" and done.stderr.count("\n") == 1 and cause in done.stderr


def test_remove(tmp_path):
    store = write(tmp_path, NEWS)
    assert run("remove", "plot", "quake", "--store", tmp_path).stdout == "Removed 2 documents.\n"
    everything = run("remove", "--collection", "wire", "--all", "--store", tmp_path, "--format", "json")
    assert json.loads(everything.stdout) == {"removed": 5} and store.status().documents == 0


def test_export(tmp_path, news_path):
    run("export", "--output", tmp_path / "a.nq", "--store", news_path)
    assert exported(news_path) in (tmp_path / "a.nq").read_bytes()


def test_an_export_that_runs_out_of_room_keeps_the_older_file(tmp_path, news_path):
    resource = pytest.importorskip("resource")
    (tmp_path / "a.nq").write_text("older")
    done = run(
        *("export", "--output", tmp_path / "a.nq", "--store", news_path),
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000)),
    )
    assert "File too large" in done.stderr
    assert os.listdir(tmp_path) == ["a.nq"] and (tmp_path / "a.nq").read_text() == "older"


@pytest.mark.parametrize(
    "arguments",
    [
        ["export", "--output", "-"],
        *(["query", "SELECT * { ?s ?p ?o }", "--format", format] for format in ("table", "jsonl", "sparql-json")),
    ],
)
def test_a_closed_pipe_ends_it_quietly(news_path, arguments):
    command = [*COMMAND, *arguments, "--store", news_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_the_listing_shows_who_did_what_with_status_and_source(capsys):
    for story in NEWS[0], NEWS[2]:
        listing.print_listing(story.extraction, hidden_actions())
    assert [" ".join(line.split()) for line in capsys.readouterr().out.splitlines() if line.startswith(" ")] == [
        "blast",
        "kill (Killing, murder-42.1-1)",
        *("actor blast", "object at least 5 Afghan troops", "location Kabul", "time on Tuesday"),
        "kill (Killing, murder-42.1-1) DENIED",
        *("actor guards", "object prisoners", "according to Orin Tal"),
    ]


def test_the_json_of_an_extraction():
    record = json.loads(sequela.to_json(NEWS[0].extraction))
    assert (record["id"], record["date"], record["fields"]) == ("blast", "2010-03-12", {"topics": ["war", "asia"]})
    named = {"name": "Kabul", "iri": "https://example.org/sequela/entity/place/Kabul"}
    assert record["entities"][1] == {"start": 59, "end": 64, "text": "Kabul", "label": "GPE", **named}
    event = record["events"][2]
    assert event["trigger"] == {"start": 22, "end": 28, "text": "killed"}
    assert [event[key] for key in ("action", "class", "type", "status")] == [
        "kill",
        "murder-42.1-1",
        "Killing",
        "happened",
    ]
    troops = {"start": 47, "end": 53, "text": "troops"}
    assert event["arguments"][1] == {
        **{"start": 29, "end": 53, "text": "at least 5 Afghan troops", "head": troops, "core": troops},
        **{"concept": "troop", "propbank": "ARG1", "role": "Patient", "slot": "object"},
        "attributes": [{"start": 40, "end": 46, "text": "Afghan"}],
        "quantity": {"start": 29, "end": 39, "text": "at least 5", "value": 5, "bound": "at least"},
    }
    assert json.loads(sequela.to_json(NEWS[2].extraction))["events"][0]["according_to"]["text"] == "Orin Tal"


def test_a_table_fits_the_terminal_and_keeps_iris_whole(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    iri, sentence = "event:" + "x" * 40, "Words to be wrapped. " * 8
    print_table(["date", "sentence", "event"], iter([["2010", sentence, iri]]))
    header, _, *wrapped, last = click.unstyle(capsys.readouterr().out).splitlines()
    assert (header.split(), last.split()) == (["date", "sentence"], [iri])
    assert " ".join(wrapped).split() == ["2010", *sentence.split()] and max(map(len, wrapped)) <= 60
