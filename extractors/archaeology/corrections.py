"""Rules that hold however sure the tagger is: a citation is no event, and "no finds were recovered" is no find."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from sequela.extractors.archaeology.grid_marks import with_grid_references
from sequela.extractors.archaeology.lists import with_entities, with_lists
from sequela.extractors.archaeology.marks import Marked, MarkedEvent
from sequela.extractors.archaeology.phrases import with_phrases
from sequela.extractors.grounding.times.vocabulary import MONTHS
from sequela.extractors.records import Span, Status

_AUTHORS = r"[A-Z][^\W\d_]*+(?:[ .,&'’-]{1,3}+(?:[A-Z][^\W\d_]*+|and|et|al|de|van|von)){0,7}+[ .,]{1,3}+"
_YEAR = r"(?:1[5-9]|20)[0-9]{2}(?![0-9])[a-h]?(?:[-–/][0-9]{1,4})?"
_PAGES = (
    r"(?:[,:;]? ?(?:(?:pp?|nos?|figs?|pls?|plate|vol)\b\.? ?)?(?:[0-9]{1,4}[a-z]?|[ivx]{1,6})\b(?:[-–.][0-9]+)?){0,6}+"
)
_WORK = rf"(?:see |cf\.? |e\.g\.,? )?{_AUTHORS}{_YEAR}{_PAGES}"
_CITATION = re.compile(rf"\({_WORK}(?:[;,] ?{_WORK}){{0,9}}\.?\)")
_PAGE = re.compile(r"[0-9]{4}[a-h]?[,:] ?[0-9p]")
_NO_AUTHORS = re.compile(
    rf"\b(?:{'|'.join(MONTHS)}|jany|feby|[hnost][a-z](?= [0-9]{{4}}[ 0-9])"
    r"|spring|summer|autumn|winter|ad|c|circa|in|by|[a-z]{3,}(?<!\bre)ed|found|built|rebuilt"
    r"|dug|seen|survey|excavations?|visit|map|edition)\b",
    re.IGNORECASE,
)

_AUXILIARIES = r"(?:(?:was|were|is|are|has|have|had|been|be|being|could|can|yet|ever|so far|actually|\w+ly) ){0,4}"
_NOT_BEFORE = re.compile(rf"(?:\bnot|n['’]t|\bnever|\bfailed to) {_AUXILIARIES}$", re.IGNORECASE)
_NO_SUBJECT = re.compile(
    r"(?:^|[,;:] |\b(?:but|and|although|though|however|that) |(?-i:(?<=[ \n])(?=No[ t])))(?:no|nothing|none|neither)\b"
    r"(?! (?:doubt|fewer|less|more|later|earlier|longer|[0-9]))"
    r"(?: [\w-]+(?: [\w-]+)?,){0,4}(?:(?<!,)|(?= [^,.;]{0,40}\bn?or ))"  # "No pits, walls or finds"
    r"(?:(?!\b(?:was|were|is|are|has|have|had)\b)[^.;:,]){0,100}?"
    r"\b(?:was|were|is|are|has|have|had|could) " + _AUXILIARIES + "$",
    re.IGNORECASE,
)
_NO_NOTE = re.compile(r"(?:^|[,;:] )(?:nothing (?:else )?|no (?!doubt)(?:[a-z]+ ){0,2})$", re.IGNORECASE)
_NO_OBJECT = re.compile(r" (?:no|nothing)\b(?! (?:fewer|less|more|later|earlier|doubt|[0-9])|\.)", re.IGNORECASE)
_EXCEPTION = re.compile(r"\b(?:until|till|before|except|other than|apart from|besides|save|but|only)\b", re.IGNORECASE)
_PLANNED_BEFORE = re.compile(
    r"\b(?:(?:proposed|recommended|intended|future) (?:archaeological |trial |further )?"
    r"|(?:will|should|shall|(?:is|are) (?:due )?to) be (?:\w+ly )?"
    r"|(?:propos|plann?|intend|hop)(?:ed|es|s|al|als) to )$",
    re.IGNORECASE,
)
_PLANNED_AFTER = re.compile(
    r" (?:is|are|has been|have been) (?:now )?(?:proposed|planned|recommended|intended)\b", re.IGNORECASE
)
_REACH = 160


def corrected(text: str, marked: Marked) -> Marked:
    marked = with_grid_references(text, marked)
    if "(" in text:
        marked = _without_citations(text, marked)
    if marked.events:
        events = tuple(
            event if event.status != "happened" else event._replace(status=_status(text, event))
            for event in marked.events
        )
        marked = with_phrases(text, Marked(marked.entities, events))
    return with_lists(text, marked) if marked.events and ":" in text else marked


def _without_citations(text: str, marked: Marked) -> Marked:
    # In "Watching brief (MoLAS, 1995)" the bracket may tell who and when, so the tagger decides.
    after_triggers = {event.trigger.end + 1 for event in marked.events}
    citations = [
        Span(*found.span())
        for found in _CITATION.finditer(text)
        if not _NO_AUTHORS.search(found[0]) and (found.start() not in after_triggers or _PAGE.search(found[0]))
    ]
    if not citations:
        return marked
    events = tuple(event for event in marked.events if not _is_inside(event.trigger, citations))
    entities = [mark for mark in marked.entities if not _is_inside(mark.span, citations)]
    return with_entities(Marked(marked.entities, events), entities)


def _is_inside(span: Span, spans: Sequence[Span]) -> bool:
    at = bisect_right(spans, span)
    return at > 0 and span.end <= spans[at - 1].end


def _status(text: str, event: MarkedEvent) -> Status:
    (start, end), sentence = event.trigger, event.sentence
    before = text[max(sentence.start, start - _REACH) : start]
    after = text[end : min(sentence.end, end + _REACH)]
    last_words, lower = before[-50:], before.lower()
    if event.kind != "DESCRIPTION" and (_PLANNED_BEFORE.search(last_words) or _PLANNED_AFTER.match(after)):
        return "planned"
    is_negated = event.kind == "FIND" and _NO_OBJECT.match(after)
    if not is_negated and ("no" in lower or "ne" in lower or "n't" in lower or "fail" in lower):
        is_negated = _NOT_BEFORE.search(last_words) or _NO_NOTE.search(before) or _NO_SUBJECT.search(before)
    return "denied" if is_negated and not _EXCEPTION.search(after, 0, 50) else "happened"
