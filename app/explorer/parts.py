"""What the IRI of an event, mention or sentence tells: its document, and its place there."""

from sequela.extractors.records import Span
from sequela.graph.names import Names


def document_of(part: str, names: Names) -> str:
    return names.prefixes["document"] + part.removeprefix(names.base).partition("/")[2].rpartition("/")[0]


def span_of(part: str, origin: int = 0) -> Span:
    start, _, end = part.rpartition("/")[2].partition("-")
    return Span(int(start) - origin, int(end) - origin)
