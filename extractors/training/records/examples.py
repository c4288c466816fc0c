"""Annotated passages as sentences with marks on their words, and those as tensors."""

import random
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from sequela.extractors.archaeology.annotations.passages import Passage
from sequela.extractors.archaeology.tagging import STATUSES, word_range
from sequela.extractors.records import Status
from sequela.extractors.tagger.labels import RecordLabels
from sequela.extractors.tagger.record_words import split
from sequela.extractors.tagger.running import WINDOW, windows
from sequela.extractors.training.batches import WordNumbers
from sequela.extractors.training.records.network import Scores

LONGEST_MARK = range(12, 41)
"""A model reads spans up to some length in this range, in words. Each further word costs time."""
STATUS_WEIGHT = 2.0


class WordMark(NamedTuple):
    start: int
    end: int
    label: str


class WordEvent(NamedTuple):
    trigger: WordMark
    status: Status
    links: list[WordMark]
    """The fillers' words, with the slot as label."""


class Example(NamedTuple):
    words: list[str]
    entities: list[WordMark]
    """In text order, outer ones first."""
    events: list[WordEvent]

    def part(self, start: int, end: int) -> "Example":
        """Marks that do not lie wholly inside it are dropped."""

        def inside(marks: Iterable[WordMark]) -> list[WordMark]:
            return [WordMark(a - start, b - start, label) for a, b, label in marks if start <= a and b <= end]

        entities = self.entities[
            bisect_left(self.entities, start, key=_start) : bisect_left(self.entities, end, key=_start)
        ]
        events = self.events[bisect_left(self.events, start, key=_onset) : bisect_left(self.events, end, key=_onset)]
        kept = [
            WordEvent(each, status, inside(links)) for trigger, status, links in events for each in inside([trigger])
        ]
        return Example(self.words[start:end], inside(entities), kept)


def _start(mark: WordMark) -> int:
    return mark.start


def _onset(event: WordEvent) -> int:
    return event.trigger.start


def examples_of(passage: Passage) -> Iterator[Example]:
    """Its sentences and, so that a missed full stop does no harm, the whole of a short passage."""
    words, sentences = split(passage.text)
    entities = [WordMark(*word_range(words, mark.span), mark.label) for mark in passage.marked.entities]
    events = [
        WordEvent(
            WordMark(*word_range(words, event.trigger), event.kind),
            event.status,
            [entities[link.mark]._replace(label=link.slot) for link in event.links],
        )
        for event in passage.marked.events
    ]
    whole = Example(words.texts, entities, events)
    for start, end in sentences:
        yield from (whole.part(window.start, window.start + length) for length, window in windows(0, start, end))
    if len(sentences) > 1 and len(words.texts) <= WINDOW // 2:
        yield whole


def labels_of(passages: Sequence[Passage], examples: Iterable[Example]) -> RecordLabels:
    """Those that the annotations use."""
    slots = defaultdict(set)
    events = [(passage.marked.entities, event) for passage in passages for event in passage.marked.events]
    for entities, event in events:
        for link in event.links:
            slots[link.slot].add(entities[link.mark].label)
    lengths = sorted(mark.end - mark.start for example in examples for mark in example.entities)
    longest = lengths[len(lengths) * 999 // 1000] if lengths else 0
    return RecordLabels(
        entities=sorted({mark.label for passage in passages for mark in passage.marked.entities}),
        kinds=sorted({event.kind for _, event in events}),
        slots={slot: sorted(slots[slot]) for slot in sorted(slots)},
        longest=min(max(longest, LONGEST_MARK[0]), LONGEST_MARK[-1]),
    )


def in_batches(examples: Sequence[Example], words: int, rng: random.Random) -> list[list[Example]]:
    """One pass, in batches of about `words` words with their padding."""
    batches: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda example: len(example.words) * rng.uniform(0.85, 1.15)):
        if batches[-1] and (len(batches[-1]) + 1) * len(example.words) > words:
            batches.append([])
        batches[-1].append(example)
    rng.shuffle(batches)
    return batches


class Batch(NamedTuple):
    words: Tensor
    """Word numbers, by sentence and position."""
    sentence: Tensor
    word: Tensor
    """With `sentence`, where each trigger begins."""
    targets: Scores


def real_spans(words: Tensor, longest: int) -> Tensor:
    """Whether each span ends inside its sentence."""
    lasts = torch.arange(words.shape[1], device=words.device)[:, None] + torch.arange(longest, device=words.device)
    return lasts < (words > 0).sum(1)[:, None, None]


def labelled_batch(
    examples: Sequence[Example], labels: RecordLabels, numbers: WordNumbers, device: torch.device
) -> Batch:
    words = numbers.tensor([example.words for example in examples], device)
    marks, slot_names = [None, *labels.marks], [None, *labels.slots]
    spans = np.zeros((*words.shape, labels.longest), np.int64)
    for row, example in enumerate(examples):
        for start, end, label in [*example.entities, *(event.trigger for event in example.events)]:
            if end - start <= labels.longest:
                spans[row, start, end - start - 1] = marks.index(label)
    events = [(row, event) for row, example in enumerate(examples) for event in example.events]
    status = np.zeros((max(1, len(events)), len(STATUSES)), np.float32)
    slots = np.zeros((len(status), words.shape[1]), np.int64)
    for at, (_, event) in enumerate(events):
        status[at, STATUSES.index(event.status)] = 1
        for start, end, slot in event.links:
            slots[at, start:end] = slot_names.index(slot)
    places = [(row, event.trigger.start) for row, event in events] or [(0, 0)]
    sentence, word = torch.tensor(places, device=device).T

    def chosen(choices: np.ndarray, count: int, real: Tensor) -> Tensor:
        return (torch.from_numpy(choices).to(device)[..., None] == torch.arange(count, device=device)) & real[..., None]

    targets = Scores(
        chosen(spans, len(marks), real_spans(words, labels.longest)),
        torch.from_numpy(status).to(device),
        chosen(slots, len(slot_names), (words[sentence] > 0) & bool(events)),
    )
    return Batch(words, sentence, word, targets)


def loss(scores: Scores, batch: Batch) -> Tensor:
    """Per word of the batch."""
    spans, status, slots = (
        -(logits.float().log_softmax(-1) * target).sum() for logits, target in zip(scores, batch.targets, strict=True)
    )
    return 3 * (spans + STATUS_WEIGHT * status + slots) / batch.words.numel()
