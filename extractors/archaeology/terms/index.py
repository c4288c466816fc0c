"""The concepts of some thesauri, by the class of entity that they are for and the keys of their labels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from sequela.extractors.archaeology.terms.countries import country_in
from sequela.extractors.records import Term
from sequela.ontology.thesaurus import BUILT_IN, label_key, label_words, split_qualifier
from sequela.ontology.thesaurus_reading import Concept, Statements
from sequela.ontology.vocabulary import SQ

TERM_CLASSES = ("SITETYPE", "ARTEFACT", "PERIOD", "EVENT")

_TITLE_WORDS = {
    "SITETYPE": {"monument", "component"},
    "ARTEFACT": {"object", "artefact", "artifact", "find"},
    "PERIOD": {"period", "chronology"},
    "EVENT": {"event", "fieldwork"},
}
# FLINT and BONE in a list of materials are not the things that were found.
_NOT_THINGS = frozenset({"material"})
_FEWEST_VOTES = 20
_LEAST_SHARE = 0.3


class Rank(IntEnum):
    """Of two concepts with one label, the lower is meant, unless the context says otherwise."""

    PREFERRED = 0
    QUALIFIED = 1
    ALTERNATIVE = 2


class Entry(NamedTuple):
    """One label of one concept."""

    concept: Concept
    term: Term
    rank: Rank
    qualifier: frozenset[str]
    """The words in brackets after the label."""
    country: str | None
    """The one that its scheme is for."""


class Index:
    def __init__(self, sources: Sequence[Statements]) -> None:
        self.concepts: dict[str, Concept] = {}
        self._entries: dict[str, dict[str, list[Entry]]] = {each: {} for each in TERM_CLASSES}
        self._ancestors: dict[str, frozenset[str]] = {}
        for source in sources:
            for scheme, concepts in by_scheme(source).items():
                self._add(concepts, classes_of(source, scheme, concepts), country_in(source.title(scheme or "")))

    def entries(self, label: str, key: str) -> Sequence[Entry]:
        """`label` is the entity's class."""
        return self._entries[label].get(key, ())

    def keys(self) -> list[tuple[str, str]]:
        """Each with its class of entity."""
        return [(label, key) for label, table in self._entries.items() for key in table]

    def ancestors(self, iri: str) -> frozenset[str]:
        """The concept and all that is broader. Some thesauri have loops."""
        if iri not in self._ancestors:
            found, waiting = {iri}, [iri]
            while waiting:
                above = concept.broader if (concept := self.concepts.get(waiting.pop())) else ()
                waiting += (each for each in above if each not in found)
                found.update(above)
            self._ancestors[iri] = frozenset(found)
        return self._ancestors[iri]

    def _add(self, concepts: Iterable[Concept], classes: Sequence[str], country: str | None) -> None:
        tables = [self._entries[each] for each in classes if each in self._entries]
        for concept in concepts if tables else ():
            self.concepts[concept.iri] = concept
            term = Term(concept.iri, concept.preferred[0], concept.scheme)
            for labels, rank in ((concept.preferred, Rank.PREFERRED), (concept.others, Rank.ALTERNATIVE)):
                for label in labels:
                    for key, own_rank, qualifier in _keys(label, rank):
                        for table in tables:
                            table.setdefault(key, []).append(Entry(concept, term, own_rank, qualifier, country))


@cache
def built_in() -> Index:
    return Index([Statements.read(BUILT_IN)])


def by_scheme(source: Statements) -> dict[str | None, list[Concept]]:
    """A gazetteer's places may be concepts too, and are left out."""
    places = {point.iri for point in source.points}
    schemes: dict[str | None, list[Concept]] = defaultdict(list)
    for concept in source.concepts():
        if concept.iri not in places:
            schemes[concept.scheme].append(concept)
    return schemes


def classes_of(source: Statements, scheme: str | None, concepts: Sequence[Concept]) -> tuple[str, ...]:
    """What a scheme says it is for; or what its title does; or what the built-in scheme has the same labels for."""
    if stated := source.values(scheme or "", SQ.classifies):
        return tuple(sorted(stated))
    if sum(scheme in source.schemes(point.iri) for point in source.points) >= len(concepts):
        return ("PLACE",)  # a gazetteer with some points missing
    title = set(label_words(source.title(scheme or "")))
    if titled := tuple(each for each, words in _TITLE_WORDS.items() if words & title):
        return titled
    if title & _NOT_THINGS:
        return ()
    keys = {label_key(split_qualifier(concept.preferred[0])[0]) for concept in concepts}
    votes = Counter(each for key in keys for each in TERM_CLASSES if built_in().entries(each, key))
    if votes.total() < _FEWEST_VOTES:
        return TERM_CLASSES
    # A few dozen periods are all that there are, so they are outvoted in any scheme that has other things too.
    least = {
        each: min(_LEAST_SHARE * votes.total(), 5) if each == "PERIOD" else _LEAST_SHARE * votes.total()
        for each in votes
    }
    return tuple(each for each in TERM_CLASSES if each in votes and votes[each] >= least[each])


def _keys(label: str, rank: Rank) -> list[tuple[str, Rank, frozenset[str]]]:
    """ "FORT (ROMAN)" is found as itself, as "Roman fort", and, with its qualifier, as "fort"."""
    bare, qualifier = split_qualifier(label)
    if not qualifier:
        return [(key, rank, frozenset())] if (key := label_key(label)) else []
    key, words = label_key(bare), label_words(qualifier)
    whole = [(each, rank, frozenset[str]()) for each in (key + "".join(words), "".join(words) + key)]
    return [*whole, (key, max(rank, Rank.QUALIFIED), frozenset(words))]
