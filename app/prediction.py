"""Says what may follow an event, or may have caused it."""

import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from sequela import rule_sets
from sequela.extraction import OnReject, Sources, StorePath, extract, extract_text
from sequela.extractors.meaning import Encoder
from sequela.forecasts import Forecast, Presenter, reading_of
from sequela.graph.folder import StoreFolder
from sequela.graph.names import Names
from sequela.graph.removal import NotFoundError
from sequela.graph.snapshots import Snapshot
from sequela.ontology.errors import SequelaError
from sequela.ontology.vocabulary import SQ
from sequela.pipeline import lexicon_with
from sequela.queries import lookup
from sequela.queries.causes.phrases import report_phrase
from sequela.queries.index import Index
from sequela.queries.library import Query
from sequela.queries.parameters import Value
from sequela.queries.prediction import forecasts, saving
from sequela.queries.prediction.backward import Explainer
from sequela.queries.prediction.chains import MOST_STEPS, find_chains
from sequela.queries.prediction.forecasts import Cause, cause_of
from sequela.queries.prediction.frames import DocumentView
from sequela.queries.prediction.predictor import Predictor, Source
from sequela.queries.results import Result
from sequela.rule_sets import OnNotice

if TYPE_CHECKING:
    from sequela.queries.remote.rules import RemoteRules

_encoder = cache(Encoder)


class _Question(NamedTuple):
    top: int
    causes: bool
    steps: int
    save: str | None


class _Input(NamedTuple):
    id: str
    cause: Cause
    iri: str | None = None


class Forecaster:
    """Keeps the rules in memory between predictions, and takes up a store's changes as they are published.

    With a `store` it uses that one's rules, and the built-in ones too unless `builtin` is false. With `as_of`, a year,
    month or day, nothing later is used. `on_notice` is told of rules that are stale, missing or being learned again.
    With an `endpoint`, rules are matched and precedents quoted in the copy there; `store` still gives their ranking.
    """

    def __init__(
        self,
        store: StorePath | None = None,
        *,
        builtin: bool = True,
        as_of: object = None,
        on_notice: OnNotice | None = None,
        endpoint: str | None = None,
        timeout: float | None = None,
    ) -> None:
        if endpoint is not None and as_of is not None:
            raise SequelaError("rules as of a date are learned again from the store itself; leave out --endpoint")
        if store is None and not builtin:
            raise SequelaError("without the built-in rules there must be a store; give one that has learned")
        self._store = store
        self._folder = None if store is None else StoreFolder(store)
        self._builtin, self._day = builtin, rule_sets.read_as_of(as_of)
        self._on_notice = on_notice or len
        self._loaded: _Rules | None = None
        self._remote = None if endpoint is None else _remote_rules(endpoint, self._folder, timeout)
        if self._folder:
            self._folder.read_manifest()

    def predict(
        self, event: str, *, top: int = 5, causes: bool = False, steps: int = 1, save: str | None = None
    ) -> Forecast:
        """For a sentence, a headline, a noun phrase, or the IRI of a stored event or incident.

        `causes` looks back instead of forward. `steps` of 2 or 3 adds chains. `save` names a graph to keep them in.
        """
        question, rules = self._question(top, causes, steps, save), self._current()
        if lookup.is_iri(event.strip(), rules.names.prefixes):
            given = rules.stored_event(event.strip())
        else:
            extraction = extract_text(event, store=self._store)
            given = _Input(extraction.document.id, cause_of(extraction, rules.names))
        (forecast,) = self._answers([given], question, rules)
        return forecast

    def predict_all(
        self,
        sources: Sources,
        *,
        top: int = 5,
        causes: bool = False,
        steps: int = 1,
        save: str | None = None,
        domain: str = "news",
        workers: int | None = None,
        on_reject: OnReject | None = None,
    ) -> Generator[Forecast, None, None]:
        """A forecast for each record's main event, read as by `extract`. They are saved once the last is taken."""
        question, rules = self._question(top, causes, steps, save), self._current()
        found = extract(sources, domain=domain, store=self._store, workers=workers, on_reject=on_reject)
        with closing(found):
            inputs = (_Input(each.document.id, cause_of(each, rules.names)) for each in found)
            yield from self._answers(inputs, question, rules)

    def query(self, query: str | os.PathLike[str] | Query, source: str = "built-in", /, **parameters: Value) -> Result:
        """Run a query, such as a prediction's, on all of one source's rules in memory. They take seconds to load."""
        if source not in (rule_sets.BUILT_IN, rule_sets.STORE) or (source == rule_sets.STORE and not self._folder):
            raise SequelaError(f'{source!r} is no source of rules here; give "built-in", or "store" if there is one')
        snapshot = Snapshot(self._folder) if self._folder else None
        return rule_sets.query_rules(query, parameters, source, snapshot, self._day, self._on_notice)

    def _question(self, top: int, causes: bool, steps: int, save: str | None) -> _Question:
        if top < 1:
            raise SequelaError(f"{top} is not a number of predictions; give 1 or more")
        if not 1 <= steps <= MOST_STEPS:
            raise SequelaError(f"a chain cannot have {steps} steps; give 1 to {MOST_STEPS}")
        if save is not None and self._folder is None:
            raise SequelaError("there is no store to save predictions in; make one with `sequela ingest`")
        if save is not None and (causes or steps > 1):
            raise SequelaError("only an event's direct effects can be saved; leave out --causes and --steps")
        return _Question(top, causes, steps, save)

    def _answers(self, inputs: Iterable[_Input], question: _Question, rules: "_Rules") -> Iterator[Forecast]:
        kept = []
        for given in inputs:
            forecast, predictions = rules.answer(given, question)
            if self._remote:
                self._remote.end_question()
            if question.save is not None:
                kept.append((given.cause.words, given.iri, predictions))
            yield forecast
        if question.save is not None and self._folder:
            saving.save_all(self._folder, question.save, kept)

    def _current(self) -> "_Rules":
        rules, folder = self._loaded, self._folder
        if self._remote:
            copy = self._remote.current()
            if rules is None or rules.snapshot is not copy:
                rules = self._loaded = _Rules(copy, self._builtin, None, self._on_notice)
        elif rules is None or (folder and rules.snapshot and rules.snapshot.manifest != folder.read_manifest()):
            snapshot = Snapshot(folder) if folder else None
            rules = self._loaded = _Rules(snapshot, self._builtin, self._day, self._on_notice)
        return rules


def _remote_rules(endpoint: str, folder: StoreFolder | None, timeout: float | None) -> "RemoteRules":
    from sequela.queries.remote.rules import RemoteRules  # only this needs an HTTP client

    return RemoteRules(endpoint, folder, timeout)


class _Rules:
    """All that is loaded for one version of a store, or for none."""

    def __init__(self, snapshot: Snapshot | None, builtin: bool, as_of: int | None, on_notice: OnNotice) -> None:
        self.snapshot = snapshot
        self.names = snapshot.names if snapshot else Names()
        self._index = Index(snapshot) if snapshot else None
        self._lexicon = lexicon = lexicon_with(snapshot.folder.addition_files() if snapshot else ())
        found = (
            rule_sets.stored_rules(snapshot, lexicon, as_of, on_notice, required=not builtin) if snapshot else None,
            rule_sets.built_in_rules(snapshot, as_of, on_notice) if builtin else None,
        )
        self._predictor = Predictor([Source(*each, lexicon) for each in found if each], _encoder())
        self._presenter = Presenter(self._index)

    @cached_property
    def _explainer(self) -> Explainer:
        return Explainer(self._predictor.sources, self._lexicon)

    def answer(self, given: _Input, question: _Question) -> tuple[Forecast, tuple[forecasts.Prediction, ...]]:
        step = self._explainer.likely_causes if question.causes else self._predictor.forecast
        _, predictions, note = step(given.cause, question.top)
        if not self._predictor.sources:
            note = "No precedent is dated so early."
        chains = None
        if question.steps > 1:
            chains = self._presenter.chains(find_chains(given.cause, step, question.steps, question.top))
            if predictions and not chains:
                note = f"The precedents give no chain of {question.steps} steps."
        event, shown = reading_of(given.cause, given.iri), self._presenter.predictions(predictions)
        return Forecast(given.id, event, "causes" if question.causes else "effects", shown, chains, note), predictions

    def stored_event(self, written: str) -> _Input:
        """An incident stands for its first report in order of IRI."""
        index = self._index
        if index is None:
            raise NotFoundError(f"{written} is an IRI, and there is no store to look it up in; give --store")
        iri = lookup.as_iri(written, self.names.prefixes)
        event = min(index.subjects(SQ.incident, iri), default=iri)
        sentence = index.value(event, SQ.sentence) if event in index.space("event") else None
        document = sentence and index.value(sentence, SQ.document)
        if document is None:
            raise NotFoundError(f"the store has no event or incident <{iri}>; copy one from `sequela query events`")
        frame = DocumentView.read(index.snapshot.store, document, self.names).frame(event)
        return _Input(iri, Cause(frame, report_phrase(event, index)), event)


def predict(text: str, *, top: int = 5, causes: bool = False, steps: int = 1, as_of: object = None) -> Forecast:
    """From the built-in rules, which stay in memory after the first call. See `Forecaster`, and `Store.predict`."""
    return _built_in(None if as_of is None else str(as_of)).predict(text, top=top, causes=causes, steps=steps)


@lru_cache(maxsize=2)
def _built_in(as_of: str | None) -> Forecaster:
    return Forecaster(as_of=as_of)
