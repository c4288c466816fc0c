"""The record tagger's first weights: the news tagger's layers, and word vectors that know the thesauri."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import torch

from sequela.extractors.tagger import files
from sequela.extractors.tagger.features import PIECES_PER_WORD, WordFeatures
from sequela.extractors.training.export import dequantized
from sequela.extractors.training.records.network import RecordStudent
from sequela.extractors.training.records.variation import plural

Terms = Mapping[str, Sequence[str]]

TYPES = ("SITETYPE", "ARTEFACT")
COMMON_WORDS = 3_000
LISTED_SHIFT = 0.5
"""How far a word's vector is moved for each list that it is in, as a share of a vector's usual length."""


def _word_lists(terms: Terms) -> dict[tuple[str, str], set[str]]:
    """For each label, the words that are a whole term; for types, also those that end one or come earlier in one."""
    lists: dict[tuple[str, str], set[str]] = defaultdict(set)
    for label, each in terms.items():
        for *first, last in (term.lower().replace("-", " ").split() for term in each):
            if label in TYPES:
                lists[label, "last"] |= {last, plural(last)}
                lists[label, "earlier"].update(first)
            if not first:
                lists[label.split()[0], "whole"] |= {last, plural(last)} if label in TYPES else {last}
    return lists


def _pieces(path: Path) -> list[str]:
    return path.read_text("utf-8").removesuffix("\n").split("\n")


def write_pieces(words: Iterable[str], terms: Terms, path: Path) -> None:
    """The news tagger's pieces, and then words that it has to spell out: the thesauri's, and the commonest others."""
    known = _pieces(files.SHIPPED / files.PIECES)
    listed = {word for (label, _), each in _word_lists(terms).items() if label != "PLACE" for word in each}
    taken = {*known, *listed}
    counts = Counter(word.lower() for word in words if word.isascii() and word.isalpha() and len(word) > 3)
    common = [word for word, count in counts.most_common() if count > 2 and word not in taken][:COMMON_WORDS]
    new = [*sorted(word for word in listed.difference(known) if len(word) > 3), *common]
    path.write_text("".join(f"{piece}\n" for piece in [*known, *new]), "utf-8")


def start_from_news(student: RecordStudent, pieces: Path, terms: Terms) -> None:
    """A new piece starts as the sum of those that spelled it, so at first the layers see what they are used to.

    The words of one list are all moved the same way, so what is learned of a few holds for those that no passage has.
    """
    weights = {name: value for name, value in dequantized(files.SHIPPED).state_dict().items() if "heads." not in name}
    features, old = WordFeatures(files.SHIPPED / files.PIECES), weights["features.weight"]
    names, known = _pieces(pieces), features.first_suffix_row
    spelled = torch.tensor([features(word)[:PIECES_PER_WORD] for word in names[known:]], dtype=torch.int64)
    rows = torch.cat([old[:known], old[spelled.view(-1, PIECES_PER_WORD)].sum(1), old[known:]])
    for _, listed in sorted(_word_lists(terms).items()):
        shift = torch.randn(rows.shape[1]) * old[:known].std() * LISTED_SHIFT
        rows[[row for row, name in enumerate(names) if name in listed]] += shift
    student.load_state_dict(weights | {"features.weight": rows}, strict=False)
