"""Sentences as tensors, and labels as targets."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence, Sized
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sequela.extractors.tagger.labels import Labels
from sequela.extractors.training.examples import Example
from sequela.extractors.training.heads import PredicateScores, WordScores

UNLABELLED = -1
"""As a yes-or-no target. A choice among labels that nobody made is a row of zeros."""

Item = TypeVar("Item")


class WordNumbers(dict[str, int]):
    """Numbers each word form as it is met, so that what is known of it can be looked up in tensors. 0 is padding."""

    def __init__(self) -> None:
        super().__init__({"": 0})

    def __missing__(self, word: str) -> int:
        return self.setdefault(word, len(self))

    def tensor(self, sentences: Sequence[Sequence[str]], device: torch.device) -> Tensor:
        numbers = np.zeros((len(sentences), max(map(len, sentences))), np.int64)
        for row, words in zip(numbers, sentences, strict=True):
            row[: len(words)] = [self[word] for word in words]
        return torch.from_numpy(numbers).to(device)


class Batch(NamedTuple):
    words: Tensor
    """Word numbers, by sentence and position."""
    sentence: Tensor
    word: Tensor
    """With `sentence`, where each predicate is."""
    word_targets: WordScores
    predicate_targets: PredicateScores


def by_length(items: Sequence[Item], sizes: Sequence[Sized], words: int, rng: random.Random) -> Iterator[list[Item]]:
    """Batches of about `words` words, each of sentences of like length. Shapes are few, since a GPU plans for each."""
    groups = defaultdict(list)
    for item, size in zip(items, map(len, sizes), strict=True):
        groups[size + -size % (2 if size <= 40 else 8)].append(item)
    for length, group in sorted(groups.items()):
        rng.shuffle(group)
        count = max(1, words // length)
        yield from (group[first : first + count] for first in range(0, len(group), count))


def in_epochs(items: Sequence[Item], steps: int, rng: random.Random) -> Iterator[Item]:
    """`steps` items, in a new order on each pass."""
    for done in range(0, steps, len(items)):
        yield from rng.sample(items, len(items))[: steps - done]


def labelled_batch(examples: Sequence[Example], labels: Labels, numbers: WordNumbers, device: torch.device) -> Batch:
    words = numbers.tensor([example.words for example in examples], device)
    places = [(at, predicate.word) for at, example in enumerate(examples) for predicate in example.predicates] or [
        (0, 0)
    ]
    sentence, word = torch.tensor(places, device=device).T
    word_targets = _word_targets(examples, labels, words.shape[1])
    predicate_targets = _predicate_targets(examples, labels, len(places), words.shape[1])
    return Batch(
        words,
        sentence,
        word,
        WordScores(*(target.to(device, torch.int8) for target in word_targets)),
        PredicateScores(*(target.to(device, torch.int8) for target in predicate_targets)),
    )


def _one_hot(choices: np.ndarray, count: int) -> Tensor:
    return functional.one_hot(torch.from_numpy(choices) + 1, count + 1)[..., 1:]


def _word_targets(examples: Sequence[Example], labels: Labels, length: int) -> WordScores:
    tags, relations, entities, heads, verb, noun, signal = np.full((7, len(examples), length), UNLABELLED)
    causes = np.full((len(examples), length, length), UNLABELLED, np.int8)
    causal = np.full(len(examples), UNLABELLED)
    for at, example in enumerate(examples):
        size = len(example.words)
        for target, given, names in (
            (tags, example.tags, labels.tags),
            (relations, example.relations, labels.relations),
            (entities, example.entities, labels.entities),
        ):
            if given:
                target[at, :size] = [names.index(name) for name in given]
        if example.heads:
            heads[at, :size] = example.heads
        for target, answers in ((verb, example.verbs), (noun, example.nouns)):
            if answers:
                target[at, :size] = [UNLABELLED if answer is None else answer for answer in answers]
        if example.causes is not None:
            causal[at], signal[at, :size], causes[at, :size, :size] = bool(example.causes), 0, 0
            for link in example.causes:
                signal[at, link.signal] = 1
                causes[at, slice(*link.effect), slice(*link.cause)] = 1
    return WordScores(
        _one_hot(tags, len(labels.tags)),
        _one_hot(relations, len(labels.relations)),
        _one_hot(entities, len(labels.entities)),
        _one_hot(heads, length),
        *map(torch.from_numpy, (verb, noun, signal, causes, causal)),
    )


def _predicate_targets(examples: Sequence[Example], labels: Labels, count: int, length: int) -> PredicateScores:
    classes = np.zeros((count, len(labels.classes)), np.int8)
    status = np.full(count, UNLABELLED)
    arguments, begins, source, links, link_signal = np.full((5, count, length), UNLABELLED)
    predicates = [(predicate, len(example.words)) for example in examples for predicate in example.predicates]
    for at, (predicate, size) in enumerate(predicates):
        classes[at, [labels.classes.index(name) for name in predicate.classes or ()]] = 1
        if predicate.status:
            status[at], source[at, :size] = labels.statuses.index(predicate.status), 0
            source[at, slice(*predicate.source or (0, 0))] = 1
        if predicate.arguments is not None:
            arguments[at, :size], begins[at, :size] = 0, 0
            for label, start, end in predicate.arguments:
                arguments[at, start:end], begins[at, start] = labels.arguments.index(label), 1
        if predicate.links is not None:
            links[at, :size], link_signal[at, :size] = 0, 0
            link_signal[at, predicate.link_signal] = 1
            for kind, word in predicate.links:
                links[at, word] = labels.links.index(kind)
    return PredicateScores(
        torch.from_numpy(classes),
        _one_hot(status, len(labels.statuses)),
        _one_hot(arguments, len(labels.arguments)),
        torch.from_numpy(begins),
        torch.from_numpy(source),
        _one_hot(links, len(labels.links)),
        torch.from_numpy(link_signal),
    )
