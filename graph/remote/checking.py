"""Asks a target what it holds under the store's base."""

from collections.abc import Iterable, Iterator
from itertools import islice

from sequela.graph import terms
from sequela.graph.names import Names
from sequela.graph.remote.client import Client
from sequela.graph.remote.ledger import Ledger, Sent
from sequela.graph.remote.marker import marker_graph
from sequela.ontology.vocabulary import SQ

_AT_ONCE = 200


def our_graphs(client: Client, names: Names) -> list[str]:
    """Some of the graphs that are named as this store's are, the marker aside. None only if there is none."""
    starts = " || ".join(f"STRSTARTS(STR(?g), {terms.string(names.prefixes[kind])})" for kind in ("document", "graph"))
    condition = f"({starts}) && ?g != <{marker_graph(names)}>"
    rows = client.select(f"SELECT DISTINCT ?g {{ GRAPH ?g {{ ?s ?p ?o }} FILTER ({condition}) }} LIMIT {_AT_ONCE}")
    return [graph.value for (graph,) in rows]


def faulty_graphs(client: Client, names: Names, ledger: Ledger, *, thorough: bool) -> Iterator[str]:
    """Those whose size is not what was sent. Documents are taken one by one only if their number is wrong."""
    documents = names.prefixes["document"]
    yield from _of_wrong_size(client, ledger.graphs(names.prefixes["graph"]))
    pattern = f"GRAPH ?g {{ ?g <{SQ.collection}> ?name }} FILTER STRSTARTS(STR(?g), {terms.string(documents)})"
    if thorough or int(client.select(f"SELECT (COUNT(*) AS ?n) {{ {pattern} }}")[0][0].value) < ledger.count(documents):
        yield from _of_wrong_size(client, ledger.graphs(documents))


def _of_wrong_size(client: Client, graphs: Iterable[Sent]) -> Iterator[str]:
    graphs = iter(graphs)
    while page := list(islice(graphs, _AT_ONCE)):
        pattern = f"VALUES ?g {{ {' '.join(f'<{each.graph}>' for each in page)} }} GRAPH ?g {{ ?s ?p ?o }}"
        rows = client.select(f"SELECT ?g (COUNT(*) AS ?n) {{ {pattern} }} GROUP BY ?g")
        sizes = {graph.value: int(size.value) for graph, size in rows}
        yield from (each.graph for each in page if sizes.get(each.graph) != each.quads)
