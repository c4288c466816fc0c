"""Distillation: large public encoders learn from the labels, and the student from their answers on far more text."""

import logging
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize

from sequela.extractors.archaeology.tagging import LEAST_BELIEF
from sequela.extractors.tagger.labels import RecordLabels
from sequela.extractors.tagger.running import WINDOW
from sequela.extractors.training.batches import in_epochs
from sequela.extractors.training.distil import Hint
from sequela.extractors.training.lessons import Sentences, with_hints
from sequela.extractors.training.optimising import mixed_precision, optimise
from sequela.extractors.training.reader import Reader
from sequela.extractors.training.records.examples import Batch, Example, labelled_batch, loss, real_spans
from sequela.extractors.training.records.network import RecordHeads, RecordStudent, Scores
from sequela.extractors.training.records.studying import VARIED_SHARE
from sequela.extractors.training.records.variation import Variation
from sequela.extractors.training.teacher import Pieces, PublicEncoder, fine_tune

log = logging.getLogger(__name__)

LOWER_CASE_SHARE = 0.04
# How many times each kind of unlabelled text is met, for every fifty times that a labelled sentence is.
REPEATS = {
    "ogham": 10,
    "hillforts-atlas": 20,
    "welsh-her-events": 20,
    "bronze-age-index": 4,
    "pas-bronze-age": 1,
    "notes": 2,
}
_JOINTS = frozenset(", ; . ( and at by during for from in of on to was were which with".split())  # noqa: SIM905


class RecordTeacher(PublicEncoder):
    heads: RecordHeads

    def __init__(self, name: str, labels: RecordLabels, pieces: Pieces) -> None:
        super().__init__(name, pieces)
        self.heads = RecordHeads(labels, self.encoder.config.hidden_size, span_width=256, pair_width=384, dropout=0.1)


class Lesson(NamedTuple):
    batch: Batch
    hints: Tensor


def train_teacher(
    teacher: RecordTeacher,
    labels: RecordLabels,
    stream: Iterator[list[Example]],
    steps: int,
    rate: float,
    rng: random.Random,
) -> None:
    device = teacher.pieces.table.device

    def cased(example: Example) -> Example:
        is_lower = rng.random() < LOWER_CASE_SHARE
        return example._replace(words=[word.lower() for word in example.words]) if is_lower else example

    def error(batch: Batch) -> Tensor:
        with mixed_precision(device):
            scores = teacher.heads(teacher.drop(teacher.read(batch.words)[0]), batch.words == 0, *batch[1:3])
        return loss(scores, batch)

    # All at once, so that the table of pieces is extended only once.
    batches = [
        labelled_batch(list(map(cased, some)), labels, teacher.pieces.numbers, device) for some in islice(stream, steps)
    ]
    fine_tune(teacher, map(error, batches), steps, rate)


def to_label(
    examples: Sequence[Example], variation: Variation, texts: Mapping[str, Sentences], times: float, rng: random.Random
) -> Sentences:
    """The labelled sentences `times` over with other entities, half of them crossed; and the unlabelled text."""
    varied = [
        variation.varied(each, rng.uniform(0.1, 2 * VARIED_SHARE)).words
        for each in rng.choices(examples, k=int(times * len(examples)))
    ]
    half = len(varied) // 2
    sentences = [example.words for example in examples] + varied[:half] + _crossed(varied[half:], rng)
    for kind, lines in texts.items():
        sentences += rng.choices(lines, k=int(REPEATS[kind] * times / 50 * len(lines)))
    return [words[:WINDOW] for words in sentences]


def _crossed(sentences: Sentences, rng: random.Random) -> Sentences:
    """The start of one sentence and the end of another, joined at a small word that both have."""
    cuts = defaultdict(list)
    for words in sentences:
        if joints := [at for at in range(1, len(words) - 1) if words[at] in _JOINTS]:
            at = rng.choice(joints)
            cuts[words[at]].append((words[:at], words[at:]))
    return [start + rng.choice(halves)[1] for halves in cuts.values() for start, _ in halves]


@torch.no_grad()
def taught(teachers: Sequence[RecordTeacher], batches: Sequence[Tensor], rng: random.Random) -> Iterator[Lesson]:
    """The teachers' mean answers, with the first one's hints."""
    heads = teachers[0].heads

    def mean(logits: Sequence[Tensor]) -> Tensor:
        return torch.stack([each.float().softmax(-1) for each in logits]).mean(0).half()

    for words, first, hints in with_hints(teachers[0], batches, rng):
        padding = words == 0
        with mixed_precision(words.device):
            read = list(zip(teachers, [first, *(teacher.read(words)[0] for teacher in teachers[1:])], strict=True))
            spans = mean([teacher.heads.spans(vectors) for teacher, vectors in read])
            spans *= real_spans(words, len(heads.lengths))[..., None]
            is_trigger = spans[..., heads.first_kind :].sum((2, 3)) > 3 * LEAST_BELIEF
            is_trigger[0, 0] = True
            sentence, word = is_trigger.nonzero().unbind(1)
            links = [teacher.heads.links(vectors, padding, sentence, word) for teacher, vectors in read]
        status, slots = map(mean, zip(*links, strict=True))
        yield Lesson(Batch(words, sentence, word, Scores(spans, status, slots * ~padding[sentence, :, None])), hints)


class _AroundStart(nn.Module):
    """A row is a learned view of its first value plus a part of its own, so rare pieces move with common ones."""

    def __init__(self, start: Tensor) -> None:
        super().__init__()
        self.start = nn.Buffer(start.detach().clone())
        self.view = nn.Parameter(torch.zeros(start.shape[1], start.shape[1], device=start.device))

    def forward(self, own: Tensor) -> Tensor:
        return self.start + (self.start @ self.view).float() / 4 + 4 * own


def distil(
    student: RecordStudent,
    lessons: Sequence[Lesson],
    reader: Reader,
    steps: int,
    rng: random.Random,
    checkpoint: Callable[[], None],
) -> None:
    device = lessons[0].hints.device
    assert isinstance(student.features, nn.Embedding)
    around = _AroundStart(student.features.weight)
    nn.init.zeros_(student.features.weight)
    parametrize.register_parametrization(student.features, "weight", around)
    hint = Hint().to(device)

    def errors() -> Iterator[tuple[float, Tensor]]:
        for step, (batch, hints) in enumerate(in_epochs(lessons, steps, rng), 1):
            padding = batch.words == 0
            with mixed_precision(device):
                vectors = student(reader.noisy(batch.words), padding)
                error = loss(student.heads(vectors, padding, batch.sentence, batch.word), batch)
                error = error + hint.error(vectors, hints, padding, step / steps) / 2
            yield step / steps, error

    optimise(student, errors(), lambda _: checkpoint(), more=hint.parameters())
    parametrize.remove_parametrizations(student.features, "weight")
