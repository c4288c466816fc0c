"""Turns a precedent's effect into a template: its names become paths from the cause, or common words."""

from sequela.ontology.morphology import is_noun, is_verb
from sequela.ontology.vocabulary import SQ
from sequela.queries.prediction import usage
from sequela.queries.prediction.common_words import (
    MONEY,
    PEOPLE,
    THE_CAUSE,
    common_words,
    is_amount,
    is_animate,
    is_ordinary,
    is_person,
    lemma_of,
    noun_with_article,
    takes_nationality,
)
from sequela.queries.prediction.paths import HOME, ROLES, country_of, follow, path_to, place_of, scene, starts
from sequela.queries.prediction.records import Filler, Frame, Projection, SlotTemplate, Template, Value

__all__ = ["projections", "starts", "template_of", "values_of"]

_COMPLETE = usage.NEEDS_NO_OBJECT | usage.DONE_TO_PEOPLE
_JUDGED = frozenset({"acquit", "arrest", "charge", "convict", "fine", "indict", "jail", "sentence"})
_PRISON_TERM = SlotTemplate("prison sentence", "prison_term.n.01", article="a")
_HERE = Projection("place")
_BARE_AFTER_PREPOSITION = frozenset(
    {"alert", "board", "hold", "leave", "record", "sale", "strike", "trial", "effect", "hospital"}
)


def projections(template: Template) -> list[Projection]:
    """Each once, in the order of the slots."""
    slots = filter(None, (template.actor, template.object, template.instrument))
    found = [*(each for slot in slots for each in (slot.filler, slot.attribute)), template.place]
    return list(dict.fromkeys(each for each in found if each))


def values_of(template: Template, cause: Frame) -> dict[Projection, Value]:
    """Where its projections lead by the gazetteer, with no store and no query."""
    origins = starts(cause)
    return {each: value for each in projections(template) if (value := follow(each, origins))}


def template_of(cause: Frame, effect: Frame) -> Template:
    reader = _Reader(cause, effect)
    action, noun = _trigger(effect)
    if noun and noun not in usage.STATES:
        return Template(action, effect.verb_class, effect.event_type, noun, place=reader.place())
    actor, thing = reader.slot(effect.actor, action, is_actor=True), reader.slot(effect.object, action, is_actor=False)
    particle, complement = effect.particle, _complement(effect, effect.complement)
    if effect.object and _is_circumstance(effect, effect.object):
        thing, complement = (
            None,
            complement or _complement(effect, f"{effect.object.preposition} {effect.object.words}"),
        )
    if thing and effect.object and not effect.object.is_clause:
        preposition = _preposition(effect, effect.object, thing)
        if preposition == "over" and action in ("hand", "take", "turn"):
            particle, preposition = preposition, None
        thing = thing._replace(preposition=preposition)
    if (
        actor
        and not thing
        and action in _JUDGED
        and (actor == PEOPLE or is_person(actor.kind))
        and actor.words != "judge"
    ):
        actor, thing = None, actor  # In "man sentenced", the tagger often takes the participle for a past tense.
    if action in usage.LEAVING_OFFICE and actor and thing and is_person(thing.kind):
        thing = None
    if action == "swear" and not (actor or particle):
        particle = "in"
    is_plain = thing is not None and thing.preposition is None
    # The template says that the cause did it by following from it: "an avalanche kills five" gives "people are killed".
    is_its_doing = actor == THE_CAUSE or (action in usage.CASUALTIES and actor and _is_a_thing(actor))
    if noun or (is_its_doing and is_plain):
        actor, thing = None, thing or actor
    elif actor and is_plain and action in usage.NEVER_PASSIVE and action != "become":
        thing = None
    is_intransitive = bool(is_plain and not actor and not noun and _is_intransitive(effect, action))
    instrument = reader.slot(effect.instrument, action, is_actor=False)
    if instrument and (instrument == THE_CAUSE or instrument.preposition or is_animate(instrument.kind)):
        instrument = None
    return Template(
        action,
        effect.verb_class,
        effect.event_type,
        noun,
        particle,
        actor,
        thing,
        instrument,
        reader.place(),
        is_intransitive,
        complement,
    )


def _is_a_thing(slot: SlotTemplate) -> bool:
    return slot.kind is not None and not is_animate(slot.kind)


def _trigger(effect: Frame) -> tuple[str, str | None]:
    """The action, and the noun or adjective if the verb would not say as much."""
    action, noun = effect.action or "", effect.noun
    if noun in usage.STATES:
        return action, noun
    if action == "miss" and effect.object and not effect.actor and is_animate(effect.object.kind):
        return action, "missing"
    has_verb = is_verb(action) or (not noun and effect.verb_class is not None)
    if has_verb and not noun:
        return action, None
    word = (noun or action).rpartition(" ")[2]
    can_be_noun = is_ordinary(word) or (effect.event_type is not None and word.isalpha())
    if has_verb:
        is_done_by = effect.actor and not effect.actor.action and action in usage.NEEDS_NO_OBJECT
        is_told = is_done_by or effect.object or action in usage.DONE_TO_PEOPLE - {"try", "criticize"}
        is_noun_form = can_be_noun and is_noun(lemma_of(word))
        if not is_noun_form or (is_told and action not in usage.KEPT_AS_NOUNS):
            return action, None
    # A trigger that no dictionary has may be a name.
    return (action, word) if can_be_noun else ("happen", "event")


def _is_intransitive(effect: Frame, action: str) -> bool:
    if action in usage.NEVER_PASSIVE:
        return True
    if effect.actor or effect.voice == "passive":
        return False
    is_active = effect.voice == "active" and action not in usage.DONE_TO_PEOPLE
    return is_active or action in usage.USUALLY_INTRANSITIVE


def _preposition(effect: Frame, thing: Filler, slot: SlotTemplate) -> str | None:
    """Only one that belongs to the verb, and not to a noun ("the arrest of") or to what came before the object."""
    action, written = effect.action or "", thing.preposition
    if effect.voice:
        return None
    if effect.particle:
        return None if written == "of" and effect.particle != "out" else written
    if needed := usage.PREPOSITIONS.get(action, "").split():
        is_direct = action == "warn" and (thing.entity or is_animate(slot.kind))
        return written if written in needed else None if is_direct else needed[0]
    if written in usage.MAY_TAKE_PREPOSITION.get(action, "").split():
        return None if effect.noun and action in ("hit", "cut", "strike") else written
    is_free = action in usage.GOES_TO or action in usage.NEVER_PASSIVE or action in usage.NEEDS_NO_OBJECT
    return written if is_free and written != "of" and not effect.noun and action != "attack" else None


def _is_circumstance(effect: Frame, thing: Filler) -> bool:
    """As "to death" is, when the tagger gives it as the one who is sentenced."""
    is_someone = thing.entity or is_amount(thing) or is_animate(thing.kind)
    is_after_verb = thing.preposition is not None and not (effect.noun or effect.voice)
    return effect.action in usage.DONE_TO_PEOPLE and effect.action != "shoot" and is_after_verb and not is_someone


def _complement(effect: Frame, phrase: str) -> str:
    preposition, _, words = phrase.partition(" ")
    if not words:
        return preposition if preposition in usage.PREDICATES.get(effect.action or "", "").split() else ""
    completes = preposition in usage.COMPLEMENTS.get(effect.action or "", "").split()
    is_needed = effect.object is None and preposition != "in" and effect.action not in _COMPLETE
    head = words.rpartition(" ")[2]
    if not (completes or is_needed) or not is_ordinary(head):
        return ""
    if head in _BARE_AFTER_PREPOSITION or head in ("polls", "streets"):
        return f"{preposition} {'the ' * head.endswith('s')}{head}"
    noun = noun_with_article(head)
    return f"{preposition} {noun}" if noun else ""


class _Reader:
    """Explains one effect's fillers by its cause."""

    def __init__(self, cause: Frame, effect: Frame) -> None:
        self._effect = effect
        self._country = country_of(scene(cause))
        self._cause = cause
        if not any(map(country_of, (scene(cause), *cause.named))):
            # In "Japan closes plant after quake", the quake is in Japan.
            thing = effect.object.entity if effect.object else None
            places = (effect.place, thing, place_of(effect.actor), place_of(effect.object))
            where = next(filter(country_of, places), None)
            self._cause, self._country = cause._replace(place=where or cause.place), country_of(where)

    def place(self) -> Projection | None:
        effect = self._effect
        if effect.place:
            is_local = self._country is not None and country_of(effect.place) == self._country
            path = path_to(effect.place, self._cause)
            if effect.action in usage.CASUALTIES and (path == HOME or (is_local and path is None)):
                return _HERE
            return path or (HOME if is_local else path_to(country_of(effect.place) or "", self._cause))
        if effect.action in usage.CASUALTIES:
            return _HERE
        actor = effect.actor
        if actor and (country := country_of(place_of(actor))):
            return HOME if country == self._country else None
        return None if actor and actor.entity_kind == "Organisation" else HOME

    def slot(self, filler: Filler | None, action: str, *, is_actor: bool) -> SlotTemplate | None:
        if filler is None:
            return None
        if self._is_the_cause(filler):
            return THE_CAUSE
        if is_amount(filler):
            return PEOPLE if is_actor or action in usage.DONE_TO_PEOPLE or self._effect.voice else None
        if action in ("get", "face") and not is_actor and filler.words.endswith((" years", " months")):
            return _PRISON_TERM
        slot = common_words(filler, is_actor=is_actor or action in usage.DONE_TO_OFFICIALS)
        if slot == MONEY and action not in usage.DONE_WITH_MONEY:
            return None
        if filler.is_clause:
            return None if is_actor else slot
        if filler.entity and place_of(filler) == filler.entity:
            return slot and slot._replace(filler=path_to(filler.entity, self._cause))
        cause = self._cause
        for role, own in zip(ROLES, (cause.actor, cause.object, cause.instrument), strict=True):
            if own and _is_same(filler, own):
                return (slot or SlotTemplate())._replace(filler=Projection(role))
        owner = place_of(filler)
        path = path_to(owner, cause) if owner and not filler.action else None
        if slot and slot != PEOPLE and path and takes_nationality(slot.kind):
            return slot._replace(attribute=path._replace(steps=(*path.steps, SQ.demonym)))
        if slot and slot.article == "its" and owner and not path:
            return slot._replace(article="a")
        return slot

    def _is_the_cause(self, filler: Filler) -> bool:
        cause = self._cause
        if cause.action is None:
            return cause.object is not None and not is_animate(filler.kind) and _is_same(filler, cause.object)
        return not filler.is_clause and (filler.action == cause.action or filler.words == cause.noun)


def _is_same(filler: Filler, own: Filler) -> bool:
    if filler.entity or own.entity:
        return filler.entity == own.entity
    if filler.concept in (None, "person") or own.concept is None or is_amount(filler):
        return False
    agrees = filler.number in (None, own.number) and filler.country in (None, own.country)
    return agrees and filler.words.rpartition(" ")[2] == own.words.rpartition(" ")[2]
