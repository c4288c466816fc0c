"""The log of which graphs each version touched.

A graph is noted before it is written, so a crash can leave the log with a graph too many but never one too few.
Whether a graph changed or went is read from the store itself, which is right in either case.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import NamedNode, Store

from sequela.extractors.readers.ledger import Ledger
from sequela.graph.folder import StoreFolder


class Change(NamedTuple):
    version: int
    graph: str
    removed: bool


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
    with closing(Ledger()) as seen:
        for number in range(version, max(since, 0), -1):
            with log_file(folder, number).open(encoding="utf-8") as log:
                for entry in map(str.strip, log):
                    if entry.endswith(">") and seen.claim(entry, "") is None:
                        yield Change(number, entry[1:-1], not store.contains_named_graph(NamedNode(entry[1:-1])))
