import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sequela
from sequela.extractors.readers.cleaning import clean_text
from sequela.ontology.vocabulary import TYPE
from support import Story, column, visit, write

KILLED = "event:wire/blast/22-28"
REQUIRED = {"class": "Killing", "name": "Kabul", "event": KILLED, "document": "document:wire/blast"}


@pytest.mark.parametrize("name", sequela.named_queries())
def test_every_named_query_is_described_and_finds_something(news, name):
    query = sequela.named_queries()[name]
    assert query.summary and all(parameter.help for parameter in query.parameters)
    assert list(news.query(name, **{p.name: REQUIRED[p.name] for p in query.parameters if p.default is None}))


def test_events_lists_what_happened_newest_first_without_verbs_of_saying(news):
    rows = list(news.query("events"))
    assert [(row["date"], row["action"]) for row in rows] == [
        ("2011", "murder"),
        ("2010-03-12", "blast"),
        ("2010-03-12", "kill"),
        (None, "earthquake"),
        (None, "shake"),
    ]
    slots = [rows[2][slot] for slot in ("actor", "object", "location", "time")]
    assert slots == ["blast", "at least 5 Afghan troops", "Kabul", "on Tuesday"]
    assert sorted(rows[4]["object"].split("; ")) == ["Chile", "Peru"]


def test_a_page_is_full_even_if_the_newest_dates_have_nothing_to_show(news):
    assert column(news, "events", "date", limit=2) == ["2011", "2010-03-12"]


@pytest.mark.parametrize("name", ["events", "killings", "documents"])
def test_dates_are_matched_at_any_precision(news, name):
    assert set(column(news, name, "date", since="2010-03-13", until="December 2011")) == {"2011"}
    assert set(column(news, name, "date", until=2010)) == {"2010-03-12"}


@pytest.mark.parametrize(
    ("word", "actions"),
    [
        *((word, ["murder", "kill"]) for word in ("murder-42.1", "vn:murder-42.1", "levin-42", "Killing", "murder")),
        *((word, ["kill"]) for word in ("murder-42.1-1", "kill")),
        *((word, ["earthquake"]) for word in ("Earthquake", "earthquake", "natural hazard", TYPE.NaturalHazard)),
    ],
)
def test_events_of_a_class_take_in_its_subclasses(news, word, actions):
    assert column(news, "events-of-class", "action", **{"class": word}) == actions


def test_events_of_an_entity_cross_documents(news):
    assert column(news, "events-of-entity", "action", name="kabul") == ["murder", "kill"]
    assert column(news, "events-of-entity", "action", name="Afghan") == ["kill"]
    assert column(news, "events-of-entity", name="Orin Tal") == []


def test_killings(news):
    first, second = news.query("killings")
    assert (first["victim"], first["killer"], first["number"]) == ("ADA VOSS", "REBELS", None)
    assert (second["victim"], second["number"]) == ("at least 5 Afghan troops", 5)
    assert second["sentence"].startswith("Police said the blast killed")


def test_claims(news):
    rows = [(row["status"], row["source"], row["actor"], row["action"], row["object"]) for row in news.query("claims")]
    assert rows == [(status, "Orin Tal", "guards", "kill", "prisoners") for status in ("alleged", "denied")]


def test_counts_take_in_subtypes(news):
    counts = {row["type"]: row["events"] for row in news.query("counts-by-type")}
    assert (counts[TYPE.Killing], counts[TYPE.Earthquake], counts[TYPE.NaturalHazard]) == (2, 1, 1)


def test_entities(news):
    assert [(row["name"], row["mentions"]) for row in news.query("entities", limit=2)] == [
        ("Orin Tal", 4),
        ("Kabul", 2),
    ]


def test_the_source_of_an_event(news):
    rows = list(news.query("source", event=KILLED))
    assert [(set(row["part"].split(", ")), row["words"]) for row in rows[1:]] == [
        ({"actor", "Agent"}, "blast"),
        ({"action"}, "killed"),
        ({"object", "Patient"}, "at least 5 Afghan troops"),
        ({"location"}, "Kabul"),
        ({"time"}, "on Tuesday"),
    ]
    assert all(rows[0]["words"][row["start"] : row["end"]] == row["words"] for row in rows)


def test_offsets_count_code_points(tmp_path):
    store = write(tmp_path, [visit("a", "𝒜da 🙂")])
    assert column(store, "source", "words", event=column(store, "events", "event")[0])[1:] == [
        "𝒜da 🙂",
        "visited",
        "Lima",
    ]


def test_annotations_select_the_trigger(news):
    said = {
        (row["subject"], row["predicate"][-3:]): row["object"]
        for row in news.query("annotations", **{"document": "document:wire/blast"})
    }
    selector = "https://example.org/sequela/event/wire/blast/22-28/selector"
    assert (said[selector, "art"], said[selector, "end"]) == (22, 28)


@given(st.text(st.characters() | st.sampled_from("\"'\\}{$#\nu2")) | st.sampled_from(["\\u0022 } #", "$other", '"""']))
def test_a_parameter_stays_data(news, text):
    assert column(news, "SELECT ?x { BIND ($value AS ?x) BIND ($other AS ?y) }", value=text, other=1) == [
        clean_text(text)
    ]


def test_only_a_variable_is_a_parameter(news):
    query = (
        "SELECT * { BIND (\"$n\" AS ?a) BIND ('''it's $n''' AS ?b) BIND (<a:#$n> AS ?c) # it's $n\n BIND ($n AS ?d) }"
    )
    assert list(news.query(query, n=2.5)) == [{"a": "$n", "b": "it's $n", "c": "a:#$n", "d": 2.5}]


@pytest.mark.parametrize(
    ("query", "values", "cause"),
    [
        ("evnts", {}, "did you mean events"),
        ("my queries/lost.rq", {}, "no named query or file"),
        ("events", {"limt": 5}, "no parameter .limt; it has since, until, limit"),
        ("events", {"limit": "5 OFFSET 1"}, "not a number of rows"),
        ("events", {"since": "last week"}, "since: the date"),
        ("events-of-class", {}, "needs class=VALUE"),
        ("events-of-class", {"class": "Kiling"}, "try Killing"),
        ("source", {"event": "a:b> ?p ?o } #"}, "not an IRI"),
        ("SELECT ?x { ?x a }", {}, "valid SPARQL: error at 1:"),
        ("DROP ALL", {}, "not a SELECT"),
        ("ASK { ?s ?p $x }", {"x": [1]}, "not text"),
    ],
)
def test_errors_name_the_cause(news, query, values, cause):
    with pytest.raises(sequela.QueryError, match=cause):
        news.query(query, **values)


def test_a_file_declares_its_own_parameters(news, tmp_path):
    (tmp_path / "big.rq").write_text(
        "# Large numbers.\n# $least (number = 3): the least\nSELECT ?n { [] sq:number ?n FILTER (?n >= $least) }"
    )
    assert column(news, tmp_path / "big.rq") == [5]
    assert column(news, str(tmp_path / "big.rq"), least="6") == []


def test_from_narrows_the_default_graph(news):
    actions = "SELECT ?from {} WHERE {{ [] sq:action ?from FILTER (?from != 'from') }} # from"
    assert column(news, actions.format("from <https://example.org/sequela/document/wire/plot>")) == ["murder"]
    assert len(column(news, actions.format(""))) == 10


def test_values_come_as_python_values(tmp_path):
    store = write(tmp_path, [Story("a", None, "Rain.", count=3, share=0.5, live=True, note="3")])
    query = "SELECT * { ?d field:count ?a ; field:share ?b ; field:live ?c ; field:note ?e OPTIONAL { ?d sq:date ?f } }"
    assert [type(value) for value in next(iter(store.query(query))).values()] == [
        *(int, float, bool, sequela.Iri, str, type(None))
    ]


def test_standard_formats(news):
    stream = io.BytesIO()
    news.query("ASK { [] a sq:Event }").write(stream, "sparql-json")
    assert json.loads(stream.getvalue())["boolean"] is True
    with pytest.raises(sequela.QueryError, match="use sparql-json"):
        news.query("events").write(stream, "turtle")
