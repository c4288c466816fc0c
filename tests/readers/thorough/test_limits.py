"""Input past a limit is refused by a process that has little memory, and the next file is still read."""

import bz2
import gzip
import io
import json
import lzma
import subprocess
import sys
import tarfile

import pytest

from sample_files import PAGE, pdf, saved, tarred, warc, with_part, word, workbook, zipped

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS")

MB = 1 << 20
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (700 << 20, 700 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from sequela import Reader, Rejection, SequelaError
from sequela.extractors.readers.tables import read_table
for item in Reader([sys.argv[1], {"text": "Rain."}]):
    print(item.cause if isinstance(item, Rejection) else item.document.text[:20])
if ".csv" in sys.argv[1] or ".xlsx" in sys.argv[1]:
    try:
        list(read_table(sys.argv[1], {"text": "text"}))
    except SequelaError as error:
        print(error, file=sys.stderr)
    else:
        sys.exit("the table was read")
"""


def layered(times):
    data = b"Rain."
    for _ in range(times):
        data = gzip.compress(data)
    return data


def sparse_tar():
    member = tarfile.TarInfo("a.jsonl")
    member.pax_headers = {"GNU.sparse.map": "0,0", "GNU.sparse.size": str(1 << 40), "GNU.sparse.numblocks": "1"}
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w") as archive:
        archive.addfile(member)
    return data.getvalue()


def sheet(change):
    return with_part(workbook(A=[["text"], ["Rain."]]), "xl/worksheets/sheet1.xml", change)


def body(xml):
    return with_part(word("Rain", []), "word/document.xml", lambda part: part.replace(b"<w:body>", b"<w:body>" + xml))


FAR_CELL = b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
LAUGHS = '<!DOCTYPE rss [<!ENTITY a0 "ha">{}]><rss><channel><item><title>&a9;</title></item></channel></rss>'.format(
    "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(9))
)
ALIASES = "---\na0: &a0 [x]\n{}---\nRain.".format("".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)))
NESTED_MAIL = "From a Mon Jan 1 10:00:00 2020\n" + "Content-Type: message/rfc822\n\n" * 5000 + "Rain."

CASES = {
    "zeros.jsonl.gz": (lambda: gzip.compress(b"x" * 8 * MB) * 2000, "250 times"),
    "blank.jsonl.gz": (lambda: gzip.compress(b"\n" * 8 * MB) * 2000, "250 times"),
    "blank.csv.gz": (lambda: gzip.compress(b"text\n" + b"\n" * 8 * MB) * 2000, "250 times"),
    "spaces.json.bz2": (lambda: bz2.compress(b"[" + b" " * MB) + bz2.compress(b" " * MB) * 9000, "250 times"),
    "page.html.xz": (lambda: lzma.compress(b"x" * MB) * 9000, "250 times"),
    "many.zip": (lambda: zipped({f"{n}.jsonl": b"x" * 7 * MB for n in range(12)}), "250 times"),
    "inner.tgz": (lambda: tarred({"a.zip": zipped({"a.rss": b" " * 50 * MB})}, "w:gz"), "250 times"),
    "sparse.tar": (sparse_tar, "250 times"),
    "onion.txt.gz": (lambda: layered(50), "5 layers"),
    "line.jsonl": (lambda: b'{"text": "' + b"x" * 100 * MB, "8,000,000"),
    "line.csv": (lambda: b"text\n" + b"," * 100 * MB, "8,000,000"),
    "row.csv": (lambda: b"text\n" + b'"ab\n",' * 10 * MB, "8,000,000"),
    "record.json": (lambda: b'[{"text": [' + b"[]," * 30 * MB, "8,000,000"),
    "long.txt": (lambda: b"Rain. " * 10 * MB, "1,000,000"),
    "long.md": (lambda: b"*a " * 10 * MB, "1,000,000"),
    "deep.json": (lambda: "[" * MB, "too deep"),
    "objects.json": (lambda: '{"a":' * 3 * MB, "too deep"),
    "deep.jsonl": (lambda: json.dumps({"text": "Rain."})[:-1] + ', "a": ' + "[" * 900 + "]" * 900 + "}", "50 deep"),
    "deep.html": (lambda: "<div>" * 200_000 + PAGE, "250 deep"),
    "wide.html": (lambda: "<p>a" * 5 * MB, "500,000 tags"),
    "deep.rss": (lambda: "<rss><channel><item>" + "<a>" * 200_000, "250 deep"),
    "laughs.rss": (lambda: LAUGHS, "entities"),
    "laughs.md": (lambda: ALIASES, "alias"),
    "deep.mbox": (lambda: NESTED_MAIL, "too deep"),
    "big.warc.gz": (lambda: warc(("http://example.org/", "200 OK", "text/html", b"x" * 70 * MB)), "250 times"),
    "bomb.docx": (lambda: body(b"<w:p/>" * 10 * MB), "250 times"),
    "dense.docx": (lambda: body(b"<a/>" * 7 * MB), "split it"),
    "deep.docx": (lambda: body(b"<w:p>" * 9000 + b"</w:p>" * 9000), "depth"),
    "bomb.xlsx": (lambda: sheet(lambda xml: xml + b" " * 60 * MB), "250 times"),
    "sparse.xlsx": (lambda: sheet(lambda xml: xml.replace(b"</sheetData>", FAR_CELL)), "limit"),
    "bomb.pdf": (lambda: pdf(b"0 0 1 1 re f " * 5 * MB), "memory"),
}


@pytest.mark.parametrize("name", CASES)
def test_it_is_refused_under_a_memory_cap(tmp_path, name):
    make, cause = CASES[name]
    path = saved(tmp_path / name, make())
    done = subprocess.run([sys.executable, "-c", CAPPED, path], capture_output=True, text=True, timeout=300)
    path.unlink()
    assert done.returncode == 0, done.stderr
    *refusals, last = done.stdout.splitlines()
    assert last == "Rain." and cause in refusals[-1]
