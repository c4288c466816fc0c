"""Which of an action's rules to predict with: first what is done to what, and then the rule that says it best."""

import numpy as np

from sequela.extractors.tagger.decoding import Array
from sequela.queries.prediction import expectations
from sequela.queries.prediction.model import Model
from sequela.queries.prediction.ranking import closeness, nearest
from sequela.queries.prediction.vectors import LEVELS, cosines_of_meaning

LEAST_SIMILARITY = 0.4
"""Of any precedent that is given as evidence."""

_NEAREST = 100
_UNEXPECTED = 0.002
"""Added to how much common sense expects a wording, so that the precedents can overrule it."""
_FOCUS = 2.2
"""What is recalled, or banned, depends more on the cause's subject than the verb does."""
_TEMPER = 0.7
_USUAL, _ONCE = 3, 0.01
"""A wording that few precedents have is often a misreading, and most of all if only one has it."""


class Chooser:
    def __init__(self, model: Model) -> None:
        self._model, arrays = model, model.arrays
        self._by_node = np.argsort(arrays["rule_nodes"], kind="stable")
        self._node_ends = arrays["rule_nodes"][self._by_node].searchsorted(np.arange(len(model.tree.parents) + 1))
        owners = np.repeat(np.arange(model.rule_count), np.diff(arrays["member_ends"]))
        at_leaf = arrays["rule_nodes"][owners] == arrays["leaves"][arrays["members"]]
        self._own_rules = np.zeros(model.size, np.int64)
        self._own_rules[arrays["members"][at_leaf]] = owners[at_leaf]
        self._wordings = arrays["rule_wordings"]
        uses = np.bincount(self._wordings[self._own_rules], minlength=self._wordings.max(initial=0) + 1)
        self._trust = np.where(uses > 1, (uses / (uses + _USUAL)) ** 2, _ONCE)
        self._gists = expectations.shipped().effects.columns(model.json("gists"))

    def on_path(self, path: list[int]) -> Array:
        return np.concatenate([self._by_node[self._node_ends[node] : self._node_ends[node + 1]] for node in path])

    def expected(self, meaning: Array) -> Array:
        """How much common sense expects each wording."""
        expected: Array = np.append(expectations.shipped().effects.probabilities(meaning), 0)[self._gists]
        return expected + _UNEXPECTED

    def aptness(self, number: int, expected: Array) -> float:
        """From 0 to 1. It is low if the rule's verb was expected of something else, for which there is no like rule."""
        arrays, support = self._model.arrays, len(self._model.members(number))
        rivals = self._wordings[self._own_rules[self._model.by_action[arrays["rule_actions"][number]]]]
        own = expected[self._wordings[number]]
        return float(own / max(own, expected[rivals].max())) * support / (support + 1)

    def ranked(self, action: int, vector: Array, cosines: Array, on_path: Array, expected: Array) -> list[int]:
        """The action's rules on the path, and those of its nearest causes, best first."""
        arrays, precedents = self._model.arrays, self._model.by_action[action]
        near = precedents[nearest(cosines[precedents], _NEAREST)]
        near = near[cosines[near] >= LEAST_SIMILARITY]
        votes = closeness(cosines_of_meaning(arrays["vectors"][near] / np.float32(LEVELS), vector)) ** _FOCUS
        wordings, which = np.unique(self._wordings[self._own_rules[near]], return_inverse=True)
        merits = np.bincount(which, votes) ** _TEMPER * (self._trust[wordings] * expected[wordings])
        backing = dict(zip(wordings.tolist(), merits.tolist(), strict=True))
        general = on_path[arrays["rule_actions"][on_path] == action].tolist()
        scored = []
        for number in {*general, *self._own_rules[near].tolist()}:
            members = self._model.members(number)
            if cosines[members].max() >= LEAST_SIMILARITY:
                # Many like precedents make a rule good, and unlike ones take from it. One alone has its accidents.
                score = closeness(cosines[members]) @ arrays["weights"][members] ** 0.5 / len(members) ** 0.3
                score *= (2 if number in general else 1) * len(members) / (len(members) + 2)
                scored.append((-backing.get(int(self._wordings[number]), 0), -score, number))
        return [number for *_, number in sorted(scored)]
