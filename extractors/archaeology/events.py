"""Makes events of the tagger's marks."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby

from sequela.extractors.archaeology.ages import can_date
from sequela.extractors.archaeology.counts import count_of
from sequela.extractors.archaeology.labels import THINGS
from sequela.extractors.archaeology.marks import MarkedEvent
from sequela.extractors.archaeology.own_site import OwnSite, SiteUse
from sequela.extractors.archaeology.senses import Senses
from sequela.extractors.records import Argument, Entity, Event, Span, Time
from sequela.ontology.morphology import noun_lemma

# "Found before 1974" does not date the find to 1974.
_LIMIT = re.compile(r"\b(?:before|pre|prior to|by|until|till|after|post|since)[ -]?(?:the |c\.? ?|about )?$", re.I)
_OPENS_RANGE = re.compile(r"\b(?:from|between) (?:the |c\.? ?)?$", re.IGNORECASE)
_LAST_WORD = re.compile(r"[^\s]*$")
_LONGEST_WORD = 40


class EventBuilder:
    """For one record, whose entities are in the order of its marks."""

    def __init__(self, text: str, entities: Sequence[Entity], senses: Senses, site: OwnSite) -> None:
        self._text, self._entities, self._senses, self._site = text, entities, senses, site
        self._starts = [entity.span.start for entity in entities]
        self._ages = {period.span for entity in entities for period in entity.periods}

    def events(self, marked: Sequence[MarkedEvent]) -> Iterator[Event]:
        for sentence, group in groupby(map(self._event, marked), key=lambda event: event.sentence):
            events = list(group)
            uses = self._site.uses(events, follows_object=self._follows_object(sentence))
            for event, use in zip(events, uses, strict=True):
                yield event._replace(arguments=(*event.arguments, self._site_argument(event, use))) if use else event

    def _event(self, marked: MarkedEvent) -> Event:
        text = self._text
        sense = self._senses.of(marked.trigger.of(text).lower(), marked.kind)
        links = sorted({(link.mark, link.slot) for link in marked.links})
        agents = [self._entities[at] for at, slot in links if slot == "agent"]
        arguments = [
            self._argument(at, slot, sense.verb_class, agents)
            for at, slot in links
            if slot != "date"
            or can_date(text, self._entities[at], marked.kind, is_age=self._entities[at].span in self._ages)
        ]
        places = [each.referent for each in arguments if each.slot == "place" and each.referent]
        return Event(
            trigger=marked.trigger,
            sentence=marked.sentence,
            action=sense.action,
            nominal=sense.nominal,
            verb_class=sense.verb_class,
            event_type=sense.event_type,
            status=marked.status,
            according_to=None,
            confidence=marked.confidence,
            arguments=tuple(arguments),
            time=self._time([each.entity for each in arguments if each.slot == "date" and each.entity]),
            places=tuple(dict.fromkeys(place for place in places if place.iri)),
            kind=marked.kind,
        )

    def _argument(self, at: int, slot: str, verb_class: str | None, agents: Sequence[Entity]) -> Argument:
        text, entity = self._text, self._entities[at]
        start, end = span = entity.span
        last = _LAST_WORD.search(text, max(start, end - _LONGEST_WORD), end)
        head = Span(last.start() if last else start, end)
        is_common = entity.label in THINGS or entity.label == "ROLE"
        concept = text[start : head.start].lower() + noun_lemma(head.of(text), "NNS") if is_common else span.of(text)
        propbank, role = self._senses.role(verb_class, slot)
        return Argument(
            span=span,
            head=head,
            core=span,
            concept=" ".join(concept.split()),
            propbank=propbank,
            role=role,
            slot=slot,
            attributes=tuple(each.span for each in entity.periods if not start <= each.span.start < end),
            quantity=count_of(text, entity, self._free_from(at)) if entity.label in THINGS else None,
            entity=entity,
            event=None,
            referent=entity.referent,
            role_of=bearer_of_role(entity, agents) if slot == "role" else None,
        )

    def _site_argument(self, event: Event, use: SiteUse) -> Argument:
        propbank, role = self._senses.role(event.verb_class, use.use)
        span = use.span
        return Argument(span, span, span, "site", propbank, role, "site", (), None, None, None, site_as=use.use)

    def _free_from(self, at: int) -> int:
        """The end of the last entity before this one, its own periods apart."""
        entity = self._entities[at]
        before = self._entities[max(0, at - 8) : at]
        ends = (each.span.end for each in before if each.span not in self._ages)
        return max((end for end in ends if end <= entity.span.start), default=0)

    def _follows_object(self, sentence: Span) -> bool:
        at = bisect_left(self._starts, sentence.start)
        things = [each.label for each in self._entities[max(0, at - 12) : at] if each.label in THINGS]
        return "ARTEFACT" in things[-2:]

    def _time(self, dates: Sequence[Entity]) -> Time | None:
        """From the first to the last of its dates, or of its periods if it has no date."""
        bounded = []
        for number, entity in enumerate(dates):
            ends_range = number and self._follows(_OPENS_RANGE, dates[number - 1])
            if entity.time and entity.time.earliest is not None and (ends_range or not self._follows(_LIMIT, entity)):
                bounded.append((entity.label, entity.time))
        times = [time for label, time in bounded if label == "DATE"] or [time for _, time in bounded]
        if not times:
            return None
        first, last = min(times, key=lambda time: time.earliest or 0), max(times, key=lambda time: time.latest or 0)
        if first == last:
            return first
        return Time(f"{first.value.partition('/')[0]}/{last.value.rpartition('/')[2]}", first.earliest, last.latest)

    def _follows(self, words: re.Pattern[str], entity: Entity) -> bool:
        return words.search(self._text, max(0, entity.span.start - 20), entity.span.start) is not None


def bearer_of_role(role: Entity, agents: Sequence[Entity]) -> Span | None:
    """The nearest person among the agents, or else the nearest body."""
    named = [each for each in agents if each.label == "PERSNAME"] or [each for each in agents if each is not role]
    gaps = {max(each.span.start - role.span.end, role.span.start - each.span.end): each.span for each in named}
    return gaps[min(gaps)] if gaps else None
