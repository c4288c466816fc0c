"""The one way by which users' SPARQL reaches the store.

Oxigraph has no switch for SERVICE, and patterns get it wrong both ways: `SERVICESILENT<...>` is the keyword, and
`?service` is not. So the parser itself is asked. The word is respelled wherever it occurs, and if the query then still
parses, it was no keyword. LOAD needs no guard, since it is an update, and nothing here parses those.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from string import ascii_lowercase
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode, QueryBoolean, QuerySolutions, QueryTriples, Store, Variable

from sequela.graph.names import Names
from sequela.graph.snapshots import Snapshot
from sequela.queries.library import Query
from sequela.queries.parameters import Value, bind
from sequela.queries.results import query_errors
from sequela.server.errors import Refusal

Answer = QuerySolutions | QueryTriples | QueryBoolean

READ_ONLY = "this server is read-only; change the store with `sequela ingest`, `import` or `remove`"
_POSITION = re.compile(r"error at (\d+):(\d+)")
_UPDATE = re.compile(
    r"^[ \t]*(INSERT|DELETE|LOAD|CLEAR|CREATE|DROP|COPY|MOVE|ADD|WITH)\b", re.IGNORECASE | re.MULTILINE
)
_empty_store = cache(Store)


class Dataset(NamedTuple):
    """The graphs that a request chooses, in place of any that its query does."""

    default: tuple[str, ...] = ()
    named: tuple[str, ...] = ()


def run_guarded(
    snapshot: Snapshot, query: Query, values: Mapping[str, Value], dataset: Dataset | None = None
) -> Answer:
    sparql = bind(query, values, snapshot) if values or query.parameters else query.sparql
    names = snapshot.names
    with query_errors():
        try:
            _refuse_service(sparql, names)
            graphs = _graphs(sparql, names, dataset)
            # Declaring them all would take as long as a small query does.
            prefixes = {name: iri for name, iri in names.prefixes.items() if name in sparql}
            return snapshot.store.query(sparql, base_iri=names.base, prefixes=prefixes, **graphs)
        except SyntaxError as error:
            # The parser says so only when it met no kind of query at all.
            if re.search("expected.*CONSTRUCT", str(error)) and _UPDATE.search(sparql):
                raise Refusal(403, READ_ONLY) from None
            raise


def _refuse_service(sparql: str, names: Names) -> None:
    """A query that fails the trial is never run. Where it failed only decides what its sender is told."""
    if error := _error_without("service", sparql, names):
        if re.search(r"(?<![a-z_?$:/#])service\S*\s*\S?$", _text_before(error, sparql)[-200:], re.IGNORECASE):
            raise Refusal(403, "SERVICE is refused, since this server makes no requests; federate in your client")
        raise error


def _graphs(sparql: str, names: Names, dataset: Dataset | None) -> dict[str, Any]:
    if dataset is None:
        # Oxigraph would let the union of all graphs override a FROM clause.
        return {"use_default_graph_as_union": _error_without("from", sparql, names) is None}
    try:
        # Both are given, or every named graph would stay visible. A graph given twice would be read twice.
        default, named = ([NamedNode(iri) for iri in dict.fromkeys(graphs)] for graphs in dataset)
    except ValueError as error:
        raise Refusal(400, f"default-graph-uri and named-graph-uri must be whole IRIs: {error}") from None
    return {"default_graph": default, "named_graphs": named}


def _error_without(word: str, sparql: str, names: Names) -> SyntaxError | None:
    """What the parser says once the word has another last letter. Positions stay as they were."""
    lower = sparql.lower()
    if word not in lower:
        return None
    letter = next((each for each in ascii_lowercase if word[:-1] + each not in lower), None)
    if letter is None:
        raise Refusal(400, f"the query cannot be checked for {word.upper()}; rename what begins with {word[:-1]}")
    respelled = re.sub(
        word,
        lambda found: found[0][:-1] + (letter.upper() if found[0][-1].isupper() else letter),
        sparql,
        flags=re.IGNORECASE | re.ASCII,
    )
    # A value for a variable that the query lacks stops it between parsing and running.
    absent: dict[Variable, Any] = {Variable(f"{word}_trial"): Literal("")}
    try:
        with suppress(RuntimeError):
            _empty_store().query(respelled, base_iri=names.base, prefixes=names.prefixes, substitutions=absent)
    except SyntaxError as error:
        return error
    return None


def _text_before(error: SyntaxError, sparql: str) -> str:
    if not (position := _POSITION.search(str(error))):
        return ""
    *above, last = sparql.split("\n")[: int(position[1])]
    return "\n".join([*above, last[: int(position[2]) - 1]])
