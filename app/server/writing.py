"""Writes an answer whole, in a worker. Nothing is sent until it is known to be complete and well formed."""

import codecs
import csv
import io
from collections.abc import Iterable
from typing import Any, NamedTuple
from xml.parsers import expat

import pyoxigraph
from pyoxigraph import QueryBoolean, QueryResultsFormat, QuerySolutions, QueryTriples, RdfFormat, Triple

from sequela.commands.output import spreadsheet_cell
from sequela.queries.results import Result, query_errors
from sequela.server.errors import Refusal
from sequela.server.formats import GRAPHS, RESULTS, Wish, choose
from sequela.server.guard import Answer
from sequela.server.settings import MEGABYTE
from sequela.server.view import View


class Written(NamedTuple):
    body: bytes
    media_type: str
    suffix: str
    version: int
    """Of the store that it came from."""


class _Capped(io.BytesIO):
    """Oxigraph stops serialising when a write raises."""

    def __init__(self, megabytes: float) -> None:
        self._megabytes = megabytes

    def write(self, data: Any) -> int:
        if self.tell() + len(data) > self._megabytes * MEGABYTE:
            raise Refusal(507, f"the answer is over {self._megabytes:g} MB; use LIMIT, or raise --max-result")
        return super().write(data)


def write_answer(view: View, answer: Answer, wish: Wish) -> Written:
    if isinstance(answer, QueryTriples):
        return write_triples(view, answer, wish)
    format, media_type = choose(RESULTS, wish)
    assert isinstance(format.syntax, QueryResultsFormat)
    output = _Capped(view.settings.max_result)
    if wish.download and format.names[0] in ("csv", "tsv"):
        _write_spreadsheet(view, answer, output, format.names[0])
    else:
        with query_errors():
            answer.serialize(output, format.syntax)
    body = _sound_xml(output.getvalue()) if format.names[0] == "xml" else output.getvalue()
    return Written(body, media_type, format.names[0], view.snapshot.manifest.version)


def write_triples(view: View, triples: Iterable[Triple], wish: Wish) -> Written:
    format, media_type = choose(GRAPHS, wish)
    assert isinstance(format.syntax, RdfFormat)
    output = _Capped(view.settings.max_result)
    prefixes = view.snapshot.names.prefixes if format.syntax in (RdfFormat.TURTLE, RdfFormat.TRIG) else None
    try:
        with query_errors():
            pyoxigraph.serialize(triples, output, format.syntax, prefixes=prefixes)
    except (OSError, ValueError) as error:
        raise Refusal(406, f"this answer cannot be written as {media_type} ({error}); ask for Turtle") from None
    body = output.getvalue()
    if format.syntax == RdfFormat.RDF_XML:
        # A blank node's label must be an XML name, and Oxigraph's may begin with a digit. Text has no bare quote.
        body = _sound_xml(body.replace(b' rdf:nodeID="', b' rdf:nodeID="b'))
    return Written(body, media_type, format.names[0], view.snapshot.manifest.version)


def _sound_xml(body: bytes) -> bytes:
    """Oxigraph writes, without complaint, control characters and element names that XML does not allow."""
    body = body.replace(b"\r", b"&#13;")  # or the reader would make a line feed of it
    try:
        expat.ParserCreate(namespace_separator=" ").Parse(body, True)
    except expat.ExpatError:
        cause = "it has a control character, or a class or property whose IRI does not end in a name"
        raise Refusal(406, f"this answer cannot be written as XML, since {cause}; ask for JSON or Turtle") from None
    return body


def _write_spreadsheet(view: View, answer: QuerySolutions | QueryBoolean, output: _Capped, suffix: str) -> None:
    """As `sequela query` prints it. The standard formats would let a document's text become a formula."""
    result = Result(answer, view.snapshot)
    writer = csv.writer(codecs.getwriter("utf-8")(output), delimiter="," if suffix == "csv" else "\t")
    writer.writerow(result.columns)
    writer.writerows([spreadsheet_cell(value, suffix) for value in row.values()] for row in result)
