"""Paste text, and see its events. Nothing is stored."""

from itertools import groupby
from typing import NamedTuple

from sequela.explorer.marking import Mark, Piece, pieces
from sequela.explorer.rendering import Reply, Visit
from sequela.explorer.reports import Filler, Named
from sequela.extractors.records import Argument, Event, Extraction, Span
from sequela.graph import phrases
from sequela.ontology.errors import SequelaError
from sequela.ontology.vocabulary import SQ, TYPE, VN
from sequela.queries.index import Index
from sequela.server.view import View

LONGEST = 20_000
DOMAINS = {"news": "News", "archaeology": "An archaeological record"}
EXAMPLES = {
    "news": "Heavy rain caused a landslide near Manila on Tuesday, killing at least 12 people. "
    "Officials denied that the dam had failed. The army will send two helicopters.",
    "archaeology": "The cairn was excavated by Mr J Anderson in 1866. "
    "Two flint arrowheads and a Bronze Age urn were found.",
}
_LABELS = {
    "GPE": "Place", "LOC": "Place", "FAC": "Structure", "ORG": "Organisation", "NORP": "Nationality or group",
    "CARDINAL": "Number", "WORK_OF_ART": "Work of art",
    "PERSNAME": "Person", "SITETYPE": "Site type", "SITENAME": "Site",
}  # fmt: skip


class Card(NamedTuple):
    event: Event
    type: Named | None
    verb_class: Named | None
    fillers: list[Filler]
    marked: list[Piece]
    reasons: list[tuple[str, str, float]]
    """The kind, the words and the confidence of each link that leads to it."""


def extract(store: View, visit: Visit) -> Reply:
    text, domain = visit.get("text"), visit.get("domain", "news")
    cards, names, fault = None, [], None
    try:
        if len(text) > LONGEST:
            raise SequelaError(
                f"that is {len(text):,} characters, and this page takes {LONGEST:,}; use `sequela extract`"
            )
        if text:
            from sequela.extraction import extract_text  # only the worker that runs the tagger needs it

            extraction, index = extract_text(text, domain=domain, store=store.settings.store), Index(store.snapshot)
            cards, names = _cards(extraction, index), _names(extraction, index)
    except SequelaError as error:
        fault = str(error)
    values = {"domains": DOMAINS, "examples": EXAMPLES, "longest": LONGEST}
    return visit.render("extract", 400 if fault else 200, cards=cards, names=names, fault=fault, **values)


def _cards(extraction: Extraction, index: Index) -> list[Card]:
    text, verbs, cards = extraction.document.text, phrases.verb_triggers(extraction), []
    hidden = set() if extraction.site else set(index.values(SQ.Listing, SQ.hides))
    by_effect = sorted(extraction.links, key=lambda link: link.effect)
    links = {effect: list(group) for effect, group in groupby(by_effect, key=lambda link: link.effect)}

    def shifted(span: Span, event: Event) -> Span:
        return Span(span.start - event.sentence.start, span.end - event.sentence.start)

    def filler(argument: Argument, event: Event) -> Filler:
        span, meant = phrases.phrase(argument, verbs), []
        if argument.referent:
            meant = [_named(index.names.entity(argument.referent), argument.referent.name, index)]
        return Filler(phrases.label(span, text), argument.slot, argument.role, shifted(span, event), meant)

    for event in extraction.events:
        if event.action in hidden:
            continue
        fillers = [
            filler(each, event) for each in event.arguments if (each.slot or each.role) and each.span != event.trigger
        ]
        if source := event.according_to:
            fillers.append(Filler(phrases.label(source, text), "according to", None, shifted(source, event)))
        marks = [*(each.mark for each in fillers), Mark(shifted(event.trigger, event), "trigger")]
        cards.append(
            Card(
                event,
                Named(iri := TYPE[event.event_type], index.label(iri)) if event.event_type else None,
                Named(VN[event.verb_class], event.verb_class) if event.verb_class else None,
                sorted(fillers, key=lambda each: each.span),
                pieces(event.sentence.of(text), marks),
                [
                    (each.kind, phrases.label(each.cause, text), each.confidence)
                    for each in links.get(event.trigger, ())
                ],
            )
        )
    return cards


def _names(extraction: Extraction, index: Index) -> list[tuple[str, str, Named | None]]:
    """Each name, date or amount once: its words, its label and what it was taken for."""
    found = []
    for entity in extraction.entities:
        meant = None
        if entity.referent:
            meant = _named(index.names.entity(entity.referent), entity.referent.name, index)
        elif entity.term:
            meant = _named(entity.term.iri, entity.term.label, index)
        elif entity.time and entity.time.earliest is not None:
            meant = Named("", entity.time.value)
        if entity.label != "EVENT" or meant:
            found.append(
                (
                    phrases.label(entity.span, extraction.document.text),
                    _LABELS.get(entity.label, entity.label.capitalize()),
                    meant,
                )
            )
    return list(dict.fromkeys(found))


def _named(iri: str, label: str, index: Index) -> Named:
    """With an IRI only if the store has a page for it."""
    return Named(iri if index.has(iri) else "", label)
