"""The log of which graphs each version touched.

A graph is noted before it is written, so a crash can leave the log with a graph too many but never one too few.
Whether a graph changed or went is read from the store itself, which is right in either case.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import NamedNode, Store

from sequela.extractors.readers.ledger import Ledger
from sequela.graph.atomic import replacing
from sequela.graph.folder import StoreError, StoreFolder
from sequela.graph.names import Names

_RESTORED, _ERASED = "restored", "erased"


class Change(NamedTuple):
    version: int
    graph: str
    removed: bool


class Position(NamedTuple):
    """A point in the log."""

    version: int
    offset: int


def log_file(folder: StoreFolder, version: int) -> Path:
    return folder.changes / f"{version}.txt"


def note(folder: StoreFolder, version: int, graphs: Iterable[str]) -> None:
    with log_file(folder, version).open("a", encoding="utf-8") as log:
        # Each entry opens its line and is bracketed, so one that a crash cut short spoils no other.
        log.writelines(f"\n<{graph}>" for graph in graphs)
        log.flush()
        os.fsync(log.fileno())


def changes_between(folder: StoreFolder, store: Store, since: int, version: int) -> Iterator[Change]:
    """The last change to each graph after version `since`, newest first. `store` holds `version`."""
    if 0 < since < (restored := restored_at(folder)):
        raise StoreError(
            f"the store was restored at version {restored}, and does not know what changed after {since}; "
            "start again from the whole store"
        )
    with closing(Ledger()) as seen:
        for number in range(version, max(since, 0), -1):
            for graph in _entries(log_file(folder, number)):
                if seen.claim(graph, "") is None:
                    yield Change(number, graph, not store.contains_named_graph(NamedNode(graph)))


def begin_anew(folder: StoreFolder, store: Store, names: Names, version: int, documents_version: int) -> None:
    """The log of a restored store: every document came at `documents_version`, and all other graphs at `version`."""
    for number in range(1, version + 1):
        log_file(folder, number).touch()
    prefix = names.prefixes["document"]
    note(folder, version, (graph.value for graph in store.named_graphs() if not graph.value.startswith(prefix)))
    if documents_version:
        documents = (graph.value for graph in store.named_graphs() if graph.value.startswith(prefix))
        # If all had been removed, the bare prefix stands for them, so that what was stale stays so.
        note(folder, documents_version, chain([next(documents, prefix)], documents))
    _set_mark(folder, _RESTORED, version)


def restored_at(folder: StoreFolder) -> int:
    """The version before which the store's history is not known, or 0."""
    return _mark(folder, _RESTORED)


def note_erasure(folder: StoreFolder, version: int) -> None:
    _set_mark(folder, _ERASED, version)


def erased_at(folder: StoreFolder) -> int:
    """The version before which the store held text that has been erased since, or 0."""
    return _mark(folder, _ERASED)


def _set_mark(folder: StoreFolder, name: str, version: int) -> None:
    with replacing(folder.changes / name) as stream:
        stream.write(b"%d" % version)


def _mark(folder: StoreFolder, name: str) -> int:
    file = folder.changes / name
    return int(file.read_bytes()) if file.exists() else 0


def end(folder: StoreFolder, version: int) -> Position:
    file = log_file(folder, version)
    return Position(version, file.stat().st_size if file.exists() else 0)


def reaches(folder: StoreFolder, start: Position, pending: int) -> bool:
    """Whether the log is whole from `start` to the version that is being written."""
    published = range(start.version, pending)
    return start <= end(folder, min(start.version, pending)) and all(log_file(folder, n).exists() for n in published)


def noted_since(folder: StoreFolder, start: Position, pending: int) -> Iterator[str]:
    """The graphs, oldest first and with any repeats."""
    for number in range(start.version, pending + 1):
        if (file := log_file(folder, number)).exists():
            yield from _entries(file, start.offset if number == start.version else 0)


def _entries(file: Path, offset: int = 0) -> Iterator[str]:
    with file.open("rb") as log:
        log.seek(offset)
        yield from (entry[1:-1].decode() for entry in map(bytes.strip, log) if entry.endswith(b">"))
