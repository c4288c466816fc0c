"""Says in words what an event, a link or an edge is, for a curator to judge."""

import re

from sequela.extractors.records import Span
from sequela.graph import phrases
from sequela.graph.review import edges, reading
from sequela.graph.review.syntax import span_of
from sequela.graph.review.triples import Triples
from sequela.ontology.vocabulary import RDFS, SQ, TYPE, VN
from sequela.queries.index import Index
from sequela.reviewing.targets import label_of

_LINK_WORDS = {
    SQ.denotes: "is",
    SQ.involves: "names",
    SQ.nationality: "is of",
    SQ.actedFor: "acted for",
    SQ.kind: "is a kind of",
    **dict.fromkeys(reading.TERM_LINKS, "has the type"),
}
_MOST_CONTEXT = 1000


def spans_of(graph: Triples, part: str) -> tuple[Span, ...]:
    return edges.spans_of(part) if graph.kind(part) == "link" else (span_of(part),)


def words_of(spans: tuple[Span, ...], text: str) -> str:
    return " -> ".join(phrases.label(span, text) for span in spans)


def sentence_of(graph: Triples, part: str) -> Span:
    """A mention has that of its event or, if it lies outside that, only its own words."""
    if own := graph.value(part, SQ.sentence):
        return span_of(own)
    span = span_of(part)
    around = (span_of(each) for holder, _ in graph.pointers(part) for each in graph.values(holder, SQ.sentence))
    return min((each for each in around if each.start <= span.start and span.end <= each.end), default=span)


def marked_sentence(graph: Triples, part: str) -> str:
    """With the part's words in double brackets."""
    sentence, spans = sentence_of(graph, part), sorted(spans_of(graph, part))
    at = max(sentence.start, spans[0].start - _MOST_CONTEXT)
    pieces = []
    for start, end in spans:
        pieces += [graph.text[at:start], "[[", graph.text[max(start, at) : end], "]]"]
        at = max(at, end)
    return " ".join("".join([*pieces, graph.text[at : min(sentence.end, at + _MOST_CONTEXT)]]).split())


def is_same_sentence(one: str, other: str) -> bool:
    """A spreadsheet may respell quotation marks, spaces and whatever its encoding lacks."""
    return re.sub(r"[^A-Za-z0-9]", "", one) == re.sub(r"[^A-Za-z0-9]", "", other)


def event_in_words(graph: Triples, event: str, index: Index) -> str:
    verb_class, event_type = reading.class_in(graph, event, VN), reading.class_in(graph, event, TYPE)
    facts = [("status", reading.status_of(graph, event)), ("action", graph.words(event, SQ.action))]
    facts.append(
        ("kind", graph.words(event, SQ.eventKind)) if graph.site else ("type", TYPE.local_name(event_type or ""))
    )
    facts.append(("class", VN.local_name(verb_class or "")))
    for slot in dict.fromkeys([*reading.NEWS_SLOTS.values(), *(slot for slot, _ in reading.fillers_of(graph, event))]):
        mentions = sorted(graph.values(event, slot), key=span_of)
        facts.append((reading.slot_name(graph, slot), " | ".join(graph.words(each, RDFS.label) for each in mentions)))
    frame = graph.value(event, SQ.timeFrame)
    time = reading.time_of(graph, frame) if frame != graph.value(graph.document, SQ.date) else None
    facts.append(("when", time and time.value))
    facts.append(("site", "the record's own" if graph.values(event, SQ.site) else ""))
    facts.append(("in", " | ".join(label_of(place, index) for place in graph.values(event, SQ.place))))
    return "; ".join(f"{name}: {value}" for name, value in facts if value)


def edge_in_words(graph: Triples, edge: str) -> str:
    cause, effect = (phrases.label(span, graph.text) for span in edges.spans_of(edge))
    facts = {
        "kind": graph.words(edge, SQ.linkKind),
        "status": graph.words(edge, SQ.linkStatus),
        "from": cause,
        "to": effect,
        "signal": graph.words(edge, SQ.signal),
    }
    return "; ".join(f"{name}: {value}" for name, value in facts.items() if value)


def link_in_words(graph: Triples, predicate: str, target: str, index: Index) -> str:
    kind = None if predicate in reading.TERM_LINKS else reading.entity_kind(graph, target)
    notes = [kind.lower()] if kind else ["site"] if target == graph.site else []
    notes += ["in this document only"] if kind and target in graph else []
    return f"{_LINK_WORDS[predicate]} {label_of(target, index)}" + (f" ({', '.join(notes)})" if notes else "")
