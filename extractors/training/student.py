"""The network that ships: six narrow layers under the shared heads."""

import torch
from torch import Tensor, nn

from sequela.extractors.tagger.labels import Labels
from sequela.extractors.training.heads import Block, Heads, normalized

WIDTH = 192
LAYERS = 6
ATTENTION_HEADS = 6
PAIR_WIDTH = 96
PAIR_HEADS = 2
OPENING_WORDS = 4  # A capital means less on the first word, so the first few positions are told apart.


class Encoder(nn.Module):
    """What the networks of all domains have under their heads."""

    def __init__(self, feature_rows: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.features: nn.Module = nn.Embedding(feature_rows, WIDTH, padding_idx=0)
        self.opening = nn.Embedding(OPENING_WORDS, WIDTH)
        self.blocks = nn.ModuleList(Block(WIDTH, ATTENTION_HEADS, dropout) for _ in range(LAYERS))
        nn.init.zeros_(self.opening.weight)

    def forward(self, features: Tensor, padding: Tensor | None) -> Tensor:
        """One vector a word, from its rows of features."""
        positions = torch.arange(features.shape[1], device=features.device).clamp(max=OPENING_WORDS - 1)
        words = normalized(self.features(features).sum(2) + self.opening(positions))
        for block in self.blocks:
            words = block(words, padding)
        return normalized(words)


class Student(Encoder):
    def __init__(self, labels: Labels, feature_rows: int, dropout: float = 0.0) -> None:
        super().__init__(feature_rows, dropout)
        self.heads = Heads(labels, WIDTH, PAIR_WIDTH, PAIR_HEADS, dropout)
