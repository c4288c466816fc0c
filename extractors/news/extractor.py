"""The whole way from a document's text to its entities and events."""

from collections.abc import Sequence
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc

from sequela.extractors.causality import CausalLinker, Scene
from sequela.extractors.grounding.event_places import Taxonomy, place_events
from sequela.extractors.grounding.kinds import with_kinds
from sequela.extractors.grounding.names import NameLinker
from sequela.extractors.grounding.places import PlaceLinker
from sequela.extractors.grounding.references import resolve_references
from sequela.extractors.grounding.times import date_events, find_times
from sequela.extractors.news.events import EventBuilder
from sequela.extractors.news.slot_checks import check_slots
from sequela.extractors.passage import Passage
from sequela.extractors.records import Document, Entity, Event, Extraction, Link, Referent, Span
from sequela.extractors.tagger import files
from sequela.extractors.tagger.network import Tagged, Tagger
from sequela.extractors.tagger.words import blank_pipeline, sentences, words_of
from sequela.ontology.lexicon import Lexicon

MOST_WORD_FORMS = 200_000  # spaCy keeps every form that it has met, so a long run starts afresh now and then.


class Analysis(NamedTuple):
    tagged: Tagged
    entities: tuple[Entity, ...]
    events: tuple[Event, ...]
    links: tuple[Link, ...]
    dateline: Referent | None
    main_event: Span | None


class NewsExtractor:
    """Single-threaded, and quickest with some thousands of words a call. Results do not depend on the batching."""

    def __init__(self, lexicon: Lexicon | None = None, *, model: Path = files.SHIPPED) -> None:
        self._tagger = Tagger(model)
        lexicon = lexicon or Lexicon.load()
        self._builder = EventBuilder(lexicon, self._tagger.labels)
        self._places = PlaceLinker(lexicon.facts)
        self._causes = CausalLinker(lexicon.facts, self._tagger.labels)
        self._types = Taxonomy(lexicon.facts)
        self._names = NameLinker(lexicon.facts)
        self._own_world = lexicon.world
        self._nlp = blank_pipeline()

    def extract(self, documents: Sequence[Document]) -> list[Extraction]:
        if len(self._nlp.vocab) > MOST_WORD_FORMS:
            self._nlp = blank_pipeline()
        analyses = self.analyse([(self._nlp.tokenizer(each.text), each.text, each.date) for each in documents])
        return [Extraction(document, *found[1:]) for document, found in zip(documents, analyses, strict=True)]

    def analyse(self, docs: Sequence[tuple[Doc, str, str | None]]) -> list[Analysis]:
        """For texts that are already tokenised, each given with its Doc and its date."""
        texts, dates = [text for _, text, _ in docs], [date for _, _, date in docs]
        words = [words_of(doc, text) for doc, text, _ in docs]
        split = [(each, list(sentences(each, text))) for each, text in zip(words, texts, strict=True)]
        return self._read(self._tagger.tag(split), texts, dates)

    def _read(self, tagged: list[Tagged], texts: list[str], dates: list[str | None]) -> list[Analysis]:
        """Each step goes through all the texts before the next, so that its code stays in the processor's cache."""
        passages = list(map(Passage, texts, tagged))
        # Entities are settled first, since they shape the fillers.
        for passage, date in zip(passages, dates, strict=True):
            find_times(passage, date)
        datelines = list(map(self._places.link, passages))
        for passage in passages:
            self._names.link(passage)
        events = self._builder.events(passages, tagged)
        events = list(map(resolve_references, passages, events))
        events = list(map(with_kinds, passages, events, repeat(self._own_world)))
        events = list(map(date_events, passages, events, dates))
        events = list(map(check_slots, passages, events))
        events = list(map(place_events, passages, events, datelines, repeat(self._types)))
        scenes = list(map(Scene, passages, events))
        links = list(map(self._causes.links, scenes, [each.predicates for each in tagged]))
        entities = [tuple([entity for _, _, entity in passage.entities()]) for passage in passages]
        return list(map(Analysis, tagged, entities, events, links, datelines, map(Scene.lead, scenes)))
