"""Gives a record's entities their terms, years and points."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path

from sequela.extractors.archaeology.terms.choice import Candidates, Context
from sequela.extractors.archaeology.terms.index import Entry
from sequela.extractors.archaeology.terms.periods import Dated, read_period
from sequela.extractors.archaeology.terms.places import locate_places
from sequela.extractors.archaeology.terms.sources import read_vocabularies
from sequela.extractors.archaeology.terms.spots import Spots
from sequela.extractors.records import Entity, Site, Term
from sequela.ontology.thesaurus import label_words

_THINGS = frozenset({"SITETYPE", "ARTEFACT", "EVENT"})
_CONTEXT_CHARACTERS = 100
_MOST_NEIGHBOURS = 50
_REMEMBERED = 20_000
_AFTER_HEAD = re.compile(r":|,| [-–] ")
_NOTES = re.compile(r"[(\[][^()\[\]]*[)\]]|\?")


class TermLinker:
    """`additions` are a store's files of Turtle or N-Triples. Their schemes and places win over the built-in ones."""

    def __init__(self, additions: tuple[Path, ...] = ()) -> None:
        sources, self._thesauri = read_vocabularies(additions)
        self._spots = Spots(sources)
        self._period = lru_cache(_REMEMBERED)(partial(read_period, self._thesauri))

    def link(self, text: str, entities: Sequence[Entity], site: Site | None = None) -> list[Entity]:
        """The same entities in the same order. One that is not surely known is left as it came."""
        referents, country = locate_places(self._spots, text, entities, site)
        candidates = {
            at: self._thesauri.candidates(entity.label, entity.span.of(text))
            for at, entity in enumerate(entities)
            if entity.label in _THINGS
        }
        context = None
        linked = list(entities)
        for at, entity in enumerate(entities):
            if at in referents:
                linked[at] = entity._replace(referent=referents[at])
            elif entity.label == "PERIOD":
                term, time = self._period(entity.span.of(text), country)
                linked[at] = entity._replace(term=term or entity.term, time=time or entity.time)
            elif found := candidates.get(at):
                entry = found.sure
                if len(found.added) > 1:
                    context = context or _context(country, site, list(candidates.values()))
                    entry = self._thesauri.choose(found, context._replace(words=context.words | _near(text, entity)))
                linked[at] = entity._replace(term=entry.term) if entry else entity
        return linked

    def classify(self, words: str, site: Site | None = None) -> Term | None:
        """The concept for a value in a column of site types, such as "DUN (IRON AGE)" or "Cairn: chambered"."""
        context = Context(self._country(site), frozenset(label_words(words)))

        def entry_for(phrase: str) -> Entry | None:
            return self._thesauri.choose(self._thesauri.candidates("SITETYPE", phrase), context)

        # Some archives put the head first, for the sake of the alphabet: "Cairn: chambered", "Ringfort - rath".
        head, *rest = _AFTER_HEAD.split(_NOTES.sub(" ", words), maxsplit=1)
        if rest:
            entry, narrower = entry_for(f"{rest[0]} {head}"), entry_for(rest[0])
            if narrower and entry and self._thesauri.is_above(entry, narrower):
                entry = narrower
        else:
            entry = entry_for("".join(words.partition(")")[:2])) or entry_for(head)
        return entry.term if entry else None

    def period(self, words: str, site: Site | None = None) -> Dated:
        """The term and years for a value in a column of periods."""
        return self._period(words, self._country(site))

    def _country(self, site: Site | None) -> str | None:
        return locate_places(self._spots, "", (), site).country


def _context(country: str | None, site: Site | None, found: Sequence[Candidates]) -> Context:
    sure = dict.fromkeys(entry.concept.iri for each in found if (entry := each.sure))
    own = [term.iri for term in site.terms] if site else []
    words = label_words(" ".join(site.types)) if site else ()
    return Context(country, frozenset(words), frozenset([*own, *sure][:_MOST_NEIGHBOURS]))


def _near(text: str, entity: Entity) -> frozenset[str]:
    start, end = entity.span
    return frozenset(label_words(text[max(0, start - _CONTEXT_CHARACTERS) : end + _CONTEXT_CHARACTERS]))
