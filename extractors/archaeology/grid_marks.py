"""Grid references in running text. Their form is surer than the tagger, which takes their figures for dates."""

import re

from sequela.extractors.archaeology.grid import square
from sequela.extractors.archaeology.lists import with_entities
from sequela.extractors.archaeology.marks import Mark, Marked, MarkedEvent, MarkedLink
from sequela.extractors.records import Span

# One letter and some figures may be a museum's number, so an Irish reference must be introduced. A map sheet with a
# number after it is a record's id.
_REFERENCE = re.compile(
    r"""(?<![\w./-])
    (?: [HNOST][A-Z] \ ? (?: [0-9]{3,5} [ ,/] \ ? [0-9]{3,5} | [0-9]{6,10} | [0-9]{2} \ ? [NS][EW] (?!\ ?[0-9]) )
      | (?: (?<=\bat\ ) | (?<=\() | (?<=[Gg]rid\ ) | (?<=ref\ ) | (?<=reference\ ) | (?<=GR\ ) )
        [A-HJ-Z] \  [0-9]{3,5} \  [0-9]{3,5} )
    (?!\w | [./-][0-9])""",
    re.VERBOSE,
)
_LEADS_TO_IT = re.compile(r"[ ,(]+(?:(?:centred|around|at|on|NGR|grid|ref|reference)\b[ .:]*)*", re.IGNORECASE)


def with_grid_references(text: str, marked: Marked) -> Marked:
    """Each is an ADDRESS, and a place of the events whose trigger, place or patient it directly follows."""
    known = {mark.span for mark in marked.entities if mark.label == "ADDRESS"}
    spans = [Span(*found.span()) for found in _REFERENCE.finditer(text) if square(found[0])]
    spans = [span for span in spans if span not in known]
    if not spans:
        return marked
    taken = {at for span in spans for at in range(*span)}
    kept = [mark for mark in marked.entities if taken.isdisjoint(range(*mark.span))]
    marked = with_entities(marked, [*kept, *(Mark(span, "ADDRESS", 1.0) for span in spans)])
    added = {mark.span.start: at for at, mark in enumerate(marked.entities) if mark.span.start in taken}
    return marked._replace(events=tuple(_placed(text, event, marked, added) for event in marked.events))


def _placed(text: str, event: MarkedEvent, marked: Marked, added: dict[int, int]) -> MarkedEvent:
    fillers = (marked.entities[link.mark].span for link in event.links if link.slot in ("place", "patient"))
    leads = (_LEADS_TO_IT.match(text, span.end) for span in (event.trigger, *fillers))
    found = sorted({added[lead.end()] for lead in leads if lead and lead.end() in added})
    return event._replace(links=(*event.links, *(MarkedLink("place", at, event.confidence) for at in found)))
