"""Reviewed sentences as annotations, in the JSON Lines that `sequela train` and `sequela evaluate` read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from sequela.domains import ModelPath
from sequela.extraction import extract
from sequela.extractors.records import Entity, Span
from sequela.graph.review import edges, reading
from sequela.graph.review.decisions import Decision, read_decisions
from sequela.graph.review.replay import subject_of
from sequela.graph.review.syntax import overlap, span_of
from sequela.graph.review.triples import Triples
from sequela.graph.snapshots import Snapshot
from sequela.ontology.vocabulary import CRM, RDF, ROLE, SQ, TYPE, VN
from sequela.queries.index import Index
from sequela.reviewing.requests import ReviewError

Json = dict[str, Any]


class AnnotationReport(NamedTuple):
    domain: str
    sentences: int
    left_out: int
    """Sentences in which some events have been decided and others not."""


class Annotations:
    def __init__(self, snapshot: Snapshot, domain: str | None, model: ModelPath | None, *, partial: bool) -> None:
        self._snapshot, self._model, self._partial = snapshot, model, partial
        found: dict[str, dict[str, list[Decision]]] = defaultdict(lambda: defaultdict(list))
        index = Index(snapshot)
        for each in read_decisions(snapshot.store, snapshot.names):
            if each.document and each.what != "entity" and each.state != "lapsed":
                is_record = CRM.E31_Document in index.values(each.document, RDF.type)
                if each.what == "event" or not is_record:  # the record tagger makes no links
                    found["archaeology" if is_record else "news"][each.document].append(each)
        if domain is None and len(found) > 1:
            raise ReviewError("there are decisions on both news and site records; give --domain")
        self.domain = domain or next(iter(found), "news")
        self._decisions = dict(sorted(found[self.domain].items()))
        if not self._decisions:
            raise ReviewError("there are no decisions to learn from; `sequela review queue` lists what to decide on")
        self.left_out = 0

    def __iter__(self) -> Iterator[Json]:
        graphs = (Triples.stored(self._snapshot.store, self._snapshot.names, iri) for iri in self._decisions)
        for graph, entities in zip(graphs, self._entities(), strict=True):
            decisions = self._decisions[graph.document]
            for sentence in sorted({Span(each.start, each.start + len(each.quotation)) for each in decisions}):
                passage = _Passage(graph, sentence, decisions).to_json(entities)
                if self._partial or not graph.site or all(event["reviewed"] for event in passage["events"]):
                    yield passage
                else:
                    self.left_out += 1

    def _entities(self) -> Iterator[Sequence[Entity]]:
        """The store has only those in events, and the tagger would learn that the rest are nothing."""
        if self.domain == "news":
            return (() for _ in self._decisions)
        index = Index(self._snapshot)
        texts = ({"id": at, "text": index.value(iri, SQ.text)} for at, iri in enumerate(self._decisions))
        return (each.entities for each in extract(texts, domain=self.domain, model=self._model, workers=1))


class _Passage:
    def __init__(self, graph: Triples, sentence: Span, decisions: Iterable[Decision]) -> None:
        self._graph, self._sentence = graph, sentence
        self._decisions = [each for each in decisions if each.state == "applied"]
        self._decided = set(map(subject_of, self._decisions))

    def to_json(self, tagged: Sequence[Entity]) -> Json:
        graph, sentence = self._graph, self._sentence
        collection, id = graph.names.filed_as(graph.document)
        events = sorted((each for each in graph.parts("event") if self._holds(span_of(each))), key=span_of)
        passage: Json = {"id": f"{collection}/{id}/{sentence.start}-{sentence.end}", "text": sentence.of(graph.text)}
        if graph.site:
            return passage | self._of_record(events, tagged)
        return passage | self._of_news(events)

    def _of_record(self, events: list[str], tagged: Sequence[Entity]) -> Json:
        graph = self._graph
        labels = {each.span: each.label for each in tagged if self._holds(each.span) and each.label != "EVENT"}
        written, fillers = [], {}
        for event in events:
            arguments = []
            for slot, mention in reading.fillers_of(graph, event):
                if (label := graph.words(mention, SQ.entityLabel)) and self._holds(span := span_of(mention)):
                    # A mention takes in the count and the period before its entity: "three Roman coins".
                    same = (
                        each
                        for each in labels
                        if labels[each] == label and span.start <= each.start < each.end == span.end
                    )
                    span = min(same, default=span)
                    fillers[span] = label
                    arguments.append(self._span(span) | {"slot": reading.slot_name(graph, slot)})
            written.append(self._event(event) | {"kind": graph.words(event, SQ.eventKind), "arguments": arguments})
        kept = {span: label for span, label in labels.items() if not any(_crosses(span, each) for each in fillers)}
        entities = [self._span(span) | {"label": label} for span, label in sorted((kept | fillers).items())]
        return {"entities": entities, "events": written}

    def _of_news(self, events: list[str]) -> Json:
        graph = self._graph
        found = (each for each in graph.parts("link") if all(map(self._holds, edges.spans_of(each))))
        mentions = sorted((each for each in graph.parts("mention") if self._holds(span_of(each))), key=span_of)
        targets = {(each.item, each.target) for each in self._decisions}
        entities = [
            self._span(span_of(mention))
            | {"link": predicate.rpartition("#")[2], "iri": target, "reviewed": (mention, target) in targets}
            for mention in mentions
            for predicate, target in reading.links_of(graph, mention)
        ]
        rejected = [self._rejection(each) for each in self._decisions if each.verdict == "reject"]
        return {
            "entities": entities,
            "events": [self._event(each) | self._of_report(each) for each in events],
            "causes": list(map(self._edge, found)),
            "rejected": [each for each in rejected if each],
        }

    def _of_report(self, event: str) -> Json:
        graph, arguments = self._graph, dict[str, Json]()
        for _, predicate, mention in sorted(graph.about(event)):
            if (predicate in ROLE or reading.is_slot(predicate)) and self._holds(span_of(mention)):
                argument = arguments.setdefault(mention, self._span(span_of(mention)))
                argument["role" if predicate in ROLE else "slot"] = reading.slot_name(graph, predicate)
        classes = {name: reading.class_in(graph, event, space) for name, space in (("class", VN), ("type", TYPE))}
        return {
            "action": graph.words(event, SQ.action),
            **{name: iri.rpartition("/")[2] for name, iri in classes.items() if iri},
            "arguments": sorted(arguments.values(), key=lambda each: (each["start"], each["end"])),
        }

    def _event(self, event: str) -> Json:
        status = reading.status_of(self._graph, event)
        return {"trigger": self._span(span_of(event)), "status": status, "reviewed": event in self._decided}

    def _edge(self, edge: str) -> Json:
        graph = self._graph
        return dict(zip(("cause", "effect"), map(self._span, edges.spans_of(edge)), strict=True)) | {
            "kind": graph.words(edge, SQ.linkKind),
            "status": graph.words(edge, SQ.linkStatus) or "happened",
            "reviewed": not self._decided.isdisjoint((edge, edges.reverse_of(edge))),
        }

    def _rejection(self, decision: Decision) -> Json | None:
        spans = edges.spans_of(decision.item) if decision.what == "edge" else (span_of(decision.item),)
        if not all(map(self._holds, spans)):
            return None
        keys = {"event": ("trigger",), "edge": ("cause", "effect"), "link": ("mention",)}[decision.what]
        was = {"iri": decision.changes["was"]} if decision.what == "link" else {}
        return {"what": decision.what, **dict(zip(keys, map(self._span, spans), strict=True)), **was}

    def _holds(self, span: Span) -> bool:
        return self._sentence.start <= span.start and span.end <= self._sentence.end

    def _span(self, span: Span) -> Json:
        start = self._sentence.start
        return {"start": span.start - start, "end": span.end - start, "text": span.of(self._graph.text)}


def _crosses(one: Span, other: Span) -> bool:
    return overlap(one, other) and (one.start - other.start) * (one.end - other.end) > 0
