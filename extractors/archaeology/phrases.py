"""The phrases that come straight after a trigger, which are always its own: "found in Unst by Mr Cluness in 1904"."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from sequela.extractors.archaeology.marks import Mark, Marked, MarkedEvent, MarkedLink

_AGENT = ("agent", re.compile(r" by (?:the )?", re.IGNORECASE))
_PLACE = ("place", re.compile(r" (?:in|at|on|near) ", re.IGNORECASE))
_DATE = ("date", re.compile(r" (?:in |on |about )?", re.IGNORECASE))
_GOVERNED = {"PERSNAME": _AGENT, "ORG": _AGENT, "PLACE": _PLACE, "SITENAME": _PLACE, "DATE": _DATE}
# "Found by Mr Orr's son" does not name the finder, nor "found in Unst soapstone" the place.
_ENDS_PHRASE = re.compile(r"$|[:;.,\n]| (?:[(0-9]|(?:by|in|at|on|near|during|and|with)\b)", re.IGNORECASE)


def with_phrases(text: str, marked: Marked) -> Marked:
    events = []
    for event in marked.events:
        linked = {link.mark for link in event.links}
        more = [link for link in _governed(text, event, marked.entities) if link.mark not in linked]
        events.append(event._replace(links=(*event.links, *more)) if more else event)
    return Marked(marked.entities, tuple(events))


def _governed(text: str, event: MarkedEvent, entities: Sequence[Mark]) -> Iterator[MarkedLink]:
    end = event.trigger.end
    while (at := bisect_left(entities, end, key=lambda mark: mark.span.start)) < len(entities):
        span, label, confidence = entities[at]
        if label not in _GOVERNED or span.end > event.sentence.end:
            return
        slot, preposition = _GOVERNED[label]
        if not preposition.fullmatch(text, end, span.start) or not _ENDS_PHRASE.match(text, span.end):
            return
        yield MarkedLink(slot, at, min(confidence, event.confidence))
        end = span.end
