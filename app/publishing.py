"""Keeps another SPARQL 1.1 store in step with this one."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO

from pyoxigraph import NamedNode, RdfFormat

from sequela import __version__
from sequela.graph import changes
from sequela.graph.folder import StoreFolder
from sequela.graph.names import Names
from sequela.graph.remote import checking, sending
from sequela.graph.remote.batches import DEFAULT_QUADS, Batches
from sequela.graph.remote.client import Client
from sequela.graph.remote.ledger import Ledger, delete_ledger, ledger_file, open_ledger
from sequela.graph.remote.marker import Marker, read_markers, write_marker
from sequela.graph.snapshots import Snapshot
from sequela.ontology.errors import SequelaError

_REPLACE = "--replace deletes all its graphs under this store's base, and sends ours"


@dataclass
class PublishReport:
    """What was done. During a run, the counts so far."""

    endpoint: str
    version: int
    """The store's, which the target now holds."""
    from_version: int = 0
    """What it held whole before, or 0."""
    due: int = 0
    """Graphs that may have changed, and were compared."""
    sent: int = 0
    removed: int = 0
    unchanged: int = 0
    repaired: int = 0
    """Graphs that something else had changed in the target. They count among those sent too."""
    quads: int = 0
    requests: int = 0


def publish(
    snapshot: Snapshot,
    endpoint: str,
    *,
    update_endpoint: str | None = None,
    profile: str | None = None,
    replace: bool = False,
    verify: bool = False,
    batch_size: int = DEFAULT_QUADS,
    timeout: float | None = None,
    on_progress: Callable[[PublishReport], object] | None = None,
) -> PublishReport:
    """Send what the target lacks, and remove what has gone. If the run fails, the next goes on from there."""
    if batch_size < 1:
        raise SequelaError(f"{batch_size} is not a number of quads; give 1 or more")
    if profile not in (None, "public"):
        raise SequelaError(f"the profile {profile!r} cannot be published; give public, or none")
    reader = Client(endpoint, timeout)
    writer = Client(update_endpoint, timeout) if update_endpoint else reader
    names, folder = snapshot.names, snapshot.folder
    markers = read_markers(reader, names)
    known = next((each for each in markers if ledger_file(folder, each.publication).exists()), None)
    if not (replace or known) and (markers or checking.our_graphs(reader, names)):
        raise reader.error(f"has graphs under {names.base} that this store did not send; {_REPLACE}")
    is_resumed = known is not None and not replace
    marker = known if known and is_resumed else Marker(secrets.token_hex(8), "", 0, False)
    with open_ledger(folder, marker.publication) as ledger:
        if is_resumed:
            marker = _checked_marker(reader, names, ledger, profile)
        run = _Run(snapshot, profile, reader, writer, ledger, batch_size, on_progress)
        if replace:
            run.clear(marker.publication)
            if known:
                delete_ledger(folder, known.publication)
        return run.publish(marker, verify)


def _checked_marker(reader: Client, names: Names, ledger: Ledger, profile: str | None) -> Marker:
    """Read again, since another run may have ended before this one had the lock."""
    marker = next((each for each in read_markers(reader, names) if each.run in ledger.setting("runs").split()), None)
    if marker is None:
        raise reader.error(f"was filled from another copy of this store, or is an old backup; {_REPLACE}")
    if ledger.setting("profile") and profile is None:
        raise reader.error("holds the public profile; give --profile public again, or --replace to send everything")
    return marker


def _public_copy(snapshot: Snapshot) -> tuple[Snapshot, str]:
    """The one that `serve` keeps too, and what says by which rules it was made."""
    from sequela.graph.export import mirror

    copy = StoreFolder(snapshot.folder.path / "public")
    mirror.update_mirror(snapshot, copy, __version__)
    return Snapshot(copy), f"public {mirror.RULES} {__version__}"


class _Run:
    def __init__(
        self,
        snapshot: Snapshot,
        profile: str | None,
        reader: Client,
        writer: Client,
        ledger: Ledger,
        batch_size: int,
        on_progress: Callable[[PublishReport], object] | None,
    ) -> None:
        self._folder, self._names = snapshot.folder, snapshot.names
        self._snapshot, self._profile = _public_copy(snapshot) if profile else (snapshot, "")
        self._reader, self._writer, self._ledger = reader, writer, ledger
        self._batches = Batches(writer, batch_size, ledger.commit, self._count_request)
        self._on_progress = on_progress
        self._report = PublishReport(reader.name, self._snapshot.manifest.version)

    def clear(self, publication: str) -> None:
        """Under a marker that no ledger knows, so that if this is cut short, only --replace goes on."""
        write_marker(self._writer, self._names, Marker(publication, "clearing", 0, False))
        dropped: list[str] = []
        while graphs := checking.our_graphs(self._reader, self._names):
            if not set(graphs).isdisjoint(dropped):
                raise self._reader.error(f"still has {graphs[0]} after dropping it; check that both addresses are its")
            for graph in (dropped := graphs):
                self._batches.drop(graph)
            self._batches.flush()

    def publish(self, marker: Marker, verify: bool) -> PublishReport:
        report = self._report
        report.from_version = marker.version
        if not marker.run:  # first, so that a target which takes no updates is found out at once
            self._ledger.set(profile=self._profile)
            marker = self._mark(marker)
        self._queue()
        if self._ledger.count_due():
            marker = self._mark(marker._replace(is_whole=False))
            self._send()
        if faulty := self._faulty(verify):
            report.repaired = len(faulty)
            marker = self._mark(marker._replace(is_whole=False))
            self._ledger.distrust(faulty)
            self._send()
            if faulty := self._faulty(verify):
                raise self._reader.error(f"does not hold <{faulty[0]}> as it was sent, even a second time; see its log")
        if not marker.is_whole or marker.version != report.version:
            self._mark(marker._replace(version=report.version, is_whole=True))
        return report

    def _queue(self) -> None:
        folder, version, ledger = self._folder, self._report.version, self._ledger
        queued = int(ledger.setting("queued") or 0)
        has_log = all(changes.log_file(folder, number).exists() for number in range(queued + 1, version + 1))
        stored = (graph.value for graph in self._snapshot.store.named_graphs())
        if not (0 < queued <= version and has_log and ledger.setting("profile") == self._profile):
            ledger.queue_all()
            ledger.queue(stored)
        elif queued < version:
            ledger.queue(changes.noted_since(folder, changes.Position(queued + 1, 0), version))
            if self._profile:  # what it shows of one graph may follow from another
                shared = self._names.prefixes["graph"]
                ledger.queue([each.graph for each in ledger.graphs(shared)])
                ledger.queue(graph for graph in stored if graph.startswith(shared))
        ledger.set(queued=version, profile=self._profile)
        ledger.commit()

    def _mark(self, marker: Marker) -> Marker:
        """Until the target has answered, it may have either run's name."""
        new = marker._replace(run=secrets.token_hex(8))
        self._ledger.set(runs=f"{marker.run} {new.run}")
        self._ledger.commit()
        write_marker(self._writer, self._names, new)
        if new not in read_markers(self._reader, self._names):
            raise self._reader.error("took an update and does not show it; check that it is the address for both")
        self._ledger.set(runs=new.run)
        self._ledger.commit()
        return new

    def _send(self) -> None:
        """What documents point to goes first."""
        report, ledger = self._report, self._ledger
        report.due += ledger.count_due()
        for kind, send in (("graph", sending.send_differences), ("document", sending.send_whole)):
            for sent in ledger.graphs(self._names.prefixes[kind], due=True):
                outcome = send(sent, self._dump, ledger, self._batches)
                setattr(report, outcome, getattr(report, outcome) + 1)
        self._batches.flush()
        ledger.commit()

    def _dump(self, graph: str, stream: IO[bytes]) -> None:
        self._snapshot.store.dump(stream, RdfFormat.N_TRIPLES, from_graph=NamedNode(graph))

    def _faulty(self, thorough: bool) -> list[str]:
        return list(checking.faulty_graphs(self._reader, self._names, self._ledger, thorough=thorough))

    def _count_request(self, quads: int) -> None:
        self._report.requests += 1
        self._report.quads += quads
        if self._on_progress:
            self._on_progress(self._report)
