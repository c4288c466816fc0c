"""Writes flat JSON-LD, a node to a line, under an inline context. Oxigraph's own writer does not use a context."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import IO

import orjson
from pyoxigraph import Literal, NamedNode, Quad

from sequela.ontology.vocabulary import PREFIXES, RDF, XSD

_PREFIX_OF = {namespace: prefix for prefix, namespace in PREFIXES.items()}
_NAMESPACE = re.compile(f"(?:{'|'.join(map(re.escape, _PREFIX_OF))})(?!//)")
_LIKE_A_PREFIX = re.compile(f"(?:{'|'.join(PREFIXES)}):")


class _Misread(Exception):
    """The IRI, such as geo:51.2,-1.8, begins like one of the context's prefixes."""


def write_jsonld(quads: Iterable[Quad], stream: IO[bytes]) -> None:
    stream.write(b'{"@context":' + orjson.dumps(PREFIXES, option=orjson.OPT_INDENT_2) + b',\n"@graph":[')
    for number, (_, group) in enumerate(groupby(quads, attrgetter("subject"))):
        about = list(group)
        try:
            node = _node(about, _compact)
        except _Misread:
            node = {"@context": None, **_node(about, str)}
        stream.write((b",\n" if number else b"\n") + orjson.dumps(node))
    stream.write(b"\n]}\n")


def _node(quads: list[Quad], shorten: Callable[[str], str]) -> dict[str, object]:
    def name(term: object) -> str:
        return shorten(term.value) if isinstance(term, NamedNode) else str(term)

    values: dict[str, list[object]] = {}
    for _, predicate, term, _ in quads:
        key, value = name(predicate), object()
        if not isinstance(term, Literal):
            key, value = ("@type", name(term)) if predicate.value == RDF.type else (key, {"@id": name(term)})
        elif term.language:
            value = {"@value": term.value, "@language": term.language}
        elif term.datatype.value == XSD.string:
            value = term.value
        else:  # as a JSON number, a decimal would come back a double
            value = {"@value": term.value, "@type": name(term.datatype)}
        values.setdefault(key, []).append(value)
    return {"@id": name(quads[0].subject)} | {key: each[0] if len(each) == 1 else each for key, each in values.items()}


@lru_cache(maxsize=4096)
def _compact(iri: str) -> str:
    if found := _NAMESPACE.match(iri):
        return f"{_PREFIX_OF[found[0]]}:{iri[found.end() :]}"
    if _LIKE_A_PREFIX.match(iri):
        raise _Misread
    return iri
