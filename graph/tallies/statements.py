"""The triples of graph/tallies. ontology/tallies.ttl defines the terms."""

import hashlib
from collections.abc import Iterator, Mapping

from sequela.graph.names import Names
from sequela.graph.terms import number
from sequela.ontology.vocabulary import RDF, SQ

EVENTS, INCIDENTS, HERE, MENTIONS = "eventCount", "incidentCount", "incidentsHere", "mentionCount"

# Most entities are named once or twice, and no first page of a large store has them.
_FEWEST_MENTIONS = 10


def tally_graph(names: Names) -> str:
    return names.of("graph", "tallies")


def tally_node(names: Names, thing: str) -> str:
    return names.of("tally", hashlib.blake2b(thing.encode(), digest_size=8).hexdigest())


def tally_triples(names: Names, thing: str, counts: Mapping[str, int]) -> Iterator[str]:
    if shown := [
        (measure, n) for measure, n in counts.items() if n >= (_FEWEST_MENTIONS if measure == MENTIONS else 1)
    ]:
        node = f"<{tally_node(names, thing)}>"
        yield f"{node} <{RDF.type}> <{SQ.Tally}>"
        yield f"{node} <{SQ.tallyOf}> <{thing}>"
        yield from (f"{node} <{SQ[measure]}> {number(n)}" for measure, n in shown)
