"""Labelled sentences. No corpus has every label: None means that nobody said, and the loss passes over it."""

import gzip
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

# Files of the work folder, which carry the prepared data to a machine that has torch but neither spaCy nor the corpora.
TRAINING = "training.json.gz"
HELD_OUT = "held-out.json.gz"
UNLABELLED = "unlabelled.json.gz"
WORD_FACTS = "word-facts.json.gz"

WordRange = tuple[int, int]


@dataclass
class Predicate:
    word: int
    arguments: list[tuple[str, int, int]] | None = None
    classes: list[str] | None = None
    """Any of these is right."""
    status: str | None = None
    """Where this is given, `source` is labelled too."""
    source: WordRange | None = None
    links: list[tuple[str, int]] | None = None
    """The kind of each link to this event, and the word that it comes from."""
    link_signal: list[int] = field(default_factory=list)


@dataclass
class CausalLink:
    cause: WordRange
    effect: WordRange
    signal: list[int]


@dataclass
class Example:
    corpus: str
    words: list[str]
    tags: list[str] | None = None
    heads: list[int] | None = None
    """A root is its own head."""
    relations: list[str] | None = None
    entities: list[str] | None = None
    verbs: list[bool | None] | None = None
    """Whether each word is a main verb."""
    nouns: list[bool | None] | None = None
    """Whether each word is a noun or adjective that names an event."""
    predicates: list[Predicate] = field(default_factory=list)
    causes: list[CausalLink] | None = None


def write_json(path: Path, value: object) -> None:
    path.write_bytes(gzip.compress(json.dumps(value, separators=(",", ":")).encode(), compresslevel=6))


def read_json(path: Path) -> Any:
    return json.loads(gzip.decompress(path.read_bytes()))


def write_examples(path: Path, examples: Iterable[Example]) -> None:
    write_json(path, [asdict(example) for example in examples])


def read_examples(path: Path) -> list[Example]:
    rows = read_json(path)
    for row in rows:
        row["predicates"] = [Predicate(**predicate) for predicate in row["predicates"]]
        row["causes"] = row["causes"] and [CausalLink(**link) for link in row["causes"]]
    return [Example(**row) for row in rows]
