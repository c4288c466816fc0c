"""The student's input, with the noise that it learns to read through."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from sequela.extractors.tagger.features import PIECES_PER_WORD, WordFeatures, shape
from sequela.extractors.training.batches import WordNumbers

_SMALL_WORDS = {"a", "an", "the", "and", "or", "but", "of", "in", "on", "at", "to", "for", "by", "as", "with", "from"}


def _capitalized(word: str) -> str:
    return word[0].upper() + word[1:]


_CASINGS: tuple[Callable[[str], str], ...] = (
    str,
    str.upper,
    _capitalized,
    lambda word: word if word in _SMALL_WORDS else _capitalized(word),
    str.lower,
)
NEWS_CASINGS = (0.80, 0.07, 0.04, 0.06, 0.03)
"""The shares of sentences met as written, in capitals, in two kinds of title case, and in lower case."""


class Reader:
    """Turns word numbers into the student's input."""

    def __init__(
        self,
        features: WordFeatures,
        numbers: WordNumbers,
        device: torch.device,
        forgetting: float,
        casings: Sequence[float] = NEWS_CASINGS,
    ) -> None:
        self._forgetting = forgetting
        self._unknown = torch.tensor([features.unknown_row, *[0] * (PIECES_PER_WORD - 1)], device=device)
        self._features, self._numbers = features, numbers
        self._table = torch.tensor([features("?")], device=device)
        self._shapes = self._table[:, -1].repeat(len(_CASINGS), 1)
        self._shares = torch.tensor(casings, device=device)

    def _catch_up(self) -> None:
        words, device = list(self._numbers)[len(self._table) :], self._table.device
        shapes = torch.tensor([[shape(casing(word)) for word in words] for casing in _CASINGS], device=device)
        self._shapes = torch.cat([self._shapes, self._features.first_shape_row + shapes], 1)
        self._table = torch.cat([self._table, torch.tensor([self._features(word) for word in words], device=device)])

    def as_written(self, words: Tensor) -> Tensor:
        if len(self._numbers) > len(self._table):
            self._catch_up()
        return self._table[words]

    def noisy(self, words: Tensor) -> Tensor:
        """Some sentences in another case, and some words known only by their ending and shape."""
        features = self.as_written(words)
        forgotten = torch.rand(*words.shape, 1, device=words.device) < self._forgetting
        features[..., :PIECES_PER_WORD] = torch.where(forgotten, self._unknown, features[..., :PIECES_PER_WORD])
        features[..., -1] = self._shapes[self._shares.multinomial(len(words), replacement=True)[:, None], words]
        return features
