"""The manuals name every command, option and query, and their examples run."""

import os
import re
import shlex
import subprocess
import sys

import pyoxigraph
import pytest

import sequela
from sequela.commands.main import cli
from sequela.graph.names import Names
from support import ROOT, exported, run


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


def examples(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


@pytest.fixture
def folder(tmp_path):
    os.symlink(ROOT / "examples", tmp_path / "examples")
    return tmp_path


def with_linked_pages(text):
    return text + "".join(map(page, set(re.findall(r"\]\(([a-z-]+)\.md", text))))


@pytest.mark.parametrize("name", cli.commands)
def test_every_command_and_option_is_documented(name):
    section = re.search(rf"\n## {name}\n(.*?)(?=\n## |$)", page("commands"), re.DOTALL)[1]
    manual = page("commands") + with_linked_pages(section)
    subcommands = getattr(cli.commands[name], "commands", {})
    parameters = [each for command in (cli.commands[name], *subcommands.values()) for each in command.params]
    words = [*subcommands, *(option for parameter in parameters for option in parameter.opts if option[0] == "-")]
    assert [word for word in words if not re.search(rf"[ `]{word}\b", manual)] == []


def test_every_query_prefix_and_public_name_is_documented():
    assert [name for name in sequela.named_queries() if f"| `{name}` |" not in page("queries")] == []
    assert [prefix for prefix in Names().prefixes if f"`{prefix}:`" not in page("queries")] == []
    manual = with_linked_pages(page("python"))
    assert [name for name in sequela.__all__ if not re.search(rf"[`.]{name}\b", manual)] == []


def test_the_example_graph_is_what_is_written(tmp_path):
    record = {"id": 7, "date": "2010-03-12", "text": "The blast killed at least 5 Afghan troops near Kabul"}
    sequela.Store(tmp_path).ingest(sequela.Reader([record], collection="wire"))
    prefixes = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in Names().prefixes.items())
    shown = pyoxigraph.parse(prefixes + examples("graph", "turtle")[0], pyoxigraph.RdfFormat.TURTLE)
    stored = pyoxigraph.parse(exported(tmp_path), pyoxigraph.RdfFormat.N_QUADS)
    # The confidence depends on the weights.
    assert {quad.triple for quad in shown if "confidence" not in quad.predicate.value} <= {q.triple for q in stored}


def test_the_sparql_examples_run(news, tmp_path):
    tally, first, second = examples("queries", "sparql")
    store = sequela.Store(tmp_path)
    store.ingest([{"id": 1, "date": "2010-03-12", "text": "A storm killed two people in Peru."}])
    assert [row["place"] for row in store.query(tally)] == ["https://sws.geonames.org/3932488/"]
    assert [row["number"] for row in news.query(first)] == [row["number"] for row in news.query(second, least=2)] == [5]


def test_the_shell_examples_run(folder):
    *before, removal = examples("commands", "sh")
    for line in "".join([*before, *examples("queries", "sh"), removal]).splitlines():
        done = run(*shlex.split(line)[1:], cwd=folder)
        assert done.stdout or "--output" in line


def test_the_python_examples_run(folder):
    printed = subprocess.check_output([sys.executable, "-c", "".join(examples("python", "python"))], cwd=folder)
    assert b"Gandhi" in printed and b"removed=True" in printed


def test_the_spacy_example_runs():
    printed = subprocess.check_output([sys.executable, "-c", *examples("tagger", "python")])
    assert b"arrest ['Police', 'two men'" in printed
