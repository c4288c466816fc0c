"""Ingest: read, skip what is already stored, extract the rest, and write it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import chain

import sequela
from sequela.domains import Archaeology, model_version, read_records
from sequela.extractors.readers.ledger import Ledger
from sequela.extractors.readers.sources import Reader, Record, Rejection
from sequela.extractors.records import Document, Extraction
from sequela.graph.filing import filed
from sequela.graph.folder import StoreFolder
from sequela.graph.names import Names
from sequela.graph.planning import Outcome, Planner
from sequela.graph.shared import Provenance, SharedNode, extractor_node
from sequela.graph.statements import DocumentGraph, document_graph
from sequela.graph.writer import open_writer
from sequela.pipeline import make_setup, run_pipeline
from sequela.record_settings import keep_settings

_KEPT_REJECTIONS = 1000


@dataclass
class IngestReport:
    """What became of the records. During a run, the counts so far."""

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    duplicates: int = 0
    """Records that are already stored under another name, or that came twice."""
    rejected: int = 0
    events: int = 0
    """Events that happened, in the documents added or replaced."""
    undated: int = 0
    """How many of those documents have no date."""
    ignored_files: int = 0
    """Files in the folders that are of no format that we read."""
    rejections: list[Rejection] = field(default_factory=list)
    """The first thousand."""


class Ingestion:
    """One run."""

    def __init__(
        self, on_reject: Callable[[Rejection], object] | None, on_progress: Callable[[IngestReport], object] | None
    ) -> None:
        self._report = IngestReport()
        self._on_reject = on_reject
        self._on_progress = on_progress

    def run(
        self,
        folder: StoreFolder,
        reader: Reader,
        archaeology: Archaeology | None,
        base: str | None,
        workers: int | None,
        scheduler: str | None = None,
    ) -> IngestReport:
        setup = make_setup(archaeology, folder)
        domain = "archaeology" if archaeology else "news"
        provenance = Provenance(domain, sequela.__version__, model_version(archaeology), setup.ontology_version)
        records = self._accepted(read_records(reader, archaeology))
        first = next(records, None)
        # A mistyped path should not leave an empty store behind.
        if first or folder.exists():
            with open_writer(folder, base) as writer, closing(Ledger()) as met:
                extractor = extractor_node(writer.names, provenance)
                keep_settings(folder, archaeology)
                named = filed(chain([first] if first else [], records), writer, folder)
                to_extract = self._needed(named, Planner(writer, extractor.iri, met))
                finish = partial(_to_graph, writer.names.base, extractor)
                with closing(run_pipeline(to_extract, setup, finish, workers, scheduler)) as graphs:
                    for outcome, graph in graphs:
                        stored = writer.add(graph) if outcome == "added" else writer.replace(graph.iri, graph)
                        self._report.events += (stored or graph).events
                        self._count(outcome)
        self._report.ignored_files = reader.ignored_files
        return self._report

    def _accepted(self, items: Iterable[Record | Rejection]) -> Iterator[Record]:
        for item in items:
            if isinstance(item, Record):
                yield item
            else:
                self._reject(item)

    def _needed(self, records: Iterable[Record], planner: Planner) -> Iterator[tuple[Document, tuple[Outcome, str]]]:
        for record in records:
            outcome, document = planner.plan(record)
            if outcome in ("added", "replaced"):
                self._report.undated += document.date is None
                yield document, (outcome, record.fingerprint)
            elif outcome == "refused":
                cause = (
                    f"the id {document.id!r} is stored with other content; "
                    "give --collection NAME to keep both, and the same NAME later to replace"
                )
                self._reject(Rejection(record.source, record.line, cause))
            else:
                self._count(outcome)

    def _reject(self, rejection: Rejection) -> None:
        if len(self._report.rejections) < _KEPT_REJECTIONS:
            self._report.rejections.append(rejection)
        if self._on_reject:
            self._on_reject(rejection)
        self._count("rejected")

    def _count(self, name: str) -> None:
        setattr(self._report, name, getattr(self._report, name) + 1)
        if self._on_progress:
            self._on_progress(self._report)


# The caches of shared nodes are keyed by this object, so a worker must keep one from batch to batch.
_names = lru_cache(maxsize=1)(Names)


def _to_graph(
    base: str, extractor: SharedNode, extraction: Extraction, tag: tuple[Outcome, str]
) -> tuple[Outcome, DocumentGraph]:
    outcome, fingerprint = tag
    return outcome, document_graph(extraction, fingerprint, _names(base), extractor)
