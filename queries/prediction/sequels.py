"""Every sentence that says what came "after" something, whether or not a link was found in it."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from sequela.ontology.vocabulary import SQ
from sequela.queries.prediction.frames import DocumentView, span_of

_AFTER = re.compile(r"\b(?:after|following) ", re.IGNORECASE)


class Sequel(NamedTuple):
    """It is too rough to be a precedent, but shows which verb an archive's writers lead with."""

    date: int | None
    action: str
    words: str
    """All of the sentence that follows "after"."""


def sequels_in(view: DocumentView, date: int | None, hidden: Container[str]) -> Iterator[Sequel]:
    """A sentence leads with the document's main event, or else with its first verb."""
    if not _AFTER.search(view.text):
        return
    main, seen = view.value(view.iri, SQ.mainEvent), set()
    for event in sorted(view.events(), key=lambda event: event != main):
        action, sentence = view.value(event, SQ.action), view.value(event, SQ.sentence)
        if action and sentence and action not in hidden and sentence not in seen and not view.values(event, SQ.noun):
            seen.add(sentence)
            end = span_of(sentence).end
            for found in _AFTER.finditer(view.text, span_of(event).end, end):
                yield Sequel(date, action, view.text[found.end() : end])
