"""Finds the concepts that a phrase may stand for, and chooses among those of equal label."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from sequela.extractors.archaeology.terms.index import Entry, Index
from sequela.extractors.archaeology.terms.phrases import keys_of
from sequela.ontology.thesaurus import label_key, label_words, split_qualifier
from sequela.ontology.vocabulary import HERITAGE

_REMEMBERED = 20_000
# An ogham stone is a monument where it stands and an artefact when it is found, and thesauri list it as either.
_EITHER = {
    "ARTEFACT": ("SITETYPE", {HERITAGE[name] for name in ("monument", "grave-marker", "coffin", "standing-stone")}),
    "SITETYPE": ("ARTEFACT", {HERITAGE[name] for name in ("worked-stone", "architectural-fragment", "hoard")}),
}
# A thesaurus of events has "excavation" where a record says "excavated".
EVENT_NOUNS = {
    "excavated": "excavation", "reexcavated": "excavation", "excavating": "excavation", "surveyed": "survey",
    "resurveyed": "survey", "resurvey": "survey", "visited": "visit", "revisited": "visit",
    "photographed": "photography", "fieldwalked": "fieldwalking", "evaluated": "evaluation",
}  # fmt: skip


class Candidates(NamedTuple):
    added: tuple[Entry, ...] = ()
    """From users' thesauri, one for each concept."""
    shipped: Entry | None = None
    """From the built-in scheme. It stands if none of the others does."""

    @property
    def sure(self) -> Entry | None:
        """What it is in any context."""
        return None if len(self.added) > 1 else self.added[0] if self.added else self.shipped


class Context(NamedTuple):
    country: str | None = None
    words: frozenset[str] = frozenset()
    """Of the phrase, of the words around it, and of the site's types."""
    neighbours: frozenset[str] = frozenset()
    """The concepts that the site's types and the record's other entities surely stand for."""


class Thesauri:
    """The built-in scheme, and the added ones, which win over it."""

    def __init__(self, added: Index, shipped: Index) -> None:
        self._added, self._shipped = added, shipped
        self.candidates = lru_cache(_REMEMBERED)(self._candidates)
        self.listed = lru_cache(_REMEMBERED)(self._listed)

    def choose(self, candidates: Candidates, context: Context) -> Entry | None:
        """Each kind of evidence is heard only if those before it leave a tie."""
        entries: Sequence[Entry] = candidates.added
        if len(entries) > 1:
            entries = _best(entries, lambda entry: _fit(entry.country, context.country))
            entries = _best(entries, lambda entry: len(entry.qualifier & context.words))
            entries = _best(entries, lambda entry: -entry.rank)
            entries = _best(entries, lambda entry: entry.concept.iri in context.neighbours)
        if len(entries) > 1:
            around = self._around(context.neighbours)
            entries = _best(entries, lambda entry: len(self._label_words(self._above(entry)) & context.words) > 0)
            entries = _best(entries, lambda entry: sum(around[iri] for iri in self._above(entry)))
        return entries[0] if len(entries) == 1 else candidates.shipped

    def is_above(self, one: Entry, other: Entry) -> bool:
        """Whether the one is the other, or is broader."""
        return any(one.concept.iri in index.ancestors(other.concept.iri) for index in (self._added, self._shipped))

    def preferred(self, label: str) -> dict[str, Entry]:
        """The concepts for a class of entity, by their preferred labels in lower case."""
        keys = ((index, key) for index in (self._shipped, self._added) for each, key in index.keys() if each == label)  # noqa: SIM118
        return {entry.term.label.lower(): entry for index, key in keys for entry in index.entries(label, key)}

    def outline(self) -> dict[tuple[str, str], object]:
        """For each class of entity and key, all that the choice of its concept depends on."""
        indexes = (self._added, self._shipped)

        @cache
        def above(iri: str) -> frozenset[tuple[str, tuple[str, ...]]]:
            found = ((each, index.concepts.get(each)) for index in indexes for each in index.ancestors(iri))
            return frozenset((each, concept.preferred if concept else ()) for each, concept in found)

        listed = {key: self._listed(*key) for index in indexes for key in index.keys()}  # noqa: SIM118
        outline: dict[tuple[str, str], object] = {}
        for (label, key), found in listed.items():
            entries = [*found.added, *filter(None, [found.shipped])]
            # Labels have keys of their own, so one more synonym changes nothing for the others.
            outline[label, key] = len(found.added), [(e[1:], e.concept.years, above(e.concept.iri)) for e in entries]
        return outline

    def _listed(self, label: str, key: str) -> Candidates:
        """Those that have this very key. A built-in concept lends its synonyms to thesauri that lack them."""
        shipped = min(self._shipped.entries(label, key), key=lambda entry: entry.rank, default=None)
        added = self._added.entries(label, key)
        if label in _EITHER and not (shipped or added):
            other, tops = _EITHER[label]
            if any(tops & self._shipped.ancestors(each.concept.iri) for each in self._shipped.entries(other, key)):
                return self.listed(other, key)
        if shipped and not added:
            synonyms = map(label_key, (*shipped.concept.preferred, *shipped.concept.others))
            added = next(filter(None, (self._added.entries(label, each) for each in synonyms)), ())
        ranked = sorted(added, key=lambda entry: (-entry.rank, -len(entry.qualifier)))
        return Candidates(tuple({entry.concept.iri: entry for entry in ranked}.values()), shipped)

    def _candidates(self, label: str, phrase: str) -> Candidates:
        first = Candidates()
        for key in keys_of(phrase):
            found = self.listed(label, EVENT_NOUNS.get(key, key) if label == "EVENT" else key)
            if found.added and not first.shipped:
                return found
            # An added CAIRN is right for a chambered cairn that only we list, but HOLE is not for a post hole.
            if found.added and first.shipped and found.shipped and self.is_above(found.shipped, first.shipped):
                return Candidates(found.added, first.shipped)
            first = first if first.shipped else found
        return first

    def _above(self, entry: Entry) -> frozenset[str]:
        return self._added.ancestors(entry.concept.iri) - {entry.concept.iri}

    def _around(self, neighbours: Iterable[str]) -> Counter[str]:
        """How many of the neighbours fall under each concept."""
        return Counter(above for iri in neighbours for above in self._added.ancestors(iri))

    def _label_words(self, iris: Iterable[str]) -> set[str]:
        """Only labels of one word: few of the words of "AGRICULTURE AND SUBSISTENCE" say anything."""
        concepts = filter(None, map(self._added.concepts.get, iris))
        labels = (label_words(split_qualifier(concept.preferred[0])[0]) for concept in concepts)
        return {words[0] for words in labels if len(words) == 1}


def _fit(scheme: str | None, record: str | None) -> int:
    return 0 if scheme is None or record is None else 1 if scheme == record else -1


def _best(entries: Sequence[Entry], score: Callable[[Entry], int]) -> list[Entry]:
    scores = [score(entry) for entry in entries]
    highest = max(scores)
    return [entry for entry, each in zip(entries, scores, strict=True) if each == highest]
