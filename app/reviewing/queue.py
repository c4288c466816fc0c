"""What is still to be reviewed, least sure first.

A confidence has two decimal places, so the store's index gives the items in order with no sorting: one look-up for
each of 101 values.
"""

from collections.abc import Collection, Iterator
from functools import lru_cache, partial
from typing import NamedTuple, cast

from pyoxigraph import Literal, NamedNode, Quad

from sequela.extractors.grounding.spelling import name_key
from sequela.graph.review import reading
from sequela.graph.review.decisions import Decision, What, read_decisions
from sequela.graph.review.links import ONE_TARGET
from sequela.graph.review.syntax import kind_of_node, text_of
from sequela.graph.review.triples import Triples
from sequela.graph.snapshots import Snapshot
from sequela.graph.terms import number, string
from sequela.ontology.thesaurus import label_key
from sequela.ontology.vocabulary import CRM, RDF, RDFS, SKOS, SQ, XSD
from sequela.ontology.world import gazetteer
from sequela.queries.index import Index
from sequela.reviewing import wording
from sequela.reviewing.requests import ReviewError, part_named, short

_CONFIDENCE, _TYPE, _RECORD = map(NamedNode, (SQ.confidence, RDF.type, CRM.E31_Document))
_FEW_DOCUMENTS = 500
_CLEARLY_LARGER = 10


class ReviewItem(NamedTuple):
    """Something to decide on."""

    iri: str
    what: What
    confidence: float | None
    """A link has none of its own."""
    words: str
    found: str
    """What the store says of it."""
    sentence: str
    """With its words in double brackets."""
    link: str | None
    """For a link, the IRI that the mention is linked to."""
    domain: str


class Queue:
    def __init__(self, snapshot: Snapshot) -> None:
        self._store, self._names, self._index = snapshot.store, snapshot.names, Index(snapshot)
        self._graph = lru_cache(maxsize=64)(partial(Triples.stored, snapshot.store, snapshot.names))

    def items(
        self, what: Collection[str], domain: str | None, documents: Collection[str] | None, below: float
    ) -> Iterator[ReviewItem]:
        """Events and edges by confidence. Then links, the doubtful ones first, by the confidence of their events."""
        if domain and not any(self._index.subjects(SQ.domain, Literal(domain))):
            return
        kinds = [kind for kind, name in (("event", "event"), ("link", "edge")) if name in what]
        for iri, document in self._rated(kinds, domain, documents, below):
            if not self._decisions_on(iri):
                yield self._rated_item(self._graph(document), iri)
        for is_doubtful in (True, False) if "link" in what else ():
            met: set[str] = set()
            for event, document in self._rated(["event"], domain, documents, below):
                graph = self._graph(document)
                for mention in sorted({each for _, each in reading.fillers_of(graph, event)} - met):
                    met.add(mention)
                    for predicate, target in self._open_links(graph, mention):
                        if self._is_doubtful(graph, mention, predicate, target) == is_doubtful:
                            yield self._link_item(graph, mention, predicate, target)

    def show(self, item: str) -> list[ReviewItem]:
        """An event with its fillers' links and its edges, an edge, or a mention's links."""
        iri, what, document = part_named(item, self._names)
        graph = self._graph(document)
        if iri not in graph:
            raise ReviewError(f"the store has no {short(iri, self._names)}; if it was rejected, `review list` has it")
        found = [] if what == "link" else [iri, *reading.edges_at(graph, iri)]
        mentions = dict.fromkeys(each for _, each in reading.fillers_of(graph, iri)) if found else [iri]
        links = (self._link_item(graph, each, *link) for each in mentions for link in reading.links_of(graph, each))
        return [*(self._rated_item(graph, each) for each in found), *links]

    def _rated(
        self, kinds: Collection[str], domain: str | None, documents: Collection[str] | None, below: float
    ) -> Iterator[tuple[str, str]]:
        """Each part with its document. Of a few documents it is quicker to ask each."""
        is_few = documents is not None and len(documents) <= _FEW_DOCUMENTS
        graphs: list[NamedNode | None] = [*map(NamedNode, sorted(documents or ()))] if is_few else [None]
        for value in (step / 100 for step in range(101) if kinds and step / 100 < below):
            rating = Literal(text_of(number(value)), datatype=NamedNode(XSD.decimal if value % 1 else XSD.integer))
            for quad in (
                q for graph in graphs for q in self._store.quads_for_pattern(None, _CONFIDENCE, rating, graph)
            ):
                iri, home = cast(NamedNode, quad.subject).value, cast(NamedNode, quad.graph_name)
                is_wanted = kind_of_node(self._names, iri) in kinds and (documents is None or home.value in documents)
                if is_wanted and self._is_document(home, domain):
                    yield iri, home.value

    def _is_document(self, graph: NamedNode, domain: str | None) -> bool:
        if kind_of_node(self._names, graph.value) != "document":  # users' own RDF may rate our events
            return False
        return domain is None or (Quad(graph, _TYPE, _RECORD, graph) in self._store) == (domain == "archaeology")

    def _decisions_on(self, iri: str) -> list[Decision]:
        return read_decisions(self._store, self._names, SQ.decidedOn, iri)

    def _open_links(self, graph: Triples, mention: str) -> list[tuple[str, str]]:
        """A common noun's kind, and a type that is only the words themselves, are not worth a curator's time."""
        links = [
            each for each in reading.links_of(graph, mention) if each[0] != SQ.kind and graph.kind(each[1]) != "term"
        ]
        decided = self._decisions_on(mention) if links else []
        settled = {each.target for each in decided} | {each.changes["predicate"] for each in decided if each.target}
        return [each for each in links if each[1] not in settled and not (each[0] in ONE_TARGET and each[0] in settled)]

    def _is_doubtful(self, graph: Triples, mention: str, predicate: str, target: str) -> bool:
        """Whether the link rests on more than the words: a pronoun, a short name, or a name that places share."""
        words = graph.words(mention, RDFS.label)
        if predicate in reading.TERM_LINKS:
            labels = self._index.values(target, SKOS.prefLabel)
            return label_key(graph.words(mention, SQ.concept)) not in map(label_key, labels)
        name, place = self._index.label(target), gazetteer.place(target)
        if place and place.kind not in ("country", "continent") and place.country:
            rivals = (each for each in gazetteer.candidates(name) if each.country != place.country)
            if any(each.population * _CLEARLY_LARGER > place.population for each in rivals):
                return True
        is_known_name = not graph.kind(target) and (SKOS.hiddenLabel, string(name_key(words))) in graph.describe(target)
        return predicate == SQ.denotes and not is_known_name and f" {name_key(name)} " not in f" {name_key(words)} "

    def _rated_item(self, graph: Triples, iri: str) -> ReviewItem:
        is_event = graph.kind(iri) == "event"
        found = wording.event_in_words(graph, iri, self._index) if is_event else wording.edge_in_words(graph, iri)
        return self._item(
            graph, iri, "event" if is_event else "edge", float(graph.words(iri, SQ.confidence)), found, None
        )

    def _link_item(self, graph: Triples, mention: str, predicate: str, target: str) -> ReviewItem:
        return self._item(
            graph, mention, "link", None, wording.link_in_words(graph, predicate, target, self._index), target
        )

    def _item(
        self, graph: Triples, iri: str, what: What, confidence: float | None, found: str, link: str | None
    ) -> ReviewItem:
        words, sentence = (
            wording.words_of(wording.spans_of(graph, iri), graph.text),
            wording.marked_sentence(graph, iri),
        )
        return ReviewItem(iri, what, confidence, words, found, sentence, link, "archaeology" if graph.site else "news")
