"""Turns the values of parameters into SPARQL terms, so that whatever they hold stays data."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import isfinite
from typing import get_args

from pyoxigraph import Literal

from sequela.extractors.grounding.spelling import name_key
from sequela.extractors.readers.cleaning import clean_text
from sequela.graph import terms
from sequela.graph.snapshots import Snapshot
from sequela.ontology.causal_rules import LinkKind
from sequela.ontology.errors import SequelaError
from sequela.ontology.vocabulary import SKOS, SQ
from sequela.queries import lookup
from sequela.queries.archaeology.names import find_actors, find_site
from sequela.queries.archaeology.terms import find_periods, find_types
from sequela.queries.classes import find_class
from sequela.queries.index import Index
from sequela.queries.library import Query, QueryError
from sequela.queries.periods import days_of

Value = str | bool | int | float

# SPARQL's tokens, as far as is needed to tell a variable or keyword from the same letters in something else.
_TOKEN = re.compile(
    terms.SPARQL_DATA
    + r"""
    | \$(?P<parameter>\w+) | \?\w+ | [\w-]*:[\w:-]* | (?P<word>\w+)
    """,
    re.VERBOSE | re.DOTALL,
)
_NO_LIMIT = 2**31 - 1


def bind(query: Query, values: Mapping[str, Value], snapshot: Snapshot) -> str:
    """The query with a term in place of each `$parameter`. One that the header does not declare is a literal."""
    declared = {parameter.name: parameter for parameter in query.parameters}
    known = [*dict.fromkeys([*declared, *(t["parameter"] for t in _TOKEN.finditer(query.sparql) if t["parameter"])])]
    bound = {}
    for name, value in ({p.name: p.default for p in query.parameters} | dict(values)).items():
        if name not in known:
            raise QueryError(f"{query.name} has no parameter ${name}; it has {', '.join(known) or 'none'}")
        if value is None:
            help = f" ({declared[name].help})" if name in declared else ""
            raise QueryError(f"{query.name} needs {name}=VALUE{help}")
        kind = declared[name].kind if name in declared else "literal"
        if kind not in _KINDS:
            raise QueryError(f"{query.name} gives ${name} the unknown kind {kind}; use one of {', '.join(_KINDS)}")
        if value == "any" and name in declared and declared[name].default == "any":
            kind = "text"
        try:
            bound[name] = _KINDS[kind](clean_text(value) if isinstance(value, str) else value, snapshot)
        except SequelaError as error:
            raise QueryError(f"{name}: {error}") from None
    # One pass, so that a value is never itself searched for parameters.
    return _TOKEN.sub(lambda token: bound.get(token["parameter"], token[0]), query.sparql)


def names_its_dataset(sparql: str) -> bool:
    """Whether the query has a FROM clause."""
    return any(token["word"] and token["word"].upper() == "FROM" for token in _TOKEN.finditer(sparql))


def _literal(value: Value, snapshot: Snapshot) -> str:
    if not isinstance(value, Value) or (isinstance(value, float) and not isfinite(value)):
        raise QueryError(f"{value!r} is not text, a finite number or a truth value")
    return terms.literal(value)


def _number(value: Value, snapshot: Snapshot) -> str:
    try:
        return _literal(float(value), snapshot)
    except ValueError:
        raise QueryError(f"{value!r} is not a number; write it like 12 or 0.5") from None


def _limit(value: Value, snapshot: Snapshot) -> str:
    if value == "all":
        return str(_NO_LIMIT)
    if not re.fullmatch("[0-9]{1,9}", str(value)):
        raise QueryError(f"{value!r} is not a number of rows; give a whole number, or all")
    return str(value)


def _iri(value: Value, snapshot: Snapshot) -> str:
    return terms.iri(lookup.as_iri(str(value), snapshot.names.prefixes))


def _class(value: Value, snapshot: Snapshot) -> str:
    return _iri(value, snapshot) if ":" in str(value) else terms.iri(find_class(str(value), snapshot))


def _name(value: Value, snapshot: Snapshot) -> str:
    is_iri = lookup.is_iri(str(value), snapshot.names.prefixes)
    return _iri(value, snapshot) if is_iri else terms.string(name_key(str(value)))


def _found_by(find: Callable[[str, Index], str]) -> Callable[[Value, Snapshot], str]:
    def iri(value: Value, snapshot: Snapshot) -> str:
        is_iri = lookup.is_iri(str(value), snapshot.names.prefixes)
        return _iri(value, snapshot) if is_iri else terms.iri(find(str(value), Index(snapshot)))

    return iri


def _all_found_by(find: Callable[[str, Index], Sequence[str | Literal]]) -> Callable[[Value, Snapshot], str]:
    """Any number of terms, for a VALUES block. An IRI stands for itself and for any narrower concepts."""

    def listed(value: Value, snapshot: Snapshot) -> str:
        words, index, prefixes = str(value), Index(snapshot), snapshot.names.prefixes
        if lookup.is_iri(words, prefixes):
            return " ".join(map(terms.iri, index.below([lookup.as_iri(words, prefixes)], SKOS.broader)))
        return " ".join(terms.iri(each) if isinstance(each, str) else str(each) for each in find(words, index))

    return listed


def _one_of(choices: Sequence[str], term: Callable[[str], str]) -> Callable[[Value, Snapshot], str]:
    def chosen(value: Value, snapshot: Snapshot) -> str:
        if value not in choices:
            raise QueryError(f"{value!r} is not one of {', '.join(choices)}")
        return term(str(value))

    return chosen


def _day(end: int) -> Callable[[Value, Snapshot], str]:
    def bound(value: Value, snapshot: Snapshot) -> str:
        days = days_of(value)
        return terms.number(days[end]) if days else terms.string("any")

    return bound


_KINDS: dict[str, Callable[[Value, Snapshot], str]] = {
    "literal": _literal,
    "text": lambda value, snapshot: terms.string(str(value)),
    "number": _number,
    "limit": _limit,
    "iri": _iri,
    "class": _class,
    "name": _name,
    "area": _found_by(lookup.find_area),
    "place": _found_by(lookup.find_place),
    "body": _found_by(lookup.find_body),
    "kind": _found_by(lookup.find_kind),
    "site": _found_by(find_site),
    "actors": _all_found_by(find_actors),
    "types": _all_found_by(find_types),
    "periods": _all_found_by(partial(find_periods, overlapping=False)),
    "overlapping": _all_found_by(partial(find_periods, overlapping=True)),
    "slot": _one_of(("actor", "object", "instrument", "location"), lambda slot: terms.iri(SQ[slot])),
    "link": _one_of(get_args(LinkKind), terms.string),
    "since": _day(0),
    "until": _day(1),
}
