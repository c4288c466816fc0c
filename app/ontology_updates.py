"""Brings stored documents into line with a changed ontology, from their stored text.

A document names the ontology that it was extracted with, and gets the new name in the same write as its new events.
So whatever stops a run, the next one finds exactly what is left.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import cache, lru_cache, partial
from typing import NamedTuple

from pyoxigraph import Store

import sequela
from sequela.domains import Archaeology, FieldMaps, ModelPath, choose_domain, model_version
from sequela.extractors.records import Extraction
from sequela.graph.additions import stored
from sequela.graph.additions.reach import Reach
from sequela.graph.folder import StoreFolder
from sequela.graph.names import Names
from sequela.graph.shared import Provenance, SharedNode, extractor_node
from sequela.graph.statements import DocumentGraph, document_graph
from sequela.graph.writer import Writer
from sequela.ontology.lexicon import Lexicon
from sequela.pipeline import Setup, lexicon_with, make_setup, run_pipeline
from sequela.record_settings import UnknownSettingsError, keep_settings, settings_of

Progress = Callable[[str], object]


class Settings(NamedTuple):
    """What a user gives for a run."""

    workers: int | None = None
    on_progress: Progress = len
    model: ModelPath | None = None
    field_map: FieldMaps | None = None


class Group(NamedTuple):
    """The documents of one outdated extractor."""

    old: str
    new: SharedNode
    setup: Setup
    touched: list[str]
    """Those that must be extracted again."""
    untouched: list[str]


class Plan:
    """`target` holds the additions to be applied, and `earlier` those that stored documents may have been read with.

    Unless `everything`, a domain is left alone if its ontology is the same in all of them.
    """

    def __init__(
        self, folder: StoreFolder, target: StoreFolder, earlier: Sequence[StoreFolder], *, everything: bool = False
    ) -> None:
        self._folder, self._target, self._earlier, self._everything = folder, target, earlier, everything
        self._setup = cache(self._make_setup)
        self._lexicons: dict[StoreFolder | None, Lexicon] = {}
        self.waiting = 0
        """How many documents cannot be extracted again."""
        self.notes: list[str] = []

    def outdated(self, store: Store, names: Names) -> Iterator[stored.Extractor]:
        for extractor in stored.extractors(store, names):
            domain, _, _, version = extractor.provenance
            current = self._setup(self._target, domain).ontology_version
            earlier = {self._setup(each, domain).ontology_version for each in self._earlier}
            if version != current and (self._everything or earlier - {current}):
                yield extractor

    def groups(self, store: Store, names: Names, settings: Settings) -> Iterator[Group]:
        for iri, old in list(self.outdated(store, names)):
            documents = stored.documents_by(store, iri)
            try:
                setup = self._setup(self._target, old.domain)._replace(archaeology=self._archaeology(old, settings))
            except UnknownSettingsError as error:
                self.waiting += len(documents)
                self.notes.append(f"{len(documents):,} of the site records cannot be extracted again: {error}.")
                continue
            new = Provenance(old.domain, sequela.__version__, model_version(setup.archaeology), setup.ontology_version)
            group = Group(iri, extractor_node(names, new), setup, [], [])
            reach = self._reach(old, setup) if old[:3] == new[:3] else None
            if reach is None:
                group.touched.extend(documents)
                self.notes.append(
                    f"{len(documents):,} of the documents were read by another release, or with additions that the "
                    "store has not kept, so all of those are extracted again."
                )
            else:
                for done, (document, is_touched) in enumerate(
                    zip(documents, reach.documents(store, documents), strict=True), 1
                ):
                    (group.touched if is_touched else group.untouched).append(document)
                    settings.on_progress(f"searched {done:,} of {len(documents):,} documents")
            yield group

    def _archaeology(self, old: Provenance, settings: Settings) -> Archaeology | None:
        return (
            None if old.domain == "news" else settings_of(self._folder, old.model, settings.model, settings.field_map)
        )

    def _reach(self, old: Provenance, new: Setup) -> Reach | None:
        """None if the ontology that the documents were read with is not known."""
        for folder in (*self._earlier, None):
            if (was := self._setup(folder, old.domain)).ontology_version == old.ontology:
                files = (was.additions + was.thesauri, new.additions + new.thesauri) if new.archaeology else None
                return Reach(self._lexicons[folder], self._lexicons[self._target], files)
        return None

    def _make_setup(self, folder: StoreFolder | None, domain: str) -> Setup:
        """The ontology's version depends on the domain, but on none of its settings."""
        setup = make_setup(choose_domain(domain, None, None, None), folder)
        self._lexicons[folder] = lexicon_with(setup.additions)  # which it has just loaded
        return setup


def apply(writer: Writer, published: Store, plan: Plan, settings: Settings) -> int:
    """Returns how many documents were extracted again. `published` has the same documents as the writer."""
    extracted = 0
    for group in plan.groups(published, writer.names, settings):
        keep_settings(writer.folder, group.setup.archaeology)
        left = len(group.untouched)
        for count in stored.restamp(writer, group.untouched, group.old, group.new):
            left -= count
            settings.on_progress(f"{left:,} untouched documents left to mark")
        with closing(extract_again(published, writer.names, group, group.touched, settings)) as graphs:
            for graph in graphs:
                writer.replace(graph.iri, graph)
                extracted += 1
    return extracted


def extract_again(
    store: Store, names: Names, group: Group, iris: Sequence[str], settings: Settings
) -> Generator[DocumentGraph, None, None]:
    documents = (stored.stored_document(store, names, iri) for iri in iris)
    finish = partial(_to_graph, names.base, group.new)
    with closing(run_pipeline(documents, group.setup, finish, settings.workers)) as graphs:
        for done, graph in enumerate(graphs, 1):
            yield graph
            settings.on_progress(f"extracted {done:,} of {len(iris):,} documents")


# The caches of shared nodes are keyed by this object, so a worker must keep one from batch to batch.
_names = lru_cache(maxsize=1)(Names)


def _to_graph(base: str, extractor: SharedNode, extraction: Extraction, fingerprint: str) -> DocumentGraph:
    return document_graph(extraction, fingerprint, _names(base), extractor)
