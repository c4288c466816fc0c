"""Keeps the results of analyses: each run in a graph of its own, which a later run of that kind and name replaces.

Each triple must be in one graph only. So a run describes only nodes beneath its own `Run.node`, and any direct edge
between shared nodes must be one that no run of another name can state.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import NamedTuple, cast

import orjson
from pyoxigraph import DefaultGraph, NamedNode, QuerySolutions, RdfFormat, Store

from sequela.graph import changes, terms
from sequela.graph.folder import StoreError, StoreFolder
from sequela.graph.names import Names
from sequela.graph.removal import NotFoundError
from sequela.graph.snapshots import Snapshot
from sequela.graph.swapping import finish_swap, swap_graph
from sequela.graph.writer import Writer, open_writer
from sequela.ontology.vocabulary import RDF, RDFS, SQ

_TRANSACTION_LINES = 30_000
_LINES_SPELLED_AT_ONCE = 20_000  # a store in memory is several times the size of its lines


class Run(NamedTuple):
    kind: str
    """The command: "remember", "ideas" or "topics"."""
    name: str
    """Tells it from the other runs of its kind, which stay."""
    parameters: Mapping[str, object]
    """Kept as JSON."""
    input_version: int | None
    """The version of the snapshot that it read. None if it read only files, and so cannot go stale."""

    def graph(self, names: Names) -> str:
        """The IRI of its graph, and of the run itself."""
        return names.of("graph", self.kind, self.name)

    def node(self, names: Names, *segments: str) -> str:
        """An IRI that no other run has."""
        return names.of(self.kind, self.name, *segments)


Lines = Callable[[Names], Iterable[str]]
"""Gives a run's triples as whole lines of N-Triples, once the store's base is known."""


class Analysis(NamedTuple):
    kind: str
    name: str
    graph: str
    parameters: dict[str, object]
    input_version: int | None
    is_stale: bool
    """Documents were added, replaced or removed after it read the store."""


def statements(subject: str, facts: Mapping[str, str | Iterable[str] | None]) -> list[str]:
    """Lines about one IRI. Each predicate has a term from `terms`, or several, or None to be left out."""
    return [
        f"<{subject}> <{predicate}> {value} .\n"
        for predicate, values in facts.items()
        for value in ([values] if isinstance(values, str) else values or ())
    ]


def keep_analysis(folder: StoreFolder, run: Run, lines: Lines, base: str | None = None) -> str:
    """Put a run in place of the earlier one of its kind and name, all or nothing, and return its graph's IRI.

    This makes the store if there is none, so call it only for a store that exists or that the user named.
    """
    return keep_analyses(folder, [(run, lines)], base)[0]


def keep_analyses(folder: StoreFolder, runs: Iterable[tuple[Run, Lines]], base: str | None = None) -> list[str]:
    """The same for many runs, in one version of the store. Each is all or nothing."""
    graphs = []
    with open_writer(folder, base) as writer:
        finish_swap(writer)
        small: dict[str, list[str]] = {}
        waiting = 0
        for run, lines in runs:
            if _before(run.input_version, changes.erased_at(folder)):
                raise StoreError(f"documents were erased after `{run.kind}` read the store; run it again")
            graphs.append(graph := run.graph(writer.names))
            rest = chain(_stamp(run, graph), lines(writer.names))
            triples = list(islice(rest, _TRANSACTION_LINES + 1))
            if len(triples) > _TRANSACTION_LINES:
                _swap(writer, graph, chain(triples, rest))
                continue
            small[graph], waiting = triples, waiting + len(triples)
            if waiting > _TRANSACTION_LINES:
                _replace(writer, small)
                small, waiting = {}, 0
        _replace(writer, small)
    return graphs


def list_analyses(snapshot: Snapshot) -> list[Analysis]:
    """By kind and name."""
    query = """SELECT ?kind ?name ?run ?parameters ?version {
        GRAPH ?run { ?run sq:analysisKind ?kind ; rdfs:label ?name ; sq:parameters ?parameters }
        LATERAL { OPTIONAL { GRAPH ?run { ?run sq:inputVersion ?version } } }
    } ORDER BY ?kind ?name"""
    rows = list(cast(QuerySolutions, snapshot.store.query(query, prefixes=snapshot.names.prefixes)))
    versions = [None if row["version"] is None else int(row["version"].value) for row in rows]
    oldest = min((each for each in versions if each is not None), default=None)
    changed = last_document_change(snapshot, oldest)
    return [
        Analysis(row[0].value, row[1].value, row[2].value, orjson.loads(row[3].value), read, _before(read, changed))
        for row, read in zip(rows, versions, strict=True)
    ]


def remove_analyses(folder: StoreFolder, kind: str, name: str | None = None) -> int:
    """Remove one run, or with no name all of a kind, and return how many."""
    found = [each.graph for each in list_analyses(Snapshot(folder)) if each.kind == kind and name in (None, each.name)]
    if not found:
        wanted = kind if name is None else f"{kind} {name}"
        raise NotFoundError(f"the store has no analysis {wanted!r}; `sequela status` lists them")
    with open_writer(folder) as writer:
        drop_graphs(writer, found)
    return len(found)


def drop_graphs(writer: Writer, graphs: Iterable[str]) -> None:
    finish_swap(writer)
    _replace(writer, {graph: [] for graph in graphs})


def _stamp(run: Run, graph: str) -> list[str]:
    settings = orjson.dumps(dict(run.parameters), str, orjson.OPT_SORT_KEYS | orjson.OPT_SERIALIZE_NUMPY)
    facts = {
        RDF.type: terms.iri(SQ.Analysis),
        SQ.analysisKind: terms.string(run.kind),
        RDFS.label: terms.string(run.name),
        SQ.parameters: terms.string(settings.decode()),
        SQ.inputVersion: None if run.input_version is None else terms.number(run.input_version),
    }
    return statements(graph, facts)


def _replace(writer: Writer, graphs: Mapping[str, list[str]]) -> None:
    """In one transaction."""
    if graphs:
        writer.note(list(graphs))
        held = [graph for graph in graphs if writer.store.contains_named_graph(NamedNode(graph))]
        data = "".join(f"GRAPH <{graph}> {{ {''.join(lines)} }}" for graph, lines in graphs.items() if lines)
        writer.store.update("".join(f"DROP GRAPH <{graph}> ; " for graph in held) + f"INSERT DATA {{ {data} }}")
        writer.store.flush()


def _swap(writer: Writer, graph: str, triples: Iterator[str]) -> None:
    own, stamp = f"<{graph}> ", list[str]()

    def unstamped() -> Iterator[str]:
        for line in _as_stored(triples):
            if line.startswith(own):
                stamp.append(line)
            else:
                yield line

    swap_graph(writer, graph, unstamped(), stamp)


def _as_stored(lines: Iterator[str]) -> Iterator[str]:
    """The swap compares lines, so they must be spelled as a store spells them, or 0.50 would come and go as 0.5."""
    while batch := "".join(islice(lines, _LINES_SPELLED_AT_ONCE)):
        speller = Store()
        speller.load(batch, RdfFormat.N_TRIPLES)
        spelled = cast(bytes, speller.dump(format=RdfFormat.N_TRIPLES, from_graph=DefaultGraph()))
        yield from map(bytes.decode, spelled.splitlines(keepends=True))


def last_document_change(snapshot: Snapshot, since: int | None) -> int:
    """The last version after `since` that changed a document, or whose log is lost; else 0."""
    folder, newest, prefix = snapshot.folder, snapshot.manifest.version, snapshot.names.prefixes["document"]
    for version in range(newest, newest if since is None else since, -1):
        noted = changes.noted_since(folder, changes.Position(version, 0), version)
        if not changes.log_file(folder, version).exists() or any(graph.startswith(prefix) for graph in noted):
            return version
    return 0


def _before(read: int | None, changed: int) -> bool:
    return read is not None and read < changed
