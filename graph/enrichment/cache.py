"""What an endpoint has answered, misses included. It is written without the writer's lock, a batch at a time."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from sequela.graph.enrichment.endpoint import Address
from sequela.graph.enrichment.subjects import Recipe
from sequela.graph.folder import StoreError, StoreFolder
from sequela.graph.imports.carrying import checked_triple
from sequela.graph.imports.claims import open_sqlite, read_sqlite
from sequela.graph.snapshots import try_lock

_SCHEMA = """CREATE TABLE IF NOT EXISTS answers (
    recipe TEXT, entity TEXT, digest TEXT, fetched TEXT, triples TEXT, PRIMARY KEY (recipe, digest, entity)
)"""


class Answer(NamedTuple):
    entity: str
    fetched: str
    triples: list[str]


def cache_file(folder: StoreFolder, address: Address) -> Path:
    return folder.path / "enrichment" / f"{_digest(address.graph)}.sqlite"


@contextmanager
def open_cache(folder: StoreFolder, address: Address) -> Iterator["Cache"]:
    """Locked, so that two runs never ask one endpoint at once."""
    path = cache_file(folder, address)
    path.parent.mkdir(exist_ok=True)
    with path.with_suffix(".lock").open("ab") as lock:
        if not try_lock(lock):
            raise StoreError(f"another run is asking {address.public} for this store; wait for that one to finish")
        with _open(path) as connection:
            yield Cache(connection)


def cache_files(folder: StoreFolder) -> list[Path]:
    return sorted(folder.path.glob("enrichment/*.sqlite"))


def cached_rows(path: Path) -> Iterator[Sequence[str]]:
    with read_sqlite(path) as connection:
        yield from connection.execute("SELECT * FROM answers ORDER BY recipe, digest, entity")


def restore_cache(path: Path, rows: Iterable[Sequence[str]]) -> None:
    """From what `cached_rows` gave. Raises ValueError or TypeError for any other row."""
    with _open(path) as connection, connection:
        for recipe, entity, digest, fetched, triples in rows:
            checked = "\n".join(map(checked_triple, filter(None, str(triples).split("\n"))))
            values = map(str, (recipe, entity, digest, fetched, checked))
            connection.execute("INSERT INTO answers VALUES (?, ?, ?, ?, ?)", list(values))


def prune_cache(path: Path, is_wanted: Callable[[str], bool]) -> None:
    """Forget the answers about other entities. The caller holds the cache's lock."""
    with _open(path) as connection, connection:
        connection.create_function("is_wanted", 1, is_wanted)
        connection.execute("DELETE FROM answers WHERE NOT is_wanted(entity)")


def _open(path: Path) -> AbstractContextManager[sqlite3.Connection]:
    return open_sqlite(path, _SCHEMA, "delete it, and the endpoint will be asked again")


class Cache:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection

    def fetched(self, recipe: Recipe) -> dict[str, str]:
        """When each entity was last asked about in this very way."""
        query = "SELECT entity, fetched FROM answers WHERE recipe = ? AND digest = ?"
        return dict(self._sql.execute(query, [recipe.name, _digest(recipe.text)]))

    def keep(self, recipe: Recipe, triples: Mapping[str, Sequence[str]]) -> None:
        """The first answer to an edited query also clears those to its earlier text."""
        digest, now = _digest(recipe.text), datetime.now(UTC).isoformat()
        rows = ((recipe.name, entity, digest, now, "\n".join(found)) for entity, found in triples.items())
        with self._sql:
            for other in "<>":  # the index serves these two, but not !=
                self._sql.execute(f"DELETE FROM answers WHERE recipe = ? AND digest {other} ?", [recipe.name, digest])
            self._sql.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?, ?)", rows)

    def hits(self) -> Iterator[Answer]:
        for entity, fetched, triples in self._sql.execute("SELECT entity, fetched, triples FROM answers"):
            if triples:
                yield Answer(entity, fetched, triples.split("\n"))

    def clear(self) -> None:
        with self._sql:
            self._sql.execute("DELETE FROM answers")
        self._sql.execute("VACUUM")


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()
