"""What a worker sees of the store: one whole version, to read."""

import os

from sequela.graph.folder import StoreFolder
from sequela.graph.snapshots import Snapshot
from sequela.queries.library import Query, named_queries, parse_query
from sequela.queries.parameters import Value
from sequela.queries.results import Result, run_query
from sequela.server.settings import Settings
from sequela.store import Store


class View(Store):
    """A Store that stays at one version. A worker makes a new one when another is published."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings.store)
        self.settings = settings
        # The one place where the server chooses what it shows.
        self.snapshot = Snapshot(StoreFolder(settings.store))

    def query(self, query: str | os.PathLike[str] | Query, /, **parameters: Value) -> Result:
        """As `Store.query`, but text is never taken for a file's name, and SERVICE is refused."""
        if not isinstance(query, Query):
            query = named_queries().get(str(query)) or parse_query("the query", str(query))
        return run_query(self.snapshot, query, parameters)

    def _current(self) -> Snapshot:
        return self.snapshot


def publication(settings: Settings) -> object:
    """A value that changes whenever there is a new version to show. It takes one system call."""
    try:
        found = os.stat(os.path.join(settings.store, "store.json"))
    except OSError:
        return None
    return found.st_ino, found.st_mtime_ns
