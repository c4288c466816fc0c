"""Runs a network over sentences so that each one's result does not depend on its neighbours."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime

from sequela.extractors.tagger import files
from sequela.extractors.tagger.decoding import Array
from sequela.extractors.tagger.features import FEATURES_PER_WORD, WordFeatures
from sequela.extractors.tagger.words import Words

WINDOW = 120
"""The most words that the network reads at once. It was trained on up to 128."""
MARGIN = 30
"""In a longer sentence, each word is answered by a window that has at least this many words on either side of it."""
WORDS_PER_RUN = 512  # Small enough for a layer's output to stay in the processor's cache.
RUNS_AT_ONCE = 32  # Answers are decoded together, since each run pushes the decoding code out of that cache.

Split = tuple[Words, list[tuple[int, int]]]
"""A text's words, and its sentences as ranges of them."""


class Window(NamedTuple):
    text: int
    start: int
    answers_from: int
    answers_to: int


def windows(text: int, start: int, end: int) -> Iterator[tuple[int, Window]]:
    """The windows of one sentence, each with its length."""
    done = start
    while done < end:
        first = max(start, min(done - MARGIN, end - WINDOW))
        last = min(first + WINDOW, end)
        answers_to = end if last == end else last - MARGIN
        yield last - first, Window(text, first, done, answers_to)
        done = answers_to


class Run(NamedTuple):
    """Windows of one length, with a row of each array for each."""

    windows: list[Window]
    starts: Array
    places: Array
    """Of their words among those of all the texts."""
    own: Array
    """Whether the window answers for the word."""


def word_offsets(texts: Sequence[Split]) -> Array:
    """Where each text's words begin among those of all the texts, and where the last ends."""
    return np.cumsum([0, *(len(words.texts) for words, _ in texts)])


def _runs_of(texts: Sequence[Split]) -> Iterator[Run]:
    """Only windows of one length share a run: padding would cost time, and could change the last digits of a sum."""
    offsets = word_offsets(texts)
    by_length: dict[int, list[Window]] = defaultdict(list)
    for text, (_, sentences) in enumerate(texts):
        for start, end in sentences:
            for length, window in windows(text, start, end):
                by_length[length].append(window)
    for length, alike in by_length.items():
        step = WORDS_PER_RUN // length
        for first in range(0, len(alike), step):
            batch = alike[first : first + step]
            homes, starts, answers_from, answers_to = np.array(batch).T[:, :, None]
            words = starts + np.arange(length)
            yield Run(batch, starts, words + offsets[homes], (words >= answers_from) & (words < answers_to))


class Network:
    """The weights in a model folder. Single-threaded."""

    def __init__(self, folder: Path, features: type[WordFeatures] = WordFeatures) -> None:
        self._features = lru_cache(maxsize=100_000)(features(folder / files.PIECES))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # It would keep a plan for every shape of batch.
        self._session = onnxruntime.InferenceSession(
            str(folder / files.NETWORK),
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # The fused kernel is several times slower than its parts.
        )
        self._outputs = [output.name for output in self._session.get_outputs()]

    def read(self, texts: Sequence[Split], **more: Array) -> Iterable[tuple[Run, dict[str, Array]]]:
        """Each run with the network's outputs. `more` are further inputs, with a row for each word of the texts."""
        rows = chain.from_iterable(map(self._features, chain.from_iterable(words.texts for words, _ in texts)))
        inputs = {"features": np.fromiter(rows, np.int64).reshape(-1, FEATURES_PER_WORD), **more}
        waiting = _runs_of(texts)
        while some := list(islice(waiting, RUNS_AT_ONCE)):
            given = [{name: values[run.places] for name, values in inputs.items()} for run in some]
            outputs = [self._session.run(None, each) for each in given]
            for run, output in zip(some, outputs, strict=True):
                yield run, dict(zip(self._outputs, output, strict=True))
