"""Finds where a record's text says what its own site is: "This site is a chambered cairn".

A record names many kinds of monument that its site is not, so only a plain statement at the start of a sentence counts.
"""

import re

from sequela.extractors.records import Entity, Extraction

_REACH = 160
_IS = r"(?:is|comprises|consists of)"
_A = r"(?:(?:the (?:site|remains|ruins?)|that) of )?an? "
_MODIFIERS = r"(?P<modifiers>(?:[\w'-]+,? ){0,4})$"
_STATEMENT = re.compile(rf"(?:^|[.!]\s+|\n\s*)(?:this|the) (?:site|monument) {_IS} {_A}{_MODIFIERS}", re.IGNORECASE)
# Further on in a record, a bare "this" is usually the last thing mentioned.
_OPENING = re.compile(rf"\s*this (?:{_IS} {_A})?{_MODIFIERS}", re.IGNORECASE)
_DOUBT = re.compile(
    r"\b(?:(?:alleged|apparent|possibl|potential|presum|probabl|putative|reputed|suppos|suspect)\w*"
    r"|according|doubtful|false|if|likely|mock|no|not|or|perhaps|so-called|unlikely)\b|\?",
    re.IGNORECASE,
)
_RELATING = re.compile(r"\b(?:an?|and|at|beside|by|for|from|has|in|is|near|of|on|the|to|was|with(?:in)?)\b", re.I)
_END_OF_PHRASE = re.compile(
    r"\s*(?:$|[.,;:(\n])|\s+(?:at|has|in|is|lies|measures|of|on|stands|that|was|which|with|\w{3,}(?:ed|ing))\b", re.I
)
_REST_OF_CLAUSE = re.compile(r"[^.;\n]{0,60}")


def stated_types(extraction: Extraction) -> list[Entity]:
    text, name = extraction.document.text, extraction.site and extraction.site.name
    candidates = (entity for entity in extraction.entities if entity.label == "SITETYPE")
    return [entity for entity in candidates if _is_stated(text, entity, name)]


def _is_stated(text: str, entity: Entity, name: str | None) -> bool:
    start, end = entity.span
    # The mark keeps a window that opens in mid-sentence from passing for the start of one.
    before = (text[:start] if start <= _REACH else "…" + text[start - _REACH : start]).lower()
    if name:
        before = before.replace(f"{name.lower()} is ", "this site is ")
    found = "th" in before and (_STATEMENT.search(before) or _OPENING.match(before))
    if not found or _RELATING.search(found["modifiers"]) or not _END_OF_PHRASE.match(text, end):
        return False
    rest = _REST_OF_CLAUSE.match(text, end)
    return not _DOUBT.search(f"{found['modifiers']} {rest[0] if rest else ''}")
