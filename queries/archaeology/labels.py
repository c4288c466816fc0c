"""Finds concepts, and the members of a class, by their labels."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from pyoxigraph import Literal, NamedNode

from sequela.ontology.thesaurus import label_key, split_qualifier
from sequela.ontology.vocabulary import RDF, SKOS
from sequela.queries.index import Index


class Concepts:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._preferred = self._by_key(SKOS.prefLabel)

    def within(self, words: str) -> list[str]:
        """A store may link one record to the built-in "broch" and the next to an added BROCH, so labels join them."""
        index, key = self._index, label_key(words)
        tops = {*self._preferred.get(key, ()), *self._by_key(SKOS.altLabel).get(key, ())}
        tops.update(iri for iri, label in self._pairs(SKOS.prefLabel) if "(" in label and _bare(label) == key)
        narrower = index.below(tops, SKOS.broader)
        keys = {label_key(label) for iri in narrower for label in index.values(iri, SKOS.prefLabel)}
        return sorted({*narrower, *(iri for each in keys for iri in self._preferred.get(each, ()))})

    def labels(self) -> Iterable[str]:
        return (label.lower() for _, label in self._pairs(SKOS.prefLabel))

    def _by_key(self, predicate: str) -> dict[str, list[str]]:
        found = defaultdict(list)
        for iri, label in self._pairs(predicate):
            found[label_key(label)].append(iri)
        return found

    def _pairs(self, predicate: str) -> Iterator[tuple[str, str]]:
        for quad in self._index.snapshot.store.quads_for_pattern(None, NamedNode(predicate), None):
            if isinstance(quad.subject, NamedNode) and isinstance(quad.object, Literal):
                yield quad.subject.value, quad.object.value


def _bare(label: str) -> str:
    return label_key(split_qualifier(label)[0])


def labelled(kind: str, predicate: str, index: Index) -> dict[str, list[str]]:
    """The members of a class, by label."""
    found = defaultdict(list)
    for iri in sorted(index.subjects(RDF.type, kind)):
        for label in index.values(iri, predicate):
            found[label].append(iri)
    return found
