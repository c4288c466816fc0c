"""What `sequela ideas` found: the four quadrants, an idea, and a pair."""

from typing import NamedTuple

from sequela.explorer.caching import per_version
from sequela.explorer.charts import Axis, LineChart, share_chart
from sequela.explorer.pages.runs import analyses, chosen_run
from sequela.explorer.rendering import Reply, Visit
from sequela.explorer.reports import Named, Source, facts_of
from sequela.graph import terms
from sequela.ontology.vocabulary import DCTERMS, RDFS, SKOS, SQ
from sequela.queries.index import Index
from sequela.server.view import View

# In the order of the quadrants: the top row from the left, then the bottom.
RELATIONS = {
    "tryst": ("Tryst", "They share documents, but one rises as the other falls."),
    "friendship": ("Friendship", "They share documents, and rise and fall together."),
    "head-to-head": ("Head-to-head", "They keep to separate documents, and one rises as the other falls."),
    "arms-race": ("Arms race", "They keep to separate documents, but rise and fall together."),
}
_DRAWN = 40
"""Of each relation."""
_ALL_PAIRS = "GRAPH {run} {{ ?pair sq:ideaRelation {relation} }}"
_OWN_PAIRS = "?pair sq:firstIdea|sq:secondIdea {idea} LATERAL {{ ?pair sq:ideaRelation {relation} }}"
_STRONGEST = """SELECT ?pair ?first ?second ?strength ?pmi ?correlation {{
    {{
        SELECT ?pair ?strength {{ {pairs} LATERAL {{ ?pair sq:pairStrength ?strength }} }}
        ORDER BY DESC(?strength) LIMIT {limit}
    }}
    LATERAL {{
        ?pair sq:firstIdea ?first ; sq:secondIdea ?second ; sq:pmi ?pmi ; sq:prevalenceCorrelation ?correlation
    }}
}} ORDER BY DESC(?strength) ?pair"""
_IDEAS = """SELECT ?idea ?label {{
    GRAPH {} {{ ?idea a sq:Idea }} LATERAL {{ ?idea rdfs:label ?label }}
}} ORDER BY LCASE(?label)"""
_PREVALENCE = """SELECT ?period (?documents / ?total AS ?share) {{
    {} sq:prevalence ?point
    LATERAL {{ ?point sq:ideaDocuments ?documents ; sq:ideaPeriod ?when }}
    LATERAL {{ ?when rdfs:label ?period ; sq:documentTotal ?total }}
}} ORDER BY ?period"""


class Pair(NamedTuple):
    iri: str
    first: str
    second: str
    strength: float
    pmi: float
    correlation: float


class Plot(NamedTuple):
    pairs: dict[str, list[Pair]]
    """The strongest of each relation."""
    across: Axis
    up: Axis


class Example(NamedTuple):
    source: Source
    date: str | None
    text: str


def quadrants(store: View, visit: Visit) -> Reply:
    run, runs = chosen_run(store, visit, "ideas")
    if run is None:
        return visit.render("ideas", run=None)
    ideas, about = ideas_of(store, run.graph), visit.get("about").strip()
    for iri, label in ideas.items():
        if label.casefold() == about.casefold():
            return idea(store, visit, iri)
    fault = f"this analysis has no idea “{about}”; choose one from the list below" if about else None
    values = {"relations": RELATIONS, "ideas": ideas, "fault": fault}
    return visit.render("ideas", 404 if fault else 200, run=run, runs=runs, plot=plot_of(store, run.graph), **values)


def idea(store: View, visit: Visit, iri: str) -> Reply:
    index = Index(store.snapshot)
    facts, own = facts_of(iri, index), Named(iri, index.label(iri))
    run = facts[SQ.analysis][0]
    return visit.render(
        "idea",
        iri=iri,
        label=own.label,
        run=analyses(store)[run],
        documents=int(facts[SQ.ideaDocuments][0]),
        terms=facts.get(SKOS.altLabel, []),
        stands_for=facts.get(SQ.standsFor, [None])[0],
        chart=_prevalence(store, [own]),
        relations=RELATIONS,
        plot=plot_of(store, run, iri),
        examples=_examples(facts.get(SQ.exampleDocument, []), run, index),
        search=_search(visit, [iri], index),
    )


def pair(store: View, visit: Visit, iri: str) -> Reply:
    index = Index(store.snapshot)
    facts = facts_of(iri, index)
    both = [Named(each := facts[predicate][0], index.label(each)) for predicate in (SQ.firstIdea, SQ.secondIdea)]
    run = facts[SQ.analysis][0]
    scores = ("pmi", "prevalenceCorrelation", "pairStrength", "pairConfidence", "ideaDocuments", "expectedDocuments")
    # Ideas that avoid each other may share no document, and then each one's own are shown.
    apart = (each for one in both for each in sorted(index.values(one.iri, SQ.exampleDocument))[:3])
    return visit.render(
        "pair",
        iri=iri,
        both=both,
        run=analyses(store)[run],
        relation=RELATIONS[facts[SQ.ideaRelation][0]],
        scores={name: float(facts[SQ[name]][0]) for name in scores},
        chart=_prevalence(store, both),
        are_shared=SQ.exampleDocument in facts,
        examples=_examples(facts.get(SQ.exampleDocument) or list(apart), run, index),
        search=_search(visit, [each.iri for each in both], index),
    )


@per_version
def ideas_of(store: View, run: str) -> dict[str, str]:
    """Labels by IRI."""
    return {row["idea"]: row["label"] for row in store.query(_IDEAS.format(terms.iri(run)))}


@per_version
def plot_of(store: View, run: str, idea: str | None = None) -> Plot:
    labels, pairs = ideas_of(store, run), {}
    for relation in RELATIONS:
        pattern = (_OWN_PAIRS if idea else _ALL_PAIRS).format(
            run=terms.iri(run), relation=terms.string(relation), idea=terms.iri(idea or run)
        )
        rows = (Pair(*row.values()) for row in store.query(_STRONGEST.format(pairs=pattern, limit=_DRAWN)))
        pairs[relation] = [each._replace(first=labels[each.first], second=labels[each.second]) for each in rows]
    reach = 1.15 * max([0.5, *(abs(each.pmi) for own in pairs.values() for each in own)])
    return Plot(pairs, Axis(-1, 1), Axis(-reach, reach, ticks=8))


def _prevalence(store: View, ideas: list[Named]) -> LineChart:
    series = [list(store.query(_PREVALENCE.format(terms.iri(each.iri)))) for each in ideas]
    shares = [(each.label, [row["share"] or 0 for row in rows]) for each, rows in zip(ideas, series, strict=True)]
    return share_chart([row["period"] for row in series[0]], shares)


def _examples(documents: list[str], run: str, index: Index) -> list[Example]:
    """A run that read files keeps an excerpt of each."""
    found = []
    for document in dict.fromkeys(documents):
        source = Source(document, index)
        excerpts = (index.facts(each) for each in index.subjects(SQ.excerptOf, document))
        excerpt = next((each for each in excerpts if each.get(SQ.analysis) == run), {})
        found.append(
            Example(source, source.date or excerpt.get(DCTERMS.date), source.opening or excerpt.get(SQ.excerptText, ""))
        )
    return sorted(found, key=lambda each: (each.date or "", each.source.iri))


def _search(visit: Visit, ideas: list[str], index: Index) -> str | None:
    """The search for the events that have them all. None for a topic or a list of terms, which no search can give."""
    fields, words = [], []
    for facts in map(index.facts, ideas):
        if SQ.standsFor in facts:
            fields.append(("entity" if facts[SQ.ideaKind] == "entities" else "class", facts[SQ.standsFor]))
        elif facts[SQ.ideaKind] == "keywords" or SKOS.altLabel not in facts:
            words.append('"{}"'.format(facts[RDFS.label].replace('"', " ")))
        else:
            return None
    return visit.url("/", fields, q=" ".join(words))
