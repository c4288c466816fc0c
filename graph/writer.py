"""The one writer of a store. Each write is all or nothing, and readers see none until the writer closes."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat

from sequela.graph import changes, imports, recovery, snapshots, swapping
from sequela.graph.archaeology.upkeep import update_sites
from sequela.graph.folder import Manifest, StoreError, StoreFolder
from sequela.graph.incidents.upkeep import Digests, Upkeep
from sequela.graph.names import DEFAULT_BASE, Names
from sequela.graph.replacement import replacement_update, world_update
from sequela.graph.review.decisions import Decision
from sequela.graph.review.upkeep import Reviser, Revision
from sequela.graph.statements import DocumentGraph
from sequela.graph.tallies.upkeep import update_tallies
from sequela.ontology import files, world
from sequela.ontology.vocabulary import OWL

# Bulk loading is three times as quick as an update, but only an update can also delete. Each bulk load makes RocksDB
# merge its files again, so they are as large as memory allows: these sizes of N-Quads keep the process near 700 MB.
BULK_BYTES = 100_000_000
UPDATE_BYTES = 6_000_000
_UPDATE_DOCUMENTS = 500
# So little is better loaded in a transaction, where it shares its files with the incidents that follow.
_SMALL_BYTES = 500_000
# Most loads bring the same countries and kinds. Leaving out those that are in spares a tenth of the work.
_MOST_REMEMBERED_NODES = 200_000
# Left alone, RocksDB would hold more than 1 GB of updates in memory.
_MAX_UNFLUSHED_QUADS = 200_000

# Every write adds a file to each of seven indexes, and every look-up reads them all. RocksDB merges them in the
# background into files of 64 MB, but a short run ends before it can.
_MERGED_FILE_BYTES = 64 * 2**20
_MAX_UNMERGED_FILES = 60


@contextmanager
def open_writer(folder: StoreFolder, base: str | None = None) -> Iterator["Writer"]:
    """Lock the store, making it if need be, and publish at the end: also after an interruption, so no work is lost."""
    names = Names(base or DEFAULT_BASE)
    if not folder.exists():
        folder.check_can_create()
        folder.path.mkdir(parents=True, exist_ok=True)
    with snapshots.writing_lock(folder), recovery.letting_go(), recovery.explaining_lack_of_room(folder):
        if not folder.exists():
            folder.write_manifest(Manifest(names.base, 0))
        manifest = folder.read_manifest()
        if base and names.base != manifest.base:
            raise StoreError(
                f"the store at {folder.path} has the base {manifest.base}; omit --base, or use a new store"
            )
        writer = Writer(folder, manifest)
        try:
            writer.update_ontology()
            try:
                yield writer
            finally:
                writer.finish()
        finally:
            # Oxigraph has no close(), and holds its own lock until the last reference goes.
            del writer.store, writer.review
            writer.digests.close()


class Writer:
    def __init__(self, folder: StoreFolder, manifest: Manifest) -> None:
        self.folder = folder
        self.names = Names(manifest.base)
        self.version = manifest.version
        """The published version."""
        self.store = recovery.open_database(folder, manifest.version)
        self.review = Reviser(self.store, self.names)
        self.digests = Digests()
        self._new = _NewDocuments(folder.path)
        self._changed = _Replacements()
        self._unflushed = 0
        self._loaded: set[str] = set()
        """Shared nodes that loads have brought since anything else wrote to their graph."""

    def add(self, graph: DocumentGraph) -> DocumentGraph:
        """Store a document that is not there yet. Returns it as curators' decisions leave it."""
        revision = self.review.revise(graph.iri, graph)
        if revision.update:
            self._enqueue(graph.iri, revision)
        else:
            self._new.add(graph)
            if self._new.size >= BULK_BYTES:
                self._load()
        return revision.graph or graph

    def replace(self, document: str, graph: DocumentGraph | None) -> DocumentGraph | None:
        """Swap a stored document's graph for a new one, or for none, along with what only the old one supported.

        `graph` is as extracted. Returns it as curators' decisions leave it. With none, its decisions go too.
        """
        revision = self.review.revise(document, graph)
        self._enqueue(document, revision)
        return revision.graph

    def decide(self, made: Sequence[Decision], undone: Sequence[Decision] = ()) -> None:
        """Record some decisions and delete others, all or none, and bring the documents into line."""
        self.apply_decisions()
        if made or undone:
            update = self.review.recording(made, undone)
            self.note([self.review.graph])
            try:
                self.store.update(update)
            finally:
                self.review = Reviser(self.store, self.names)
            self.apply_decisions()

    def apply_decisions(self) -> None:
        """Write all that waits, and the documents that recorded decisions have yet to reach."""
        self._load()
        self._update()
        for document in self.review.awaiting():
            self.replace(document, self.review.as_extracted(document).to_graph())
        self._update()
        if self.review.is_empty() and self.store.contains_named_graph(graph := NamedNode(self.review.graph)):
            self.store.remove_graph(graph)

    def _enqueue(self, document: str, revision: Revision) -> None:
        batch = self._changed
        batch.revisions[document] = revision
        batch.size += len(revision.update) + (len(revision.graph.quads) if revision.graph else 0)
        if batch.size >= UPDATE_BYTES or len(batch.revisions) >= _UPDATE_DOCUMENTS:
            self._update()

    def update_ontology(self) -> None:
        """Bring the ontology graph and the world knowledge into line with this release and the store's additions."""
        sources = files.ontology_files(self.folder.addition_files())
        graph = NamedNode(self.names.ontology_graph)
        stamp = Quad(graph, NamedNode(OWL.versionInfo), Literal(files.digest(sources) + world.version()), graph)
        if stamp not in self.store:
            quads = [*files.read_quads(sources, graph), stamp]
            if (update := world_update(self.store, self.names)).quads:
                self.note([self.names.shared_graph])
                self.store.update(update.sparql)
            # Two steps, but a crash between them leaves no stamp, and the next writer starts again.
            self.note([graph.value])
            self.store.clear_graph(graph)
            self.store.bulk_extend(quads)

    def finish(self) -> None:
        self.update_ontology()  # Ctrl-C may have come between its two steps.
        swapping.finish_swap(self)
        self.apply_decisions()
        update_sites(self)
        Upkeep(self.folder, self.names, self.digests, self.version + 1).run(self.store, self.note)
        # The log may be that of a writer that was killed; its documents are whole, and are published with ours.
        if self.has_unpublished_work():
            self.note([])
            imports.reconcile(self)
            update_tallies(self)
            self._merge_files()
            snapshots.publish(self.folder, self.store, Manifest(self.names.base, self.version + 1))
            self.version += 1

    def has_unpublished_work(self) -> bool:
        published = self.folder.snapshot(self.version)
        return changes.log_file(self.folder, self.version + 1).exists() or not snapshots.is_whole(published)

    def _merge_files(self) -> None:
        sizes = []
        for file in self.folder.database.glob("*.sst"):
            with suppress(FileNotFoundError):  # merged this moment
                sizes.append(file.stat().st_size)
        if len(sizes) - sum(sizes) / _MERGED_FILE_BYTES > _MAX_UNMERGED_FILES:
            self.store.optimize()

    def note(self, graphs: Sequence[str]) -> None:
        """Enter graphs in the change log. Call it before writing to them."""
        if self.names.shared_graph in graphs:
            self._loaded = set()
        changes.note(self.folder, self.version + 1, graphs)

    def _load(self) -> None:
        batch, self._new = self._new, _NewDocuments(self.folder.path)
        if batch.spool is not None:
            loaded = self._loaded if len(self._loaded) < _MOST_REMEMBERED_NODES else set()
            with batch.spool as spool:
                spool.truncate(batch.size)  # in case Ctrl-C or a full disk cut the last document short
                spool.seek(batch.size)
                spool.write("".join(quads for key, quads in batch.shared.items() if key not in loaded).encode())
                spool.seek(0)
                # Lenient skips checking IRIs, which were escaped when they were made.
                with self._writing(batch.digests):
                    if batch.size < _SMALL_BYTES:
                        self.store.load(spool, RdfFormat.N_QUADS, lenient=True)
                    else:
                        self._flush()
                        self.store.bulk_load(spool, RdfFormat.N_QUADS, lenient=True)
            self._loaded = loaded.union(batch.shared)

    def _update(self) -> None:
        batch, self._changed = self._changed, _Replacements()
        if graphs := {iri: revision.graph for iri, revision in batch.revisions.items()}:
            update = replacement_update(self.store, self.names, graphs)
            if reviewing := [revision.update for revision in batch.revisions.values() if revision.update]:
                self.note([self.review.graph])
            with self._writing({iri: graph and graph.digest for iri, graph in graphs.items()}):
                self.store.update(";\n".join([update.sparql, *reviewing]))
            self._unflushed += update.quads
            if self._unflushed >= _MAX_UNFLUSHED_QUADS:
                self._flush()

    @contextmanager
    def _writing(self, digests: Mapping[str, bytes | None]) -> Iterator[None]:
        """A digest is kept only once its document is surely written, so an interruption cannot leave a false one."""
        self.note([*digests, self.names.shared_graph])
        self.digests.forget(digests)
        yield
        self.digests.keep(digests)

    def _flush(self) -> None:
        self.store.flush()
        self._unflushed = 0


class _NewDocuments:
    """Documents that wait for a bulk load, in a file that goes when the process does."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.spool: IO[bytes] | None = None
        self.digests: dict[str, bytes] = {}
        self.shared: dict[str, str] = {}
        self.size = 0

    def add(self, graph: DocumentGraph) -> None:
        self.spool = self.spool or tempfile.TemporaryFile(dir=self._folder)  # noqa: SIM115
        self.digests[graph.iri] = b""  # none, until its quads are spooled whole
        self.shared.update(graph.shared)
        self.spool.write(graph.quads)
        self.size += len(graph.quads)
        self.digests[graph.iri] = graph.digest


class _Replacements:
    """Documents that wait for an update, each with its new graph, or None if it is only to go."""

    def __init__(self) -> None:
        self.revisions: dict[str, Revision] = {}
        self.size = 0
