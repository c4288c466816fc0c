"""What a store holds."""

import json
from contextlib import suppress
from typing import Any, NamedTuple, cast

from pyoxigraph import QuerySolutions

from sequela.graph.atomic import replacing
from sequela.graph.snapshots import Snapshot
from sequela.graph.statements import STATUS_CLASSES

# Beside a snapshot, which never changes. Give it a new name with any change to what is counted.
_KEPT_COUNTS = "counts-1.json"
# A smaller store is counted in no time.
_FEWEST_QUADS_KEPT = 500_000

_SHARED_ENTITY = "GRAPH graph:shared { ?entity skos:hiddenLabel ?key }"
# World knowledge also brings capitals and neighbours, which no document names.
_NAMED = "GRAPH ?graph { ?node ?property ?entity } FILTER STRSTARTS(STR(?graph), STR(document:))"


class Status(NamedTuple):
    documents: int
    events: int
    """Those that happened: what `?event a sq:Event` finds."""
    incidents: int
    """The happenings that they report, each counted once."""
    unconfirmed: int
    """Reports of what was denied, planned, hypothetical or alleged."""
    links: int
    """Statements that one thing is the reason for another, or came before it."""
    entities: int
    quads: int
    undated: int
    first_date: str | None
    last_date: str | None
    collections: dict[str, int]
    """How many documents each has."""
    additions: list[str]
    base: str
    version: int
    format: int


def status(snapshot: Snapshot) -> Status:
    """Counting reads the whole store, so it is done once for each version of a large one."""
    folder, manifest = snapshot.folder, snapshot.manifest
    kept = folder.snapshot(manifest.version) / _KEPT_COUNTS
    additions = [file.name for file in (*folder.addition_files(), *folder.thesaurus_files())]
    with suppress(OSError, ValueError, TypeError):  # not there, or damaged
        return Status(**json.loads(kept.read_bytes()), additions=additions, **manifest._asdict())
    counts = _count(snapshot)
    if counts["quads"] >= _FEWEST_QUADS_KEPT:
        with suppress(OSError), replacing(kept) as stream:  # a reader may have no right to write
            stream.write(json.dumps(counts).encode())
    return Status(**counts, additions=additions, **manifest._asdict())


def _count(snapshot: Snapshot) -> dict[str, Any]:
    def select(query: str) -> list[list[str]]:
        rows = snapshot.store.query(query, prefixes=snapshot.names.prefixes, use_default_graph_as_union=True)
        return [[term.value for term in row] for row in cast(QuerySolutions, rows)]

    def count(pattern: str) -> int:
        return int(select(f"SELECT (COUNT(*) AS ?n) {{ {pattern} }}")[0][0])

    def date(order: str) -> str | None:
        frames = "?t sq:basis sq:DocumentDate ; sq:earliest ?first ; sq:latest ?last ; rdfs:label ?date"
        return next((row[0] for row in select(f"SELECT ?date {{ {frames} }} ORDER BY {order} LIMIT 1")), None)

    grouped = select("SELECT ?name (COUNT(*) AS ?n) { ?document sq:collection ?name } GROUP BY ?name ORDER BY ?name")
    collections = {name: int(size) for name, size in grouped}
    reports = {word: count(f"?report a sq:{kind}") for word, kind in STATUS_CLASSES.items()}
    return {
        "documents": sum(collections.values()),
        "events": reports.pop("happened"),
        "incidents": count("?incident a sq:Incident"),
        "unconfirmed": sum(reports.values()),
        "links": count("?link a sq:Link"),
        "entities": count(f"{{ SELECT DISTINCT ?entity {{ {_SHARED_ENTITY} }} }} FILTER EXISTS {{ {_NAMED} }}"),
        "quads": len(snapshot.store),
        "undated": count("?document a sq:UndatedDocument"),
        "first_date": date("?first ?date"),
        "last_date": date("DESC(?last) DESC(?date)"),
        "collections": collections,
    }
