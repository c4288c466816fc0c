"""The page of a learned rule."""

from sequela.explorer.rendering import Reply, Visit
from sequela.explorer.reports import named
from sequela.ontology.vocabulary import SQ
from sequela.queries.index import Index
from sequela.server.view import View

_MOST_PRECEDENTS = 30
_IS_OFF = "# $rule (iri)\nASK { $rule (sq:predicts|sq:node/sq:parentNode*)?/sq:switchedOff true }"


def rule(store: View, visit: Visit, iri: str) -> Reply | None:
    index = Index(store.snapshot)
    causes, effects = (named(index.values(iri, each), index) for each in (SQ.node, SQ.predicts))
    if not (causes and effects):
        return None
    delay = index.value(iri, SQ.delay)
    return visit.render(
        "rule",
        iri=iri,
        cause=causes[0],
        effect=effects[0],
        support=int(index.value(iri, SQ.precedentCount) or 0),
        delay=float(delay) if delay else None,
        is_off=bool(store.query(_IS_OFF, rule=iri)),
        precedents=list(store.query("precedents", rule=iri, limit=_MOST_PRECEDENTS)),
    )
