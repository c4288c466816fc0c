"""The teacher: a large public encoder under the shared heads, fine-tuned on every labelled corpus at once."""

import logging
import random
from collections.abc import Iterable, Mapping, Sequence

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup

from sequela.extractors.tagger.features import plain
from sequela.extractors.tagger.labels import Labels
from sequela.extractors.training.batches import Batch, WordNumbers, in_epochs
from sequela.extractors.training.heads import Heads
from sequela.extractors.training.objective import Scores, loss
from sequela.extractors.training.optimising import mixed_precision

log = logging.getLogger(__name__)

PIECES_PER_WORD = 4
UNLISTED_CLASS = -6.0
HEADS_RATE = 6e-4
MASK = "<mask>"


class Pieces:
    """Turns word numbers into a public encoder's input, on the device."""

    def __init__(self, name: str, numbers: WordNumbers, device: torch.device) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.numbers = numbers
        self.table = torch.full((1, PIECES_PER_WORD), -1, device=device)

    def _catch_up(self) -> None:
        words = [word if word == MASK else " " + plain(word) for word in list(self.numbers)[len(self.table) :]]
        pieces = [
            ids or [self.tokenizer.unk_token_id] for ids in self.tokenizer(words, add_special_tokens=False)["input_ids"]
        ]
        rows = [(ids + [-1] * PIECES_PER_WORD)[:PIECES_PER_WORD] for ids in pieces]
        self.table = torch.cat([self.table, torch.tensor(rows, device=self.table.device)])

    def __call__(self, words: Tensor) -> tuple[dict[str, Tensor], Tensor]:
        """The encoder's arguments, and where each word's first piece is."""
        if len(self.numbers) > len(self.table):
            self._catch_up()
        pieces = self.table[words].flatten(1)
        real = pieces >= 0
        places = real.cumsum(1)
        last = places[:, -1:] + 1
        ids = torch.full((len(words), int(last.max()) // 4 * 4 + 4), self.tokenizer.pad_token_id, device=words.device)
        ids.scatter_(1, places * real, pieces).scatter_(1, last, self.tokenizer.sep_token_id)
        ids[:, 0] = self.tokenizer.cls_token_id
        attended = torch.arange(ids.shape[1], device=ids.device) <= last
        return {"input_ids": ids, "attention_mask": attended.long()}, places[:, ::PIECES_PER_WORD]


def at_words(states: Tensor, firsts: Tensor) -> Tensor:
    return states.gather(1, firsts[..., None].expand(-1, -1, states.shape[-1]))


class PublicEncoder(nn.Module):
    """What the teachers of all domains have under their heads."""

    heads: nn.Module

    def __init__(self, name: str, pieces: Pieces) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(name, add_pooling_layer=False)
        self.drop = nn.Dropout(0.1)
        self.pieces = pieces

    def read(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """Each word's last vector, and one from two thirds of the way up, where syntax is clearest."""
        inputs, firsts = self.pieces(words)
        layers = self.encoder(**inputs, output_hidden_states=True).hidden_states
        return at_words(layers[-1], firsts), at_words(layers[len(layers) * 2 // 3], firsts)


class Teacher(PublicEncoder):
    heads: Heads

    def __init__(self, name: str, labels: Labels, classes_of_word: Mapping[str, list[str]], pieces: Pieces) -> None:
        super().__init__(name, pieces)
        self.heads = Heads(labels, self.encoder.config.hidden_size, pair_width=384, pair_heads=6, dropout=0.1)
        self._rows = {word: row for row, word in enumerate(classes_of_word, 1)}
        self._row_of_word = torch.zeros(0, dtype=torch.int64)
        priors = torch.zeros(1 + len(classes_of_word), len(labels.classes))
        priors[1:] = UNLISTED_CLASS
        columns = {name: column for column, name in enumerate(labels.classes)}
        listed = [(self._rows[word], columns[name]) for word, names in classes_of_word.items() for name in names]
        priors[tuple(torch.tensor(listed).T)] = 0
        self.priors = nn.Buffer(priors)

    def class_prior(self, words: Tensor) -> Tensor:
        if len(self._row_of_word) < len(self.pieces.numbers):
            rows = [self._rows.get(word.lower(), 0) for word in self.pieces.numbers]
            self._row_of_word = torch.tensor(rows, device=words.device)
        return self.priors[self._row_of_word[words]]

    def forward(self, batch: Batch) -> Scores:
        vectors, padding = self.drop(self.read(batch.words)[0]), batch.words == 0
        found = self.heads.predicates(vectors, padding, batch.sentence, batch.word)
        prior = self.class_prior(batch.words[batch.sentence, batch.word])
        return self.heads.words(vectors, padding), found._replace(classes=found.classes + prior)


def train_teacher(teacher: Teacher, batches: Sequence[Batch], steps: int, rate: float, rng: random.Random) -> None:
    def error(batch: Batch) -> Tensor:
        with mixed_precision(batch.words.device):
            scores = teacher(batch)
        return loss(scores, batch)

    fine_tune(teacher, map(error, in_epochs(batches, steps, rng)), steps, rate)


def fine_tune(teacher: PublicEncoder, errors: Iterable[Tensor], steps: int, rate: float) -> None:
    """Each of the `steps` errors is worked out when it is asked for."""
    groups = [{"params": teacher.encoder.parameters(), "lr": rate}, {"params": teacher.heads.parameters()}]
    optimizer = torch.optim.AdamW(groups, HEADS_RATE, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 20, steps)  # type: ignore[no-untyped-call]
    teacher.train()
    for step, error in enumerate(errors):
        error.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(teacher.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        if step % 500 == 0:
            log.info("teacher: step %d of %d, loss %.3f", step, steps, error.item())
    teacher.eval()
