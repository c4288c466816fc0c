"""Settles the name under which a record is stored, from what earlier runs stored."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing

from sequela.extractors.readers.collection_names import collection_for
from sequela.extractors.readers.ledger import Ledger
from sequela.extractors.readers.sources import Record
from sequela.graph import documents
from sequela.graph.folder import StoreError, StoreFolder
from sequela.graph.writer import Writer

ORIGINS = "origins.sqlite"
"""In the store's folder: which file each collection is named after, as hashes."""


def filed(records: Iterable[Record], writer: Writer, folder: StoreFolder) -> Iterator[Record]:
    """2019/wire/news.csv and 2020/wire/news.csv get two collections, even when they come in two runs."""
    path, origin, collection = folder.path / ORIGINS, "", ""
    try:
        with closing(Ledger(path)) as owners:
            for record in records:
                if record.origin and record.origin != origin:
                    origin, collection = record.origin, collection_for(record.origin, record.fingerprint, owners)
                if record.origin and record.document.collection != collection:
                    record = record._replace(document=record.document._replace(collection=collection))
                yield _as_stored(record, writer) if record.former else record
    except sqlite3.Error as error:
        raise StoreError(
            f"{path} cannot be used ({error}); free some disk space or, if it is damaged, delete it"
        ) from None


def _as_stored(record: Record, writer: Writer) -> Record:
    """A record that was stored before its columns' names were recognised keeps its IRI and its fingerprint."""
    id, fingerprint = record.former or ("", "")
    if not documents.has_fingerprint(writer.store, writer.names.document(record.document.collection, id), fingerprint):
        return record
    return record._replace(document=record.document._replace(id=id), fingerprint=fingerprint)
