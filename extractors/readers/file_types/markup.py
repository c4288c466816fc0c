"""Parses HTML within the limits, and turns it into paragraphs of text."""

import codecs
import re
from contextlib import suppress
from typing import Any

from sequela.extractors.readers.cleaning import RecordError, clean_text
from sequela.extractors.readers.decoding import decode, decoding_error, encoding_of
from sequela.extractors.readers.limits import MAX_DEPTH, MAX_TAGS

_BLOCKS = "p div li tr h1 h2 h3 h4 h5 h6 blockquote pre section article header footer dt dd ul ol table hr".split()  # noqa: SIM905
_UNSEEN = ("script", "style", "head", "figure", "figcaption", "noscript", "template", "svg")
# Control characters that cleaning has removed from the text.
_PARAGRAPH, _LINE = "\x85", "\x86"
_CHARSET = re.compile(rb"""(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_SPACE = re.compile(r"[ \t\r\n]+")
TOO_DEEP = f"its elements are nested more than the limit of {MAX_DEPTH} deep; save it as text"


def check_tags(count: int) -> None:
    if count > MAX_TAGS:
        raise RecordError(f"it has more than the limit of {MAX_TAGS:,} tags; split it")


def parse_html(html: str) -> Any:
    """The root element. libxml2's HTML parser fetches nothing, and knows only HTML's own entities."""
    from lxml import html as parsing

    check_tags(html.count("<"))
    parser = parsing.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = parsing.etree.fromstring(f"{clean_text(html)}<p>".encode(), parser)
    if root is None:
        return parsing.Element("html")
    depth = 0
    for event, _ in parsing.etree.iterwalk(root, events=("start", "end")):
        if (depth := depth + (1 if event == "start" else -1)) > MAX_DEPTH:
            raise RecordError(TOO_DEEP)
    return root


def text_of(html: str) -> str:
    """All the words of a fragment, with a blank line between its blocks."""
    from lxml import etree

    parts = []
    walk = etree.iterwalk(parse_html(f"<div>{html}"), events=("start", "end"))
    for event, element in walk:
        if element.tag in _BLOCKS:
            parts.append(_PARAGRAPH)
        if event == "end":
            parts += [{"br": _LINE, "td": " ", "th": " "}.get(element.tag, ""), element.tail or ""]
        elif element.tag in _UNSEEN:
            walk.skip_subtree()
        else:
            parts.append(element.text or "")
    lines = (line.strip() for line in _SPACE.sub(" ", "".join(parts)).replace(_PARAGRAPH, _LINE * 2).split(_LINE))
    return re.sub("\n{3,}", "\n\n", "\n".join(lines)).strip()


def declared_encoding(data: bytes, content_type: str = "") -> str:
    """What a file declares counts only if its bytes are not Unicode, since saving it often changes the bytes alone."""
    found = encoding_of(data)
    is_unicode = found.lower().startswith("utf") and not decoding_error(decode(data, found))
    if not is_unicode and (declared := _CHARSET.search(content_type.encode() + b" " + data[:4096])):
        with suppress(LookupError):
            name = codecs.lookup(declared[1].decode()).name
            b"".decode(name)  # Some codecs are not for text.
            if not name.startswith("utf"):
                return "cp1252" if name in ("ascii", "iso8859-1") else name  # as browsers read them
    return found
