"""What the matching reports come to: counts, a timeline, the commonest tags, and a page of sentences."""

from typing import NamedTuple

import numpy as np

from sequela.explorer.charts import Bar, BarChart, bar_chart
from sequela.explorer.rendering import Paging, Visit
from sequela.explorer.reports import Passage, passage_of
from sequela.explorer.search.catalogue import Catalogue, Tagged
from sequela.explorer.search.filters import Search
from sequela.explorer.search.keeping import Standing, catalogue_of
from sequela.explorer.search.timeline import Timeline, timeline_of
from sequela.ontology.vocabulary import RDFS
from sequela.queries.index import Index
from sequela.server.view import View

_TOP = 8


class Facet(NamedTuple):
    title: str
    field: str
    values: list[Tagged]


class Findings(NamedTuple):
    search: Search
    visit: Visit
    """The search page's form for them."""
    events: int
    incidents: int
    timeline: Timeline | None
    chart: BarChart | None
    facets: list[Facet]
    passages: list[Passage]
    paging: Paging


def find(store: View, visit: Visit, page_size: int) -> tuple[Findings | None, Standing]:
    """None while there is no index."""
    with catalogue_of(store.snapshot) as (catalogue, standing):
        return _findings(store, catalogue, visit, page_size) if catalogue else None, standing


def _findings(store: View, catalogue: Catalogue, visit: Visit, page_size: int) -> Findings:
    search, columns, index = Search(store, catalogue, visit), catalogue.columns, Index(store.snapshot)
    rows = np.flatnonzero(search.mask)
    # Where each run of one sentence's reports begins, and where the last ends.
    runs = np.flatnonzero(np.diff(columns.sentence[rows], prepend=-1, append=-2)) if len(rows) else rows
    paging = visit.paging(max(len(runs) - 1, 0), page_size)
    passages = []
    for start, end in zip(runs[:-1][paging.rows], runs[1:][paging.rows], strict=True):
        hit = catalogue.hit(rows[start:end], search.words)
        if passage := passage_of([index.names.prefixes["event"] + each for each in hit.reports], index, hit.words):
            passages.append(passage)
    timeline = timeline_of(columns, search.mask)
    chart = timeline and bar_chart(
        [
            Bar(step.label, step.incidents, visit.changed("/", since=step.since, until=step.until))
            for step in timeline.steps
        ]
    )
    incidents = int(columns.incidents_by(np.zeros_like(rows), rows, 1)[0])
    facets = _facets(catalogue, search, index)
    return Findings(search, visit, len(rows), incidents, timeline, chart, facets, passages, paging)


def _facets(catalogue: Catalogue, search: Search, index: Index) -> list[Facet]:
    columns = catalogue.columns
    counts = (
        catalogue.totals.copy()
        if np.array_equal(search.mask, catalogue.listed)
        else columns.incidents_by_tag(search.mask)
    )
    counts[[tag for chosen in search.chosen for tag in chosen.tags if chosen.field != "class"]] = 0
    places = [chosen for chosen in search.chosen if chosen.field == "place"]
    counts[catalogue.tags("place", (each for chosen in places for each in chosen.around))] = 0
    counts[catalogue.tags("class", (chosen.iri for chosen in search.chosen if chosen.iri))] = 0
    # A type's link finds its subtypes too, so its number must count them.
    for each in catalogue.commonest(counts, columns.are_of(["type"]), _TOP):
        if len(tags := catalogue.tags("class", index.below([each.key], RDFS.subClassOf))) > 1:
            rows = np.flatnonzero(search.mask & columns.with_any(tags))
            counts[catalogue.tags("class", [each.key])] = columns.incidents_by(np.zeros_like(rows), rows, 1)[0]
    groups = (
        ("Types of event", "class", ["type"]),
        ("Places", "place", ["country", "place"] if places else ["country"]),
        ("People and bodies", "entity", ["Person", "Organisation", "Group"]),
        ("Sites", "entity", ["Site"]),
        ("Outlets", "outlet", ["outlet"]),
    )
    facets = (
        Facet(title, field, catalogue.commonest(counts, columns.are_of(kinds), _TOP)) for title, field, kinds in groups
    )
    return [facet for facet in facets if facet.values]
