"""Site records with their marks written inline, so that the graph and its queries are tested apart from the tagger.

`{words|LABEL agent1 place2}` is an entity with its slots in events 1 and 2, and `{words|KIND 1 denied}` is a trigger.
"""

import re
from functools import cache

from sequela.extractors.archaeology.extractor import Interpreter
from sequela.extractors.archaeology.marks import Mark, Marked, MarkedEvent, MarkedLink
from sequela.extractors.readers.fields import make_document
from sequela.extractors.records import Span
from sequela.graph.shared import Provenance, extractor_node
from sequela.graph.statements import document_graph
from sequela.ontology.lexicon import Lexicon

MARK = re.compile(r"\{([^|]*)\|([^}]*)\}")


@cache
def interpreter():
    return Interpreter(Lexicon.load())


class Note:
    """Can be given to `support.write`, as a story can."""

    def __init__(self, id, marked, collection="notes", **fields):
        self.marked = marked
        self.document, self.fingerprint = make_document(
            {"id": id, "text": MARK.sub(r"\1", marked), **fields}, collection
        )

    @property
    def extraction(self):
        text, entities, triggers, links = self.document.text, [], {}, []
        for found in MARK.finditer(self.marked):
            start = len(MARK.sub(r"\1", self.marked[: found.start()]))
            span, (label, *notes) = Span(start, start + len(found[1])), found[2].split()
            if notes and notes[0].isdigit():
                triggers[notes[0]] = span, label, [*notes, "happened"][1]
            else:
                links += [(note[-1], MarkedLink(note[:-1], len(entities), 0.9)) for note in notes]
                entities.append(Mark(span, label, 0.9))
        sentences = [Span(*found.span()) for found in re.finditer(r"\S[^.]*\.?", text)]
        events = [
            MarkedEvent(
                span,
                next(each for each in sentences if span.start < each.end),
                kind,
                status,
                0.9,
                tuple(link for event, link in links if event == number),
            )
            for number, (span, kind, status) in triggers.items()
        ]
        return interpreter().interpret(self.document, Marked(tuple(entities), tuple(events)))

    def graph(self, names):
        extractor = extractor_node(names, Provenance("archaeology", "1", "model", "ontology"))
        return document_graph(self.extraction, self.fingerprint, names, extractor)


SKELVOE = {"site_id": "12", "site_name": "Broch of Skelvoe", "site_type": "BROCH", "lat": 60.7, "lon": -0.9}

NOTES = [
    Note(
        "dig",
        "The {broch|SITETYPE patient1} was {excavated|EXCAVATION 1} by the {tenant|ROLE role1}, "
        "{Mr A T Cluness|PERSNAME agent1}, in {1887|DATE date1}. An {Iron Age|PERIOD} {comb|ARTEFACT patient2}, "
        "three {bone pins|ARTEFACT patient2} and {charcoal|ARTEFACT patient2} were {found|FIND 2}. "
        "A {quern|ARTEFACT patient3} was {found|FIND 3} in {1950|DATE date3}.",
        rights="CC0",
        **SKELVOE,
    ),
    Note(
        "visit",
        "{Visited|VISIT 1} by {OS|ORG agent1} ({JLD|PERSNAME agent1}) {27 April 1960|DATE date1}. "
        "The {wall|SITETYPE patient2} has {collapsed|ALTERATION 2}.",
        date="1999",
        **SKELVOE,
    ),
    Note(
        "late",
        "{Excavated|EXCAVATION 1} by {Jean Cluness|PERSNAME agent1} in {1899-1901|DATE date1}, when a "
        "{Roman|PERIOD} {coin|ARTEFACT patient2} was {found|FIND 2}.",
        site_name="Dun Achavar",
        site_type="BROCH (IRON AGE)",
    ),
    Note(
        "empty",
        "This site is a {chambered cairn|SITETYPE}. It was {opened|EXCAVATION 1} by {A T Cluness|PERSNAME agent1} in "
        "{1871|DATE date1}. No {pottery|ARTEFACT patient2} was {recovered|FIND 2 denied}. "
        "An {excavation|EXCAVATION 3 planned} by {Ann Tulloch|PERSNAME agent3} is proposed for {2031|DATE date3}.",
        site_name="Dun Mor",
    ),
    Note(
        "stray",
        "A {Middle Bronze Age|PERIOD} {palstave|ARTEFACT patient1} and a {glass wotsit|ARTEFACT patient1} were "
        "{found|FIND 1} in {Aberdeen|PLACE place1} by a {farmer|ROLE agent1}. "
        "The {palstave|ARTEFACT patient2} was {moved|ALTERATION 2} to {Perth|PLACE place2}. "
        "It was {described|DESCRIPTION 3} by {Ann Tulloch|PERSNAME agent3}.",
        site_name="Dun Mor",
    ),
    Note(
        "church",
        "The {tower|SITETYPE patient1 patient2 patient3} was {built|CREATION 1} in the {12th century|PERIOD date1}, "
        "{rebuilt|ALTERATION 2} in {1790|DATE date2} and {surveyed|SURVEY 3} in {1980|DATE date3}.",
    ),
]
