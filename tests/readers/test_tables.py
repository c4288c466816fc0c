"""Tables of every kind: their columns, their dates, and how they were saved."""

import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sample_files import read, saved, workbook
from sequela import Reader, SequelaError
from sequela.extractors.readers.attention.events import read_events
from sequela.extractors.readers.attention.views import read_views
from sequela.extractors.readers.tables import TableError, read_table
from sequela.graph.additions.tables import read_tables
from sequela.graph.ideas.lists import read_list

DAYS = [datetime.date(2020, 4, 3), datetime.date(2020, 4, 25)]
TABLES = {
    "documents": (
        [["id", "date", "text"], [1, DAYS[0], "The café closed."], [2, DAYS[1], "Rain fell."]],
        lambda path: [(item.document, item.fingerprint) for item in Reader(path, collection="c")],
    ),
    "views": (
        [["article", "date", "views"], ["Café", DAYS[0], 1200], ["Café", DAYS[1], 3]],
        lambda path: repr(read_views([path])),
    ),
    "views by article": ([["title", *DAYS], ["Café", 1200, 3]], lambda path: repr(read_views([path]))),
    "events": ([["article", "date", "deaths"], ["Café", DAYS[0], 12], ["Flood", DAYS[1], 3]], read_events),
    "ideas": ([["idea", "terms"], ["café", "café|bar"]], read_list),
    "thesaurus": ([["id", "label"], [1, "Café"]], lambda path: list(read_tables([str(path)], "http://example.org/"))),
    "answers": (
        [["id", "label"], [1, "café"]],
        lambda path: [row.cells for row in read_table(path, {"id": "id", "label": "label"})],
    ),
}


def written(rows, separator=",", dates="%Y-%m-%d", end="\n"):
    cells = [[cell.strftime(dates) if isinstance(cell, datetime.date) else str(cell) for cell in row] for row in rows]
    return "".join(separator.join(row) + end for row in cells)


def untidy(rows):
    header = [name.upper() if isinstance(name, str) else name for name in rows[0]]
    return [["Our export"], [], header, [""] * len(header), *rows[1:], []]


SAVINGS = {
    "european.csv": lambda rows: written(untidy(rows), ";", "%d.%m.%Y", "\r\n").encode("cp1252"),
    "american.tsv": lambda rows: written(rows, "\t", "%m/%d/%Y").encode("utf-16"),
    "spelled.csv": lambda rows: written(rows, ",", "%d %B %Y", "\r").encode("utf-8-sig"),
    "book.xlsx": lambda rows: workbook(About=[["Made in May"]], Data=untidy(rows)),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("kind", TABLES)
def test_a_table_is_the_same_however_it_was_saved(tmp_path, kind, saving):
    rows, reader = TABLES[kind]
    clean = reader(saved(tmp_path / "clean.csv", written(rows)))
    assert clean and reader(saved(tmp_path / saving, SAVINGS[saving](rows))) == clean


@pytest.mark.parametrize("dates", [["03/04/2020", "05/04/2020"], ["03/04/2020", "25/04/2020", "04/26/2020"]])
def test_dates_that_nothing_settles_name_the_option(tmp_path, dates):
    rows = [["title", "date", "views"], *([f"Rain {at}", date, 1] for at, date in enumerate(dates))]
    path = saved(tmp_path / "a.csv", written(rows))
    rejection = read(path)[1][0]
    assert rejection.line == 2 and "--date-order" in rejection.cause
    assert read(path, date_order="mdy")[0][0].date == "2020-03-04"
    for reader in (read_events, lambda path: read_views([path])):
        with pytest.raises(TableError, match=r"a\.csv:2: .*--date-order"):
            reader(path)


def test_one_file_does_not_settle_the_dates_of_another(tmp_path):
    saved(tmp_path / "a.csv", "date,text\n25/04/2020,Rain.")
    saved(tmp_path / "b.csv", "date,text\n03/04/2020,Snow.")
    assert [rejection.source[-5:] for rejection in read(tmp_path)[1]] == ["b.csv"]


@given(st.lists(st.dates(datetime.date(1000, 1, 1))), st.integers(0), st.sampled_from(["%d/%m/%Y", "%m-%d-%Y"]))
def test_one_row_anywhere_settles_the_order(tmp_path, days, at, spelling):
    days.insert(at % (len(days) + 1), DAYS[1])
    rows = [["id", "date", "text"], *([id, day, "Rain."] for id, day in enumerate(days))]
    documents, _ = read(saved(tmp_path / "a.csv", written(rows, dates=spelling)))
    assert [document.date for document in documents] == [day.isoformat() for day in days]


def test_short_years_need_their_format(tmp_path):
    path = saved(tmp_path / "a.csv", "date,text\n3/4/20,Rain.\n2020-05,Snow.")
    assert "--date-format" in read(path)[1][0].cause
    assert [document.date for document in read(path, date_format="%m/%d/%y")[0]] == ["2020-03-04", "2020-05"]
    with pytest.raises(SequelaError, match="not a date format"):
        Reader(path, date_format="mm/dd/yy")


@given(st.text(), st.text(), st.sampled_from(["utf-8", "utf-16"]))
def test_offsets_are_those_of_the_cell(tmp_path, before, after, encoding):
    text = f"A{before} flood {after}.".replace("\r", " ")
    quoted = text.replace('"', '""')
    path = saved(tmp_path / "a.csv", f'id,title,text\r\n1,Rain,"{quoted}"\r\n'.encode(encoding))
    (document,), _ = read(path, any_language=True)
    start = len("Rain\n\nA") + len(before) + 1
    assert document.text[start : start + 5] == "flood" and len(document.text) == len("Rain\n\n") + len(text)


def fingerprinted(record, **options):
    return [item[:2] for item in Reader(record, **options)]


CLEAN = {"id": "7", "date": "2010-03-12", "title": "Rain", "text": "It fell."}


def test_usual_names_are_recognised():
    usual = {"Article ID": 7, "publishedAt": "12 March 2010", "headline": "Rain", "body": "It fell."}
    assert fingerprinted(usual) == fingerprinted(CLEAN)


def test_a_usual_name_with_another_kind_of_value_stays_a_field():
    (document,), _ = read({"title": "Rain", "published": True, "content": {"words": 3}, "timestamp": "late"})
    assert (document.text, document.date, len(document.fields)) == ("Rain", None, 3)


def test_columns_can_be_named():
    record = {"Ref": 7, "When": "2010-03-12", "head": {"main": "Rain"}, "Words": "It fell.", "id": 0}
    named = {"id": "ref", "date": "When", "title": "head.main", "text": "Words"}
    (document,), rejections = read(record, field_map=named)
    assert document[1:] == ("7", "Rain\n\nIt fell.", "Rain", "2010-03-12", {"head": {"main": "Rain"}, "original_id": 0})
    assert not rejections and "'Wen'" in read(record, field_map=named | {"date": "Wen"})[1][0].cause
    with pytest.raises(SequelaError, match="--domain archaeology"):
        Reader(record, field_map={"site_id": "Ref"})


def test_a_cell_is_not_taken_for_the_header(tmp_path):
    (document,), _ = read(saved(tmp_path / "a.csv", "Title,My export\nid,body,kind\n1,Rain.,text\n"))
    assert (document.id, document.text) == ("1", "Rain.")


def test_every_sheet_is_read_and_faults_name_their_row(tmp_path):
    first = [[], [None, "id", "date", "text"], [None, 1, None, "Rain\nfell."], [None, 2, "soon", "Hail."]]
    path = saved(tmp_path / "a.xlsx", workbook(May=first, June=[["id", "text"], [1, "Snow."]]))
    documents, (rejection,) = read(path)
    assert [document[:2] for document in documents] == [("a.xlsx/May", "1"), ("a.xlsx/June", "1")]
    assert str(rejection).startswith(f"{path}/May:4: ")
    with pytest.raises(TableError, match="'May' and 'June' both fit"):
        list(read_table(path, {"id": "id"}))


def test_a_row_of_totals_is_no_event(tmp_path):
    path = saved(tmp_path / "a.csv", "article,date,deaths\nFlood,2020-04-03,12\nTotal,,12\n")
    assert [event.name for event in read_events(path)] == ["Flood"]
