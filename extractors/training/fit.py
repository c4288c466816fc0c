"""From the prepared work folder to the student's weights. This step needs torch and transformers, but not spaCy."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

from sequela.extractors.tagger import files
from sequela.extractors.tagger.features import WordFeatures
from sequela.extractors.tagger.labels import Labels
from sequela.extractors.training import distil, examples, lessons
from sequela.extractors.training.batches import Batch, WordNumbers, by_length, in_epochs, labelled_batch
from sequela.extractors.training.examples import Example
from sequela.extractors.training.objective import Scores, report
from sequela.extractors.training.optimising import mixed_precision, plain_weights, seeded_device
from sequela.extractors.training.reader import Reader
from sequela.extractors.training.student import Student
from sequela.extractors.training.teacher import Pieces, Teacher, train_teacher

log = logging.getLogger(__name__)

WEIGHTS = "student.pt"
REPEATS = {"ewt": 4, "events": 3, "written": 4, "gum": 2, "causes": 2, "links": 3, "classes": 1, "entities": 1}


@dataclass(frozen=True)
class Recipe:
    """By default the student learns from the labels alone, which two cores can manage."""

    teacher: str = "FacebookAI/roberta-base"
    word_pieces: str = "sentence-transformers/all-MiniLM-L6-v2"
    """An uncased BERT model, whose pieces and their vectors the student starts from."""
    teacher_steps: int = 0
    teacher_rate: float = 6e-5
    labelled_batch_words: int = 2_400
    student_steps: int = 8_200
    student_batch_words: int = 24_000
    """Of text that the teacher has labelled."""
    text_share: float = 1.0
    """Of the unlabelled text. The teacher's answers on all of it take about 35 GB."""
    dropout: float = 0.1
    forgetting: float = 0.06
    """The share of words whose pieces are hidden from the student."""
    seed: int = 0


DISTILLING = Recipe(teacher_steps=2_000, labelled_batch_words=4_000, student_steps=24_000, dropout=0, forgetting=0.01)


class Course:
    """One training run's data, on its device."""

    def __init__(self, work: Path, recipe: Recipe) -> None:
        self.work, self.recipe = work, recipe
        self.device, self.rng = seeded_device(recipe.seed)
        self.labels = Labels.read(work / files.LABELS)
        self.numbers = WordNumbers()
        self.word_facts = examples.read_json(work / examples.WORD_FACTS)
        held_out = examples.read_examples(work / examples.HELD_OUT)
        self.held_out = {
            corpus: self._batches([example for example in held_out if example.corpus == corpus]) for corpus in REPEATS
        }

    def _batches(self, labelled: list[Example]) -> list[Batch]:
        groups = by_length(
            labelled, [example.words for example in labelled], self.recipe.labelled_batch_words, self.rng
        )
        return [labelled_batch(group, self.labels, self.numbers, self.device) for group in groups]

    def _report(self, name: str, score: Callable[[Batch], Scores]) -> None:
        with mixed_precision(self.device):
            for corpus, batches in self.held_out.items():
                if batches:
                    log.info("%s on held-out %s: %s", name, corpus, report(score, batches))

    def labelled(self) -> list[Batch]:
        training = examples.read_examples(self.work / examples.TRAINING)
        return self._batches([example for example in training for _ in range(REPEATS[example.corpus])])

    def trained_teacher(self) -> Teacher:
        batches = self.labelled()
        pieces = Pieces(self.recipe.teacher, self.numbers, self.device)
        teacher = Teacher(self.recipe.teacher, self.labels, self.word_facts["classes"], pieces).to(self.device)
        train_teacher(teacher, batches, self.recipe.teacher_steps, self.recipe.teacher_rate, self.rng)
        self._report("teacher", teacher)
        return teacher

    def lessons_of(self, teacher: Teacher) -> list[lessons.Lesson]:
        recipe, rng = self.recipe, self.rng
        texts = {
            kind: [line.split(" ") for line in lines if rng.random() < recipe.text_share]
            for kind, lines in examples.read_json(self.work / examples.UNLABELLED).items()
        }
        texts |= lessons.rewritten(teacher, self.labels, texts["summaries"], self.word_facts["lemmas"], rng)
        log.info("sentences: %s", {kind: len(lines) for kind, lines in texts.items()})
        batches = lessons.varied(texts, recipe.teacher, teacher.pieces, recipe.student_batch_words, rng)
        log.info("%d words to label", sum(words.numel() for words in batches))
        return list(lessons.taught(teacher, batches, rng))

    def timetable(self, taught: list[lessons.Lesson]) -> Iterator[tuple[float, lessons.Lesson]]:
        steps = self.recipe.student_steps
        return ((step / steps, lesson) for step, lesson in enumerate(in_epochs(taught, steps, self.rng), 1))

    def teach(self, taught: list[lessons.Lesson], start: Student | None) -> None:
        """Write the student's weights at each checkpoint."""
        rows = AutoTokenizer.from_pretrained(self.recipe.word_pieces).get_vocab()
        (self.work / files.PIECES).write_text(
            "".join(f"{piece}\n" for piece in sorted(rows, key=rows.__getitem__)), "utf-8"
        )
        features = WordFeatures(self.work / files.PIECES)
        student = Student(self.labels, features.rows, self.recipe.dropout)
        if start is not None:
            student.load_state_dict(start.state_dict())
        else:
            pretrained = AutoModel.from_pretrained(self.recipe.word_pieces).get_input_embeddings().weight
            distil.start_from(student, pretrained.detach())
        reader = Reader(features, self.numbers, self.device, self.recipe.forgetting)

        def score(batch: Batch) -> Scores:
            return distil.scores(student, student(reader.as_written(batch.words), batch.words == 0), batch)

        def checkpoint() -> None:
            torch.save(plain_weights(student), self.work / WEIGHTS)

        distil.distil(student, self.timetable(taught), reader, self.device, checkpoint)
        self._report("student", score)


def fit(work: Path, recipe: Recipe, start: Student | None = None) -> None:
    course = Course(work, recipe)
    if recipe.teacher_steps:
        course.teach(course.lessons_of(course.trained_teacher()), start)
    else:
        course.teach([lessons.Lesson(batch) for batch in course.labelled()], start)
