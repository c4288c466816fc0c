"""Runs the editor's query. This is imported by workers that are ended freely, so it stays light."""

import time
from itertools import islice
from typing import NamedTuple

from sequela.explorer.mistakes import Mistake, find_mistake
from sequela.explorer.rendering import Visit
from sequela.queries.library import Query, QueryError, named_queries, parse_query
from sequela.queries.parameters import bind
from sequela.queries.results import Iri
from sequela.server.view import View

MOST_ROWS = 200
_LONGEST_CELL = 2000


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
    mistake: Mistake | None = None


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
        if "error at " not in str(error):
            return Fault(str(error))
        bound = bind(question.query, question.values, store.snapshot)
        return Fault(
            str(error), 400, find_mistake(str(error), bound, question.query.sparql, store.snapshot.names.prefixes)
        )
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
