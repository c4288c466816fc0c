"""Memories as triples, in a graph for each new event. ontology/remembering.ttl defines the terms."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from sequela.extractors.readers.attention.events import Happening
from sequela.graph import terms
from sequela.graph.analyses import Lines, Run, statements
from sequela.graph.names import Names
from sequela.graph.remembering.records import Memory
from sequela.ontology.vocabulary import RDF, RDFS, SQ

KIND = "remember"


def run_name(event: Happening, names: Names | None) -> str:
    """One for each subject of a direct edge, so that no two graphs can hold the same edge."""
    if event.incident and names:
        return "incident:" + event.incident.removeprefix(names.prefixes["incident"])
    return event.article or event.name


def run_of(
    name: str, memories: Sequence[Memory], parameters: Mapping[str, object], input_version: int | None
) -> tuple[Run, Lines]:
    run = Run(KIND, name, parameters, input_version)
    return run, partial(_lines, run, memories)


def _lines(run: Run, memories: Sequence[Memory], names: Names) -> Iterator[str]:
    for number, memory in enumerate(memories, 1):
        event, past = _iri(memory.event, names), _iri(memory.past, names)
        if memory.is_revived:
            yield from statements(event, {SQ.bringsBack: terms.iri(past)})
        values: dict[str, str | float | bool | None] = {
            RDFS.label: memory.event.name,
            SQ.pastLabel: memory.past.name,
            SQ.newArticle: memory.event.article,
            SQ.pastArticle: memory.past.article,
            SQ.onset: memory.onset,
            SQ.pastDate: memory.past.date,
            SQ.memoryCategory: memory.category,
            SQ.memoryRank: memory.rank,
            SQ.memoryScore: memory.score,
            SQ.crossCorrelation: memory.ccf,
            SQ.surprise: memory.surprise,
            SQ.kurtosis: memory.kurtosis,
            SQ.lagDays: memory.lag,
            SQ.attentionLift: memory.lift,
            SQ.revived: memory.is_revived,
            SQ.yearsApart: memory.years_apart,
            SQ.timeDecay: memory.time_decay,
            SQ.placeLevel: memory.place,
            SQ.kilometresApart: memory.kilometres,
            SQ.meaningSimilarity: memory.similarity,
        }
        links = {RDF.type: SQ.Memory, SQ.analysis: run.graph(names), SQ.newEvent: event, SQ.pastEvent: past}
        yield from statements(
            run.node(names, str(number)),
            {predicate: terms.iri(iri) for predicate, iri in links.items()}
            | {predicate: terms.literal(value) for predicate, value in values.items() if value is not None}
            | {SQ.recalledIn: [terms.iri(each.report) for each in memory.references]},
        )


def _iri(event: Happening, names: Names) -> str:
    return event.incident or names.of("article", event.article or event.name)
