"""How old things are, and keeping that apart from when they were found."""

import re
from collections.abc import Sequence
from itertools import pairwise

from sequela.extractors.archaeology.labels import AGED, FIELDWORK, outermost
from sequela.extractors.archaeology.marks import MarkedEvent
from sequela.extractors.records import Entity

_STOP_WORDS = (
    "a|an|the|and|or|of|in|on|at|to|by|for|from|with|as|is|are|was|were|had|has|have|that|which|when|but|date|period"
    "|times|two|three|some|several|these|this|its|their|over|under|near|beneath|into|onwards"
)
_ATTRIBUTES = re.compile(
    rf"[)?]?[ -](?:\(.{{1,30}}\) )?(?:(?!(?:{_STOP_WORDS})\b)[^\W\d_]+[ -]){{0,4}}"
    r"(?:(?:sherds?|fragments?|pieces?|part) of (?:an? )?)?",
    re.IGNORECASE,
)
_HEDGE = r"(?:(?:probabl[ey]|possibl[ey]|perhaps|likely|presumably|broadly|about|c\.|the|an?|\?) ?){0,3}"
_AFTER_THING = re.compile(
    rf"(?: fragments?| sherds?)?,? ?(?:(?:which |that )?(?:is|are|was|were) )?{_HEDGE}"
    rf"(?:of |\( ?|(?:date[sd]?|dating|datable|dateable|attributed|belong\w*) (?:\w+ly )?(?:to |from ))?{_HEDGE}",
    re.IGNORECASE,
)
_JOINER = re.compile(rf" ?(?:,|/|-|–|and/or|,? ?and|,? ?or|to) ?{_HEDGE}", re.IGNORECASE)
_WHEN = re.compile(
    r"\b(?:in|during|by|before|after|since|until|of|around|about|from|between|and)(?: the)? $", re.IGNORECASE
)
_OPENS_CLAUSE = re.compile(r"(?:^|[.;:\n] ?)(?:In|During|By) the $")
_RECKONED = re.compile(r"centur|\bC\.? ?[0-9]|[0-9](?:th)? ?C\b|victorian|edwardian|georgian|\bwar\b|modern", re.I)
_ANCIENT = re.compile(r"\bB\.? ?[CP]\b|\bBCE\b|\bA\.? ?D\b")
_DATED = re.compile(r"\b(?:dated|dates|dating|datable|minted|struck|issued)(?: (?:to|from|between|in))?(?: c\.)? ?$")
_FIRST_FIELDWORK = 15000101
_LONGEST_GAP = 60


def with_ages(text: str, entities: Sequence[Entity], events: Sequence[MarkedEvent]) -> list[Entity]:
    """Gives each thing the periods that qualify it: "a Roman or Saxon pin", "a pin of the 9th century"."""
    found = list(entities)
    if not any(entity.label == "PERIOD" for entity in found):
        return found
    dating = {link.mark for event in events for link in event.links if link.slot == "date"}
    outer = outermost(found)
    ages = {
        at: [inner for inner in found[at + 1 : after] if inner.label == "PERIOD"]
        for at, after in pairwise([*outer, len(found)])
        if found[at].label in AGED
    }
    row = [found[at] for at in outer]
    for first, last in _runs(text, row):
        thing = _qualified(text, row, first, last, is_dating=outer[first] in dating)
        if thing is not None:
            ages[outer[thing]] += row[first : last + 1]
    for at, periods in ages.items():
        if periods:
            found[at] = found[at]._replace(periods=tuple(periods))
    return found


def can_date(text: str, entity: Entity, kind: str, *, is_age: bool) -> bool:
    """Whether a DATE or PERIOD may be when an event of this kind took place. A thing's age dates only its making."""
    if kind not in FIELDWORK or entity.label not in ("DATE", "PERIOD"):
        return True
    start, end = entity.span
    if is_age or _ANCIENT.search(text, start, end) or _DATED.search(text, max(0, start - 25), start):
        return False
    is_recent = bool(entity.time and (entity.time.earliest or 0) >= _FIRST_FIELDWORK)
    if entity.label == "DATE":
        return is_recent or not entity.time or entity.time.earliest is None or _follows_preposition(text, start)
    # "Found in the 19th century" is a date, whereas "found, Bronze Age" and "found in Roman levels" are not.
    is_reckoned = is_recent or bool(_RECKONED.search(text, start, end))
    return (is_reckoned and kind != "FIND") or (
        (is_reckoned or text.startswith(" times", end)) and _follows_preposition(text, start)
    )


def _follows_preposition(text: str, start: int) -> bool:
    return _WHEN.search(text, max(0, start - 15), start) is not None


def _runs(text: str, row: Sequence[Entity]) -> list[list[int]]:
    """The first and last of each list or range of periods."""
    runs: list[list[int]] = []
    for at, entity in enumerate(row):
        if entity.label == "PERIOD":
            if runs and runs[-1][1] == at - 1 and _fits(_JOINER, text, row[at - 1], entity):
                runs[-1][1] = at
            else:
                runs.append([at, at])
    return runs


def _qualified(text: str, row: Sequence[Entity], first: int, last: int, *, is_dating: bool) -> int | None:
    start = row[first].span.start
    after = last + 1
    if after < len(row) - 1 and row[after].label == "DATE" and text[row[after].span.end :][:1] == ")":
        after += 1
    if after < len(row) and row[after].label in AGED and _fits(_ATTRIBUTES, text, row[last], row[after]):
        is_fronted = is_dating and _OPENS_CLAUSE.search(text, max(0, start - 14), start)
        return None if is_fronted else after
    if first and row[first - 1].label in AGED and _fits(_AFTER_THING, text, row[first - 1], row[first]):
        return first - 1
    return None


def _fits(gap: re.Pattern[str], text: str, one: Entity, other: Entity) -> bool:
    return other.span.start - one.span.end < _LONGEST_GAP and bool(gap.fullmatch(text, one.span.end, other.span.start))
