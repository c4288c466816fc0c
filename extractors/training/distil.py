"""Trains the student, on the labels themselves or on a teacher's answers."""

import logging
from collections.abc import Callable, Iterable

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import parametrize

from sequela.extractors.tagger.features import PIECES_PER_WORD, WordFeatures, shape
from sequela.extractors.training.batches import Batch, WordNumbers
from sequela.extractors.training.lessons import HINT_WIDTH, Lesson
from sequela.extractors.training.muon import Muon
from sequela.extractors.training.objective import Scores, loss
from sequela.extractors.training.student import WIDTH, Student
from sequela.extractors.training.teacher import mixed_precision

log = logging.getLogger(__name__)

RATE = 2.5e-3
HINT_WEIGHT = 1.5
CHECKPOINTS = 8

_SMALL_WORDS = {"a", "an", "the", "and", "or", "but", "of", "in", "on", "at", "to", "for", "by", "as", "with", "from"}


def _capitalized(word: str) -> str:
    return word[0].upper() + word[1:]


# Each way of casing a sentence, with the share of sentences that the student meets so.
_CASINGS: dict[Callable[[str], str], float] = {
    str: 0.80,
    str.upper: 0.07,
    _capitalized: 0.04,
    lambda word: word if word in _SMALL_WORDS else _capitalized(word): 0.06,
    str.lower: 0.03,
}


class Reader:
    """Turns word numbers into the student's input."""

    def __init__(self, features: WordFeatures, numbers: WordNumbers, device: torch.device, forgetting: float) -> None:
        self._forgetting = forgetting
        self._unknown = torch.tensor([features.unknown_row, *[0] * (PIECES_PER_WORD - 1)], device=device)
        words = ["?", *list(numbers)[1:]]
        self._table = torch.tensor([features(word) for word in words], device=device)
        shapes = [[shape(casing(word)) for word in words] for casing in _CASINGS]
        self._shapes = features.first_shape_row + torch.tensor(shapes, device=device)
        self._shares = torch.tensor(list(_CASINGS.values()), device=device)

    def as_written(self, words: Tensor) -> Tensor:
        return self._table[words]

    def noisy(self, words: Tensor) -> Tensor:
        """Some sentences in another case, and some words known only by their ending and shape."""
        features = self._table[words]
        forgotten = torch.rand(*words.shape, 1, device=words.device) < self._forgetting
        features[..., :PIECES_PER_WORD] = torch.where(forgotten, self._unknown, features[..., :PIECES_PER_WORD])
        features[..., -1] = self._shapes[self._shares.multinomial(len(words), replacement=True)[:, None], words]
        return features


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
    student.to(device).train()
    hint = nn.Linear(WIDTH, HINT_WIDTH).to(device)
    parameters = [*student.parameters(), *hint.parameters()]
    matrices = [module.weight for module in student.blocks.modules() if isinstance(module, nn.Linear)]
    muon = Muon(matrices)
    others = [each for each in parameters if all(each is not matrix for matrix in matrices)]
    adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    saved = 0
    for step, (done, lesson) in enumerate(lessons, 1):
        rate = adam.param_groups[0]["lr"] = RATE * min(step / 200, 1, (1 - done) / 0.7 + 0.005)
        batch = lesson.batch
        padding = batch.words == 0
        with mixed_precision(device):
            vectors = student(reader.noisy(batch.words), padding)
            error = loss(scores(student, vectors, batch), batch)
            if lesson.hints is not None:
                missed = ((hint(vectors).float() - lesson.hints).square().mean(-1) * ~padding).mean()
                # The teacher's vectors speed up early learning; later the weights are better spent on its answers.
                error = error + HINT_WEIGHT * (1 - 0.8 * done) * missed
        error.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(parameters, 1.0)
        muon.step(rate)
        adam.step()
        for parameter in parameters:
            parameter.grad = None
        if int(done * CHECKPOINTS) > saved:
            saved = int(done * CHECKPOINTS)
            log.info("student: step %d, loss %.3f", step, error.item())
            checkpoint()


def plain_weights(student: Student) -> dict[str, Tensor]:
    """As a fresh Student loads them, in half precision."""
    weights = {name: value for name, value in student.state_dict().items() if not name.startswith("features.")}
    weights["features.weight"] = student.features.weight
    return {name: value.detach().half().cpu() for name, value in weights.items()}
