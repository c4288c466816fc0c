"""Replaces the content of a graph that is too large for one transaction, by the difference.

The difference goes to a journal first, and every step of applying it may be repeated, so the next writer can finish
what a killed one began. New triples go in, one transaction replaces the graph's stamp (what it says of itself), and
only then do old triples go: whichever stamp is there, all the triples that go with it are there too.
"""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING

from pyoxigraph import NamedNode, RdfFormat

if TYPE_CHECKING:
    from sequela.graph.writer import Writer

_JOURNAL, _DRAFT = "swap", ".swap"
_BULK_LINES = 10_000
_LOAD_LINES = 400_000
_DELETE_LINES = 30_000


def swap_graph(writer: "Writer", graph: str, lines: Iterable[str], stamp: Iterable[str]) -> None:
    """Both are whole lines of N-Triples, spelled as the store spells them. The stamp's subject is the graph.

    `stamp` is read only after all the `lines` have been.
    """
    finish_swap(writer)
    draft = writer.folder.path / _DRAFT
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        with tempfile.TemporaryFile(dir=draft) as old:
            writer.store.dump(old, RdfFormat.N_TRIPLES, from_graph=NamedNode(graph))
            # Hashes take a quarter of the lines' room, and have 64 bits.
            held, kept = set(map(hash, _unstamped(old, graph))), set[int]()

            def added() -> Iterator[bytes]:
                for line in map(str.encode, lines):
                    if (key := hash(line)) in held:
                        kept.add(key)
                    else:
                        yield line

            _write(draft / "added", added())
            _write(draft / "deleted", (line for line in _unstamped(old, graph) if hash(line) not in kept))
        _write(draft / "stamp", map(str.encode, [f"{graph}\n", *stamp]))
        draft.rename(writer.folder.path / _JOURNAL)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    finish_swap(writer)


def finish_swap(writer: "Writer") -> None:
    """Apply the journal, if there is one."""
    store, journal = writer.store, writer.folder.path / _JOURNAL
    if not journal.is_dir():
        return
    graph, _, stamp = (journal / "stamp").read_bytes().decode().partition("\n")
    writer.note([graph])
    for batch in _batches(journal / "added", _LOAD_LINES):
        load = store.bulk_load if len(batch) >= _BULK_LINES else store.load
        load(b"".join(batch), RdfFormat.N_TRIPLES, to_graph=NamedNode(graph), lenient=True)
    store.update(
        f"DELETE WHERE {{ GRAPH <{graph}> {{ <{graph}> ?p ?o }} }} ; INSERT DATA {{ GRAPH <{graph}> {{ {stamp} }} }}"
    )
    for batch in _batches(journal / "deleted", _DELETE_LINES):
        store.update(f"DELETE DATA {{ GRAPH <{graph}> {{ {b''.join(batch).decode()} }} }}")
        store.flush()
    store.flush()
    spent = writer.folder.path / _DRAFT
    shutil.rmtree(spent, ignore_errors=True)
    shutil.rmtree(journal.rename(spent))


def _unstamped(dump: IO[bytes], graph: str) -> Iterator[bytes]:
    dump.seek(0)
    subject = f"<{graph}> ".encode()
    return (line for line in dump if not line.startswith(subject))


def _write(path: Path, lines: Iterable[bytes]) -> None:
    with path.open("wb") as file:
        file.writelines(lines)
        file.flush()
        os.fsync(file.fileno())


def _batches(path: Path, size: int) -> Iterator[list[bytes]]:
    with path.open("rb") as file:
        while batch := list(islice(file, size)):
            yield batch
