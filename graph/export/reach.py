"""The part of the shared knowledge that some documents reach, by the rules of graph/world.py."""

from collections.abc import Callable, Iterator

from pyoxigraph import NamedNode, Store

from sequela.graph import world
from sequela.graph.export.register import Pointers
from sequela.graph.export.triples import Triple, quads_about
from sequela.graph.export.vocabulary import BODY, CRM, RDF, SQ
from sequela.graph.names import Names

_TIES, _MEMBERSHIPS = (frozenset(f"<{iri}>" for iri in each) for each in (world.TIES, world.MEMBERSHIPS))


def reached(
    store: Store, names: Names, pointers: Pointers, admits: Callable[[str, Triple], bool]
) -> Iterator[tuple[str, Triple]]:
    """Each triple with its graph. `admits` is asked of both, and what it refuses leads nowhere."""
    tied, waiting = set(pointers.nodes), set(pointers.nodes)
    for node in pointers.nodes:
        if node in BODY:
            waiting.update(member for each in _MEMBERSHIPS for member in _members(store, names, each, node))
        elif not node.startswith(f"<{names.base}"):
            tied.update(value for _, (_, predicate, value) in quads_about(store, node) if predicate == SQ.country)

    def is_brought(node: str, predicate: str, value: str) -> bool:
        if predicate in _TIES:
            return node in tied or (predicate in _MEMBERSHIPS and value in pointers.nodes)
        is_class_part = predicate == RDF.type and value in CRM and not node.endswith("/time-span>")
        return not is_class_part or node in pointers.in_crm

    met = set(waiting)
    while waiting:
        nodes, waiting = sorted(waiting), set()
        for node in nodes:
            for graph, triple in quads_about(store, node):
                if (graph != names.shared_graph or is_brought(*triple)) and admits(graph, triple):
                    yield graph, triple
                    if triple[2][0] == "<" and triple[2] not in met:
                        met.add(triple[2])
                        waiting.add(triple[2])


def _members(store: Store, names: Names, predicate: str, body: str) -> Iterator[str]:
    quads = store.quads_for_pattern(None, *map(NamedNode, (predicate[1:-1], body[1:-1], names.shared_graph)))
    return (str(quad.subject) for quad in quads)
