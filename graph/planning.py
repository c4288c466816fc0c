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
        iri = self._writer.names.document(document.collection, document.id)
        here = None if self._was_empty else documents.by_iri(self._writer.store, iri)
        if here and here.fingerprint != fingerprint and document.collection == UNNAMED:
            return "refused", document  # two unrelated streams may both number their records from 1
        met_content = self._met.claim(fingerprint, "") is not None
        if self._met.claim(iri, "") is not None:  # the reader lets only exact repeats through
            return "duplicates", document
        if here:
            same = (here.fingerprint, here.extractor) == (fingerprint, self._extractor)
            return "unchanged" if same else "replaced", document
        if met_content:
            return "duplicates", document
        elsewhere = None if self._was_empty else documents.by_fingerprint(self._writer.store, fingerprint)
        # If its name has been met in this run, it came with other content and is being replaced.
        if elsewhere is None or self._met.get(elsewhere.iri) is not None:
            return "added", document
        if elsewhere.extractor == self._extractor:
            return "duplicates", document
        collection, id = self._writer.names.filed_as(elsewhere.iri)
        return "replaced", document._replace(collection=collection, id=id)
