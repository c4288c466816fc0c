"""The years of a period as written: named ones, centuries and millennia, their parts, and ranges of these."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sequela.extractors.archaeology.terms.choice import Candidates, Context, Thesauri
from sequela.extractors.archaeology.terms.countries import ABROAD
from sequela.extractors.archaeology.terms.index import Entry
from sequela.extractors.grounding.spelling import word_set
from sequela.extractors.grounding.times.periods import Period, between, time_of
from sequela.extractors.grounding.times.pieces import pieces_of
from sequela.extractors.grounding.times.ranges import expressions_in
from sequela.extractors.grounding.times.resolution import resolve, time_for
from sequela.extractors.grounding.times.vocabulary import ORDINALS
from sequela.extractors.records import Term, Time
from sequela.ontology.thesaurus import label_words
from sequela.ontology.thesaurus_reading import Years

_LONGEST = 120
_THIRDS = {"early": 0, "earlier": 0, "earliest": 0, "middle": 1, "late": 2, "later": 2, "latest": 2, "final": 2}
_IDLE = word_set("the a an period era time date phase c ca circa about possibly probably possible probable very of")
_IDLE |= word_set("from between in part metalwork metalworking")
_JOINER = re.compile(r"[/,–—&]|\s-\s|\b(?:to|or|and|until)\b", re.IGNORECASE)
_PARTS_JOINED = re.compile(r"\b(early|mid|middle) ?[-/–] ?(?=(?:mid|middle|later?)\b)", re.IGNORECASE)
_OPEN_ENDED = re.compile(
    r"\b(?:pre|post(?![ -]med)|before|after|since|onwards?|bp|(?:or|and) (?:later|earlier)\W*$)\b", re.IGNORECASE
)

_ORDINAL = rf"(?:[0-9]{{1,2}}(?:st|nd|rd|th)|{'|'.join(ORDINALS)})"
_ONE_END = re.compile(
    rf"(?P<part>(?:(?:very|early|earlier|mid|middle|late|later|to|or|of|the|end|beginning|start"
    rf"|(?:first|second|third|fourth|last|latter|1st|2nd|3rd|4th) (?:half|quarter))[ /-]+)*)"
    rf"(?P<number>(?:twenty[ -])?{_ORDINAL})(?![ -](?:half|quarter))"
    r"(?:[ -]+(?P<unit>century|millennium))?(?: (?P<era>bce?|ad|ce)\b)?"
)
# "C18-19", "12/13th cent." and "cal. B.C." as the grammar of times has them.
_RESPELLINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"[–—‐‑]", "-"),
        (r"\s+", " "),
        (r"\b([ab])\. ?([cd])\b\.?", r"\1\2"),
        (r"\bcal\.? ", ""),
        (r"\bc ?([0-9]{1,2})(?:st|nd|rd|th)?((?:[-/])([0-9]{1,2})(?:st|nd|rd|th)?)?\b(?![ -]*cent)", r"\1th\2 century"),
        (r"\b(th[-/][0-9]{1,2}) century", r"\1th century"),
        (r"(?<=[0-9]th[-/])([0-9]{1,2})(?= century)", r"\1th"),
        (r"\b([0-9]{1,2})(?=[-/][0-9]{1,2}(?:st|nd|rd|th))", r"\1th"),
        (r"(?<=st|nd|rd|th)[ -]?(?:centuries|centurys?|cent|cen|c)\b\.?", " century"),
        (r"millenn?i(?:um|a)s?", "millennium"),
    )
]
_PART_WORDS = re.compile(r"\w+ (?:half|quarter)|early|earlier|mid|late|end|beginning|start")
_QUARTERS = {"first": 0, "1st": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2, "fourth": 3, "4th": 3, "last": 3}
_AS_GRAMMAR_HAS_IT = {"earlier": "early", "beginning": "early", "start": "early", "end": "late"}


class Dated(NamedTuple):
    term: Term | None = None
    time: Time | None = None


def read_period(thesauri: Thesauri, phrase: str, country: str | None) -> Dated:
    """A range has no term, unless one period holds both of its ends."""
    if len(phrase) > _LONGEST:
        return Dated()
    phrase = _PARTS_JOINED.sub(r"\1 to ", phrase)
    whole = _named(label_words(phrase), thesauri, country)
    if whole and whole.time:
        return whole
    term = whole.term if whole else None
    if _OPEN_ENDED.search(phrase):
        return Dated(term)
    if time := _counted(phrase):
        return Dated(term, time)
    return whole or _range(phrase, thesauri, country)


def _named(words: Sequence[str], thesauri: Thesauri, country: str | None) -> Dated | None:
    """ "Late Victorian", which no scheme lists, is Victorian, and has its last third."""
    plain = [word for word in words if word not in _IDLE]
    for each in (words, plain):
        if found := _listed(thesauri.listed("PERIOD", "".join(each)), thesauri, country):
            return Dated(found[0].term, _time(found[1]))
    if len(plain) > 1 and plain[0] in _THIRDS:
        found = _listed(thesauri.listed("PERIOD", "".join(plain[1:])), thesauri, country)
        if found:
            return Dated(found[0].term, _time(found[1] and _third(found[1], _THIRDS[plain[0]])))
    return None


def _listed(candidates: Candidates, thesauri: Thesauri, country: str | None) -> tuple[Entry, Years | None] | None:
    """A user's period without years takes those of the built-in one with its label."""
    entry = thesauri.choose(candidates, Context(country))
    if entry is None:
        return None
    if entry is not candidates.shipped and entry.concept.years:
        source = entry
    elif candidates.shipped and country != ABROAD:  # the Bronze Age of Crete is not ours
        source = candidates.shipped
    else:
        return entry, None
    years = dict(source.concept.years)
    return entry, years.get(country) or years.get(None)


def _third(years: Years, which: int) -> Years:
    first, last = years
    return first + (last - first) * which // 3, first + (last - first) * (which + 1) // 3


def _time(years: Years | None) -> Time | None:
    return years and time_of(Period("year", years[0], years[1] - years[0] + 1))


def _range(phrase: str, thesauri: Thesauri, country: str | None) -> Dated:
    """ "Late Neolithic/Early Bronze Age", "Roman-medieval" and "Middle to Late Bronze Age"."""
    parts = [words for part in _JOINER.split(phrase) if (words := [w for w in label_words(part) if w not in _IDLE])]
    splits = [parts] if len(parts) > 1 else []
    if len(parts) == 1 and "-" in phrase:  # Any hyphen may be the one that parts the ends.
        splits = [[parts[0][:at], parts[0][at:]] for at in range(1, len(parts[0]))]
    for split in splits:
        name = [word for word in split[-1] if word not in _THIRDS]
        shared = [set(part) <= _THIRDS.keys() for part in split]
        ends = [
            _named([*part, *name] if shares else part, thesauri, country)
            for part, shares in zip(split, shared, strict=True)
        ]
        if all(ends):
            common = _named(name, thesauri, country) if all(shared[:-1]) else None
            return Dated(common.term if common else None, _spanning([end and end.time for end in ends]))
    return Dated()


def _counted(phrase: str) -> Time | None:
    """Records shorten and share words more than news does, so each end is written out before the grammar reads it."""
    text = phrase.lower()
    for pattern, plain in _RESPELLINGS:
        text = pattern.sub(plain, text)
    ends: list[Time | None] = []
    unit = era = ""
    for end in reversed(list(_ONE_END.finditer(text))):
        unit, era = end["unit"] or unit, end["era"] or era
        if unit == "millennium" and not era:  # the first may be BC or AD
            return None
        if unit:
            ends += (_part(part, f"{end['number']} {unit} {era}") for part in _PART_WORDS.findall(end["part"]) or [""])
    return _spanning(ends or _times(text))


def _part(part: str, whole: str) -> Time | None:
    which, _, size = part.partition(" ")
    if size != "quarter":
        return _spanning(_times(f"{part} of the {whole}" if size else f"{_AS_GRAMMAR_HAS_IT.get(part, part)} {whole}"))
    time = _spanning(_times(whole))
    if time is None or time.earliest is None or time.latest is None or which not in _QUARTERS:
        return None
    first, last = time.earliest // 10000, time.latest // 10000
    length = (last - first + 2) // 4
    start = last + 1 - (4 - _QUARTERS[which]) * length
    return _time((max(start, first), start + length - 1))


def _times(text: str) -> list[Time | None]:
    expressions = expressions_in(pieces_of(text, 0, len(text)))
    return [time_for(each, resolve(each, None)) if each.kind == "fixed" else None for each in expressions]


def _spanning(times: Sequence[Time | None]) -> Time | None:
    """From the earliest of them to the latest, if all are known."""
    bounded = [time for time in times if time and time.earliest is not None and time.latest is not None]
    if not times or len(bounded) < len(times):
        return None
    first = min(bounded, key=lambda time: (time.earliest, -(time.latest or 0)))
    return between(first, max(bounded, key=lambda time: (time.latest, -(time.earliest or 0))))
