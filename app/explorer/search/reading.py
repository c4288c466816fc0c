"""Reads what the index needs of a batch of documents. Decoding strings is most of the cost, so few are asked for."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import cast

from pyoxigraph import QuerySolutions

from sequela.explorer.parts import document_of, span_of
from sequela.explorer.search.tables import Facet
from sequela.extractors.records import Span
from sequela.graph import terms
from sequela.graph.outlets import outlets_of
from sequela.graph.statements import STATUS_CLASSES
from sequela.ontology.vocabulary import GN, RDF, SQ, TYPE, VN
from sequela.queries.index import Index

STATUSES = tuple(STATUS_CLASSES)
UNDATED = -(2**40)
ENTITY_KINDS = ("Site", "Person", "Organisation", "Group", "Place", "Thing")

_STATUS_NUMBERS = {SQ[name]: number for number, name in enumerate(STATUS_CLASSES.values())}
_NAMED = """
    GRAPH ?g { { ?mention sq:denotes ?b } UNION { ?mention sq:involves ?b } UNION { ?mention sq:nationality ?b } }
    LATERAL { GRAPH ?g { ?a ?slot ?mention } } FILTER (?slot != sq:accordingTo)"""
_ABOUT = "GRAPH ?g { ?g crm:P129_is_about ?b } BIND (?g AS ?a)"

Tag = tuple[Facet, str]


@dataclass
class Entry:
    """One report."""

    status: int = 0
    days: tuple[int, int] = (UNDATED, UNDATED)
    tags: set[Tag] = field(default_factory=set)


@dataclass
class Sentence:
    text: str
    entries: dict[str, Entry] = field(default_factory=dict)
    """By their offsets, in text order."""


class Reader:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._prefixes = index.names.prefixes
        self._days = lru_cache(100_000)(self._read_days)
        self._around = lru_cache(100_000)(self._read_around)

    def read(self, documents: Sequence[str]) -> dict[str, list[Sentence]]:
        """The sentences that report events, by the document's IRI. One that the store has no more is left out."""
        graphs = " ".join(map(terms.iri, documents))
        found: dict[str, dict[Span, Sentence]] = {}
        for node, text in self._pairs(graphs, "GRAPH ?g { ?a sq:text ?b }"):
            if node.startswith(self._prefixes["sentence"]):
                found.setdefault(document_of(node, self._index.names), {})[span_of(node)] = Sentence(text)
        shared, spans = self._document_tags(graphs, found), {document: sorted(found[document]) for document in found}
        for event, entry in sorted(self._entries(graphs).items(), key=lambda pair: span_of(pair[0])):
            document, trigger = document_of(event, self._index.names), span_of(event)
            # A link may quote two sentences as one. Of those that begin together, the shorter is the event's.
            latest = spans[document][bisect_left(spans[document], (trigger.start + 1,)) - 1].start
            own = spans[document][bisect_left(spans[document], (latest, trigger.start + 1))]
            found[document][own].entries[event.rpartition("/")[2]] = entry
            entry.tags |= shared[document]
        return {
            document: [sentences[span] for span in spans[document] if sentences[span].entries]
            for document, sentences in found.items()
        }

    def sites(self, documents: Sequence[str]) -> list[str]:
        return sorted({site for _, site in self._pairs(" ".join(map(terms.iri, documents)), _ABOUT)})

    def describe(self, facet: Facet, key: str) -> tuple[str, str]:
        """A tag's kind and label."""
        if facet in ("action", "outlet"):
            return facet, key
        if facet == "class":
            return "type" if key in TYPE else "verb class", self._index.label(key)
        types = self._index.values(key, RDF.type)
        if facet == "place":
            return "country" if SQ.Country in types else "place", self._index.label(key)
        return next((kind for kind in ENTITY_KINDS if SQ[kind] in types), "Thing"), self._index.label(key)

    def _entries(self, graphs: str) -> dict[str, Entry]:
        entries = {
            event: Entry(tags={("action", action)})
            for event, action in self._pairs(graphs, "GRAPH ?g { ?a sq:action ?b }")
        }

        def of_entries(pattern: str) -> Iterator[tuple[Entry, str]]:
            return ((entries[event], value) for event, value in self._pairs(graphs, pattern) if event in entries)

        typed = (
            "GRAPH ?g { { ?a a ?b } UNION { ?a sq:wouldBe ?b } } FILTER (?b NOT IN (sq:Event, sq:Link, sq:Document))"
        )
        for entry, kind in of_entries(typed):
            if kind in _STATUS_NUMBERS:
                entry.status = _STATUS_NUMBERS[kind]
            elif kind in TYPE or kind in VN:
                entry.tags.add(("class", kind))
        for entry, frame in of_entries("GRAPH ?g { ?a sq:timeFrame ?b }"):
            entry.days = self._days(frame)
        for entry, place in of_entries("GRAPH ?g { ?a sq:place ?b }"):
            entry.tags.update(("place", each) for each in self._around(place))
        not_entities = (self._prefixes["event"], self._index.names.of("time") + "/")
        for entry, entity in of_entries(_NAMED):
            if not entity.startswith(not_entities):
                entry.tags.add(("entity", entity))
        return entries

    def _document_tags(self, graphs: str, documents: Iterable[str]) -> dict[str, set[Tag]]:
        fields, filed_as = dict(self._pairs(graphs, "GRAPH ?g { ?a sq:fields ?b }")), self._index.names.filed_as
        tags: dict[str, set[Tag]] = defaultdict(set)
        for document in documents:
            tags[document].update(("outlet", each) for each in outlets_of(fields.get(document), filed_as(document)[0]))
        for document, site in self._pairs(graphs, _ABOUT):
            tags[document].add(("entity", site))
        return tags

    def _pairs(self, graphs: str, pattern: str) -> Iterator[tuple[str, str]]:
        query = f"SELECT DISTINCT ?a ?b {{ VALUES ?g {{ {graphs} }} LATERAL {{ {pattern} }} }}"
        rows = cast(QuerySolutions, self._index.snapshot.store.query(query, prefixes=self._prefixes))
        return ((row[0].value, row[1].value) for row in rows)

    def _read_days(self, frame: str) -> tuple[int, int]:
        first, last = self._index.value(frame, SQ.earliest), self._index.value(frame, SQ.latest)
        return (int(first), int(last)) if first and last else (UNDATED, UNDATED)

    def _read_around(self, place: str) -> list[str]:
        return places_around(place, self._index)


def places_around(place: str, index: Index) -> list[str]:
    """The place itself, then each that holds the last."""
    found = [place]
    while (parent := index.value(found[-1], GN.parentFeature)) and parent not in found:
        found.append(parent)
    return found
