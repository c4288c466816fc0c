"""From the student's weights to a model folder."""

import random
import shutil
from pathlib import Path

import torch

from sequela.extractors.tagger import files
from sequela.extractors.tagger.features import WordFeatures
from sequela.extractors.tagger.labels import Labels
from sequela.extractors.training import examples
from sequela.extractors.training.export import export
from sequela.extractors.training.fit import WEIGHTS
from sequela.extractors.training.student import Student

CALIBRATION_LENGTHS = (6, 10, 14, 18, 22, 26, 30, 36)
CALIBRATION_SENTENCES = 64


def ship(work: Path, folder: Path) -> None:
    features = WordFeatures(work / files.PIECES)
    student = Student(Labels.read(work / files.LABELS), features.rows)
    student.load_state_dict(torch.load(work / WEIGHTS))
    sentences = [example.words for example in examples.read_examples(work / examples.TRAINING)]
    random.Random(0).shuffle(sentences)
    groups = (
        [words for words in sentences if len(words) == length][:CALIBRATION_SENTENCES] for length in CALIBRATION_LENGTHS
    )
    calibration = [torch.tensor([list(map(features, words)) for words in group]) for group in groups if group]
    folder.mkdir(parents=True, exist_ok=True)
    export(student, calibration, folder / files.NETWORK)
    for name in (files.LABELS, files.PIECES):
        shutil.copyfile(work / name, folder / name)
