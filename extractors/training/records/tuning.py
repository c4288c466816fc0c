"""A user's own model: the shipped one, or another, trained further on their annotations."""

import hashlib
import logging
import math
import tempfile
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from sequela.extractors.archaeology.annotations.passages import Passage
from sequela.extractors.archaeology.tagging import read_labels
from sequela.extractors.tagger import files
from sequela.extractors.tagger.features import RecordFeatures
from sequela.extractors.tagger.labels import RecordLabels
from sequela.extractors.tagger.record_words import plain_words
from sequela.extractors.training.export import load_exported
from sequela.extractors.training.optimising import seeded_device
from sequela.extractors.training.records.examples import examples_of, labels_of
from sequela.extractors.training.records.network import RecordStudent
from sequela.extractors.training.records.studying import DROPOUT, Plan, ship, study

CHECKPOINT = "checkpoint.pt"
BATCH_WORDS = 600
LEAST_BATCHES = 6
"""In each epoch, so that a handful of passages are seen often enough to be learned."""
RATE = 8e-4


class Tuned(NamedTuple):
    labels: RecordLabels
    steps: int
    resumed_at: int
    too_long: int
    """How many entities had more words than the model can read as one."""


def _merged(own: RecordLabels, old: RecordLabels) -> RecordLabels:
    """Annotations with no label of their own keep all of the old model's, also those that they happen not to use."""
    longest = max(own.longest, old.longest)
    if not (
        set(own.entities) <= set(old.entities)
        and set(own.kinds) <= set(old.kinds)
        and own.slots.keys() <= old.slots.keys()
    ):
        return replace(own, longest=longest)
    slots = {slot: sorted({*fillers, *own.slots.get(slot, ())}) for slot, fillers in old.slots.items()}
    return replace(old, slots=slots, longest=longest)


def _rows_by_name(rows: Tensor, old: Sequence[str], new: Sequence[str]) -> Tensor:
    """Row 0 is for no label. A new label starts as the mean of the old ones."""
    mean = rows[1:].mean(0) if old else torch.zeros_like(rows[0])
    return torch.stack([rows[0], *(rows[1 + old.index(name)] if name in old else mean for name in new)])


def relabelled(start: Path, labels: RecordLabels, rows: int) -> RecordStudent:
    """The model in `start`, with heads for other labels."""
    old = read_labels(start)
    model = RecordStudent(old, rows)
    load_exported(model, start)
    weights = model.state_dict()
    for head, before, after in (("span", old.marks, labels.marks), ("slot", list(old.slots), list(labels.slots))):
        for name in (f"heads.{head}.weight", f"heads.{head}.bias"):
            weights[name] = _rows_by_name(weights[name], before, after)
    weights["heads.lengths"] = weights["heads.lengths"][torch.arange(labels.longest).clamp(max=old.longest - 1)]
    student = RecordStudent(labels, rows, DROPOUT)
    student.load_state_dict(weights)
    return student


def tune(
    passages: Sequence[Passage],
    start: Path,
    output: Path,
    *,
    epochs: int,
    seed: int,
    threads: int | None,
    on_step: Callable[[int, int], None],
) -> Tuned:
    """Goes on from a checkpoint in `output` if that was made with the same annotations and settings."""
    if threads:
        torch.set_num_threads(threads)
    device, rng = seeded_device(seed)
    examples = [example for passage in passages for example in examples_of(passage)]
    labels = _merged(labels_of(passages, examples), read_labels(start))
    features = RecordFeatures(start / files.PIECES)
    student = relabelled(start, labels, features.rows).to(device)
    steps = epochs * max(LEAST_BATCHES, math.ceil(sum(len(example.words) for example in examples) / BATCH_WORDS))
    run = hashlib.sha256(ascii((examples, files.model_version(start), steps, seed)).encode()).hexdigest()
    saved, done = output / CHECKPOINT, 0
    if saved.is_file() and (state := torch.load(saved, device))["run"] == run:
        student.load_state_dict(state["weights"])
        done = state["step"]

    # Files take their places only when whole, so an interruption costs nothing that was there.
    with tempfile.TemporaryDirectory(prefix=".part-", dir=output) as name:
        drafts = Path(name)

        def checkpoint(step: int) -> None:
            torch.save({"run": run, "step": step, "weights": student.state_dict()}, drafts / CHECKPOINT)
            (drafts / CHECKPOINT).replace(saved)

        plan = Plan(steps, BATCH_WORDS, RATE, done)
        study(student, labels, features, examples, {}, plan, rng, checkpoint, lambda step: on_step(step, steps))
        logging.getLogger("torch.onnx").setLevel(logging.ERROR)
        with warnings.catch_warnings(action="ignore"):  # They are about the exporter's own internals.
            ship(student, labels, start / files.PIECES, examples, drafts)
        for file in sorted(drafts.iterdir()):
            file.replace(output / file.name)
    saved.unlink()
    files.model_version.cache_clear()
    marked = ((passage.text, mark.span) for passage in passages for mark in passage.marked.entities)
    return Tuned(
        labels, steps, done, sum(len(plain_words(text, *span).texts) > labels.longest for text, span in marked)
    )
