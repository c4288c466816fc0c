"""Common sense about what follows a cause: two small networks, learned from model-written lessons.

They propose no effect of their own. They tell which causes have like consequences, and help to rank their rules.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from sequela.extractors.meaning import WIDTH
from sequela.extractors.tagger.decoding import Array
from sequela.queries.prediction.network import Network

WEIGHTS = Path(__file__).with_name("built-in") / "expectations.npz"
AXES = 32
GAIN = np.float32(WIDTH**0.5 / 2)
"""Brings a unit vector's parts to the size that the networks were made for."""

_LEAST_LIFT = 0.05
_ARCHIVE = 0.75
"""Its say in how common an action is, against the lessons'."""
_UNTAUGHT = 0.5
_ROWS_AT_ONCE = 4096


class Expectation:
    """How likely each of its names is after a cause."""

    def __init__(self, stored: Mapping[str, Array], kind: str) -> None:
        self._network = Network(*(stored[f"{kind}_{part}"].astype(np.float32) for part in Network._fields))
        self.names: list[str] = stored[f"{kind}_names"].tolist()
        self.shares = stored[f"{kind}_shares"]
        """How likely each is after any cause."""

    def columns(self, names: Sequence[str]) -> Array:
        """-1 for a name that was not taught."""
        numbers = {name: at for at, name in enumerate(self.names)}
        return np.array([numbers.get(name, -1) for name in names], np.intp)

    def probabilities(self, meanings: Array) -> Array:
        return self._network.probabilities(meanings * GAIN)


class Expectations:
    def __init__(self, path: Path = WEIGHTS) -> None:
        with np.load(path) as stored:
            self.verbs = Expectation(stored, "verbs")
            """The verb that a report will use."""
            self.effects = Expectation(stored, "effects")
            """What a reader would expect, as a verb and what that is done to: "cancel:flight"."""
            self._centre, self._axes = stored["centre"], stored["axes"]

    def profiles(self, meanings: Array) -> Array:
        """Short unit vectors, which lie close where the same things are expected to follow."""
        parts = np.array_split(meanings, len(meanings) // _ROWS_AT_ONCE + 1)
        along = np.vstack([(np.sqrt(self.verbs.probabilities(part)) - self._centre) @ self._axes for part in parts])
        along /= np.linalg.norm(along, axis=1, keepdims=True)
        return along


class ArchiveSense:
    """Expectations as probabilities of one archive's `actions`, which have those overall `shares` there."""

    def __init__(self, sense: Expectations, actions: Sequence[str], shares: Array) -> None:
        self._sense, self._shares, self._columns = sense, shares, sense.verbs.columns(actions)
        numbers = {name: at for at, name in enumerate(actions)}
        self._actions = np.array([numbers.get(each.partition(":")[0], len(actions)) for each in sense.effects.names])

    def reported(self, meaning: Array) -> Array:
        """Each archive has its own way with words, so only how much likelier a verb becomes is taken over."""
        verbs, columns = self._sense.verbs, self._columns
        lifts = verbs.probabilities(meaning) / verbs.shares + _LEAST_LIFT
        taught = lifts[columns] * self._shares**_ARCHIVE * verbs.shares[columns] ** (1 - _ARCHIVE)
        odds = np.where(columns < 0, self._shares * _UNTAUGHT, taught)
        odds /= odds.sum()
        return odds

    def expected(self, meaning: Array) -> Array:
        count = len(self._shares)
        odds: Array = np.bincount(self._actions, self._sense.effects.probabilities(meaning), count + 1)[:count]
        odds += self._shares / 100
        odds /= odds.sum()
        return odds


@cache
def shipped() -> Expectations:
    return Expectations()
