"""Reads english.tsv, the word tables compiled from WordNet. Each table is parsed when first asked for."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Literal

PATH = Path(__file__).with_name("english.tsv")

TableName = Literal["verbs", "nouns", "irregular-verbs", "irregular-nouns", "related-verbs", "verbs-of-nouns"]


@cache
def table(name: TableName) -> Mapping[str, str]:
    """Each word's entry: a count for `verbs`, nothing for `nouns`, and words joined by spaces for the others."""
    _, _, rest = PATH.read_text(encoding="utf-8").partition(f"\n[{name}]\n")
    rows = (line.partition("\t") for line in rest.partition("\n[")[0].splitlines())
    return {word: entry for word, _, entry in rows}
