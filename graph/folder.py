"""The layout of a store on disk, and its manifest.

store.json      the format, the base IRI and the published version
additions/      curators' Turtle files, and in thesauri/ the thesauri and gazetteers that were added
database/       the Oxigraph database, which only the writer opens
snapshots/N/    version N as readers see it; hard links, so it takes next to no room
changes/N.txt   the graphs that version N changed or removed
index.sqlite    the writer's cache for grouping events into incidents
"""

import json
import os
from pathlib import Path
from typing import NamedTuple

from sequela.ontology.errors import SequelaError

FORMAT = 1
DEFAULT_STORE = "sequela-store"


class StoreError(SequelaError):
    """The store is missing, locked, damaged or of another format."""


class Manifest(NamedTuple):
    base: str
    version: int
    """Counts the runs that changed the store. At 0 nothing has been published."""
    format: int = FORMAT


class StoreFolder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.manifest = self.path / "store.json"
        self.lock = self.path / "writer.lock"
        self.additions = self.path / "additions"
        self.thesauri = self.additions / "thesauri"
        self.database = self.path / "database"
        self.rebuilt_database = self.path / ".database-rebuilt"
        self.models = self.path / "models"
        self.snapshots = self.path / "snapshots"
        self.changes = self.path / "changes"
        self.index = self.path / "index.sqlite"

    def exists(self) -> bool:
        return self.manifest.is_file()

    def addition_files(self) -> tuple[Path, ...]:
        return tuple(sorted(self.additions.absolute().glob("*.ttl")))

    def thesaurus_files(self) -> tuple[Path, ...]:
        """Kept apart from the other additions, since news does not depend on them."""
        return tuple(sorted(self.thesauri.absolute().glob("*.nt")))

    def snapshot(self, version: int) -> Path:
        return self.snapshots / str(version)

    def recover_database(self) -> None:
        """Erasing swaps the database for a rebuilt one. If it was killed between the two moves, make the second."""
        if not self.database.exists() and self.rebuilt_database.is_dir():
            self.rebuilt_database.rename(self.database)

    def read_manifest(self) -> Manifest:
        if not self.exists():
            raise StoreError(f"there is no store at {self.path}; make one with `sequela ingest`, or give --store")
        try:
            fields = json.loads(self.manifest.read_bytes())
            if fields["format"] != FORMAT:
                raise StoreError(
                    f"the store at {self.path} has format {fields['format']}, and this release reads format {FORMAT}; "
                    "upgrade Sequela"
                )
            return Manifest(str(fields["base"]), int(fields["version"]))
        except (ValueError, KeyError, TypeError):
            raise StoreError(f"{self.manifest} is damaged; restore it from a backup") from None

    def write_manifest(self, manifest: Manifest) -> None:
        from sequela.graph.atomic import replacing  # its locks would add a third to the time of `sequela --help`

        with replacing(self.manifest) as stream:
            stream.write(json.dumps(manifest._asdict(), indent=2).encode() + b"\n")

    def check_can_create(self) -> None:
        """A slip in --store must not scatter a database among someone's files."""
        if self.path.exists() and (not self.path.is_dir() or any(map(self._is_foreign, self.path.iterdir()))):
            raise StoreError(f"{self.path} is not a store and is not an empty folder; give --store another place")

    def _is_foreign(self, entry: Path) -> bool:
        return entry not in (self.lock, self.additions, self.manifest) and not entry.name.startswith(".")
