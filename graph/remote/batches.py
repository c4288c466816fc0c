"""Gathers changes into SPARQL updates of a size that stores take. Any of them may be sent twice with no harm."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby
from operator import itemgetter

from sequela.graph.enrichment.endpoint import TooMuchError
from sequela.graph.export.update import unambiguous
from sequela.graph.remote.client import Client

DEFAULT_QUADS = 2000

_BYTES_FOR_EACH = 400
# A removal costs a store about as much as this many quads.
_DROP_WEIGHT, _DELETE_WEIGHT = 20, 10


class Batches:
    """Within a request, all removals come first. `before` is called ahead of each, and `after` with its quads."""

    def __init__(self, client: Client, size: int, before: Callable[[], object], after: Callable[[int], object]) -> None:
        self._client, self._size, self._before, self._after = client, size, before, after
        self._clear()

    def _clear(self) -> None:
        self._removals: list[str] = []
        self._subjects: dict[str, list[str]] = defaultdict(list)
        self._pieces: list[tuple[str, bytes]] = []
        self._callbacks: list[Callable[[], object]] = []
        self._weight = 0

    def drop(self, graph: str) -> None:
        self._make_room(_DROP_WEIGHT)
        self._removals.append(f"DROP SILENT GRAPH <{graph}>")

    def delete_subject(self, graph: str, subject: str) -> None:
        """By pattern, since a store may have spelled the values its own way."""
        self._make_room(_DELETE_WEIGHT)
        self._subjects[graph].append(subject)

    def delete_blank_nodes(self, graph: str) -> None:
        self._make_room(_DROP_WEIGHT)
        self._removals.append(_deletion(graph, after="FILTER (isBlank(?s) || isBlank(?o))"))

    def insert(self, graph: str, lines: Sequence[bytes], *, together: bool = False) -> None:
        """Lines of N-Triples. A blank node is the same one only within a request, so those must stay `together`."""
        for piece in [b"".join(lines)] if together else lines:
            self._make_room(piece.count(b"\n") + len(piece) // _BYTES_FOR_EACH)
            self._pieces.append((graph, piece))

    def then(self, callback: Callable[[], object]) -> None:
        """Call it once everything so far has arrived."""
        self._callbacks.append(callback)
        if len(self._callbacks) >= self._size:
            self.flush()

    def flush(self) -> None:
        operations = [*self._removals]
        operations += (_deletion(g, before=f"VALUES ?s {{ {' '.join(each)} }}") for g, each in self._subjects.items())
        pieces, callbacks = self._pieces, self._callbacks
        self._clear()
        if operations or pieces:
            self._before()
            self._send(operations, pieces)
        for callback in callbacks:
            callback()

    def _send(self, removals: list[str], pieces: list[tuple[str, bytes]]) -> None:
        """What the store finds too large goes in halves, and later requests are smaller."""
        graphs = ((graph, b"".join(piece for _, piece in group)) for graph, group in groupby(pieces, itemgetter(0)))
        data = "".join(f"GRAPH <{graph}> {{\n{unambiguous(triples).decode()}}}\n" for graph, triples in graphs)
        try:
            self._client.update(" ;\n".join([*removals, *([f"INSERT DATA {{\n{data}}}"] if data else [])]))
        except TooMuchError:
            half = (len(removals) + len(pieces)) // 2
            if not half:
                raise
            self._size = max(min(self._size, half), self._size // 2)
            middle = max(half - len(removals), 0)
            self._send(removals[:half], pieces[:middle])
            self._send(removals[half:], pieces[middle:])
        else:
            self._after(sum(piece.count(b"\n") for _, piece in pieces))

    def _make_room(self, weight: int) -> None:
        if self._weight and self._weight + weight > self._size:
            self.flush()
        self._weight += weight


def _deletion(graph: str, before: str = "", after: str = "") -> str:
    pattern = f"GRAPH <{graph}> {{ ?s ?p ?o }}"
    return f"DELETE {{ {pattern} }} WHERE {{ {before} {pattern} {after} }}"
