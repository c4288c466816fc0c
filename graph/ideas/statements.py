"""An analysis of ideas as RDF. ontology/ideas.ttl defines the terms."""

from collections.abc import Iterable, Iterator, Mapping

from sequela.graph.analyses import Run, statements
from sequela.graph.ideas.records import Example, Idea, Pair, Relation
from sequela.graph.ideas.result import Ideas
from sequela.graph.names import Names
from sequela.graph.statements import DIRECT_CONFIDENCE
from sequela.graph.terms import number, string
from sequela.ontology.vocabulary import DCTERMS, RDF, RDFS, SKOS, SQ

_EDGES: dict[Relation | None, str] = {
    "friendship": SQ.friendOf,
    "tryst": SQ.trystWith,
    "arms-race": SQ.armsRaceWith,
    "head-to-head": SQ.headToHeadWith,
}
_IDEA_EXAMPLES = 5


def idea_lines(found: Ideas, run: Run, names: Names) -> Iterator[str]:
    return _Writing(found, run, names).lines()


class _Writing:
    def __init__(self, found: Ideas, run: Run, names: Names) -> None:
        self.found, self.run, self.names = found, run, names
        self.analysis = f"<{run.graph(names)}>"
        self.ideas = {idea.label: run.node(names, "idea", idea.label) for idea in found.ideas}
        self.periods = {period: run.node(names, "period", period) for period in found.periods}
        self.examples: dict[str, Example] = {}

    def lines(self) -> Iterator[str]:
        found = self.found
        for period, node in self.periods.items():
            facts = {RDFS.label: string(period), SQ.documentTotal: number(found.periods[period])}
            yield from self.node(node, SQ.IdeaPeriod, facts)
        for idea in found.ideas:
            yield from self.idea(idea)
        for pair in found.pairs:
            yield from self.pair(pair)
        for balance in found.balance():
            yield from self.node(
                self.run.node(self.names, "balance", balance.sign),
                SQ.Balance,
                {
                    RDFS.label: string(balance.sign),
                    SQ.triangles: number(balance.triangles),
                    SQ.balancedTriangles: number(balance.balanced),
                    SQ.balancedByChance: None if balance.by_chance is None else number(balance.by_chance),
                },
            )
        # A stored document's words stay in its own graph, so that they go when it is removed.
        for example in self.examples.values() if self.run.input_version is None else ():
            yield from self.node(
                self.run.node(self.names, "excerpt", *self.names.filed_as(example.document)),
                SQ.Excerpt,
                {
                    SQ.excerptOf: f"<{example.document}>",
                    SQ.excerptText: string(example.text),
                    DCTERMS.date: string(example.date),
                },
            )

    def idea(self, idea: Idea) -> Iterator[str]:
        node, series = self.ideas[idea.label], self.found.prevalence(idea.label)
        yield from self.node(
            node,
            SQ.Idea,
            {
                RDFS.label: string(idea.label),
                SQ.ideaKind: string(idea.kind),
                SQ.ideaDocuments: number(idea.documents),
                SKOS.altLabel: [string(term) for term in idea.terms if term != idea.label],
                SQ.standsFor: idea.iri and f"<{idea.iri}>",
                SQ.keyness: None if idea.keyness is None else number(idea.keyness),
                SQ.exampleDocument: self.cite(self.found.examples(idea.label, top=_IDEA_EXAMPLES)),
                SQ.prevalence: [f"<{node}/{point.period}>" for point in series],
            },
        )
        for point in series:
            facts = {SQ.ideaPeriod: f"<{self.periods[point.period]}>", SQ.ideaDocuments: number(point.documents)}
            yield from statements(f"{node}/{point.period}", facts)

    def pair(self, pair: Pair) -> Iterator[str]:
        first, second = self.ideas[pair.first], self.ideas[pair.second]
        yield from self.node(
            self.run.node(self.names, "pair", pair.first, pair.second),
            SQ.IdeaPair,
            {
                SQ.firstIdea: f"<{first}>",
                SQ.secondIdea: f"<{second}>",
                SQ.ideaRelation: string(str(pair.relation)),
                SQ.pmi: number(pair.pmi),
                SQ.prevalenceCorrelation: number(pair.correlation or 0),
                SQ.pairStrength: number(pair.strength),
                SQ.pairConfidence: number(round(pair.confidence, 6)),
                SQ.ideaDocuments: number(pair.together),
                SQ.expectedDocuments: number(round(pair.expected, 3)),
                SQ.exampleDocument: self.cite(self.found.examples(pair.first, pair.second)),
            },
        )
        if pair.confidence >= DIRECT_CONFIDENCE:
            yield from statements(first, {_EDGES[pair.relation]: f"<{second}>"})
            yield from statements(second, {_EDGES[pair.relation]: f"<{first}>"})

    def cite(self, examples: list[Example]) -> list[str]:
        self.examples.update((example.document, example) for example in examples)
        return [f"<{example.document}>" for example in examples]

    def node(self, iri: str, kind: str, facts: Mapping[str, str | Iterable[str] | None]) -> list[str]:
        return statements(iri, {RDF.type: f"<{kind}>", SQ.analysis: self.analysis, **facts})
