"""Chooses the page of an IRI. One with no page of its own gets a table of its triples."""

from collections.abc import Callable, Iterable
from itertools import islice

from pyoxigraph import Literal, NamedNode, Quad

from sequela.explorer.pages import classes, entities, events, ideas, remembering, rules, sites, topics
from sequela.explorer.pages.editor import Cell, shortened
from sequela.explorer.pages.runs import analyses, chosen_run
from sequela.explorer.parts import document_of
from sequela.explorer.rendering import Reply, Visit, templates
from sequela.explorer.search.keeping import catalogue_of
from sequela.ontology.vocabulary import OWL, RDF, SKOS, SQ, TYPE, VN
from sequela.ontology.world import gazetteer
from sequela.queries.index import Index
from sequela.queries.lookup import as_iri
from sequela.server.errors import Refusal
from sequela.server.view import View

_MOST_TRIPLES = 300
_MOST_POINTERS = 100

_Page = Callable[[View, Visit, str], Reply | None]
_BY_SPACE: dict[str, _Page] = {
    "event": events.event,
    "incident": events.incident,
    "link": events.link,
    "document": events.document,
}
_BY_TYPE: dict[str, _Page] = {
    SQ.Site: sites.site,
    SQ.Rule: rules.rule,
    SQ.Idea: ideas.idea,
    SQ.IdeaPair: ideas.pair,
    SQ.Topic: topics.topic_or_burst,
    SQ.Burst: topics.topic_or_burst,
}


def page_for(store: View, iri: str, root: str) -> str | None:
    try:
        NamedNode(iri)
    except ValueError:
        return None
    reply = _own_page(store, Visit(root), iri) or triples(store, Visit(root), iri)
    return reply and reply.html


def all_triples(store: View, visit: Visit) -> Reply:
    """Also for an IRI that has a page of its own."""
    if reply := triples(store, visit, as_iri(visit.get("iri"), store.snapshot.names.prefixes)):
        return reply
    raise Refusal(404, "the store says nothing of that IRI")


def triples(store: View, visit: Visit, iri: str) -> Reply | None:
    index, node, prefixes = Index(store.snapshot), NamedNode(iri), store.snapshot.names.prefixes
    match = store.snapshot.store.quads_for_pattern

    def cell(term: object) -> Cell:
        if isinstance(term, NamedNode):
            return Cell(shortened(term.value, prefixes), term.value)
        return Cell(term.value if isinstance(term, Literal) else str(term))

    def table(quads: Iterable[Quad], most: int) -> tuple[list[list[Cell]], bool]:
        rows = [[cell(term) for term in quad.triple] for quad in islice(quads, most + 1)]
        return sorted(rows[:most], key=lambda row: (row[1].text, row[0].text, row[2].text)), len(rows) > most

    own, pointers = table(match(node, None, None), _MOST_TRIPLES), table(match(None, None, node), _MOST_POINTERS)
    content = table(match(None, None, None, node), _MOST_POINTERS)
    if not (own[0] or pointers[0] or content[0]):
        return None
    is_part = iri in index.space("mention") or iri in index.space("sentence")
    return visit.render(
        "resource",
        iri=iri,
        label=index.label(iri).rpartition("#")[2] if index.label(iri) in iri else index.label(iri),
        definition=index.value(iri, SKOS.definition),
        document=document_of(iri, index.names) if is_part else None,
        own=own,
        pointers=pointers,
        content=content,
    )


def prepare(store: View) -> None:
    for name in templates().list_templates():
        templates().get_template(name)
    gazetteer.candidates("Paris")
    with catalogue_of(store.snapshot):
        classes.taxonomy(store)
    remembering.new_events(store)
    if run := chosen_run(store, Visit(""), "ideas")[0]:
        ideas.plot_of(store, run.graph)
    if run := chosen_run(store, Visit(""), "topics")[0]:
        topics.tracked(store, run.graph)


def _own_page(store: View, visit: Visit, iri: str) -> Reply | None:
    index = Index(store.snapshot)
    for space, page in _BY_SPACE.items():
        if iri in index.space(space):
            return page(store, visit, iri) if index.has(iri) else None
    types = set(index.values(iri, RDF.type))
    if OWL.Class in types and (iri in TYPE or iri in VN):
        return classes.verb_class(store, visit, iri)
    if SQ.Memory in types or SQ.Analysis in types:
        return _run_page(store, visit, index.value(iri, SQ.analysis) or iri)
    for kind, own in _BY_TYPE.items():
        if kind in types and iri.startswith(index.names.base):
            return own(store, visit, iri)
    return entities.entity(store, visit, iri) if any(SQ[kind] in types for kind in entities.KINDS) else None


def _run_page(store: View, visit: Visit, graph: str) -> Reply | None:
    if (run := analyses(store).get(graph)) is None:
        return None
    if run.kind == "remember":
        return remembering.memories(store, visit, graph)
    page = {"ideas": ideas.quadrants, "topics": topics.timelines}.get(run.kind)
    return page(store, Visit(visit.root, (("run", run.name),))) if page else None
