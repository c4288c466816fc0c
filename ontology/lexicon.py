"""What the ontology knows of words: the classes of verbs and nouns, and the types of event that they signal."""

import hashlib
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from sequela.ontology import word_tables, world
from sequela.ontology.event_types import Trigger, Triggers, best_type
from sequela.ontology.facts import Facts
from sequela.ontology.morphology import verb_lemma
from sequela.ontology.own_world import OwnWorld
from sequela.ontology.verb_classes import VerbClass, as_lemma, read_classes, read_members
from sequela.ontology.vocabulary import LEX, RDF, RDFS, VN

__all__ = ["Lexicon", "VerbClass"]

SHIPPED = tuple(
    Path(__file__).with_name(f"{name}.ttl") for name in ("verbnet", "news", "event-types", "nouns", "causal-rules")
)

_T = TypeVar("_T")
_CACHE_SIZE = 20_000
_PREFIXED = re.compile(r"(?:re|un|co)-?(.{3,})")
_SUFFIXES = (("ization", "ize"), ("isation", "ise"), ("ication", "y"), ("ation", "ate"), ("ment", ""))
_BRITISH = (
    (re.compile(r"(?<=..[iy])s(?=(?:e|ation)(?:_|$))"), "z"),
    (re.compile(r"(?<=...)our$"), "or"),
    (re.compile(r"(?<=^instal)$|(?<=^(?:fulfi|disti)l)$|(?<=^enrol)$"), "l"),
    (re.compile(r"^plough"), "plow"),
    (re.compile(r"^practise$"), "practice"),
)


class Lexicon:
    """Lemmas are lower-case, and a phrasal verb has an underscore: "step_down".

    >>> Lexicon.load().classes_of_verb("assassinate")
    ('murder-42.1',)
    """

    version: str
    """A hash of the files read, and of the world knowledge that names are linked to."""
    facts: Facts
    """The files' triples, for the parts that read other terms: aliases, places and causal rules."""
    classes: Mapping[str, VerbClass]
    """Every class and subclass, by id."""
    verbs: Collection[str]
    """Every verb that a class lists."""
    world: OwnWorld

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.version = hashlib.sha256(f"{facts.digest} {world.version()}".encode()).hexdigest()[:16]
        self.classes = read_classes(facts)
        self._members = read_members(facts, self.classes)
        self.verbs = self._members.keys()
        self.world = OwnWorld(facts)
        self._stated: dict[str, tuple[str, ...]] = {}
        for iri, verb in facts.curated(LEX.member):
            self._stated[as_lemma(verb)] = (*self._stated.get(as_lemma(verb), ()), VN.local_name(iri))
        self._barred = _read_barred(facts, self.classes)
        self._triggers = Triggers(facts, self.classes)
        self._base_verbs = _read_base_verbs(facts)
        self._verb_of_noun = lru_cache(_CACHE_SIZE)(self._find_verb_of_noun)
        self._noun_classes = {noun: self._classes_of_trigger(noun) for noun in self._triggers.nouns}
        self._cues = lru_cache(_CACHE_SIZE)(self._find_cues)
        self._type = lru_cache(_CACHE_SIZE)(self._find_type)

    @classmethod
    def load(cls, *additions: Path) -> "Lexicon":
        """The shipped ontology and a curator's Turtle files. Raises OntologyError for a file that cannot be used."""
        return cls(Facts((*SHIPPED, *additions), also_hashed=word_tables.PATH))

    def classes_of_verb(self, lemma: str) -> tuple[str, ...]:
        """The classes that list it: a curator's, our extension's, VerbNet's, then those where it is a minor member."""
        return _find(self._members, lemma) or ()

    def stated_classes(self, lemma: str) -> tuple[str, ...]:
        """Those that a curator has made a verb a member of. No other is given to it in news."""
        return _find(self._stated, lemma) or ()

    def barred_classes(self, lemma: str) -> frozenset[str]:
        """The top-level classes that a curator has taken a verb out of, which are not to be guessed for it."""
        return _find(self._barred, lemma) or frozenset()

    def classes_of_noun(self, lemma: str) -> tuple[str, ...]:
        """Those that its event types give a noun or adjective, or else those of its verb."""
        return _find(self._noun_classes, lemma) or self.classes_of_verb(self.verb_of_noun(lemma) or "")

    def near_classes(self, lemma: str) -> tuple[str, ...]:
        """For a verb that no class lists: the classes of its synonyms, then its hypernyms, or else of its stem."""
        related = (_find(word_tables.table("related-verbs"), lemma) or "").split()
        if near := tuple(dict.fromkeys(class_id for verb in related for class_id in self.classes_of_verb(verb))):
            return near
        if prefixed := _PREFIXED.fullmatch(lemma):
            near = self.classes_of_verb(prefixed[1])
        verb, particle, _ = lemma.partition("_")
        if particle and not near:
            near = self.classes_of_verb(verb) or self.near_classes(verb)
        return near

    def verb_of_noun(self, lemma: str) -> str | None:
        """The verb that names the same event: "explosion" gives "explode", and "earthquake" has none."""
        return self._verb_of_noun(lemma)

    def _find_verb_of_noun(self, lemma: str) -> str | None:
        for spelling in (lemma, *respellings(lemma)):
            if spelling in self._base_verbs:
                return self._base_verbs[spelling]
        if verb := _find(word_tables.table("verbs-of-nouns"), lemma):
            return verb
        guesses = [lemma.removesuffix(suffix) + ending for suffix, ending in _SUFFIXES if lemma.endswith(suffix)]
        if lemma.endswith(("ing", "ed")):
            guesses.append(verb_lemma(lemma, "VBG" if lemma.endswith("ing") else "VBN"))
        return next((verb for verb in guesses if verb != lemma and len(verb) > 2 and self.classes_of_verb(verb)), None)

    def outline(self, lemma: str) -> tuple[object, ...]:
        """All that is known of a word. Where two lexicons give the same, they read its events alike."""
        verb = self.verb_of_noun(lemma)
        uses = (lemma, verb) if verb else (lemma,)
        listed = [self.classes_of_noun(lemma), *(self.classes_of_verb(use) or self.near_classes(use) for use in uses)]
        return (
            verb,
            [[(name, self.classes[name].given_as, self.classes[name].top) for name in names] for names in listed],
            [(bool(self.classes_of_verb(use)), self.stated_classes(use), self.barred_classes(use)) for use in uses],
            [self._outline_triggers(lemma, nominal) for nominal in (False, True)],
        )

    def _outline_triggers(self, lemma: str, nominal: bool) -> list[object]:
        """A type's other classes do not matter to a word that has classes of its own."""
        own = {
            self.classes[name].given_as for name in (self.classes_of_noun if nominal else self.classes_of_verb)(lemma)
        }
        return [
            (kind.name, kind.rank, kind.classes & own if own else kind.classes, needs_class, needs_cue and kind.cues)
            for kind, needs_class, needs_cue in self._triggers_of(lemma, nominal)
        ]

    def listed_words(self) -> set[str]:
        """The verbs and nouns that the files name."""
        return {*self._members, *self._triggers.nouns, *self._triggers.verbs, *self._base_verbs, *self._barred}

    def type_of_class(self, verb_class: str) -> str | None:
        """The type that all of its verbs signal, unless they signal another."""
        return self._triggers.whole_classes.get(verb_class)

    def is_event_noun(self, lemma: str) -> bool:
        """Whether an event type lists this noun or adjective, with or without a cue."""
        return _find(self._triggers.nouns, lemma) is not None

    def event_type(self, lemma: str, *, nominal: bool, verb_class: str | None, context: Iterable[str]) -> str | None:
        """The local name of the type that fits best, such as "AviationAccident".

        `context` holds the lemmas of the trigger's modifiers and of its fillers' head words. Without a `verb_class`,
        the word's first class is assumed. The context is read only if the word has cues.
        """
        cues = self._cues(lemma, nominal)
        return self._type(lemma, nominal, verb_class, cues and cues.intersection(context))

    def _find_cues(self, lemma: str, nominal: bool) -> frozenset[str]:
        return _all_of(*(trigger.type.cues for trigger in self._triggers_of(lemma, nominal) if trigger.needs_cue))

    def _find_type(self, lemma: str, nominal: bool, verb_class: str | None, cues: frozenset[str]) -> str | None:
        if verb_class is None:
            verb_class = next(iter(self.classes_of_noun(lemma) if nominal else self.classes_of_verb(lemma)), None)
        found = best_type(self._triggers_of(lemma, nominal), verb_class, cues)
        return found or self.type_of_class(verb_class or "")

    def _triggers_of(self, lemma: str, nominal: bool) -> Sequence[Trigger]:
        triggers = _find(self._triggers.nouns if nominal else self._triggers.verbs, lemma)
        if triggers is None and nominal:
            triggers = _find(self._triggers.verbs, self.verb_of_noun(lemma) or "")
        return triggers or ()

    def _classes_of_trigger(self, noun: str) -> tuple[str, ...]:
        """For each of its types, those of its verb's classes that are tied to the type, or the type's noun class."""
        of_verb = self.classes_of_verb(self.verb_of_noun(noun) or "")
        triggers = self._triggers.nouns[noun]
        # A noun such as "launch", which has a type only beside a cue, keeps its verb's classes for its other uses.
        classes = list(of_verb) if all(trigger.needs_cue for trigger in triggers) else []
        for trigger in triggers:
            classes += [c for c in of_verb if c in trigger.type.classes] or trigger.type.noun_classes
        return tuple(dict.fromkeys(classes))


def _read_base_verbs(facts: Facts) -> dict[str, str | None]:
    base_verbs: dict[str, str | None] = {}
    # File by file, so that a later description of a noun replaces an earlier one, even to take its verb away.
    labels = facts.table(RDFS.label)
    for _, tables in facts.files:
        verbs = tables.get(LEX.baseVerb, {})
        nouns = [iri for iri, types in tables.get(RDF.type, {}).items() if LEX.Noun in types]
        for iri in (*nouns, *verbs):
            for label in labels.get(iri, ()):
                base_verbs[as_lemma(label)] = as_lemma(verbs[iri][0]) if iri in verbs else None
    return base_verbs


def _read_barred(facts: Facts, classes: Mapping[str, VerbClass]) -> dict[str, frozenset[str]]:
    barred: dict[str, frozenset[str]] = {}
    for iri, predicate, value in facts.retracted:
        if predicate in (LEX.member, LEX.minorMember) and (verb_class := classes.get(VN.local_name(iri))):
            verb = as_lemma(value[1:].rpartition('"')[0])
            barred[verb] = barred.get(verb, frozenset()) | {verb_class.top}
    return barred


@lru_cache(maxsize=1024)
def _all_of(*cues: frozenset[str]) -> frozenset[str]:
    """Remembered, so that the many words of the same types share one set."""
    return frozenset().union(*cues)


def _find(table: Mapping[str, _T], lemma: str) -> _T | None:
    if lemma in table:
        return table[lemma]
    for spelling in respellings(lemma):
        if spelling in table:
            return table[spelling]
    return None


@lru_cache(maxsize=_CACHE_SIZE)
def respellings(lemma: str) -> tuple[str, ...]:
    """Other ways to write a word: in American spelling, and without its hyphen ("re-elect")."""
    american = lemma
    for pattern, replacement in _BRITISH:
        american = pattern.sub(replacement, american)
    return tuple(spelling for spelling in dict.fromkeys((american, american.replace("-", ""))) if spelling != lemma)
