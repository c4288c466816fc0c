"""`sequela train`, and the steps of `make train-archaeology` on a few of the project's own written passages."""

import json
import random
from pathlib import Path

import pytest
from training.encoders import tiny_encoders

import sequela
from sequela.extractors.archaeology.tagging import SHIPPED, RecordTagger, read_labels
from sequela.extractors.tagger.features import WordFeatures
from sequela.extractors.tagger.labels import RecordLabels
from sequela.extractors.training import texts
from sequela.extractors.training.examples import write_json
from sequela.extractors.training.records import work
from sequela.extractors.training.records.examples import examples_of
from sequela.extractors.training.records.fit import Recipe, fit, passages_in
from sequela.extractors.training.records.sources import annotation
from sequela.extractors.training.records.tuning import CHECKPOINT, relabelled
from sequela.extractors.training.records.variation import Variation

WRITTEN = Path(__file__).parents[2] / "extractors/training/labels/archaeology-written.jsonl"


def write_passages(path, longest, count):
    rows = [row for row in texts.json_lines(WRITTEN) if len(row["text"]) < longest and row["events"]][:count]
    path.write_text("".join(annotation(row, row["text"]) for row in rows))
    return path


def sale(thing, buyer, first):
    text = f"{buyer} bought the {thing} at auction." if first else f"The {thing} was later bought by {buyer}."

    def at(words):
        return {"start": text.index(words), "end": text.index(words) + len(words)}

    entities = [at(thing) | {"label": "Lot"}, at(buyer) | {"label": "Dealer"}]
    return {
        "text": text,
        "entities": entities,
        "events": [{"kind": "Sale", "trigger": at("bought"), "buyer": [at(buyer)], "goods": [at(thing)]}],
    }


def test_a_model_learns_new_labels_and_goes_on_from_its_checkpoint(tmp_path):
    things = ["urn", "gold torc", "brooch", "stone axe", "sword"]
    buyers = ["Mr Orr", "Lady Vane", "Canon Pike", "J Tait"]
    rows = [sale(thing, buyer, (i + j) % 2) for i, thing in enumerate(things) for j, buyer in enumerate(buyers)]
    (tmp_path / "sales.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (tmp_path / "new.jsonl").write_text("\n".join(json.dumps(sale("silver cup", "Dr Moss", first)) for first in (0, 1)))
    model, labels = tmp_path / "model", ["Lot", "Dealer", "Sale", "buyer", "goods"]

    def interrupt(step, steps):
        if step == steps // 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sequela.train(tmp_path / "sales.jsonl", model, labels=labels, on_progress=interrupt)
    assert [file.name for file in model.iterdir()] == [CHECKPOINT]
    report = sequela.train(tmp_path / "sales.jsonl", model, labels=labels)
    assert (report.resumed_at, report.entity_labels, report.links) == (report.steps // 2, ["Dealer", "Lot"], 40)
    assert sorted(file.name for file in model.iterdir()) == ["labels.json", "pieces.txt", "tagger.onnx"]
    evaluation = sequela.evaluate(tmp_path / "new.jsonl", model=model)
    assert [evaluation.score(stage).f1 for stage in ("entities", "events", "pipeline")] == [1, 1, 1]
    # It can be the start of another.
    assert (
        relabelled(
            model, RecordLabels(["Lot"], [], {}, 20), WordFeatures(model / "pieces.txt").rows
        ).heads.span.out_features
        == 2
    )


def test_annotations_of_entities_alone_give_a_model(tmp_path):
    row = sale("urn", "Mr Orr", True) | {"events": []}
    (tmp_path / "lots.jsonl").write_text(json.dumps(row))
    sequela.train(tmp_path / "lots.jsonl", tmp_path / "model", labels="Lot,Dealer")
    (marked,) = RecordTagger(tmp_path / "model").tag([row["text"]])
    assert ([mark.label for mark in marked.entities], marked.events) == (["Dealer", "Lot"], ())


def test_variation_keeps_links_on_their_entities(tmp_path):
    passages = passages_in(write_passages(tmp_path / "some.jsonl", 400, 300))
    examples = [example for passage in passages for example in examples_of(passage)]
    variation = Variation(examples, {"SITETYPE": ["salt pan"]}, random.Random(0))
    varied = [variation.varied(example, 0.7) for example in examples]

    def described(example):
        labels = {mark[:2]: mark.label for mark in reversed(example.entities)}
        return [
            (example.words[slice(*event.trigger[:2])], [(link.label, labels[link[:2]]) for link in event.links])
            for event in example.events
        ]

    assert list(map(described, varied)) == list(map(described, examples))
    assert any(each.words[a:b] == ["salt", "pans"] for each in varied for a, b, _ in each.entities)


def test_the_student_learns_through_teachers(tmp_path):
    passages = passages_in(write_passages(tmp_path / work.TRAINING, 60, 12))
    write_passages(tmp_path / work.HELD_OUT, 60, 12)
    sentences = [" ".join(example.words) for passage in passages for example in examples_of(passage)]
    write_json(tmp_path / work.UNLABELLED, {"notes": sentences})
    write_json(tmp_path / work.TERMS, {"SITETYPE": ["souterrain"]})
    teacher, _ = tiny_encoders(tmp_path, sentences)
    sizes = {"labelled_batch_words": 128, "student_batch_words": 128, "student_steps": 200, "variations": 2}
    fit(tmp_path, Recipe(teacher, teachers=2, teacher_steps=250, teacher_rate=2e-3, **sizes), tmp_path / "model")
    assert set(read_labels(tmp_path / "model").entities) <= set(read_labels(SHIPPED).entities)
    assert sequela.evaluate(tmp_path / work.HELD_OUT, model=tmp_path / "model").score("entities").f1 > 0.7
