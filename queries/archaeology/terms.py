"""Finds the types and periods that a few words take in."""

import re
from difflib import get_close_matches

from pyoxigraph import Literal

from sequela.graph.archaeology.crm import HAS_TIME_SPAN
from sequela.ontology.errors import SequelaError
from sequela.ontology.thesaurus import label_key, label_words
from sequela.ontology.vocabulary import RDFS, SKOS, SQ
from sequela.queries.archaeology.labels import Concepts, labelled
from sequela.queries.index import Index
from sequela.queries.library import QueryError
from sequela.queries.lookup import did_you_mean
from sequela.queries.periods import days_of

_RANGE = re.compile(r"(.+?)(?: to |\.\.|–|(?<=\w) ?[-/] ?)(.+)")
_BEFORE_CHRIST = re.compile(r"B\.?C\.?E?\.?$", re.IGNORECASE)


def find_types(words: str, index: Index) -> list[str | Literal]:
    """Concepts of any scheme with all that is narrower, types that none has, and the words as sq:concept has them."""
    concepts = Concepts(index)
    found: list[str | Literal] = [*concepts.within(words)]
    wanted = label_words(words)
    written = labelled(SQ.WrittenType, RDFS.label, index)
    keys = {label_key(label) for iri in found for label in index.values(str(iri), SKOS.prefLabel)}
    for label, iris in written.items():
        if wanted and (label_words(label)[-len(wanted) :] == wanted or label_key(label) in keys):
            found += iris
    phrases = {Literal(words.lower()), Literal(" ".join(wanted))}
    found += sorted((each for each in phrases if any(index.subjects(SQ.concept, each))), key=str)
    if not found:
        near = did_you_mean(get_close_matches(words.lower(), {*concepts.labels(), *written}, cutoff=0.75))
        raise QueryError(f"no thesaurus or record has the type {words!r}; {near}give one such as cairn or axe")
    return found


def find_periods(words: str, index: Index, *, overlapping: bool) -> list[str]:
    """The records' periods that have this name or a narrower one, or whose years lie within it, or overlap it."""
    concepts, wanted = set(Concepts(index).within(words)), label_words(words)
    days: dict[str, tuple[int, int]] = {}
    named = []
    for label, periods in labelled(SQ.Period, RDFS.label, index).items():
        for period in periods:
            if span := index.value(period, HAS_TIME_SPAN):
                facts = index.facts(span)
                days[period] = int(facts[SQ.earliest]), int(facts[SQ.latest])
            if label_words(label) == wanted or index.value(period, SQ["term"]) in concepts:
                named.append(period)
    known = [days[period] for period in named if period in days]
    bounds = _days(words) or (known and (min(first for first, _ in known), max(last for _, last in known)))
    if not bounds:
        if not (named or concepts):
            raise QueryError(f'{words!r} is no period; write it like "Iron Age", "12th century" or "100 BC to AD 200"')
        return sorted(named)
    first, last = bounds
    # Periods that follow one another share a year at the join, which is no overlap.
    slack = 10000 if last - first > 20000 else 0
    if overlapping:
        fitting = (iri for iri, (start, end) in days.items() if start + slack <= last and first + slack <= end)
    else:
        fitting = (iri for iri, (start, end) in days.items() if first - slack <= start and end <= last + slack)
    return sorted({*named, *fitting})


def _days(words: str) -> tuple[int, int] | None:
    from sequela.extractors.archaeology.terms import TermLinker  # only this parameter needs its indexes

    ends = list(found.groups()) if (found := _RANGE.fullmatch(words.strip())) else [words, words]
    if (era := _BEFORE_CHRIST.search(ends[1])) and ends[0].isdigit():
        ends[0] += f" {era[0]}"
    try:
        start, end = (days_of(f"AD {each}" if each.isdigit() else each) for each in ends)
    except SequelaError:
        start = end = None
    if start and end:
        if start[0] > end[1]:
            raise QueryError(f"{words!r} ends before it begins; put the earlier year first, with BC if it is")
        return start[0], end[1]
    time = TermLinker().period(words).time
    return (time.earliest, time.latest) if time and time.earliest is not None and time.latest is not None else None
