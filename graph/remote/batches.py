"""Gathers changes into SPARQL updates of a size that stores take. Any of them may be sent twice with no harm."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from sequela.graph.enrichment.endpoint import TooMuchError
from sequela.graph.remote.client import Client

DEFAULT_QUADS = 2000
"""Virtuoso's parser takes just under 5,000 in one INSERT DATA."""

_BYTES_FOR_EACH = 400
# A removal costs a store about as much as this many quads.
_DROP_WEIGHT, _DELETE_WEIGHT = 20, 4


class Batches:
    """Within a request, all removals come first. `before` is called ahead of each, and `after` with its quads."""

    def __init__(self, client: Client, size: int, before: Callable[[], object], after: Callable[[int], object]) -> None:
        self._client, self._size, self._before, self._after = client, size, before, after
        self._clear()

    def _clear(self) -> None:
        self._removals: list[str] = []
        self._subjects: dict[str, list[str]] = defaultdict(list)
        self._lines: dict[str, list[bytes]] = defaultdict(list)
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
        for group in [lines] if together else ([line] for line in lines):
            self._make_room(sum(1 + len(line) // _BYTES_FOR_EACH for line in group))
            self._lines[graph] += group

    def then(self, callback: Callable[[], object]) -> None:
        """Call it once everything so far has arrived."""
        self._callbacks.append(callback)
        if len(self._callbacks) >= self._size:
            self.flush()

    def flush(self) -> None:
        operations = [*self._removals]
        operations += (_deletion(g, before=f"VALUES ?s {{ {' '.join(each)} }}") for g, each in self._subjects.items())
        if data := "".join(f"GRAPH <{g}> {{\n{b''.join(lines).decode()}}}\n" for g, lines in self._lines.items()):
            operations.append(f"INSERT DATA {{\n{data}}}")
        if operations:
            self._before()
            try:
                self._client.update(" ;\n".join(operations))
            except TooMuchError as error:
                raise TooMuchError(f"{error}; give a smaller --batch-size") from None
        for callback in self._callbacks:
            callback()
        quads = sum(map(len, self._lines.values()))
        self._clear()
        if operations:
            self._after(quads)

    def _make_room(self, weight: int) -> None:
        if self._weight and self._weight + weight > self._size:
            self.flush()
        self._weight += weight


def _deletion(graph: str, before: str = "", after: str = "") -> str:
    pattern = f"GRAPH <{graph}> {{ ?s ?p ?o }}"
    return f"DELETE {{ {pattern} }} WHERE {{ {before} {pattern} {after} }}"
