"""Brings the tallies into line with the documents and imports, last of all before the writer publishes.

As with incidents, the index knows how far it has read the change log, and is committed only when the graph agrees with
it. If the rest of the log names that graph, a writer was cut off while changing it, and all is counted afresh.
"""

from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from typing import TYPE_CHECKING

from pyoxigraph import NamedNode

from sequela.graph import changes
from sequela.graph.imports.claims import claims_file, open_claims
from sequela.graph.incidents.digest import open_digest
from sequela.graph.incidents.edits import GraphEditor, stored_triples
from sequela.graph.incidents.index import Index, mending
from sequela.graph.incidents.upkeep import UNCHANGED, Upkeep
from sequela.graph.tallies.counting import Counts
from sequela.graph.tallies.reading import Content, Hierarchy, read_digest, read_graphs
from sequela.graph.tallies.repeats import Repeats
from sequela.graph.tallies.statements import tally_graph, tally_node, tally_triples

if TYPE_CHECKING:
    from sequela.graph.writer import Writer

# Raise it with any change to the tables or to what is counted.
_RULES = "tallies 2"
_GRAPHS_AT_ONCE = 2000


def update_tallies(writer: "Writer") -> None:
    def catch_up() -> bool:
        with closing(Index(writer.folder.index)) as index:
            _update(writer, index)
        return True

    def start_again() -> None:
        Upkeep(writer.folder, writer.names, writer.digests, writer.version + 1).run(writer.store, writer.note)
        catch_up()

    mending(writer.folder.index, catch_up, start_again)


def _update(writer: "Writer", index: Index) -> None:
    store, names, pending = writer.store, writer.names, writer.version + 1
    graph, documents = tally_graph(names), names.prefixes["document"]
    start = index.position(_RULES)
    if start and changes.reaches(writer.folder, start, pending):
        # Documents' graphs apart, the log names only a few.
        others = {each for each in changes.noted_since(writer.folder, start, pending) if not each.startswith(documents)}
    else:
        others = {graph}
    afresh = graph in others
    counts, outside = Counts(index.database, afresh=afresh), _outside_graphs(writer)
    repeats = Repeats(index, store, names, afresh=afresh)
    if afresh or start is None:
        sources = chain((each.value for each in store.named_graphs() if each.value.startswith(documents)), outside)
        every_group = False
    else:
        noted = (each for each in changes.noted_since(writer.folder, start, pending) if each.startswith(documents))
        # An import that has gone is read as empty. One that places events follows them to their new incidents.
        gone = [each for each in others if not store.contains_named_graph(NamedNode(each))]
        tellers = [each for each in outside if counts.tells_of_incidents(each)]
        regrouped = (documents + path for path in index.regrouped())
        sources = chain(writer.digests.changed(noted), regrouped, gone, tellers, others.intersection(outside))
        # A release may move a place, and an import may name one that only now comes into the shared graph.
        every_group = names.ontology_graph in others or bool(tellers)
    for batch in _batches(sources):
        counts.enter(_contents(writer, index, batch))
        repeats.enter(batch)
    hierarchy = Hierarchy(store, names)
    counts.roll_up(hierarchy, every_group=counts.is_new(hierarchy.extensions(outside)) or every_group)
    tallies = (tally_node(names, thing) for thing, _ in counts.recounted())
    nodes = [None] if afresh else chain(tallies, repeats.relisted())
    old = (triple for node in nodes for triple in stored_triples(store, graph, node))
    new = (triple for thing, totals in counts.recounted() for triple in tally_triples(names, thing, totals))
    GraphEditor(store, index.database, writer.note).swap(graph, old, chain(new, repeats.triples()))
    store.flush()
    index.forget_regrouped()
    index.commit(_RULES, changes.end(writer.folder, pending))


def _contents(writer: "Writer", index: Index, graphs: list[str]) -> dict[str, Content]:
    digests = ((graph, packed) for graph in graphs if (packed := writer.digests.get(graph)) and packed != UNCHANGED)
    found = {graph: read_digest(open_digest(packed), writer.names, index) for graph, packed in digests}
    unread = [graph for graph in graphs if graph not in found]
    return found | (read_graphs(writer.store, writer.names, unread) if unread else {})


def _outside_graphs(writer: "Writer") -> list[str]:
    if not claims_file(writer.folder).exists():
        return []
    with open_claims(writer.folder) as claims:
        return [writer.names.prefixes["graph"] + claimant.graph for claimant in claims.claimants()]


def _batches(graphs: Iterator[str]) -> Iterator[list[str]]:
    while batch := list(dict.fromkeys(islice(graphs, _GRAPHS_AT_ONCE))):
        yield batch
