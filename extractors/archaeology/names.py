"""Who and what a record's names stand for: "Mr A T Cluness", "A. T. Cluness" and "Cluness" are one person."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from sequela.extractors.archaeology.bodies import Bodies
from sequela.extractors.archaeology.labels import outermost
from sequela.extractors.grounding.names.known import Gender, KnownNames
from sequela.extractors.grounding.names.people import Parts, gender_of_titles, parts_of, shortens
from sequela.extractors.grounding.names.personal_words import TITLES, is_common_name
from sequela.extractors.grounding.spelling import normalise_name, unaccented, word_set
from sequela.extractors.records import Entity, Referent
from sequela.ontology.facts import Facts

# A peer or a saint is known by the title.
_RANKS = word_set("lord lady duke duchess king queen prince princess bishop archbishop pope emperor")
_TITLES = (TITLES - _RANKS) | word_set(
    "the revd dean major misses canon messrs fr hon rt very cdr lieut maj-gen lt-col lieut-col"
)
_HONOURS = re.compile(r"(?:,? (?:Esq|F\.? ?S\.? ?A\.?(?: ?Scot)?|F\.?R\.?S|[OMC]\.?B\.?E|M\.?D|M\.?P)\.?){1,4}$")
_SURNAME_FIRST = re.compile(r"([^\s,]+), ((?:[A-Z][. ]{0,2}){1,4})")
_WORD = re.compile(r"[^\s.,]+")
_INITIALS = re.compile(r"(?:[A-Z][. ]{0,2}){2,4}")
_OPENS_BRACKET = re.compile(r" ?\( ?")
_MEMBER_OF = re.compile(r",? (?:of|for|from)(?: the)? |, ")
_MOST_NAMESAKES = 12


class _Name(NamedTuple):
    spelled: str
    """Without titles, and with a stop after each initial."""
    parts: Parts
    gender: Gender | None
    initials: str
    is_initials: bool


class RecordNames:
    def __init__(self, facts: Facts) -> None:
        self._known = KnownNames(facts)

    def link(self, text: str, entities: Sequence[Entity]) -> list[Entity]:
        """Gives a referent to each person and body, and to each place and named site that has none yet."""
        found = list(entities)
        bodies = Bodies([entity.span.of(text) for entity in found if entity.label == "ORG"], self._known)
        people = []
        for at, entity in enumerate(found):
            if entity.label == "PERSNAME":
                people.append(at)
            elif entity.label == "ORG":
                found[at] = entity._replace(referent=bodies.referent_of(entity.span.of(text)))
            elif entity.label in ("PLACE", "SITENAME") and entity.referent is None:
                # There are dozens of each Dun Mor and St Mary's Church, so documents do not share them.
                place = Referent("Place", normalise_name(entity.span.of(text), "Place"), local=True)
                found[at] = entity._replace(referent=place)
        if people:
            employers = _employers(text, found)
            names = [_name_of(found[at].span.of(text)) for at in people]
            persons = _Persons(names, self._known)
            for at, name in zip(people, names, strict=True):
                body = employers.get(at)
                found[at] = found[at]._replace(referent=persons.referent_of(name, body), body=body)
        return found


class _Persons:
    """Those whom one record names by more than a surname."""

    def __init__(self, names: Sequence[_Name], known: KnownNames) -> None:
        self._known = known
        self._by_surname: dict[str, list[_Name]] = {}
        self._by_initials: dict[str, list[_Name]] = {}
        self._employed: dict[str, Referent] = {}
        full = dict.fromkeys(name for name in names if name.parts.is_full and not name.is_initials)
        for name in sorted(full, key=lambda each: (-len(each.parts.names), -len(each.spelled), each.gender is None)):
            if not self._bearers(name):
                self._by_surname.setdefault(name.parts.names[-1], []).append(name)
                self._by_initials.setdefault(name.initials, []).append(name)

    def referent_of(self, name: _Name, body: Referent | None) -> Referent:
        if curated := self._curated(name.spelled):
            return curated
        bearers = self._by_initials.get(name.initials, []) if name.is_initials else self._bearers(name)
        if len(bearers) == 1:
            return self._referent(bearers[0])
        if name.is_initials and body:
            own = Referent("Person", f"{name.spelled} ({body.name})", local=body.local)
            self._employed[name.spelled] = own
            return own
        if name.parts.is_full and not name.is_initials and not bearers:
            return self._referent(name)
        title = "Mrs " if name.gender == "female" and not name.parts.is_full else ""
        return self._employed.get(name.spelled) or Referent("Person", title + name.spelled, local=True)

    def _bearers(self, name: _Name) -> list[_Name]:
        namesakes = self._by_surname.get(name.parts.names[-1], [])[:_MOST_NAMESAKES]
        return [each for each in namesakes if _may_be(name, each)]

    def _referent(self, name: _Name) -> Referent:
        first, *middle, last = (*name.parts.names[:1], *name.parts.names[1:-1], name.parts.names[-1])
        is_vague = not middle and is_common_name("john" if len(first) == 1 else first, last)
        has_husband = name.gender == "female" and any(
            each.parts == name.parts and each.gender == "male" for each in self._by_surname.get(last, ())
        )
        spelled = f"Mrs {name.spelled}" if has_husband else name.spelled
        return self._curated(spelled) or Referent("Person", spelled, local=is_vague)

    def _curated(self, name: str) -> Referent | None:
        found = self._known.curated(name)
        return found if found and found.kind == "Person" else None


def _may_be(short: _Name, long: _Name) -> bool:
    if short.gender and long.gender and short.gender != long.gender:
        return False
    is_first_alike = not short.parts.is_full or short.parts.names[0][:1] == long.parts.names[0][:1]
    return is_first_alike and shortens(short.parts, long.parts)


@lru_cache(maxsize=8192)
def _name_of(written: str) -> _Name:
    written = " ".join(written.split())
    if _INITIALS.fullmatch(written) and (
        len(written) < 4 or not written.isalpha() or not re.search("[AEIOUY]", written)
    ):
        letters = "".join(filter(str.isalpha, written))
        return _Name(letters, Parts((letters.lower(),), ""), None, letters, True)
    if surname_first := _SURNAME_FIRST.fullmatch(written):
        written = f"{surname_first[2]} {surname_first[1]}"
    words, titles = _WORD.findall(_HONOURS.sub("", written)) or [written], []
    while len(words) > 1 and words[0].lower() in _TITLES and (not words[0].isupper() or written.isupper()):
        titles.append(words.pop(0).lower())
    spelled = []
    for word in words[:-1]:
        is_run = len(word) <= 3 and word.isupper() and (not written.isupper() or not re.search("[AEIOUY]", word))
        spelled += [f"{letter.upper()}." for letter in word] if is_run or len(word) == 1 else [_capitalised(word)]
    name = unaccented(" ".join([*spelled, _capitalised(words[-1], is_surname=True)]))
    # One word at a time, or "A. T." would be closed up into one.
    parts = Parts(tuple(parts_of(word).names[-1] for word in name.split()), "")
    return _Name(name, parts, gender_of_titles(titles), "".join(word[0] for word in name.split()), False)


def _capitalised(word: str, *, is_surname: bool = False) -> str:
    if word.isupper() and not re.fullmatch("[IVX]+", word):
        word = word.lower()
    is_particle = not is_surname and word in ("ap", "de", "du", "la", "le", "mac", "of", "the", "van", "von")
    return normalise_name(word, "Person") if word.islower() and not is_particle else word.replace("’", "'")


def _employers(text: str, entities: Sequence[Entity]) -> dict[int, Referent]:
    """For "OS (JLD)", "J Reid (RCAHMS)" and "J Reid of Perth Museum", the body of the person at each index."""
    employers: dict[int, Referent] = {}
    for one, other in pairwise(outermost(entities)):
        first, second = entities[one], entities[other]
        gap = text[first.span.end : second.span.start]
        if first.label == "PERSNAME" and second.label == "ORG" and second.referent:
            if _OPENS_BRACKET.fullmatch(gap) or _MEMBER_OF.fullmatch(gap):
                employers.setdefault(one, second.referent)
        elif second.label == "PERSNAME":
            if first.label == "ORG" and first.referent and _OPENS_BRACKET.fullmatch(gap):
                employers[other] = first.referent
            elif one in employers and gap.strip() in (",", "/", "and", "&") and _is_bracketed(text, second):
                employers[other] = employers[one]
    return employers


def _is_bracketed(text: str, entity: Entity) -> bool:
    before = text[max(0, entity.span.start - 30) : entity.span.start]
    return before.rfind("(") > before.rfind(")")
