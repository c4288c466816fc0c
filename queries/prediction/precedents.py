"""Gathers a store's precedents: its links, the settings of its main events, and the follow-ups of its stories."""

import re
from collections.abc import Iterator
from datetime import date as calendar_date
from typing import NamedTuple

from sequela.extractors.causality.scene import LIGHT_VERBS
from sequela.graph.snapshots import Snapshot
from sequela.ontology.files import hidden_actions
from sequela.ontology.vocabulary import FIELD, RDF, SQ
from sequela.queries.index import Index
from sequela.queries.prediction.frames import DocumentView, span_of
from sequela.queries.prediction.reading import STORY_FIELDS, document_views
from sequela.queries.prediction.records import Filler, Frame, Precedent, Relation
from sequela.queries.prediction.sequels import Sequel, sequels_in

LEAST_CONFIDENCE = 0.3
FOLLOW_UP_DAYS = 14

_LONGEST_PHRASE = 160
_SHORT_SENTENCE = 120
_SETTING = re.compile(r"\b(after|following|amid|over|as|for|in|on|during|despite|at|against) ", re.IGNORECASE)
_EXPLAINING = ("after", "following", "amid", "over")
# A few words that are no number or duration.
_THING = re.compile(r"(?!.*\b(?:minute|hour|day|week|month|year|decade)s?\b)[^\W\d]\S*(?: \S+){0,5}", re.IGNORECASE)
_PHRASE_END = re.compile(r"[;:]|[.!?]\s*$| [-–—] |, (?:according|which|who|but|[\w ]{0,25} says?\b)")


class Example(NamedTuple):
    """A precedent with the words of its cause, which the encoder reads and no model keeps."""

    precedent: Precedent
    words: str


class Gathered(NamedTuple):
    """Each in order of date."""

    examples: list[Example]
    sequels: list[Sequel]


class _Report(NamedTuple):
    """A document's main event, for the story that it is part of."""

    day: int
    document: str
    event: str
    frame: Frame
    words: str
    url: str | None


def gather(snapshot: Snapshot, until: int | None = None, threads: int = 1) -> Gathered:
    """With `until`, a day such as 20100312, only from documents dated no later."""
    index = Index(snapshot)
    gatherer = _Gatherer(index)
    for view in document_views(snapshot, threads):
        day = gatherer.last_day(view.value(view.iri, SQ.date))
        if until is None or (day is not None and day <= until):
            gatherer.read(view, day)
    return gatherer.finish()


class _Gatherer:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._hidden = hidden_actions(index.snapshot.folder.addition_files()) - LIGHT_VERBS
        self._bounds: dict[str, tuple[int, int, bool]] = {}
        self._found: list[Example] = []
        self._sequels: list[Sequel] = []
        self._stories: dict[str, list[_Report]] = {}

    def _frame_bounds(self, frame: str) -> tuple[int, int, bool]:
        """Its first and last day, and whether the text states it."""
        if frame not in self._bounds:
            facts = self._index.facts(frame)
            self._bounds[frame] = int(facts[SQ.earliest]), int(facts[SQ.latest]), facts[SQ.basis] == SQ.StatedTime
        return self._bounds[frame]

    def last_day(self, frame: str | None) -> int | None:
        return self._frame_bounds(frame)[1] if frame else None

    def read(self, view: DocumentView, day: int | None) -> None:
        url = view.value(view.iri, FIELD.url)
        self._sequels += sequels_in(view, day, self._hidden)
        explained = set()
        for cause, effect, relation, signal, words in (*_linked(view), *_settings(view)):
            effect = _with_its_verb(view, effect)
            frame = view.frame(effect)
            is_repeat = relation == "setting" and ((cause, effect) in explained or (signal, effect) in explained)
            if frame.action not in self._hidden and frame.status != "denied" and not is_repeat:
                explained |= {(cause, effect), (signal, effect)}
                delay = self._delay(view, cause, effect)
                ends = view.frame(cause) if cause in view.nodes else Frame(None, object=Filler(words)), frame
                precedent = Precedent(*ends, relation, signal, day, delay, cause, effect, (view.iri,), url)
                self._found.append(Example(precedent, words))
        main = view.value(view.iri, SQ.mainEvent)
        story = next((story for name in STORY_FIELDS if (story := view.values(view.iri, FIELD[name]))), None)
        if main and story and day is not None:
            frame = view.frame(main)
            if frame.action not in self._hidden and frame.status == "happened":
                report = _Report(day, view.iri, main, frame, _own_words(view, main), url)
                self._stories.setdefault("\n".join(sorted(story)), []).append(report)

    def _delay(self, view: DocumentView, cause: str, effect: str) -> int | None:
        """Only if the text gives the cause's day. The effect's may be the document's."""
        if not view.values(cause, SQ.time):
            return None
        frames = [self._index.value(each, SQ.timeFrame) for each in (cause, effect)]
        if frames[0] is None or frames[1] is None:
            return None
        (first, last, is_stated), (later, latest, _) = map(self._frame_bounds, (frames[0], frames[1]))
        delay = days_between(first, later) if is_stated and first == last and later == latest else None
        return delay if delay is not None and delay >= 0 else None

    def finish(self) -> Gathered:
        for reports in self._stories.values():
            self._found += _follow_ups(sorted(reports))
        self._found.sort(
            key=lambda each: (each.precedent.date or 0, each.precedent.effect_iri, each.precedent.cause_iri)
        )
        distinct: dict[tuple[str, str], Example] = {}
        for example in self._found:
            precedent = example.precedent
            cause, effect = (self._index.value(iri, SQ.incident) for iri in (precedent.cause_iri, precedent.effect_iri))
            if cause is None or cause != effect:
                # What did not happen has no incident, so its repeats are known by their words.
                key = cause or f"{precedent.date} {example.words.lower()}", effect or str(precedent.effect[:9])
                first = distinct.setdefault(key, example)
                if first is not example:
                    distinct[key] = first._replace(
                        precedent=first.precedent._replace(reports=first.precedent.reports + 1)
                    )
        return Gathered(list(distinct.values()), sorted(self._sequels, key=lambda each: each.date or 0))


_Pair = tuple[str, str, Relation, str, str]
"""Cause, effect, relation, signal, and the cause's words."""


def _with_its_verb(view: DocumentView, effect: str) -> str:
    """ "Holds talks" and "opens an inquiry" are effects as they stand, though links lead to their nouns."""
    if view.values(effect, SQ.noun):
        for event, facts in sorted(view.nodes.items()):
            is_light = facts.get(SQ.action, [""])[0] in LIGHT_VERBS and SQ.noun not in facts
            if is_light and any(effect in view.values(each, SQ.denotes) for each in facts.get(SQ.object, ())):
                return event
    return effect


def _linked(view: DocumentView) -> Iterator[_Pair]:
    for node in sorted(view.nodes):
        facts = view.nodes[node]
        if SQ.Link in facts.get(RDF.type, ()) and float(facts[SQ.confidence][0]) >= LEAST_CONFIDENCE:
            (kind,), (cause,), (effect,) = facts[SQ.linkKind], facts[SQ.cause], facts[SQ.effect]
            is_real = SQ.linkStatus not in facts and view.frame(cause).status in ("happened", "alleged")
            if kind in ("cause", "succession") and is_real and view.is_event(effect):
                signal = (view.value(node, SQ.signal) or "").lower()
                words = _words_of_cause(view, cause, effect, signal, span_of(facts[SQ.sentence][0]))
                yield cause, effect, "cause" if kind == "cause" else "succession", signal, words


def _settings(view: DocumentView) -> Iterator[_Pair]:
    """What a preposition ties to the main verb of a short sentence. A mere thing is known by the sentence."""
    main = view.value(view.iri, SQ.mainEvent)
    if main is None or view.values(main := _with_its_verb(view, main), SQ.noun):
        return
    (where,) = view.values(main, SQ.sentence)
    sentence = span_of(where)
    if sentence.end - sentence.start > _SHORT_SENTENCE:
        return
    events = [(span_of(event).start, event) for event in view.events()]
    for found in _SETTING.finditer(view.text, span_of(main).end, sentence.end):
        end = _phrase_end(view.text, found.end(), sentence.end)
        signal, words = found[1].lower(), view.text[found.end() : end]
        following = _SETTING.search(view.text, found.end(), end)
        inside = [event for start, event in events if found.end() <= start < (following.start() if following else end)]
        if inside and view.frame(inside[-1]).status == "happened":
            yield inside[-1], main, "setting", signal, words
        elif not inside and signal in _EXPLAINING and _THING.fullmatch(words):
            yield where, main, "setting", signal, words


def _phrase_end(text: str, start: int, end: int) -> int:
    stop = _PHRASE_END.search(text, start, end)
    return min(stop.start() if stop else end, start + _LONGEST_PHRASE)


def _words_of_cause(view: DocumentView, cause: str, effect: str, signal: str, sentence: tuple[int, int]) -> str:
    """All that follows the signal, if that introduces the cause. Never the effect's own words."""
    text, own, other = view.text, span_of(cause), span_of(effect)
    at = text[sentence[0] : own.start].lower().rfind(f"{signal} ") if signal else -1
    start = sentence[0] + at + len(signal) + 1
    if at >= 0 and not start <= other.start <= own.start:
        end = max(own.end, _phrase_end(text, start, other.start if other.start > own.start else sentence[1]))
        return text[start:end].partition(", ")[0] if other.start > own.start else text[start:end]
    words = _own_words(view, cause, before=other.start if other.start > own.start else None, after=other.end)
    return words.removesuffix(signal).strip(" ,")


def _own_words(view: DocumentView, node: str, *, before: int | None = None, after: int = 0) -> str:
    """An event's trigger and fillers, with what stands between them."""
    own = span_of(node)
    spans = [own, *map(span_of, view.mentions(node) if view.is_event(node) else ())]
    for mention, facts in view.nodes.items():  # An event noun's attributes belong to the phrase that it heads.
        if node in facts.get(SQ.denotes, ()) and view.values(node, SQ.noun):
            spans.append(span_of(mention))
    start = max(min(span.start for span in spans), after if after <= own.start else 0, own.start - _LONGEST_PHRASE)
    end = min(max(span.end for span in spans), before or len(view.text), own.end + _LONGEST_PHRASE)
    return view.text[start:end]


def _follow_ups(reports: list[_Report]) -> Iterator[Example]:
    """Each report follows the last one of an earlier day, if they share a name and tell of different things."""
    earlier = None
    for at, report in enumerate(reports):
        if at and reports[at - 1].day < report.day:
            earlier = reports[at - 1]
        if earlier is None or earlier.frame.action == report.frame.action:
            continue
        delay = days_between(earlier.day, report.day)
        if delay and delay <= FOLLOW_UP_DAYS and not set(earlier.frame.named).isdisjoint(report.frame.named):
            frames, events = (earlier.frame, report.frame), (earlier.event, report.event)
            documents = earlier.document, report.document
            precedent = Precedent(*frames, "follow-up", "", report.day, delay, *events, documents, report.url)
            yield Example(precedent, earlier.words)


def days_between(first: int, second: int) -> int | None:
    """Of days such as 20100312. None outside the years 1 to 9999."""
    try:
        start, end = (calendar_date(day // 10000, day // 100 % 100, day % 100) for day in (first, second))
    except ValueError:
        return None
    return (end - start).days
