"""Which documents are to be erased, and at which versions the store held them."""

import re
from collections.abc import Callable, Iterable

from sequela.extractors.readers.cleaning import clean_text
from sequela.graph import changes, documents
from sequela.graph.removal import AbsentError, NotFoundError, find_document, iri_of_document
from sequela.graph.writer import Writer

_PART = re.compile(r"(?:event|mention|sentence|incident)/(.+)/\d+-\d+")


class Targets:
    """The documents named, whether stored or removed before. With no names or collection, all that were removed."""

    def __init__(self, writer: Writer, names: Iterable[str] | None, collection: str | None) -> None:
        self._writer = writer
        self._is_sweep = names is None and collection is None
        self.stored: set[str] = set()
        self._missing: dict[str, NotFoundError] = {}
        self._unknown_before = changes.restored_at(writer.folder)
        collection = collection and clean_text(collection)
        if names is not None:
            is_wanted = self._by_name([clean_text(str(name)) for name in names], collection)
        else:
            self.stored = set(documents.in_collection(writer.store, collection)) if collection else set()
            is_wanted = lambda iri: collection in (None, writer.names.filed_as(iri)[0])  # noqa: E731
        self._held = self._read_log(is_wanted)
        for error in self._missing.values():
            raise error
        if names is None and collection is not None and not self._held:
            raise NotFoundError(f"there is no collection {collection!r}; `sequela status` lists them")

    def __len__(self) -> int:
        return len(self._held)

    @property
    def has_removed(self) -> bool:
        """Whether any may have been removed before, so that what it named can no longer be told."""
        return len(self._held) > len(self.stored) or (self._is_sweep and self._unknown_before > 0)

    def owns(self, iri: str) -> bool:
        """Whether it is one of the documents, or an event, mention, sentence or incident that is named after one."""
        names = self._writer.names
        prefix = names.prefixes["document"]
        if iri.startswith(names.base) and (part := _PART.fullmatch(iri, len(names.base))):
            iri = prefix + part[1]
        # The log of a restored store lacks what was removed before the export.
        return iri in self._held or (self._is_sweep and iri.startswith(prefix) and self._is_gone(iri))

    def were_held_at(self, version: int, *, is_stale: bool) -> bool:
        """Whether what read that version may have read any. `is_stale` says that documents have changed since."""
        is_unknown = is_stale and version < self._unknown_before
        return is_unknown or any(first <= version < last for first, last in self._held.values())

    def _by_name(self, names: list[str], collection: str | None) -> Callable[[str], bool]:
        filed_as = self._writer.names.filed_as
        for name in names:
            try:
                self.stored.add(find_document(self._writer, name, collection))
            except AbsentError as error:
                self._missing[name] = error
        by_iri = {iri_of_document(self._writer.names, name): name for name in self._missing}
        wanted = set(self._missing)

        def is_wanted(iri: str) -> bool:
            within, id = filed_as(iri)
            name = by_iri.get(iri, id)
            if name in wanted and collection in (None, within) and self._is_gone(iri):
                self._missing.pop(name, None)
                return True
            return False

        return is_wanted

    def _read_log(self, is_wanted: Callable[[str], bool]) -> dict[str, tuple[int, int]]:
        """For each document, the version that first had it and the one that took it away, or will."""
        folder, pending = self._writer.folder, self._writer.version + 1
        prefix = self._writer.names.prefixes["document"]
        held: dict[str, tuple[int, int]] = {}
        for version in range(1, pending + 1):
            if version < pending and not changes.log_file(folder, version).exists():
                self._unknown_before = max(self._unknown_before, pending)
            for iri in changes.noted_since(folder, changes.Position(version, 0), version):
                if iri in held:
                    held[iri] = held[iri][0], version
                elif iri in self.stored or (
                    iri.startswith(prefix) and iri != prefix and is_wanted(iri) and self._is_gone(iri)
                ):
                    held[iri] = version, version
        return held | {iri: (held[iri][0] if iri in held else 0, pending) for iri in self.stored}

    def _is_gone(self, iri: str) -> bool:
        return not documents.is_stored(self._writer.store, iri)
