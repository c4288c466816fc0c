"""Reads queries and their headers. The library is the .rq files beside this module.

A header is the comment lines at the top. The first says what the query gives, and these declare its parameters:

    # $limit (limit = 100): how many rows
    # $name (name): a parameter with no default, which must be given
"""

import os
import re
from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from sequela.ontology.errors import SequelaError

_FOLDER = Path(__file__).parent
_PARAMETER = re.compile(r"\$(?P<name>\w+) \((?P<kind>\w+)(?: = (?P<default>[^)]*))?\)(?:: (?P<help>.*))?")


class QueryError(SequelaError):
    """A query, or a value given for one of its parameters, cannot be used."""


class Parameter(NamedTuple):
    name: str
    kind: str
    default: str | None
    help: str


class Query(NamedTuple):
    name: str
    summary: str
    parameters: tuple[Parameter, ...]
    sparql: str


@cache
def named_queries() -> Mapping[str, Query]:
    """The library, by name."""
    files = sorted(_FOLDER.glob("*.rq"), key=lambda file: file.stem)
    return {file.stem: parse_query(file.stem, file.read_text("utf-8")) for file in files}


def parse_query(name: str, sparql: str) -> Query:
    header = [line.lstrip("#").strip() for line in takewhile(lambda line: line.startswith("#"), sparql.splitlines())]
    matches = filter(None, map(_PARAMETER.fullmatch, header))
    parameters = tuple(Parameter(m["name"], m["kind"], m["default"], m["help"] or "") for m in matches)
    return Query(name, header[0] if header else "", parameters, sparql)


def find_query(query: str | os.PathLike[str] | Query) -> Query:
    """A library query by name, the query in a file, or SPARQL itself, tried in that order."""
    if isinstance(query, Query):
        return query
    library = named_queries()
    if isinstance(query, str) and query in library:
        return library[query]
    if os.path.exists(query) and not os.path.isdir(query):
        try:
            return parse_query(os.fspath(query), Path(query).read_text("utf-8-sig"))
        except UnicodeError:
            raise QueryError(f"{query} is not UTF-8 text; save it as that") from None
    if isinstance(query, str) and re.search(r"[\s{<]", query) and not query.endswith((".rq", ".sparql")):
        return parse_query("the query", query)
    near = "".join(f"did you mean {name}? " for name in get_close_matches(str(query), library, n=1))
    raise QueryError(f"{str(query)!r} is no named query or file; {near}`sequela query --list` gives the names")
