"""What curators do with a store's ontology."""

import os
from collections.abc import Iterable

from sequela.extraction import StorePath
from sequela.graph.additions.keeping import Addition, OntologyChange, add_files, list_additions, remove_additions
from sequela.graph.folder import StoreFolder


class Curation:
    def __init__(self, folder: StoreFolder, base: str | None) -> None:
        self._folder = folder
        self._base = base

    def add(
        self, files: StorePath | Iterable[StorePath], *, name: str | None = None, classes: str | Iterable[str] = ()
    ) -> OntologyChange:
        """Check and keep thesauri, gazetteers or curators' RDF, all or none, as `name` or each under its own."""
        paths = [os.fspath(path) for path in ([files] if isinstance(files, str | os.PathLike) else files)]
        return add_files(self._folder, paths, name, [classes] if isinstance(classes, str) else classes, self._base)

    def list(self) -> list[Addition]:
        """The thesauri, gazetteers and curators' files, by name."""
        return list_additions(self._folder)

    def remove(self, names: str | Iterable[str]) -> OntologyChange:
        """Delete additions by name. If one is not found, or another needs it, none is deleted."""
        return remove_additions(self._folder, [names] if isinstance(names, str) else names)
