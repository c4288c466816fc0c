import datetime
import gzip
import hashlib
import json
import os
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sample_files import read
from sequela import Reader, SequelaError
from sequela.extractors.readers.cleaning import clean_text
from sequela.extractors.readers.fields import canonical_json, make_document
from sequela.extractors.readers.limits import MAX_CHARACTERS, MAX_LINE
from support import write_lines

RECORDS = [
    {"id": "a", "date": "2010-03-12", "title": "Café closes", "text": "It closed.", "topics": ["food"]},
    {"id": "b", "text": "Rain fell."},
]
CLEAN = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def test_a_record_becomes_a_document(tmp_path):
    (first, second), rejections = read(write_lines(tmp_path / "wire" / "2010.jsonl", RECORDS))
    assert first == (
        "wire/2010.jsonl",
        "a",
        "Café closes\n\nIt closed.",
        "Café closes",
        "2010-03-12",
        {"topics": ["food"]},
    )
    assert (second.text, second.title, second.date) == ("Rain fell.", None, None)
    assert not rejections


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        ("\n" + CLEAN.replace("\n", "\n \n\n")).encode(),
        CLEAN.rstrip().encode(),
        CLEAN.replace('"text"', '"Text"').replace('"id"', '"ID"').encode(),
        b"".join(line.encode("utf-8-sig") for line in CLEAN.splitlines(keepends=True)),
        gzip.compress(CLEAN.encode(), mtime=0),
    ],
    ids=["bom", "crlf", "cr", "blank lines", "no last newline", "capitals", "joined files", "gzip"],
)
def test_the_way_a_file_was_saved_changes_nothing(tmp_path, content):
    (tmp_path / "a.jsonl").write_bytes(content)
    assert read(tmp_path / "a.jsonl", collection="c") == read(RECORDS, collection="c")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_the_encoding_is_told_from_the_bytes(tmp_path, encoding):
    (tmp_path / "a.jsonl").write_bytes(CLEAN.encode(encoding))
    assert read(tmp_path / "a.jsonl", collection="c") == read(RECORDS, collection="c")


def test_the_first_accent_may_come_late(tmp_path):
    filler = json.dumps({"text": "Rain fell. " * 20_000}) + "\n"
    (tmp_path / "a.jsonl").write_bytes((filler + CLEAN).encode("cp1252"))
    assert read(tmp_path / "a.jsonl")[0][1].title == "Café closes"


def test_a_bad_byte_in_utf8_spoils_only_its_line(tmp_path):
    (tmp_path / "a.jsonl").write_bytes(b'{"text": "Cut \xc3"}\n' + CLEAN.encode())
    documents, (rejection,) = read(tmp_path / "a.jsonl")
    assert documents[0].title == "Café closes" and rejection.line == 1 and "--encoding" in rejection.cause


def test_another_code_page_is_refused_until_it_is_named(tmp_path):
    (tmp_path / "a.txt").write_bytes("The strike was led by Wałęsa.".encode("cp1250"))
    assert "--encoding" in read(tmp_path / "a.txt")[1][0].cause
    assert read(tmp_path / "a.txt", encoding="cp1250")[0][0].text.endswith("Wałęsa.")


def test_an_unknown_encoding_is_an_error():
    with pytest.raises(SequelaError, match="not an encoding"):
        Reader([], encoding="klingon")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "x", "text": "cut sho', "not valid JSON"),
        ('"just a string"', "not a JSON object"),
        ('{"id": "x", "words": "Rain."}', "no text.*--field.*'words'"),
        ('{"id": "x", "text": " \\u0000 "}', "no text"),
        ('{"id": "x", "text": ["Rain."]}', "not text"),
        ('{"id": true, "text": "Rain."}', "a string or a number"),
        ('{"id": "x", "date": "soon", "text": "Rain."}', "'soon' cannot be read"),
        ('{"id": "a", "text": "Other words."}', r"'a' was used at .*a\.jsonl:1"),
        ('{"text": "Rain.", "deep": ' + "[" * 60 + "]" * 60 + "}", "nested"),
        ('{"text": "Rain.", "deep": ' + "[" * 100_000 + "}", "nesting"),
        (json.dumps({"text": "x" * (MAX_CHARACTERS + 1)}), "limit of 1,000,000"),
        (json.dumps({"text": "x" * 2 * MAX_LINE}), "limit of 8,000,000"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_named_and_its_neighbours_are_kept(tmp_path, line, cause):
    first, second = CLEAN.splitlines()
    (tmp_path / "a.jsonl").write_text(f"{first}\n\n{line}\n{second}\n", "utf-8")
    documents, (rejection,) = read(tmp_path / "a.jsonl")
    assert [document.id for document in documents] == ["a", "b"]
    assert re.match(rf".*a\.jsonl:3: .*{cause}", str(rejection))


def test_a_truncated_gzip_keeps_what_came_before(tmp_path):
    data = gzip.compress("".join(f'{{"id": {n}, "text": "Item {n * n}."}}\n' for n in range(5000)).encode())
    (tmp_path / "a.jsonl.gz").write_bytes(data[: len(data) // 2])
    documents, (rejection,) = read(tmp_path / "a.jsonl.gz")
    assert 1000 < len(documents) == rejection.line - 1
    assert "stops short" in rejection.cause


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xml", "<settings/>", "not RSS or Atom"),
        ("a.doc", "Rain.", "save it as .docx"),
        ("a.pdf", "%PDF-1.4", "cannot be opened"),
        ("a.txt", " \n", "no text"),
        ("a.jsonl", "\n", "no text"),
        ("a.txt", "x" * MAX_CHARACTERS + " more", "limit"),
        ("a.txt", None, "no such file"),
    ],
    ids=["xml", "doc", "pdf", "empty", "no lines", "too long", "missing"],
)
def test_a_file_that_cannot_be_used_gets_one_message(tmp_path, name, content, cause):
    if content:
        (tmp_path / name).write_text(content)
    documents, (rejection,) = read([tmp_path / name, RECORDS[1]])
    assert cause in rejection.cause and len(documents) == 1


def test_folders_are_read_in_order_and_other_files_counted(tmp_path):
    write_lines(tmp_path / "b" / "2.jsonl", RECORDS[:1])
    (tmp_path / "b" / "1.txt").write_bytes(b"Rain fell.\r\n\r\nIt stopped.")
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"Snow fell."))
    (tmp_path / "notes.png").touch()
    (tmp_path / ".hidden.txt").write_text("Unseen.")
    reader = Reader(tmp_path)
    assert [(r.document.collection, r.document.id, r.document.text[:12]) for r in reader] == [
        (f"{tmp_path.name}/a.txt", "a.txt", "Snow fell."),
        ("b/1.txt", "1.txt", "Rain fell.\n\n"),
        ("b/2.jsonl", "a", "Café closes\n"),
    ]
    assert reader.ignored_files == 1


def test_an_empty_folder_is_rejected(tmp_path):
    assert "no documents" in read(tmp_path)[1][0].cause


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="needs /dev/fd")
@pytest.mark.parametrize(
    ("content", "text"), [(b'\n{"text": "Rain."}\n', "Rain."), (b"[Update] Rain.", "[Update] Rain.")]
)
def test_a_pipe_is_told_by_its_content(content, text):
    reading, writing = os.pipe()
    os.write(writing, content)
    os.close(writing)
    (document,), _ = read(f"/dev/fd/{reading}")
    os.close(reading)
    assert (document.collection, document.text) == ("unnamed", text)


def test_numeric_ids_are_their_digits():
    documents, _ = read([{"id": value, "text": "Rain."} for value in (0, 7.0, 10**30, " 8 ")])
    assert [document.id for document in documents] == ["0", "7", str(10**30), "8"]


def test_a_missing_id_comes_from_the_content_and_not_the_position():
    rain, snow = {"text": "Rain."}, {"text": "Snow.", "id": None}
    ids = [document.id for document in read([rain, snow])[0]]
    assert ids == [document.id for document in read([snow, rain])[0]][::-1] and ids[0] != ids[1]


def test_the_fingerprint_follows_the_content_only():
    def fingerprint(record, collection="c"):
        return next(iter(Reader(record, collection=collection))).fingerprint

    record = RECORDS[0]
    assert fingerprint(record) == fingerprint(dict(reversed(record.items())), "other")
    changes = [{"id": "z"}, {"date": "2011"}, {"title": "Z"}, {"text": "Z"}, {"topics": []}, {}]
    assert len({fingerprint(record | change) for change in changes}) == len(changes)


@given(st.text(), st.dictionaries(st.text(), st.text() | st.lists(st.text()) | st.floats() | st.integers()))
def test_the_fingerprint_is_that_of_the_canonical_json(text, fields):
    document, fingerprint = make_document(
        {f"_{key}": value for key, value in fields.items()} | {"text": f"A{text}"}, ""
    )
    said = canonical_json([None, None, None, document.text, document.fields])
    assert fingerprint == hashlib.blake2b(said.encode(), digest_size=16).hexdigest()


def test_python_values_become_json():
    record = {"text": "Rain.", "date": datetime.date(2010, 3, 12), "score": float("nan"), "tags": ("a\x1b",)}
    (document,), _ = read(record)
    assert (document.date, document.fields) == ("2010-03-12", {"score": None, "tags": ["a "]})
    assert "set" in read({"text": "Rain.", "tags": {1}})[1][0].cause


@given(st.text(st.characters() | st.characters(categories=["Cc", "Cs"])))
def test_cleaning_keeps_lengths_and_leaves_only_what_xml_can_hold(text):
    cleaned = clean_text(text)
    assert clean_text("." * 200 + text)[200:] == cleaned
    assert len(cleaned) == len(text)
    assert re.fullmatch("[\t\n\x20-\x7e\xa0-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]*", cleaned)
    assert all(new == old for new, old in zip(cleaned, text, strict=True) if old.isprintable())
