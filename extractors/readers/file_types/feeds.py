"""RSS and Atom: a document for each entry, from the text that the feed itself holds."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any
from xml.sax import SAXParseException

import feedparser

from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.readers.dates import read_date
from sequela.extractors.readers.decoding import decode, decoding_error
from sequela.extractors.readers.file_types.markup import TOO_DEEP, check_tags, declared_encoding, text_of
from sequela.extractors.readers.formats import File, NotDocuments, Raw, filled
from sequela.extractors.readers.limits import MAX_DEPTH, MAX_MARKUP, read_whole

_FEED = re.compile(r"<(?:\w+:)?(?:rss|feed|channel)[\s>]")
_END = re.compile(r"</(?:\w+:)?(?:rss|feed|RDF)\s*>")


def read(file: File) -> Iterator[Raw]:
    data = read_whole(file.stream, MAX_MARKUP, "the feed")
    text = decode(data, file.encoding or declared_encoding(data)).lstrip()
    if not _FEED.search(text[:20_000]):
        raise NotDocuments("it is not RSS or Atom; convert other XML to JSON Lines or CSV")
    if error := decoding_error(text, file.encoding):
        raise error
    if "<!ENTITY" in text[:20_000]:
        raise RecordError("the feed declares entities, which are never expanded; remove its DOCTYPE")
    check_tags(text.count("<"))
    data = text.encode()
    _check_depth(data)
    # Given a string rather than a stream, feedparser would take it for an address to fetch.
    feed = feedparser.parse(
        io.BytesIO(data),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        resolve_relative_uris=False,
        sanitize_html=False,
    )
    is_cut = isinstance(feed.get("bozo_exception"), SAXParseException) and not _END.search(text[-2000:])
    entries = feed.entries[:-1] if is_cut else feed.entries
    for number, entry in enumerate(entries, 1):
        try:
            yield Raw(number, _record(entry, feed.feed.get("title")))
        except RecordError as error:
            yield Raw(number, error)
    if is_cut:
        raise RecordError("the feed stops short, so the rest is missing; fetch it again")


def _check_depth(data: bytes) -> None:
    from lxml import etree

    depth = 0
    walk = etree.iterparse(io.BytesIO(data), ("start", "end"), recover=True, resolve_entities=False, huge_tree=True)
    with suppress(etree.XMLSyntaxError):  # feedparser makes what it can of a broken feed
        for event, element in walk:
            if (depth := depth + (1 if event == "start" else -1)) > MAX_DEPTH:
                raise RecordError(TOO_DEEP)
            element.clear()


def _record(entry: Any, site: str | None) -> dict[str, object]:
    bodies = [_text(body) for body in (*entry.get("content", ()), entry.get("summary_detail"))]
    return filled(
        id=entry.get("id") or entry.get("link"),
        date=_date(entry),
        title=" ".join(_text(entry.get("title_detail")).split()),
        text=max(bodies, key=len),
        url=entry.get("link"),
        author=entry.get("author"),
        topics=[tag.term for tag in entry.get("tags", ()) if tag.get("term")],
        site=site,
    )


def _text(body: Any) -> str:
    if not body:
        return ""
    return text_of(body.value) if "html" in body.type else str(body.value).strip()


def _date(entry: Any) -> str | None:
    """As written if possible, since feedparser turns it to UTC, which may be another day."""
    name = next((name for name in ("published", "updated", "created") if dict.get(entry, name)), None)
    if name is None:
        return None
    try:
        return read_date(entry[name])
    except RecordError:
        moment = entry.get(f"{name}_parsed") if "/" not in entry[name] else None
        return datetime(*moment[:5]).replace(tzinfo=UTC).isoformat() if moment else str(entry[name])
