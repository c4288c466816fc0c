"""The public profile: which graphs it has, and what it keeps of each. Anything that it does not name is left out."""

from collections.abc import Iterator
from functools import cache, cached_property

from pyoxigraph import NamedNode

from sequela.graph import documents
from sequela.graph.export.public_news import NAME_WORDS, WITHHELD, has_long_name, is_short, public_news
from sequela.graph.export.public_records import PublicRecord
from sequela.graph.export.reach import reached
from sequela.graph.export.register import Pointers
from sequela.graph.export.triples import Lookup, Triple, read_graph, value_of
from sequela.graph.export.vocabulary import CRM, GN, RDF, RDFS, ROLE, SKOS, SQ, TYPE, VN, WGS84
from sequela.graph.imports.settling import THESAURI
from sequela.graph.names import Names
from sequela.graph.terms import string
from sequela.ontology import files

_OF_CURATED_NODES = {RDF.type, RDFS.label, GN.parentFeature, WGS84.lat, WGS84.long} | SKOS.each(
    "prefLabel altLabel hiddenLabel broader inScheme"
)
_STUDIES = ("ideas/", "topics/", "remember/")
_OUR_WORDS = SQ.each(
    "verb causeVerb effectVerb preposition relation fillerPath attributePath placePath analysisKind ideaKind "
    "ideaRelation topicState topicWords onset pastDate memoryCategory placeLevel newArticle pastArticle"
)
"""In rules and analyses: single words, lists of them, dates, paths and the titles of encyclopaedia articles."""
_PHRASES = {RDFS.label, SKOS.altLabel, SQ.pastLabel, SQ.words}


class Public:
    def __init__(self, lookup: Lookup, names: Names) -> None:
        self._lookup, self._names = lookup, names
        self._graphs = names.prefixes["graph"]

    def document(self, iri: str, triples: list[Triple]) -> list[Triple]:
        if any(predicate == CRM.P129_is_about for _, predicate, _ in triples):
            kept = PublicRecord(iri, triples, self._lookup, self._names).triples()
        else:
            kept = public_news(triples, self._lookup, self._names)
        return sorted(set(kept))

    def shared(self, pointers: Pointers) -> Iterator[Triple]:
        """Only what the public documents reach, so a village that is withheld there is not described here."""
        for _, triple in reached(self._lookup.store, self._names, pointers, self._admits):
            yield triple
            node, predicate, value = triple
            is_place = (predicate, value) == (RDF.type, SQ.Place) and node in pointers.in_crm
            if is_place and CRM.E53_Place not in self._lookup.all(node, RDF.type):  # a county, standing for a village
                yield node, RDF.type, CRM.E53_Place

    def _admits(self, graph: str, triple: Triple) -> bool:
        """Curators' files and thesauri tell only what a node is called, and where it lies."""
        if graph == self._names.shared_graph:
            return True
        is_curated = graph == self._names.ontology_graph or graph.startswith(self._graphs + THESAURI)
        return is_curated and triple[1] in _OF_CURATED_NODES and not _is_vocabulary(triple[0])

    def may_hold(self, graph: str) -> bool:
        """Of the graphs that `other` answers for."""
        name = graph.removeprefix(self._graphs)
        return name in ("ontology", "incidents", "causality", "rules", "switches") or self.is_study(graph)

    def is_study(self, graph: str) -> bool:
        return graph.removeprefix(self._graphs).startswith(_STUDIES)

    def other(self, graph: str) -> Iterator[Triple]:
        triples = read_graph(self._lookup.store, graph)
        if graph == self._names.ontology_graph:
            yield from filter(_is_of_ontology, triples)
        elif graph.removeprefix(self._graphs) in ("incidents", "causality"):
            yield from triples
        elif not self.is_study(graph) or self._is_of_stored_news(graph):
            yield from filter(None, map(self._of_analysis, triples))

    def _of_analysis(self, triple: Triple) -> Triple | None:
        subject, predicate, value = triple
        if value[0] == "<":
            is_ours = predicate in SQ or predicate == RDF.type
            return triple if is_ours and not has_long_name(value, self._names) else None
        if not value.endswith('"') or predicate in _OUR_WORDS:  # numbers, times and truth values have a type
            return triple
        if predicate in _PHRASES:
            is_kept = is_short(value_of(value)) if predicate == SQ.words else is_short(value_of(value), NAME_WORDS)
            return triple if is_kept else None if predicate == SKOS.altLabel else (subject, predicate, string(WITHHELD))
        return (subject, predicate, '"{}"') if predicate == SQ.parameters else None

    def _is_of_stored_news(self, graph: str) -> bool:
        """The keywords of records, or of files that we cannot see, may be finders and find-spots."""
        store, node = self._lookup.store, NamedNode(graph)
        if self._has_records or not any(store.quads_for_pattern(node, NamedNode(SQ.inputVersion[1:-1]), None, node)):
            return False
        citing = (NamedNode(each[1:-1]) for each in (SQ.exampleDocument, SQ.assignedDocument, SQ.burstDocument))
        cited = (quad.object for each in citing for quad in store.quads_for_pattern(None, each, None, node))
        return all(documents.is_stored(store, value_of(str(each))) for each in cited)

    @cached_property
    def _has_records(self) -> bool:
        return any(self._lookup.store.quads_for_pattern(None, NamedNode(CRM.P129_is_about[1:-1]), None, None))


@cache
def _shipped() -> frozenset[str]:
    return frozenset(str(quad.subject) for quad in files.read_quads(files.ontology_files()))


def _is_vocabulary(node: str) -> bool:
    return node in _shipped() or node in TYPE or node in VN or node in ROLE


def _is_of_ontology(triple: Triple) -> bool:
    """What Sequela ships, and curators' own classes. Their aliases and gazetteers may name finders and find-spots."""
    subject, _, value = triple
    if subject in _shipped():
        return value[0] != "_" or value in _shipped()
    return _is_vocabulary(subject) and (value[0] == "<" or (value[0] == '"' and is_short(value_of(value))))
