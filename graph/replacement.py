"""Writes the one SPARQL update that swaps documents' graphs: Oxigraph's only way to delete and add at once.

Only what differs is written: a new model or ontology leaves most of a document's quads as they were.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from pyoxigraph import NamedNode, Quad, Store

from sequela.graph import world
from sequela.graph.names import Names
from sequela.graph.shared_upkeep import Difference, is_crm_pointer, lines, shared_difference, world_nodes_in_use
from sequela.graph.statements import DocumentGraph
from sequela.ontology.vocabulary import SQ

POINTING_TO_SHARED = frozenset(
    NamedNode(SQ[name])
    for name in (
        "actedFor", "date", "dateline", "denotes", "extractedBy", "involves", "kind", "nationality", "place",
        "timeFrame",
    )
)  # fmt: skip


class Update(NamedTuple):
    sparql: str
    quads: int
    """How many it deletes or inserts."""


def replacement_update(store: Store, names: Names, graphs: Mapping[str, DocumentGraph | None]) -> Update:
    """Gives each document its new graph, or none, and deletes the shared nodes that only the old graphs reached.

    A later load may bring one back. Shared nodes that the new graphs reach lose what an earlier release said of them.
    """
    steps: list[str] = []
    deleted: list[Quad] = []
    shared: dict[str, str] = {}
    inserted = 0
    for iri, graph in graphs.items():
        old = {str(quad): quad for quad in store.quads_for_pattern(None, None, None, NamedNode(iri))}
        if graph is None:
            steps.append(f"DROP SILENT GRAPH <{iri}>")
        else:
            new = [line for line in lines(graph.quads.decode()) if old.pop(line, None) is None]
            steps += _steps(Difference(list(old), new), iri)
            shared |= graph.shared
            inserted += len(new)
        deleted += old.values()
    difference = shared_difference(store, names, shared, _released(names, deleted), graphs.keys())
    steps += _steps(difference, names.shared_graph)
    return Update(";\n".join(steps), len(deleted) + inserted + sum(map(len, difference)))


def world_update(store: Store, names: Names) -> Update:
    """Brings all of a store's world knowledge into line with this release's, without reading its documents again."""
    parts: dict[str, str] = {}
    for iri in world_nodes_in_use(store, names):
        parts |= world.nodes(names, iri)
    difference = shared_difference(store, names, parts, (), ())
    return Update(";\n".join(_steps(difference, names.shared_graph)), sum(map(len, difference)))


def _steps(difference: Difference, graph: str) -> list[str]:
    # Deleting comes first, since the store respells some numbers, and those are in both.
    return [_data("DELETE", difference.deleted, graph), _data("INSERT", difference.inserted, graph)]


def _data(verb: str, quads: Iterable[str], graph: str) -> str:
    triples = "".join(line.removesuffix(f"<{graph}>") + ".\n" for line in quads)
    return f"{verb} DATA {{ GRAPH <{graph}> {{\n{triples}}} }}"


def _released(names: Names, deleted: Iterable[Quad]) -> set[str]:
    """What the deleted quads pointed to, save events, mentions and sites, which are never in the shared graph."""
    targets = {quad.object for quad in deleted if quad.predicate in POINTING_TO_SHARED or is_crm_pointer(quad)}
    iris = (target.value for target in targets if isinstance(target, NamedNode))
    own = tuple(names.prefixes[kind] for kind in ("event", "mention", "site"))
    return {iri for iri in iris if not iri.startswith(own)}
