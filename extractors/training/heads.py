"""The heads that teacher and student share: from one vector a word to every score."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from sequela.extractors.tagger.labels import Labels

REACH = 32  # Words further apart than this look equally far.
ARC_WIDTH = 64
CAUSE_WIDTH = 32
MASKED = -1e4


class WordScores(NamedTuple):
    """Logits or, as targets, probabilities. The first two axes are sentence and word."""

    tags: Tensor
    relations: Tensor
    entities: Tensor
    heads: Tensor
    """Last axis: the word that it depends on."""
    verb: Tensor
    noun: Tensor
    """The word is a main verb; it is a noun or adjective that names an event."""
    signal: Tensor
    """The word signals a causal link."""
    causes: Tensor
    """This word is in the effect of a link, and the word on the last axis in its cause."""
    causal: Tensor
    """One a sentence: it states a causal link."""


class PredicateScores(NamedTuple):
    """The first axis is the predicate; from `arguments` on, the second is the word."""

    classes: Tensor
    status: Tensor
    arguments: Tensor
    begins: Tensor
    """The word is the first of its argument, which parts two neighbours with one label."""
    source: Tensor
    links: Tensor
    """The kind of causal link from the word to the predicate."""
    link_signal: Tensor


def distances(origins: Tensor, length: int) -> Tensor:
    """From each origin to each word, as a row number of a table of 2 * REACH + 1."""
    return (torch.arange(length, device=origins.device) - origins[:, None]).clamp(-REACH, REACH) + REACH


def normalized(vectors: Tensor) -> Tensor:
    """Layer norm with no learned scale: its output has a known range, which suits fixed quantisation."""
    return functional.layer_norm(vectors, vectors.shape[-1:])


class Block(nn.Module):
    """A pre-norm transformer layer that knows positions only by distance, so no sentence is too long for it."""

    def __init__(self, width: int, heads: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key, self.value = (nn.Linear(width, width) for _ in range(3))
        self.mix = nn.Linear(width, width)
        self.expand = nn.Linear(width, 2 * width)
        self.shrink = nn.Linear(2 * width, width)
        self.drop = nn.Dropout(dropout)
        # Heads start out looking one word left or right, from sharply to hardly at all.
        offsets = torch.arange(-REACH, REACH + 1.0)[:, None] - torch.tensor([-1.0, 1.0]).repeat(heads // 2)
        self.nearness = nn.Parameter(-offsets.abs() * torch.logspace(0.2, -1.7, heads // 2).repeat_interleave(2))

    def forward(self, words: Tensor, padding: Tensor | None) -> Tensor:
        count, length, width = words.shape
        given = normalized(words)
        query, key, value = (
            part(given).view(count, length, self.heads, width // self.heads).transpose(1, 2)
            for part in (self.query, self.key, self.value)
        )
        bias = functional.embedding(distances(torch.arange(length, device=words.device), length), self.nearness)
        scores = query @ key.transpose(2, 3) * (width // self.heads) ** -0.5 + bias.permute(2, 0, 1)
        if padding is not None:
            scores = scores.masked_fill(padding[:, None, None, :], MASKED)
        read = (scores.softmax(-1) @ value).transpose(1, 2).reshape(count, length, width)
        words = words + self.drop(self.mix(read))
        changed: Tensor = words + self.drop(self.shrink(self.expand(normalized(words)).relu()))
        return changed


class Rereading(nn.Module):
    """Each predicate has its sentence read again by one narrow layer, so that an argument's words agree."""

    def __init__(self, width: int, pair_width: int, pair_heads: int, dropout: float) -> None:
        super().__init__()
        self.filler = nn.Linear(width, pair_width)
        self.distance = nn.Embedding(2 * REACH + 1, pair_width)
        self.reread = Block(pair_width, pair_heads, dropout)
        nn.init.normal_(self.distance.weight, std=0.3)

    def pairs(
        self, vectors: Tensor, padding: Tensor | None, sentence: Tensor, word: Tensor, gate: Tensor, shift: Tensor
    ) -> Tensor:
        """A vector for each predicate and word. `gate` and `shift` come from the predicate's own vector."""
        fillers = self.filler(vectors).index_select(0, sentence)
        pairs = fillers * (gate + 1)[:, None] + shift[:, None] + self.distance(distances(word, vectors.shape[1]))
        reread: Tensor = self.reread(pairs, None if padding is None else padding[sentence])
        return reread


def at_predicates(vectors: Tensor, sentence: Tensor, word: Tensor) -> Tensor:
    _, length, width = vectors.shape
    return vectors.reshape(-1, width).index_select(0, sentence * length + word)


class Heads(Rereading):
    """A new task is one more slice of `word`, `predicate` or `pair`."""

    def __init__(self, labels: Labels, width: int, pair_width: int, pair_heads: int, dropout: float = 0.0) -> None:
        super().__init__(width, pair_width, pair_heads, dropout)
        self.word_sizes = [len(labels.tags), len(labels.relations), len(labels.entities), 1, 1, 1, 1]
        self.word_sizes += [ARC_WIDTH, ARC_WIDTH, CAUSE_WIDTH, CAUSE_WIDTH]
        self.word = nn.Linear(width, sum(self.word_sizes))
        self.arc_nearness = nn.Embedding(2 * REACH + 1, 1)
        self.predicate_sizes = [len(labels.classes), len(labels.statuses), pair_width, pair_width]
        self.predicate = nn.Linear(width, sum(self.predicate_sizes))
        self.pair_sizes = [len(labels.arguments), 1, 1, len(labels.links), 1]
        self.pair = nn.Linear(pair_width, sum(self.pair_sizes))
        nn.init.zeros_(self.arc_nearness.weight)

    def words(self, vectors: Tensor, padding: Tensor | None) -> WordScores:
        length = vectors.shape[1]
        scores = self.word(vectors).split(self.word_sizes, -1)
        tags, relations, entities, verb, noun, signal, causal, child, parent, effect, cause = scores
        apart = distances(torch.arange(length, device=vectors.device), length)
        heads = child @ parent.transpose(1, 2) / 4 + self.arc_nearness(apart).squeeze(-1)
        if padding is not None:
            heads = heads.masked_fill(padding[:, None, :], MASKED)
            causal = causal.masked_fill(padding[:, :, None], MASKED)
        causes = effect @ cause.transpose(1, 2) / 4
        return WordScores(
            tags,
            relations,
            entities,
            heads,
            verb.squeeze(-1),
            noun.squeeze(-1),
            signal.squeeze(-1),
            causes,
            causal.amax((1, 2)),
        )

    def predicates(self, vectors: Tensor, padding: Tensor | None, sentence: Tensor, word: Tensor) -> PredicateScores:
        own = self.predicate(at_predicates(vectors, sentence, word))
        classes, status, gate, shift = own.split(self.predicate_sizes, -1)
        pairs = self.pairs(vectors, padding, sentence, word, gate, shift)
        arguments, begins, source, links, signal = self.pair(normalized(pairs)).split(self.pair_sizes, -1)
        return PredicateScores(
            classes, status, arguments, begins.squeeze(-1), source.squeeze(-1), links, signal.squeeze(-1)
        )
