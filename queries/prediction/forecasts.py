"""What is asked of the predictor, and what it answers."""

from typing import NamedTuple

from pyoxigraph import RdfFormat, parse

from sequela.extractors.records import Extraction
from sequela.graph.names import Names
from sequela.graph.shared import SharedNode
from sequela.graph.statements import document_graph
from sequela.ontology.vocabulary import SQ
from sequela.queries.prediction.frames import DocumentView
from sequela.queries.prediction.records import Effect, Filler, Frame, Precedent, Template


class Cause(NamedTuple):
    frame: Frame
    words: str


class Evidence(NamedTuple):
    precedent: Precedent
    similarity: float
    """The cosine between its cause and the one asked about."""


class Prediction(NamedTuple):
    effect: Effect
    template: Template
    probability: float
    """That this is the effect which a report of what came after would give."""
    support: int
    """The rule's precedents. Repeated reports count once."""
    delay: float | None
    """The median in days, of the precedents whose dates give one."""
    source: str
    """ "store" or "built-in"."""
    rule: str
    """Its IRI."""
    generalisation: str
    """The causes that the rule is for, in words."""
    sparql: str
    evidence: tuple[Evidence, ...]
    same_as: str | None = None
    """The action of a likelier prediction that says much the same."""

    @property
    def text(self) -> str:
        return self.effect.text


class Forecast(NamedTuple):
    cause: Cause
    predictions: tuple[Prediction, ...]
    note: str | None = None
    """Why there are none, or what they assume."""


def cause_of(extraction: Extraction, names: Names) -> Cause:
    """Its main event, read from the same triples as a stored one would be. A text with no event is a thing: "fog"."""
    graph = document_graph(extraction, "", names, SharedNode(names.of("extractor"), ""))
    view = DocumentView.of_quads(graph.iri, parse(graph.quads, RdfFormat.N_QUADS, lenient=True), names)
    text, main = extraction.document.text, view.value(view.iri, SQ.mainEvent)
    linked = [
        (each.referent.iri, each) for each in extraction.entities if each.referent and each.referent.lat is not None
    ]
    # In "Italian hostages in Nigeria" the place is Nigeria.
    places = [iri for iri, each in linked if not each.is_nationality] or [iri for iri, _ in linked]
    named = tuple(dict.fromkeys(filter(None, places)))
    if main is None:
        words = text.partition("\n")[0]
        return Cause(Frame(None, object=Filler(words), place=named[0] if named else None, named=named), words)
    frame = view.frame(main)
    sentence = next(event.sentence for event in extraction.events if event.trigger == extraction.main_event)
    if frame.place is None and len(named) == 1:
        # In "Pakistan shells Afghan villages" the country that acts is not where it happens.
        is_actor = frame.actor is not None and frame.actor.entity == named[0]
        frame = frame._replace(place=(frame.object.country if is_actor and frame.object else None) or named[0])
    return Cause(frame, sentence.of(text))
