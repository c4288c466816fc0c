"""Ideas from the graph: the entities that documents name, and the classes of the events that they report."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from sequela.graph import terms
from sequela.graph.corpus import select
from sequela.graph.ideas.records import Found, Idea, Kind
from sequela.graph.snapshots import Snapshot
from sequela.ontology.vocabulary import TYPE, VN

_ENTITIES = """SELECT DISTINCT ?document ?node {{
    GRAPH ?document {{ ?part sq:{predicate} ?node }}
    FILTER EXISTS {{
        GRAPH graph:shared {{
            ?node a ?kind FILTER (?kind IN (sq:Person, sq:Organisation, sq:Group, sq:Place, sq:Thing))
        }}
    }}
}}"""
_CLASSES = """SELECT DISTINCT ?document ?node {{
    {{ SELECT ?node {{ GRAPH graph:ontology {{ ?node a owl:Class FILTER STRSTARTS(STR(?node), {space}) }} }} }}
    LATERAL {{ GRAPH ?document {{ ?event a ?node }} }}
}}"""
_UPWARDS = "(rdfs:subClassOf|gn:parentFeature|sq:country|sq:partOf)+"
_SAME = 0.9
"""A class with this share of its documents in one subclass says nothing more than the subclass."""


def find_in_graph(snapshot: Snapshot, kind: Kind, positions: Mapping[str, int], limit: int) -> list[Found]:
    """The commonest first. `positions` numbers the documents to count, by IRI."""
    documents: defaultdict[str, set[int]] = defaultdict(set)
    for query in _queries(kind):
        for document, node in select(snapshot, query):
            if (position := positions.get(document.value)) is not None:
                documents[node.value].add(position)
    if kind != "entities":
        documents = _with_superclasses(snapshot, documents)
    chosen = sorted(documents, key=lambda iri: (-len(documents[iri]), iri))[:limit]
    labels = [_label(snapshot, iri) for iri in chosen]
    repeats = Counter(labels)
    return [
        Found(
            Idea(label if repeats[label] == 1 else _placed(snapshot, iri, label), kind, len(documents[iri]), iri=iri),
            np.array(sorted(documents[iri])),
        )
        for iri, label in zip(chosen, labels, strict=True)
    ]


def nested(snapshot: Snapshot, ideas: Sequence[Idea]) -> Iterator[tuple[int, int]]:
    """A place and a place that it lies in, or a class and a class above it, by position."""
    positions = {idea.iri: at for at, idea in enumerate(ideas) if idea.iri}
    for iri, at in positions.items():
        yield from ((at, positions[other]) for other in _above(snapshot, iri) if other in positions)


def _queries(kind: Kind) -> list[str]:
    if kind == "entities":
        return [_ENTITIES.format(predicate=each) for each in ("denotes", "involves", "nationality", "place")]
    return [_CLASSES.format(space=terms.string((TYPE if kind == "classes" else VN).iri))]


def _with_superclasses(snapshot: Snapshot, own: Mapping[str, set[int]]) -> defaultdict[str, set[int]]:
    whole: defaultdict[str, set[int]] = defaultdict(set)
    above = {iri: [each for each in _above(snapshot, iri) if _falls_under(iri, each)] for iri in own}
    for iri, documents in own.items():
        for each in (iri, *above[iri]):
            whole[each] |= documents
    for iri, documents in own.items():
        for each in above[iri]:
            if iri in TYPE and each in whole and len(documents) >= _SAME * len(whole[each]):
                del whole[each]
    # VerbNet's subclasses differ in syntax and not in meaning, so only the whole class is an idea.
    return defaultdict(set, {iri: each for iri, each in whole.items() if iri in TYPE or not above.get(iri)})


def _falls_under(iri: str, other: str) -> bool:
    return other in TYPE if iri in TYPE else iri.startswith(other + "-")


def _above(snapshot: Snapshot, iri: str) -> list[str]:
    return [row[0].value for row in select(snapshot, f"SELECT DISTINCT ?up {{ {terms.iri(iri)} {_UPWARDS} ?up }}")]


def _label(snapshot: Snapshot, iri: str) -> str:
    graph = "graph:ontology" if iri in TYPE or iri in VN else "graph:shared"
    rows = select(snapshot, f"SELECT ?label {{ GRAPH {graph} {{ {terms.iri(iri)} rdfs:label ?label }} }}")
    return min((str(row[0].value) for row in rows), default=iri.rpartition("/")[2])


def _placed(snapshot: Snapshot, iri: str, label: str) -> str:
    """Tells namesakes apart: the state of Georgia is "Georgia (United States)"."""
    rows = select(snapshot, f"SELECT ?up {{ GRAPH graph:shared {{ {terms.iri(iri)} gn:parentFeature ?up }} }}")
    parent = min((row[0].value for row in rows), default=None)
    return f"{label} ({_label(snapshot, parent)})" if parent else label
