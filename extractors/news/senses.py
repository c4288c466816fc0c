"""Which class a trigger has, and which role and slot each of its arguments."""

from functools import lru_cache
from typing import NamedTuple

from sequela.extractors.grounding.spelling import word_set
from sequela.extractors.news.fillers import Filler
from sequela.extractors.passage import PLACES, Passage
from sequela.extractors.records import Slot
from sequela.extractors.tagger.decoding import Array
from sequela.extractors.tagger.labels import Labels
from sequela.ontology.lexicon import Lexicon

FIRST_CLASS_ODDS = 3.0
"""The ontology lists a word's usual news class first. Another must be this much likelier to win."""
NEAR_ENOUGH = 0.6
"""For a word that no class lists, the tagger's own guess is taken from this probability up, before WordNet's."""
UNSEEN = 0.05
"""The probability of a curator's new class for one of its minor members, since the tagger gives it none."""

_ADJUNCT_ROLES = {"ARGM-TMP": "Time", "ARGM-LOC": "Location"}
_USUAL_ROLES = {
    "ARG0": ("Agent", "Causer", "Experiencer", "Pivot", "Stimulus"),
    "ARG1": ("Patient", "Theme", "Topic", "Stimulus", "Result", "Product"),
}
_UNDATED_WORDS = word_set("again already always ever first never often once ongoing sometimes still usually yet")
_PLACE_ROLES = frozenset({"Location", "Destination"})
_PLACE_PREPOSITIONS = frozenset({"in", "at", "on", "near", "off", "into", "across", "outside", "inside", "throughout"})


class _Choice(NamedTuple):
    lemma: str
    verb_class: str
    column: int | None
    """Among the tagger's classes, which do not include a curator's new ones."""


class Senses:
    def __init__(self, lexicon: Lexicon, labels: Labels) -> None:
        self._lexicon, self._labels = lexicon, labels
        self._columns = {name: column for column, name in enumerate(labels.classes)}
        self._choices = lru_cache(maxsize=50_000)(self._find_choices)
        self.role = lru_cache(maxsize=None)(self._find_role)

    def _find_choices(
        self, lemmas: tuple[str, ...], nominal: bool
    ) -> tuple[tuple[_Choice, ...], frozenset[str] | None]:
        """The classes that list any of the lemmas; or else those near the last, and those that it may not be given."""
        lexicon = self._lexicon
        classes_of = lexicon.classes_of_noun if nominal else lexicon.classes_of_verb
        listed = [(lemma, name) for lemma in lemmas for name in classes_of(lemma)]
        verb = (lexicon.verb_of_noun(lemmas[-1]) if nominal else lemmas[-1]) or ""
        # A listed phrasal verb comes first, and keeps its own sense whatever a curator says of the plain one.
        first = listed[0][0] if listed else ""
        stated = lexicon.stated_classes(verb if nominal else first)
        if listed := [(lemma, name) for lemma, name in listed if lemma == first and name in stated] or listed:
            return tuple(self._choice(*each) for each in listed), None
        barred = lexicon.barred_classes(verb)
        near = [
            name for name in (lexicon.near_classes(verb) if verb else ()) if lexicon.classes[name].top not in barred
        ]
        return tuple(self._choice(lemmas[-1], name) for name in near), barred

    def _choice(self, lemma: str, name: str) -> _Choice:
        classes = self._lexicon.classes
        known: str | None = name
        while known and known not in self._columns:
            known = classes[known].parent
        return _Choice(lemma, classes[name].given_as, self._columns[known] if known else None)

    def choose(self, lemmas: tuple[str, ...], probabilities: Array, *, nominal: bool) -> tuple[str, str | None]:
        """The lemma, of its phrasal and plain forms, and the class that fit the tagger's reading best."""
        choices, barred = self._choices(lemmas, nominal)
        best, belief = None, -1.0
        for rank, choice in enumerate(choices):
            if choice.column is None and not rank:
                return choice.lemma, choice.verb_class
            probability = UNSEEN if choice.column is None else probabilities.item(choice.column)
            if (probability := probability * (1 if rank else FIRST_CLASS_ODDS)) > belief:
                best, belief = choice, probability
        if barred is not None:
            column = int(probabilities.argmax())
            if probabilities.item(column) > NEAR_ENOUGH and self._labels.classes[column] not in barred:
                return lemmas[-1], self._labels.classes[column]
        return (best.lemma, best.verb_class) if best else (lemmas[-1], None)

    def _find_role(self, name: str | None, label: str) -> str | None:
        """What the ontology says, else what the tagger learned, else the class's usual role for the label."""
        if label in _ADJUNCT_ROLES:
            return _ADJUNCT_ROLES[label]
        usual = _USUAL_ROLES.get(label, ())
        if name is None:
            return {"ARG0": "Agent", "ARG1": "Theme"}.get(label)
        verb_class = self._lexicon.classes[name]
        learned = self._labels.roles.get(name) or self._labels.roles.get(verb_class.top, {})
        known = verb_class.propbank.get(label) or learned.get(label)
        return known or next(
            (role for role in usual if role in verb_class.roles), usual[0] if label == "ARG0" else None
        )


def _is_subject(passage: Passage, word: int) -> bool:
    """Also of "tornadoes" in "a series of tornadoes"."""
    return passage.relations[passage.heads[word] if passage.relations[word] == "nmod" else word] == "nsubj"


def slot_of(passage: Passage, label: str, role: str | None, filler: Filler, *, has_actor: bool) -> Slot | None:
    """Pundit's slot. The actor acts, and the object undergoes: one who dies, or a ship that sinks, is an object."""
    is_event = filler.word in passage.triggers
    if passage.relations[filler.word] == "amod" and not (filler.entity or filler.quantity or is_event):
        return None  # "military operations" and "the ongoing war" name no object and no time
    if label == "ARG0":
        return "actor"
    if label in ("ARG1", "ARGM-PRR"):  # PRR is the noun of a light verb: "make arrests"
        return "actor" if role == "Agent" and not has_actor else "object"
    if (
        label == "ARG2"
        and not has_actor
        and (_is_subject(passage, filler.word) or (is_event and filler.preposition == "by"))
    ):
        return "actor"  # To PropBank, a storm that strikes is an instrument.
    if label == "ARGM-TMP":
        return (
            None if filler.concept in _UNDATED_WORDS or passage.text.startswith("aged", filler.span.start) else "time"
        )
    if is_event:  # "killed in an explosion" names neither a place nor a tool
        return None
    if label == "ARGM-LOC":
        return "location"
    if role == "Instrument" or (label == "ARGM-MNR" and filler.preposition in ("with", "using")):
        return "instrument"
    if filler.entity is not None and filler.entity.label in PLACES:
        arrives = filler.preposition == "to" and (role in _PLACE_ROLES or label in ("ARG4", "ARGM-DIR", "ARGM-GOL"))
        return "location" if arrives or filler.preposition in _PLACE_PREPOSITIONS else None
    return "location" if role == "Location" and filler.preposition in _PLACE_PREPOSITIONS else None
