"""What a worker sees of the store: one whole version, to read."""

import os
from dataclasses import replace
from functools import cache

from sequela.graph.folder import StoreError, StoreFolder
from sequela.graph.snapshots import Snapshot
from sequela.queries.library import Query, named_queries, parse_query
from sequela.queries.parameters import Value
from sequela.queries.results import Result
from sequela.server.errors import Refusal
from sequela.server.guard import run_guarded
from sequela.server.settings import Settings
from sequela.store import Store


@cache
def shown_folder(settings: Settings) -> StoreFolder:
    """The one place where the server chooses what it shows. Every worker reads this folder's newest snapshot."""
    folder = StoreFolder(settings.store)
    if settings.profile is None:
        return folder
    from sequela.explorer.search.tables import index_folder  # the explorer imports this module

    # Like the search index, the copy lies in the user's cache if the store cannot be written.
    index = index_folder(folder)
    return StoreFolder((folder.path if index.parent == folder.path else index) / settings.profile)


def publication(settings: Settings) -> object:
    """A value that changes whenever there is a new version to show. It takes one system call."""
    try:
        found = shown_folder(settings).manifest.stat()
    except OSError:
        return None
    return found.st_ino, found.st_mtime_ns


class View(Store):
    """A Store that stays at one version. A worker makes a new one when another is published."""

    def __init__(self, settings: Settings) -> None:
        folder = shown_folder(settings)
        super().__init__(folder.path)
        # So that nothing which is given a view can come at the store behind a profile.
        self.settings = replace(settings, store=folder.path, profile=None)
        try:
            self.snapshot = Snapshot(folder)
        except StoreError:
            # Its own message has paths, which are not for visitors.
            raise Refusal(503, "the store cannot be opened; `sequela status` on the server says why") from None

    def query(self, query: str | os.PathLike[str] | Query, /, **parameters: Value) -> Result:
        """As `Store.query`, but text is never taken for a file's name, and SERVICE is refused."""
        if not isinstance(query, Query):
            query = named_queries().get(str(query)) or parse_query("the query", str(query))
        return Result(run_guarded(self.snapshot, query, parameters), self.snapshot)

    def _current(self) -> Snapshot:
        return self.snapshot
