"""What `sequela remember` found: the new events, and what each brought back."""

from typing import NamedTuple

from sequela.explorer.caching import per_version
from sequela.explorer.pages.runs import analyses
from sequela.explorer.rendering import Reply, Visit
from sequela.explorer.reports import Passage, facts_of, passage_of
from sequela.graph import terms
from sequela.ontology.vocabulary import RDFS, SQ
from sequela.queries.index import Index
from sequela.server.view import View

_PAGE_SIZE = 15
_PREVIEW = 3
_MOST_MEMORIES = 30
_MOST_SENTENCES = 4
_LEADING = """SELECT ?run ?name ?onset ?revived {
    GRAPH ?run { ?memory sq:memoryRank 1 }
    LATERAL { GRAPH ?run { ?memory rdfs:label ?name ; sq:onset ?onset } }
    BIND (EXISTS { GRAPH ?run { [] sq:revived true } } AS ?revived)
}"""
_RANKED = "SELECT ?memory {{ GRAPH {} {{ ?memory sq:memoryRank ?rank }} }} ORDER BY ?rank ?memory"


class NewEvent(NamedTuple):
    is_reviving: bool
    onset: str
    name: str
    run: str


class Memory:
    def __init__(self, iri: str, index: Index) -> None:
        self.iri, self._index, self._facts = iri, index, facts_of(iri, index)
        self.run, self.name, self.past = (self.get(each) for each in (SQ.analysis, RDFS.label, SQ.pastLabel))
        self.onset, self.date, self.category = (self.get(each) for each in (SQ.onset, SQ.pastDate, SQ.memoryCategory))
        self.is_revived = self.get(SQ.revived) == "true"
        self.reports = self._facts.get(SQ.recalledIn, [])

    def get(self, predicate: str) -> str:
        return self._facts.get(predicate, [""])[0]

    def number(self, name: str) -> float | None:
        return float(value) if (value := self.get(SQ[name])) else None

    def page(self, end: str) -> str | None:
        """The IRI of "newEvent" or "pastEvent", if it is an incident that the store has."""
        return (
            iri
            if (iri := self.get(SQ[end])) in self._index.space("incident")
            and any(self._index.subjects(SQ.incident, iri))
            else None
        )

    @property
    def passages(self) -> list[Passage]:
        return list(filter(None, (passage_of([each], self._index) for each in self.reports[:_MOST_SENTENCES])))


@per_version
def new_events(store: View) -> list[NewEvent]:
    """Those that brought something back come first, and then the newest."""
    return sorted(
        {NewEvent(row["revived"], row["onset"], row["name"], row["run"]) for row in store.query(_LEADING)}, reverse=True
    )


def directory(store: View, visit: Visit) -> Reply:
    index, words, everything = Index(store.snapshot), visit.get("q").casefold().split(), new_events(store)
    events = [each for each in everything if all(word in each.name.casefold() for word in words)]
    paging = visit.paging(len(events), _PAGE_SIZE)
    shown = [
        (each, [Memory(iri, index) for iri in _ranked(store, each.run)[:_PREVIEW]]) for each in events[paging.rows]
    ]
    has_run = not everything and any(each.kind == "remember" for each in analyses(store).values())
    return visit.render("remembering", events=shown, paging=paging, is_empty=not everything, has_run=has_run)


def memories(store: View, visit: Visit, run: str) -> Reply | None:
    index, ranked = Index(store.snapshot), _ranked(store, run)
    found = [Memory(iri, index) for iri in ranked[:_MOST_MEMORIES]]
    return (
        visit.render("memories", iri=run, memories=found, count=len(ranked), run=analyses(store)[run])
        if found
        else None
    )


def memories_about(incident: str, index: Index) -> list[tuple[str, Memory]]:
    """The revivals that an incident takes part in, each with the words for its part."""
    parts = {SQ.newEvent: "Brought back", SQ.pastEvent: "Was brought back by"}
    revived = (
        (words, iri)
        for predicate, words in parts.items()
        for iri in sorted(index.subjects(predicate, incident))
        if index.value(iri, SQ.revived) == "true"
    )
    return [(words, Memory(iri, index)) for words, iri in revived]


def _ranked(store: View, run: str) -> list[str]:
    return [row["memory"] for row in store.query(_RANKED.format(terms.iri(run)))]
