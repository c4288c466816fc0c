"""Prediction as pattern matching: a query matches a rule, and its property paths fill the effect's slots."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple, Self, cast

from pyoxigraph import NamedNode, Quad, QuerySolutions, RdfFormat, Store

from sequela.graph.names import BUILT_IN_BASE
from sequela.graph.snapshots import Snapshot
from sequela.ontology.vocabulary import SQ
from sequela.queries.prediction import countries, triples
from sequela.queries.prediction.keeping import is_stale
from sequela.queries.prediction.model import Model
from sequela.queries.prediction.naming import RuleNames, run_iri
from sequela.queries.prediction.paths import follow
from sequela.queries.prediction.projection import projections, starts
from sequela.queries.prediction.records import Frame, Precedent, Projection, Rule, Start, Value
from sequela.queries.prediction.rule_query import Route, rule_query

_LINES_AT_ONCE = 20_000


class Match(NamedTuple):
    rule: str
    """Its IRI."""
    sparql: str
    values: dict[Projection, Value]
    """A projection that led nowhere is missing."""


class RuleGraph:
    """A model's rules in a store's graph."""

    def __init__(self, store: Store, base: str, model: Model, snapshot: Snapshot | None = None) -> None:
        self.store = store
        self.names = RuleNames(base, model.tree)
        self._model = model
        self._snapshot = snapshot  # keeps its files on disk
        self._known_steps: set[tuple[str, str]] = set()
        self._is_stale = snapshot is not None and is_stale(snapshot, model)

    @classmethod
    def of_store(cls, snapshot: Snapshot, model: Model) -> Self:
        return cls(snapshot.store, snapshot.names.base, model, snapshot)

    @classmethod
    def built_in(cls, model: Model, snapshot: Snapshot | None) -> "RuleGraph":
        """The snapshot only says which rules are switched off."""
        return _BuiltInGraph(_switches(snapshot), BUILT_IN_BASE, model)

    def match(self, number: int, cause: Frame, nodes: Sequence[int]) -> Match | None:
        """`nodes` are those that the cause generalises to. None if the rule is at none of them, or is switched off."""
        rule = self._model.rule(number)
        self._provide_rule(rule)
        fillers = starts(cause)
        routes = {each: route for each in projections(rule.template) if (route := self._route(each, fillers))}
        # Callers leave out the root, which every cause generalises to.
        query = rule_query(rule, [0, *nodes] if rule.node == 0 and 0 not in nodes else nodes, routes, self.names)
        row = next(cast(QuerySolutions, self.store.query(query.sparql, use_default_graph_as_union=True)), None)
        if row is None:
            return None
        values = {}
        for projection, (text, iri) in query.columns.items():
            words, node = row[text[1:]], row[iri[1:]] if iri else None
            if words is not None:
                values[projection] = Value(words.value, None if node is None else node.value)
        return Match(row["rule"].value, query.sparql, values)

    def is_current(self, precedent: Precedent) -> bool:
        """Whether both its ends are still in the store."""
        return not self._is_stale or (self._has(precedent.cause_iri) and self._has(precedent.effect_iri))

    def _route(self, projection: Projection, fillers: Mapping[Start, Value]) -> Route | None:
        """The gazetteer takes the steps that the graph cannot, as from a town that no document has named."""
        start, steps = projection
        filler = entry = fillers.get(start)
        while steps and entry and entry.iri and not self._leads(entry.iri, steps[0]):
            entry = follow(Projection(start, steps[:1]), {start: entry})
            # A country lies in itself, so the query can still show that step.
            if not (steps[0] == SQ.country and entry and entry.iri and self._leads(entry.iri, SQ.country)):
                steps = steps[1:]
        return Route(filler, entry, steps) if filler and entry and (entry.iri or not steps) else None

    def _leads(self, place: str, step: str) -> bool:
        if (place, step) not in self._known_steps and self._has(place, NamedNode(step)):
            self._known_steps.add((place, step))
        return (place, step) in self._known_steps

    def _has(self, subject: str, predicate: NamedNode | None = None) -> bool:
        return any(True for _ in self.store.quads_for_pattern(NamedNode(subject), predicate, None))

    def _provide_rule(self, rule: Rule) -> None:
        """See that the graph has the rule and the nodes above it. A store's has them all."""


class _BuiltInGraph(RuleGraph):
    """In memory, with only the triples that queries have needed so far: the whole would take seconds to load."""

    def __init__(self, store: Store, base: str, model: Model) -> None:
        super().__init__(store, base, model)
        self._nodes: set[int] = set()
        self._places: set[str] = set()

    def _leads(self, place: str, step: str) -> bool:
        reached = [] if place in self._places or not countries.is_covered(place) else [place]
        for iri in reached:
            reached += {target for _, target in countries.edges(iri)}.difference(reached, self._places)
        self._load([line for iri in reached for line in countries.place_lines(iri)])
        self._places.update(reached)
        return super()._leads(place, step)

    def _provide_rule(self, rule: Rule) -> None:
        nodes = [node for node in self.names.lineage(rule.node) if node not in self._nodes]
        self._load([line for node in nodes for line in triples.node_lines(node, self.names)])
        self._load(triples.rule_lines(rule, self.names))
        self._nodes.update(nodes)

    def _load(self, lines: Sequence[str]) -> None:
        if lines:
            self.store.load("".join(lines), RdfFormat.N_TRIPLES, to_graph=NamedNode(run_iri(BUILT_IN_BASE)))


def built_in_store(model: Model, snapshot: Snapshot | None = None) -> Store:
    """All the built-in rules and all countries, in memory, with the snapshot's switches if one is given."""
    store, names = _switches(snapshot), RuleNames(BUILT_IN_BASE, model.tree)
    rules = chain(triples.model_lines(model, names), triples.run_lines(model, BUILT_IN_BASE))
    for graph, lines in ((run_iri(BUILT_IN_BASE), rules), (f"{BUILT_IN_BASE}graph/countries", countries.all_lines())):
        while batch := "".join(islice(lines, _LINES_AT_ONCE)):
            store.bulk_load(batch, RdfFormat.N_TRIPLES, to_graph=NamedNode(graph), lenient=True)
    return store


def _switches(snapshot: Snapshot | None) -> Store:
    store = Store()
    if snapshot:
        found: Iterable[Quad] = snapshot.store.quads_for_pattern(None, NamedNode(SQ.switchedOff), None)
        store.extend(found)
    return store
