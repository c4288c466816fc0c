"""From the prepared work folder to the shipped archaeology model. This step needs neither spaCy nor the corpora."""

import logging
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import torch

from sequela.extractors.archaeology.annotations.json_lines import read_json_lines
from sequela.extractors.archaeology.annotations.passages import Passage, Scheme
from sequela.extractors.archaeology.annotations.scoring import ALL, score
from sequela.extractors.archaeology.tagging import RecordTagger
from sequela.extractors.tagger import files
from sequela.extractors.tagger.features import RecordFeatures
from sequela.extractors.training.batches import WordNumbers
from sequela.extractors.training.examples import read_json
from sequela.extractors.training.lessons import with_variants
from sequela.extractors.training.optimising import plain_weights, seeded_device
from sequela.extractors.training.reader import Reader
from sequela.extractors.training.records import teaching
from sequela.extractors.training.records.examples import examples_of, labels_of
from sequela.extractors.training.records.network import RecordStudent
from sequela.extractors.training.records.starting import start_from_news, write_pieces
from sequela.extractors.training.records.studying import CASINGS, DROPOUT, VARIED_SHARE, Plan, ship, study
from sequela.extractors.training.records.variation import Variation
from sequela.extractors.training.records.work import HELD_OUT, TERMS, TRAINING, UNLABELLED
from sequela.extractors.training.teacher import Pieces

log = logging.getLogger(__name__)

WEIGHTS = "student.pt"

ENTITIES = ("ADDRESS", "ARTEFACT", "DATE", "ORG", "PERIOD", "PERSNAME", "PLACE", "ROLE", "SITENAME", "SITETYPE")
KINDS = ("ALTERATION", "CREATION", "DESCRIPTION", "EXCAVATION", "FIND", "SURVEY", "VISIT")
SLOTS = ("agent", "date", "patient", "place", "role")


@dataclass(frozen=True)
class Recipe:
    """By default the student learns from the labels alone, which two cores can manage."""

    teacher: str = "FacebookAI/roberta-base"
    teachers: int = 0
    """How many times it is fine-tuned. The student learns from their mean."""
    teacher_steps: int = 1_500
    teacher_rate: float = 6e-5
    labelled_batch_words: int = 1_500
    variations: float = 50
    """How many times the teachers label each labelled sentence, with other entities in it."""
    student_steps: int = 2_000
    student_batch_words: int = 16_000
    """Of text that the teachers have labelled."""
    seed: int = 0


DISTILLING = Recipe(teachers=2, labelled_batch_words=2_400, student_steps=14_000)


def passages_in(path: Path) -> list[Passage]:
    return list(read_json_lines(path, Scheme(set(ENTITIES), set(KINDS), set(SLOTS))))


class Course:
    """One training run's data, on its device."""

    def __init__(self, work: Path, recipe: Recipe) -> None:
        self.work, self.recipe = work, recipe
        self.device, self.rng = seeded_device(recipe.seed)
        passages = passages_in(work / TRAINING)
        self.examples = [example for passage in passages for example in examples_of(passage)]
        self.labels = labels_of(passages, self.examples)
        self.terms = read_json(work / TERMS)
        self.texts = {kind: [line.split(" ") for line in lines] for kind, lines in read_json(work / UNLABELLED).items()}
        self.numbers = WordNumbers()
        self.variation = Variation(self.examples, self.terms, self.rng)

    def trained_teachers(self) -> list[teaching.RecordTeacher]:
        recipe, pieces = self.recipe, Pieces(self.recipe.teacher, self.numbers, self.device)
        stream = self.variation.stream(self.examples, VARIED_SHARE, recipe.labelled_batch_words)
        teachers = [teaching.RecordTeacher(recipe.teacher, self.labels, pieces) for _ in range(recipe.teachers)]
        for teacher in teachers:
            teaching.train_teacher(
                teacher.to(self.device), self.labels, stream, recipe.teacher_steps, recipe.teacher_rate, self.rng
            )
        return teachers

    def lessons_of(self, teachers: list[teaching.RecordTeacher]) -> list[teaching.Lesson]:
        recipe, rng = self.recipe, self.rng
        sentences = teaching.to_label(self.examples, self.variation, self.texts, recipe.variations, rng)
        batches = with_variants(
            sentences, sentences, recipe.teacher, teachers[0].pieces, recipe.student_batch_words, rng
        )
        log.info("%d words to label", sum(words.numel() for words in batches))
        return list(teaching.taught(teachers, batches, rng))

    def trained_student(self, lessons: list[teaching.Lesson]) -> RecordStudent:
        """With no lessons, it learns from the labels."""
        recipe = self.recipe
        words = chain.from_iterable(chain((example.words for example in self.examples), *self.texts.values()))
        write_pieces(words, self.terms, self.work / files.PIECES)
        features = RecordFeatures(self.work / files.PIECES)
        student = RecordStudent(self.labels, features.rows, 0 if lessons else DROPOUT)
        start_from_news(student, self.work / files.PIECES, self.terms)
        student.to(self.device)

        def checkpoint(*_: int) -> None:
            torch.save(plain_weights(student), self.work / WEIGHTS)

        if lessons:
            reader = Reader(features, self.numbers, self.device, 0.02, CASINGS)
            teaching.distil(student, lessons, reader, recipe.student_steps, self.rng, checkpoint)
        else:
            plan = Plan(recipe.student_steps, recipe.labelled_batch_words, rate=1.3e-3)
            study(student, self.labels, features, self.examples, self.terms, plan, self.rng, checkpoint)
        return student

    def finish(self, student: RecordStudent, folder: Path) -> None:
        ship(student, self.labels, self.work / files.PIECES, self.examples, folder)
        for each in score(RecordTagger(folder), passages_in(self.work / HELD_OUT)):
            if each.label == ALL:
                log.info(
                    "held-out %s: P %.3f, R %.3f, F1 %.3f", each.stage, each.precision or 0, each.recall or 0, each.f1
                )


def fit(work: Path, recipe: Recipe, folder: Path) -> None:
    course = Course(work, recipe)
    lessons = course.lessons_of(course.trained_teachers()) if recipe.teachers else []
    course.finish(course.trained_student(lessons), folder)
