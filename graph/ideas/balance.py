"""Structural balance: whether the friend of a friend is a friend, and the rival of a friend a rival."""

from collections.abc import Iterable, Iterator
from math import prod
from typing import Literal

import networkx as nx
import numpy as np

from sequela.graph.ideas.records import Balance, Pair, Triangle


def signed_graph(pairs: Iterable[Pair]) -> "nx.Graph[str]":
    graph: nx.Graph[str] = nx.Graph()
    graph.add_edges_from((pair.first, pair.second, pair._asdict()) for pair in pairs)
    return graph


def measure_balance(graph: "nx.Graph[str]", sign: Literal["pmi", "correlation"]) -> Balance:
    """Counts by the trace of the cubed matrix of signs, since a few hundred ideas make millions of triangles."""
    signs = np.sign(nx.to_numpy_array(graph, weight=sign))
    triangles, surplus = (round((sides @ sides * sides).sum() / 6) for sides in (np.abs(signs), signs))
    if not triangles:
        return Balance(sign, 0, 0, None, None)
    balanced, edges, total = (triangles + surplus) // 2, graph.number_of_edges(), float(signs.sum()) / 2
    # The mean product of three signs drawn without replacement.
    product = (total**3 - (3 * edges - 2) * total) / (edges * (edges - 1) * (edges - 2))
    return Balance(sign, triangles, balanced, balanced / triangles, (1 + product) / 2)


def strongest_triangles(pairs: Iterable[Pair]) -> Iterator[Triangle]:
    """Pairs must come strongest first. Each then closes just the triangles of which it is the weakest side."""
    graph: nx.Graph[str] = nx.Graph()
    for pair in pairs:
        graph.add_edge(pair.first, pair.second, pair=pair)
        for third in sorted(nx.common_neighbors(graph, pair.first, pair.second)):
            sides = pair, graph[pair.second][third]["pair"], graph[third][pair.first]["pair"]
            by_pmi, by_correlation = prod(side.pmi for side in sides), prod(side.correlation or 0 for side in sides)
            yield Triangle((pair.first, pair.second, third), sides, pair.strength, by_pmi > 0, by_correlation > 0)
