"""Rows of solutions. Whatever is computed from them, Oxigraph computes, with the rows as a VALUES block."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Any, cast

from pyoxigraph import QueryBoolean, QuerySolutions, QueryTriples, Store

Row = dict[str, Any]
"""Terms by variable. A key that does not begin with ? is the evaluator's own."""

_FIRST_CHUNK, _LARGEST_CHUNK = 16, 4000


def chunks(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Small at first, since a LIMIT may soon have had enough."""
    rows, size = iter(rows), _FIRST_CHUNK
    while chunk := list(islice(rows, size)):
        yield chunk
        size = min(size * 4, _LARGEST_CHUNK)


def merged(row: Row, other: Row) -> Row | None:
    """None if they disagree."""
    return row | other if all(row.get(name, term) == term for name, term in other.items()) else None


class Table:
    """Rows to join others to."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._rows = list(rows)
        self._always = [name for name in (self._rows or [{}])[0] if all(name in row for row in self._rows)]
        self._indexes: dict[tuple[str, ...], dict[tuple[Any, ...], list[Row]]] = {}

    def join(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            shared = tuple(name for name in self._always if name in row)
            if shared not in self._indexes:
                index = self._indexes[shared] = defaultdict(list)
                for own in self._rows:
                    index[tuple(own[name] for name in shared)].append(own)
            for own in self._indexes[shared].get(tuple(row[name] for name in shared), ()):
                if (both := merged(row, own)) is not None:
                    yield both


class Calculator:
    def __init__(self, prefixes: Mapping[str, str]) -> None:
        self._prefixes, self._empty = dict(prefixes), Store()
        self.term = cache(self._term)

    def run(self, query: str) -> QuerySolutions | QueryTriples | QueryBoolean:
        return self._empty.query(query, prefixes=self._prefixes)

    def select(self, query: str) -> Iterator[Row]:
        solutions = cast(QuerySolutions, self.run(query))
        names = list(map(str, solutions.variables))
        return ({name: term for name, term in zip(names, row, strict=True) if term is not None} for row in solutions)

    def values_of(self, expression: str, names: Sequence[str], rows: Sequence[Row]) -> list[Any]:
        """For each row, its value or None."""
        keys = [tuple(map(row.get, names)) for row in rows]
        distinct = list(dict.fromkeys(keys))
        numbered = ({**dict(zip(names, key, strict=True)), "?_row": at} for at, key in enumerate(distinct))
        query = f"SELECT ?_row ({expression} AS ?_value) {{ {values_block([*names, '?_row'], numbered)} }}"
        found = {distinct[int(row["?_row"].value)]: row.get("?_value") for row in self.select(query)}
        return [found[key] for key in keys]

    def _term(self, written: str) -> Any:
        return next(self.select(f"SELECT ({written} AS ?term) {{}}"))["?term"]


def values_block(names: Sequence[str], rows: Iterable[Row]) -> str:
    lines = (" ".join("UNDEF" if (term := row.get(name)) is None else str(term) for name in names) for row in rows)
    return f"VALUES ({' '.join(names)}) {{ {' '.join(f'({line})' for line in lines)} }}"
