"""Derives each node's rules from the precedents beneath it."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from sequela.queries.prediction import usage
from sequela.queries.prediction.common_words import PEOPLE, is_person, lemma_of
from sequela.queries.prediction.paths import ROLES
from sequela.queries.prediction.projection import template_of
from sequela.queries.prediction.records import Precedent, Rule, SlotTemplate, Template

LEAST_SUPPORT = 3
"""Of a rule at an inner node."""

_T = TypeVar("_T", bound=Hashable)
_Key = tuple[str, str, str]


def effect_key(template: Template) -> _Key:
    """Equal for the effects that one rule may stand for."""
    meaning = ""
    if template.action in usage.LIGHT and not template.noun:
        thing = template.object
        if template.complement:
            meaning = template.complement
        elif thing and thing.preposition == "to" and thing.kind is None:
            meaning = f"to {thing.words}"
        elif thing and not template.is_intransitive:
            meaning = thing.filler.start if thing.filler else lemma_of(thing.words or "")
    return template.action, template.particle or "", meaning


def wording_of(template: Template) -> Hashable:
    """Equal for effects that have the same verb and the same thing done: "declare a state of emergency"."""
    subject = None if template.object or template.noun else _identity(template.actor)
    return template.action, template.particle, template.noun, _identity(template.object), subject, template.complement


def gist_of(template: Template) -> str:
    """Its verb and what that is done to, as the lessons of common sense write them: "cancel:flight"."""
    thing = template.object
    if thing is None:
        what = template.complement.rpartition(" ")[2]
    elif thing.filler:
        what = "it" if thing.filler.start in ROLES and not thing.filler.steps else "country"
    else:
        what = "person" if is_person(thing.kind) else lemma_of(thing.words or "")
    return f"{template.action}:{what}"


def derive_rules(parents: Sequence[int], leaves: Sequence[int], precedents: Sequence[Precedent]) -> list[Rule]:
    """In order of node, then of effect. `leaves` has each precedent's node, and a parent comes before its children."""
    templates = [template_of(each.cause, each.effect) for each in precedents]
    beneath: list[dict[_Key, list[int]]] = [{} for _ in parents]
    for number, (leaf, template) in enumerate(zip(leaves, templates, strict=True)):
        beneath[leaf].setdefault(effect_key(template), []).append(number)
    own = [set(groups) for groups in beneath]
    children: list[Counter[_Key]] = [Counter() for _ in parents]
    rules = []
    for node in reversed(range(len(parents))):
        parent = parents[node]
        for key, members in sorted(beneath[node].items(), reverse=True):
            if key in own[node] or (len(members) >= LEAST_SUPPORT and children[node][key] > 1):
                members.sort()
                rules.append(Rule(node, consensus([templates[each] for each in members]), tuple(members)))
            if parent > 0:
                beneath[parent].setdefault(key, []).extend(members)
                children[parent][key] += 1
        beneath[node].clear()
    return rules[::-1]


def consensus(templates: Sequence[Template]) -> Template:
    """What most of them support, slot by slot. A tie goes to the first."""
    if len(templates) == 1:
        only = templates[0]
        return only._replace(object=_casualties(only.action, only.object, templates))
    # Slots mean different things in different constructions, so only the commonest one has a say.
    form = _commonest(map(_form, templates))
    voters = [each for each in templates if _form(each) == form]
    action = voters[0].action
    needs_object = action not in usage.NEEDS_NO_OBJECT and not _commonest(each.complement for each in voters)
    with_object = [each for each in voters if each.object]
    thing, alike = _vote(with_object if needs_object and with_object else voters, "object")
    actor, agreeing = _vote(voters, "actor")
    if 2 * len(agreeing) <= len(voters) or not (actor or thing) or _overlap(actor, thing):
        actor, _ = _vote(alike, "actor")
    instrument, using = _vote(voters, "instrument")
    complement = _commonest(each.complement for each in (voters if needs_object and thing else alike))
    return Template(
        action,
        *_commonest((each.verb_class, each.event_type) for each in alike),
        _commonest(each.noun for each in voters),
        voters[0].particle,
        actor,
        _casualties(action, thing, voters),
        instrument if 2 * len(using) > len(voters) else None,
        _commonest(each.place for each in voters),
        voters[0].is_intransitive,
        complement,
    )


def _form(template: Template) -> tuple[bool, bool, bool]:
    return template.noun is None, template.noun in usage.STATES, template.is_intransitive


def _commonest(values: Iterable[_T]) -> _T:
    counts: dict[_T, int] = {}
    for value in values:
        counts[value] = counts.get(value, 0) + 1
    return max(counts, key=counts.__getitem__)


def _identity(slot: SlotTemplate | None) -> Hashable:
    return slot and (slot.filler or lemma_of(slot.words or ""))


def _overlap(actor: SlotTemplate | None, thing: SlotTemplate | None) -> bool:
    return actor is not None and _identity(actor) == _identity(thing)


def _vote(templates: Sequence[Template], role: str) -> tuple[SlotTemplate | None, list[Template]]:
    """The commonest wording of the commonest filler, and the templates that have that filler."""
    groups: dict[Hashable, list[Template]] = {}
    for template in templates:
        groups.setdefault(_identity(getattr(template, role)), []).append(template)
    winners = max(groups.values(), key=len)
    return _commonest(getattr(each, role) for each in winners), winners


def _casualties(action: str, thing: SlotTemplate | None, templates: Sequence[Template]) -> SlotTemplate | None:
    """Who is hurt is mostly chance: skiers in one avalanche say little of the next, unless most reports agree."""
    if thing is None or thing.filler or action not in usage.CASUALTIES or not is_person(thing.kind):
        return thing
    support = sum(_identity(each.object) == _identity(thing) for each in templates)
    return thing if support > 1 and 2 * support > len(templates) else PEOPLE
