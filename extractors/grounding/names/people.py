"""Gathers the forms of each person's name in one text: "Hamid Karzai", "Mr Karzai", "Karzai"."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from sequela.extractors.grounding.names.known import Gender, KnownNames, known_gender
from sequela.extractors.grounding.names.mentions import Mention
from sequela.extractors.grounding.names.personal_words import (
    FAMILY_NAME_FIRST,
    GENERATIONS,
    GIVEN_NAME_GENDERS,
    PARTICLES,
    TITLE_GENDERS,
    is_common_name,
)
from sequela.extractors.grounding.spelling import name_key, normalise_name, unaccented
from sequela.extractors.records import Referent

_HIGHEST_OFFICES = ("chancellor", "pm", "premier", "president")
_MOST_NAMESAKES = 12  # Beyond this many bearers of one name, none is chosen.


class Parts(NamedTuple):
    names: tuple[str, ...]
    """As keys, without particles: ("bashar", "assad")."""
    generation: str
    """Such as "jr" or "ii"."""

    @property
    def is_full(self) -> bool:
        return len(self.names) > 1 or (self.generation not in ("", "jr", "sr", "junior"))


@dataclass(slots=True)
class Person:
    parts: Parts
    referent: Referent
    gender: Gender | None
    start: int
    """Where the text first gives the full name."""
    titles: set[str] = field(default_factory=set)


class People:
    """The people whom a text names in full."""

    def __init__(self, mentions: Iterable[Mention], known: KnownNames) -> None:
        self._known = known
        self._by_key: dict[str, Person] = {}
        self._by_name: dict[str, list[Person]] = {}
        full = [mention for mention in mentions if parts_of(mention.name).is_full]
        for mention in sorted(full, key=lambda each: (-len(parts_of(each.name).names), -len(each.key))):
            if mention.key not in self._by_key:
                self._by_key[mention.key] = self._place(mention)
            person = self._by_key[mention.key]
            person.start = min(person.start, mention.start)
            person.titles.update(mention.titles)
            person.gender = gender_of_titles(mention.titles) or person.gender

    def bearers(self, name: str) -> Sequence[Person]:
        """Those who have this one name as their first or last, or else among the rest."""
        parts = parts_of(name)
        found = self._by_name.get(parts.names[-1], ()) if parts.names and not parts.is_full else ()
        if len(found) > _MOST_NAMESAKES:
            return found
        found = [each for each in found if parts.generation in ("", each.parts.generation)]
        return [each for each in found if parts.names[0] in (each.parts.names[0], each.parts.names[-1])] or found

    def referent_of(self, mention: Mention) -> Referent:
        if mention.key in self._by_key:
            return self._by_key[mention.key].referent
        # "Mr Smith" and "Mrs Smith" are two people.
        title = "Mrs " if mention.titles[:1] == ("mrs",) else ""
        return self._bearer(mention) or Referent("Person", title + _spelled(mention.name), local=True)

    def _bearer(self, mention: Mention) -> Referent | None:
        bearers, known = self.bearers(mention.name), self._find(mention)
        if len(bearers) > _MOST_NAMESAKES:
            return None
        gender, title = gender_of_titles(mention.titles), next(iter(mention.titles), None)
        if known and gender and known_gender(known.name) not in (None, gender):
            known = None
        fitting = [each for each in bearers if gender is None or each.gender in (None, gender)]
        titled = [each for each in fitting if title in each.titles]
        if known and not titled and (not bearers or title in _HIGHEST_OFFICES):
            return known  # "President Obama" is not the Michelle Obama of the text.
        if len(fitting) > 1:
            fitting = titled or [each for each in fitting if gender and each.gender == gender]
        if len(fitting) != 1:
            return None
        # Until a namesake has been brought in, a famous surname may as well be the famous person's.
        is_contested = known and known != fitting[0].referent and mention.start < fitting[0].start
        return None if is_contested else fitting[0].referent

    def _find(self, mention: Mention) -> Referent | None:
        for name in (*(f"{title} {mention.name}" for title in mention.titles[:1]), mention.name):
            if (known := self._known.find(name)) and known.kind == "Person":
                return known
        return None

    def _place(self, mention: Mention) -> Person:
        """The one person whose longer name this shortens, or else a new one."""
        parts, known = parts_of(mention.name), self._find(mention)
        namesakes = self._by_name.get(parts.names[-1], [])[:_MOST_NAMESAKES]
        longer = [each for each in namesakes if each.referent == known or shortens(parts, each.parts)]
        if len(longer) == 1:
            if known and self._known.find(longer[0].referent.name) is None:
                longer[0].referent = known
            return longer[0]
        first, last = parts.names[0], parts.names[-1]
        is_vague = len(parts.names) == 2 and (min(len(first), len(last)) == 1 or is_common_name(first, last))
        is_local = is_vague or bool(longer) or not mention.is_capitalised
        referent = known or Referent("Person", _spelled(mention.name), local=is_local)
        person = Person(parts, referent, known_gender(referent.name) or GIVEN_NAME_GENDERS.get(first), mention.start)
        if not longer:
            for name in dict.fromkeys(parts.names):
                self._by_name.setdefault(name, []).append(person)
        return person


def gender_of_titles(titles: Iterable[str]) -> Gender | None:
    return next((TITLE_GENDERS[title] for title in titles if title in TITLE_GENDERS), None)


@lru_cache(maxsize=8192)
def parts_of(name: str) -> Parts:
    words = [name_key(word) for word in normalise_name(name, "Person").split()]
    generation = words.pop() if len(words) > 1 and words[-1] in GENERATIONS else ""
    names = [word.removeprefix("al ").removeprefix("el ") for word in words[:-1] if word not in PARTICLES]
    names.append(words[-1].removeprefix("al ").removeprefix("el ") if words else "")
    if words[:1] == ["al"] and len(names) == 1:  # Al Gore
        names.insert(0, "al")
    return Parts(tuple(names), generation)


def shortens(short: Parts, long: Parts) -> bool:
    """As "George Bush" and "G. Bush" do "George W. Bush", and "Lopez Obrador" does "Andres Manuel Lopez Obrador"."""
    if short.generation != long.generation:
        return False
    rest = iter(long.names)
    return all(any(name == each or name == each[:1] for each in rest) for name in short.names)


def _spelled(name: str) -> str:
    words = unaccented(normalise_name(name, "Person")).replace(",", "").split()
    if len(words) == 2 and "-" in words[1] and words[0].lower() in FAMILY_NAME_FIRST:
        words[1] = words[1].capitalize()
    return " ".join(words)
