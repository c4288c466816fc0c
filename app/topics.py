"""Topics and their intensity, for Python callers: from files or from a store."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from pyoxigraph import NamedNode

from sequela.extraction import OnReject, Sources, StorePath, documents_of
from sequela.extractors.readers.dates import day_bounds
from sequela.extractors.records import Document
from sequela.graph.analyses import Run, keep_analysis
from sequela.graph.corpus import Text, given_texts, stored_texts
from sequela.graph.folder import DEFAULT_STORE, StoreFolder
from sequela.graph.intensity.findings import Findings, Told, findings_of
from sequela.graph.intensity.following import Closed, Followed, follow
from sequela.graph.intensity.kleinberg import GAMMA, SCALE
from sequela.graph.intensity.labels import LabelSource, read_labels
from sequela.graph.intensity.model import TopicError
from sequela.graph.intensity.result import Topics
from sequela.graph.intensity.settings import TopicSettings
from sequela.graph.intensity.state import load_state, save_state
from sequela.graph.intensity.statements import topic_lines
from sequela.graph.intensity.stream import open_stream
from sequela.graph.intensity.watching import Picker, keyword_picker, watch
from sequela.graph.names import DEFAULT_BASE, Names
from sequela.graph.snapshots import Snapshot
from sequela.ontology.vocabulary import RDF, SQ
from sequela.queries.causes.records import SubjectType
from sequela.queries.periods import read_period
from sequela.queries.subject_documents import documents_about


def track_topics(
    sources: Sources | None = None,
    *,
    store: StorePath | None = None,
    labels: LabelSource | Iterable[LabelSource] = (),
    label_field: str | None = None,
    ask: int = 0,
    state: StorePath | None = None,
    hindsight: bool = True,
    since: object = None,
    until: object = None,
    name: str | None = None,
    save: bool = True,
    on_reject: OnReject | None = None,
    **settings: Any,
) -> Topics:
    """The topics of `sources`, or else of the store's documents, with their rates, bursts and next arrivals.

    `settings` are the fields of `TopicSettings`. `ask` is the number of documents to suggest for labelling. A `state`
    file is continued if it exists, and is written afterwards. Without `hindsight`, each time is judged by what had come
    by then. The result replaces the analysis `name` in the store; with `sources`, only if `store` is given.
    """
    chosen, earlier, told = TopicSettings(**settings), None, Told()
    if state is not None:
        earlier, told = _earlier(Path(state), chosen)
    corpus = _Corpus(sources, store, since, until, on_reject, label_field)
    tables = [labels] if isinstance(labels, str | os.PathLike | Mapping) else list(labels)
    read = read_labels(corpus.texts, corpus.names, label_field, tables, earlier.tracker.labels if earlier else ())
    if corpus.texts and not (read.given or earlier):
        if read.unmatched:
            raise TopicError(f"{read.unmatched[0]} is no document's id, nor is any other; give the documents' own ids")
        if label_field:
            raise TopicError(f"no document has a single value in the field {label_field!r}; check its name")
        if tables and not ask:
            raise TopicError("no row of the labels has a label; fill in the column 'label'")
    followed = follow(corpus.texts, read.given, chosen, earlier, hindsight=hindsight)
    findings = findings_of(followed, told)

    notices = {
        _UNDATED: followed.stream.undated,
        "Documents left out for coming before the days that the state keeps open": followed.late,
        "Documents taken as unlabelled, since their field has several values": read.several,
        f"Labels that match no document, such as {''.join(read.unmatched[:1])}": len(read.unmatched),
    }
    found = Topics(findings, corpus.names, _parameters(followed) | {"hindsight": hindsight}, _counted(notices))
    if ask > 0:
        found.questions = findings.questions(np.flatnonzero(followed.labels >= 0), ask)
    if save:
        corpus.keep(found, findings, name or "default")
    if state is not None:  # last, so that a run that fails can be repeated
        save_state(state, followed.close(), Told(findings.topics, findings.bursts))
    return found


def find_bursts(
    sources: Sources | None = None,
    *,
    store: StorePath | None = None,
    keywords: str | Iterable[str] = (),
    entities: str | Iterable[str] = (),
    classes: str | Iterable[str] = (),
    scale: float = SCALE,
    gamma: float = GAMMA,
    plain_clock: bool = False,
    since: object = None,
    until: object = None,
    name: str | None = None,
    save: bool = True,
    on_reject: OnReject | None = None,
) -> Topics:
    """The bursts of each keyword, entity and event class, by Kleinberg's automaton. The rest is as `track_topics`."""
    pickers: dict[str, Picker] = {keyword: keyword_picker(keyword) for keyword in _listed(keywords)}
    subjects: list[tuple[str, SubjectType]] = [(each, "entity") for each in _listed(entities)]
    subjects += [(each, "class") for each in _listed(classes)]
    if not (pickers or subjects):
        raise TopicError("there is nothing to find the bursts of; give keywords, entities or classes")
    if subjects and sources is not None:
        raise TopicError("entities and classes come from a store; `sequela ingest` the files, or use --keyword")
    corpus = _Corpus(sources, store, since, until, on_reject)
    for subject, kind in subjects:
        assert corpus.snapshot
        iris = documents_about(subject, kind, corpus.snapshot)
        pickers[f"{subject} ({kind})" if subject in pickers else subject] = partial(_is_among, iris)
    stream = open_stream(corpus.texts, plain=plain_clock)
    findings = watch(stream, pickers, scale, gamma)
    parameters = {"inference": "kleinberg", "subjects": list(pickers), "scale": scale, "gamma": gamma}
    found = Topics(
        findings, corpus.names, {**parameters, "plain_clock": plain_clock}, _counted({_UNDATED: stream.undated})
    )
    if save:
        corpus.keep(found, findings, name or "-".join(pickers))
    return found


_UNDATED = "Documents left out for want of a day in their date"


class _Corpus:
    """The documents of files or of a store, and the store that results go to, if any."""

    def __init__(
        self,
        sources: Sources | None,
        store: StorePath | None,
        since: object,
        until: object,
        on_reject: OnReject | None,
        field: str | None = None,
    ) -> None:
        self._period, self._reads_store = read_period(since, until), sources is None
        folder = StoreFolder(DEFAULT_STORE if store is None else store)
        self._folder = folder if sources is None or store is not None else None
        self.snapshot = Snapshot(folder) if sources is None or (self._folder and folder.exists()) else None
        self.names = self.snapshot.names if self.snapshot else Names(DEFAULT_BASE)
        if sources is not None:
            if self._folder and not self.snapshot:
                folder.check_can_create()
            documents = _slimmed(documents_of(sources, on_reject), field)
            self.texts = given_texts(documents, self.names)
        elif self.snapshot:
            self.texts = stored_texts(self.snapshot, fields=bool(field))
        if self._period.is_bounded:
            self.texts = [text for text in self.texts if not text.date or self._period.holds(*day_bounds(text.date))]

    def keep(self, found: Topics, findings: Findings, name: str) -> None:
        if self._folder:
            parameters = found.parameters | {"since": self._period.first, "until": self._period.last}
            version = self.snapshot.manifest.version if self.snapshot and self._reads_store else None
            run = Run("topics", name, parameters, version)
            found.saved_as = keep_analysis(self._folder, run, partial(topic_lines, findings, self._events_of, run))

    def _events_of(self, document: str) -> list[str]:
        if not self.snapshot:
            return []
        pattern = NamedNode(RDF.type), NamedNode(SQ.Event), NamedNode(document)
        events = (quad.subject for quad in self.snapshot.store.quads_for_pattern(None, *pattern))
        return [event.value for event in events if isinstance(event, NamedNode)]


def _slimmed(documents: Iterable[tuple[Document, str]], field: str | None) -> Iterator[tuple[Document, str]]:
    """Unused fields would take more memory than all the rest."""
    none: dict[str, Any] = {}
    return (each if field else (each[0]._replace(fields=none), each[1]) for each in documents)


def _earlier(path: Path, chosen: TopicSettings) -> tuple[Closed | None, Told]:
    if chosen.inference == "kleinberg":
        raise TopicError("the kleinberg baseline needs the whole stream at once; leave out --state or --inference")
    if not path.exists():
        if not path.absolute().parent.is_dir():
            raise TopicError(f"{path}: there is no folder {path.parent}; make it, or give another path")
        return None, Told()
    earlier, told = load_state(path)
    saved, usual = asdict(earlier.tracker.settings), asdict(TopicSettings())
    for name, value in asdict(chosen).items():
        if value not in (usual[name], saved[name]):
            setting = name.replace("_", "-")
            raise TopicError(
                f"{path} was made with another --{setting}; leave the option out, or start a new state file"
            )
    return earlier, told


def _parameters(followed: Followed) -> dict[str, object]:
    tracker, engine = followed.tracker, followed.tracker.engine
    settings = replace(
        tracker.settings,
        topics=len(followed.latest) - tracker.has_rest,
        learning=tracker.learning,
        inference=engine.method,
        levels=engine.dynamics.levels.tolist(),
        transition=engine.dynamics.transition,
        particles=engine.particles if engine.method in ("particle", "full") else None,
    )
    return asdict(settings) | {"new_documents": followed.new}


def _counted(notices: Mapping[str, int]) -> list[str]:
    return [f"{notice}: {count:,}." for notice, count in notices.items() if count]


def _listed(values: str | Iterable[str]) -> Sequence[str]:
    return [values] if isinstance(values, str) else list(values)


def _is_among(iris: set[str], text: Text) -> bool:
    return text.iri in iris
