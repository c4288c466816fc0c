"""Adds, lists and removes users' imports."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, cast
from urllib.parse import quote, unquote

from pyoxigraph import QuerySolutions

from sequela.extractors.readers.cleaning import clean_text
from sequela.graph.folder import StoreFolder
from sequela.graph.imports.claims import Claim, Claims, claims_file, open_claims, read_sqlite
from sequela.graph.imports.reading import RdfError, default_name, read_rdf
from sequela.graph.imports.settling import ENDPOINTS, IMPORTS, THESAURI
from sequela.graph.imports.triples import BlankNames, as_stored
from sequela.graph.names import DEFAULT_BASE, Names
from sequela.graph.removal import NotFoundError
from sequela.graph.snapshots import Snapshot
from sequela.graph.writer import open_writer


class Import(NamedTuple):
    """A graph of outside RDF."""

    name: str
    kind: str
    """"import" for a user's files, or "endpoint" for fetched facts."""
    triples: int
    withheld: int
    """How many of them are not in its graph, because another graph holds them."""
    sources: list[str]
    graph: str


def import_files(folder: StoreFolder, files: Sequence[str], name: str | None, base: str | None) -> list[Import]:
    """Import all of the files or none. Without a name, each is named after itself."""
    if not files:
        raise RdfError("there is nothing to import; give at least one file")
    names = Names(base or (folder.read_manifest().base if folder.exists() else DEFAULT_BASE))
    groups: dict[str, list[str]] = defaultdict(list)
    for file in sorted(set(files)):
        groups[_graph(default_name(file) if name is None else name, names)].append(file)
    # All is read before the store is touched, so a bad file neither makes a store nor holds its lock.
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as spool:
        lines = dict.fromkeys(groups, 0)
        for graph, group in groups.items():
            for triple in _triples(graph, group, names):
                spool.write(triple + "\n")
                lines[graph] += 1
        spool.seek(0)
        with open_writer(folder, names.base) as writer, open_claims(folder) as claims, claims.transaction():
            for graph, group in groups.items():
                if claims.replace(graph, group, (Claim("", line[:-1]) for line in islice(spool, lines[graph]))):
                    writer.note([names.prefixes["graph"] + graph])
    return list_imports(folder, list(groups))


def list_imports(folder: StoreFolder, only: Sequence[str] | None = None) -> list[Import]:
    snapshot = Snapshot(folder)
    if not claims_file(folder).exists():
        return []
    with read_sqlite(claims_file(folder)) as database:
        claimants = [claimant for claimant in Claims(database).claimants() if only is None or claimant.graph in only]
    found = []
    for graph, sources, triples in claimants:
        if graph.startswith(THESAURI):  # `sequela ontology` keeps those
            continue
        iri = snapshot.names.prefixes["graph"] + graph
        rows = snapshot.store.query(f"SELECT (COUNT(*) AS ?n) {{ GRAPH <{iri}> {{ ?s ?p ?o }} }}")
        held = int(next(cast(QuerySolutions, rows))["n"].value)
        kind, _, name = graph.partition("/")
        found.append(Import(unquote(name), kind, triples, triples - held, list(map(clean_text, sources)), iri))
    return found


def remove_imports(folder: StoreFolder, wanted: Iterable[str]) -> int:
    """Remove imports by name, and return how many. If one is not found, none is removed."""
    folder.read_manifest()  # a writer would make a store where there is none
    with open_writer(folder) as writer, open_claims(folder) as claims, claims.transaction():
        known = {claimant.graph for claimant in claims.claimants()}
        graphs = {_graph(name, writer.names): name for name in wanted}
        for graph, name in graphs.items():
            if ENDPOINTS + quote(clean_text(name), safe="/:") in known and graph not in known:
                raise NotFoundError(f"{name!r} is an endpoint; use `sequela enrich --endpoint URL --remove`")
            if graph not in known:
                raise NotFoundError(f"there is no import {name!r}; `sequela import --list` lists them")
        for graph in graphs:
            writer.note([writer.names.prefixes["graph"] + graph])
            claims.replace(graph, [], [])
    return len(graphs)


def _graph(name: str, names: Names) -> str:
    if not name.strip():
        raise RdfError("an import's name cannot be empty; give --name a word")
    return IMPORTS + names.of(clean_text(name)).removeprefix(names.base)


def _triples(graph: str, files: Sequence[str], names: Names) -> Iterator[str]:
    base = f"{names.base}{graph}/"
    for number, file in enumerate(files, 1):
        blanks = BlankNames(f"{base}blank/{number}-")
        yield from as_stored(map(blanks.quad, read_rdf(file, base, names)))
