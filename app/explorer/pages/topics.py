"""What `sequela topics` found: each topic's intensity over time, its bursts, and their documents."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from matplotlib import dates

from sequela.explorer.caching import per_version
from sequela.explorer.charts import MOST_LABELS, Axis, Tick
from sequela.explorer.pages.runs import analyses, chosen_run
from sequela.explorer.rendering import Reply, Visit
from sequela.explorer.reports import Source
from sequela.graph import terms
from sequela.ontology.vocabulary import SQ
from sequela.queries.index import Index
from sequela.queries.lookup import as_iri
from sequela.server.errors import Refusal
from sequela.server.view import View

_TOPICS_PER_PAGE = 12
_DOCUMENTS_PER_PAGE = 20
_MOST_BURSTS = 15
_TOPICS = """SELECT ?iri ?name ?words ?documents ?state ?rate ?usual ?due {{
    GRAPH {} {{ ?iri a sq:Topic }}
    LATERAL {{ ?iri rdfs:label ?name ; sq:topicWords ?words ; sq:arrivals ?documents ; sq:topicState ?state ;
                    sq:intensity ?rate ; sq:usualIntensity ?usual ; sq:nextDue ?due }}
}} ORDER BY DESC(?documents) ?name"""
_BURSTS = """SELECT ?iri ?topic ?name ?start ?end ?documents ?ratio {{
    GRAPH {} {{ ?iri sq:burstStrength ?strength }}
    LATERAL {{ ?iri sq:topic ?topic ; rdfs:label ?name ; sq:beginsAt ?start ; sq:endsAt ?end ; sq:arrivals ?documents ;
                    sq:burstRatio ?ratio }}
}} ORDER BY DESC(?strength) ?start"""
_INTERVALS = """SELECT ?topic ?start ?end ?rate {{
    GRAPH {0} {{ ?iri sq:beginsAt ?start }}
    LATERAL {{ GRAPH {0} {{ ?iri sq:intensity ?rate ; sq:endsAt ?end ; sq:topic ?topic }} }}
}} ORDER BY ?start"""


class Topic(NamedTuple):
    iri: str
    name: str
    words: str
    documents: int
    state: str
    rate: float
    usual: float
    due: str


class Burst(NamedTuple):
    iri: str
    topic: str
    name: str
    start: str
    end: str
    documents: int
    ratio: float


class Strip(NamedTuple):
    """One topic's chart."""

    outline: str
    axis: Axis
    bursts: list[tuple[Burst, float, float]]
    """Each with where it begins and ends."""
    labels: Sequence[Tick]


class Tracked(NamedTuple):
    topics: dict[str, Topic]
    bursts: dict[str, Burst]
    """The strongest first."""
    intervals: dict[str, list[tuple[float, float, float]]]
    """For each topic: beginning and end, in seconds, and rate."""
    first: float
    last: float
    labels: list[Tick]

    def at(self, seconds: float) -> float:
        return round(100 * (seconds - self.first) / (self.last - self.first or 1), 2)

    def strip(self, topic: str) -> Strip:
        intervals = self.intervals.get(topic, [])
        axis = Axis(0, max((rate for *_, rate in intervals), default=0), ticks=2)
        boxes = (
            f"M{self.at(start)} 100V{100 - axis.at(rate):.2f}H{self.at(end)}V100" for start, end, rate in intervals
        )
        own = (each for each in self.bursts.values() if each.topic == topic)
        bursts = [(each, self.at(_seconds(each.start)), self.at(_seconds(each.end))) for each in own]
        return Strip("".join(boxes), axis, sorted(bursts, key=lambda each: each[1]), self.labels)


@per_version
def tracked(store: View, run: str) -> Tracked:
    graph, intervals = terms.iri(run), dict[str, list[tuple[float, float, float]]]()
    for row in store.query(_INTERVALS.format(graph)):
        intervals.setdefault(row["topic"], []).append((_seconds(row["start"]), _seconds(row["end"]), row["rate"]))
    first = min((own[0][0] for own in intervals.values()), default=0)
    last = max((own[-1][1] for own in intervals.values()), default=1)
    topics = {row["iri"]: Topic(**row) for row in store.query(_TOPICS.format(graph))}
    bursts = {row["iri"]: Burst(**row) for row in store.query(_BURSTS.format(graph))}
    return Tracked(topics, bursts, intervals, first, last, _date_labels(first, last))


def timelines(store: View, visit: Visit) -> Reply:
    run, runs = chosen_run(store, visit, "topics")
    if run is None:
        return visit.render("topics", run=None)
    found, words = tracked(store, run.graph), visit.get("q").casefold().split()
    topics = {
        iri: each
        for iri, each in found.topics.items()
        if all(word in f"{each.name} {each.words}".casefold() for word in words)
    }
    paging = visit.paging(len(topics), _TOPICS_PER_PAGE)
    return visit.render(
        "topics",
        run=run,
        runs=runs,
        strips=[(each, found.strip(each.iri)) for each in list(topics.values())[paging.rows]],
        bursts=[each for each in found.bursts.values() if each.topic in topics][:_MOST_BURSTS],
        topics=topics,
        paging=paging,
    )


def documents(store: View, visit: Visit) -> Reply:
    """Any page of a topic's or a burst's documents."""
    if reply := topic_or_burst(store, visit, as_iri(visit.get("of"), {})):
        return reply
    raise Refusal(404, "the store has no such topic or burst; the analysis may have been run again")


def topic_or_burst(store: View, visit: Visit, iri: str) -> Reply | None:
    index = Index(store.snapshot)
    run = analyses(store).get(index.value(index.value(iri, SQ.topic) or iri, SQ.analysis) or "")
    if run is None or run.kind != "topics":
        return None
    found = tracked(store, run.graph)
    burst = found.bursts.get(iri)
    if (topic := found.topics.get(burst.topic if burst else iri)) is None:
        return None
    members = sorted(index.values(iri, SQ.burstDocument)) if burst else _assignments(store, iri)
    paging = visit.paging(len(members), _DOCUMENTS_PER_PAGE)
    shown = [each if burst else index.value(each, SQ.assignedDocument) or "" for each in members[paging.rows]]
    return Visit(visit.root, (("of", iri),)).render(
        "topic",
        iri=iri,
        run=run,
        topic=topic,
        burst=burst,
        strip=found.strip(topic.iri),
        bursts=[each for each in found.bursts.values() if each.topic == topic.iri][:_MOST_BURSTS],
        sources=[Source(each, index) for each in shown],
        paging=paging,
    )


@per_version
def _assignments(store: View, topic: str) -> list[str]:
    """The newest first: they are numbered in order of time."""
    found = (each for each in Index(store.snapshot).subjects(SQ.topic, topic) if each.rsplit("/", 2)[1] == "assignment")
    return sorted(found, key=lambda each: (len(each), each), reverse=True)


def _seconds(time: str) -> float:
    return datetime.fromisoformat(time).timestamp()


def _date_labels(first: float, last: float) -> list[Tick]:
    ends = [datetime.fromtimestamp(each, UTC) for each in (first, last)]
    locator = dates.AutoDateLocator(UTC, minticks=3, maxticks=MOST_LABELS)  # type: ignore[no-untyped-call]
    times = dates.num2date(locator.tick_values(*ends), UTC)  # type: ignore[no-untyped-call]
    times = [each for each in times if ends[0] <= each <= ends[1]]
    if any(each.hour or each.minute or each.second for each in times):
        format = "%d %b %H:%M"
    else:
        format = (
            "%Y-%m-%d"
            if any(each.day > 1 for each in times)
            else "%Y-%m"
            if any(each.month > 1 for each in times)
            else "%Y"
        )
    return [
        Tick(round(100 * (each.timestamp() - first) / (last - first or 1), 2), f"{each:{format}}") for each in times
    ]
