"""A store's copy at an endpoint, in the shape of a snapshot."""

import os
from functools import cached_property
from typing import Any, cast

from pyoxigraph import Store

from sequela.graph import terms
from sequela.graph.folder import Manifest, StoreFolder
from sequela.graph.names import Names
from sequela.graph.remote.client import Client
from sequela.graph.remote.ledger import ledger_file
from sequela.graph.remote.marker import read_markers
from sequela.graph.remote.mirror import MOST_QUADS, Mirror
from sequela.graph.snapshots import Snapshot
from sequela.ontology.vocabulary import OWL, SQ
from sequela.queries.remote.evaluation import evaluate

PROBE = f"<{SQ.Event}> a <{OWL.Class}>"
"""A triple that every store has, in its ontology's graph."""

_ONTOLOGY = "graph/ontology"


class RemoteStore(Mirror):
    """The two ways in which a store is read."""

    def query(self, query: str, *, prefixes: dict[str, str] | None = None, **options: Any) -> Any:
        return evaluate(query, prefixes or {}, self)


class RemoteSnapshot(Snapshot):
    """`folder` says which of several copies is meant, and has what is not published: additions' files and models."""

    def __init__(self, client: Client, folder: StoreFolder | None) -> None:
        self.client, self.names = client, Names(_base(client, folder))
        self._markers = read_markers(client, self.names)
        if self._markers and not self._markers[0].is_whole:
            raise client.error("holds only part of a version; wait for `sequela publish` to end, or run it again")
        # One that was loaded from an export has no marker.
        self.manifest = Manifest(self.names.base, self._markers[0].version if self._markers else 0)
        self.is_from_folder = bool(folder and any(ledger_file(folder, m.publication).exists() for m in self._markers))
        self.folder = folder or StoreFolder(os.devnull)

    @cached_property
    def store(self) -> Store:  # type: ignore[override]
        return cast(Store, RemoteStore(self.client, self.names))

    def is_current(self) -> bool:
        """Without a marker, there is no telling."""
        return bool(self._markers) and read_markers(self.client, self.names) == self._markers

    def end_question(self) -> None:
        """An answer takes many requests, and they must all have seen one version."""
        cast(RemoteStore, self.store).allowance = MOST_QUADS
        if self._markers and not self.is_current():
            raise self.client.error("was being published to while it answered; ask again")


def _base(client: Client, folder: StoreFolder | None) -> str:
    pattern = f"GRAPH ?g {{ {PROBE} }} FILTER STRENDS(STR(?g), {terms.string(_ONTOLOGY)})"
    bases = sorted(
        {str(graph.value).removesuffix(_ONTOLOGY) for (graph,) in client.select(f"SELECT ?g {{ {pattern} }}")}
    )
    if folder and (own := folder.read_manifest().base) in bases:
        return own
    if not bases:
        raise client.error("holds no copy of a Sequela store; send one with `sequela publish`")
    if len(bases) > 1:
        raise client.error(f"holds several stores ({', '.join(bases[:5])}); give the --store of the one that you mean")
    return bases[0]
