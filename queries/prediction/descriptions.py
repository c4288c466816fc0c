"""Words a generalised event for people."""

import re
from urllib.parse import unquote

from sequela.extractors.grounding.spelling import word_set
from sequela.graph.world import kind_of
from sequela.ontology.vocabulary import KIND, SQ, TYPE, VN
from sequela.ontology.world import bodies, gazetteer, kinds
from sequela.queries.prediction.records import Pattern

_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NOT_WORDS = re.compile(r"[-_ ]+")
_VOWEL_SOUND = re.compile(r"(?!uni(?!d|n)|us[ae]|uti|eu|one\b)[aeiou]|hour|heir", re.IGNORECASE)
_WITH_THE = re.compile(r"(?:United|Netherlands|Philippines|Middle)\b|.*\b(?:Republic|Ocean|Sea|Islands|Strip|Union)\b")
_UNCOUNTED = word_set(
    """arson cognition content damage destruction diplomacy electricity equipment evidence fog fraud information
    legislation money people personnel police smuggling torture violence weaponry weather"""
)
_STUFFS = frozenset({"matter.n.03"})
_NAMED = {SQ.Person: "named person", SQ.Organisation: "named organisation", SQ.Group: "named group"}


def describe(pattern: Pattern) -> str:
    """
    >>> describe(Pattern(event_class=TYPE.Earthquake, place=gazetteer.candidates("South America")[0].iri))
    'an earthquake in South America'
    """
    if pattern == Pattern(object=pattern.object):
        return _thing(pattern.object) if pattern.object else "anything"
    parts = [_event(pattern.action, pattern.event_class)]
    for lead, iri in (("by", pattern.actor), ("involving", pattern.object), ("with", pattern.instrument)):
        if iri:
            parts.append(f"{lead} {_thing(iri)}")
    if pattern.place:
        parts.append(f"in {_name(pattern.place)}")
    return " ".join(parts)


def _event(verb: str | None, event_class: str | None) -> str:
    quoted = verb and f'"{verb.replace("_", " ")}"'
    if event_class and event_class in TYPE:
        words = _WORD_START.sub(" ", TYPE.local_name(event_class)).lower()
        return f"{_one(words)} ({quoted})" if quoted else _one(words)
    if quoted:
        return f"an event of {quoted}"
    if event_class is None:
        return "an event"
    name = VN.local_name(event_class)
    group = name.removeprefix("levin-")
    return f"an event of the verb class {name}" if group == name else f"an event of Levin's group {group}"


def _thing(iri: str) -> str:
    """In these slots a place also stands for what belongs to it, and a body for its organs and members."""
    if place := gazetteer.place(iri):
        return f"a place in {place.name}" if place.kind == "continent" else _name(iri)
    if body := bodies.body(iri):
        return f"{_name(iri)} or a member" if body.members else _name(iri)
    return _event(None, iri) if iri in VN else _name(iri)


def _name(iri: str) -> str:
    if iri in KIND:
        label = kinds.label(kind_of(iri)) or KIND.local_name(iri)
        return label if kinds.is_among(kind_of(iri), _STUFFS) else _one(label)
    if iri in SQ:
        return _one(_NAMED.get(iri) or _WORD_START.sub(" ", SQ.local_name(iri)).lower())
    if body := bodies.body(iri):
        return f"the {body.name}" if " " in body.name else body.name
    if place := gazetteer.place(iri):
        return f"the {place.name}" if _WITH_THE.match(place.name) else place.name
    # A curator's own term. Its IRI most often ends in its name.
    name = " ".join(_NOT_WORDS.split(unquote(re.split("[/#:]", iri.rstrip("/#"))[-1])))
    return f'"{name}"' if name.replace(" ", "").isalpha() else f"<{iri}>"


def _one(noun: str) -> str:
    if noun.rpartition(" ")[2] in _UNCOUNTED:
        return noun
    return f"{'an' if _VOWEL_SOUND.match(noun) else 'a'} {noun}"
