"""Saved web pages: the article, its title and the day it was published, without menus or comments."""

import warnings
from collections.abc import Iterator
from itertools import dropwhile

from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.readers.decoding import decode, decoding_error
from sequela.extractors.readers.file_types.markup import declared_encoding, parse_html
from sequela.extractors.readers.formats import File, Raw, filled
from sequela.extractors.readers.limits import MAX_MARKUP, read_whole

with warnings.catch_warnings(action="ignore"):  # It warns that it could not download through a SOCKS proxy.
    import trafilatura

_LABEL = 40
# A date in the running text is more often that of an event. By default htmldate refuses those before 1995 or after now.
_DATES = {"original_date": True, "extensive_search": False, "min_date": "1600-01-01", "max_date": "2200-01-01"}


def read(file: File) -> Iterator[Raw]:
    data = read_whole(file.stream, MAX_MARKUP, "the page")
    if data.strip():
        yield Raw(None, article(data, file.encoding), file.name or None)


def article(data: bytes, encoding: str | None, url: str | None = None, content_type: str = "") -> dict[str, object]:
    html = decode(data, encoding or declared_encoding(data, content_type))
    if error := decoding_error(html, encoding):
        raise error
    found = trafilatura.bare_extraction(
        parse_html(html),
        url=url,
        with_metadata=True,
        include_comments=False,
        include_tables=False,
        date_extraction_params=_DATES | {"url": url},
        prune_xpath=["//nav", "//figcaption"],
    )
    if not isinstance(found, trafilatura.settings.Document) or not found.text:
        raise NoArticle("no article was found in the page; if scripts write its text, save it from a browser")
    lines = list(filter(None, (" ".join(line.split()) for line in found.text.splitlines())))
    # Above the story stand its title again, and a list of its date, section and the like.
    story = dropwhile(lambda line: line == found.title or (line.startswith("- ") and len(line) < _LABEL), lines)
    text = "\n\n".join(line.removeprefix("- ") for line in story)
    return filled(title=found.title, date=found.date, text=text, url=url or found.url, site=found.sitename)


class NoArticle(RecordError):
    pass
