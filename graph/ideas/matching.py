"""Finds where words and phrases stand in the texts, and which ideas are only pieces of one expression."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sequela.graph.ideas.forms import folded
from sequela.graph.ideas.records import Integers
from sequela.graph.words import Tokens, count_matrix, tokenise

Words = tuple[str, ...]

_SPELLINGS_TO_COMPARE = 200


class Places(NamedTuple):
    """Positions in the stream of tokens; ends are exclusive."""

    starts: Integers
    ends: Integers


class Concordance:
    """The texts with each word in the form that `form` gives it."""

    def __init__(self, written: Tokens, form: Callable[[str], str]) -> None:
        self.written = written
        self.form = form
        self.tokens = folded(written, form)
        self.texts = written.texts()
        self._numbers = {word: number for number, word in enumerate(self.tokens.words)}

    def words_of(self, term: str) -> Words:
        """A star stays on the end of its word, where it stands for any ending."""
        tokens = tokenise([term])
        written = [tokens.words[number] for number in tokens.stream[:-1]]
        return tuple(
            word + "*" if following == "*" else self.form(word)
            for word, following in zip(written, [*written[1:], ""], strict=False)
            if word != "*"
        )

    def find(self, terms: Iterable[Words]) -> Places:
        found = [(self._starts(words), len(words)) for words in terms]
        return Places(np.concatenate([at for at, _ in found]), np.concatenate([at + size for at, size in found]))

    def documents(self, places: Places) -> Integers:
        return np.unique(self.texts[places.starts])

    def spelling(self, words: Words) -> str:
        """How the texts mostly write them: "human rights" for human and right."""
        starts = self._starts(words)
        sample = starts[:: len(starts) // _SPELLINGS_TO_COMPARE + 1]
        spellings = Counter(map(tuple, self.written.stream[sample[:, None] + np.arange(len(words))].tolist()))
        return " ".join(self.written.words[number] for number in spellings.most_common(1)[0][0])

    def _starts(self, words: Words) -> Integers:
        order, bounds = self._index
        stream = self.tokens.stream
        first, *rest = map(self._choices, words)
        starts = np.concatenate([order[:0], *(order[bounds[number] : bounds[number + 1]] for number in first)])
        starts = starts[starts + len(words) < self.tokens.starts[self.texts[starts] + 1]]
        for offset, choices in enumerate(rest, 1):
            starts = starts[np.isin(stream[starts + offset], choices)]
        return np.asarray(starts)

    def _choices(self, word: str) -> list[int]:
        if not word.endswith("*"):
            return [self._numbers[word]] if word in self._numbers else []
        words, beginning = self._alphabetical, word[:-1]
        begun = words[bisect_left(words, beginning) : bisect_left(words, beginning + "\U0010ffff")]
        return sorted({self._numbers[self.form(each)] for each in begun})

    @cached_property
    def _alphabetical(self) -> list[str]:
        return sorted(self.written.words)

    @cached_property
    def _index(self) -> tuple[Integers, Integers]:
        stream = self.tokens.stream
        counts = np.bincount(stream, minlength=len(self.tokens.words))
        return np.argsort(stream, kind="stable"), np.concatenate([[0], np.cumsum(counts)])


def parts_of(words: Words) -> set[Words]:
    """Every unbroken run of them, the whole included."""
    return {words[start:end] for end in range(len(words) + 1) for start in range(end)}


def documents_joined(places: Sequence[Places], texts: Integers, *, or_adjacent: bool) -> Integers:
    """For each two ideas, in how many documents they overlap, as "named entity" and "entity recognition" do."""
    size = len(places)
    ideas = np.repeat(np.arange(size), [len(each.starts) for each in places])
    starts, ends = (np.concatenate(side) for side in zip(*places, strict=True))
    order = np.argsort(starts, kind="stable")
    ideas, starts, ends = ideas[order], starts[order], ends[order] + or_adjacent
    keys, earlier, step = [ideas[:0]], np.arange(len(starts)), 0
    while len(earlier):
        step += 1
        earlier = earlier[earlier + step < len(starts)]
        earlier = earlier[starts[earlier + step] < ends[earlier]]
        one, other = np.sort([ideas[earlier], ideas[earlier + step]], axis=0)
        keys.append((texts[starts[earlier]].astype(np.int64) * size + one) * size + other)
    first, second = np.divmod(np.unique(np.concatenate(keys)) % size**2, size)
    counts = count_matrix(first, second, (size, size)).toarray()
    return np.asarray(counts + counts.T)
