"""Decides, before any extraction, what each incoming record means for the store."""

from typing import Literal

from sequela.extractors.readers.ledger import Ledger
from sequela.extractors.readers.sources import UNNAMED, Record
from sequela.extractors.records import Document
from sequela.graph import documents
from sequela.graph.writer import Writer

Outcome = Literal["added", "replaced", "unchanged", "duplicates", "refused"]


class Planner:
    """What this run has met counts before what is stored, so it matters not whether a batch has been written yet."""

    def __init__(self, writer: Writer, extractor: str, met: Ledger) -> None:
        self._writer = writer
        self._extractor = extractor
        self._met = met
        self._was_empty = not documents.any_stored(writer.store)

    def plan(self, record: Record) -> tuple[Outcome, Document]:
        """What becomes of the record, and its document under the name that it is to be stored by."""
        document, fingerprint = record.document, record.fingerprint
        store, names = self._writer.store, self._writer.names
        iri = names.document(document.collection, document.id)
        same = not self._was_empty and documents.has_fingerprint(store, iri, fingerprint)
        changed = not self._was_empty and not same and documents.is_stored(store, iri)
        if changed and document.collection == UNNAMED:
            return "refused", document  # two unrelated streams may both number their records from 1
        met_content = self._met.claim(fingerprint, "") is not None
        if self._met.claim(iri, "") is not None:  # the reader lets only exact repeats through
            return "duplicates", document
        if same or changed:
            return "unchanged" if same and self._is_current(iri) else "replaced", document
        if met_content:
            return "duplicates", document
        twins = () if self._was_empty else documents.with_fingerprint(store, fingerprint)
        # A twin whose name has been met in this run came with other content, and is being replaced.
        twin = next((other for other in twins if self._met.get(other) is None), None)
        if twin is None:
            return "added", document
        if self._is_current(twin):
            return "duplicates", document
        collection, id = names.filed_as(twin)
        return "replaced", document._replace(collection=collection, id=id)

    def _is_current(self, iri: str) -> bool:
        return documents.was_extracted_by(self._writer.store, iri, self._extractor)
