"""Fills one slot of a template with words, for one cause."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from sequela.ontology.vocabulary import BODY
from sequela.ontology.world import gazetteer
from sequela.queries.prediction import usage
from sequela.queries.prediction.common_words import (
    THE_CAUSE,
    is_person,
    takes_nationality,
)
from sequela.queries.prediction.inflection import (
    is_plural,
    name_in_sentence,
    with_article,
)
from sequela.queries.prediction.paths import ROLES, country_of, scene
from sequela.queries.prediction.records import Filler, Frame, Projection, SlotTemplate, Value


class NounPhrase(NamedTuple):
    words: str
    article: str = ""
    plural: bool = False
    iri: str | None = None
    """Of the named thing that it is."""
    country: str | None = None
    """The one that it names, as a noun or as a nationality."""
    is_person: bool = False

    def text(self, owner: "NounPhrase | None" = None) -> str:
        article = self.article
        if article == "its":
            article = "the" if owner is None else "their" if owner.plural or owner.is_person else "its"
        return with_article(article, self.words)


PEOPLE_AT_LARGE = NounPhrase("people", plural=True, is_person=True)


def fill(slot: SlotTemplate | None, cause: Frame, values: Mapping[Projection, Value]) -> NounPhrase | None:
    if slot is None:
        return None
    if slot.filler and (value := values.get(slot.filler)):
        if value.iri and gazetteer.place(value.iri):
            return _name(value.text, value.iri)._replace(country=country_of(value.iri))
        own = own_filler(slot.filler, cause)
        return definite(own, value) if own else _name(value.text, value.iri)
    if slot.words is None:
        return None
    if slot._replace(preposition=None) == THE_CAUSE:
        words = _noun_for(cause)
        return NounPhrase(words, "the", is_plural(words))
    phrase = NounPhrase(slot.words, slot.article, is_plural(slot.words), is_person=is_person(slot.kind))
    if slot.attribute and (nationality := values.get(slot.attribute)):
        article = "the" if slot.article == "its" or slot.words == "parliament" else slot.article
        words = "leader" if slot.words == "president" else slot.words  # Not every country has one.
        return phrase._replace(words=f"{nationality.text} {words}", article=article, country=nationality.text)
    is_other = (slot.words, slot.article) == ("country", "a") and country_of(scene(cause))
    return phrase._replace(article="another") if is_other else phrase


def own_filler(projection: Projection, cause: Frame) -> Filler | None:
    filler: Filler | None = getattr(cause, projection.start) if projection.start in ROLES else None
    return None if projection.steps else filler


def _name(name: str, iri: str | None, *, plural: bool = False) -> NounPhrase:
    return NounPhrase(name, "the" if name_in_sentence(name) != name else "", plural, iri)


def definite(own: Filler, value: Value) -> NounPhrase:
    person = own.entity_kind == "Person" or is_person(own.kind)
    if own.concept is None and own.entity:
        is_team = own.determiner == "the" and own.entity_kind == "Organisation" and own.entity not in BODY
        phrase = _name(value.text, value.iri, plural=(is_team or own.entity_kind == "Group") and is_plural(value.text))
        return phrase._replace(is_person=person, article="the" if own.determiner == "the" else phrase.article)
    words = value.text
    if words == "people":
        return PEOPLE_AT_LARGE
    if own.is_capitalised or (own.country and own.kind is None and own.words.title() in _demonyms(own.country)):
        words = own.concept if own.concept and own.concept.lower() == words else words.title()
    elif own.attributes and own.kind and own.kind.startswith(f"{own.attributes[-1].lower()}_"):
        words = f"{own.attributes[-1].lower()} {words}"
    nationality = next(iter(gazetteer.demonyms(own.country)), None) if own.country else None
    plural = is_plural(words) or words.endswith("ese")
    if nationality and words.islower() and not own.action and takes_nationality(own.kind):
        words = f"{nationality} {words}"
    return NounPhrase(words, "the", plural, value.iri, nationality, person)


def _demonyms(country: str) -> set[str]:
    return {word + ending for word in gazetteer.demonyms(country) for ending in ("", "s")}


def _noun_for(cause: Frame) -> str:
    if cause.noun and cause.noun not in (*usage.STATES, "dead", "injured", "wounded"):
        return cause.noun
    if cause.action is None and cause.object and cause.object.concept:
        return cause.object.words
    if cause.event_type:
        return re.sub(r"(?<=.)(?=[A-Z])", " ", cause.event_type).lower()
    return "move" if cause.actor else "incident"
