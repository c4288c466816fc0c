"""The whole way from an archaeological record to its site, entities and events."""

from collections.abc import Sequence
from pathlib import Path

from sequela.extractors.archaeology.ages import with_ages
from sequela.extractors.archaeology.corrections import corrected
from sequela.extractors.archaeology.dates import with_dates
from sequela.extractors.archaeology.events import EventBuilder
from sequela.extractors.archaeology.marks import Marked
from sequela.extractors.archaeology.names import RecordNames
from sequela.extractors.archaeology.own_site import OwnSite
from sequela.extractors.archaeology.senses import Senses
from sequela.extractors.archaeology.sites import site_of
from sequela.extractors.archaeology.tagging import SHIPPED, RecordTagger
from sequela.extractors.archaeology.terms import TermLinker
from sequela.extractors.readers.field_map import FieldMap
from sequela.extractors.records import Document, Entity, Extraction, Site
from sequela.ontology.lexicon import Lexicon


class RecordExtractor:
    """Single-threaded, and quickest with some thousands of words a call. Results do not depend on the batching."""

    def __init__(self, interpreter: "Interpreter", *, model: Path = SHIPPED, threshold: float | None = None) -> None:
        self._interpreter = interpreter
        self._tagger = RecordTagger(model, threshold)

    def extract(self, documents: Sequence[Document]) -> list[Extraction]:
        marks = self._tagger.tag([document.text for document in documents])
        return list(map(self._interpreter.interpret, documents, marks))


class Interpreter:
    """All that comes after the tagger. `vocabularies` are a store's files that may hold concepts and places."""

    def __init__(
        self, lexicon: Lexicon, vocabularies: tuple[Path, ...] = (), field_map: FieldMap | None = None
    ) -> None:
        self._field_map = field_map or FieldMap()
        self._terms = TermLinker(vocabularies)
        self._names = RecordNames(lexicon.facts)
        self._senses = Senses(lexicon)

    def interpret(self, document: Document, marked: Marked) -> Extraction:
        text, site = document.text, self._site(document)
        own_site = OwnSite(document, site)
        marked = corrected(text, marked)
        entities, triggers = self._with_terms(text, marked, site)
        entities = with_dates(text, self._names.link(text, entities))
        entities = own_site.mark(with_ages(text, entities, marked.events))
        events = tuple(EventBuilder(text, entities, self._senses, own_site).events(marked.events))
        return Extraction(document, tuple(sorted([*entities, *triggers], key=_text_order)), events, site=site)

    def _site(self, document: Document) -> Site:
        site = site_of(document, self._field_map)
        terms = [self._terms.classify(words, site) for words in site.types]
        return site._replace(terms=tuple(dict.fromkeys(filter(None, terms)))) if terms else site

    def _with_terms(self, text: str, marked: Marked, site: Site) -> tuple[list[Entity], list[Entity]]:
        """The entities in the order of their marks, and those of the triggers."""
        entities = [Entity(span, label, confidence=confidence) for span, label, confidence in marked.entities]
        triggers = [Entity(event.trigger, "EVENT", confidence=event.confidence) for event in marked.events]
        linked = self._terms.link(text, entities + triggers, site)
        return linked[: len(entities)], linked[len(entities) :]


def _text_order(entity: Entity) -> tuple[int, int]:
    return entity.span.start, -entity.span.end
