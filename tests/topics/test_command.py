"""`sequela topics`, its triples and its queries."""

import csv
import io
import json
from collections import Counter
from datetime import date, timedelta

import pyoxigraph
import pytest
from topic_streams import with_burst

import sequela
from sequela.commands.main import _run
from sequela.ontology.vocabulary import SQ
from support import KILLING, Story, column, exported, run, write, write_lines

DOCUMENTS = with_burst()


@pytest.fixture
def topics(tmp_path, monkeypatch, capfd):
    """Runs the command in this process, in a folder that holds news.jsonl."""
    write_lines(tmp_path / "news.jsonl", DOCUMENTS)
    monkeypatch.chdir(tmp_path)

    def call(line, status=0):
        assert _run(["topics", *line.split()]) == status, capfd.readouterr().err
        return capfd.readouterr()

    return call


def rows(printed):
    return list(csv.DictReader(io.StringIO(printed.out)))


def war_and_markets():
    """A market report a day, a killing every tenth, and six a day from 2020-02-10 to 2020-02-12."""
    stories = []
    for day in range(60):
        when = str(date(2020, 1, 1) + timedelta(day))
        stories.append(Story(f"m{day}", when, "Shares rose on the exchange.", desk="market").event("rose", "rise"))
        for number in range(6 if 40 <= day < 43 else day % 10 == 0):
            text = "Gunmen killed guards of Orin Tal, who denies a raid."
            story = Story(f"k{day}-{number}", when, text, names={"Orin Tal": "PERSON"}, desk="war")
            story.event(
                "killed", "kill", story.filler("actor", "Gunmen"), story.filler("object", "Orin Tal"), of=KILLING
            )
            stories.append(story.event("raid", "raid", status="denied"))
    return stories


def test_files_give_a_listing_and_a_plot_and_leave_no_store(tmp_path):
    write_lines(tmp_path / "news.jsonl", [*DOCUMENTS, {"text": "Rain."}, {"date": "soon", "text": "Rain."}])
    done = run("topics", "news.jsonl", "--label-field", "Desk", "--plot", "timeline.svg", cwd=tmp_path, status=3)
    assert "2020-02-20  2020-02-26" in done.stdout and "next_due" in done.stdout
    assert "3 topics and 1 burst" in done.stderr and "for want of a day in their date: 1" in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["news.jsonl", "timeline.svg"]
    assert ">market<" in (tmp_path / "timeline.svg").read_text("utf-8")


def test_each_listing(topics):
    line = "news.jsonl --label-field desk --format"
    both = json.loads(topics(f"{line} json").out)
    assert (len(both["topics"]), len(both["bursts"]), both["parameters"]["inference"]) == (3, 1, "exact")
    assigned = rows(topics(f"{line} csv --show assignments"))
    assert {row["id"]: row["topic"] for row in assigned} == {each["id"]: each["desk"] for each in DOCUMENTS}
    intervals = rows(topics(f"{line} csv --show intervals --about flood"))
    assert sum(int(row["documents"]) for row in intervals) == sum(each["desk"] == "flood" for each in DOCUMENTS)
    assert (intervals[0]["start"], intervals[-1]["end"]) == (both["start"], both["end"])
    assert len(rows(topics(f"{line} csv --show topics --top 2"))) == 2


def test_questions_are_answered_in_the_file_that_lists_them(topics, tmp_path):
    desks = {each["id"]: each["desk"] for each in DOCUMENTS}
    questions = rows(topics("news.jsonl --ask 12 --format csv"))
    with (tmp_path / "answers.csv").open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(questions[0]), delimiter=";")
        writer.writeheader()
        spellings = [str.lower] * 8 + [str.upper] * 3
        writer.writerows(
            row | {"label": spell(desks[row["id"]])} for row, spell in zip(questions, spellings, strict=False)
        )
        writer.writerow(questions[-1])
    assigned = rows(topics("news.jsonl --labels answers.csv --show assignments --format csv"))
    assert sum(row["topic"] == desks[row["id"]] for row in assigned) > 0.95 * len(desks)
    further = rows(topics("news.jsonl --labels answers.csv --ask 900 --format csv"))
    assert {row["id"] for row in further} == desks.keys() - {row["id"] for row in questions[:-1]}


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("", 1, "there is no store"),
        ("news.jsonl --keyword dam --drift", 2, "--drift does not go with"),
        ("news.jsonl --gamma 2", 2, "--gamma goes only with"),
        ("news.jsonl --entity Haiti", 1, "come from a store"),
        ("news.jsonl --levels high,low", 2, "not a list of numbers"),
        ("news.jsonl --plot timeline.doc", 1, "does not end in"),
        ("news.jsonl --state news.jsonl", 1, "is no state"),
        ("news.jsonl --labels twice.csv", 1, "twice.csv:3: 'n1' has another label"),
    ],
)
def test_slips(topics, tmp_path, line, status, message):
    (tmp_path / "twice.csv").write_text("id,label\nn1,flood\nn1,match\n")
    assert message in topics(line, status).err


def test_bursts_lead_to_their_documents_and_events(tmp_path):
    news = write(path := tmp_path, war_and_markets())
    news.topics(label_field="desk")
    (burst,) = news.query("bursts", about="WAR", since="2020-02-12", until="2020-02-10")
    assert (burst["start"], burst["end"], burst["documents"]) == ("2020-02-10T00:00:00Z", "2020-02-12T23:59:59Z", 18)
    assert not list(news.query("bursts", since="2020-02-13"))
    assert Counter(column(news, "burst-documents", burst=burst["burst"])) == {f"2020-02-1{day}": 6 for day in range(3)}
    events = list(news.query("burst-events", burst=burst["burst"]))
    assert {row["action"] for row in events} == {"kill"} and sum(row["reports"] for row in events) == 18
    assert column(news, "topics") == ["market", "war"]
    assert sum(column(news, "topic-timeline", "documents", topic="war")) == 23
    assert column(news, "topic-documents", topic="market", limit=2) == ["2020-02-29", "2020-02-28"]

    found = news.bursts(entities="orin tal", classes="Killing", keywords="gunmen", name="watch")
    assert [(each.start, each.end) for each in found.bursts] == [("2020-02-10", "2020-02-12")] * 3
    triples = [quad.triple for quad in pyoxigraph.parse(exported(path), pyoxigraph.RdfFormat.N_QUADS)]
    used = {term.value for triple in triples for term in triple if isinstance(term, pyoxigraph.NamedNode)}
    defined = set(column(news, "SELECT ?term { ?term a [] ; rdfs:label [] ; skos:definition [] }"))
    assert len(triples) == len(set(triples)) and {iri for iri in used if iri in SQ} <= defined

    write(path, [Story("new", "2020-03-01", "Shares fell.", desk="market")])
    news.topics(label_field="desk", until="2020-01")
    assert {each.name: each.is_stale for each in news.analyses()} == {"default": False, "watch": True}
    assert not list(news.query("bursts", analysis="default"))


def test_files_are_stored_when_a_store_is_named(topics):
    topics("news.jsonl --label-field desk --store kept --collection wire")
    news = sequela.Store("kept")
    (burst,) = news.query("bursts")
    assert len(column(news, "burst-documents", "document", burst=burst["burst"], limit="all")) == burst["documents"]
