"""How many of a thing: "two bone pins", "at least 14 small sherds of Roman pottery", "flints (3)"."""

import re

from sequela.extractors import quantities
from sequela.extractors.grounding.spelling import word_set
from sequela.extractors.records import Entity, Quantity, Span

_WORD = re.compile(r"[0-9]+(?:[.,][0-9]+)*(?![^\W_])|[^\W_]+|\S")
_AFTER = re.compile(r" ?\( ?(?:x ?)?([0-9]{1,2}) ?\)| x ?([0-9]{1,3})\b(?![.,][0-9])")
_PORTIONS = word_set("sherd sherds fragment fragments piece pieces shard shards")
_JOINERS = word_set("- or to and")
_GROUPS = {"pair": 2, "single": 1}
_ENDS_PHRASE = word_set(
    "a an the and or of in on at to by for from with as is are was were had has that which but "
    "m mm cm km ft in feet foot inch inches metre metres yards miles g kg years century centuries x "
    "found revealed recovered produced yielded contained included identified recorded exposed uncovered"
)
_NUMBERED = word_set("no nos number trench area phase site fig plot pit context type class group period room")
_REACH, _MOST_WORDS = 90, 7
_YEARS = range(1000, 2100)


def count_of(text: str, entity: Entity, free_from: int) -> Quantity | None:
    """Numbers before `free_from` belong to something else, such as a date."""
    start, end = entity.span
    if after := _AFTER.match(text, end):
        group = after.lastindex or 0
        if text[end - 1] == "s" or "x" in after[0]:  # "ditch (12)" gives its number, not its count
            return Quantity(Span(*after.span(group)), int(after[group]), "exactly")
    reach = max(free_from, start - _REACH)
    found = list(_WORD.finditer(text, max(reach, text.rfind("\n", reach, start) + 1), start))
    words = [word[0].lower() for word in found]
    last = _last_numeral(words, [period.span for period in entity.periods], found)
    if last is None:
        return None
    if words[last] in quantities.VAGUE_WORDS:
        return Quantity(Span(*found[last].span()), None, None)
    if words[last] in _GROUPS:
        return Quantity(Span(*found[last].span()), _GROUPS[words[last]], "exactly")
    first = _first_numeral(words, last)
    value = quantities.value_of(words[first : last + 1])
    is_plural = text[end - 1] in "sSi" or not _PORTIONS.isdisjoint(words[last:])
    if (first and words[first - 1] in _NUMBERED) or (value and (value % 1 or value in _YEARS)):
        return None
    if value != 1 and not is_plural:  # "a 2 roomed house"
        return None
    before = words[max(0, first - 2) : first]
    if before[-1:] in (["several"], ["few"], ["many"]):  # "several hundred"
        first, value = first - 1, None
    elif before == ["one", "of"]:
        first, last, value = first - 2, first - 2, 1
    begin, bound = quantities.bound_before(words, 0, first)
    return Quantity(Span(found[begin].start(), found[last].end()), value, bound if value is not None else None)


def _last_numeral(words: list[str], periods: list[Span], found: list[re.Match[str]]) -> int | None:
    """The number before the thing's attributes, which may be periods."""
    passed = 0
    for at in range(len(words) - 1, -1, -1):
        word, before = words[at], words[at - 1] if at else ""
        if periods and periods[0].start <= found[at].start() < periods[-1].end:
            continue
        if quantities.is_numeral(word) or word in quantities.VAGUE_WORDS or word in _GROUPS:
            return None if words[at + 1 : at + 2] == ["-"] or word == "most" else at  # "a two-storey tower"
        is_portion = word == "of" and (before in _PORTIONS or before == "pair" or before in quantities.VAGUE_COUNTS)
        passed += 1
        if passed > _MOST_WORDS or not (is_portion or word == "-" or (word.isalpha() and word not in _ENDS_PHRASE)):
            return None
    return None


def _first_numeral(words: list[str], last: int) -> int:
    """Of "twenty-one", and of "two or three", which has no one value."""
    first = last
    while first:
        if words[first - 1].isalpha() and words[first].isalpha() and quantities.is_numeral(words[first - 1]):
            first -= 1
        elif first > 1 and words[first - 1] in _JOINERS and quantities.is_numeral(words[first - 2]):
            first -= 2
        else:
            break
    return first
