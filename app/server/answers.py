"""What the endpoint, the graph store and look-up ask of a worker."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from pyoxigraph import BlankNode, NamedNode, Triple

from sequela.ontology.vocabulary import RDF, SD
from sequela.queries.library import Query, QueryError, named_queries, parse_query
from sequela.queries.lookup import as_iri
from sequela.server.errors import Refusal
from sequela.server.formats import Wish
from sequela.server.guard import Dataset, run_guarded
from sequela.server.view import View
from sequela.server.writing import Written, write_answer, write_triples

_MOST_USES = 100


def answer_query(
    view: View, text: str, named: bool, values: Mapping[str, str], dataset: Dataset | None, wish: Wish
) -> Written:
    query = _named_query(text) if named else parse_query("the query", text)
    return write_answer(view, run_guarded(view.snapshot, query, values, dataset), wish)


def answer_graph(view: View, graph: str | None, wish: Wish) -> Written:
    """All of one graph, or of the default graph, which is the union."""
    store = view.snapshot.store
    node = None if graph is None else NamedNode(as_iri(graph, view.snapshot.names.prefixes))
    if node is not None and not store.contains_named_graph(node):
        raise Refusal(404, f"the store has no graph {node}")
    return write_triples(view, (quad.triple for quad in store.quads_for_pattern(None, None, None, node)), wish)


def answer_iri(view: View, candidates: Sequence[str], wish: Wish) -> Written:
    return write_triples(view, dict.fromkeys(_description(view, NamedNode(find_iri(view, candidates)))), wish)


def find_iri(view: View, candidates: Sequence[str]) -> str:
    """The first that the store knows. One that begins with a slash is taken to be under the base."""
    names = view.snapshot.names
    tried = []
    for written in candidates:
        try:
            iri = as_iri(names.base + written[1:] if written.startswith("/") else written, names.prefixes)
        except QueryError:
            continue
        if any(True for _ in _description(view, NamedNode(iri))):
            return iri
        tried.append(iri)
    raise Refusal(404, f"the store has nothing about <{tried[0]}>" if tried else "that is not an IRI")


def _named_query(name: str) -> Query:
    if name not in named_queries():
        raise Refusal(404, f"there is no query named {name!r}; there are {', '.join(named_queries())}")
    return named_queries()[name]


def _description(view: View, node: NamedNode) -> Iterator[Triple]:
    """All that is said of it, and a few of the triples that use it."""
    store = view.snapshot.store
    yield from _statements(view, node)
    if store.contains_named_graph(node):
        yield Triple(node, NamedNode(RDF.type), NamedNode(SD.NamedGraph))
        yield Triple(node, NamedNode(SD.name), node)
    if node.value + "#" in view.snapshot.names.prefixes.values():
        # Clients drop the fragment of a term's IRI, so its namespace's document must define it.
        for term in _terms_under(view, node.value + "#"):
            yield from _statements(view, term)
    yield from (quad.triple for quad in islice(store.quads_for_pattern(None, None, node), _MOST_USES))
    yield from (quad.triple for quad in islice(store.quads_for_pattern(None, node, None), _MOST_USES))


def _statements(view: View, node: NamedNode) -> Iterator[Triple]:
    """With those of the blank nodes that it leads to, which cannot be looked up themselves."""
    pending: list[NamedNode | BlankNode] = [node]
    seen = set()
    while pending:
        for quad in view.snapshot.store.quads_for_pattern(pending.pop(), None, None):
            yield quad.triple
            if isinstance(quad.object, BlankNode) and quad.object not in seen:
                seen.add(quad.object)
                pending.append(quad.object)


def _terms_under(view: View, namespace: str) -> list[NamedNode]:
    graph = NamedNode(view.snapshot.names.ontology_graph)
    typed = {quad.subject for quad in view.snapshot.store.quads_for_pattern(None, NamedNode(RDF.type), None, graph)}
    return sorted((each for each in typed if isinstance(each, NamedNode) and each.value.startswith(namespace)), key=str)
