"""Learns the expectations from their lessons: `python -m sequela.queries.prediction.teaching FOLDER`."""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from sequela.extractors.meaning import WIDTH, Encoder
from sequela.extractors.tagger.decoding import Array
from sequela.queries.prediction import network
from sequela.queries.prediction.expectations import AXES, GAIN, WEIGHTS

EPOCHS = {"verbs": 4, "effects": 10}
"""For each file of lessons. A line is a cause, a tab, and what is likely to follow it, likeliest first."""
LEAST_LESSONS = 3
"""That give a name."""
FALL = 0.7
"""A lesson's nth name counts 1 / n to this power."""


def teach(folder: Path, path: Path) -> None:
    arrays: dict[str, Array] = {}
    for kind, epochs in EPOCHS.items():
        lines = [line.split("\t") for line in (folder / f"{kind}.tsv").read_text(encoding="utf-8").splitlines()]
        inputs = Encoder().encode([cause for cause, _ in lines]) * GAIN
        learner, names, shares = _learned(inputs, [answers.split() for _, answers in lines], epochs)
        arrays |= {f"{kind}_{name}": part.astype(np.float16) for name, part in learner._asdict().items()}
        arrays |= {f"{kind}_names": np.array(names), f"{kind}_shares": shares}
        if kind == "verbs":
            roots = np.sqrt(learner.probabilities(inputs))
            axes = np.linalg.eigh(np.cov(roots.T)).eigenvectors[:, -AXES:]
            arrays |= {"centre": roots.mean(0), "axes": axes.astype(np.float32)}
    np.savez(path, allow_pickle=False, **arrays)


def _learned(inputs: Array, answers: list[list[str]], epochs: int) -> tuple[network.Network, list[str], Array]:
    """With the names that it scores, and their overall shares."""
    counts = Counter(name for names in answers for name in names)
    numbers = {name: at for at, name in enumerate(sorted(each for each in counts if counts[each] >= LEAST_LESSONS))}
    pairs = [
        (row, numbers[name], rank)
        for row, names in enumerate(answers)
        for rank, name in enumerate(names, 1)
        if name in numbers
    ]
    rows, targets, ranks = np.array(pairs).T
    weights = ranks.astype(np.float32) ** -FALL
    weights /= weights.mean()
    totals, chance = np.bincount(targets, weights), np.random.default_rng(0)
    learner = network.untrained(WIDTH, totals, chance)
    order = np.concatenate([chance.permutation(len(pairs)) for _ in range(epochs)])
    network.train(learner, lambda batch: inputs[rows[batch]], targets, weights, order, chance)
    return learner, list(numbers), (totals / totals.sum()).astype(np.float32)


if __name__ == "__main__":
    teach(Path(sys.argv[1]), WEIGHTS)
