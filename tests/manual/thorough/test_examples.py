"""Every example in the manual runs: each page's in order, in a folder with the files that it names."""

import csv
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

import sequela
from manual_files import shown, write_files, write_store
from sequela.commands.main import cli
from served import serving
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NOT_CODE = {"json", "nginx", "text", "toml", "turtle"}
# A command, or a block of Python, is passed over if it has one of these.
NOT_RUN = {
    "the network": ["--fetch", "--contact", "https://store.example"],
    "another SPARQL store": ["localhost:7878", "localhost:8890", "SEQUELA_ENDPOINT_USER"],
    "a cluster": ["dask ", "--scheduler"],
    "PyTorch": ["sequela train ", "sequela.train("],
    "a clone and its tools": ["pip install", "make ", "pytest ", "python benchmarks/", "sequela.ontology.compiler"],
}
PASSED_OVER = [words for each in NOT_RUN.values() for words in each]


def examples(page):
    """Pairs of a language and a command or a block. An indented block is of the shell, unless it shows output."""
    for token in MarkdownIt().parse(page.read_text("utf-8")):
        if token.type == "fence" and token.info in ("python", "sparql"):
            yield token.info, token.content
        elif token.type in ("fence", "code_block") and token.info not in NOT_CODE:
            assert token.info in ("sh", "console", ""), f"{page.name} has a block of {token.info}, which nothing runs"
            if not token.content.startswith(("<", "sequela: ")):
                yield from (("sh", re.sub(r"^\w*\$ +", "", line)) for line in token.content.splitlines())


def runnable(page):
    return [(language, code) for language, code in examples(page) if not any(words in code for words in PASSED_OVER)]


class User(ExitStack):
    """Runs examples in the current folder, and fails on one that goes wrong or finds nothing."""

    def __init__(self):
        super().__init__()
        self.variables = {"sequela": sequela}
        self.server = None

    def python(self, code):
        exec(code, self.variables)

    def sparql(self, code):
        if "$batch" in code:
            Path("own.rq").write_text(code, "utf-8")
            assert "VALUES" in self.sequela("enrich", "--endpoint", "wikidata", "--query", "own.rq", "--dry-run")
        else:
            rows = list(sequela.Store("sequela-store").query(code))
            assert rows or "wikidata" in code

    def sh(self, line):
        match shlex.split(line, comments=True):
            case ["sequela", "serve"]:
                self.server = self.enter_context(serving("sequela-store"))
            case ["sequela", *arguments, ">", file]:
                fill_in_labels(self.sequela(*arguments), file)
            case ["sequela", "query", *arguments] if not {"--list", "--show", "--format"} & set(arguments):
                assert self.sequela("query", *arguments, "--format", "jsonl")
            case ["sequela", *arguments]:
                self.sequela(*arguments)
            case ["curl", *arguments]:
                arguments = [each.replace("http://127.0.0.1:8000", self.server.url) for each in arguments]
                assert arguments[0].startswith(self.server.url)
                assert subprocess.check_output(["curl", "--fail", "--silent", "--noproxy", "*", *arguments])
            case ["python", "-c", code]:
                subprocess.run([sys.executable, "-c", code], check=True)
            case _:
                pytest.fail(f"nothing runs: {line}")

    def sequela(self, *arguments):
        done = CliRunner().invoke(cli, arguments, input="a\nq\n", catch_exceptions=False)
        print(done.output)
        assert done.exit_code == 0 and done.output
        return done.stdout


def fill_in_labels(questions, file):
    rows = [row | {"label": "floods" if "floods" in str(row).lower() else "other"} for row in read_rows(questions)]
    with open(file, "w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def read_rows(text):
    return csv.DictReader(text.splitlines(keepends=True))


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    write_files(folder)
    write_store(folder / "sequela-store")
    return folder


@pytest.fixture
def folder(page, stocked, tmp_path, monkeypatch):
    shutil.copytree(stocked, tmp_path, dirs_exist_ok=True)
    if page.stem in ("README", "archaeology-graph", "python"):  # These begin with no store.
        shutil.rmtree(tmp_path / "sequela-store")
    if page.stem in ("ontology", "ontology-tools"):
        (tmp_path / "mine.ttl").write_text(shown("ontology.md", "turtle"), "utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.mark.parametrize("page", [page for page in PAGES if runnable(page)], ids=lambda page: page.stem)
def test_the_examples_run(page, folder):
    with User() as user:
        for language, code in runnable(page):
            print(">>>", code)
            getattr(user, language)(code)


def test_each_reason_to_pass_over_an_example_is_needed():
    manual = "\n".join(code for page in PAGES for _, code in examples(page))
    assert [words for words in PASSED_OVER if words not in manual] == []
