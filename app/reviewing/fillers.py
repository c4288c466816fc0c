"""Finds the words that a curator puts in a slot, and makes a mention of them if there is none."""

import re

from sequela.extractors.archaeology.dates import with_dates
from sequela.extractors.grounding.spelling import name_key
from sequela.extractors.records import Entity, Span
from sequela.graph import phrases
from sequela.graph.review import reading
from sequela.graph.review.syntax import Fact, Triple, facts_in, span_of
from sequela.graph.review.triples import Triples
from sequela.graph.shared import stated_time_node
from sequela.graph.terms import string
from sequela.ontology.morphology import noun_lemma
from sequela.ontology.vocabulary import CRM, RDFS, SKOS, SQ
from sequela.reviewing.requests import ReviewError, one_of, split_tag

_LABELS = ("PERSNAME", "ORG", "ROLE", "SITETYPE", "ARTEFACT", "PLACE", "SITENAME", "ADDRESS", "PERIOD", "DATE")
_USUAL_LABELS = {SQ.time: "DATE", SQ.location: "PLACE", SQ.agentRole: "ROLE"}
_PLACED = re.compile(r"(.+?)\s*@\s*(\d{1,9})", re.DOTALL)
_ARTICLE = re.compile(r"(?:the|an?)\s+", re.IGNORECASE)


class Filler:
    """Gathers the triples of new mentions, and of the shared nodes that those bring."""

    def __init__(self, graph: Triples, event: str) -> None:
        self._graph = graph
        self._sentence = span_of(graph.values(event, SQ.sentence)[0])
        self.new: list[Triple] = []
        self.nodes: dict[str, list[Fact]] = {}

    def mention(self, written: str, slot: str) -> str:
        """`written` is words of the sentence, with "@OFFSET" if they come twice, and in a record with a "[LABEL]"."""
        graph = self._graph
        words, label = split_tag(written) if graph.site else (written, "")
        span = self._span(words)
        article = _ARTICLE.match(graph.text, *span)
        bare = Span(article.end(), span.end) if article else span
        for each in (span, bare):
            if (iri := graph.part("mention", each)) in graph:
                if label and label.upper() != graph.words(iri, SQ.entityLabel).upper():
                    raise ReviewError(f"{words!r} is already a {graph.words(iri, SQ.entityLabel)}; leave out [{label}]")
                return iri
        span = span if slot == SQ.time and not graph.site else bare
        iri = graph.part("mention", span)
        self.new += [(iri, *fact) for fact in self._facts(span, slot, label)]
        return iri

    def _span(self, written: str) -> Span:
        placed = _PLACED.fullmatch(written)
        words = placed[1] if placed else written
        pattern = re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, words.split())) + r"(?!\w)", re.IGNORECASE)
        found = [Span(*each.span()) for each in pattern.finditer(self._graph.text, *self._sentence)]
        chosen = [span for span in found if not placed or span.start == int(placed[2])]
        if not found:
            raise ReviewError(f"the event's sentence does not have the words {words!r}; copy them from it")
        if len(chosen) != 1:
            choices = " or ".join(repr(f"{words} @{span.start}") for span in found[:5])
            raise ReviewError(f"the sentence has {words!r} {len(found)} times; say {choices}")
        return chosen[0]

    def _facts(self, span: Span, slot: str, label: str) -> list[Fact]:
        graph = self._graph
        words = phrases.label(span, graph.text)
        facts = [(RDFS.label, string(words))]
        if graph.site:
            label = self._label(words, label or _USUAL_LABELS.get(slot, ""))
            facts.append((SQ.entityLabel, string(label)))
        if slot == SQ.time:
            if label != "PERIOD" and (time := with_dates(graph.text, [Entity(span, "DATE")])[0].time):
                node = stated_time_node(graph.names, time)
                self.nodes[node.iri] = facts_in(node.quads)
                facts.append((SQ.denotes, node.iri))
        elif entity := self._named(words):
            facts.append((SQ.denotes, entity))
        elif not graph.site or label in ("ROLE", "SITETYPE", "ARTEFACT") or label not in _LABELS:
            start, space, last = words.lower().rpartition(" ")
            facts.append((SQ.concept, string(start + space + noun_lemma(last, "NNS"))))
            if (event := graph.part("event", span)) in graph and not graph.site:
                facts.append((SQ.denotes, event))
        return facts

    def _label(self, words: str, label: str) -> str:
        if not label:
            raise ReviewError(f"{words!r} is a new mention, and needs its label: '{words} [ARTEFACT]', or another")
        own = (
            self._graph.words(each, SQ.entityLabel) for each in self._graph.values(self._graph.document, SQ.mentions)
        )
        return one_of(label, tuple(dict.fromkeys((*_LABELS, *own))), "label")

    def _named(self, words: str) -> str | None:
        """The one entity of that name which the document has already."""
        graph, key = self._graph, (SKOS.hiddenLabel, string(name_key(words)))
        named = {value for _, predicate, value in graph if predicate in (*reading.LINKS, SQ.place, CRM.P67_refers_to)}
        found = [iri for iri in named if key in graph.describe(iri) and reading.entity_kind(graph, iri)]
        return found[0] if len(found) == 1 else None
