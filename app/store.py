"""The store, as Python callers see it."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import IO, TYPE_CHECKING, Any

from sequela import __version__
from sequela.domains import FieldMaps, ModelPath, choose_domain, reader_for
from sequela.extraction import OnReject, Sources, StorePath, as_reader
from sequela.graph import summary
from sequela.graph.analyses import Analysis, list_analyses, remove_analyses
from sequela.graph.changes import Change, changes_between
from sequela.graph.enrichment.endpoint import Endpoint, read_address
from sequela.graph.enrichment.run import Enrichment, EnrichReport, remove_enrichment
from sequela.graph.folder import DEFAULT_STORE, StoreFolder
from sequela.graph.imports.loading import Import, import_files, list_imports, remove_imports
from sequela.graph.removal import remove_documents
from sequela.graph.snapshots import Snapshot
from sequela.graph.statements import DIRECT_CONFIDENCE
from sequela.ingestion import Ingestion, IngestReport
from sequela.queries.causes.records import Direction, Level, SubjectType
from sequela.queries.library import Query
from sequela.queries.parameters import Value
from sequela.queries.results import Result, run_query

if TYPE_CHECKING:
    from sequela.curation import Curation
    from sequela.erasing import Erased
    from sequela.exporting import ExportReport
    from sequela.forecasts import Forecast
    from sequela.graph.ideas.result import Ideas
    from sequela.graph.intensity.result import Topics
    from sequela.graph.remembering.result import Remembering
    from sequela.learning import LearnReport
    from sequela.prediction import Forecaster
    from sequela.publishing import PublishReport
    from sequela.queries.causes.result import Causes
    from sequela.queries.prediction.evaluation import BackTest
    from sequela.restoring import Restored
    from sequela.reviewing import Review
    from sequela.rule_status import RuleStatus


class Store:
    """An event graph in a folder, which the first `ingest` makes.

    There is nothing to close. A write holds the lock only during its call, and a read sees the newest whole version,
    even while another process writes. `base` begins the data's IRIs, and is fixed when the store is made.
    """

    def __init__(self, path: StorePath = DEFAULT_STORE, *, base: str | None = None) -> None:
        self._folder = StoreFolder(path)
        self._base = base
        self._snapshot: Snapshot | None = None
        self._forecaster: tuple[tuple[bool, object], Forecaster] | None = None

    def __repr__(self) -> str:
        return f"Store({str(self._folder.path)!r})"

    def ingest(
        self,
        sources: Sources,
        *,
        domain: str = "news",
        model: ModelPath | None = None,
        threshold: float | None = None,
        field_map: FieldMaps | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        on_reject: OnReject | None = None,
        on_progress: Callable[[IngestReport], object] | None = None,
    ) -> IngestReport:
        """Extract and store new and changed records. Bad ones are left out and reported, not raised.

        `on_progress` is called after each record. If the run is interrupted, what it has done is kept.
        `model`, `threshold` and `field_map` are as for `extract`.
        """
        self._snapshot = None
        archaeology = choose_domain(domain, model, threshold, field_map)
        reader = reader_for(as_reader(sources), archaeology, field_map)
        ingestion = Ingestion(on_reject, on_progress)
        return ingestion.run(self._folder, reader, archaeology, self._base, workers, scheduler)

    def remove(
        self, ids: str | Iterable[str] | None = None, *, collection: str | None = None, erase: bool = False
    ) -> int:
        """Remove documents by id or IRI, and return how many. If one is not found, none is removed.

        `collection` tells apart documents that share an id. Given alone, it removes the whole collection.
        With `erase`, none of their text stays in the store's folder.
        """
        if erase:
            return self.erase(ids, collection=collection).removed
        self._snapshot = self._forecaster = None
        return remove_documents(self._folder, [ids] if isinstance(ids, str) else ids, collection)

    def erase(
        self, ids: str | Iterable[str] | None = None, *, collection: str | None = None, **options: Any
    ) -> "Erased":
        """Remove documents and leave none of their text in the folder. With none named, erase all removed before."""
        from sequela.erasing import erase

        self._snapshot = self._forecaster = None
        return erase(self._folder, [ids] if isinstance(ids, str) else ids, collection, **options)

    def import_rdf(self, files: StorePath | Iterable[StorePath], *, name: str | None = None) -> list[Import]:
        """Load files of RDF, all or none, into the graph `name`, or each into one named after it. It is replaced."""
        self._snapshot = None
        paths = [files] if isinstance(files, str | os.PathLike) else files
        return import_files(self._folder, [os.fspath(path) for path in paths], name, self._base)

    def imports(self) -> list[Import]:
        """The graphs of outside RDF: imported, and fetched by `enrich`."""
        return list_imports(self._folder)

    def remove_imports(self, names: str | Iterable[str]) -> int:
        """Remove imports by name, and return how many. If one is not found, none is removed."""
        self._snapshot = None
        return remove_imports(self._folder, [names] if isinstance(names, str) else names)

    def restore(self, file: StorePath, **options: Any) -> "Restored":
        """Make this store, which must be new, from a full export or a bag."""
        from sequela.restoring import restore

        self._snapshot = self._forecaster = None
        return restore(self._folder, file, base=self._base, **options)

    @property
    def ontology(self) -> "Curation":
        """The store's ontology: add to it, and find what it lacks."""
        from sequela.curation import Curation

        self._snapshot = self._forecaster = None
        return Curation(self._folder, self._base)

    @property
    def review(self) -> "Review":
        """Curators' decisions on events, links and entities."""
        from sequela.reviewing import Review

        self._snapshot = None
        return Review(self._folder)

    def publish(self, endpoint: str, **options: Any) -> "PublishReport":
        """Bring a SPARQL 1.1 store into step with this one."""
        from sequela.publishing import publish

        return publish(self._current(), endpoint, **options)

    def enrich(
        self,
        endpoint: str,
        *,
        dialect: str | None = None,
        query: str | os.PathLike[str] | None = None,
        dry_run: bool = False,
        limit: int | None = None,
        refresh: bool = False,
        contact: str | None = None,
        batch_size: int = 50,
        pause: float = 1,
        timeout: int = 65,
        on_progress: Callable[[EnrichReport], object] | None = None,
    ) -> EnrichReport:
        """Fetch facts about the entities from a SPARQL endpoint, or "wikidata". This sends it their names.

        `query` is a file with a CONSTRUCT query. If the run fails or is interrupted, what it has fetched is kept.
        """
        self._snapshot = None
        client = Endpoint(read_address(endpoint), __version__, contact, pause, timeout)
        enrichment = Enrichment(self._folder, client, query, dialect, batch_size, limit, refresh)
        return enrichment.preview() if dry_run else enrichment.run(on_progress)

    def remove_enrichment(self, endpoint: str) -> None:
        """Remove the facts fetched from an endpoint, and its cached answers."""
        self._snapshot = None
        remove_enrichment(self._folder, read_address(endpoint))

    def query(self, query: str | os.PathLike[str] | Query, /, **parameters: Value) -> Result:
        """Run a named query, a file or SPARQL, with a value for each `$parameter`. The prefixes are predeclared."""
        return run_query(self._current(), query, parameters)

    def causes(
        self,
        subject: str | None = None,
        *,
        subject_type: SubjectType | None = None,
        level: Level | None = None,
        direction: Direction = "both",
        depth: int | None = None,
        chains: bool = False,
        kinds: str | Iterable[str] = "cause",
        unconfirmed: bool = False,
        min_confidence: float = DIRECT_CONFIDENCE,
        min_support: int = 1,
        since: str | int | None = None,
        until: str | int | None = None,
        limit: int | None = 30,
    ) -> "Causes":
        """What led to an event, class, entity or place, and what it led to. With no subject, the strongest class edges.

        `subject` is an IRI or a name. `depth` is the number of steps each way: 1, or 3 if `chains` asks for whole
        paths. `kinds` may be "all", and `unconfirmed` takes in what is only alleged, planned or hypothetical. `limit`
        counts edges or chains, and None lifts it.
        """
        from sequela.queries.causes.question import find_causes  # networkx is slow to import

        return find_causes(
            self._current(),
            subject,
            subject_type=subject_type,
            level=level,
            direction=direction,
            depth=depth,
            chains=chains,
            kinds=kinds,
            unconfirmed=unconfirmed,
            min_confidence=min_confidence,
            min_support=min_support,
            since=since,
            until=until,
            limit=limit,
        )

    def learn(
        self, *, until: object = None, workers: int | None = None, on_progress: Callable[[str], object] | None = None
    ) -> "LearnReport":
        """Learn rules for prediction, in place of any earlier ones. `on_progress` is told each stage as it begins.

        With `until`, a year, month or day, only documents dated no later are used.
        """
        from sequela import learning  # all of prediction is slow to import

        self._snapshot = self._forecaster = None
        return learning.learn(self._folder, until, workers, on_progress or len)

    def rules(self) -> "RuleStatus":
        """How many have been learned, and whether they are stale."""
        from sequela.rule_status import rule_status

        return rule_status(self._current())

    def switch_rules(self, iris: str | Iterable[str], *, on: bool) -> int:
        """Switch rules, effects or nodes, and return how many changed. If one is not found, none changes."""
        from sequela.queries.prediction import keeping

        self._snapshot = None
        return keeping.switch_rules(self._folder, [iris] if isinstance(iris, str) else iris, on=on)

    def predict(
        self,
        event: str,
        *,
        top: int = 5,
        causes: bool = False,
        steps: int = 1,
        save: str | None = None,
        builtin: bool = True,
        as_of: object = None,
    ) -> "Forecast":
        """What may follow a text's or an IRI's event. See `Forecaster`; the last one used is kept warm."""
        from sequela.prediction import Forecaster

        if self._forecaster is None or self._forecaster[0] != (builtin, as_of):
            self._forecaster = (builtin, as_of), Forecaster(self._folder.path, builtin=builtin, as_of=as_of)
        return self._forecaster[1].predict(event, top=top, causes=causes, steps=steps, save=save)

    def evaluate_prediction(
        self,
        *,
        split: object = None,
        cases: int = 1000,
        classes: bool = True,
        world: bool = True,
        prune: bool = True,
        workers: int | None = None,
        on_progress: Callable[[str], object] | None = None,
    ) -> "BackTest":
        """Learn from what is dated before `split`, and predict at most `cases` later effects. Nothing is stored.

        The flags leave out verb classes, world knowledge or pruning, to show what each adds.
        """
        from sequela import learning

        flags = {"classes": classes, "world": world, "prune": prune}
        return learning.evaluate(self._current(), split, cases, workers, on_progress or len, **flags)

    def remember(self, event: str | None = None, **options: Any) -> "Remembering":
        """Which past events a new one brings back. The keywords are those of `sequela.remember`."""
        from sequela.remembering import remember  # NumPy is slow to import

        self._snapshot = None
        return remember(event, store=self._folder.path, **options)

    def ideas(self, **options: Any) -> "Ideas":
        """How ideas cooccur in the documents, and rise and fall. The keywords are those of `sequela.ideas`."""
        from sequela.idea_relations import ideas  # SciPy is slow to import

        self._snapshot = None
        return ideas(store=self._folder.path, **options)

    def topics(self, **options: Any) -> "Topics":
        """The documents' topics, with their rates and bursts. The keywords are those of `sequela.track_topics`."""
        from sequela.topics import track_topics  # Numba is slow to import

        self._snapshot = None
        return track_topics(store=self._folder.path, **options)

    def bursts(self, **options: Any) -> "Topics":
        """The bursts of keywords, entities or event classes. The keywords are those of `sequela.find_bursts`."""
        from sequela.topics import find_bursts

        self._snapshot = None
        return find_bursts(store=self._folder.path, **options)

    def analyses(self) -> list[Analysis]:
        """The kept runs of `remember`, `ideas` and `topics`, and whether each is stale."""
        return list_analyses(self._current())

    def remove_analyses(self, kind: str, name: str | None = None) -> int:
        """Remove one run, or with no name all of a kind, and return how many."""
        self._snapshot = None
        return remove_analyses(self._folder, kind, name)

    def status(self) -> summary.Status:
        return summary.status(self._current())

    def export(self, output: str | os.PathLike[str] | IO[bytes], **options: Any) -> "ExportReport":
        """Write the graph, or a part of it, to a binary stream or a file. A file appears whole or not at all."""
        from sequela.exporting import export

        return export(self._current(), output, **options)

    def changes(self, since: int = 0) -> Iterator[Change]:
        """The graphs that changed or went after version `since`, each with its last change, newest first."""
        snapshot = self._current()
        yield from changes_between(self._folder, snapshot.store, since, snapshot.manifest.version)

    def _current(self) -> Snapshot:
        snapshot = self._snapshot
        if snapshot is None or snapshot.manifest != self._folder.read_manifest():
            snapshot = self._snapshot = Snapshot(self._folder)
        return snapshot
