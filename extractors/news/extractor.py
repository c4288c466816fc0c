"""The whole way from a document's text to its entities and events."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc

from sequela.extractors.news.events import EventBuilder
from sequela.extractors.news.passage import Passage
from sequela.extractors.records import Document, Entity, Event, Extraction
from sequela.extractors.tagger import files
from sequela.extractors.tagger.network import Tagged, Tagger
from sequela.extractors.tagger.words import blank_pipeline, sentences, words_of
from sequela.ontology.lexicon import Lexicon

MOST_WORD_FORMS = 200_000  # spaCy keeps every form that it has met, so a long run starts afresh now and then.


class Analysis(NamedTuple):
    tagged: Tagged
    entities: tuple[Entity, ...]
    events: tuple[Event, ...]


class NewsExtractor:
    """Single-threaded, and quickest with some thousands of words a call. Results do not depend on the batching."""

    def __init__(self, lexicon: Lexicon | None = None, *, model: Path = files.SHIPPED) -> None:
        self._tagger = Tagger(model)
        self._builder = EventBuilder(lexicon or Lexicon.load(), self._tagger.labels)
        self._nlp = blank_pipeline()

    def extract(self, documents: Sequence[Document]) -> list[Extraction]:
        if len(self._nlp.vocab) > MOST_WORD_FORMS:
            self._nlp = blank_pipeline()
        analyses = self.analyse([(self._nlp.tokenizer(document.text), document.text) for document in documents])
        return [
            Extraction(document, found.entities, found.events)
            for document, found in zip(documents, analyses, strict=True)
        ]

    def analyse(self, docs: Sequence[tuple[Doc, str]]) -> list[Analysis]:
        """For texts that are already tokenised, each given with its Doc."""
        words = [words_of(doc, text) for doc, text in docs]
        split = [(each, list(sentences(each, text))) for each, (_, text) in zip(words, docs, strict=True)]
        analyses = []
        for tagged, (_, text) in zip(self._tagger.tag(split), docs, strict=True):
            passage = Passage(text, tagged)
            analyses.append(Analysis(tagged, tuple(passage.entities), self._builder.events(passage, tagged)))
        return analyses
