"""Lists after a colon, in which each item is a patient: "The following were found: a dish, two pins"."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from sequela.extractors.archaeology.labels import THINGS
from sequela.extractors.archaeology.marks import Mark, Marked, MarkedEvent, MarkedLink
from sequela.extractors.quantities import is_numeral
from sequela.extractors.records import Span

_COLON = re.compile(r":-?(?=\s)")
_QUOTATION = re.compile(r":\s*[\"'“‘]")
_ANNOUNCES = re.compile(r"\b(?:following|follows|these)\b", re.IGNORECASE)
_LINES = re.compile(r"[ \t]*(?:\n{1,2}[ \t]*(?:[-*•–]|\(?(?:[0-9]{1,2}|[a-z]|[ivx]{1,4})[.)])[ \t][^\n]*)+")
_PLAIN_LINES = re.compile(r"[ \t]*(?:\n(?:[^\n.:]{1,80}(?=\n)|[^\n.:]{1,80}\.?$|[^\n.:]{1,80}\.(?=\n)))+")
_ITEM = re.compile(r"(?:(?! and | & | with | plus )(?:[^,;\n()]|\([^()\n]{0,100}\)))+|(?: and | & | with | plus )")
_BULLET = re.compile(r"\s*(?:(?:[-*•–]|\(?(?:[0-9]{1,2}|[a-z]|[ivx]{1,4})[.)])\s+)?(?:and |also )?", re.IGNORECASE)
# What follows one of these tells where an item lay, or what it is like.
_ASIDE = re.compile(
    r"\b(?:in|inside|within|from|under|beneath|below|above|on|at|near|beside|by|to|like|as|no|not|but|which|now|all"
    r"|both|is|are|was|were)\b|\(",
    re.IGNORECASE,
)
_PLAIN_ITEM = re.compile(r"(\w+) ((?:[a-z][a-z-]+ ){0,2}[a-z][a-z-]+)[. ]*")
_DETERMINERS = ("a", "an", "some", "several")
_LONGEST_LEAD = 300


def with_lists(text: str, marked: Marked) -> Marked:
    found = list(_lists(text, marked))
    if not found:
        return marked
    missed = [mark for at, items in found for mark in _missed(text, marked, items, marked.events[at])]
    if missed:
        marked = with_entities(marked, [*marked.entities, *missed])
    events = list(marked.events)
    for at, items in found:
        event = events[at]
        patients = [mark for item in items for mark in _things(text, marked.entities, item)]
        if patients:
            links = [link for link in event.links if link.mark not in patients]
            links += [MarkedLink("patient", mark, event.confidence) for mark in patients]
            sentence = Span(event.sentence.start, max(event.sentence.end, items[-1].end))
            events[at] = event._replace(links=tuple(links), sentence=sentence)
    return Marked(marked.entities, tuple(events))


def with_entities(marked: Marked, entities: Sequence[Mark]) -> Marked:
    """With other entities. Links follow those that stay."""
    ordered = tuple(sorted(entities, key=lambda mark: (mark.span.start, -mark.span.end)))
    places = {mark: at for at, mark in enumerate(ordered)}
    moved = [places.get(mark) for mark in marked.entities]
    events = (
        event._replace(
            links=tuple(each._replace(mark=at) for each in event.links if (at := moved[each.mark]) is not None)
        )
        for event in marked.events
    )
    return Marked(ordered, tuple(events))


def _lists(text: str, marked: Marked) -> Iterator[tuple[int, list[Span]]]:
    """The index of each event that a list belongs to, and the list's items."""
    events = marked.events
    starts = [event.trigger.start for event in events]
    listed_to = 0
    for colon in _COLON.finditer(text):
        following = bisect_left(starts, colon.start())
        near = [
            at
            for at in range(max(0, following - 4), following)
            if colon.start() <= events[at].sentence.end and _leads_to(text, starts[at], colon.start())
        ]
        if not near or colon.start() < listed_to:
            continue
        finds = [at for at in near if events[at].kind == "FIND"]
        sentence = events[near[-1]].sentence
        is_announced = _ANNOUNCES.search(text, max(sentence.start, colon.start() - _LONGEST_LEAD), colon.start())
        lines = _LINES.match(text, colon.end()) or _PLAIN_LINES.match(text, colon.end())
        listed_to = lines.end() if lines else sentence.end
        # An item with a find of its own starts another clause.
        later = (each for each in events[following : following + 4] if each.kind == "FIND" and not lines)
        stop = next((each.trigger.start for each in later if each.trigger.start < listed_to), None)
        items = [_unbulleted(text, Span(*item.span())) for item in _ITEM.finditer(text, colon.end(), listed_to)]
        items = [item for item in items if stop is None or item.end <= stop]
        if items and (is_announced or (finds and stop is None)):
            yield (finds or near)[-1], items


def _leads_to(text: str, trigger: int, colon: int) -> bool:
    """The colon is near, on the same line, outside brackets, and opens no quotation."""
    if colon - trigger > _LONGEST_LEAD:
        return False
    lead = text[trigger:colon]
    return "\n" not in lead and lead.count("(") <= lead.count(")") and not _QUOTATION.match(text, colon)


def _unbulleted(text: str, item: Span) -> Span:
    bullet = _BULLET.match(text, *item)
    return Span(bullet.end() if bullet else item.start, item.end)


def _inside(entities: Sequence[Mark], item: Span) -> range:
    first, last = (bisect_left(entities, edge, key=lambda mark: mark.span.start) for edge in item)
    return range(first, last)


def _things(text: str, entities: Sequence[Mark], item: Span) -> list[int]:
    """The first thing that an item names, unless that only tells where something lay."""
    things = [at for at in _inside(entities, item) if entities[at].label in THINGS][:1]
    return [at for at in things if not _is_aside(text, entities, Span(item.start, entities[at].span.start))]


def _is_aside(text: str, entities: Sequence[Mark], lead: Span) -> bool:
    words = re.sub(r"\bat least\b|\bup to\b", "", lead.of(text))
    return _ASIDE.search(words) is not None and not any(
        entities[at].label == "PERIOD" for at in _inside(entities, lead)
    )


def _missed(text: str, marked: Marked, items: Sequence[Span], event: MarkedEvent) -> Iterator[Mark]:
    """An item such as "two whorls" that the tagger passed over, in a list of artefacts, is one too."""
    entities = marked.entities
    labels = {entities[at].label for item in items for at in _things(text, entities, item)}
    if event.kind != "FIND" or labels != {"ARTEFACT"}:
        return
    for item in items:
        plain = _PLAIN_ITEM.fullmatch(text, *item)
        is_counted = plain and (plain[1].lower() in _DETERMINERS or is_numeral(plain[1].lower()))
        is_feature = text.endswith("with ", 0, item.start)  # "a pin with a round head"
        if plain and is_counted and not is_feature and not _ASIDE.search(plain[2]):
            before = entities[max(0, _inside(entities, item).start - 3) : _inside(entities, item).stop]
            if all(mark.span.end <= item.start for mark in before) and " of " not in plain[0]:
                yield Mark(Span(*plain.span(2)), "ARTEFACT", event.confidence)
