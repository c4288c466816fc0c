"""Which of a record's finds were made in which of its excavations.

Records seldom say so. A find goes with the excavation of its own sentence or else with the last one before it, unless
a date, a finder, a place, a visit or survey between them, or a new paragraph tells against that.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from sequela.extractors.records import Event
from sequela.graph.archaeology.crm import in_slot, is_own_site, kind_of

_NEW_PARAGRAPH = re.compile(r"\n\s*\n")
_BY_CHANCE = re.compile(
    r"\b(?:by chance|detect(?:or|ing|orist)|dredg\w+|earlier|elsewhere|formerly|later|nearby|plough(?:ed|ing)"
    r"|previously|since|stray)\b",
    re.IGNORECASE,
)
_COMPARING = re.compile(r"\b(?:similar|parallel|compar|cf\b)", re.IGNORECASE)
_MAX_GAP = 600
_MOST_IN_A_SENTENCE = 4


def finds_of_digs(events: Sequence[Event], text: str) -> Iterator[tuple[Event, Event]]:
    """Each pair is an excavation and a find. `events` are those that happened, in text order."""
    current: Event | None = None
    reached = 0
    for sentence, group in groupby(events, key=lambda event: event.sentence):
        here = list(group)
        if sentence.start - reached > _MAX_GAP or _NEW_PARAGRAPH.search(text, reached, sentence.start):
            current = None
        if _COMPARING.search(text, *sentence) and not any(map(_is_at_site, here)):
            continue
        digs = [event for event in here if kind_of(event) == "EXCAVATION"]
        finds = [event for event in here if kind_of(event) == "FIND"]
        told = [dig for dig in digs if in_slot(dig, "agent") or in_slot(dig, "date") or dig.time]
        # With neither agent nor date, "the excavation" is the one already told of.
        candidates = told or ([current] if current else digs[:1])
        is_elsewhere = _BY_CHANCE.search(text, *sentence) or any(kind_of(each) in ("SURVEY", "VISIT") for each in here)
        if len(candidates) > _MOST_IN_A_SENTENCE or (is_elsewhere and not digs):
            candidates = []
        for find in finds:
            fitting = [dig for dig in candidates if _fits(dig, find, text, in_sentence=bool(digs))]
            if len(fitting) == 1:
                yield fitting[0], find
            elif not digs:
                candidates = []
        current = candidates[0] if len(candidates) == 1 else None
        if digs or finds:
            reached = sentence.end


def _fits(dig: Event, find: Event, text: str, *, in_sentence: bool) -> bool:
    ours, theirs = dig.time, find.time
    if ours and theirs and ours.earliest and ours.latest and theirs.earliest and theirs.latest:
        if theirs.latest < ours.earliest or ours.latest < theirs.earliest:
            return False
    elif in_slot(find, "date") and not in_sentence:
        return False
    if not (in_sentence or _is_at_site(find) or _places(find, text) <= _places(dig, text)):
        return False
    diggers, finders = _agents(dig, text), _agents(find, text)
    return not finders or bool(finders & diggers) or (in_sentence and not diggers)


def _is_at_site(event: Event) -> bool:
    return any(map(is_own_site, event.arguments))


def _places(event: Event, text: str) -> set[str]:
    return {
        each.core.of(text).lower() for each in event.arguments if each.referent and each.slot in ("patient", "place")
    }


def _agents(event: Event, text: str) -> set[str]:
    """By their last words, so that "Joass" is "Rev J M Joass"."""
    return {word.lower() for agent in in_slot(event, "agent") for word in agent.core.of(text).split()[-1:]}
