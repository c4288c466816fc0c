"""Values in N-Triples syntax, which SPARQL shares. All text reaches the store and its queries through here."""

from decimal import Decimal
from functools import lru_cache

from pyoxigraph import Literal, NamedNode

from sequela.ontology.vocabulary import XSD

_INTEGER, _DECIMAL, _DOUBLE = (f"^^<{datatype}>" for datatype in (XSD.integer, XSD.decimal, XSD.double))
# Oxigraph computes with 64-bit integers and with decimals of 18 places.
_LARGEST, _SMALLEST, _MOST_PLACES = 10**18, 1e-9, 18

SPARQL_DATA = r"""
      "{3}(?:[^\\]|\\.)*?"{3} | '{3}(?:[^\\]|\\.)*?'{3} | "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*'
    | <[^<>"{}|^`\s]*> | \#[^\n\r]* | \\.
"""
"""A verbose pattern for SPARQL's strings, IRIs, comments and escapes, inside which nothing is a keyword or variable."""


def iri(value: str) -> str:
    """Raises ValueError unless the value is an absolute IRI."""
    return str(NamedNode(value))


def string(value: str) -> str:
    is_plain = value.isprintable() and '"' not in value and "\\" not in value  # most are, and a term is slow to make
    return f'"{value}"' if is_plain else str(Literal(value))


@lru_cache(maxsize=1024)
def number(value: int | float) -> str:
    exact = Decimal(repr(value))
    if value and not (_SMALLEST < abs(value) < _LARGEST and len(f"{exact:f}".partition(".")[2]) <= _MOST_PLACES):
        return f'"{exact:E}"{_DOUBLE}'
    if isinstance(value, int) or value.is_integer():
        return f'"{int(value)}"{_INTEGER}'
    return f'"{exact:f}"{_DECIMAL}'


def literal(value: str | bool | int | float) -> str:
    if isinstance(value, bool):
        return str(Literal(value))
    return string(value) if isinstance(value, str) else number(value)


def typed(value: str, datatype: str) -> str:
    return str(Literal(value, datatype=NamedNode(datatype)))
