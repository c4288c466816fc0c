"""People, organisations and places: the list of them, and each one's page."""

from sequela.explorer.rendering import Reply, Visit
from sequela.explorer.reports import facts_of, named
from sequela.explorer.search.findings import find
from sequela.explorer.search.keeping import catalogue_of
from sequela.explorer.search.reading import places_around
from sequela.ontology.vocabulary import GN, RDF, SKOS, SQ, WGS84
from sequela.queries.index import Index
from sequela.server.view import View

KINDS = {
    "Person": "People",
    "Organisation": "Organisations",
    "Place": "Places",
    "Group": "Groups",
    "Thing": "Other names",
}
PREVIEW = 8
_PAGE_SIZE = 60
_FINER_KINDS = ("Continent", "Country", "Region", "City", "InternationalBody")


def directory(store: View, visit: Visit) -> Reply:
    kind, words = visit.get("kind") if visit.get("kind") in KINDS else "", visit.get("q").strip()
    entities, paging = [], visit.paging(0, _PAGE_SIZE)
    with catalogue_of(store.snapshot) as (catalogue, standing):
        if catalogue:
            among = catalogue.columns.are_of([kind] if kind else KINDS) & (catalogue.totals > 0)
            if words:
                among &= catalogue.with_part(words)
            paging = visit.paging(int(among.sum()), _PAGE_SIZE)
            entities = catalogue.commonest(catalogue.totals, among, _PAGE_SIZE, paging.rows.start)
    return visit.render(
        "entities",
        kinds=KINDS,
        kind=kind,
        entities=entities,
        paging=paging,
        standing=standing,
        is_indexed=bool(catalogue),
    )


def entity(store: View, visit: Visit, iri: str) -> Reply:
    index = Index(store.snapshot)
    facts = facts_of(iri, index)
    kind = next(kind for kind in (*_FINER_KINDS, *KINDS) if SQ[kind] in facts[RDF.type])
    field = "place" if any(index.subjects(SQ.place, iri)) or any(index.subjects(GN.parentFeature, iri)) else "entity"
    found, standing = find(store, Visit(visit.root, ((field, iri),)), PREVIEW)
    if found and not found.events and field == "place":
        found, standing = find(store, Visit(visit.root, ((field := "entity", iri),)), PREVIEW)
    related = {
        "Lies in": [each for place in places_around(iri, index)[1:] for each in named([place], index)],
        "Capital": named(facts.get(SQ.capital, ()), index),
        "Borders": named(facts.get(SQ.borders, ()), index),
        "Member of": named(facts.get(SQ.memberOf, ()), index),
        "Members": named(index.subjects(SQ.memberOf, iri), index),
    }
    population = facts.get(GN.population, [""])[0]
    return visit.render(
        "entity",
        iri=iri,
        label=index.label(iri),
        kind="International body" if kind == "InternationalBody" else "Name" if kind == "Thing" else kind,
        is_local=not index.is_shared(iri),
        aliases=facts.get(SKOS.altLabel, [])[:12],
        population=int(population) if population.isdecimal() else None,
        point=[facts[each][0] for each in (WGS84.lat, WGS84.long) if each in facts],
        related={name: values for name, values in related.items() if values},
        found=found,
        is_placed=field == "place",
        standing=standing,
    )
