import csv
import io
import re
import shlex

import pytest
from marked_records import NOTES

import sequela
from support import NEWS, ROOT, column, run, write


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return write(tmp_path_factory.mktemp("notes"), [*NEWS, *NOTES])


@pytest.mark.parametrize("name", ["excavations", "fieldwork", "finds", "site-history", "sites"])
def test_each_is_described(name):
    query = sequela.named_queries()[name]
    assert query.summary and all(parameter.help for parameter in query.parameters)


@pytest.mark.parametrize("word", ["broch", "Brochs", "heritage:broch", "defensive site"])
def test_who_excavated_which_brochs_before_1900_and_what_was_found(store, word):
    (row,) = store.query("excavations", type=word, before=1900)
    assert (row["date"], row["agent"], row["site"]) == ("1887", "Mr A T Cluness", "Broch of Skelvoe")
    assert (row["found"], row["other_finds"]) == ("Iron Age comb; three bone pins; charcoal", "quern")


def test_excavations_are_those_that_happened_and_no_finds_is_none(store):
    rows = [(row["date"], row["found"]) for row in store.query("excavations")]
    assert [date for date, _ in rows] == ["1871", "1887", "1899/1901"] and not rows[0][1]
    assert column(store, "excavations", type="cairn") == ["1871"]


@pytest.mark.parametrize("site", ["Broch of Skelvoe", "skelvoe", "12", "visit", "site:notes/12"])
def test_a_sites_history_joins_its_records(store, site):
    assert [(row["date"], row["kind"]) for row in store.query("site-history", site=site)] == [
        ("1887", "EXCAVATION"),
        ("1887", "FIND"),
        ("1950", "FIND"),
        ("1960-04-27", "VISIT"),
        (None, "ALTERATION"),
    ]


@pytest.mark.parametrize(
    ("parameters", "objects"),
    [
        ({"type": "axes"}, ["Middle Bronze Age palstave"]),
        ({"type": "Bone pins"}, ["three bone pins"]),
        ({"type": "wotsits"}, ["glass wotsit"]),
        ({"type": "pottery"}, []),
        ({"period": "iron age"}, ["Iron Age comb"]),
        ({"period": "Bronze Age"}, ["Middle Bronze Age palstave"]),
        ({"period": "2000-1000 BC"}, ["Middle Bronze Age palstave"]),
        ({"period": "1st century"}, []),
        ({"overlaps": "1st century"}, ["Iron Age comb", "Roman coin"]),
        ({"overlaps": "Neolithic"}, []),
        ({"type": "coin", "overlaps": "100 BC to AD 200"}, ["Roman coin"]),
        ({"since": 1890, "until": 1910}, ["Roman coin"]),
    ],
)
def test_finds_by_type_and_period(store, parameters, objects):
    assert column(store, "finds", **parameters) == objects


def test_a_find_has_the_date_and_finder_of_its_excavation(store):
    (row,) = store.query("finds", type="pin")
    assert (row["number"], row["type"], row["date"], row["finder"]) == (3, "pin", "1887", "Mr A T Cluness")


@pytest.mark.parametrize(
    ("name", "dates"),
    [
        ("cluness", ["1871", "1887", "1899/1901"]),
        *((name, ["1871", "1887"]) for name in ("Mr A T Cluness", "AT Cluness", "Andrew Cluness", "Cluness, A.")),
        *((name, ["1960-04-27"]) for name in ("OS", "Ordnance Survey", "JLD")),
        ("Tulloch", [None]),
    ],
)
def test_fieldwork_by_name(store, name, dates):
    assert column(store, "fieldwork", name=name) == dates


def test_sites_by_type(store):
    assert [(row["name"], row["records"]) for row in store.query("sites", type="broch")] == [
        ("Broch of Skelvoe", 2),
        ("Dun Achavar", 1),
    ]
    assert len(column(store, "sites")) == 5


@pytest.mark.parametrize(
    ("name", "parameters", "advice"),
    [
        ("site-history", {"site": "Dun Mor"}, "fits 2 sites; say .*site:notes/record:empty"),
        ("site-history", {"site": "Skelvo"}, "did you mean 'Broch of Skelvoe'"),
        ("fieldwork", {"name": "Clunes"}, "did you mean '.*Cluness'"),
        ("finds", {"type": "palstav"}, "did you mean 'palstave'"),
        ("finds", {"type": '" } #'}, "no thesaurus"),
        ("finds", {"period": "soon"}, "is no period"),
        ("finds", {"period": "400 to 100"}, "ends before it begins"),
    ],
)
def test_a_name_that_fits_none_or_two_gets_advice(store, name, parameters, advice):
    with pytest.raises(sequela.SequelaError, match=advice):
        store.query(name, **parameters)


def test_the_manuals_examples_answer_the_question(tmp_path):
    manual = (ROOT / "docs" / "archaeology-graph.md").read_text("utf-8")
    shell, sparql = re.findall(r"```\w+\n(.*?)```", manual, re.DOTALL)
    ingest, question, *others = (shlex.split(line)[1:] for line in shell.splitlines())
    run(*ingest, "--store", tmp_path, cwd=ROOT)
    printed = run(*question, "--store", tmp_path, "--format", "csv").stdout
    rows = list(csv.DictReader(io.StringIO(printed)))
    assert [row["site"] for row in rows] == ["Dun Achavar", "Broch of Skelvoe"]
    assert "Cluness" in rows[1]["agent"] and "bone pins" in rows[1]["found"]
    assert set(column(sequela.Store(tmp_path), sparql)) == {row["site"] for row in rows}
    assert all(run(*each, "--store", tmp_path, "--format", "jsonl").stdout for each in others)
