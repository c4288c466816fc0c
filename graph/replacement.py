"""Writes the one SPARQL update that swaps documents' graphs: Oxigraph's only way to delete and add at once.

Only what differs is written: a new model or ontology leaves most of a document's quads as they were.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from pyoxigraph import NamedNode, Quad, Store

from sequela.graph.names import Names
from sequela.graph.statements import DocumentGraph
from sequela.ontology.vocabulary import SQ

_POINTING_TO_SHARED = frozenset(map(NamedNode, (SQ.date, SQ.timeFrame, SQ.extractedBy, SQ.denotes, SQ.involves)))


class Update(NamedTuple):
    sparql: str
    quads: int
    """How many it deletes or inserts."""


def replacement_update(store: Store, names: Names, graphs: Mapping[str, DocumentGraph | None]) -> Update:
    """Gives each document its new graph, or none, and deletes the shared nodes that only the old graphs pointed to."""
    steps: list[str] = []
    deleted: list[Quad] = []
    shared: dict[str, str] = {}
    inserted = 0
    for iri, graph in graphs.items():
        old = {str(quad): quad for quad in store.quads_for_pattern(None, None, None, NamedNode(iri))}
        if graph is None:
            steps.append(f"DROP SILENT GRAPH <{iri}>")
        else:
            new = [line for line in _lines(graph.quads.decode()) if old.pop(line, None) is None]
            # Deleting comes first, since the store respells some numbers, and those are in both.
            steps += [_data("DELETE", old, iri), _data("INSERT", new, iri)]
            shared |= graph.shared
            inserted += len(new)
        deleted += old.values()
    for node in _orphans(store, names, deleted, graphs.keys()):
        if node.value not in shared:
            steps.append(f"DELETE WHERE {{ GRAPH <{names.shared_graph}> {{ {node} ?p ?o }} }}")
    shared_lines = _lines("".join(shared.values()))
    steps.append(_data("INSERT", shared_lines, names.shared_graph))
    return Update(";\n".join(steps), len(deleted) + inserted + len(shared_lines))


def _lines(quads: str) -> list[str]:
    """Each quad as `str(Quad)` gives it. No literal holds a raw line break."""
    return quads.split(" .\n")[:-1]


def _data(verb: str, lines: Iterable[str], graph: str) -> str:
    triples = "".join(line.removesuffix(f"<{graph}>") + ".\n" for line in lines)
    return f"{verb} DATA {{ GRAPH <{graph}> {{\n{triples}}} }}"


def _orphans(store: Store, names: Names, deleted: Iterable[Quad], graphs: Collection[str]) -> list[NamedNode]:
    """The shared nodes that deleted quads pointed to, and no other graph does. A later load may bring one back."""
    these = set(map(NamedNode, graphs))
    candidates = {quad.object for quad in deleted if quad.predicate in _POINTING_TO_SHARED}
    return [
        node
        for node in candidates
        if isinstance(node, NamedNode)
        and not node.value.startswith(names.prefixes["event"])
        and all(quad.graph_name in these for quad in store.quads_for_pattern(None, None, node, None))
    ]
