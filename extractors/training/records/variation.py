"""New labelled sentences from old ones, so that the network learns from context and not the names by heart."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sequela.extractors.tagger.record_words import LINE_BREAK, plain_words
from sequela.extractors.training.records.examples import Example, WordEvent, WordMark, in_batches

RARE = 3
"""A capitalised word of an entity is taken for a name if no more sentences than this have it."""
_ADDRESSED = ("ADDRESS", "DATE")  # Their digits may be any. A period's and a name's mean something.


class Phrase(NamedTuple):
    words: tuple[str, ...]
    inner: tuple[WordMark, ...] = ()


def _is_plural(words: Sequence[str]) -> bool:
    return words[-1].islower() and words[-1].endswith("s") and not words[-1].endswith(("ss", "us"))


def plural(word: str) -> str:
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")


def _outermost(example: Example) -> Iterator[tuple[WordMark, list[WordMark]]]:
    """Each with the entities inside it."""
    groups: list[tuple[WordMark, list[WordMark]]] = []
    for mark in example.entities:
        if groups and mark.start < groups[-1][0].end:
            groups[-1][1].append(mark)
        else:
            groups.append((mark, []))
    return ((outer, inner) for outer, inner in groups if all(mark.end <= outer.end for mark in inner))


class Variation:
    """Puts another entity of the same label in an entity's place: one from the examples, or one of the `terms`.

    `terms` are by label. Those of a thesaurus thus become weak labels, each in a context where such a term can stand.
    Under a kind of event and a word class ("FIND verb"), they are triggers that can stand for each other.
    """

    def __init__(self, examples: Sequence[Example], terms: Mapping[str, Sequence[str]], rng: random.Random) -> None:
        self._rng = rng
        seen: dict[tuple[str, bool], dict[Phrase, None]] = defaultdict(dict)
        for example in examples:
            for (start, end, label), inner in _outermost(example):
                shifted = tuple(WordMark(a - start, b - start, name) for a, b, name in inner)
                words = example.words[start:end]
                seen[label, _is_plural(words)][Phrase(tuple(words), shifted)] = None
        self._seen = {key: list(phrases) for key, phrases in seen.items()}
        self._terms = {label: [plain_words(term).texts for term in each] for label, each in terms.items() if each}
        self._triggers = {
            (key.split()[0], *trigger): [other for other in triggers if len(other) == len(trigger)]
            for key, triggers in self._terms.items()
            if " " in key
            for trigger in triggers
        }
        counts = Counter(word.lower() for example in examples for word in set(example.words))
        self._common = {word for word, count in counts.items() if count > RARE}
        named = [phrase.words for phrases in self._seen.values() for phrase in phrases] + self._terms.get("PLACE", [])
        self._names = sorted({word for words in named for word in words if self._is_name(word)})

    def _is_name(self, word: str) -> bool:
        return len(word) > 3 and word.istitle() and word.isalpha() and word.lower() not in self._common

    def name(self) -> str:
        """A known name, or the start of one and the end of another, since most farms and people are in no list."""
        rng = self._rng
        one, other = rng.choices(self._names, k=2)
        chance = rng.random()
        if chance < 0.4:
            return one[: rng.randint(2, 3)] + other[-rng.randint(1, 3) :]
        return one if chance < 0.7 else one[: (len(one) + 1) // 2] + other[len(other) // 2 :]

    def _renamed(self, word: str, label: str) -> str:
        rng = self._rng
        if label in _ADDRESSED and word.isascii() and word.isdigit() and len(word) > 2:
            kept = 2 if label == "DATE" else 0
            return word[:kept] + "".join(rng.choices("0123456789", k=len(word) - kept))
        if (
            label not in ("SITETYPE", "ARTEFACT", "PERIOD", "DATE", "ROLE")
            and self._is_name(word)
            and rng.random() < 0.6
        ):
            return self.name()
        return word

    def _other(self, label: str, old: Sequence[str]) -> Phrase:
        rng, is_plural = self._rng, _is_plural(old)
        if label in self._terms and rng.random() < 0.5:
            *first, last = rng.choice(self._terms[label])
            if label == "PLACE":
                return Phrase((*first, self.name() if self._is_name(last) and rng.random() < 0.7 else last))
            return Phrase((*first, plural(last) if is_plural and not _is_plural([last]) else last))
        words, inner = rng.choice(self._seen.get((label, is_plural)) or [Phrase(tuple(old))])
        return Phrase(tuple(self._renamed(word, label) for word in words), inner)

    def _with_other_triggers(self, example: Example, share: float) -> list[str]:
        words = list(example.words)
        for (start, end, kind), _, _ in example.events:
            others = self._triggers.get((kind, *map(str.lower, words[start:end])))
            if others and self._rng.random() < share:
                first, *rest = self._rng.choice(others)
                words[start:end] = first.capitalize() if words[start].istitle() else first, *rest
        return words

    def varied(self, example: Example, share: float) -> Example:
        """`share` of its entities and triggers are replaced. It may lose its last full stop, or its line breaks."""
        rng, old = self._rng, self._with_other_triggers(example, share)
        groups = list(_outermost(example))
        if sum(1 + len(inner) for _, inner in groups) < len(example.entities):  # Some entities cross.
            return example
        fixed = {at for event in example.events for at in range(*event.trigger[:2])}
        linked = {link[:2] for event in example.events for link in event.links}
        words: list[str] = []
        moved: list[int] = []  # Where each old word now is.
        entities: list[WordMark] = []
        for (start, end, label), inner in groups:
            between = old[len(moved) : start]
            moved += range(len(words), len(words) + len(between))
            words += between
            is_free = fixed.isdisjoint(range(start, end)) and linked.isdisjoint(each[:2] for each in inner)
            if is_free and rng.random() < share:
                new = self._other(label, old[start:end])
                phrase = list(new.words)
                if start == 0 and old[0].istitle() and phrase[0].islower():
                    phrase[0] = phrase[0].capitalize()
                inside = [WordMark(a + len(words), b + len(words), name) for a, b, name in new.inner]
            else:
                phrase, shift = old[start:end], len(words) - start
                inside = [WordMark(a + shift, b + shift, name) for a, b, name in inner]
            entities += [WordMark(len(words), len(words) + len(phrase), label), *inside]
            moved += range(len(words), len(words) + end - start)
            words += phrase
        rest = old[len(moved) :]
        moved += range(len(words), len(words) + len(rest) + 1)
        return self._respaced(Example(words + rest, entities, [_moved(event, moved) for event in example.events]))

    def _respaced(self, example: Example) -> Example:
        words, chance = example.words, self._rng.random()
        if chance < 0.12 and len(words) > 1 and words[-1] == ".":
            return example.part(0, len(words) - 1)
        if chance > 0.9 and LINE_BREAK in words:
            return example._replace(words=["," if word == LINE_BREAK else word for word in words])
        return example

    def stream(self, examples: Sequence[Example], share: float, batch_words: int) -> Iterator[list[Example]]:
        """Batches without end. In each pass, half of the sentences are varied."""
        rng = self._rng
        while True:
            shown = [self.varied(example, share) if rng.random() < 0.5 else example for example in examples]
            yield from in_batches(shown, batch_words, rng)


def _moved(event: WordEvent, moved: Sequence[int]) -> WordEvent:
    trigger, *links = (WordMark(moved[start], moved[end], label) for start, end, label in [event.trigger, *event.links])
    return WordEvent(trigger, event.status, links)
