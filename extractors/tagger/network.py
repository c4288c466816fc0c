"""From the news network's answers to syntax, names and predicates."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sequela.extractors.tagger import files
from sequela.extractors.tagger.decoding import Array, entity_spans, runs
from sequela.extractors.tagger.labels import Labels
from sequela.extractors.tagger.running import Network, Split, Window, word_offsets
from sequela.extractors.tagger.words import Words

VERB_THRESHOLD = 0.3
NOUN_THRESHOLD = 0.6
INSIDE_THRESHOLD = 0.5
REASON_THRESHOLD = 0.01
SIGNAL_LOGIT = -1.5


class Phrase(NamedTuple):
    """Words from `start` up to `end`, counted in their text."""

    label: str
    start: int
    end: int
    confidence: float


class Reason(NamedTuple):
    """A word that may explain a predicate."""

    word: int
    kinds: list[float]
    """A probability for each of the model's link labels."""


class Predicate(NamedTuple):
    word: int
    nominal: bool
    confidence: float
    classes: Array
    """A probability for each of the model's classes."""
    statuses: list[float]
    arguments: list[Phrase]
    sources: list[Phrase]
    reasons: list[Reason]
    signals: list[Phrase]
    """The words that signal a link to it."""
    causal: float
    """How likely its sentence is to state a link, as a logit."""


class Tagged(NamedTuple):
    """One text, with words counted from its start. A root is its own head; heads are chosen singly, so may loop."""

    words: Words
    sentences: list[tuple[int, int]]
    tags: list[str]
    relations: list[str]
    heads: list[int]
    entities: list[tuple[int, int, str]]
    predicates: list[Predicate]


def _add_reasons(answers: dict[str, Array], kept: Array, predicates: list[Predicate], starts: list[int]) -> None:
    logits = answers["links"][kept]
    odds = np.exp(logits - logits[..., :1], dtype=np.float64)
    totals = odds @ np.ones(odds.shape[-1])
    rows, columns = (totals > 1 / (1 - REASON_THRESHOLD)).nonzero()
    if not len(rows):
        return
    kinds = odds[rows, columns] / totals[rows, columns, None]
    for row, column, beliefs in zip(rows.tolist(), columns.tolist(), kinds.tolist(), strict=True):
        predicates[row].reasons.append(Reason(starts[row] + column, beliefs))
    signal = answers["link_signal"][kept]
    for row, start, end, _, sure in runs(signal > SIGNAL_LOGIT, np.zeros(signal.shape, bool), signal):
        predicates[row].signals.append(Phrase("signal", starts[row] + start, starts[row] + end, sure))


class Tagger:
    """Single-threaded. A text's result does not depend on what it is tagged with."""

    def __init__(self, folder: Path = files.SHIPPED) -> None:
        self.labels = Labels.read(folder / files.LABELS)
        self._network = Network(folder)
        self._names = [
            np.array(names, object) for names in (self.labels.tags, self.labels.relations, self.labels.entities)
        ]
        # A predicate has one of each numbered argument, but may have two times or two places side by side.
        self._repeats = np.array([label.startswith("ARGM") for label in self.labels.arguments])

    def tag(self, texts: Sequence[Split]) -> list[Tagged]:
        offsets = word_offsets(texts)
        choices = np.zeros((4, offsets[-1]), np.int64)
        predicates: list[list[Predicate]] = [[] for _ in texts]
        for (windows, starts, places, own), answers in self._network.read(texts):
            chosen = [answers["tags"], answers["relations"], answers["entities"], answers["heads"] + starts]
            choices[:, places[own]] = np.array(chosen)[:, own]
            for text, predicate in self._predicates(answers, windows, own):
                predicates[text].append(predicate)
        return [
            self._tagged(*texts[at], choices[:, offsets[at] : offsets[at + 1]], predicates[at])
            for at in range(len(texts))
        ]

    def _predicates(self, answers: dict[str, Array], windows: list[Window], own: Array) -> list[tuple[int, Predicate]]:
        sentence, word = answers["sentence"], answers["word"]
        confidence = np.maximum(answers["verb"], answers["noun"])
        kept = np.flatnonzero(
            ((answers["verb"] > VERB_THRESHOLD) | (answers["noun"] > NOUN_THRESHOLD)) & own[sentence, word]
        )
        if not len(kept):
            return []
        homes = [windows[at] for at in sentence[kept].tolist()]
        found = [
            Predicate(home.start + at, nominal, sure, classes, statuses, [], [], [], [], causal)
            for home, at, nominal, sure, classes, statuses, causal in zip(
                homes,
                word[kept].tolist(),
                (answers["noun"] > answers["verb"])[kept].tolist(),
                confidence[kept].tolist(),
                answers["classes"][kept],
                answers["status"][kept].tolist(),
                answers["causal"][sentence[kept]].tolist(),
                strict=True,
            )
        ]
        labels = answers["argument"][kept] * (answers["inside"][kept] > INSIDE_THRESHOLD)
        labels[np.arange(len(kept)), word[kept]] = 0
        names = self.labels.arguments
        breaks = answers["begins"][kept] & self._repeats[labels]
        for row, start, end, label, sure in runs(labels, breaks, answers["likelihood"][kept]):
            found[row].arguments.append(Phrase(names[label], homes[row].start + start, homes[row].start + end, sure))
        source = answers["source"][kept]
        for row, start, end, _, sure in runs(source > INSIDE_THRESHOLD, np.zeros_like(breaks), source):
            found[row].sources.append(Phrase("source", homes[row].start + start, homes[row].start + end, sure))
        _add_reasons(answers, kept, found, [home.start for home in homes])
        return [(home.text, predicate) for home, predicate in zip(homes, found, strict=True)]

    def _tagged(
        self, words: Words, sentences: list[tuple[int, int]], choices: Array, predicates: list[Predicate]
    ) -> Tagged:
        tags, relations, entities = (names[row].tolist() for names, row in zip(self._names, choices, strict=False))
        spans = entity_spans(entities, choices[2].nonzero()[0].tolist(), {start for start, _ in sentences})
        predicates.sort(key=lambda predicate: predicate.word)
        return Tagged(words, sentences, tags, relations, choices[3].tolist(), spans, predicates)
