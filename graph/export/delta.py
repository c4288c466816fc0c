"""What has changed since an earlier export, as the steps that bring a copy of it up to date."""

import hashlib
import sqlite3
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import chain, groupby
from pathlib import Path
from typing import IO, Literal, NamedTuple

from pyoxigraph import NamedNode, Quad, RdfFormat, parse

from sequela.graph import changes
from sequela.graph.deposit.marks import open_export
from sequela.graph.export.edition import Edition
from sequela.graph.export.formats import choose
from sequela.graph.export.rebasing import Rebasing
from sequela.graph.export.triples import ExportError, Graph, chunks_of, read_graph, stored_chunks
from sequela.graph.names import Names

_BUCKETS = 128  # a bucket is compared in memory
_DIGESTS = 2**62
# A graph's lines may be scattered, in a file that has been sorted since.
_ADD_DIGEST = "INSERT INTO earlier VALUES (?1, ?2) ON CONFLICT (graph) DO UPDATE SET digest = (digest + ?2) % ?3"
_SYNTAXES = {"nquads": RdfFormat.N_QUADS, "trig": RdfFormat.TRIG}


class Step(NamedTuple):
    action: Literal["drop", "delete", "insert"]
    graph: str
    lines: Iterable[bytes] = ()
    """N-Quads, each without its line break. They must be read before the next step is."""


def since_version(edition: Edition, since: int, rebasing: Rebasing) -> Iterator[Step]:
    """By the change log, which names whole graphs. So each that changed is dropped and, if it is still there, sent."""
    snapshot = edition.snapshot
    folder, version = snapshot.folder, snapshot.manifest.version
    if edition.is_filtered:
        raise ExportError("a version cannot tell what filters left out; give --changed-since the earlier export's file")
    if not 0 <= since <= version:
        raise ExportError(f"the store is at version {version}, so it has no version {since}; give the earlier file")
    if not all(changes.log_file(folder, each).exists() for each in range(since + 1, version + 1)):
        raise ExportError(f"the log since version {since} is lost; give --changed-since the earlier export's file")
    changed = (each.graph for each in changes.changes_between(folder, snapshot.store, since, version))
    if edition.is_whole:
        graphs: Iterable[Graph] = (Graph(iri, read_graph(snapshot.store, iri)) for iri in changed)
    else:
        graphs = _profiled(edition, set(changed)) if since < version else ()
    for graph in graphs:
        yield Step("drop", rebasing.iri(graph.iri))
        yield Step("insert", rebasing.iri(graph.iri), _lines(rebasing.chunks(chunks_of(graph))))


def _profiled(edition: Edition, changed: set[str]) -> Iterator[Graph]:
    """Every document is read, since what they share follows from them all."""
    for graph in chain(edition.documents(), edition.others(changed)):
        if graph.iri in changed or not edition.is_document(graph.iri):
            changed.discard(graph.iri)
            yield graph
    yield from (Graph(iri, ()) for iri in sorted(changed) if edition.may_hold(iri))


def since_export(chunks: Iterable[bytes], earlier: Path, names: Names, scratch: sqlite3.Connection) -> Iterator[Step]:
    """By comparing the two. A document is dropped and sent whole, so no step repeats the text of a removed one."""

    def is_sent_whole(graph: str) -> bool:
        # DELETE DATA cannot name a blank node, and the ontology has them.
        return graph.startswith(names.prefixes["document"]) or graph == names.ontology_graph

    run = scratch.execute
    run("CREATE TABLE earlier (graph TEXT PRIMARY KEY, digest INTEGER) WITHOUT ROWID")
    with ExitStack() as stack:
        buckets = [stack.enter_context(tempfile.TemporaryFile()) for _ in range(_BUCKETS)]
        for graph, lines in _by_graph(_read(earlier)):
            if is_sent_whole(graph):
                run(_ADD_DIGEST, (graph, _digest(lines), _DIGESTS))
            else:
                run(_ADD_DIGEST, (graph, 0, _DIGESTS))
                _spread(lines, b"-", buckets)
        compared = set()
        for graph, lines in _by_graph(chunks):
            was = run("SELECT digest FROM earlier WHERE graph = ?", (graph,)).fetchone()
            run("DELETE FROM earlier WHERE graph = ?", (graph,))
            if not is_sent_whole(graph):
                _spread(lines, b"+", buckets)
                compared.add(graph)
            elif was != (_digest(whole := list(lines)),):
                yield Step("drop", graph)
                yield Step("insert", graph, whole)
        yield from (Step("drop", graph) for (graph,) in run("SELECT graph FROM earlier"))
        for bucket in buckets:
            yield from _differences(bucket, compared.__contains__)


def _read(earlier: Path) -> Iterator[bytes]:
    format, _ = choose(earlier.name, None, None)
    refusal = ExportError(f"{earlier} does not name its graphs; give --changed-since an export in N-Quads or TriG")
    if format not in _SYNTAXES:
        raise refusal

    def named(quad: Quad) -> Quad:
        if not isinstance(quad.graph_name, NamedNode):
            raise refusal
        return quad

    try:
        with open_export(earlier) as stream:
            yield from stored_chunks(map(named, parse(stream, _SYNTAXES[format])))
    except SyntaxError as error:
        raise ExportError(f"{earlier}:{error.lineno}: {error.msg}; give --changed-since an earlier export") from None


def _lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    return (line for chunk in chunks for line in chunk.split(b"\n")[:-1])


def _by_graph(chunks: Iterable[bytes]) -> Iterator[tuple[str, Iterator[bytes]]]:
    return ((graph.decode(), lines) for graph, lines in groupby(_lines(chunks), _graph_of))


def _graph_of(line: bytes) -> bytes:
    return line[line.rfind(b"<") + 1 : -3]


def _digest(lines: Iterable[bytes]) -> int:
    """The same in any order."""
    return sum(int.from_bytes(hashlib.blake2b(line, digest_size=8).digest()) for line in lines) % _DIGESTS


def _spread(lines: Iterable[bytes], sign: bytes, buckets: Sequence[IO[bytes]]) -> None:
    for line in lines:
        buckets[zlib.crc32(line) % _BUCKETS].write(sign + line + b"\n")


def _differences(bucket: IO[bytes], is_kept: Callable[[str], bool]) -> Iterator[Step]:
    bucket.seek(0)
    sides: dict[bytes, set[bytes]] = {b"-": set(), b"+": set()}
    for line in bucket:
        sides[line[:1]].add(line[1:-1])
    old, new = sides.values()
    for action, lines in (("delete", old - new), ("insert", new - old)):
        for graph, group in groupby(sorted(lines, key=lambda line: (_graph_of(line), line)), _graph_of):
            if is_kept(iri := graph.decode()):
                yield Step("delete" if action == "delete" else "insert", iri, group)
