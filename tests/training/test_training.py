"""Every step of `make train` after the entity labels, with tiny encoders and the project's own written sentences."""

import random
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
import torch
from training.encoders import tiny_encoders

from sequela.extractors.news import NewsExtractor
from sequela.extractors.records import Document
from sequela.extractors.tagger import files
from sequela.extractors.tagger.features import WordFeatures
from sequela.extractors.tagger.labels import Labels
from sequela.extractors.training import corpora, examples, texts
from sequela.extractors.training.export import OUTPUTS, Answers, dequantized, export
from sequela.extractors.training.fit import Recipe, fit
from sequela.extractors.training.rewrites import Parsed, Rewriter
from sequela.extractors.training.ship import ship

SHIPPED_LABELS = Labels.read(files.SHIPPED / files.LABELS)


@pytest.fixture(scope="module")
def written():
    rows = texts.json_lines(Path(__file__).parents[2] / "extractors/training/labels/written.jsonl")
    return [example for row in rows for example in corpora.by_sentence("written", row["text"], row["events"])]


@pytest.mark.parametrize("teacher_steps", [0, 250])
def test_the_student_learns_its_labels_directly_or_through_a_teacher(tmp_path, written, teacher_steps):
    taught = [example for example in written if 6 <= len(example.words) <= 8][:16]
    sentences = [" ".join(example.words) for example in taught]
    examples.write_examples(tmp_path / examples.TRAINING, taught)
    examples.write_examples(tmp_path / examples.HELD_OUT, taught[:4])
    examples.write_json(tmp_path / examples.UNLABELLED, {"summaries": sentences * 4})
    examples.write_json(tmp_path / examples.WORD_FACTS, {"lemmas": {}, "classes": {"kills": ["murder-42.1"]}})
    SHIPPED_LABELS.write(tmp_path / files.LABELS)
    teacher, encoder = tiny_encoders(tmp_path, sentences)
    sizes = {"labelled_batch_words": 128, "student_batch_words": 128, "student_steps": 200}
    fit(tmp_path, Recipe(teacher, encoder, teacher_steps, teacher_rate=2e-3, dropout=0, forgetting=0, **sizes))
    ship(tmp_path, tmp_path / "model")

    found = NewsExtractor(model=tmp_path / "model").extract(
        [Document("", "", line, None, None, {}) for line in sentences]
    )
    triggers = {(at, event.trigger.of(sentences[at])) for at, each in enumerate(found) for event in each.events}
    wanted = {
        (at, example.words[predicate.word]) for at, example in enumerate(taught) for predicate in example.predicates
    }
    assert len(triggers & wanted) / len(triggers | wanted) > 0.7


def test_the_shipped_model_survives_dequantising_and_export(tmp_path, written):
    features = WordFeatures(files.SHIPPED / files.PIECES)
    batch = torch.tensor([list(map(features, example.words)) for example in written if len(example.words) == 9])
    student = dequantized(files.SHIPPED).eval()
    export(student, [batch], tmp_path / files.NETWORK)
    with torch.no_grad():
        in_floats = dict(zip(OUTPUTS, Answers(student)(batch), strict=True))
    for folder in (files.SHIPPED, tmp_path):
        session = onnxruntime.InferenceSession(folder / files.NETWORK)
        names = ["tags", "heads", "entities"]
        for name, in_integers in zip(names, session.run(names, {"features": batch.numpy()}), strict=True):
            assert np.mean(in_integers == in_floats[name].numpy()) > 0.97
    assert str(files.SHIPPED.parent).encode() not in (tmp_path / files.NETWORK).read_bytes()


def test_labels_on_characters_become_labels_on_words():
    text = "Nothing. Police deny the re-arrest of two men."
    row = {"trigger": [25, 34], "nominal": True, "status": "denied", "source": [9, 15], "arguments": [["ARG1", 35, 45]]}
    first, second = corpora.by_sentence("events", text, [row])
    (predicate,) = second.predicates
    assert (first.predicates, second.words[predicate.word], predicate.source) == ([], "arrest", (0, 1))
    assert [second.words[start:end] for _, start, end in predicate.arguments] == [["of", "two", "men"]]


def test_rewrites():
    def parsed(text):
        return Parsed(*map(list, zip(*(word.split("/") for word in text.split()), strict=True)))

    present = parsed("A/DT/det man/NN/nsubj:pass is/VBZ/aux:pass held/VBN/root ././punct")
    active = parsed("Police/NNS/nsubj holds/VBZ/root him/PRP/obj ././punct")
    rewriter = Rewriter([present], {"held": "hold", "holds": "hold"}, random.Random(0))
    assert rewriter.headline(present)[:2] == ["Man", "held"]
    assert "was" in rewriter.past(present)
    assert "held" in rewriter.past(active)
    assert "Police did not hold him ." in {" ".join(rewriter.unreal(active)) for _ in range(200)}
