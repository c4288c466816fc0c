"""Archaeological sites: the list of them, and each one's history."""

from sequela.explorer.rendering import Reply, Visit
from sequela.explorer.reports import Report, Source, facts_of, named
from sequela.explorer.search.keeping import catalogue_of
from sequela.ontology.vocabulary import CRM, SQ, WGS84
from sequela.queries.index import Index
from sequela.queries.library import QueryError
from sequela.server.view import View

_PAGE_SIZE = 40
_MOST_EVENTS = 200
_MOST_RECORDS = 40


def directory(store: View, visit: Visit) -> Reply:
    """Those with most events first."""
    index, words, kind = Index(store.snapshot), visit.get("q").strip(), visit.get("type").strip()
    sites, paging, fault = [], visit.paging(0, _PAGE_SIZE), None
    with catalogue_of(store.snapshot) as (catalogue, standing):
        if catalogue:
            among = catalogue.columns.are_of(["Site"])
            if words:
                among &= catalogue.with_part(words)
            if kind:
                try:
                    among &= catalogue.with_keys("entity", (row["site"] for row in store.query(_OF_TYPE, type=kind)))
                except QueryError as error:
                    fault = str(error)
            paging = visit.paging(int(among.sum()), _PAGE_SIZE)
            sites = catalogue.commonest(catalogue.totals, among, _PAGE_SIZE, paging.rows.start, least=0)
    return visit.render(
        "sites",
        400 if fault else 200,
        sites=[(each, _described(each.key, index)) for each in sites],
        paging=paging,
        fault=fault,
        standing=standing,
        is_indexed=bool(catalogue),
        is_empty=not any(index.subjects(CRM.P129_is_about, None)),
    )


def site(store: View, visit: Visit, iri: str) -> Reply:
    index = Index(store.snapshot)
    records = sorted(index.values(iri, CRM.P70i_is_documented_in))
    history = store.query("site-history", site=iri, limit=_MOST_EVENTS)
    return visit.render(
        "site",
        iri=iri,
        label=index.label(iri),
        site=_described(iri, index),
        types=named(index.values(iri, CRM.P2_has_type), index),
        history=[(row, Report(row["event"], index)) for row in history],
        most_events=_MOST_EVENTS,
        records=[Source(each, index) for each in records[:_MOST_RECORDS]],
    )


_OF_TYPE = """# $type (types)
SELECT ?site { VALUES ?type { $type } LATERAL { ?site crm:P2_has_type ?type } FILTER EXISTS { ?site a sq:Site } }"""


def _described(iri: str, index: Index) -> dict[str, object]:
    facts = facts_of(iri, index)
    return {
        "classifications": facts.get(SQ.classification, []),
        "records": len(facts.get(CRM.P70i_is_documented_in, ())),
        "point": [facts[each][0] for each in (WGS84.lat, WGS84.long) if each in facts],
    }
