"""Writes the ontology's triples as Turtle or RDF/XML."""

from collections.abc import Sequence
from typing import Literal
from xml.parsers import expat

from pyoxigraph import RdfFormat, Triple, serialize

from sequela.ontology.errors import SequelaError
from sequela.ontology.owl.index import ALL_PREFIXES, Value, shown

Syntax = Literal["turtle", "rdfxml"]


def serialised(triples: Sequence[Triple], syntax: Syntax) -> bytes:
    if syntax == "turtle":
        return serialize(triples, format=RdfFormat.TURTLE, prefixes=ALL_PREFIXES) or b""
    if data := _as_xml(triples):
        return data
    subject, predicate, _ = next(triple for triple in triples if not _as_xml([triple]))
    terms: tuple[Value, Value] = subject, predicate
    raise SequelaError(
        f"RDF/XML cannot hold the {shown(terms[1])} of {shown(terms[0])}, which has a control character or a "
        "property whose name begins with a digit; mend it, or export Turtle"
    )


def _as_xml(triples: Sequence[Triple]) -> bytes | None:
    """Oxigraph writes ill-formed XML without complaint, and leaves carriage returns for the reader to lose."""
    data = (serialize(triples, format=RdfFormat.RDF_XML, prefixes=ALL_PREFIXES) or b"").replace(b"\r", b"&#13;")
    try:
        expat.ParserCreate(namespace_separator=" ").Parse(data, True)
    except expat.ExpatError:
        return None
    return data + b"\n"
