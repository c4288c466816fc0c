"""PDF with a text layer. Lines are joined into paragraphs, and scanned pages are reported."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.readers.contained import parse_contained
from sequela.extractors.readers.formats import File, Raw
from sequela.extractors.readers.limits import MAX_CHARACTERS

_OCR = "run OCR on it first, as `ocrmypdf` does"
_STAMP = 100
"""A scan may bear this many characters of real text, such as a page number or an archive's stamp."""
_SOFT_HYPHEN = re.compile("[\x02\ufffe\xad](?:\r\n)?")  # PDFium's marks for a word that a line's end broke
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_ITEM = re.compile(r"[•▪◦–] |\d{1,2}(?:\.\d{1,2})*\.? [A-Z]")
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")


def read(file: File) -> Iterator[Raw]:
    text, scanned = parse_contained(_parse, file.stream, "the PDF")
    yield Raw(None, {"text": text}, file.name or None)
    if scanned:
        pages = ", ".join(map(str, scanned[:10])) + (" and more" if scanned[10:] else "")
        raise RecordError(f"the rest was read, but these pages are scans with no text layer: {pages}; {_OCR}")


def _parse(data: bytes) -> tuple[str, list[int]]:
    import pypdfium2

    pages, scanned, size = [], [], 0
    with closing(pypdfium2.PdfDocument(data)) as document:
        for number, page in enumerate(document, 1):
            text = _SOFT_HYPHEN.sub("", page.get_textpage().get_text_range()).translate(_LIGATURES)
            if len(text.strip()) < _STAMP and _is_picture(page):
                scanned.append(number)
            else:
                pages.append(list(filter(None, map(str.strip, text.splitlines()))))
            page.close()
            if (size := size + len(text)) > 2 * MAX_CHARACTERS:  # It will be rejected for its length.
                break
    text = _paragraphs(_without_margins(pages))
    if not text:
        raise RecordError(f"the PDF has no text layer, as in a scan; {_OCR}")
    if 10 * len(_UNMAPPED.findall(text)) > len(text):
        raise RecordError(f"the PDF's fonts do not say which letters they show; {_OCR}")
    return text, scanned


def _is_picture(page: Any) -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    boxes = (image.get_bounds() for image in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(2 * area > page.get_width() * page.get_height())


def _without_margins(pages: list[list[str]]) -> list[str]:
    """The lines, less page numbers and whatever heads or ends most pages. The very first may be the title."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line)

    edges = Counter(form for lines in pages for form in set(map(shape, lines[:1] + lines[-1:])))
    running = {"0", *(form for form, times in edges.items() if times > max(2, len(pages) / 3))}
    return [
        line
        for number, lines in enumerate(pages)
        for at, line in enumerate(lines)
        if 0 < at < len(lines) - 1 or len(lines) == 1 or number == at == 0 or shape(line) not in running
    ]


def _paragraphs(lines: list[str]) -> str:
    """A line that stops well short of its neighbours ends a paragraph or is a heading."""
    parts = []
    for at, line in enumerate(lines):
        full = max(map(len, lines[max(0, at - 2) : at + 3]))
        following = "".join(lines[at + 1 : at + 2])
        is_before_item = line.endswith((".", ":")) and _ITEM.match(following)
        goes_on = following[:1].islower() or (len(line) > 0.75 * full and not is_before_item)
        parts += [line, " " if goes_on else "\n\n"]
    return "".join(parts).strip()
