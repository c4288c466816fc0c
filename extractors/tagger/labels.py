"""What a network's output numbers mean. Stored beside its weights, so that another model may have others."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

NO_LABEL = "O"


@dataclass(frozen=True)
class _Stored:
    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(**json.loads(path.read_text("utf-8")))

    def write(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), separators=(",", ":")) + "\n", "utf-8")


@dataclass(frozen=True)
class Labels(_Stored):
    """Of a news model."""

    tags: list[str]
    """Penn Treebank word classes."""
    relations: list[str]
    """Universal Dependencies relations."""
    entities: list[str]
    """O, then B- and I- labels."""
    arguments: list[str]
    """O, then PropBank labels."""
    statuses: list[str]
    links: list[str]
    """O, then the kinds of causal link."""
    classes: list[str]
    """Top-level verb classes."""
    roles: dict[str, dict[str, str]]
    """For each class, the VerbNet role that each PropBank label most often had in training."""


@dataclass(frozen=True)
class RecordLabels(_Stored):
    """Of a model that marks nested entities, and links them to events."""

    entities: list[str]
    kinds: list[str]
    """Of event."""
    slots: dict[str, list[str]]
    """Each slot, with the entity labels that may fill it."""
    longest: int
    """The most words in one mark."""

    @property
    def marks(self) -> list[str]:
        """What a span may be. The network's numbers for these, and for slots, start at 1, since 0 is none."""
        return self.entities + self.kinds
