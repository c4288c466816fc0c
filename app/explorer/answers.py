"""Runs the editor's query. This is imported by workers that are ended freely, so it stays light."""

import re
import time
from itertools import islice
from typing import NamedTuple

from sequela.explorer.rendering import Visit
from sequela.queries.library import Query, QueryError, named_queries, parse_query
from sequela.queries.parameters import bind
from sequela.queries.results import Iri
from sequela.server.view import View

MOST_ROWS = 200
_LONGEST_CELL = 2000
_POSITION = re.compile(r"error at (\d+):(\d+):? ?")


class Question(NamedTuple):
    query: Query
    values: dict[str, str]


class Answer(NamedTuple):
    kind: str
    columns: list[str]
    rows: list[list[object]]
    has_more: bool
    milliseconds: int


class Fault(NamedTuple):
    message: str
    status: int = 400
    line: int | None = None
    column: int = 1
    """Both count from 1, in the text as the user wrote it."""


def query_of(visit: Visit) -> Query | None:
    """The one that was written, or else the example that was chosen."""
    return (
        parse_query("the query", visit.get("query")) if visit.get("query") else named_queries().get(visit.get("named"))
    )


def question_of(visit: Visit) -> Question | None:
    """None if there is nothing to run yet: an example is run at once unless it needs a value."""
    if (query := query_of(visit)) is None:
        return None
    values = {each.name: value.strip() for each in query.parameters if (value := visit.get("$" + each.name))}
    is_ready = all(each.default is not None or each.name in values for each in query.parameters)
    return Question(query, values) if is_ready or visit.get("query") else None


def answer(store: View, question: Question) -> Answer | Fault:
    began = time.perf_counter()
    try:
        result = store.query(question.query, **question.values)
        rows = [list(map(_cell, row.values())) for row in islice(result, MOST_ROWS + 1)]
    except QueryError as error:
        if (found := _POSITION.search(str(error))) is None:
            return Fault(str(error))
        bound = bind(question.query, question.values, store.snapshot)
        line, column = _as_written(int(found[1]), int(found[2]), bound, question.query.sparql)
        return Fault(str(error)[found.end() :] or "this is not valid SPARQL", 400, line, column)
    return Answer(
        result.kind,
        result.columns,
        rows[:MOST_ROWS],
        len(rows) > MOST_ROWS,
        round((time.perf_counter() - began) * 1000),
    )


def _cell(value: object) -> object:
    is_long = isinstance(value, str) and not isinstance(value, Iri) and len(value) > _LONGEST_CELL
    return str(value)[:_LONGEST_CELL] + "…" if is_long else value


def _as_written(line: int, column: int, bound: str, written: str) -> tuple[int, int]:
    """The parser saw values in place of the parameters, which moves what follows them on a line."""
    lines = written.split("\n")
    line = min(line, len(lines))
    own, parsed = lines[line - 1], bound.split("\n")[line - 1]
    if own[: column - 1] != parsed[: column - 1]:
        column += len(own) - len(parsed)
    return line, min(max(column, 1), len(own) + 1)
