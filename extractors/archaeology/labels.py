"""The groups of labels and kinds that the rules speak of. A user's own pass through the rules untouched."""

from sequela.extractors.grounding.spelling import word_set

THINGS = word_set("ARTEFACT SITETYPE")
"""Common nouns, which can be counted."""
AGED = THINGS | {"SITENAME"}
PLACES = word_set("PLACE SITENAME ADDRESS")
FIELDWORK = word_set("EXCAVATION FIND SURVEY VISIT")
