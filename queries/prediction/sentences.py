"""Words a template as a short sentence about one cause, and a precedent's frame as a phrase."""

from collections.abc import Mapping

from sequela.extractors.grounding.spelling import word_set
from sequela.ontology.world import gazetteer
from sequela.queries.prediction import usage
from sequela.queries.prediction.common_words import (
    PEOPLE,
    article_of,
    is_amount,
    lemma_of,
)
from sequela.queries.prediction.inflection import (
    head_of,
    is_plural,
    name_in_sentence,
    participle,
    present,
    with_article,
)
from sequela.queries.prediction.noun_phrases import PEOPLE_AT_LARGE, NounPhrase, definite, fill, own_filler
from sequela.queries.prediction.paths import country_of
from sequela.queries.prediction.records import Effect, Filler, Frame, Projection, SlotTemplate, Template, Value

_SOMETHING = NounPhrase("something")
_INCOMPLETE = frozenset({"be", "become", "go", "head", "turn"})
_POSSESSIVES = frozenset({"her", "his", "its", "their"})

_NOT_OF_ANYONE = word_set("decline fall fear increase leave order reach rise")
_EMPTY_WORDS = frozenset({None, "mix", "others", "use", "value"})


def realise(template: Template, cause: Frame, values: Mapping[Projection, Value]) -> Effect:
    """A projection that is missing from `values` led nowhere."""
    actor, thing, instrument = (
        fill(slot, cause, values) for slot in (template.actor, template.object, template.instrument)
    )
    if actor and thing and template.object and (actor.words, actor.iri) == (thing.words, thing.iri):
        # Two paths that parted in the precedent meet in this cause.
        thing = fill(template.object._replace(filler=None, attribute=None), cause, {})
        if thing and thing.words == actor.words:
            thing = None if _stands_alone(template) else NounPhrase("others", plural=True)
    place = values.get(template.place) if template.place else None
    words = _clause(template, actor, thing)
    if instrument and actor and thing and not template.complement:
        words += f" with {instrument.text(actor)}"
    if place and not _is_implied(place, actor, thing) and not words.endswith(" in"):
        words += f" {_place_preposition(template)} {name_in_sentence(place.text)}"
    text = words[0].upper() + words[1:].removesuffix(".") + "."
    return Effect(text, _value(actor), _value(thing), _value(instrument), place)


def _value(filled: NounPhrase | None) -> Value | None:
    return Value(filled.words, filled.iri) if filled else None


def _clause(template: Template, actor: NounPhrase | None, thing: NounPhrase | None) -> str:
    if template.noun in usage.STATES:
        subject = thing or PEOPLE_AT_LARGE
        return f"{subject.text()} {present('be', plural=subject.plural)} {usage.STATES[template.noun]}"
    if template.noun:
        return _occurrence(template.noun)
    verb, particle, complement = template.action, template.particle, template.complement
    preposition = template.object.preposition if template.object and thing else None
    stands_alone = _stands_alone(template)
    if not actor and not thing:
        if verb in usage.DONE_TO_PEOPLE and verb not in usage.USUALLY_INTRANSITIVE:
            thing = PEOPLE_AT_LARGE
        elif verb in usage.USUALLY_INTRANSITIVE and verb not in ("die", "drown", "flee", "gather", "go", "return"):
            actor = _SOMETHING
        elif not (stands_alone or complement or verb in usage.STAND_IN_OBJECTS or verb in usage.PREPOSITIONS):
            thing = _SOMETHING
    if not actor and thing and not preposition:
        if template.is_intransitive or verb in usage.NEVER_PASSIVE:
            actor, thing, stands_alone = thing, None, verb not in _INCOMPLETE and verb not in usage.STAND_IN_OBJECTS
        elif verb not in usage.NEEDS_SUBJECT:
            be = present("be", plural=thing.plural)
            return _joined(thing.text(), be, participle(verb), particle, complement)
    subject = actor or PEOPLE_AT_LARGE
    if thing:
        rest = _joined(preposition, thing.text(subject), complement)
    elif verb in usage.DONE_TO_PEOPLE and not stands_alone:
        rest = _joined("people", complement)
    elif (
        verb in usage.RECIPROCAL
        and not subject.plural
        and (subject.is_person or subject.iri or subject.words == "country")
    ):
        rest = usage.RECIPROCAL[verb]
    else:
        rest = complement or ("" if stands_alone else _stand_in(verb, particle))
    return _joined(subject.text(), present(verb, plural=subject.plural), particle, rest)


def _stands_alone(template: Template) -> bool:
    return "_".join(filter(None, (template.action, template.particle))) in usage.NEEDS_NO_OBJECT


def is_vague(template: Template) -> bool:
    """Whether it lost what it was about, with a name or a clause: "an official urges action", "something rises"."""
    if template.noun:
        return template.action == "happen"
    if template.complement or template.action in usage.DONE_TO_PEOPLE:
        return False
    if template.action in _INCOMPLETE:
        return not (template.actor and template.object) and not (template.object and template.object.preposition)
    if template.action in usage.NEEDS_MORE:
        return True
    if template.object:
        is_about_anyone = template.object == PEOPLE and template.action in _NOT_OF_ANYONE
        return is_about_anyone or (template.object.words in _EMPTY_WORDS and template.object.filler is None)
    return not _stands_alone(template) or (template.actor is None and template.action in usage.NEVER_PASSIVE)


def _stand_in(verb: str, particle: str | None) -> str:
    return "" if particle else usage.STAND_IN_OBJECTS.get(verb, "" if verb in usage.PREPOSITIONS else "something")


def _occurrence(noun: str) -> str:
    plural = is_plural(noun)
    happening = usage.OCCURRENCES.get(lemma_of(noun))
    article = "a" if noun in ("fire", "war") else article_of(noun)
    subject = with_article("a" if article in ("its", "the") else article, noun)
    if happening is None:
        return f"there {present('be', plural=plural)} {subject}"
    verb, _, rest = happening.partition(" ")
    return _joined(subject, present(verb, plural=plural), rest)


def _joined(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def _is_implied(place: Value, *phrases: NounPhrase | None) -> bool:
    """Whether the sentence has said where already: "Chile declares...", "Iraqi troops are..."."""
    said = {mark for each in phrases if each for mark in (each.country, each.iri)}
    return place.iri is not None and not said.isdisjoint((place.iri, *gazetteer.demonyms(place.iri)[:1]))


def _place_preposition(template: Template) -> str:
    thing = template.object
    if head_of(template.noun or (thing and thing.words) or "") in usage.ISSUED_FOR and not template.complement:
        return "for"
    has_goal = template.complement or template.particle or (thing and (thing.preposition or thing.filler))
    return "to" if template.action in usage.GOES_TO - {"go"} and not (has_goal or template.noun) else "in"


def phrase(frame: Frame) -> str:
    """A precedent's own cause or effect, with its names, as in a headline: "Haitian police arrest looters"."""
    actor, thing = _as_written(frame.actor), _as_written(frame.object)
    preposition = frame.object.preposition if frame.object and thing and not frame.voice else None
    if frame.action is None:
        words = thing
    elif frame.noun in (*usage.STATES, "dead", "injured", "wounded"):
        words = _joined(thing or actor, frame.noun)
    elif frame.noun:
        words = _joined(frame.noun, thing and f"{preposition or 'of'} {thing}", actor and f"by {actor}")
    elif actor:
        plural = _is_many(frame.actor)
        verb = present(frame.action, plural=plural)
        words = _joined(actor, verb, frame.particle, preposition, thing, _short_complement(frame))
    elif thing and not preposition:
        is_active = frame.voice == "active" or frame.action in usage.NEVER_PASSIVE
        verb = present(frame.action, plural=_is_many(frame.object)) if is_active else participle(frame.action)
        words = _joined(thing, verb, frame.particle, _short_complement(frame))
    else:
        words = _joined(
            present(frame.action, plural=False), frame.particle, preposition, thing, _short_complement(frame)
        )
    place = gazetteer.place(frame.place) if frame.place else None
    if place and place.name not in words and all(not f or f.entity != place.iri for f in (frame.actor, frame.object)):
        words += f" in {name_in_sentence(place.name)}"
    return words if frame.status == "happened" else f"{words} ({frame.status})"


def _short_complement(frame: Frame) -> str:
    preposition, _, noun = frame.complement.partition(" a ")
    return _joined(preposition, noun and with_article("a", noun))


def _is_many(filler: Filler | None) -> bool:
    if filler and is_amount(filler):
        return filler.number != 1
    return filler is not None and definite(filler, Value(filler.words)).plural


def _as_written(filler: Filler | None) -> str:
    if filler is None:
        return ""
    if filler.is_clause:
        return _joined(filler.action, filler.tail) if filler.preposition == "to" else ""
    if filler.words in _POSSESSIVES:
        return ""
    if filler.concept is None or is_amount(filler):
        return filler.words
    words = definite(filler, Value(filler.words)).words
    is_count = filler.number and filler.number.is_integer() and is_plural(words)
    return _joined(
        f"{filler.number:,.0f}" if is_count else None,
        words,
        filler.tail if filler.tail.startswith("of ") else None,
    )


def frame_of(template: Template, effect: Effect, cause: Frame) -> Frame:
    """A predicted event, as the cause of the next step of a chain."""
    slots = (template.actor, template.object, template.instrument)
    values = (effect.actor, effect.object, effect.instrument)
    actor, thing, instrument = (_filler_of(slot, value, cause) for slot, value in zip(slots, values, strict=True))
    if not actor and not thing and not template.noun and template.action in usage.DONE_TO_PEOPLE:
        thing = Filler("people", "person", PEOPLE.kind)
    place = effect.place.iri if effect.place else None
    named = (place, *(iri for each in (actor, thing, instrument) if each for iri in (each.entity, each.country)))
    return Frame(
        template.action,
        template.verb_class,
        template.event_type,
        template.noun,
        template.particle,
        "happened",
        actor,
        thing,
        instrument,
        place,
        tuple(dict.fromkeys(filter(None, named))),
        "active" if template.is_intransitive else None,
        template.complement,
    )


def _filler_of(slot: SlotTemplate | None, value: Value | None, cause: Frame) -> Filler | None:
    if slot is None or value is None:
        return None
    if value.iri and gazetteer.place(value.iri):
        return Filler(value.text, entity=value.iri, entity_kind="Place", preposition=slot.preposition)
    own = own_filler(slot.filler, cause) if slot.filler else None
    if own and (value.text.lower().endswith(own.words.lower()) or is_amount(own)):
        return own._replace(preposition=slot.preposition)
    if slot.preposition == "to" and slot.kind is None:
        return Filler(value.text, preposition="to", action=value.text.partition(" ")[0], is_clause=True)
    words = slot.words if slot.words and value.text.endswith(slot.words) else value.text
    nationality = value.text.removesuffix(words).strip()
    country = next((each for each in _countries(cause) if nationality in gazetteer.demonyms(each)), None)
    noun, of, tail = words.partition(" of ")
    concept = _joined(noun.rpartition(" ")[0], lemma_of(noun))
    return Filler(noun, concept, slot.kind, country=country, preposition=slot.preposition, tail=(of + tail).strip())


def _countries(cause: Frame) -> list[str]:
    owners = (each.country for each in (cause.actor, cause.object) if each)
    named = (each.entity for each in (cause.actor, cause.object) if each)
    return list(filter(None, map(country_of, (cause.place, *owners, *named, *cause.named))))
