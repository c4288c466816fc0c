"""Finds the entity, place or term that a curator means. A name that could mean two is refused."""

from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from sequela.extractors.grounding.spelling import name_key
from sequela.extractors.records import Referent
from sequela.graph import world
from sequela.graph.archaeology.fillers import named_classes
from sequela.graph.archaeology.nodes import written_type
from sequela.graph.review.reading import ENTITY_CLASSES
from sequela.graph.review.syntax import Fact, facts_in, is_crm_class, kind_of_node, stored_facts
from sequela.graph.shared import entity_node
from sequela.ontology.thesaurus import label_key
from sequela.ontology.vocabulary import CRM, KIND, RDF, SKOS, SQ
from sequela.ontology.world import bodies, gazetteer
from sequela.queries import lookup
from sequela.queries.index import Index
from sequela.reviewing.requests import ReviewError, home_of, one_of, short, split_tag

_TAGS = (*(kind.lower() for kind in ENTITY_CLASSES.values()), "term")


class Target(NamedTuple):
    iri: str
    family: str
    """entity, term, kind or site."""
    facts: list[Fact]
    """What the shared graph must say of it, beyond world knowledge."""

    @property
    def nodes(self) -> dict[str, list[Fact]]:
        return {self.iri: sorted(self.facts)} if self.facts else {}


def find_target(written: str, index: Index, family: str | None = None) -> Target:
    """By IRI, by name, or as a new one: "Ada Voss [person]". `family` is where to look for a name first."""
    names = index.names
    if lookup.is_iri(written, names.prefixes):
        return _described(lookup.as_iri(written, names.prefixes), index)
    name, tag = split_tag(written)
    if tag:
        return new_target(" ".join(name.split()), one_of(tag, _TAGS, "sort of entity"), index)
    if family == "kind":
        return _described(lookup.find_kind(name, index), index)
    searches = (_terms, _entities) if family == "term" else (_entities, _terms)
    found = searches[0](name, index) or searches[1](name, index)
    if len(found) > 1:
        choices = " or ".join(f"{short(iri, names)} ({label_of(iri, index)})" for iri in found[: lookup.MOST_CHOICES])
        raise ReviewError(f"{name!r} could mean any of {len(found)}; say {choices}")
    if not found:
        raise ReviewError(
            f"no entity, place or term is called {name!r}; give an IRI or, for a new one, add its sort: "
            f"'{name} [{'term' if family == 'term' else 'person'}]'"
        )
    return _described(found[0], index)


def new_target(name: str, tag: str, index: Index) -> Target:
    if tag == "term":
        node = written_type(index.names, name)
        return Target(node.iri, "term", facts_in(node.quads))
    node = entity_node(index.names, Referent(tag.capitalize(), name))  # type: ignore[arg-type]
    return Target(node.iri, "entity", [*facts_in(node.quads), *_classes(tag.capitalize())])


def label_of(iri: str, index: Index) -> str:
    if iri in KIND:
        return world.kind_of(iri)
    return (
        lookup.full_name(iri, index) if gazetteer.place(iri) else index.value(iri, SKOS.prefLabel) or index.label(iri)
    )


def _described(iri: str, index: Index) -> Target:
    names = index.names
    known = facts_in(world.nodes(names, iri).get(iri, ""))
    classes = {*index.values(iri, RDF.type), *(value for predicate, value in known if predicate == RDF.type)}
    own = [] if known else stored_facts(index.snapshot.store, iri, names.shared_graph)
    if SQ.Kind in classes or SQ.Site in classes:
        return Target(iri, "kind" if SQ.Kind in classes else "site", [])
    if SKOS.Concept in classes or SQ.WrittenType in classes:
        return Target(iri, "term", [*{*own, (RDF.type, CRM.E55_Type)}])
    kind = next((ENTITY_CLASSES[each] for each in sorted(classes) if each in ENTITY_CLASSES), None)
    if kind and home_of(iri, names):
        return Target(iri, "entity", [])
    if kind and (known or kind_of_node(names, iri) == "entity" or kind == "Place"):
        return Target(iri, "entity", [*(fact for fact in own if not is_crm_class(fact)), *_classes(kind)])
    raise ReviewError(
        f"{short(iri, names)} is no entity, place or term that the store or the gazetteer has; "
        "`sequela query entities` lists some, and 'NAME [person]' makes one"
    )


def _classes(kind: str) -> list[Fact]:
    return [(RDF.type, each) for each in named_classes(kind)]


def _entities(name: str, index: Index) -> list[str]:
    """Those of just this name go before those that it is short for, and those in the store before the gazetteer's."""
    found = [iri for iri in lookup.bearers(name, index) if index.values(iri, RDF.type) and not index.is_a(iri, SQ.Site)]
    shared = [iri for iri in found if not home_of(iri, index.names)]
    if shared:
        return [iri for iri in shared if name_key(index.label(iri)) == name_key(name)] or shared
    if body := bodies.find(name):
        return [body.iri]
    return lookup.known_places(name) or found


def _terms(name: str, index: Index) -> list[str]:
    key, store = label_key(name), index.snapshot.store
    for predicate in map(NamedNode, (SKOS.prefLabel, SKOS.altLabel)):
        labelled = store.quads_for_pattern(None, predicate, None)
        same = (q.subject for q in labelled if isinstance(q.object, Literal) and label_key(q.object.value) == key)
        if found := sorted({each.value for each in same if isinstance(each, NamedNode)}):
            return [iri for iri in found if index.is_a(iri, SKOS.Concept)]
    written = written_type(index.names, name).iri
    return [written] if index.has(written) else []
