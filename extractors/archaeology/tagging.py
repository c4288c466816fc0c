"""The record tagger: nested entities, events, and the links between them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np

from sequela.extractors.archaeology.marks import Mark, Marked, MarkedEvent, MarkedLink
from sequela.extractors.records import Span, Status
from sequela.extractors.tagger import files
from sequela.extractors.tagger.decoding import Array
from sequela.extractors.tagger.features import RecordFeatures
from sequela.extractors.tagger.labels import RecordLabels
from sequela.extractors.tagger.nesting import Guess, nested
from sequela.extractors.tagger.record_words import split
from sequela.extractors.tagger.running import Network, Split, word_offsets
from sequela.extractors.tagger.words import Words
from sequela.ontology.errors import SequelaError

SHIPPED = Path(__file__).with_name("model")
DEFAULT_THRESHOLD = 0.7
LEAST_BELIEF = 0.03
"""The network reports no span under this."""
STATUSES: tuple[Status, ...] = get_args(Status)


class TaggerError(SequelaError):
    """A model folder or a threshold cannot be used."""


class _Reading(NamedTuple):
    """What the network makes of a sentence, if an event's trigger begins at one of its words."""

    start: int
    status: Status
    slots: Array
    """For each word from `start` on, the belief that it fills each slot."""


class _Answers(NamedTuple):
    guesses: list[Guess]
    readings: dict[int, _Reading]


def read_labels(model: Path) -> RecordLabels:
    way_out = "name a folder that `sequela train` wrote"
    for name in (files.NETWORK, files.LABELS, files.PIECES):
        if not (model / name).is_file():
            raise TaggerError(f"{model} is no model, as it has no {name}; {way_out}")
    try:
        return RecordLabels.read(model / files.LABELS)
    except (ValueError, TypeError):
        raise TaggerError(
            f"{model / files.LABELS} does not hold the labels of a model for records; {way_out}"
        ) from None


def word_range(words: Words, span: Span) -> tuple[int, int]:
    """The words that the span touches."""
    return bisect_right(words.ends, span.start), bisect_left(words.starts, span.end)


class RecordTagger:
    """Single-threaded. A text's result does not depend on what it is tagged with.

    Marks and links whose confidence is under `threshold` are left out. A link's confidence is that in the link itself
    times those in its event and its entity.
    """

    def __init__(self, model: Path = SHIPPED, threshold: float | None = None) -> None:
        self.threshold = DEFAULT_THRESHOLD if threshold is None else threshold
        if not 0 <= self.threshold <= 1:
            raise TaggerError(f"the threshold {threshold} is no probability; give a number from 0 to 1")
        self.labels = read_labels(model)
        self.version = files.model_version(model)
        try:
            self._network = Network(model, RecordFeatures)
        except Exception as error:  # ONNX Runtime's errors have no root of their own.
            raise TaggerError(f"the files in {model} are damaged; copy the model again, or train it again") from error
        self._slots = list(self.labels.slots)
        self._slots_of = {
            label: [at for at, fillers in enumerate(self.labels.slots.values()) if label in fillers]
            for label in self.labels.entities
        }

    def tag(self, texts: Sequence[str]) -> list[Marked]:
        splits = list(map(split, texts))
        answers = self._answers(splits, [()] * len(splits))
        return [self._marked(*each) for each in zip(splits, answers, strict=True)]

    def link(self, texts: Sequence[str], given: Sequence[Marked]) -> list[Marked]:
        """The second stage alone: the given entities and triggers, with the tagger's links and statuses."""
        splits = list(map(split, texts))
        firsts = [
            [word_range(words, event.trigger)[0] for event in marked.events]
            for (words, _), marked in zip(splits, given, strict=True)
        ]
        found = []
        for (words, _), marked, starts, answers in zip(
            splits, given, firsts, self._answers(splits, firsts), strict=True
        ):
            ranges = [word_range(words, mark.span) for mark in marked.entities]
            events = (
                self._linked(event, answers.readings[start], marked.entities, ranges)
                for event, start in zip(marked.events, starts, strict=True)
            )
            found.append(Marked(marked.entities, tuple(events)))
        return found

    def _answers(self, splits: Sequence[Split], triggers: Sequence[Sequence[int]]) -> list[_Answers]:
        """There is a reading for each likely trigger, and for each that begins at one of the words in `triggers`."""
        offsets = word_offsets(splits)
        asked = np.zeros(offsets[-1], bool)
        asked[[offsets[text] + word for text, words in enumerate(triggers) for word in words]] = True
        found = [_Answers([], {}) for _ in splits]
        for run, answers in self._network.read(splits, asked=asked):
            likely = spans, labels = (answers["beliefs"] > LEAST_BELIEF).nonzero()
            for (row, word, more), label, belief in zip(
                answers["spans"][spans].tolist(), labels.tolist(), answers["beliefs"][likely].tolist(), strict=True
            ):
                text, start, own_from, own_to = run.windows[row]
                if own_from <= (at := start + word) < own_to:
                    found[text].guesses.append(Guess(belief, at, at + more + 1, label))
            for (row, word), status, slots in zip(
                answers["triggers"].tolist(), answers["status"].tolist(), answers["slots"], strict=True
            ):
                text, start, own_from, own_to = run.windows[row]
                if own_from <= start + word < own_to:
                    found[text].readings[start + word] = _Reading(start, STATUSES[status], slots)
        return found

    def _marked(self, text: Split, answers: _Answers) -> Marked:
        (_, starts, ends), sentences = text
        names, first_kind = self.labels.marks, len(self.labels.entities)
        kept = [each for each in nested(answers.guesses, first_kind) if each.belief >= self.threshold]
        ranges = [(each.start, each.end) for each in kept if each.label < first_kind]
        entities = tuple(
            Mark(Span(starts[start], ends[end - 1]), names[label], belief)
            for belief, start, end, label in kept
            if label < first_kind
        )
        events = []
        for belief, start, end, label in kept:
            if label >= first_kind:
                first, last = sentences[bisect_left(sentences, (start + 1, 0)) - 1]
                trigger, sentence = Span(starts[start], ends[end - 1]), Span(starts[first], ends[last - 1])
                event = MarkedEvent(trigger, sentence, names[label], "happened", belief, ())
                events.append(self._linked(event, answers.readings[start], entities, ranges))
        return Marked(entities, tuple(events))

    def _linked(
        self, event: MarkedEvent, reading: _Reading, entities: Sequence[Mark], ranges: list[tuple[int, int]]
    ) -> MarkedEvent:
        links = tuple(self._links(event.confidence, reading, entities, ranges))
        return event._replace(status=reading.status, links=links)

    def _links(
        self, sureness: float, reading: _Reading, entities: Sequence[Mark], ranges: list[tuple[int, int]]
    ) -> Iterator[MarkedLink]:
        """The town inside the name of a university that dug is not where it dug, so outer entities come first."""
        first, last = reading.start, reading.start + len(reading.slots)
        beliefs = reading.slots.tolist()
        taken_to = 0
        for at in range(bisect_left(ranges, (first, 0)), bisect_left(ranges, (last, 0))):
            start, end = ranges[at]
            if not (slots := self._slots_of.get(entities[at].label)):
                continue
            words = beliefs[start - first : end - first]
            belief, slot = max((sum(word[slot] for word in words) / (end - start), slot) for slot in slots)
            if start >= taken_to and belief > 0.05:
                taken_to = end if belief > 0.5 else taken_to
                if (confidence := belief * sureness * entities[at].confidence) >= self.threshold:
                    yield MarkedLink(self._slots[slot], at, confidence)
