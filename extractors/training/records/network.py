"""The record tagger's network: the news tagger's layers under heads for spans and for links."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from sequela.extractors.archaeology.tagging import LEAST_BELIEF, STATUSES
from sequela.extractors.tagger.labels import RecordLabels
from sequela.extractors.training.heads import Block, Rereading, at_predicates, normalized
from sequela.extractors.training.student import WIDTH, Encoder

SPAN_WIDTH = 64
PAIR_WIDTH = 128
PAIR_HEADS = 4
NONE_LOGIT = 4.0  # Nearly all spans are nothing, and nearly all words fill no slot.
INSIDE_SCALE = 0.2


class Scores(NamedTuple):
    """Logits or, as targets, probabilities. A target that nobody gave is a row of zeros."""

    spans: Tensor
    """By sentence, first word, number of further words, and label."""
    status: Tensor
    """By trigger."""
    slots: Tensor
    """By trigger, word and slot."""


class RecordHeads(Rereading):
    def __init__(self, labels: RecordLabels, width: int, span_width: int, pair_width: int, dropout: float) -> None:
        super().__init__(width, pair_width, PAIR_HEADS, dropout)
        self.first_kind = 1 + len(labels.entities)
        self.edges = nn.Linear(width, 3 * span_width)
        self.lengths = nn.Parameter(torch.randn(labels.longest, span_width) * 0.1)
        self.span = nn.Linear(span_width, 1 + len(labels.marks))
        self.trigger_sizes = [pair_width, pair_width]
        self.trigger = nn.Linear(width, sum(self.trigger_sizes))
        self.again = Block(pair_width, PAIR_HEADS, dropout)
        self.status = nn.Linear(pair_width, len(STATUSES))
        self.slot = nn.Linear(pair_width, 1 + len(labels.slots))
        with torch.no_grad():
            self.span.bias[0] = 2 * NONE_LOGIT
            self.slot.bias[0] = self.status.bias[0] = NONE_LOGIT

    def spans(self, vectors: Tensor) -> Tensor:
        """Every span is judged alone, by its first and last words, its length and its words' sum, so spans nest."""
        count, length, _ = vectors.shape
        first, last, inside = self.edges(vectors).float().chunk(3, -1)
        inside = inside * INSIDE_SCALE
        so_far = inside.cumsum(1)
        ends = self.last_words(length, vectors.device).clamp(max=length - 1)
        closing = (last + so_far).index_select(1, ends.flatten()).view(count, length, *self.lengths.shape)
        logits: Tensor = self.span(((first + inside - so_far)[:, :, None] + closing + self.lengths).relu())
        return logits

    def last_words(self, length: int, device: torch.device) -> Tensor:
        return torch.arange(length, device=device)[:, None] + torch.arange(self.lengths.shape[0], device=device)

    def links(self, vectors: Tensor, padding: Tensor | None, sentence: Tensor, word: Tensor) -> tuple[Tensor, Tensor]:
        """The status and the slots of the event whose trigger begins at each `word`."""
        gate, shift = self.trigger(at_predicates(vectors, sentence, word)).split(self.trigger_sizes, -1)
        pairs = self.pairs(vectors, padding, sentence, word, gate, shift)
        pairs = normalized(self.again(pairs, None if padding is None else padding[sentence]))
        own = at_predicates(pairs, torch.arange(word.shape[0], device=word.device), word)
        return self.status(own), self.slot(pairs)

    def forward(self, vectors: Tensor, padding: Tensor, sentence: Tensor, word: Tensor) -> Scores:
        return Scores(self.spans(vectors), *self.links(vectors, padding, sentence, word))


class RecordStudent(Encoder):
    def __init__(self, labels: RecordLabels, feature_rows: int, dropout: float = 0.0) -> None:
        super().__init__(feature_rows, dropout)
        self.heads = RecordHeads(labels, WIDTH, SPAN_WIDTH, PAIR_WIDTH, dropout)


class Answers(nn.Module):
    """What the run-time wants, for a batch of sentences of one length."""

    OUTPUTS = ("spans", "beliefs", "triggers", "status", "slots")

    def __init__(self, student: nn.Module) -> None:
        super().__init__()
        self.student = student

    def forward(self, features: Tensor, asked: Tensor) -> tuple[Tensor, ...]:
        """`asked` is true for the words that are to be read as triggers, however unlikely."""
        heads = self.student.heads
        assert isinstance(heads, RecordHeads)
        count, length = features.shape[:2]
        vectors = self.student(features, None)
        beliefs = heads.spans(vectors).softmax(-1)
        fits = heads.last_words(length, features.device) < length
        places = ((beliefs[..., 0] < 1 - LEAST_BELIEF) & fits).nonzero()
        row, word, more = places.unbind(1)
        likely = beliefs.flatten(0, 2).index_select(0, (row * length + word) * beliefs.shape[2] + more)
        is_trigger = beliefs[..., heads.first_kind :].sum((2, 3)) > 0.99 * LEAST_BELIEF
        # The first word is always read, since ONNX Runtime's kernels refuse an empty batch.
        first = torch.arange(count)[:, None] + torch.arange(length) == 0
        triggers = (is_trigger | asked | first.to(asked.device)).nonzero()
        torch._check(triggers.shape[0] > 0)  # type: ignore[no-untyped-call]
        status, slots = heads.links(vectors, None, *triggers.unbind(1))
        return places, likely[:, 1:], triggers, status.argmax(-1), slots.softmax(-1)[..., 1:]
