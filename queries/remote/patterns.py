"""Matches triple patterns and property paths, one step at a time, for many rows at once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

from sequela.graph.remote.mirror import Mirror
from sequela.ontology.vocabulary import RDF
from sequela.queries.remote.syntax import Brackets, Item, UnsupportedError, split
from sequela.queries.remote.tables import Calculator, Row, chunks

_REPEATS = ("*", "+", "?")


class Matcher:
    """A place in a pattern is a term or, if it is a string, a variable."""

    def __init__(self, mirror: Mirror, calculator: Calculator) -> None:
        self._mirror, self._calculator = mirror, calculator
        self._numbers = count()

    def fresh(self) -> str:
        """A variable that no query can see."""
        return f"_{next(self._numbers)}"

    def place(self, item: Item) -> Any:
        if not isinstance(item, str) or item in ("[", "]", "!"):
            raise UnsupportedError("a list, a nested blank node or a negated path")
        if item[0] in "?[":
            return item if item[0] == "?" else self.fresh()
        return self._calculator.term(f"<{RDF.type}>" if item == "a" else item)

    def block(self, items: list[Item], graph: Any, rows: Iterable[Row]) -> Iterable[Row]:
        """In the order written."""
        for first, *rest in split(items, "."):
            subject = self.place(first)
            for verb_and_objects in split(rest, ";"):
                (*path, object), *others = split(verb_and_objects, ",")
                for each in (object, *(other[0] for other in others)):
                    rows = self._chunked(subject, path, self.place(each), graph, rows)
        return rows

    def _chunked(self, start: Any, path: list[Item], end: Any, graph: Any, rows: Iterable[Row]) -> Iterator[Row]:
        for chunk in chunks(rows):
            yield from self._path(start, path, end, graph, chunk)

    def _path(self, start: Any, path: list[Item], end: Any, graph: Any, rows: list[Row]) -> Iterable[Row]:
        if "|" in path:
            tag = self.fresh()
            tagged = [row | {tag: at} for at, row in enumerate(rows)]
            found = (row for each in split(path, "|") for row in self._path(start, each, end, graph, tagged))
            return sorted(found, key=lambda row: row[tag])
        if "/" in path:
            at, middle = path.index("/"), self.fresh()
            steps = [(start, path[:at], middle), (middle, path[at + 1 :], end)]
            first, second = steps[:: -1 if _value(start, rows[0]) is None and _value(end, rows[0]) is not None else 1]
            return self._chunked(*second, graph, self._path(*first, graph, rows))
        if path[0] == "^":
            return self._path(end, path[1:], start, graph, rows)
        if path[-1] in _REPEATS:
            return self._repeated(start, path, end, graph, rows)
        if isinstance(path[0], Brackets):
            return self._path(start, path[0].items, end, graph, rows)
        return self._quads((start, self.place(path[0]), end, graph), rows)

    def _quads(self, places: tuple[Any, Any, Any, Any], rows: list[Row]) -> Iterator[Row]:
        s, p, o, g = places
        patterns = [(_value(s, row), _value(p, row), _value(o, row), _value(g, row)) for row in rows]
        self._mirror.fetch(patterns)
        variables = [(at, name) for at, name in enumerate(places) if isinstance(name, str)]
        for row, pattern in zip(rows, patterns, strict=True):
            for quad in self._mirror.held(pattern):
                new = row.copy()
                if all(new.setdefault(name, term := quad[at]) == term for at, name in variables):
                    yield new

    def _repeated(self, start: Any, path: list[Item], end: Any, graph: Any, rows: list[Row]) -> Iterator[Row]:
        *step, repeat = path
        if any(_value(start, row) is None for row in rows):
            start, step, end = end, ["^", Brackets(step)], start
        origins = [_value(start, row) for row in rows]
        if None in origins or isinstance(graph, str):
            raise UnsupportedError("a repeated path with both ends free, or in a graph that is a variable")
        edges: dict[Any, list[Any]] = defaultdict(list)
        frontier = list(dict.fromkeys(origins))
        asked = set(frontier)
        while frontier:
            found = list(self._chunked("from", step, "to", graph, ({"from": node} for node in frontier)))
            for edge in found:
                edges[edge["from"]].append(edge["to"])
            frontier = [] if repeat == "?" else list(dict.fromkeys(e["to"] for e in found if e["to"] not in asked))
            asked.update(frontier)
        for row, origin in zip(rows, origins, strict=True):
            wanted = _value(end, row)
            for node in _reached(origin, edges, repeat):
                if wanted is None:
                    yield row | {end: node}
                elif node == wanted:
                    yield row


def _value(place: Any, row: Row) -> Any:
    return row.get(place) if isinstance(place, str) else place


def _reached(origin: Any, edges: dict[Any, list[Any]], repeat: Item) -> Iterable[Any]:
    """Depth first, as Oxigraph goes."""
    if repeat == "?":
        return dict.fromkeys([origin, *edges[origin]])
    reached = dict.fromkeys([origin] if repeat == "*" else edges[origin])
    waiting = list(reached)
    while waiting:
        new = dict.fromkeys(node for node in edges[waiting.pop()] if node not in reached)
        reached |= new
        waiting += new
    return reached
