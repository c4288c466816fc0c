"""From the network's belief in each span to marks that nest but never cross."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple


class Guess(NamedTuple):
    """Words from `start` up to `end`, counted in their text."""

    belief: float
    start: int
    end: int
    label: int


def mostly_same(one: tuple[int, int], other: tuple[int, int]) -> bool:
    """The ranges share at least half of the longer one."""
    shared = min(one[1], other[1]) - max(one[0], other[0])
    return 2 * shared >= max(one[1] - one[0], other[1] - other[0])


def nested(guesses: Iterable[Guess], first_kind: int) -> list[Guess]:
    """The likeliest marks in text order, outer ones first. Labels from `first_kind` on are triggers, which do not nest.

    Doubt about where a mark begins or ends is no doubt that it is there, so it takes over the belief in near misses.
    """
    kept: list[Guess] = []
    covering: dict[int, list[int]] = defaultdict(list)
    for guess in sorted(guesses, reverse=True):
        belief, start, end, label = guess
        for at in sorted({at for word in range(start, end) for at in covering.get(word, ())}):
            other = kept[at]
            inside = other.start <= start and end <= other.end
            around = start <= other.start and other.end <= end
            # Beliefs that add up to well over 1 are not rivals: one body lies inside the name of another.
            if other.label == label and (belief + other.belief < 1.3 or inside == around or label >= first_kind):
                if mostly_same((start, end), (other.start, other.end)):
                    kept[at] = other._replace(belief=min(1.0, other.belief + belief))
                break
            if inside == around or min(label, other.label) >= first_kind:
                break
        else:
            for word in range(start, end):
                covering[word].append(len(kept))
            kept.append(guess)
    return sorted(kept, key=lambda mark: (mark.start, -mark.end))
