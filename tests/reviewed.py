"""Stories and records to review, and a look at a store that leaves out only the ontology."""

import re

from linked_stories import PARIS, bombing
from marked_records import NOTES

from sequela.graph.folder import StoreFolder
from sequela.graph.snapshots import Snapshot
from support import KILLING, Story, visit

_PATH = re.compile(r"\b(?:event|link|mention|entity|document):[\w/-]+")
TEXT = "Rebels shot Ada Voss in Paris after guards fled the =SUM(A1) café."


def shooting(before="", trigger="shot", *, of=KILLING, found=True, id="shot"):
    names = {"Ada Voss": "PERSON", "Paris": ("GPE", PARIS)}
    s = Story(id, "2015-01-07", before + TEXT, names=names)
    s.event("fled", "flee", s.filler("actor", "guards"), of=("escape-51.1", None), places=(PARIS,))
    if found:
        fillers = s.filler("actor", "Rebels", role="Agent"), s.filler("object", "Ada Voss", role="Patient")
        s.event(trigger, "shoot", *fillers, s.filler("location", "in Paris", "Paris"), of=of, places=(PARIS,))
        s.link("fled", trigger, confidence=0.4)
    sentence = s.at(TEXT)
    s.events = [event._replace(sentence=sentence) for event in s.events]
    s.links = [link._replace(sentence=sentence) for link in s.links]
    s.events[0] = s.events[0]._replace(confidence=0.6)
    return s


SHOT, FLED, EDGE = "event:wire/shot/7-11", "event:wire/shot/43-47", "link:wire/shot/43-47/7-11"
IN_PARIS = "mention:wire/shot/24-29"
DOCUMENTS = [
    shooting(),
    bombing("bomb", 5),
    visit("a", "Ada Voss"),
    visit("b", "Adah Vosse"),
    *(NOTES[at] for at in (0, 3, 4)),
]


def quads(path):
    store = Snapshot(StoreFolder(path)).store
    graphs = (graph for graph in store.named_graphs() if not graph.value.endswith("graph/ontology"))
    return {str(quad) for graph in graphs for quad in store.quads_for_pattern(None, None, None, graph)}


def facts(path):
    """Without the decisions themselves."""
    return {quad for quad in quads(path) if not quad.endswith("graph/review>")}


def holds(store, pattern):
    """A prefixed name may have slashes here."""
    return bool(store.query("ASK { " + _PATH.sub(lambda name: name[0].replace("/", r"\/"), pattern) + " }"))


def event_of(store, document, action):
    (row,) = store.query(f'SELECT ?e {{ GRAPH document:notes\\/{document} {{ ?e sq:action "{action}" }} }} LIMIT 1')
    return str(row["e"])
