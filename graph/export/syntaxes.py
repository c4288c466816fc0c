"""Writes N-Quads in any RDF syntax, a chunk at a time. Only N-Quads and TriG keep the graphs' names."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

from pyoxigraph import Quad, RdfFormat, parse, serialize

from sequela.graph.export.jsonld import write_jsonld
from sequela.graph.export.rdfxml import write_rdfxml
from sequela.ontology.vocabulary import PREFIXES

SYNTAXES = {"trig": RdfFormat.TRIG, "ntriples": RdfFormat.N_TRIPLES, "turtle": RdfFormat.TURTLE}


def write_rdf(chunks: Iterable[bytes], stream: IO[bytes], format: str) -> int:
    """Returns how many triples the format had to leave out."""
    if format == "nquads":
        for chunk in chunks:
            stream.write(chunk)
    elif format == "rdfxml":
        return write_rdfxml(_quads(chunks), stream)
    elif format == "jsonld":
        write_jsonld(_quads(chunks), stream)
    else:
        statements = _quads(chunks) if format == "trig" else (quad.triple for quad in _quads(chunks))
        serialize(statements, stream, SYNTAXES[format], prefixes=PREFIXES)
    return 0


def _quads(chunks: Iterable[bytes]) -> Iterator[Quad]:
    # Lenient skips checking IRIs, which come from the store. Blank nodes keep their labels from chunk to chunk.
    return chain.from_iterable(parse(chunk, RdfFormat.N_QUADS, lenient=True) for chunk in chunks)
