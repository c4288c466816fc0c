"""Word documents, as they read with every tracked change accepted. Headers, footers and comments are left out."""

import io
from collections.abc import Iterator
from typing import Any

from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.readers.contained import parse_contained
from sequela.extractors.readers.formats import File, Raw, filled
from sequela.extractors.readers.limits import MAX_CHARACTERS

# A text box is written twice, the second time for old programs.
_UNSEEN = "//w:del | //w:moveFrom | //*[local-name() = 'Fallback']"
_TITLE_STYLES = ("Title", "Heading 1")


def read(file: File) -> Iterator[Raw]:
    yield Raw(None, parse_contained(_parse, file.stream, "the Word file"), file.name or None)


def _parse(data: bytes) -> dict[str, object]:
    import docx
    from docx.oxml.ns import qn
    from docx.text.paragraph import Paragraph

    document: Any = docx.Document(io.BytesIO(data))
    for element in document.element.xpath(_UNSEEN):
        element.getparent().remove(element)
    # Paragraph.text misses the runs of tracked insertions and of fields.
    runs: dict[Any, list[str]] = {}
    for run in document.element.body.iter(qn("w:r")):
        runs.setdefault(next(run.iterancestors(qn("w:p")), None), []).append(run.text)
    texts = {element: text for element, parts in runs.items() if (text := "".join(parts).strip())}
    if not texts:
        raise RecordError("there is no text in it; if it holds scans, run OCR on them first")
    first = next(iter(texts))
    style = Paragraph(first, document).style
    title = texts.pop(first) if style is not None and style.name in _TITLE_STYLES else None
    return filled(title=title, text="\n\n".join(texts.values())[: MAX_CHARACTERS + 1])
