"""The round trip through a spreadsheet, the prompt, and training data."""

import csv
import json

import openpyxl
import pytest
from click.testing import CliRunner
from reviewed import EDGE, FLED, SHOT, event_of, holds, quads

import sequela
from sequela.commands.review import review as command
from sequela.reviewing import ReviewError, SheetError
from support import Story, write


def fill(file, answers):
    """As Excel saves it where the comma is the decimal mark."""
    rows = list(csv.DictReader(file.open(encoding="utf-8-sig", newline="")))
    with file.open("w", encoding="cp1252", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(row | answers.get(row["item"], {}) for row in rows)


def test_a_sheet_is_applied_once_and_a_bad_one_not_at_all(store, path, tmp_path):
    review, file, before = store.review, tmp_path / "todo.csv", quads(path)
    items = list(review.queue(["event", "edge", "link"], document="shot"))
    assert review.write_sheet(file, items) == 5
    fill(file, {EDGE: {"decision": "maybe"}, FLED: {"decision": "reject"}, SHOT: {"status": "likely"}})
    with pytest.raises(SheetError) as refusal:
        review.apply_sheet(file)
    assert [fault.partition("todo.csv:")[2][:16] for fault in refusal.value.faults] == [
        "2: the decision ",
        "4: the status 'l",
    ]
    assert quads(path) == before
    with pytest.raises(ReviewError, match="may hold someone's decisions"):
        review.write_sheet(file, items)
    review.write_sheet(file, items, replace=True)
    fill(file, {EDGE: {"direction": "reverse"}, FLED: {"decision": "No"}, SHOT: {"status": "Denied", "note": "'=1+1"}})
    outcome = review.apply_sheet(file, by="Ann")
    assert ([each.note for each in outcome.made], outcome.blank) == (["", "=1+1", ""], 2)
    assert holds(store, f"{SHOT} a sq:Denial") and not holds(store, f"{FLED} ?p ?o")
    review.correct(SHOT, status="planned")
    after = quads(path)
    assert len(review.apply_sheet(file).repeated) == 3 and quads(path) == after


def test_a_formula_stays_text_in_a_workbook_and_rows_that_were_mixed_up_are_refused(store, path, tmp_path):
    story = Story("sum", "2020", "=SUM(A1) broke the sheet.")
    write(path, [story.event("broke", "break")])
    review, file = store.review, tmp_path / "todo.xlsx"
    review.write_sheet(tmp_path / "todo.csv", review.queue(document="sum"))
    assert ",'=SUM(A1) [[broke]]" in (tmp_path / "todo.csv").read_text("utf-8")
    review.write_sheet(file, review.queue(document="sum"))
    book = openpyxl.load_workbook(file)
    row = {name.value: cell for name, cell in zip(*book.active.rows, strict=True)}
    assert (row["sentence"].value, row["sentence"].data_type) == ("=SUM(A1) [[broke]] the sheet.", "s")
    row["when"].value, row["note"].value, row["note"].data_type = "1905-06", "=A1", "s"
    book.save(file)
    assert [each.note for each in review.apply_sheet(file).made] == ["=A1"]
    assert holds(store, "event:wire/sum/9-14 sq:timeFrame/sq:earliest 19050601")
    row["item"].value = SHOT
    book.save(file)
    with pytest.raises(SheetError, match=r"todo\.xlsx.*:2: the row's sentence is not that of"):
        review.apply_sheet(file)


def test_the_prompt_walks_the_queue(store, path):
    answers = "a\nu\ns\nc\nstatus=odd\nc\nstatus=planned; object=café\nr\n"
    done = CliRunner().invoke(
        command, ["walk", "--store", str(path), "--document", "shot", "--by", "Bo"], input=answers
    )
    assert "the status 'odd' is unknown" in done.output and "Recorded 2 decisions." in done.output
    made = [(each.by, each.verdict, each.words) for each in store.review.decisions()]
    assert made == [("Bo", "correct", "fled"), ("Bo", "reject", "shot")]


def test_news_decisions_export_as_json_lines(store, tmp_path):
    store.review.reject(FLED)
    store.review.correct(SHOT, slots={"actor": "guards"})
    assert store.review.export_training(tmp_path / "news.jsonl") == ("news", 1, 0)
    passage = json.loads((tmp_path / "news.jsonl").read_text("utf-8"))
    (event,) = passage["events"]
    assert {"start": 36, "end": 42, "text": "guards", "slot": "actor", "role": "Agent"} in event["arguments"]
    assert [each["trigger"]["text"] for each in passage["rejected"]] == ["fled"]


def test_decisions_on_records_export_as_annotations_that_evaluate_reads(store, tmp_path):
    file = tmp_path / "records.jsonl"
    store.review.correct(event_of(store, "stray", "describe"), kind="SURVEY")
    store.review.accept(event_of(store, "dig", "excavate"))
    assert store.review.export_training(file) == ("archaeology", 2, 0)
    dig, survey = map(json.loads, file.read_text("utf-8").splitlines())
    assert {(each["slot"], each["text"]) for each in dig["events"][0]["arguments"]} >= {
        ("agent", "Mr A T Cluness"),
        ("date", "1887"),
    }
    assert survey["events"][0]["kind"] == "SURVEY"
    assert sequela.evaluate(file).score("events", "SURVEY").annotated == 1
