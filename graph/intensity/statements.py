"""A run's topics, assignments, intervals and bursts as triples. ontology/topics.ttl defines the terms."""

from collections.abc import Callable, Iterable, Iterator

from sequela.graph import terms
from sequela.graph.analyses import Run, statements
from sequela.graph.intensity.findings import Findings
from sequela.graph.intensity.records import Burst, Interval
from sequela.graph.names import Names
from sequela.ontology.vocabulary import RDF, RDFS, SQ, XSD

EventsOf = Callable[[str], Iterable[str]]
"""The IRIs of the events that a document reports."""


def burst_node(run: Run, names: Names, rank: int) -> str:
    return run.node(names, "burst", str(rank))


def topic_lines(findings: Findings, events_of: EventsOf, run: Run, names: Names) -> Iterator[str]:
    nodes = {topic.name: run.node(names, "topic", str(number)) for number, topic in enumerate(findings.topics, 1)}
    of_topic = {name: terms.iri(node) for name, node in nodes.items()}
    for topic in findings.topics:
        yield from statements(
            nodes[topic.name],
            {
                RDF.type: terms.iri(SQ.Topic),
                RDFS.label: terms.string(topic.name),
                SQ.analysis: terms.iri(run.graph(names)),
                SQ.topicWords: terms.string(" ".join(topic.words)),
                SQ.arrivals: terms.number(topic.documents),
                SQ.topicState: terms.string(topic.state),
                SQ.intensity: terms.number(topic.rate),
                SQ.usualIntensity: terms.number(topic.usual_rate),
                SQ.nextDue: _time(topic.next_due),
            },
        )
    for number, interval in enumerate(findings.intervals(), 1):
        facts = {RDF.type: terms.iri(SQ.IntensityInterval), SQ.intensity: terms.number(interval.rate)}
        yield from statements(run.node(names, "interval", str(number)), facts | _extent(interval, of_topic))
    for rank, burst in enumerate(findings.bursts, 1):
        documents = dict.fromkeys(burst.iris)
        yield from statements(
            burst_node(run, names, rank),
            {
                RDF.type: terms.iri(SQ.Burst),
                RDFS.label: terms.string(" ".join(burst.words)),
                **_extent(burst, of_topic),
                SQ.peaksAt: _time(burst.peak),
                SQ.burstRatio: terms.number(burst.ratio),
                SQ.burstStrength: terms.number(burst.strength),
                SQ.burstHeadline: terms.string(burst.headline) if burst.headline else None,
                SQ.burstDocument: map(terms.iri, documents),
                SQ.burstEvent: (terms.iri(event) for document in documents for event in events_of(document)),
            },
        )
    kind, first = terms.iri(SQ.TopicAssignment), run.node(names, "assignment") + "/"
    for number, assignment in enumerate(findings.assignments(), 1):
        yield from statements(
            f"{first}{number}",
            {
                RDF.type: kind,
                SQ.assignedDocument: terms.iri(assignment.document),
                SQ.topic: of_topic[assignment.topic],
                SQ.topicProbability: terms.number(assignment.probability),
            },
        )


def _extent(span: Interval | Burst, of_topic: dict[str, str]) -> dict[str, str]:
    return {
        SQ.topic: of_topic[span.topic],
        SQ.beginsAt: _time(span.start),
        SQ.endsAt: _time(span.end, "23:59:59"),
        SQ.arrivals: terms.number(span.documents),
    }


def _time(written: str, of_day: str = "00:00:00") -> str:
    """Always a time in UTC, since SPARQL compares no date with a time, nor a zoned time with one that has no zone."""
    return terms.typed(written if "T" in written else f"{written}T{of_day}Z", XSD.dateTime)
