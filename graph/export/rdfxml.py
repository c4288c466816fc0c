"""Writes RDF/XML. Oxigraph's own writer loses carriage returns, and writes what XML forbids without complaint."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import IO

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from sequela.graph.export.triples import ExportError
from sequela.graph.export.vocabulary import Terms
from sequela.ontology.vocabulary import FIELD, PREFIXES, RDF, XSD

_PREFIX_OF = {namespace: prefix for prefix, namespace in PREFIXES.items()}
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;"})
_TO_ESCAPE = re.compile('[&<>"\r]')
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Letters that both the fourth and the fifth edition of XML allow in names; expat follows the fourth.
_LETTERS = "A-Za-z_À-ÖØ-öø-ıΑ-ΡΣ-ώА-яぁ-んァ-ヺ一-龥가-힣"
_NAME_AT_END = re.compile(rf"[{_LETTERS}][{_LETTERS}0-9.-]*$")
_SYNTAX = Terms(RDF).each("RDF ID about parseType resource nodeID datatype Description li")
_WAY_OUT = "export another format, such as Turtle"


def write_rdfxml(quads: Iterable[Quad], stream: IO[bytes]) -> int:
    """Returns how many triples it left out: those of a field such as "2020", whose values are in sq:fields too."""
    namespaces = "".join(f'\n    xmlns:{prefix}="{iri}"' for prefix, iri in PREFIXES.items())
    stream.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<rdf:RDF{namespaces}>\n'.encode())
    left_out = 0
    for subject, group in groupby(quads, attrgetter("subject")):
        lines = [f"  <rdf:Description {_reference('about', subject)}>\n"]
        for _, predicate, value, _ in group:
            if element := _element(predicate.value):
                lines.append(_property(*element, value))
            else:
                left_out += 1
        text = "".join(lines) + "  </rdf:Description>\n"
        if found := _FORBIDDEN.search(text):
            raise ExportError(f"{subject} has the character U+{ord(found[0]):04X}, which XML forbids; {_WAY_OUT}")
        stream.write(text.encode())
    stream.write(b"</rdf:RDF>\n")
    return left_out


def _property(name: str, declaration: str, value: object) -> str:
    if not isinstance(value, Literal):
        return f"    <{name}{declaration} {_reference('resource', value)}/>\n"
    if value.language:
        declaration += f' xml:lang="{value.language}"'
    elif value.datatype.value != XSD.string:
        declaration += f' rdf:datatype="{_escaped(value.datatype.value)}"'
    return f"    <{name}{declaration}>{_escaped(value.value)}</{name}>\n"


def _reference(attribute: str, term: object) -> str:
    if isinstance(term, NamedNode):
        return f'rdf:{attribute}="{_escaped(term.value)}"'
    assert isinstance(term, BlankNode)
    return f'rdf:nodeID="b{term.value}"'  # a label may begin with a digit, and an XML name may not


@lru_cache(maxsize=4096)
def _element(iri: str) -> tuple[str, str] | None:
    """Its name, and the declaration of its namespace if that is none of ours."""
    found = _NAME_AT_END.search(iri)
    if found is None or f"<{iri}>" in _SYNTAX:
        if iri in FIELD:
            return None
        raise ExportError(f"RDF/XML cannot write the property <{iri}>, which ends in no XML name; {_WAY_OUT}")
    namespace = iri[: found.start()]
    if namespace in _PREFIX_OF:
        return f"{_PREFIX_OF[namespace]}:{found[0]}", ""
    return f"ns:{found[0]}", f' xmlns:ns="{_escaped(namespace)}"'


def _escaped(text: str) -> str:
    return text.translate(_ESCAPES) if _TO_ESCAPE.search(text) else text
