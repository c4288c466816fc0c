"""The groups of entities and kinds that the rules speak of. A user's own labels pass through the rules untouched."""

from collections.abc import Sequence

from sequela.extractors.grounding.spelling import word_set
from sequela.extractors.records import Entity

THINGS = word_set("ARTEFACT SITETYPE")
"""Common nouns, which can be counted."""
AGED = THINGS | {"SITENAME"}
PLACES = word_set("PLACE SITENAME ADDRESS")
FIELDWORK = word_set("EXCAVATION FIND SURVEY VISIT")


def outermost(entities: Sequence[Entity]) -> list[int]:
    """The indexes of those that lie inside no other. An outer entity must come before those inside it."""
    outer: list[int] = []
    for at, entity in enumerate(entities):
        if not outer or entity.span.start >= entities[outer[-1]].span.end:
            outer.append(at)
    return outer
