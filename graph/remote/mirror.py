"""Looks up quads in another store as in our own, many patterns to a request.

What has been fetched lies in a temporary Oxigraph database, which also spells and orders it as the store itself would.
"""

import weakref
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from typing import Any

from pyoxigraph import BlankNode, NamedNode, Quad, Store

from sequela.graph import terms
from sequela.graph.names import Names
from sequela.graph.remote.client import Client, CutShortError
from sequela.graph.remote.marker import marker_graph
from sequela.ontology.scratch import scratch_folder

Pattern = tuple[Any, Any, Any, Any]
"""Subject, predicate, object and graph, with None for any."""

MOST_QUADS = 2_000_000
"""For one question."""

_VARIABLES = ("?s", "?p", "?o", "?g")
_PATTERNS_AT_ONCE = 500
_ROWS_AT_ONCE = 200_000
_BULK_QUADS = 5000
# No query can name a blank node, so one is given an IRI that leads nowhere.
_BLANK = "urn:x-blank:"


class Mirror:
    """Sees only the graphs under the store's base, whatever else the target holds or takes for its default graph."""

    def __init__(self, client: Client, names: Names) -> None:
        self._client = client
        starts = (f"STRSTARTS(STR(?g), {terms.string(names.prefixes[kind])})" for kind in ("document", "graph"))
        self._ours = f"FILTER ({' || '.join(starts)})"
        self._marker = NamedNode(marker_graph(names))
        weakref.finalize(self, (stack := ExitStack()).close)
        self._store = Store(stack.enter_context(scratch_folder()))
        self._fetched: set[Pattern] = set()
        self._listed: dict[Any, int] = {}
        self.allowance = MOST_QUADS

    def quads_for_pattern(self, subject: Any, predicate: Any, object: Any, graph: Any = None) -> Iterator[Quad]:
        """A caller that has listed subjects tends to ask the same of each, so its neighbours are fetched too."""
        pattern = subject, predicate, object, graph
        if pattern not in self._fetched:
            at = self._listed.get(subject)
            first = 0 if at is None else at - at % _PATTERNS_AT_ONCE
            neighbours = () if at is None else islice(self._listed, first, first + _PATTERNS_AT_ONCE)
            self.fetch([pattern, *((each, predicate, object, graph) for each in neighbours)])
        if subject is None and object is not None:
            subjects = dict.fromkeys(quad.subject for quad in self.held(pattern))
            self._listed = {each: at for at, each in enumerate(subjects)}
        return self.held(pattern)

    def held(self, pattern: Pattern) -> Iterator[Quad]:
        """Its matches, once it has been fetched."""
        return self._store.quads_for_pattern(*pattern) if _can_match(pattern) else iter(())

    def fetch(self, patterns: Iterable[Pattern]) -> None:
        shapes: dict[tuple[bool, ...], list[Pattern]] = defaultdict(list)
        for pattern in dict.fromkeys(patterns):
            subject, predicate, _, _ = pattern
            wider = {pattern, (subject, predicate, None, None), (None, predicate, None, None)}
            if _can_match(pattern) and wider.isdisjoint(self._fetched):
                shapes[tuple(term is None for term in pattern)].append(pattern)
        for alike in shapes.values():
            for start in range(0, len(alike), _PATTERNS_AT_ONCE):
                self._fetch(alike[start : start + _PATTERNS_AT_ONCE])

    def _fetch(self, patterns: Sequence[Pattern]) -> None:
        """They all leave the same places open."""
        columns = list(zip(*patterns, strict=True))
        varying = [at for at, column in enumerate(columns) if len(set(column)) > 1]
        free = [at for at, term in enumerate(patterns[0]) if term is None]
        s, p, o, g = (_VARIABLES[at] if at in varying or at in free else term for at, term in enumerate(patterns[0]))
        # Each pattern has a number, since a store may give a value back in another form.
        listed = " ".join(f"({n} {' '.join(str(each[at]) for at in varying)})" for n, each in enumerate(patterns))
        values = f"VALUES (?n {' '.join(_VARIABLES[at] for at in varying)}) {{ {listed} }}" if varying else ""
        where = f"{{ {values} GRAPH {g} {{ {s} {p} {o} }} {self._ours if 3 in free else ''} }}"
        for page in self._pages(" ".join(["?n", *(_VARIABLES[at] for at in free)]), where):
            quads = []
            for number, *found in page:
                places = list(patterns[int(number.value) if varying else 0])
                for at, term in zip(free, found, strict=True):
                    places[at] = NamedNode(_BLANK + term.value) if isinstance(term, BlankNode) else term
                if places[3] != self._marker:
                    quads.append(Quad(*places))
            (self._store.bulk_extend if len(quads) >= _BULK_QUADS else self._store.extend)(quads)
        self._fetched.update(patterns)

    def _pages(self, variables: str, where: str) -> Iterator[Sequence[Sequence[Any]]]:
        query = f"SELECT {variables} {where}"
        try:
            rows = self._client.select(f"{query} LIMIT {_ROWS_AT_ONCE}")
            size = _ROWS_AT_ONCE
            if len(rows) < size:
                self._spend(len(rows))
                yield rows
                return
        except CutShortError as error:
            size = max(error.cap - 1, 1)
        total = int(self._client.select(f"SELECT (COUNT(*) AS ?total) {where}")[0][0].value)
        self._spend(total)
        # Virtuoso refuses a large OFFSET beside an ORDER BY, but not outside it.
        seen: set[int] = set()
        for offset in range(0, total, size):
            rows = self._client.select(
                f"SELECT {variables} {{ {query} ORDER BY {variables} }} LIMIT {size} OFFSET {offset}"
            )
            seen.update(map(hash, rows))
            yield rows
        if len(seen) != total:
            raise self._client.error(f"gave {len(seen):,} of {total:,} rows, page by page; raise its cap on rows")

    def _spend(self, quads: int) -> None:
        self.allowance -= quads
        if self.allowance < 0:
            raise self._client.error(
                f"would have to send more than {MOST_QUADS:,} quads for this; narrow it, or write it as your own SPARQL"
            )


def _can_match(pattern: Pattern) -> bool:
    subject, predicate, _, graph = pattern
    return all(term is None or isinstance(term, NamedNode) for term in (subject, predicate, graph))
