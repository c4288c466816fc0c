"""The SGML of the collection Reuters-21578."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from sequela.extractors.readers.cleaning import RecordError, clean_text
from sequela.extractors.readers.decoding import decoding_error
from sequela.extractors.readers.file_types.markup import check_tags
from sequela.extractors.readers.formats import File, NotDocuments, Raw, filled
from sequela.extractors.readers.limits import MAX_LINE
from sequela.extractors.readers.rows import bounded_lines

_LISTS = ("topics", "places", "people", "orgs", "exchanges", "companies")
_CONTROL = re.compile(r"&#(?:[0-8]|1[124-9]|2\d|3[01]|127);")  # the wire's own marks, which XML forbids
_DATE = re.compile(r"\d\d?-[A-Za-z]{3}-\d{4}(?: +\d\d:\d\d:\d\d)?")  # A few are followed by noise.
_SIGN_OFF = re.compile(r"\n\s*reuters?\s*$", re.IGNORECASE)


def read(file: File) -> Iterator[Raw]:
    start, lines, size = 0, list[str](), 0
    for number, line in enumerate(bounded_lines(file.text()), 1):
        if line.lstrip().startswith("<REUTERS"):
            if lines:
                yield Raw(start, RecordError("the story has no </REUTERS>; mend it"))
            start, lines, size = number, [], 0
        elif not lines:
            continue
        lines.append(line)
        if (size := size + len(line)) > MAX_LINE:
            raise RecordError(f"a story is past the limit of {MAX_LINE:,} characters; split it")
        if "</REUTERS>" in line:
            story, lines = "".join(lines), []
            yield Raw(start, decoding_error(story, file.encoding) or _record(story))
    if lines:
        raise RecordError("the last story stops short; fetch the file again")
    if not start:
        raise NotDocuments("it has no <REUTERS> stories; convert other SGML to JSON Lines or CSV")


def _record(story: str) -> dict[str, object] | RecordError:
    check_tags(story.count("<"))
    try:
        root = etree.fromstring(clean_text(_CONTROL.sub("", story)), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        return RecordError(f"the story's tags are not well formed ({error.msg}); mend it")
    date = _DATE.search(root.findtext("DATE", ""))
    # A story that the collection's makers could not part has its words directly in TEXT.
    body = root.findtext("TEXT/BODY") or root.findtext("TEXT[@TYPE='UNPROC']", "")
    return filled(
        id=root.get("NEWID"),
        date=date[0] if date else None,
        title=_line(root, "TITLE"),
        text=_SIGN_OFF.sub("", body).strip(),
        dateline=_line(root, "DATELINE").rstrip(" -"),
        author=_line(root, "AUTHOR"),
        split=root.get("LEWISSPLIT"),
        **{name: [item.text for item in root.iterfind(f"{name.upper()}/D")] for name in _LISTS},
    )


def _line(root: Any, tag: str) -> str:
    return " ".join(root.findtext(f"TEXT/{tag}", "").split())
