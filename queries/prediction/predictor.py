"""Ranks what may follow a cause, and finds each effect a rule, its precedents and its words."""

from bisect import insort
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from sequela.extractors.meaning import Encoder
from sequela.extractors.tagger.decoding import Array
from sequela.ontology.lexicon import Lexicon
from sequela.queries.prediction import usage
from sequela.queries.prediction.choice import LEAST_SIMILARITY, Chooser
from sequela.queries.prediction.forecasts import Cause, Evidence, Forecast, Prediction
from sequela.queries.prediction.generalisation import Generaliser
from sequela.queries.prediction.habits import with_habits
from sequela.queries.prediction.matching import RuleGraph
from sequela.queries.prediction.model import Model
from sequela.queries.prediction.placeless import without_countries
from sequela.queries.prediction.pruning import Plausibility, same_effect
from sequela.queries.prediction.ranking import Blend, Ranker, closeness, nearest, network_inputs
from sequela.queries.prediction.records import Frame, Template
from sequela.queries.prediction.sentences import is_vague, realise
from sequela.queries.prediction.tree import Descent, describe
from sequela.queries.prediction.vectors import projected, restored

LIKE_ENOUGH = 0.5
"""Unless a precedent's cause has this cosine of meaning, or shares the event's type, there is no real precedent."""
FOR_EACH_WORD, MOST_WORDS = 0.008, 20
"""Less is asked of a long cause, whose particulars no precedent shares."""
EVIDENCE = 3
OWN_ARCHIVE_WEIGHT = 2.0

_RULES_TRIED = 12
_ACTIONS_TRIED = 150
_LEAST_FOR_DELAY, _MOST_FOR_DELAY = 3, 40


class Outlook(NamedTuple):
    """One source's view of one cause."""

    vector: Array
    probabilities: Array
    cosines: Array
    path: list[int]
    rules: Array
    """The numbers of the rules on the path."""
    expected: Array
    """Of each wording, by common sense."""
    weight: float


class Source:
    """One model, with the graph that holds its rules."""

    def __init__(self, label: str, model: Model, graph: RuleGraph, lexicon: Lexicon, *, prune: bool = True) -> None:
        self.label, self.model, self.graph = label, model, graph
        settings, arrays = model.settings, model.arrays
        self.actions: list[str] = model.json("action_names")
        self._generaliser = Generaliser(
            lexicon, classes=settings.get("classes", True), world=settings.get("world", True)
        )
        self._descent = Descent(model.tree, self._generaliser)
        self._ranker = Ranker(arrays, self.actions, model.tree.parents)
        self._blend = Blend(*settings["blend"])
        self._features = {name: at for at, name in enumerate(model.json("feature_names"))}
        self._plausibility = Plausibility.from_json(arrays["plausibility"].tobytes()) if prune else None
        self._chooser = Chooser(model)

    def outlook(self, cause: Cause, meaning: Array) -> Outlook | None:
        """None if it has no real precedent."""
        if not self.model.size:
            return None
        frame, arrays = cause.frame, self.model.arrays
        (vector,) = projected(meaning[None], arrays["basis"])
        cosines, path = self._ranker.similarities(vector), self._descent.path(frame)
        near = nearest(cosines)
        near = near[cosines[near] >= LEAST_SIMILARITY]
        classes = [self.model.tree.patterns[node].event_class or "" for node in path]
        is_of_known_type = any(each.endswith(f"/{frame.event_type}") for each in classes)
        if not is_of_known_type:
            likeness = (restored(arrays["vectors"][nearest(cosines, 100)], arrays["basis"]) @ meaning).max()
            if likeness < LIKE_ENOUGH - FOR_EACH_WORD * min(len(cause.words.split()), MOST_WORDS):
                return None
        names = ("after", *self._generaliser.features(frame))
        columns = np.array([[self._features.get(name, -1) for name in names]])
        inputs = network_inputs(vector[None], columns, len(self._features))[0]
        probabilities = self._blend.of(self._ranker.opinions(inputs, meaning, cosines, path))
        probabilities *= arrays.get("trends", 1)
        probabilities = with_habits(probabilities / probabilities.sum(), arrays, cause.words, meaning)
        weight = float(closeness(cosines[near]).sum()) + 1e-6
        chooser = self._chooser
        return Outlook(vector, probabilities, cosines, path, chooser.on_path(path), chooser.expected(meaning), weight)

    def prediction(self, action: int, probability: float, frame: Frame, outlook: Outlook) -> Prediction | None:
        """From the best rule for the action that is plausible, switched on, and has a like precedent."""
        model, patterns = self.model, self.model.tree.patterns
        ranked = self._chooser.ranked(action, outlook.vector, outlook.cosines, outlook.rules, outlook.expected)
        for number in ranked[:_RULES_TRIED]:
            rule, members = model.rule(number), model.members(number)
            is_wordless = rule.template.action != self.actions[action]  # Its trigger may be a name, and was not kept.
            if is_wordless or is_vague(rule.template) or _restates(rule.template, frame):
                continue
            if self._plausibility and not self._plausibility.allows(frame, rule.template):
                continue
            members = members[np.argsort(-outlook.cosines[members], kind="stable")].tolist()
            current = [at for at in members[: 2 * EVIDENCE] if self.graph.is_current(model.precedent(at))]
            nodes = outlook.path[1:] if rule.node in outlook.path[1:] else [rule.node]
            if current and (match := self.graph.match(number, frame, nodes)):
                dated = [at for at in members if model.arrays["delays"][at] >= 0][:_MOST_FOR_DELAY]
                if self._blend.reader:  # Only what that added to the verb can be meant for another wording.
                    probability *= 1 - self._blend.reader * (1 - self._chooser.aptness(number, outlook.expected))
                is_typical = len(dated) >= min(_LEAST_FOR_DELAY, len(members) / 2)
                return Prediction(
                    realise(rule.template, frame, match.values),
                    rule.template,
                    round(probability, 4),
                    len(members),
                    float(median(model.arrays["delays"][dated].tolist())) if is_typical else None,
                    self.label,
                    match.rule,
                    describe(patterns[rule.node]),
                    match.sparql,
                    tuple(
                        Evidence(model.precedent(at), round(float(outlook.cosines[at]), 2)) for at in current[:EVIDENCE]
                    ),
                )
        return None


class Predictor:
    def __init__(self, sources: Sequence[Source], encoder: Encoder | None = None) -> None:
        self.sources = sources
        self.encoder = encoder or Encoder()

    def forecast(self, cause: Cause, top: int) -> Forecast:
        frame = cause.frame
        if frame.status == "denied":
            return Forecast(cause, (), "The text says that this did not happen, so nothing follows from it.")
        predictions: list[Prediction] = []
        for prediction in self._ranked(cause):
            twin = next((at for at, each in enumerate(predictions) if _is_twin(each, prediction)), None)
            if twin is not None and _is_of_one_type(predictions[twin], prediction):
                merged = round(predictions[twin].probability + prediction.probability, 4)
                predictions[twin] = predictions[twin]._replace(probability=merged)
            elif len(predictions) == top:
                break
            elif twin is None:
                predictions.append(prediction)
            else:
                head = predictions[twin]
                predictions.append(prediction._replace(same_as=head.same_as or head.template.action))
        if not predictions:
            return Forecast(cause, (), "No precedent is like enough to this.")
        note = None if frame.status == "happened" else f"The event is only {frame.status}; these follow if it happens."
        return Forecast(cause, tuple(sorted(predictions, key=lambda each: -each.probability)), note)

    def _ranked(self, cause: Cause) -> Iterator[Prediction]:
        """A source counts by how many like precedents it has, and the user's own archive for more."""
        meaning = self.encoder.encode([without_countries(cause.words)])[0]
        views = [(source, view) for source in self.sources if (view := source.outlook(cause, meaning))]
        weights = [view.weight * (OWN_ARCHIVE_WEIGHT if source.label == "store" else 1) for source, view in views]
        offers: dict[str, list[tuple[float, int, int]]] = {}
        totals: dict[str, float] = {}
        for at, (source, view) in enumerate(views):
            for action in nearest(view.probabilities, _ACTIONS_TRIED).tolist():
                share = float(view.probabilities[action]) * weights[at] / sum(weights)
                offers.setdefault(source.actions[action], []).append((-share, at, action))
                totals[source.actions[action]] = totals.get(source.actions[action], 0) + share
        waiting: list[Prediction] = []  # A prediction may be less likely than its action, but never more.
        for name in sorted(totals, key=lambda name: (-totals[name], name)):
            while waiting and waiting[0].probability >= round(totals[name], 4):
                yield waiting.pop(0)
            for _, at, action in sorted(offers[name]):
                source, view = views[at]
                if prediction := source.prediction(action, totals[name], cause.frame, view):
                    insort(waiting, prediction, key=lambda each: -each.probability)
                    break
        yield from waiting


def _restates(template: Template, cause: Frame) -> bool:
    """That the dead die is no prediction, nor that protesters protest. But another country may do the same back."""
    if template.event_type == cause.event_type == "Death":
        return True
    is_alike = template.action == cause.action or (cause.event_type and template.event_type == cause.event_type)
    is_by_another = template.actor is not None and template.actor.words == "country" and not template.actor.filler
    if is_alike and not (template.noun or is_by_another or template.action in usage.CASUALTIES):
        return True
    thing = template.object and template.object.filler
    return template.action == cause.action and thing is not None and thing.start == "object" and not thing.steps


def _is_of_one_type(first: Prediction, second: Prediction) -> bool:
    """A killing and a death read alike, but are different classes in the graph, so each keeps its entry."""
    return first.text == second.text or first.template.event_type == second.template.event_type


def _is_twin(first: Prediction, second: Prediction) -> bool:
    return first.text == second.text or same_effect(first.template, second.template)
