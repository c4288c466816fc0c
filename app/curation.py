"""What curators do with a store's ontology."""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from sequela.domains import FieldMaps, ModelPath
from sequela.extraction import StorePath
from sequela.graph import changes
from sequela.graph.additions import keeping
from sequela.graph.additions.drafts import Draft, drafted, stored_names
from sequela.graph.additions.keeping import Addition, OntologyChange, list_additions
from sequela.graph.additions.stored import documents_by
from sequela.graph.folder import StoreFolder
from sequela.graph.snapshots import Snapshot
from sequela.graph.writer import open_writer
from sequela.ontology.errors import SequelaError
from sequela.ontology_updates import Plan, Progress, Settings, apply
from sequela.rule_status import rule_status

if TYPE_CHECKING:
    from sequela.ontology_preview import OntologyDiff
    from sequela.queries.gaps.records import Gap

Files = StorePath | Iterable[StorePath]
Names = str | Iterable[str]


class Curation:
    """A change is checked first, and then applied to the stored documents. If that is cut short, `apply` goes on."""

    def __init__(self, folder: StoreFolder, base: str | None) -> None:
        self._folder = folder
        self._base = base

    def add(
        self,
        files: Files,
        *,
        name: str | None = None,
        classes: Names = (),
        later: bool = False,
        reasoner: bool = True,
        workers: int | None = None,
        on_progress: Progress | None = None,
    ) -> OntologyChange:
        """Keep curators' RDF, an edited export, thesauri or gazetteers, all or none, as `name` or each under its own.

        With `later`, the stored documents wait for `apply`. Without `reasoner`, HermiT is not run.
        """
        if not (paths := _paths(files)):
            raise SequelaError("there is nothing to add; give at least one file")
        settings = _settings(workers, on_progress)
        # All is read and checked before the store is touched, so a bad file neither makes a store nor holds its lock.
        with drafted(self._folder, self._base, paths, name, _each(classes)) as draft:
            change = self._change(draft, draft.check(reasoner=reasoner), settings, later=later)
            return change._replace(additions=list_additions(self._folder, draft.sources))

    def remove(
        self,
        names: Names,
        *,
        later: bool = False,
        reasoner: bool = True,
        workers: int | None = None,
        on_progress: Progress | None = None,
    ) -> OntologyChange:
        """Delete additions by name. If one is not found, or another needs it, none is deleted."""
        self._folder.read_manifest()  # a writer would make a store where there is none
        settings = _settings(workers, on_progress)
        # A run that was cut short has deleted the files already.
        wanted = stored_names([self._folder, *keeping.earlier_folders(self._folder)], _each(names))
        removed = list_additions(self._folder, wanted)
        with drafted(self._folder, None, removed=[each.name for each in removed]) as draft:
            return self._change(draft, draft.check(reasoner=reasoner), settings, later=later)._replace(
                additions=removed
            )

    def apply(
        self,
        *,
        model: ModelPath | None = None,
        field_map: FieldMaps | None = None,
        workers: int | None = None,
        on_progress: Progress | None = None,
    ) -> OntologyChange:
        """Update every document that was extracted with another ontology than the store's.

        `model` and `field_map` are for site records whose own the store does not know.
        """
        self._folder.read_manifest()
        settings = _settings(workers, on_progress)._replace(model=model, field_map=field_map)
        with drafted(self._folder, None) as draft:
            return self._change(draft, [], settings, everything=True)

    def diff(
        self,
        files: Files = (),
        *,
        name: str | None = None,
        classes: Names = (),
        remove: Names = (),
        sample: int | None = 2000,
        reasoner: bool = True,
        workers: int | None = None,
        on_progress: Progress | None = None,
    ) -> "OntologyDiff":
        """What adding the files, and removing the additions `remove`, would change. Nothing is written.

        At most `sample` documents are extracted to count the events, and None lifts that.
        """
        from sequela.ontology_preview import preview

        paths, removed, settings = _paths(files), _each(remove), _settings(workers, on_progress)
        if not (paths or removed):
            raise SequelaError("there is nothing to compare; give a file, or the name of an addition to remove")
        if sample is not None and sample < 1:
            raise SequelaError(f"{sample} is not a size of sample; give 1 or more")
        with drafted(self._folder, self._base, paths, name, _each(classes), removed) as draft:
            return preview(self._folder, draft, sample, settings, draft.check(reasoner=reasoner))

    def gaps(self, *, kinds: Names = (), limit: int | None = 15, output: StorePath | None = None) -> "list[Gap]":
        """The commonest `limit` unlinked words of each kind: "verb", "event", "noun", "term" and "place".

        `output` is a new file for Turtle that `add` takes, with the suggestions.
        """
        from sequela.queries.gaps import find_gaps  # the encoder is slow to import

        return find_gaps(Snapshot(self._folder), _each(kinds), limit, output)

    def list(self) -> list[Addition]:
        """The thesauri, gazetteers and curators' files, by name."""
        return list_additions(self._folder)

    def _change(
        self, draft: Draft, notes: Sequence[str], settings: Settings, *, later: bool = False, everything: bool = False
    ) -> OntologyChange:
        folder = self._folder
        with open_writer(folder, draft.names.base) as writer:
            if changes.log_file(folder, writer.version + 1).exists():
                writer.finish()  # What a killed writer left is published, so that the plan sees it.
            published = Snapshot(folder)
            keeping.keep(writer, draft)
            plan = Plan(folder, folder, keeping.earlier_folders(folder), everything=everything)
            if later:
                outdated = plan.outdated(published.store, writer.names)
                extracted, plan.waiting = 0, sum(len(documents_by(published.store, each.iri)) for each in outdated)
            else:
                extracted = apply(writer, published.store, plan, settings)
            del published  # or its version would stay on disk
            settings.on_progress("publishing")
            writer.finish()
            if not plan.waiting:
                keeping.forget_earlier(folder)
        rules = rule_status(Snapshot(folder))
        return OntologyChange([], plan.waiting, extracted, rules.is_stale, [*notes, *plan.notes])


def _settings(workers: int | None, on_progress: Progress | None) -> Settings:
    if workers is not None and workers < 1:
        raise SequelaError(f"{workers} is not a number of workers; give 1 or more")
    return Settings(workers, on_progress or len)


def _paths(files: Files) -> list[str]:
    return [os.fspath(path) for path in ([files] if isinstance(files, str | os.PathLike) else files)]


def _each(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
