"""Completes a merge or a split. Either puts one entity in another's place: everywhere, or in one document."""

from sequela.graph import world
from sequela.graph.review.decisions import Decision
from sequela.graph.review.syntax import facts_in
from sequela.graph.review.triples import Triples
from sequela.graph.terms import string
from sequela.ontology.vocabulary import SKOS
from sequela.queries.index import Index
from sequela.reviewing.requests import Request, ReviewError, home_of, short
from sequela.reviewing.targets import Target, find_target, label_of


def on_entity(decision: Decision, entity: Target, request: Request, graph: Triples | None, index: Index) -> Decision:
    """`graph` is that of the one document in which it holds, if it does not hold in all."""
    if set(request.fields) != {"to"} or request.slots:
        raise ReviewError(f"to {request.verdict}, give only the entity that is to take its place, as 'to' or --into")
    target = find_target(request.fields["to"], index, entity.family)
    if entity.family not in ("entity", "term") or target.family != entity.family:
        raise ReviewError("only two entities or two terms can be merged or split; records share a site by its id")
    if target.iri == entity.iri:
        raise ReviewError(f"both are {short(entity.iri, index.names)}; give another, or a new one as 'NAME [person]'")
    correction = f"{label_of(entity.iri, index)} -> {request.fields['to']}"
    changes = {} if graph else {"names": _names(entity, index), "target_names": _names(target, index)}
    return with_target(decision._replace(correction=correction, changes=changes), target, graph, index)


def with_target(decision: Decision, target: Target, graph: Triples | None, index: Index) -> Decision:
    """With a copy of the target, since nothing else may name it by the time the decision is applied again."""
    if graph and target.iri in graph and target.family == "entity":
        return decision._replace(target=target.iri, kept=tuple(graph.closure(target.iri)))
    if home_of(target.iri, index.names):
        name = label_of(target.iri, index)
        raise ReviewError(
            f"{name!r} is known in one document only, and others cannot share it; "
            f"give a fuller name that both can be merged into, such as '{name} of Leith [person]'"
        )
    return decision._replace(target=target.iri, nodes=target.nodes)


def _names(target: Target, index: Index) -> list[str]:
    """The keys by which it is found, as literals."""
    known = facts_in(world.nodes(index.names, target.iri).get(target.iri, ""))
    own = {value for predicate, value in (*target.facts, *known) if predicate == SKOS.hiddenLabel}
    return sorted(own or map(string, index.values(target.iri, SKOS.hiddenLabel)))
