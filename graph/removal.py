"""Removes documents, and what only they supported."""

from collections.abc import Iterable

from sequela.extractors.readers.cleaning import clean_text
from sequela.graph import documents
from sequela.graph.folder import StoreFolder
from sequela.graph.names import Names
from sequela.graph.snapshots import Snapshot, is_whole
from sequela.graph.writer import Writer, open_writer
from sequela.ontology.errors import SequelaError


class NotFoundError(SequelaError):
    """No one document or collection has that name."""


class AbsentError(NotFoundError):
    """No document at all has that name."""


def remove_documents(folder: StoreFolder, names: Iterable[str] | None, collection: str | None) -> int:
    """Remove the documents with these ids or IRIs or, given None, the whole collection. Returns how many."""
    folder.read_manifest()  # a writer would make a store where there is none
    with open_writer(folder) as writer:
        if names is not None:
            found = _find_all(writer, [clean_text(str(name)) for name in names], collection)
        elif collection is None:
            raise SequelaError("nothing is named for removal; give documents' ids, or --collection")
        elif not (found := set(documents.in_collection(writer.store, clean_text(collection)))):
            raise NotFoundError(f"there is no collection {collection!r}; `sequela status` lists them")
        try:
            _remove(writer, found)
        except KeyboardInterrupt:
            if names is not None:  # A second run would refuse the list, once some of it had gone.
                _remove(writer, found)
            raise
    return len(found)


def _find_all(writer: Writer, names: list[str], collection: str | None) -> set[str]:
    """Readers still see those that a killed run removed, so the same command must find them too."""
    was_cut_off = writer.has_unpublished_work() and is_whole(writer.folder.snapshot(writer.version))
    published, found = Snapshot(writer.folder) if was_cut_off else None, set()
    for name in names:
        try:
            found.add(find_document(writer, name, collection))
        except AbsentError:
            if published is None:
                raise
            found.add(find_document(published, name, collection))
    return found


def _remove(writer: Writer, iris: set[str]) -> None:
    for iri in sorted(iris):
        if documents.is_stored(writer.store, iri):
            writer.replace(iri, None)


def find_document(source: Writer | Snapshot, name: str, collection: str | None) -> str:
    names = source.names
    found = list(documents.with_id(source.store, name))
    if not found and (iri := iri_of_document(names, name)):
        found = [iri] if documents.is_stored(source.store, iri) else []
    found = [iri for iri in found if collection in (None, names.filed_as(iri)[0])]
    if not found:
        within = f" in {collection!r}" if collection else ""
        raise AbsentError(f"no document{within} has the id {name!r}; `sequela query documents` lists them")
    if len(found) > 1:
        choices = ", ".join(sorted(names.filed_as(iri)[0] for iri in found)[:10])
        raise NotFoundError(f"{len(found)} documents have the id {name!r}; give --collection one of {choices}")
    return found[0]


def iri_of_document(names: Names, name: str) -> str | None:
    """If the name is written as a document's IRI, whole or with its prefix."""
    is_iri = name.startswith(("document:", names.prefixes["document"]))
    return names.document(*names.filed_as(name.removeprefix("document:"))) if is_iri else None
