"""Small files of each format, built from our own words, and a way to read them."""

import io
import tarfile
import zipfile
import zlib

from sequela import Reader, Rejection

STORY = [
    "A flood destroyed forty houses in the valley on Monday, and the café by the bridge was closed for the week.",
    "The mayor said that nobody was hurt, and promised to repair the river wall before the winter came.",
]
PAGE = f"""<!DOCTYPE html><html><head><meta charset="utf-8"><title>Flood hits valley - The Courier</title>
<meta property="article:published_time" content="1994-03-12T08:00:00Z"></head><body>
<nav><ul><li><a href="/">Home</a></li><li><a href="/sport">Sport</a></li></ul></nav>
<article><h1>Flood hits valley</h1><p>{STORY[0]}</p><p>{STORY[1]}</p></article>
<footer><a href="/join">Subscribe today</a></footer></body></html>"""


def read(sources, **options):
    items = list(Reader(sources, **options))
    rejections = [item for item in items if isinstance(item, Rejection)]
    return [item.document for item in items if not isinstance(item, Rejection)], rejections


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def with_part(package, name, change):
    """A Word file or workbook with one of its parts rewritten."""
    archive = zipfile.ZipFile(io.BytesIO(package))
    parts = {each: archive.read(each) for each in archive.namelist()}
    return zipped(parts | {name: change(parts[name])})


def tarred(files, mode="w"):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode=mode) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


def workbook(**sheets):
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def word(title, paragraphs):
    import docx

    document = docx.Document()
    document.add_heading(title, 0)
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(data := io.BytesIO())
    return data.getvalue()


SCAN = b"q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def pdf(*pages):
    """A page is its lines, or the operators that draw it."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>".encode()]
    for page in pages:
        if not isinstance(page, bytes):
            page = ("BT /F 10 Tf 12 TL 40 750 Td " + "".join(f"({line})' " for line in page) + "ET").encode("cp1252")
        about = f"/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R/Resources<</Font<</F {font}>>>>"
        content = zlib.compress(page)
        objects.append(f"<</Type/Page/Parent 2 0 R{about}>>".encode())
        objects.append(b"<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream" % (len(content), content))
    data, table = b"%PDF-1.4\n", b""
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    size = len(objects) + 1
    end = b"xref\n0 %d\n0000000000 65535 f \n%btrailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF"
    return data + end % (size, table, size, len(data))


def warc(*captures):
    """Each capture is an address, a status, a content type and the bytes."""
    from warcio.statusandheaders import StatusAndHeaders
    from warcio.warcwriter import WARCWriter

    writer = WARCWriter(data := io.BytesIO(), gzip=True)
    for address, status, kind, body in captures:
        headers = StatusAndHeaders(status, [("Content-Type", kind)], protocol="HTTP/1.1")
        record = writer.create_warc_record(address, "response", io.BytesIO(body), len(body), http_headers=headers)
        writer.write_record(record)
    return data.getvalue()
