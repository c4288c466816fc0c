"""A path for each kind of page, for benchmarks and tests. It picks heavy subjects, such as the commonest class."""

import time

from sequela.explorer.rendering import Visit
from sequela.explorer.search.keeping import catalogue_of
from sequela.explorer.search.reading import ENTITY_KINDS
from sequela.ontology.errors import SequelaError
from sequela.ontology.vocabulary import RDF, SQ
from sequela.queries.index import Index
from sequela.server.view import View

_KINDS = ("type", "verb class", "country", "outlet", *ENTITY_KINDS)
_LARGEST = {
    "incident": "SELECT ?x { [] sq:incident ?x } GROUP BY ?x ORDER BY DESC(COUNT(*)) LIMIT 1",
    "rule": "SELECT ?x { ?x a sq:Rule ; sq:precedentCount ?n } ORDER BY DESC(?n) LIMIT 1",
}
_TYPES = {
    "document": SQ.Document, "link": SQ.Link, "memories": SQ.Memory, "idea": SQ.Idea,
    "pair of ideas": SQ.IdeaPair, "topic": SQ.Topic, "burst": SQ.Burst,
}  # fmt: skip


def named_paths(store: View) -> dict[str, str]:
    visit, index, top = Visit(""), Index(store.snapshot), _commonest(store)
    lists = ("entities", "classes", "sites", "extract", "predict", "remembering", "ideas", "topics", "query")
    paths = {"search": "/", **{name: f"/{name}" for name in lists}}
    paths |= {
        "search by words": visit.url("/", q="killed people"),
        "search, last page": visit.url("/", status="any", all="yes", page=10**8),
        "entities by name": visit.url("/entities", q="s"),
        "verb classes": visit.url("/classes", show="verbs"),
        "extracted text": visit.url("/extract", text="A storm killed five people in Lima, officials said."),
        "prediction": visit.url("/predict", event="Magnitude 7 earthquake strikes off Chile"),
        "query's answer": visit.url("/query", named="documents"),
        "ontology term": visit.link(SQ.actor),
    }
    if "type" in top:
        filters = {"class": top["type"], "place": top.get("country"), "outlet": top.get("outlet"), "since": "1900"}
        paths["search by filters"] = visit.url("/", **filters)
    paths |= {f"{kind.lower()}'s page": visit.link(key) for kind, key in top.items() if kind != "outlet"}
    for name, query in _LARGEST.items():
        for row in store.query(query):
            paths[name] = visit.link(row["x"])
    firsts = {
        "event": index.subjects(SQ.causes, None),
        **{name: index.subjects(RDF.type, kind) for name, kind in _TYPES.items()},
    }
    return paths | {name: visit.link(iri) for name, found in firsts.items() if (iri := next(found, None))}


def _commonest(store: View) -> dict[str, str]:
    """Of each kind of tag, once the index is up to date."""
    while True:
        with catalogue_of(store.snapshot) as (catalogue, standing):
            if catalogue and standing.is_current:
                found = (catalogue.commonest(catalogue.totals, catalogue.columns.are_of([kind]), 1) for kind in _KINDS)
                return {each.kind: each.key for tops in found for each in tops}
        if standing.fault:
            raise SequelaError(standing.fault)
        time.sleep(0.2)
