"""Answers one of our own queries from another store, of which it asks only single triple patterns.

Sent whole, even rewritten without LATERAL, many of them get wrong answers from Virtuoso and no error: it loses filters,
paths and NOT EXISTS. So the joins are made here, in the order written, as lazily as Oxigraph makes them. Every group is
given the rows so far, as if it were LATERAL, which is the same for our queries but not for all of SPARQL.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from pyoxigraph import Literal, QueryBoolean, QuerySolutions, QueryTriples

from sequela.graph.remote.mirror import Mirror
from sequela.queries.remote import syntax
from sequela.queries.remote.folding import fold
from sequela.queries.remote.patterns import Matcher
from sequela.queries.remote.syntax import Brackets, Clause, Group, Item, UnsupportedError, variables, word, written
from sequela.queries.remote.tables import Calculator, Row, Table, chunks, merged, values_block

_TRUE = Literal(True)


class _Scope(NamedTuple):
    graph: Any = None
    is_lateral: bool = False
    """Whether a subquery sees the variables that it selects."""


def evaluate(sparql: str, prefixes: Mapping[str, str], mirror: Mirror) -> QuerySolutions | QueryTriples | QueryBoolean:
    query, prefixes = syntax.parse(sparql), dict(prefixes)
    while word(query.head[0]) == "PREFIX":
        prefixes[str(query.head[1])[:-1]] = str(query.head[2])[1:-1]
        del query.head[:3]
    fold(query, prefixes)
    calculator = Calculator(prefixes)
    rows = _Evaluation(mirror, calculator).body(query, _Scope(), [{}])
    return calculator.run(_over(query, rows))


def _over(query: Group, rows: Iterable[Row]) -> str:
    """The query with the rows in place of its pattern."""
    outside = [*query.head, *chain.from_iterable(query.modifiers.values())]
    if {"EXISTS", "FROM"}.intersection(map(word, syntax.tokens(written(outside)))):
        raise UnsupportedError("FROM, or EXISTS outside its pattern")
    block = values_block(_selected(query) if "*" in query.head else variables(query.clauses), rows)
    return syntax.written_query(Group([Clause("VALUES", [block.removeprefix("VALUES")])], query.head, query.modifiers))


def _selected(query: Group) -> list[str]:
    """Leaving out those that it computes."""
    return variables(query.clauses if "*" in query.head else (each for each in query.head if isinstance(each, str)))


def _starts_from(group: Group, names: set[str]) -> bool:
    """Whether its first step uses one of the variables."""
    first = next((clause for clause in group.clauses if clause.keyword != "FILTER"), None)
    if first and first.groups:
        return all(_starts_from(each, names) for each in first.groups) or not names.isdisjoint(variables(first.items))
    return first is None or not names.isdisjoint(variables([first]))


class _Evaluation:
    def __init__(self, mirror: Mirror, calculator: Calculator) -> None:
        self._calculator, self._matcher = calculator, Matcher(mirror, calculator)
        self._tables: dict[Group, Table] = {}

    def body(self, group: Group, scope: _Scope, rows: Iterable[Row]) -> Iterable[Row]:
        """A filter is applied as soon as no clause is left that could bind one of its variables."""
        filters = [clause for clause in group.clauses if clause.keyword == "FILTER"]
        steps = [clause for clause in group.clauses if clause.keyword != "FILTER"]
        for at in range(len(steps) + 1):
            later = set(variables(steps[at:]))
            for clause in [each for each in filters if later.isdisjoint(variables([each]))]:
                filters.remove(clause)
                rows = self._filter(clause.items, scope, rows)
            if at < len(steps):
                rows = self._step(steps[at], scope, rows)
        return rows

    def _group(self, group: Group, scope: _Scope, rows: Iterable[Row]) -> Iterable[Row]:
        return self._subquery(group, scope, rows) if group.head else self.body(group, scope, rows)

    def _step(self, clause: Clause, scope: _Scope, rows: Iterable[Row]) -> Iterable[Row]:
        match clause.keyword:
            case "":
                return self._matcher.block(clause.items, scope.graph, rows)
            case "GRAPH":
                return self._group(clause.groups[0], scope._replace(graph=self._matcher.place(clause.items[0])), rows)
            case "LATERAL":
                return self._group(clause.groups[0], scope._replace(is_lateral=True), rows)
            case "UNION":
                return self._union(clause.groups, scope, rows)
            case "OPTIONAL":
                return self._optional(clause.groups[0], scope, rows)
            case "MINUS":
                return self._filter(["NOT", "EXISTS", clause.groups[0]], scope, rows)
            case "BIND" if isinstance(brackets := clause.items[0], Brackets):
                return self._bind(brackets.items[:-2], str(brackets.items[-1]), scope, rows)
            case "VALUES":
                return Table(self._calculator.select(f"SELECT * {{ VALUES {written(clause.items)} }}")).join(rows)
        raise UnsupportedError(clause.keyword)

    def _each(self, step: Callable[[Iterable[Row]], Iterable[Row]], rows: Sequence[Row]) -> list[list[Row]]:
        """What the step makes of each row."""
        tag = self._matcher.fresh()
        found: list[list[Row]] = [[] for _ in rows]
        for row in step(row | {tag: at} for at, row in enumerate(rows)):
            found[row[tag]].append(row)
        return found

    def _union(self, branches: Sequence[Group], scope: _Scope, rows: Iterable[Row]) -> Iterator[Row]:
        if len(branches) == 1:
            yield from self._group(branches[0], scope, rows)
            return
        for chunk in chunks(rows):
            if len(chunk) == 1:
                yield from (row for branch in branches for row in self._group(branch, scope, chunk))
            else:
                found = [self._each(partial(self._group, branch, scope), chunk) for branch in branches]
                yield from (row for of_one in zip(*found, strict=True) for row in chain(*of_one))

    def _optional(self, group: Group, scope: _Scope, rows: Iterable[Row]) -> Iterator[Row]:
        for chunk in chunks(rows):
            for row, found in zip(chunk, self._each(partial(self._group, group, scope), chunk), strict=True):
                yield from found or [row]

    def _subquery(self, query: Group, scope: _Scope, rows: Iterable[Row]) -> Iterator[Row]:
        """Asked for the rows at hand if that narrows it, or if it must be. Otherwise it is read once."""
        names, has_limit = _selected(query), "LIMIT" in query.modifiers
        for chunk in chunks(rows):
            seeds = [tuple((name, row[name]) for name in names if name in row) for row in chunk]
            given = {name for seed in seeds for name, _ in seed}
            if given and (scope.is_lateral if has_limit else _starts_from(query, given)):
                distinct = list(dict.fromkeys(seeds))
                found = self._each(partial(self.body, query, scope), list(map(dict, distinct)))
                answers = {seed: list(self._finish(query, each)) for seed, each in zip(distinct, found, strict=True)}
                for row, seed in zip(chunk, seeds, strict=True):
                    yield from (both for new in answers[seed] if (both := merged(row, new)) is not None)
            elif len(chunk) == 1 and not given:
                lazily = self._finish(query, self.body(query, scope, [{}]))
                yield from (both for new in lazily if (both := merged(chunk[0], new)) is not None)
            else:
                if query not in self._tables:
                    self._tables[query] = Table(self._finish(query, self.body(query, scope, [{}])))
                yield from self._tables[query].join(chunk)

    def _finish(self, query: Group, rows: Iterable[Row]) -> Iterable[Row]:
        """A subquery that neither sorts nor computes takes only the rows that it needs."""
        if query.modifiers.keys() - {"LIMIT"} or any(isinstance(item, Brackets) for item in query.head):
            return self._calculator.select(_over(query, rows))
        names = _selected(query)
        rows = ({name: row[name] for name in names if name in row} for row in rows)
        limit = int(written(query.modifiers["LIMIT"])) if query.modifiers else None
        return islice(_distinct(rows) if word(query.head[1]) == "DISTINCT" else rows, limit)

    def _filter(self, condition: list[Item], scope: _Scope, rows: Iterable[Row]) -> Iterator[Row]:
        for chunk in chunks(rows):
            values = self._values(["IF", Brackets([*condition, ",", "true", ",", "false"])], scope, chunk)
            yield from (row for row, value in zip(chunk, values, strict=True) if value == _TRUE)

    def _bind(self, expression: list[Item], name: str, scope: _Scope, rows: Iterable[Row]) -> Iterator[Row]:
        for chunk in chunks(rows):
            for row, value in zip(chunk, self._values(expression, scope, chunk), strict=True):
                if (new := row if value is None else merged(row, {name: value})) is not None:
                    yield new

    def _values(self, expression: list[Item], scope: _Scope, rows: list[Row]) -> list[Any]:
        answered = [row.copy() for row in rows]

        def without_exists(items: list[Item]) -> Iterator[Item]:
            for item, following in zip(items, [*items[1:], None], strict=True):
                if isinstance(item, Group):
                    yield (name := f"?{self._matcher.fresh()}")
                    found = self._each(partial(self._group, item, scope._replace(is_lateral=True)), rows)
                    for row, matches in zip(answered, found, strict=True):
                        row[name] = Literal(bool(matches))
                elif isinstance(item, Brackets):
                    yield Brackets(list(without_exists(item.items)))
                elif word(item) != "EXISTS":
                    yield "!" if (word(item), word(following)) == ("NOT", "EXISTS") else item

        plain = list(without_exists(expression))
        return self._calculator.values_of(written(plain), variables(plain), answered)


def _distinct(rows: Iterable[Row]) -> Iterator[Row]:
    seen = set()
    for row in rows:
        if (key := tuple(row.items())) not in seen:
            seen.add(key)
            yield row
