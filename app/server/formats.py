"""The formats of answers, and the choice among them."""

import re
from functools import lru_cache
from typing import NamedTuple

from pyoxigraph import QueryResultsFormat, RdfFormat

from sequela.server.errors import Refusal


class Format(NamedTuple):
    names: tuple[str, ...]
    """What `format=` may call it. The first is the suffix of its files."""
    media_types: tuple[str, ...]
    """The registered one first."""
    syntax: QueryResultsFormat | RdfFormat | None


RESULTS = (
    Format(("json", "srj"), ("application/sparql-results+json", "application/json"), QueryResultsFormat.JSON),
    Format(("xml", "srx"), ("application/sparql-results+xml", "application/xml", "text/xml"), QueryResultsFormat.XML),
    Format(("csv",), ("text/csv",), QueryResultsFormat.CSV),
    Format(("tsv",), ("text/tab-separated-values",), QueryResultsFormat.TSV),
)
GRAPHS = (
    Format(("ttl", "turtle"), ("text/turtle", "application/x-turtle", "application/turtle"), RdfFormat.TURTLE),
    Format(("nt", "ntriples"), ("application/n-triples", "text/plain"), RdfFormat.N_TRIPLES),
    Format(("jsonld", "json-ld", "json"), ("application/ld+json", "application/json"), RdfFormat.JSON_LD),
    Format(("rdf", "xml"), ("application/rdf+xml", "application/xml", "text/xml"), RdfFormat.RDF_XML),
    Format(("nq", "nquads"), ("application/n-quads",), RdfFormat.N_QUADS),
    Format(("trig",), ("application/trig",), RdfFormat.TRIG),
    Format(("n3",), ("text/n3",), RdfFormat.TURTLE),  # all Turtle is N3
)
HTML = Format(("html",), ("text/html", "application/xhtml+xml"), None)

_QUALITY = re.compile(r";\s*q\s*=\s*([01](?:\.\d*)?|\.\d+)")
_MOST_RANGES = 100


class Wish(NamedTuple):
    """What a request says about the answer's format."""

    accept: str = ""
    name: str = ""
    download: bool = False


@lru_cache(maxsize=64)
def choose(offered: tuple[Format, ...], wish: Wish) -> tuple[Format, str]:
    """A format and its media type. A name comes before the Accept header, and is passed over if it is none of ours."""
    if wish.name:
        for each in offered:
            if wish.name in each.names or wish.name in each.media_types:
                return each, each.media_types[0]
    ranges = _ranges(wish.accept)
    best, chosen = (0.0, 0, False), None
    for each in offered:
        for media_type in each.media_types:
            registered = media_type == each.media_types[0]
            # The most exact range that covers a type gives its quality. Other names for a format must be asked for.
            covering = (media_type, media_type.partition("/")[0] + "/*", "*/*") if registered else (media_type,)
            rank = next(((ranges[key], -n, registered) for n, key in enumerate(covering) if key in ranges), None)
            if rank and rank[0] > 0 and rank > best:
                best, chosen = rank, (each, media_type)
    if chosen is None:
        types = ", ".join(each.media_types[0] for each in offered)
        raise Refusal(406, f"this answer has no format that the Accept header allows; ask for one of {types}")
    return chosen


def wants_page(wish: Wish) -> bool:
    """Whether it prefers HTML to data, as a browser does."""
    try:
        return choose((*GRAPHS, *RESULTS, HTML), wish)[0] is HTML
    except Refusal:
        return False


def _ranges(accept: str) -> dict[str, float]:
    ranges: dict[str, float] = {}
    for written in (accept.strip() or "*/*").lower().split(",")[:_MOST_RANGES]:
        quality = _QUALITY.search(written)
        ranges.setdefault(written.partition(";")[0].strip(), float(quality[1]) if quality else 1.0)
    return ranges
