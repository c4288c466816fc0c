"""Exports, as Python callers see them. docs/export.md describes the options."""

import codecs
import csv
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, NamedTuple

from sequela import __version__
from sequela.commands.output import spreadsheet_cell
from sequela.export_options import Options, read_options
from sequela.graph.atomic import replacing
from sequela.graph.deposit.about import About
from sequela.graph.deposit.belongings import belongings, opening
from sequela.graph.export import delta, formats
from sequela.graph.export.edition import Edition
from sequela.graph.export.events import COLUMNS, event_rows
from sequela.graph.export.places import write_places
from sequela.graph.export.rebasing import Rebasing
from sequela.graph.export.syntaxes import write_rdf
from sequela.graph.export.triples import ExportError
from sequela.graph.export.update import write_update
from sequela.graph.folder import StoreFolder
from sequela.graph.names import Names
from sequela.graph.snapshots import Snapshot

__all__ = ["ExportError", "ExportReport", "export"]


class ExportReport(NamedTuple):
    version: int
    """Of the store. Give it as `changed_since` to get what changes after this export."""
    format: str
    written: int
    """Triples, rows of CSV, or places. Of a delta, the triples that it inserts."""
    deleted: int = 0
    """The triples that a delta deletes one by one."""
    dropped: int = 0
    """The graphs that a delta removes or sends anew."""
    left_out: int = 0
    """The triples of fields whose names RDF/XML cannot write. Their values are in sq:fields too."""


def export(
    snapshot: Snapshot,
    output: str | os.PathLike[str] | IO[bytes],
    *,
    format: str | None = None,
    compression: str | None = None,
    domain: str | None = None,
    since: str | int | None = None,
    until: str | int | None = None,
    sources: str | Iterable[str] = (),
    min_confidence: float | None = None,
    changed_since: int | str | os.PathLike[str] | None = None,
    profile: str | Iterable[str] | None = None,
    base: str | None = None,
    bag: bool = False,
    title: str | None = None,
    publisher: str | None = None,
    licence: str | None = None,
    description: str | None = None,
    identifier: str | None = None,
) -> ExportReport:
    """A file or a bag appears whole, or an older one stays. `changed_since` is a version or an earlier export."""
    path = Path(output) if isinstance(output, str | os.PathLike) else None
    about = About(title, publisher, licence, description, identifier)
    if any(about) and not bag:
        raise ExportError("a title, publisher, licence, description or identifier describes a bag; add --bag")
    if path and _is_of_store(path, snapshot):
        raise ExportError(f"{path} is a part of the store; give --output another place")
    name = path.name if path and not bag else ""
    format, compression = formats.choose(name, format, compression, "nquads" if changed_since is None else "update")
    options = read_options(format, domain, since, until, sources, min_confidence, changed_since, profile)
    job = _Job(snapshot, options, Names(base) if base else snapshot.names, format, compression)
    if bag:
        if path is None or changed_since is not None:
            raise ExportError("a bag is a folder with a whole export; give --output its name, and no --changed-since")
        return _write_bag(job, path, about)
    return job.to_file(Path(output)) if isinstance(output, str | os.PathLike) else job.to_stream(output)


@dataclass(frozen=True)
class _Job:
    snapshot: Snapshot
    options: Options
    names: Names
    """Under the export's base."""
    format: str
    compression: str

    def to_file(self, path: Path) -> ExportReport:
        with replacing(path) as stream:
            return self.to_stream(stream)

    def to_stream(self, stream: IO[bytes]) -> ExportReport:
        filters, check_sources = self.options.filters()
        report = ExportReport(self.snapshot.manifest.version, self.format, 0)
        rebasing = Rebasing(self.snapshot.names.base, self.names.base)
        # SQLite keeps a nameless database in a file that no other process can open, and that goes when it is closed.
        with closing(sqlite3.connect("")) as scratch, formats.compressing(stream, self.compression) as packed:
            edition = Edition(self.snapshot, scratch, filters, self.options.profiles)
            try:
                if self.format == "csv":
                    report = report._replace(written=_write_table(event_rows(edition, scratch, rebasing.iri), packed))
                elif self.format == "geojson":
                    report = report._replace(written=write_places(edition, packed, rebasing.iri))
                elif self.format == "update":
                    report = self._write_delta(edition, scratch, rebasing, packed, report)
                else:
                    report = self._write_rdf(edition, rebasing, packed, report)
            except sqlite3.OperationalError as error:
                raise ExportError(f"a temporary file cannot be written ({error}); give TMPDIR more room") from None
            check_sources()
        return report

    def _write_rdf(self, edition: Edition, rebasing: Rebasing, stream: IO[bytes], report: ExportReport) -> ExportReport:
        quads = 0

        def counted() -> Iterator[bytes]:
            nonlocal quads
            for chunk in rebasing.chunks(edition.chunks()):
                quads += chunk.count(b"\n")
                yield chunk

        is_full = edition.is_whole and rebasing.old == rebasing.new and self.format in ("nquads", "trig")
        if is_full:
            stream.write(opening(self.snapshot))
        left_out = write_rdf(counted(), stream, self.format)
        for line in belongings(self.snapshot, quads) if is_full else ():
            stream.write(line)
        return report._replace(written=quads - left_out, left_out=left_out)

    def _write_delta(
        self, edition: Edition, scratch: sqlite3.Connection, rebasing: Rebasing, stream: IO[bytes], report: ExportReport
    ) -> ExportReport:
        earlier = self.options.changed_since
        if isinstance(earlier, Path):
            steps = delta.since_export(rebasing.chunks(edition.chunks()), earlier, self.names, scratch)
        else:
            steps = delta.since_version(edition, earlier or 0, rebasing)
        start = "an earlier export" if isinstance(earlier, Path) else f"version {earlier}"
        counts = write_update(steps, stream, self.names.ontology_graph, f"From {start} to version {report.version}")
        return report._replace(written=counts["insert"], deleted=counts["delete"], dropped=counts["drop"])


def _write_table(rows: Iterable[list[object]], stream: IO[bytes]) -> int:
    writer, count = csv.writer(codecs.getwriter("utf-8")(stream)), 0
    writer.writerow(COLUMNS)
    for row in rows:
        writer.writerow([spreadsheet_cell(value, "csv") for value in row])
        count += 1
    return count


def _write_bag(job: _Job, path: Path, about: About) -> ExportReport:
    from sequela.graph.deposit.bagging import write_bag  # bagit and the ontology's tools are slow to import

    reports, format = list[ExportReport](), formats.FORMATS[job.format]
    stem = {"csv": "events", "geojson": "places"}.get(job.format, "graph")
    write_bag(
        path,
        job.snapshot,
        about,
        stem + format.suffixes[0] + formats.COMPRESSIONS[job.compression],
        lambda file: reports.append(job.to_file(file)),
        replace(job, format="nquads", compression="none").to_stream,
        release=__version__,
        media_type=format.media_type,
        base=job.names.base,
        selection=job.options.described(),
        additions="public" not in job.options.profiles,
    )
    return reports[0]


def _is_of_store(path: Path, snapshot: Snapshot) -> bool:
    """A file of one's own may lie in the store's folder, but not in place of one of its parts, nor inside one."""
    folder, target = StoreFolder(snapshot.folder.path.resolve()), path.resolve()
    is_index = target.parent == folder.path and target.suffix == ".sqlite"
    parts = (folder.manifest, folder.lock, folder.additions, folder.database, folder.snapshots, folder.changes)
    return is_index or any(map(target.is_relative_to, parts))
