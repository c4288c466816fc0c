"""Validates the union of a store's graphs against SHACL shapes."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, cast

from pyoxigraph import NamedNode, QuerySolution, QuerySolutions, Store, parse

from sequela.ontology.checks.report import Severity
from sequela.ontology.checks.shacl import SH, Shapes, Test
from sequela.ontology.owl.index import TripleIndex, Value, shown
from sequela.ontology.vocabulary import RDF, RDFS

MOST_FAULTS = 100
"""Of one search. A store that is broken throughout must not fill the memory with findings."""
_MOST_THREADS = 4
_FEW_TESTS = 3
_MOST_COUNTED = 1_500_000

OnProgress = Callable[[int, int], object]
"""Is told how many searches are done, and how many there are."""


class Violation(NamedTuple):
    node: Value
    problem: str
    fix: str | None
    """The shape's sh:description."""
    severity: Severity


class Validation(NamedTuple):
    violations: list[Violation]
    shapes: int
    is_cut_short: bool
    """Some search stopped at MOST_FAULTS."""

    def scope(self, what: str) -> str:
        cut = f"; only the first {MOST_FAULTS} faults of each kind were looked for" if self.is_cut_short else ""
        return f"{what}, against {self.shapes} SHACL shapes{cut}"


class _Search(NamedTuple):
    pattern: str
    tests: list[Test]
    skip: str = "false"
    """True of a node that another search covers."""
    is_target: str = "true"

    @property
    def query(self) -> str:
        # Oxigraph reorders the operands of ||. IF keeps the order, and so spares most of the look-ups.
        conforms = " && ".join(test.expression for test in self.tests)
        faulty = f"{self.pattern} FILTER(IF({self.skip}, false, IF({conforms}, false, {self.is_target})))"
        results = " ".join(f"({test.expression} AS ?t{at})" for at, test in enumerate(self.tests))
        return f"SELECT ?node ?value {results} {{ SELECT DISTINCT ?node ?value {{ {faulty} }} LIMIT {MOST_FAULTS} }}"


def validate(store: Store, shape_files: Sequence[Path], on_progress: OnProgress | None = None) -> Validation:
    graph = TripleIndex(quad.triple for file in shape_files for quad in parse(path=file, rename_blank_nodes=True))
    parents = {quad.object for quad in store.quads_for_pattern(None, NamedNode(RDFS.subClassOf), None)}
    shapes = Shapes(graph, parents.__contains__)
    searches = list(_searches(shapes))
    violations: dict[Violation, None] = {}
    is_cut_short = False
    pool = ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1))  # a query releases the GIL
    try:
        for done, faults in enumerate(pool.map(lambda search: _run(store, search), searches), 1):
            violations |= dict.fromkeys(_violation(graph, *fault) for row in faults for fault in row)
            is_cut_short |= len(faults) == MOST_FAULTS
            if on_progress:
                on_progress(done, len(searches))
    finally:
        pool.shutdown(cancel_futures=True)
    ordered = sorted(violations, key=lambda each: (str(each.node), each.problem))
    return Validation(ordered, len(shapes.node_shapes()), is_cut_short)


def _searches(shapes: Shapes) -> Iterator[_Search]:
    """Whether a value is missing is asked of each target. The rest is quicker to ask of each use of the property."""
    users: dict[Value, list[str]] = {}
    for shape in shapes.node_shapes():
        targets, tests = shapes.targets(shape), list(shapes.node_tests(shape))
        for each in shapes.graph.values(shape, SH.property):
            if _is_scanned(shapes, each):
                users.setdefault(each, []).extend(known for _, known in targets)
                tests += [test for test in shapes.count_tests(each) if not test.is_upper_limit]
            else:
                tests += [*shapes.count_tests(each), *shapes.tests_of_all_values(each)]
        # Targets overlap, and the first is the usual one. One look-up is worth making only to spare several.
        for at, (pattern, _) in enumerate(targets if tests else ()):
            yield _Search(pattern, tests, skip=targets[0][1] if at and len(tests) > _FEW_TESTS else "false")
    for each, known in users.items():
        is_target, pattern = " || ".join(dict.fromkeys(known)), f"?node {shapes.path(each)} ?value"
        for tests in (list(shapes.value_tests(each)), [t for t in shapes.count_tests(each) if t.is_upper_limit]):
            if tests:
                yield _Search(pattern, tests, is_target=is_target)


def _is_scanned(shapes: Shapes, shape: Value) -> bool:
    """Not a type, which every node has, nor a sequence, which takes a look-up for each use."""
    path = shapes.graph.values(shape, SH.path)[0]
    return path.value != RDF.type and not shapes.graph.members(path)


def _run(store: Store, search: _Search) -> list[list[tuple[Test, Value, Value | None]]]:
    if search.is_target != "true" and search.tests[0].is_upper_limit and _has_no_repeats(store, search.pattern):
        return []
    return [
        [(test, row["node"], row["value"]) for at, test in enumerate(search.tests) if row[f"t{at}"].value == "false"]
        for row in _rows(store, search.query)
    ]


def _has_no_repeats(store: Store, pattern: str) -> bool:
    """Counting in memory is twenty times quicker than a look-up for each node. False if they are too many to count."""
    counts = "(COUNT(*) AS ?uses) (COUNT(DISTINCT ?node) AS ?nodes)"
    (row,) = _rows(store, f"SELECT {counts} {{ SELECT ?node {{ {pattern} }} LIMIT {_MOST_COUNTED} }}")
    return _MOST_COUNTED > int(row["uses"].value) == int(row["nodes"].value)


def _rows(store: Store, query: str) -> list[QuerySolution]:
    """The solutions are used up here, since their iterator must not leave its thread."""
    return list(cast(QuerySolutions, store.query(query, use_default_graph_as_union=True)))


def _violation(graph: TripleIndex, test: Test, node: Value, value: Value | None) -> Violation:
    def said(name: str) -> str | None:
        return next((each.value for each in graph.values(test.shape, SH[name])), None)

    problem = test.problem.replace("{value}", shown(value)) if value is not None else test.problem
    if message := said("message"):
        problem += f" ({message[0].lower()}{message[1:].rstrip('.')})"
    return Violation(node, problem, said("description"), "warning" if said("severity") == SH.Warning else "error")
