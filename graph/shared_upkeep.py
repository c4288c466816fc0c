"""Works out how the shared graph must change when documents do, so that it holds just what the documents reach.

It follows the store's own edges, by the rules in graph/world.py, so it also clears up after an earlier release whose
world knowledge differed. It looks only around the nodes that lost a pointer, and stops at the first reason to keep one.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from pyoxigraph import NamedNode, Quad, Store

from sequela.graph.names import Names
from sequela.graph.world import MEMBERSHIPS, OUTLINE_EDGES, TIES, classes_key, parse_key, roster_key, ties_key
from sequela.ontology.vocabulary import BODY, CRM, CRMARCHAEO, CRMSCI, RDF, SQ

CRM_POINTERS = (CRM.iri, CRMARCHAEO.iri, CRMSCI.iri, SQ.siteType, SQ.period)


class Difference(NamedTuple):
    """Each quad as `str(Quad)` gives it."""

    deleted: list[str]
    inserted: list[str]


def lines(quads: str) -> list[str]:
    """Each of the N-Quads as `str(Quad)` gives it. No literal holds a raw line break."""
    return quads.split(" .\n")[:-1]


def shared_difference(
    store: Store, names: Names, parts: Mapping[str, str], released: Collection[str], leaving: Collection[str]
) -> Difference:
    """`parts` are what the new graphs bring. The graphs `leaving` no longer point to the nodes `released`."""
    upkeep = _Upkeep(store, names, parts, leaving)
    wanted = dict.fromkeys(lines("".join(parts.values())))
    stored = {str(quad): quad for key in parts for quad in upkeep.stored_part(key)}
    stale = [quad for line, quad in stored.items() if line not in wanted]
    upkeep.unclass(released)
    upkeep.sweep(set(released), stale)
    deleted = [line for line in map(str, upkeep.deleted) if line not in wanted]
    return Difference(deleted, [line for line in wanted if line not in stored])


def world_nodes_in_use(store: Store, names: Names) -> list[str]:
    """The places, bodies and kinds that documents point to."""
    upkeep, graph = _Upkeep(store, names, {}, ()), NamedNode(names.shared_graph)
    classes = map(NamedNode, (SQ.Place, SQ.InternationalBody, SQ.Kind))
    typed = (quad for each in classes for quad in store.quads_for_pattern(None, NamedNode(RDF.type), each, graph))
    return [iri for quad in typed if upkeep.is_pointed_to(iri := _iri(quad.subject))]


class _Upkeep:
    """Answers of the store as it will be: with the new graphs, and without the old ones or the stale quads."""

    def __init__(self, store: Store, names: Names, parts: Mapping[str, str], leaving: Collection[str]) -> None:
        self._store, self._parts, self._leaving = store, parts, leaving
        self._graph = NamedNode(names.shared_graph)
        self._documents = names.prefixes["document"]
        # Not functools.cache: its reference cycle would keep the store, and so its lock, after the writer has closed.
        self._needed: dict[str, bool] = {}
        self._pointed_to: dict[str, bool] = {}
        self._tied: dict[str, bool] = {}
        self.deleted: set[Quad] = set()

    def stored_part(self, key: str) -> Iterable[Quad]:
        iri, part = parse_key(key)
        if part == "roster":
            return self._memberships_of(iri)
        return (quad for quad in self._about(iri) if _part_of(quad) == part)

    def unclass(self, released: Iterable[str]) -> None:
        """A node that only news still points to loses its classes in CIDOC CRM."""
        for iri in released:
            key = classes_key(iri)
            if key not in self._parts and (classes := list(self.stored_part(key))):
                pointers = self._store.quads_for_pattern(None, None, NamedNode(iri), None)
                if not any(is_crm_pointer(quad) and self._stays(_iri(quad.graph_name)) for quad in pointers):
                    self.deleted.update(classes)

    def sweep(self, released: set[str], stale: list[Quad]) -> None:
        self.deleted.update(stale)
        waiting = [*released, *_ends(stale)]
        for body in released:
            if body in BODY and not self._has_roster(body):
                waiting += _ends(self._memberships_of(body))
        met: set[str] = set()
        while waiting:
            if (iri := waiting.pop()) in met or self.is_pointed_to(iri):
                continue
            met.add(iri)
            quads = list(self._about(iri))
            is_needed = bool(quads) and self._is_needed(iri)
            lost = [q for q in quads if not is_needed or (q.predicate.value in TIES and not self._holds(q))]
            self.deleted.update(lost)
            # A place may stay, as a capital, while its country loses the ties that came with it.
            waiting += _ends(lost + [quad for quad in quads if quad.predicate.value == SQ.country])

    def _is_needed(self, iri: str) -> bool:
        if iri not in self._needed:
            self._needed[iri] = False  # so that a country, which lies in itself, is not its own reason to stay
            self._needed[iri] = (
                iri in self._parts
                or self.is_pointed_to(iri)
                or any(self._holds(quad) for quad in self._about(iri) if quad.predicate.value in MEMBERSHIPS)
                or any(map(self._holds, self._towards(iri)))
            )
        return self._needed[iri]

    def _holds(self, edge: Quad) -> bool:
        if edge in self.deleted:
            return False
        start, predicate, end = _iri(edge.subject), edge.predicate.value, _iri(edge.object)
        if predicate in TIES:
            return self._has_ties(start) or (predicate in MEMBERSHIPS and self._has_roster(end))
        return predicate in OUTLINE_EDGES and self._is_needed(start)

    def _has_roster(self, body: str) -> bool:
        return roster_key(body) in self._parts or self.is_pointed_to(body)

    def _has_ties(self, country: str) -> bool:
        """Whether a document points to the country or to a place in it."""
        if country not in self._tied:
            edges = self._store.quads_for_pattern(None, NamedNode(SQ.country), NamedNode(country), self._graph)
            self._tied[country] = (
                ties_key(country) in self._parts
                or self.is_pointed_to(country)
                or any(edge not in self.deleted and self.is_pointed_to(_iri(edge.subject)) for edge in edges)
            )
        return self._tied[country]

    def is_pointed_to(self, iri: str) -> bool:
        """Only the documents that stay count: not analyses, which follow from them, nor users' own RDF."""
        if iri not in self._pointed_to:
            graphs = (_iri(quad.graph_name) for quad in self._store.quads_for_pattern(None, None, NamedNode(iri), None))
            self._pointed_to[iri] = any(map(self._stays, graphs))
        return self._pointed_to[iri]

    def _stays(self, graph: str) -> bool:
        return graph.startswith(self._documents) and graph not in self._leaving

    def _about(self, iri: str) -> Iterator[Quad]:
        return self._store.quads_for_pattern(NamedNode(iri), None, None, self._graph)

    def _towards(self, iri: str) -> Iterator[Quad]:
        return self._store.quads_for_pattern(None, None, NamedNode(iri), self._graph)

    def _memberships_of(self, body: str) -> list[Quad]:
        return [quad for quad in self._towards(body) if quad.predicate.value in MEMBERSHIPS]


def is_crm_pointer(quad: Quad) -> bool:
    """Whether a record's quad may bring a shared node, and that node's classes in CIDOC CRM."""
    return quad.predicate.value.startswith(CRM_POINTERS)


def _part_of(quad: Quad) -> str:
    predicate = quad.predicate.value
    return "ties" if predicate in TIES else "classes" if predicate == RDF.type and _iri(quad.object) in CRM else ""


def _ends(quads: Iterable[Quad]) -> list[str]:
    """The nodes that these quads may have kept in the store."""
    edges = [quad for quad in quads if quad.predicate.value in OUTLINE_EDGES or quad.predicate.value in TIES]
    return [_iri(end) for edge in edges for end in (edge.subject, edge.object)]


def _iri(term: object) -> str:
    return term.value if isinstance(term, NamedNode) else ""
