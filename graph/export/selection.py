"""Chooses documents, and within them reports and links, and prunes what only the rest needed."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from pyoxigraph import NamedNode

from sequela.graph.export import candidates
from sequela.graph.export.triples import Facts, Lookup, Triple, read_document, value_of
from sequela.graph.export.vocabulary import CRM, SQ
from sequela.graph.names import Names

_DIRECT_EDGES = {'"cause"': SQ.causes, '"succession"': SQ.precedes}


class Filters(NamedTuple):
    domain: str | None = None
    period: Callable[[int, int], bool] | None = None
    """Whether a time, by its earliest and latest day, lies in the period."""
    source: Callable[[str, str | None], bool] | None = None
    """Whether a document is wanted, by its collection and its fields as JSON."""
    min_confidence: float | None = None

    @property
    def are_set(self) -> bool:
        return any(each is not None for each in self)


class Selection:
    def __init__(self, lookup: Lookup, names: Names, filters: Filters) -> None:
        self._lookup, self._names, self._filters = lookup, names, filters
        self._is_in_period = lru_cache(maxsize=100_000)(self._lies_in_period)

    def candidates(self) -> Iterator[str] | None:
        """Graphs among which are all the documents that are kept, or None if only reading them all can tell."""
        store, names, filters = self._lookup.store, self._names, self._filters
        if source := filters.source:  # first, since a source that no document has is refused
            return candidates.from_sources(store, names, lambda collection: source(collection, None))
        if filters.period:
            return candidates.in_period(store, names, lambda frame: self._is_in_period(f"<{frame}>"))
        return candidates.of_domain(store, names, self._is_of_domain) if filters.domain else None

    def document(self, iri: str) -> list[Triple] | None:
        """What is kept of it, or None. Most are ruled out by a look-up or two, without being read."""
        filters = self._filters
        if filters.source and not filters.source(self._names.filed_as(iri)[0], self._own(iri, SQ.fields)):
            return None
        if filters.domain and not self._is_of_domain(self._own(iri, SQ.extractedBy)):
            return None
        by_events = False
        if filters.period:
            # A record is written long after its events, so its date says nothing of theirs.
            date = None if self._own(iri, CRM.P129_is_about) else self._own(iri, SQ.date)
            if date and not self._is_in_period(f"<{date}>"):
                return None
            by_events = date is None
        triples = read_document(self._lookup.store, iri)
        if not (by_events or filters.min_confidence):
            return triples
        facts = Facts(triples)
        reports = facts.having(SQ.action)
        gone = {each for each in reports if self._is_unsure(each, facts)}
        if by_events:
            gone.update(each for each in reports if not self._is_in_period(facts.one(each, SQ.timeFrame)))
            if len(gone) == len(reports):
                return None
        links, kept = facts.having(SQ.linkKind), set(reports) - gone
        gone.update(each for each in links if self._is_unsure(each, facts) or not gone.isdisjoint(_ends(each, facts)))
        return _without(gone, triples, facts, {f"<{iri}>", *kept, *links} - gone) if gone else triples

    def _own(self, document: str, predicate: str) -> str | None:
        node = NamedNode(document)
        quads = self._lookup.store.quads_for_pattern(node, NamedNode(predicate[1:-1]), None, node)
        return next((value_of(str(quad.object)) for quad in quads), None)

    def _is_of_domain(self, extractor: str | None) -> bool:
        return self._lookup.text(f"<{extractor}>", SQ.domain) == self._filters.domain

    def _is_unsure(self, node: str, facts: Facts) -> bool:
        return float(facts.text(node, SQ.confidence) or 1) < (self._filters.min_confidence or 0)

    def _lies_in_period(self, frame: str | None) -> bool:
        first, last = (frame and self._lookup.text(frame, bound) for bound in (SQ.earliest, SQ.latest))
        return bool(first and last and self._filters.period and self._filters.period(int(first), int(last)))


def _ends(link: str, facts: Facts) -> Iterator[str]:
    return (end for predicate in (SQ.cause, SQ.effect) for end in facts.all(link, predicate))


def _without(gone: set[str], triples: list[Triple], facts: Facts, roots: set[str]) -> list[Triple]:
    """Keeps the nodes that the roots still lead to. A link takes its direct edge with it."""
    kept, waiting = set(roots), list(roots)
    for node in waiting:
        new = {value for values in facts.about[node].values() for value in values if value in facts.about} - kept - gone
        kept |= new
        waiting += new
    edges = {
        (facts.one(link, SQ.cause), _DIRECT_EDGES.get(kind), facts.one(link, SQ.effect))
        for link in gone
        for kind in facts.all(link, SQ.linkKind)
    }
    return [each for each in triples if each[0] in kept and each[2] not in gone and each not in edges]
