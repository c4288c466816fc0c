"""Prunes effects that give a filler a role that its kind does not play, and finds effects that say the same."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from sequela.ontology.world import kinds
from sequela.queries.prediction import usage
from sequela.queries.prediction.common_words import PEOPLE, is_amount, is_animate, is_person, lemma_of
from sequela.queries.prediction.paths import ROLES
from sequela.queries.prediction.records import Filler, Frame, Precedent, SlotTemplate, Template

LEAST_EXPECTED = 4.0
"""A pair that chance would have given fewer times than this is not missed."""
LEAST_PMI = math.log(0.15)

_SMOOTHING = 0.5
_KINDS_OF_NAMES = {
    "Person": "person.n.01",
    "Organisation": "organization.n.01",
    "Place": "location.n.01",
}
# Each has both people and things beneath it, so it tells nothing of either.
_TOO_GENERAL = frozenset(
    {"entity.n.01", "physical_entity.n.01", "abstraction.n.06", "object.n.01", "whole.n.02", "causal_agent.n.01"}
    | {"living_thing.n.01", "organism.n.01", "group.n.01"}
)
# WordNet has these as organisations, but they are killed and freed as people are.
_BANDS = frozenset({"couple", "crew", "crowd", "family", "force", "gang", "personnel", "staff", "team", "troop"})
_PHYSICAL = frozenset({"physical_entity.n.01"})
_DEATHS = frozenset({"die", "kill", "perish"})


class Plausibility:
    """Pointwise mutual information between a kind and a part, such as being arrest's object.

    A projection carries a filler of the cause into a part in the effect. Few precedents do that, so the counts are
    of all their fillers: whatever is arrested anywhere shows what can be.
    """

    def __init__(self, scores: Mapping[str, Mapping[str, float]]) -> None:
        """For each part, the kinds that are pruned, and those beneath them that are not."""
        self._scores = scores

    @classmethod
    def learn(cls, precedents: Iterable[Precedent]) -> "Plausibility":
        seen = Counter(pair for each in precedents for frame in (each.cause, each.effect) for pair in _parts(frame))
        of_kind: Counter[str] = Counter()
        of_part: Counter[str] = Counter()
        together: dict[str, Counter[str]] = {}
        for (part, kind), count in seen.items():
            of_part[part] += count
            counts = together.setdefault(part, Counter())
            for each in _lineage(kind):
                of_kind[each] += count
                counts[each] += count
        total, commonest, scores = of_part.total(), of_kind.most_common(), {}
        for part, counts in together.items():
            share, pruned = of_part[part] / total, {}
            for kind, count in commonest:
                if count * share < LEAST_EXPECTED:
                    break
                if (pmi := _pmi(counts[kind], count * share)) < LEAST_PMI:
                    pruned[kind] = pmi
            # What is seen in the part twice, and not rarely for its kind, is an exception to its ancestors.
            spared = {
                kind: pmi
                for kind, count in counts.items()
                if count > 1 and kind not in pruned and not pruned.keys().isdisjoint(_lineage(kind))
                if (pmi := _pmi(count, of_kind[kind] * share)) > LEAST_PMI / 2
            }
            if pruned:
                scores[part] = pruned | spared
        return cls(scores)

    def to_json(self) -> bytes:
        return json.dumps(self._scores, sort_keys=True, separators=(",", ":")).encode()

    @classmethod
    def from_json(cls, data: bytes | str) -> "Plausibility":
        return cls(json.loads(data))

    def allows(self, cause: Frame, template: Template) -> bool:
        for role, slot in zip(ROLES, (template.actor, template.object, template.instrument), strict=True):
            if slot and slot.filler and slot.filler.start in ROLES and not slot.filler.steps:
                if role == "actor" and slot.filler.start == "object" and _is_death(cause.action, cause.event_type):
                    return False  # The dead do nothing more, though their kind does.
                scores = self._scores.get(f"{template.action} {role}", {})
                own: Filler | None = getattr(cause, slot.filler.start)
                kind = _kind(own)
                if own and not (kind or own.entity) and is_person(slot.kind):
                    return False  # Nothing shows that it is someone: "guilty" in "found guilty".
                if kind and slot.kind and _sort(kind) != _sort(_kind_of_slot(slot)):
                    return False  # An official resigns and a party does not; a flight is halted, and no disease.
                nearest = next((scores[each] for each in _lineage(kind) if each in scores), 0) if kind else 0
                if nearest < LEAST_PMI:
                    return False
        return True


def _pmi(count: int, expected: float) -> float:
    return round(math.log((count + _SMOOTHING) / (expected + _SMOOTHING)), 2)


def _kind(filler: Filler | None) -> str | None:
    if filler is None or filler.is_clause:
        return None
    if filler.entity_kind in _KINDS_OF_NAMES:
        return _KINDS_OF_NAMES[filler.entity_kind]
    return PEOPLE.kind if is_amount(filler) or lemma_of(filler.words) in _BANDS else filler.kind


def _kind_of_slot(slot: SlotTemplate) -> str:
    return PEOPLE.kind or "" if lemma_of(slot.words or "") in _BANDS else slot.kind or ""


def _sort(kind: str) -> tuple[bool, bool, bool]:
    return is_person(kind), is_animate(kind), kinds.is_among(kind, _PHYSICAL)


def _parts(frame: Frame) -> Iterator[tuple[str, str]]:
    for role, filler in zip(ROLES, (frame.actor, frame.object, frame.instrument), strict=True):
        if frame.action and (kind := _kind(filler)):
            yield f"{frame.action} {role}", kind


@lru_cache(maxsize=65_536)
def _lineage(kind: str) -> tuple[str, ...]:
    """Nearest first. WordNet has no kind for all that is not people, which a small archive needs."""
    above = (each for each in (kind, *kinds.ancestors(kind)) if each not in _TOO_GENERAL)
    return (*above, "animate" if is_animate(kind) else "inanimate")


def _is_death(action: str | None, event_type: str | None) -> bool:
    return action in _DEATHS or event_type in ("Death", "Killing", "Assassination", "Execution")


def same_effect(a: Template, b: Template) -> bool:
    """Whether they are two wordings of one thing. To share a verb class is not enough."""
    if a.actor and b.actor and a.actor.filler and b.actor.filler and a.actor.filler != b.actor.filler:
        return False
    if (a.action, a.particle) == (b.action, b.particle):
        if a.action in usage.LIGHT and not (a.noun or b.noun):
            return a.complement == b.complement and _are_alike(a.object, b.object)
    elif not ({a.action, b.action} <= _DEATHS or (a.event_type is not None and a.event_type == b.event_type)):
        return False
    if a.object is None or b.object is None:
        other = a.object or b.object
        return other is None or other.filler is None or a.action not in usage.DONE_TO_PEOPLE
    return _are_alike(a.object, b.object)


def _are_alike(a: SlotTemplate | None, b: SlotTemplate | None) -> bool:
    if a is None or b is None:
        return a is b
    if a.filler or b.filler:
        return a.filler == b.filler
    if lemma_of(a.words or "") == lemma_of(b.words or "") or (a.kind is not None and a.kind == b.kind):
        return True
    return is_person(a.kind) and is_person(b.kind)
