"""Tells a file's format from its name or, failing that, its first bytes."""

import re
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import PurePath

from sequela.extractors.readers import tables
from sequela.extractors.readers.decoding import decode
from sequela.extractors.readers.file_types.workbooks import is_workbook
from sequela.extractors.readers.formats import File, NotDocuments, Part, Raw
from sequela.extractors.readers.rows import LINES_TO_HEADER, find_header
from sequela.extractors.readers.unpacking import plain_name

ARCHIVE = "archive"

_READERS = {
    "jsonl": "file_types.json_files.read_lines",
    "json": "file_types.json_files.read",
    "table": "file_types.document_tables.read",
    "text": "formats.plain_text",
    "markdown": "file_types.markdown.read",
    "word": "file_types.word.read",
    "pdf": "file_types.pdf.read",
    "html": "file_types.pages.read",
    "feed": "file_types.feeds.read",
    "mbox": "file_types.mail.read_box",
    "email": "file_types.mail.read_one",
    "warc": "file_types.warc.read",
    "reuters": "file_types.reuters.read",
}
FORMATS = tuple(_READERS)

_SUFFIXES = {
    "jsonl": ".jsonl .ndjson",
    "json": ".json",
    "table": " ".join(tables.SUFFIXES),
    "text": ".txt",
    "markdown": ".md .markdown",
    "word": ".docx",
    "pdf": ".pdf",
    "html": ".html .htm .xhtml",
    "feed": ".rss .atom .xml",
    "mbox": ".mbox",
    "email": ".eml",
    "warc": ".warc .wet",
    "reuters": ".sgm .sgml",
    ARCHIVE: ".zip .tar .tgz .tbz2 .txz",
}
_BY_SUFFIX = {suffix: format for format, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_BY_BYTES = {
    "pdf": rb"%PDF-",
    "word": rb"(?=PK).*PK\x03\x04.{26}word/",
    ARCHIVE: rb"PK\x03\x04|.{257}ustar[ \0]",
    "warc": rb"WARC/\d",
}
_PROLOGUE = r"(?:\s|<\?[^>]*>|<!--(?>.*?-->))*+"
_BY_TEXT = {
    "json": r"\s*(?:\{|\[\s*\{)",
    "mbox": r"From \S[^\n]* \d\d?:\d\d[^\n]*\n[\w-]+: ",
    "reuters": r"\s*<(?:!DOCTYPE lewis|REUTERS )",
    "feed": rf"{_PROLOGUE}<(?:!DOCTYPE )?(?:rss|feed|rdf:RDF)\b",
    "html": rf"{_PROLOGUE}<(?i:(?:!DOCTYPE )?html|head|body)\b",
}


def by_name(name: str) -> str | None:
    return _BY_SUFFIX.get(_suffix(name))


def choose(file: File, given: str | None) -> str:
    """The user's choice holds for what is inside an archive, not for the archive."""
    named, head = by_name(file.name), file.stream.peek()
    if named == ARCHIVE or (named and not given):
        return named
    found = next((format for format, start in _BY_BYTES.items() if re.match(start, head, re.DOTALL)), None)
    if found == ARCHIVE and is_workbook(head):
        found = "table"
    if given or found:
        return ARCHIVE if found == ARCHIVE else given or str(found)
    text = head.decode(file.encoding, "ignore").removeprefix("\ufeff") if file.encoding else decode(head)
    if found := next((format for format, start in _BY_TEXT.items() if re.match(start, text, re.DOTALL)), None):
        return found
    if _has_header(text, file) or (is_workbook(head) and not _suffix(file.name)):
        return "table"
    if suffix := _suffix(file.name):
        way_out = "save it as .docx" if suffix in (".doc", ".rtf", ".odt") else "convert it, or give --input-format"
        raise NotDocuments(f"{suffix} files cannot be read; {way_out}")
    if text.count("\0") > 1:
        raise NotDocuments("it is not text, nor of a format that can be read; convert it")
    return "text"


def reader_of(format: str) -> Callable[[File], Iterator[Raw | Part]]:
    module, _, function = _READERS[format].rpartition(".")
    return getattr(import_module(f"sequela.extractors.readers.{module}"), function)  # type: ignore[no-any-return]


def _suffix(name: str) -> str:
    return PurePath(plain_name(name).lower()).suffix


def _has_header(text: str, file: File) -> bool:
    """Prose may list "text, images and sound", so the line must name an id, a date or a title too."""
    lines, columns = text.splitlines()[:LINES_TO_HEADER], file.field_map.columns
    header = find_header(lines, {*columns("text"), *columns("title")})
    line = lines[header.above : header.above + 1] if header else []
    return sum(find_header(line, set(columns(field))) is not None for field in ("id", "date", "title", "text")) > 1
