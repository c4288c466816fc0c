"""Which events differ between a stored document and the same one extracted again, and how."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple, cast

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Store

from sequela.graph.additions.wording import short
from sequela.graph.names import Names
from sequela.graph.statements import DocumentGraph
from sequela.ontology.vocabulary import CRM, RDF, RDFS, ROLE, SQ, TYPE, VN

_Facts = dict[str, set[tuple[str, str]]]
"""Each subject's predicates and values."""

_OF_MENTIONS = {SQ.denotes: "denotes", SQ.involves: "involves", SQ.kind: "kind", SQ.thesaurusTerm: "term"}
_OF_MENTIONS |= {CRM.P2_has_type: "type", SQ.period: "period"}


class EventChange(NamedTuple):
    event: str
    trigger: str
    change: str
    """Such as "class none → vn:banish-10.2"."""
    sentence: str


def changed_events(store: Store, names: Names, graph: DocumentGraph) -> list[EventChange] | None:
    """None if the document would stay as it is. An event changes with its mentions and its links."""
    scratch = Store()  # which respells numbers as the real one does
    scratch.load(graph.quads, RdfFormat.N_QUADS, lenient=True)
    old, new = _facts(store.quads_for_pattern(None, None, None, NamedNode(graph.iri))), _facts(scratch)
    differing = {subject for subject in {*old, *new} if old[subject] != new[subject]}
    if not differing:
        return None
    text, found = _one(new, graph.iri, SQ.text), []
    for event in sorted(subject for subject in {*old, *new} if subject.startswith(names.prefixes["event"])):
        if parts := list(dict.fromkeys(_changes(event, old, new, differing))):
            facts = new if new[event] else old
            start, _, end = event.rpartition("/")[2].partition("-")
            sentence = _one(facts, _one(facts, event, SQ.sentence), SQ.text)
            found.append(EventChange(event, text[int(start) : int(end)], "; ".join(parts), sentence))
    return found


def _changes(event: str, old: _Facts, new: _Facts, differing: set[str]) -> Iterator[str]:
    if not (old[event] and new[event]):
        yield "a new event" if new[event] else "no longer an event"
        return
    own = list(_own_changes(old[event] - new[event], new[event] - old[event], old, new))
    for node in sorted(differing.intersection(value for _, value in old[event] & new[event])):
        if label := _one(new, node, RDFS.label):
            for predicate, name in _OF_MENTIONS.items():
                own += _swap(f'"{label}" {name}', *(_values(facts[node], predicate) for facts in (old, new)))
    for node in sorted(differing):
        if {(SQ.cause, event), (SQ.effect, event)} & (old[node] | new[node]):
            own.append("a link changed" if old[node] and new[node] else "a new link" if new[node] else "a link gone")
    yield from own or (["other statements"] if event in differing else [])


def _own_changes(gone: set[tuple[str, str]], come: set[tuple[str, str]], old: _Facts, new: _Facts) -> Iterator[str]:
    for name, space in (("class", VN), ("type", TYPE)):
        kinds = ([iri for iri in _values(each, RDF.type, SQ.wouldBe) if iri in space] for each in (gone, come))
        yield from _swap(name, *kinds)
    for name in ("action", "place"):
        yield from _swap(name, _values(gone, SQ[name]), _values(come, SQ[name]))
    for mention in sorted({value for predicate, value in gone | come if predicate in ROLE}):
        roles = (sorted(role for role, value in each if value == mention and role in ROLE) for each in (gone, come))
        yield from _swap(f'"{_one(new, mention, RDFS.label) or _one(old, mention, RDFS.label)}"', *roles)


def _swap(what: str, old: list[str], new: list[str]) -> Iterator[str]:
    if old != new:
        before, after = (", ".join(short(each) if ":" in each else each for each in side) for side in (old, new))
        yield f"{what} {before or 'none'} → {after or 'none'}"


def _facts(quads: Iterable[Quad]) -> _Facts:
    facts: _Facts = defaultdict(set)
    for subject, predicate, value in (quad.triple for quad in quads):
        if predicate.value != SQ.extractedBy:
            facts[cast(NamedNode, subject).value].add((predicate.value, cast(NamedNode | Literal, value).value))
    return facts


def _values(said: set[tuple[str, str]], *predicates: str) -> list[str]:
    return sorted(value for predicate, value in said if predicate in predicates)


def _one(facts: _Facts, subject: str, predicate: str) -> str:
    return min(_values(facts[subject], predicate), default="")
