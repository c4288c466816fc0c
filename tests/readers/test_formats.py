"""Each format, and the ways of packing them."""

import bz2
import gzip
import io
import json
import lzma
import sys
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sample_files import PAGE, SCAN, STORY, pdf, read, saved, tarred, warc, with_part, word, workbook, zipped
from sequela import Reader
from sequela.commands.options import INPUT_FORMATS
from sequela.extractors.readers.file_types import json_files
from sequela.extractors.readers.file_types.choice import FORMATS

RECORDS = [{"id": "1", "date": "2010-03-12", "text": "Rain fell."}, {"id": "2", "text": "Snow fell."}]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS).encode()
TEXT = "\n\n".join(["Flood hits valley", *STORY])
RSS = """<?xml version="1.0" encoding="ISO-8859-1"?><rss version="2.0"><channel><title>Courier</title><item>
<guid isPermaLink="false">a</guid><title>Flood hits valley</title><pubDate>Fri, 12 Mar 2010 23:30:00 -0500</pubDate>
<description>&lt;p&gt;{}&lt;/p&gt;&lt;script&gt;track()&lt;/script&gt;&lt;p&gt;{}&lt;/p&gt;</description></item>
</channel></rss>""".format(*STORY)
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>a</id><title>Flood hits valley</title>
<published>2010-03-12T23:30:00-05:00</published><updated>2011-01-01T00:00:00Z</updated><summary>Short.</summary>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>{}</p><p>{}</p></div></content></entry></feed>
""".format(*STORY)
REUTERS = """<!DOCTYPE lewis SYSTEM "lewis.dtd">
<REUTERS LEWISSPLIT="TRAIN" NEWID="7">
<DATE>12-MAR-1987 10:15:00.25&#5;x</DATE><TOPICS><D>rain</D></TOPICS><UNKNOWN>&#5;&#22;f01</UNKNOWN>
<TEXT>&#2;<TITLE>Flood hits valley</TITLE><BODY>{}

{}
 Reuter
&#3;</BODY></TEXT></REUTERS>
""".format(*STORY)
MARKDOWN = "---\nDate: 2010-03-12\n---\n# Flood *hits* valley\n\n{}\n\n```\ncode()\n```\n\n> {}\n".format(
    STORY[0].replace("forty houses", "[forty **houses**](https://example.org)"), STORY[1]
)


def mailbox():
    message = EmailMessage()
    message["Subject"], message["From"] = "Flood hits valley", "Zoë Reed <zoe@example.org>"
    message["Date"] = "Fri, 12 Mar 2010 23:30:00 -0500"
    words = f"{STORY[0]}\n\nOn Monday, Al wrote:\n> Any news?\n\n{STORY[1]}\n-- \nZoë"
    message.set_content(words, charset="latin-1", cte="quoted-printable")
    message.add_attachment("Not read.", filename="a.txt")
    return b"From zoe@example.org Fri Mar 12 23:30:00 2010\n" + bytes(message)


FILES = {
    "a.html": (lambda: PAGE, "1994-03-12"),
    "a.rss": (lambda: RSS.encode("latin-1"), "2010-03-12T23:30:00-05:00"),
    "a.xml": (lambda: ATOM, "2010-03-12T23:30:00-05:00"),
    "a.sgm": (lambda: REUTERS, "1987-03-12T10:15:00"),
    "a.mbox": (mailbox, "2010-03-12T23:30:00-05:00"),
    "a.docx": (lambda: word("Flood hits valley", STORY), None),
    "a.xlsx": (lambda: workbook(News=[["Headline", "Body"], ["Flood hits valley", "\n\n".join(STORY)]]), None),
    "a.warc.gz": (lambda: warc(("http://example.org/a", "200 OK", "text/html", PAGE.encode())), "1994-03-12"),
    "a.tsv": (lambda: 'Title\tText\nFlood hits valley\t"{}\n\n{}"\n'.format(*STORY), None),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_story_from_a_file_and_from_a_pipe(tmp_path, monkeypatch, name):
    make, date = FILES[name]
    path = saved(tmp_path / name, make())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    for source in (path, "-"):
        documents, rejections = read(source)
        assert ([(each.title, each.text, each.date) for each in documents], rejections) == (
            [("Flood hits valley", TEXT, date)],
            [],
        )


def test_markdown_loses_its_marks(tmp_path):
    (document,), _ = read(saved(tmp_path / "a.md", MARKDOWN))
    assert (document.id, document.text, document.date) == ("a.md", TEXT, "2010-03-12")
    assert read(saved(tmp_path / "a.dat", MARKDOWN), input_format="markdown")[0][0].text == TEXT


def test_the_commands_offer_every_format():
    assert tuple(INPUT_FORMATS.split()) == FORMATS


@pytest.mark.parametrize(
    "text", ["From the valley came news.\nRain: heavy.", "Send text, images and sound.", "<3 rain"]
)
def test_prose_with_no_name_is_text(tmp_path, text):
    assert [document.text for document in read(saved(tmp_path / "note", text))[0]] == [text]


def test_a_mailbox_is_parted_only_at_its_envelopes(tmp_path):
    second = b"\nFrom al Sat Mar 13 08:00:00 2010\nSubject: Rain\n\nFrom here it looks wet.\n>From there too.\n"
    first, second = read(saved(tmp_path / "a.mbox", mailbox() + second))[0]
    assert first.fields == {"author": "Zoë Reed"}
    assert read(saved(tmp_path / "a.eml", mailbox()))[0][0].text == TEXT
    assert second.text == "Rain\n\nFrom here it looks wet.\nFrom there too."


def test_a_web_archive_gives_only_its_articles(tmp_path):
    page = PAGE.replace('<meta charset="utf-8">', "").replace("mayor", "mayor of Łódź")
    data = warc(
        ("http://example.org/gone", "404 Not Found", "text/html", PAGE.encode()),
        ("http://example.org/a.png", "200 OK", "image/png", b"\x89PNG"),
        ("http://example.org/a", "200 OK", "text/html; charset=iso-8859-2", page.encode("iso-8859-2")),
    )
    (document,), rejections = read(saved(tmp_path / "a.warc.gz", data))
    assert document.fields["url"] == "http://example.org/a" and "Łódź" in document.text and not rejections
    documents, (rejection,) = read(saved(tmp_path / "a.warc", gzip.decompress(data)[:-200]))
    assert not documents and "stops short" in rejection.cause


def test_tracked_changes_are_accepted(tmp_path):
    def track(xml):
        changes = b"<w:del><w:r><w:delText>Snow</w:delText></w:r></w:del><w:ins><w:r><w:t>Rain</w:t></w:r></w:ins>"
        return xml.replace(b'<w:r><w:t xml:space="preserve"> fell', changes + b'<w:r><w:t xml:space="preserve"> fell')

    path = saved(tmp_path / "a.docx", with_part(word("Weather", [" fell."]), "word/document.xml", track))
    assert read(path)[0][0].text == "Weather\n\nRain fell."


def test_a_pdf_gives_paragraphs_without_running_heads(tmp_path):
    one, other = (
        STORY[0].replace("houses", "hou-\nses").replace(" for the", "\nfor the"),
        STORY[1].replace(" the river", "\nthe river"),
    )
    pages = [["Flood hits valley", *one.split("\n")], other.split("\n")[:1], other.split("\n")[1:]]
    data = pdf(*(["The Courier", *lines, f"Page {number}"] for number, lines in enumerate(pages, 1)))
    assert read(saved(tmp_path / "a.pdf", data))[0][0].text == f"The Courier\n\n{TEXT}"


def test_scans_are_reported(tmp_path):
    documents, (rejection,) = read(saved(tmp_path / "a.pdf", pdf(SCAN)))
    assert not documents and "OCR" in rejection.cause
    (document,), (rejection,) = read(saved(tmp_path / "a.pdf", pdf(STORY[:1], SCAN)))
    assert document.text == STORY[0] and "no text layer: 2;" in rejection.cause


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.html", "<html><body><script>write()</script></body></html>", "no article"),
        ("a.rss", RSS[:-150], "stops short"),
        ("a.docx", "Rain.", "cannot be opened"),
        ("a.xlsx", zipped({"xl/workbook.xml": "<"}), "cannot be opened"),
        ("a.zip", zipped({"a.jsonl": LINES})[:-30], "damaged or cut short"),
        ("a.zip", zipped({"a.png": "x"}), "no documents"),
        ("a.warc", "Rain fell on the town all day.\n", "not a WARC"),
        ("a.mbox", "Rain.", "not a mailbox"),
        ("a.sgm", REUTERS[:-12], "stops short"),
        ("a.md", "---\ntitle: [\n---\nRain.", "not valid YAML"),
        ("a.json", '[\n{"text": "Rain." "id": 1}]', "a.json:2: the JSON is not valid"),
        ("a.txt.xz", lzma.compress(b"Rain.")[:-20], "stops short"),
        ("picture", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_message(tmp_path, name, content, cause):
    documents, (rejection,) = read(saved(tmp_path / name, content))
    assert not documents and cause in str(rejection) and "\n" not in str(rejection)


def test_no_entity_is_resolved(tmp_path):
    secret = saved(tmp_path / "secret", "hunter2").as_uri()
    declared = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{secret}">]>'
    sources = [
        saved(tmp_path / "a.rss", RSS.replace("?>", "?>" + declared).replace("valley<", "&e;<")),
        saved(tmp_path / "a.html", PAGE.replace("<!DOCTYPE html>", declared).replace("mayor", "&e;")),
        saved(tmp_path / "a.sgm", declared + REUTERS.replace("mayor", "&e;")),
    ]
    leak = with_part(
        word("Flood", STORY),
        "word/document.xml",
        lambda xml: xml.replace(b"?>", b"?>" + declared.encode(), 1).replace(b"mayor", b"&e;"),
    )
    documents, rejections = read([*sources, saved(tmp_path / "a.docx", leak)])
    assert len(documents + rejections) == 4 and "hunter2" not in repr(documents + rejections)


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        json.dumps({"status": "ok", "tags": ["a"], "response": {"count": 2, "results": RECORDS}}),
        json.dumps({"title": "A feed", "items": RECORDS}, indent=1),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
        LINES,
    ],
    ids=["array", "indented", "wrapped", "titled", "in a row", "lines"],
)
def test_json_of_any_shape_gives_the_same_records(tmp_path, content):
    assert read(saved(tmp_path / "a.json", content), collection="c") == read(RECORDS, collection="c")


@given(st.lists(st.tuples(st.text(), st.floats(allow_nan=False) | st.integers()), min_size=1), st.integers(1, 40))
def test_json_is_the_same_wherever_a_block_ends(tmp_path, monkeypatch, values, block):
    monkeypatch.setattr(json_files, "_BLOCK", block)
    records = [{"id": id, "text": f"Rain {text}", "size": size} for id, (text, size) in enumerate(values)]
    path = saved(tmp_path / "a.json", json.dumps({"total": 123456789.25, "data": records}, indent=1))
    assert read(path, collection="c", any_language=True) == read(records, collection="c", any_language=True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl.bz2", bz2.compress(LINES)),
        ("a.jsonl.xz", lzma.compress(LINES)),
        ("a.zip", zipped({"wire/a.jsonl": LINES, "__MACOSX/wire/._a.jsonl": "x", "logo.png": "x"})),
        ("a.tgz", tarred({"../wire/a.jsonl.gz": gzip.compress(LINES)}, "w:gz")),
        ("a.tar.xz", tarred({"b.zip": zipped({"a.jsonl": LINES})}, "w:xz")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_packing_changes_nothing(tmp_path, name, content):
    assert read(saved(tmp_path / name, content), collection="c") == read(RECORDS, collection="c")


def test_a_folder_gives_its_documents_and_counts_the_rest(tmp_path):
    others = {"figures.csv": "year,rain\n2010,7", "settings.json": '{"title": "x"}', "README.md": "Hi", "a.xml": "<a/>"}
    for name, content in {
        **others,
        "a.html": PAGE,
        "a_files/ad.html": PAGE,
        "b.csv": "text\nRain.",
        "c.pdf": "",
    }.items():
        saved(tmp_path / name, content)
    reader = Reader(tmp_path)
    found = [(item.source.rpartition("/")[2], type(item).__name__) for item in reader]
    assert found == [("a.html", "Record"), ("b.csv", "Record"), ("c.pdf", "Rejection")]
    assert reader.ignored_files == len(others)
