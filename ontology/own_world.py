"""What curators add to world knowledge: thesauri for the nouns of news, and what their own entities fall under."""

from collections.abc import Sequence
from typing import NamedTuple

from sequela.ontology.facts import Facts
from sequela.ontology.thesaurus import label_key, split_qualifier
from sequela.ontology.vocabulary import GN, KIND, RDF, RDFS, SKOS, SQ

NOUN = "NOUN"
"""What a scheme classifies if it is for news."""

_UPWARDS = (SKOS.broader, SKOS.exactMatch, SKOS.closeMatch, SKOS.broadMatch, GN.parentFeature, SQ.fallsUnder)
_ENTITIES = frozenset({SQ.Group, SQ.Organisation, SQ.Person, SQ.Place})
_LONGEST_LABEL = 5


class Noun(NamedTuple):
    iri: str
    """Of a concept, or of the WordNet kind that was given another label."""
    label: str
    kind: str | None
    """The IRI of the nearest WordNet kind that it falls under."""


class OwnWorld:
    def __init__(self, facts: Facts) -> None:
        self._parents: dict[str, list[str]] = {}
        for predicate in _UPWARDS:
            for iri, parent in facts.curated(predicate):
                self._parents.setdefault(iri, []).append(parent)
        for parent, iri in facts.curated(SKOS.narrower):
            self._parents.setdefault(iri, []).append(parent)
        self.nouns = self._read_nouns(facts)
        """By the key of each label."""
        named = {iri for iri, kind in facts.curated(RDF.type) if kind in _ENTITIES}
        self._known = {*self._parents, *named, *(noun.iri for noun in self.nouns.values())}

    def knows(self, iri: str) -> bool:
        return iri in self._known

    def above(self, iri: str) -> dict[str, int]:
        """All that curators put it under, nearest first, each with the number of steps to it."""
        steps, waiting = {iri: 0}, [iri]
        for each in waiting:
            for parent in self._parents.get(each, ()):
                if parent not in steps:
                    steps[parent] = steps[each] + 1
                    waiting.append(parent)
        return {each: steps[each] for each in waiting[1:]}

    def noun(self, concept: str, attributes: Sequence[str] = ()) -> Noun | None:
        """For a filler's noun and the words before it: the longest label that ends in its head."""
        words = " ".join([*attributes, concept]).split()[-_LONGEST_LABEL:] if self.nouns else []
        keys = (label_key(" ".join(words[start:])) for start in range(len(words)))
        return next(filter(None, map(self.nouns.get, keys)), None)

    def _read_nouns(self, facts: Facts) -> dict[str, Noun]:
        schemes = {iri for iri, what in facts.curated(SQ.classifies) if what == NOUN}
        listed = {iri for iri, scheme in facts.curated(SKOS.inScheme) if scheme in schemes}
        listed |= {iri for iri in self._parents if self._kind(iri)} & {iri for iri, _ in facts.curated(SKOS.prefLabel)}
        nouns: dict[str, Noun] = {}
        names: dict[str, str] = {}
        # A preferred label wins over another concept's alternative one.
        for predicate in (SKOS.prefLabel, RDFS.label, SKOS.altLabel, SKOS.hiddenLabel):
            for iri, label in facts.curated(predicate):
                if (iri in listed or iri in KIND) and (key := label_key(split_qualifier(label)[0])):
                    nouns.setdefault(key, Noun(iri, names.setdefault(iri, label), self._kind(iri)))
        return nouns

    def _kind(self, iri: str) -> str | None:
        return next((each for each in (iri, *self.above(iri)) if each in KIND), None)
