"""Trains the student, on the labels themselves or on a teacher's answers."""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import parametrize

from sequela.extractors.training.batches import Batch
from sequela.extractors.training.lessons import HINT_WIDTH, Lesson
from sequela.extractors.training.objective import Scores, loss
from sequela.extractors.training.optimising import mixed_precision, optimise
from sequela.extractors.training.reader import Reader
from sequela.extractors.training.student import WIDTH, Student

HINT_WEIGHT = 1.5


class Hint(nn.Linear):
    """Predicts the teacher's word vectors from the student's."""

    def __init__(self) -> None:
        super().__init__(WIDTH, HINT_WIDTH)

    def error(self, vectors: Tensor, hints: Tensor, padding: Tensor, done: float) -> Tensor:
        missed: Tensor = ((self(vectors).float() - hints).square().mean(-1) * ~padding).mean()
        # The teacher's vectors speed up early learning; later the weights are better spent on its answers.
        return HINT_WEIGHT * (1 - 0.8 * done) * missed


class _AroundPretrained(nn.Module):
    """A row is a learned view of a pretrained vector plus a part of its own, so rare pieces move with common ones."""

    def __init__(self, pretrained: Tensor, rows: int) -> None:
        super().__init__()
        vectors = functional.pad(
            functional.normalize(pretrained - pretrained.mean(0)), (0, 0, 0, rows - len(pretrained))
        )
        vectors[0] = 0
        self.vectors = nn.Buffer(vectors)
        self.view = nn.Parameter(torch.randn(vectors.shape[1], WIDTH))

    def forward(self, own: Tensor) -> Tensor:
        return (self.vectors @ self.view).float() + 4 * own


def start_from(student: Student, piece_vectors: Tensor) -> None:
    assert isinstance(student.features, nn.Embedding)
    nn.init.zeros_(student.features.weight)
    parametrize.register_parametrization(
        student.features, "weight", _AroundPretrained(piece_vectors, student.features.num_embeddings)
    )


def scores(student: Student, vectors: Tensor, batch: Batch) -> Scores:
    padding = batch.words == 0
    return student.heads.words(vectors, padding), student.heads.predicates(vectors, padding, batch.sentence, batch.word)


def distil(
    student: Student,
    lessons: Iterable[tuple[float, Lesson]],
    reader: Reader,
    device: torch.device,
    checkpoint: Callable[[], None],
) -> None:
    """Each lesson comes with the share of the course that is done after it."""
    student.to(device)
    hint = Hint().to(device)

    def error(done: float, lesson: Lesson) -> Tensor:
        padding = lesson.batch.words == 0
        with mixed_precision(device):
            vectors = student(reader.noisy(lesson.batch.words), padding)
            missed = loss(scores(student, vectors, lesson.batch), lesson.batch)
            return missed if lesson.hints is None else missed + hint.error(vectors, lesson.hints, padding, done)

    errors = ((done, error(done, lesson)) for done, lesson in lessons)
    optimise(student, errors, lambda _: checkpoint(), more=hint.parameters())
