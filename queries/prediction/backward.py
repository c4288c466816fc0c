"""Likely causes: those of the precedents whose effect is near an event, each with the rule that leads from it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import exp
from statistics import median
from typing import NamedTuple

import numpy as np

from sequela.ontology.lexicon import Lexicon
from sequela.queries.prediction.forecasts import Cause, Evidence, Forecast, Prediction
from sequela.queries.prediction.generalisation import Generaliser
from sequela.queries.prediction.model import Model
from sequela.queries.prediction.predictor import EVIDENCE, OWN_ARCHIVE_WEIGHT, Source
from sequela.queries.prediction.projection import template_of, values_of
from sequela.queries.prediction.records import Frame, Precedent, Template
from sequela.queries.prediction.sentences import frame_of, is_vague, realise
from sequela.queries.prediction.tree import describe

FARTHEST = 0.6
"""The event distance beyond which an effect is no precedent."""
WARMTH = 0.12
"""An effect counts e times less for each such step in distance."""
UNKNOWN = 10
"""Causes that no precedent has count as this many of the nearest, so that a few precedents give no certainty."""

_MOST_CANDIDATES = 3000
_SAMPLE_FOR_TYPES = 6
_MOST_WORDED = 25


class _Near(NamedTuple):
    number: int
    precedent: Precedent
    distance: float
    weight: float


class _Effects:
    """Finds a model's precedents by their effects."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._numbers = {name: at for at, name in enumerate(source.actions)}
        self._by_action = source.model.by_action

    @cached_property
    def _actions_by_type(self) -> dict[str | None, set[int]]:
        """From a sample of each action's precedents, since unpacking all would take seconds."""
        found = defaultdict(set)
        for action, numbers in enumerate(self._by_action):
            for number in numbers[:: len(numbers) // _SAMPLE_FOR_TYPES + 1].tolist():
                found[self.source.model.precedent(number).effect.event_type].add(action)
        return found

    def near(self, frame: Frame, generaliser: Generaliser) -> Iterator[_Near]:
        """Among the latest with its action, and then with its type."""
        model, own = self.source.model, self._numbers.get(frame.action or "")
        others = self._actions_by_type.get(frame.event_type, set()) - {own} if frame.event_type else set()
        same = [] if own is None else self._by_action[own][::-1].tolist()
        alike = sorted((number for action in others for number in self._by_action[action].tolist()), reverse=True)
        share = OWN_ARCHIVE_WEIGHT if self.source.label == "store" else 1
        for number in (same + alike)[:_MOST_CANDIDATES]:
            precedent = model.precedent(number)
            effect = precedent.effect
            # Workers and armies both "strike".
            types = {effect.event_type, frame.event_type}
            is_like = len(types) == 1 or (None in types and effect.action == frame.action)
            if is_like and (distance := generaliser.distance(frame, effect)) <= FARTHEST:
                weight = share * float(model.arrays["weights"][number]) * exp(-distance / WARMTH)
                yield _Near(number, precedent, distance, weight)


class Explainer:
    def __init__(self, sources: Sequence[Source], lexicon: Lexicon) -> None:
        self._effects = [_Effects(source) for source in sources]
        self._generaliser = Generaliser(lexicon)

    def likely_causes(self, event: Cause, top: int) -> Forecast:
        """A probability is the cause's share of the like precedents, each weighted by how near its effect is."""
        frame = event.frame
        if frame.status == "denied":
            return Forecast(event, (), "The text says that this did not happen, so nothing caused it.")
        if frame.action is None:
            return Forecast(event, (), "No event was found in the text, so there is nothing to explain.")
        groups: dict[str, dict[Source, list[_Near]]] = {}
        weights: defaultdict[str, float] = defaultdict(float)
        nearest = 0.0
        for effects in self._effects:
            for near in effects.near(frame, self._generaliser):
                name = _kind(near.precedent.cause)
                groups.setdefault(name, {}).setdefault(effects.source, []).append(near)
                weights[name] += near.weight
                nearest = max(nearest, near.weight)
        total = sum(weights.values()) + UNKNOWN * nearest
        found: dict[str, Prediction] = {}
        for name in sorted(weights, key=lambda name: (-weights[name], name)):
            if len(found) == top:
                break
            offers = sorted(groups[name].items(), key=lambda offer: -_weight(offer[1]))
            worded = (_prediction(source, group, frame, weights[name] / total) for source, group in offers)
            if name and (prediction := next(filter(None, worded), None)):
                twin = found.get(prediction.text)
                merged = twin and twin._replace(probability=round(twin.probability + prediction.probability, 4))
                found[prediction.text] = merged or prediction
        ranked = tuple(sorted(found.values(), key=lambda each: -each.probability))
        return Forecast(event, ranked, None if ranked else "No precedent has an effect like enough to this.")


def _weight(group: list[_Near]) -> float:
    return sum(near.weight for near in group)


def _kind(cause: Frame) -> str:
    """What causes are grouped by. Empty for a mere name, which must not be carried over."""
    event = _as_event(cause)
    return event.event_type or event.action or ""


def _as_event(cause: Frame) -> Frame:
    """A thing such as "fog" is worded as an event noun would be."""
    thing = cause.object
    if cause.action or not thing or not thing.concept or thing.entity or thing.is_capitalised:
        return cause
    return Frame(thing.concept.rpartition(" ")[2], noun=thing.words, place=cause.place, named=cause.named)


def _prediction(source: Source, group: list[_Near], frame: Frame, probability: float) -> Prediction | None:
    """In the wording that most of the nearest precedents share, if their rule is switched on."""
    model = source.model
    group = sorted(group, key=lambda near: (-near.weight, -near.number))
    templates: dict[Template, list[_Near]] = {}
    for near in group[:_MOST_WORDED]:
        template = template_of(near.precedent.effect, _as_event(near.precedent.cause))
        if not is_vague(template) and source.graph.is_current(near.precedent):
            templates.setdefault(template, []).append(near)
    for template, sharers in sorted(templates.items(), key=lambda each: -len(each[1]) * _weight(each[1])):
        cause = realise(template, frame, values_of(template, frame))
        number = _forward_rule(model, sharers[0].number, [near.number for near in group])
        if number is None:
            continue
        node = model.rule(number).node
        if match := source.graph.match(number, frame_of(template, cause, frame), [node]):
            shown = [*sharers, *(near for others in templates.values() if others is not sharers for near in others)]
            delays = [near.precedent.delay for near in group if near.precedent.delay is not None]
            return Prediction(
                cause,
                template,
                round(probability, 4),
                len(group),
                float(median(delays)) if delays else None,
                source.label,
                match.rule,
                describe(model.tree.patterns[node]),
                match.sparql,
                tuple(Evidence(near.precedent, round(1 - near.distance, 2)) for near in shown[:EVIDENCE]),
            )
    return None


def _forward_rule(model: Model, precedent: int, group: Sequence[int]) -> int | None:
    """Of the rules that a precedent supports, the one that has most of the group and least else."""
    positions = np.flatnonzero(model.arrays["members"] == precedent)
    rules: list[int] = (model.arrays["member_ends"].searchsorted(positions, "right") - 1).tolist()

    def fit(rule: int) -> tuple[float, int]:
        members = model.members(rule)
        return int(np.isin(members, group).sum()) ** 2 / len(members), int(model.arrays["rule_nodes"][rule])

    return max(rules, key=fit, default=None)
