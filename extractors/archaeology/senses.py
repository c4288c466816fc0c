"""A trigger's action, VerbNet class and event type, and the roles of its arguments. Its kind settles its sense."""

import re
from functools import lru_cache
from typing import NamedTuple

from sequela.extractors.grounding.spelling import word_set
from sequela.ontology.lexicon import Lexicon
from sequela.ontology.morphology import is_noun, is_verb, noun_lemma, verb_lemma
from sequela.ontology.vocabulary import LEX, ROLE, VN

_CLASSES = {
    "SURVEY": "investigate-35.4 assessment-34.1 transcribe-25.4 scribble-25.2 register-54.1",
    "EXCAVATION": "search-35.2 hunt-35.1 investigate-35.4 assessment-34.1",
    "FIND": "discover-84 obtain-13.5.2 encounter-30.5 see-30.1 sight-30.2",
    "VISIT": "investigate-35.4 meet-36.3 assessment-34.1 see-30.1 sight-30.2",
    "DESCRIPTION": "characterize-29.2 say-37.7 scribble-25.2 transcribe-25.4 illustrate-25.3 image_impression-25.1 "
    "classify-29.10 indicate-78",
    "CREATION": "create-26.4 build-26.1 establish-55.5",
    "ALTERATION": "other_cos-45.4 destroy-44 break-45.1 remove-10.1 slide-11.2 send-11.1 bring-11.3 put-9.1 build-26.1 "
    "create-26.4 remedy-45.7 turn-26.6.1 substitute-13.6.2 use-105.1 fill-9.8 cut-21.1 steal-10.5",
}
"""The classes that an event of each kind may have. The first is for a word that has none of them."""
_TYPES = {kind: kind.capitalize() for kind in _CLASSES} | {"VISIT": "SiteVisit"}
"""The types of news would mislead: a field visit is no diplomacy, and robbing a wall no crime."""
ACTIONS = {"brief": "watch", "photography": "photograph", "geophysics": "survey", "excav": "excavate", "rec": "record"}
_LAST_PARTICLE = re.compile(
    r"(?:[ -](?:up|out|down|over|in|off|away|through|to|for|on|upon|into|across|light|open|bare))+$"
)
_UNCHANGED_PASTS = word_set("cut put recut reset set split")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_ROLES = {
    "agent": ("Agent", "Experiencer"),
    "patient": ("Patient", "Product", "Result", "Stimulus", "Topic", "Theme"),
}
_ADJUNCTS = {"date": ("ARGM-TMP", "Time"), "place": ("ARGM-LOC", "Location"), "role": ("ARGM-PRD", None)}
_SEARCHES = word_set("search-35.2 hunt-35.1 investigate-35.4")


class Sense(NamedTuple):
    action: str
    nominal: bool
    verb_class: str | None
    event_type: str


class Senses:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._stated_roles = {label: dict(lexicon.facts.curated(LEX[label.lower()])) for label in ("ARG0", "ARG1")}
        self.of = lru_cache(maxsize=20_000)(self._find)
        self.role = lru_cache(maxsize=1000)(self._find_role)

    def _find(self, trigger: str, kind: str) -> Sense:
        """Of a trigger in lower case."""
        lexicon = self._lexicon
        action, nominal = self._action(trigger, kind)
        listed = lexicon.classes_of_verb(action) or lexicon.near_classes(action)
        classes, fitting = [lexicon.classes[name] for name in listed], _CLASSES.get(kind, "").split()
        names = [each.given_as for each in classes if each.top in fitting or not fitting]
        # What a curator says of a verb may be meant for news, so it yields to a class that fits the kind.
        stated = [lexicon.classes[name].given_as for name in lexicon.stated_classes(action)]
        verb_class = next(iter(names or stated or fitting), None)
        return Sense(action, nominal, verb_class, _TYPES.get(kind, "RecordedEvent"))

    def _action(self, trigger: str, kind: str) -> tuple[str, bool]:
        """And whether the trigger is a noun. With no parts of speech to go by, a word that can be a noun is one."""
        word = (_WORD.findall(_LAST_PARTICLE.sub("", trigger)) or [trigger])[-1]
        if _is_past(word):
            return verb_lemma(word, "VBN"), False
        noun, verb = noun_lemma(word, "NNS"), verb_lemma(word, "VBZ")
        is_verbal = (kind == "DESCRIPTION" and word == verb + "s") or (kind == "FIND" and word == "revealing")
        if is_verb(verb) and (is_verbal or not is_noun(noun)):
            return verb, False
        return ACTIONS.get(noun) or self._lexicon.verb_of_noun(noun) or noun, True

    def _find_role(self, verb_class: str | None, slot: str) -> tuple[str, str | None]:
        """PropBank's label and VerbNet's role."""
        if slot not in _ROLES:
            return _ADJUNCTS.get(slot, ("ARGM", None))
        label = "ARG0" if slot == "agent" else "ARG1"
        if stated := self._stated_roles[label].get(VN[verb_class or ""]):
            return label, ROLE.local_name(stated)
        if (
            slot == "patient" and verb_class and self._lexicon.classes[verb_class].top in _SEARCHES
        ):  # their Theme is what is sought
            return label, "Location"
        roles = self._lexicon.classes[verb_class].roles if verb_class else _ROLES[slot]
        return label, next((role for role in _ROLES[slot] if role in roles), None)


def _is_past(word: str) -> bool:
    return word in _UNCHANGED_PASTS or (not word.endswith(("s", "ing")) and verb_lemma(word, "VBN") != word)
