"""Removes documents and leaves none of their text in the store's folder."""

import gc
from collections.abc import Iterable
from typing import NamedTuple

from sequela.explorer.search.tables import index_folder
from sequela.graph import changes
from sequela.graph.analyses import list_analyses
from sequela.graph.erasure.derived import Derived
from sequela.graph.erasure.leftovers import clear_leftovers, foreign_entries
from sequela.graph.erasure.rebuilding import rebuild_database
from sequela.graph.erasure.targets import Targets
from sequela.graph.folder import StoreFolder
from sequela.graph.snapshots import Snapshot, writing_lock
from sequela.graph.writer import open_writer
from sequela.ontology.errors import SequelaError

_AGAIN = "run `sequela remove --erase` again"


class Erased(NamedTuple):
    removed: int
    """Documents that were stored until now."""
    erased: int
    """Those, and the ones that had been removed before."""
    dropped: list[str]
    """The rules, analyses, saved predictions and merges that were made from them, and went too."""
    quoted_in: list[str]
    """Other documents, imports and additions that have words of theirs. These are the user's own, and stay."""
    not_searched: list[str]
    """Files in the store's folder that Sequela did not put there."""


class ErasureError(SequelaError):
    """The documents are removed, but some of their text is still on disk. `report` says what was done."""

    def __init__(self, message: str, report: Erased) -> None:
        super().__init__(message)
        self.report = report


def erase(folder: StoreFolder, names: Iterable[str] | None, collection: str | None, *, wait: float = 15) -> Erased:
    """Readers of older versions have `wait` seconds to let go."""
    folder.read_manifest()  # a writer would make a store where there is none
    report = _remove(folder, names, collection)
    try:
        with writing_lock(folder):
            rebuild_database(folder)
            gc.collect()  # a result that the caller has dropped may still hold a version
            left = clear_leftovers(folder, index_folder(folder), wait)
    except (SequelaError, OSError) as error:
        raise ErasureError(f"the documents are removed but not yet erased ({error}); {_AGAIN}", report) from None
    if left:
        way_out = f"stop what uses the store, and {_AGAIN}"
        raise ErasureError(f"the documents are removed, but text may remain in {'; '.join(left)}; {way_out}", report)
    return report


def _remove(folder: StoreFolder, names: Iterable[str] | None, collection: str | None) -> Erased:
    with open_writer(folder) as writer:
        writer.finish()  # publishes what a killed writer left, which may be an analysis
        targets = Targets(writer, names, collection)
        derived = Derived(writer, targets)
        quoted_in = derived.others_quoting()
        changes.note_erasure(folder, writer.version + 1)
        writer.note([])
        # Before the documents, whose text is needed to find these again after a crash.
        dropped = derived.drop(list_analyses(Snapshot(folder)))
        for iri in sorted(targets.stored):
            writer.replace(iri, None)
    return Erased(len(targets.stored), len(targets), dropped, quoted_in, list(map(str, foreign_entries(folder))))
