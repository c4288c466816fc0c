"""Reads events, mentions and entities out of a document's triples."""

from sequela.extractors.records import Time
from sequela.graph.archaeology.crm import HAS_TIME_SPAN
from sequela.graph.archaeology.record import SLOTS
from sequela.graph.review.syntax import text_of
from sequela.graph.review.triples import Triples
from sequela.graph.statements import STATUS_CLASSES
from sequela.graph.terms import string
from sequela.ontology.vocabulary import CRM, RDF, RDFS, SLOT, SQ, Namespace

NEWS_SLOTS = {name: SLOTS[name] for name in ("actor", "object", "instrument", "location", "time")}
RECORD_SLOTS = {name: SLOTS[name] for name in ("agent", "role", "date", "patient", "place")}
ENTITY_CLASSES = {SQ[name]: name for name in ("Person", "Organisation", "Group", "Place", "Thing")}
TERM_LINKS = (CRM.P2_has_type, SQ.thesaurusTerm)
"""In a record, and in the news."""
LINKS = (SQ.denotes, *TERM_LINKS, SQ.involves, SQ.nationality, SQ.actedFor, SQ.kind)
"""What links a mention to an entity, a place or a term, the chief first."""

_STATUSES = {SQ[name]: status for status, name in STATUS_CLASSES.items()}
_SLOT_PREDICATES = frozenset(SLOTS.values())


def status_of(graph: Triples, event: str) -> str | None:
    return next((_STATUSES[each] for each in graph.values(event, RDF.type) if each in _STATUSES), None)


def class_in(graph: Triples, event: str, space: Namespace) -> str | None:
    """Its verb class or its event type, whatever its status."""
    return next((each for key in (RDF.type, SQ.wouldBe) for each in graph.values(event, key) if each in space), None)


def is_slot(predicate: str) -> bool:
    return predicate in _SLOT_PREDICATES or predicate in SLOT


def fillers_of(graph: Triples, event: str) -> list[tuple[str, str]]:
    """Each slot's predicate, with a mention in it."""
    return sorted((predicate, mention) for _, predicate, mention in graph.about(event) if is_slot(predicate))


def slot_name(graph: Triples, predicate: str) -> str:
    names = (name for name, each in (RECORD_SLOTS if graph.site else NEWS_SLOTS).items() if each == predicate)
    return next(names, predicate.rpartition("/")[2].rpartition("#")[2])


def events_with(graph: Triples, mention: str) -> list[str]:
    return sorted({subject for subject, predicate in graph.pointers(mention) if is_slot(predicate)})


def links_of(graph: Triples, mention: str) -> list[tuple[str, str]]:
    """Each predicate and target, the chief first. That a mention stands for an event or a time is no link."""
    found = ((predicate, target) for predicate in LINKS for target in graph.values(mention, predicate))
    return [(predicate, target) for predicate, target in found if graph.kind(target) not in ("event", "time")]


def edges_at(graph: Triples, end: str) -> list[str]:
    return sorted({subject for subject, predicate in graph.pointers(end) if predicate in (SQ.cause, SQ.effect)})


def entity_kind(graph: Triples, iri: str) -> str | None:
    """None for a site, an event, a time or a term."""
    classes = [value for predicate, value in graph.describe(iri) if predicate == RDF.type]
    if found := next((ENTITY_CLASSES[each] for each in classes if each in ENTITY_CLASSES), None):
        return found
    # The places of an added gazetteer are described in a graph of their own.
    return "Place" if not graph.kind(iri) and set(classes) <= {CRM.E53_Place} else None


def is_linked_place(graph: Triples, iri: str) -> bool:
    return not graph.kind(iri) and entity_kind(graph, iri) == "Place"


def time_of(graph: Triples, frame: str | None) -> Time | None:
    if frame is None or graph.kind(frame) not in ("time", "period"):
        return None
    facts = dict(graph.describe(frame))
    bounds = (int(text_of(facts[bound])) for bound in (SQ.earliest, SQ.latest) if bound in facts)
    return Time(text_of(facts[RDFS.label]), *bounds)


def time_of_mention(graph: Triples, mention: str) -> Time | None:
    if period := period_named(graph, mention):
        return time_of(graph, dict(graph.describe(period)).get(HAS_TIME_SPAN))
    return time_of(graph, graph.value(mention, SQ.denotes))


def period_named(graph: Triples, mention: str) -> str | None:
    """A record points to its periods, but their mentions do not."""
    label = RDFS.label, string(graph.words(mention, RDFS.label).lower())
    named = (each for each in graph.values(graph.document, CRM.P67_refers_to) if graph.kind(each) == "period")
    is_period = graph.words(mention, SQ.entityLabel) == "PERIOD"
    return next((each for each in named if label in graph.describe(each)), None) if is_period else None
