"""A student learns from labelled sentences, starting from an exported model, and is exported in turn."""

import random
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from sequela.extractors.tagger import files
from sequela.extractors.tagger.features import RecordFeatures
from sequela.extractors.tagger.labels import RecordLabels
from sequela.extractors.training.batches import WordNumbers
from sequela.extractors.training.export import write_network
from sequela.extractors.training.optimising import mixed_precision, optimise
from sequela.extractors.training.reader import Reader
from sequela.extractors.training.records.examples import Example, labelled_batch, loss
from sequela.extractors.training.records.network import Answers, RecordStudent
from sequela.extractors.training.records.variation import Variation

CASINGS = (0.88, 0.03, 0.0, 0.02, 0.07)
"""As in `reader.NEWS_CASINGS`. Whole index cards were typed in lower case."""
FORGETTING = 0.04
DROPOUT = 0.1
VARIED_SHARE = 0.4
CALIBRATION_BATCHES = 16
CALIBRATION_SENTENCES = 48


class Plan(NamedTuple):
    steps: int
    batch_words: int
    rate: float
    done: int = 0
    """The steps that an interrupted run had taken."""


def study(
    student: RecordStudent,
    labels: RecordLabels,
    features: RecordFeatures,
    examples: Sequence[Example],
    terms: Mapping[str, Sequence[str]],
    plan: Plan,
    rng: random.Random,
    checkpoint: Callable[[int], None],
    on_step: Callable[[int], None] = lambda step: None,
) -> None:
    """`checkpoint` and `on_step` are given the number of steps taken."""
    device, numbers = student.opening.weight.device, WordNumbers()
    reader = Reader(features, numbers, device, FORGETTING, CASINGS)
    stream = Variation(examples, terms, rng).stream(examples, VARIED_SHARE, plan.batch_words)

    def errors() -> Iterator[tuple[float, Tensor]]:
        for step, some in islice(enumerate(stream, 1), plan.done, plan.steps):
            batch = labelled_batch(some, labels, numbers, device)
            padding = batch.words == 0
            with mixed_precision(device):
                vectors = student(reader.noisy(batch.words), padding)
                scores = student.heads(vectors, padding, batch.sentence, batch.word)
            yield step / plan.steps, loss(scores, batch)
            on_step(step)

    warm_up = max(1, plan.steps // 20)
    optimise(student, errors(), lambda done: checkpoint(round(done * plan.steps)), rate=plan.rate, warm_up=warm_up)


def ship(student: RecordStudent, labels: RecordLabels, pieces: Path, examples: Sequence[Example], folder: Path) -> None:
    """Writes the three files of a model. The `examples` fix the scales of its quantisation."""
    features, rng = RecordFeatures(pieces), random.Random(0)
    calibration = []
    for length in (len(example.words) for example in rng.choices(examples, k=CALIBRATION_BATCHES)):
        alike = [example.words for example in examples if len(example.words) == length][:CALIBRATION_SENTENCES]
        rows = torch.tensor([list(map(features, words)) for words in alike])
        calibration.append((rows, torch.zeros(rows.shape[:2], dtype=torch.bool)))
    folder.mkdir(parents=True, exist_ok=True)
    write_network(Answers(student.cpu()), calibration, {"asked": torch.bool}, Answers.OUTPUTS, folder / files.NETWORK)
    labels.write(folder / files.LABELS)
    shutil.copyfile(pieces, folder / files.PIECES)
