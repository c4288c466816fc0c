"""The pages of an event, an incident, a link and a document."""

import json
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup
from pyoxigraph import NamedNode

from sequela.explorer.causal_graph import causal_graph
from sequela.explorer.marking import Mark, pieces
from sequela.explorer.pages.remembering import memories_about
from sequela.explorer.parts import document_of, span_of
from sequela.explorer.rendering import Reply, Visit
from sequela.explorer.reports import Named, Passage, Report, Source, facts_of, passage_of
from sequela.ontology.vocabulary import SQ
from sequela.queries.causes.phrases import mention_phrase, report_phrase
from sequela.queries.causes.result import Causes
from sequela.queries.index import Index
from sequela.server.view import View

LEAST_CONFIDENCE = 0.5
_MOST_LINKS = 10
_FEW_LINKS = 5
_MOST_REPORTS = 30
_MOST_SENTENCES = 60
# What to call a link's two ends, if not cause and effect.
_ENDS = {
    "purpose": ("goal", "means"),
    "condition": ("condition", "outcome"),
    "prevention": ("hindrance", "prevented"),
    "succession": ("earlier", "later"),
}


class Links(NamedTuple):
    causes: Causes
    picture: Markup


def event(store: View, visit: Visit, iri: str) -> Reply | None:
    index = Index(store.snapshot)
    if not (report := Report(iri, index)).exists:
        return None
    incident = index.value(iri, SQ.incident) or index.value(iri, SQ.concerns)
    others = [each for each in _reports_of(incident, index) if each != iri] if incident else []
    return visit.render(
        "event",
        iri=iri,
        report=report,
        phrase=report_phrase(iri, index),
        confidence=report.one(SQ.confidence),
        sites=report.source.sites,
        others=sorted(passages_of(others[:_MOST_REPORTS], index), key=lambda each: each.reports[0].source.date or "~"),
        other_count=len(others),
        is_cut=len(others) > _MOST_REPORTS,
        incident=incident,
        links=_links(store, visit, iri),
        memories=memories_about(incident, index) if incident else [],
    )


def incident(store: View, visit: Visit, iri: str) -> Reply | None:
    """It is shown by its first report, after which it is named."""
    prefixes = store.snapshot.names.prefixes
    return event(store, visit, prefixes["event"] + iri.removeprefix(prefixes["incident"]))


def link(store: View, visit: Visit, iri: str) -> Reply | None:
    index = Index(store.snapshot)
    source = Source(document_of(iri.rpartition("/")[0], index.names), index)
    facts = {predicate: values[0] for predicate, values in facts_of(iri, index, source.iri).items()}
    if SQ.linkKind not in facts or SQ.sentence not in facts:
        return None
    cause, effect = (
        Named(end, (report_phrase if end in index.space("event") else mention_phrase)(end, index))
        for end in (facts[SQ.cause], facts[SQ.effect])
    )
    ends, origin = _ENDS.get(facts[SQ.linkKind], ("cause", "effect")), span_of(facts[SQ.sentence]).start
    marks = Mark(span_of(cause.iri, origin), "actor", ends[0]), Mark(span_of(effect.iri, origin), "object", ends[1])
    return visit.render(
        "link",
        iri=iri,
        source=source,
        marked=pieces(index.value(facts[SQ.sentence], SQ.text) or "", marks),
        cause=cause,
        effect=effect,
        ends=ends,
        kind=facts[SQ.linkKind],
        doubt=facts.get(SQ.linkStatus),
        signal=facts.get(SQ.signal),
        confidence=facts[SQ.confidence],
    )


def document(store: View, visit: Visit, iri: str) -> Reply | None:
    index = Index(store.snapshot)
    source = Source(iri, index)
    if source.text is None:
        return None
    quads = store.snapshot.store.quads_for_pattern(None, NamedNode(SQ.action), None, NamedNode(iri))
    reports = sorted((quad.subject.value for quad in quads if isinstance(quad.subject, NamedNode)), key=span_of)
    fields = json.loads(source.fields or "{}")
    return visit.render(
        "document",
        iri=iri,
        source=source,
        text=pieces(source.text, (Mark(span_of(each), "verb", iri=each) for each in reports)),
        fields={name: _as_text(value) for name, value in fields.items()},
        sites=source.sites,
        count=len(reports),
        passages=passages_of(reports, index, _MOST_SENTENCES),
    )


def passages_of(reports: Sequence[str], index: Index, most: int = _MOST_REPORTS) -> list[Passage]:
    """Neighbours from one sentence share a passage."""
    passages: list[Passage] = []
    for _, group in groupby(reports, key=lambda each: index.value(each, SQ.sentence)):
        if len(passages) == most:
            break
        if passage := passage_of(list(group), index):
            passages.append(passage)
    return passages


def _reports_of(incident: str, index: Index) -> list[str]:
    found = {*index.subjects(SQ.incident, incident), *index.subjects(SQ.concerns, incident)}
    return sorted(
        filter(index.space("event").__contains__, found), key=lambda each: (each.rpartition("/")[0], len(each), each)
    )


def _links(store: View, visit: Visit, iri: str) -> Links | None:
    """Two steps each way, unless one step already fills the picture."""

    def causes(depth: int) -> Causes:
        return store.causes(
            iri, depth=depth, kinds="all", unconfirmed=True, min_confidence=LEAST_CONFIDENCE, limit=_MOST_LINKS
        )

    if not (found := causes(1)).edges:
        return None
    if len(found.edges) <= _FEW_LINKS:
        found = causes(2)
    return Links(found, causal_graph(visit, found.nodes, found.edges, found.starts))


def _as_text(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(map(_as_text, value))
    if isinstance(value, dict):
        return ", ".join(f"{name}: {_as_text(each)}" for name, each in value.items())
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
