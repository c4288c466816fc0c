"""Takes the master copy of outside RDF into a full export, and back. What a graph itself shows is not written twice."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pyoxigraph import NamedNode, RdfFormat, Store, parse

from sequela.graph.folder import StoreFolder
from sequela.graph.imports.claims import claims_file, open_claims_database, read_sqlite
from sequela.graph.imports.settling import ENDPOINTS, is_outside
from sequela.graph.names import Names

_RIVAL = "SELECT 1 FROM claims AS rival WHERE rival.triple = claims.triple AND rival.graph != claims.graph"
_TABLES = {
    "graphs": "SELECT graph, sources, triples FROM graphs ORDER BY graph",
    "watched": "SELECT triple FROM watched ORDER BY triple",
    "claims": "SELECT graph, entity, triple FROM claims "
    f"WHERE entity > '' OR triple IN (SELECT triple FROM watched) OR EXISTS ({_RIVAL}) ORDER BY graph, entity, triple",
}


def carried_rows(folder: StoreFolder) -> Iterator[Sequence[object]]:
    """Each begins with the name of its table."""
    with read_sqlite(claims_file(folder)) as database:
        for table, query in _TABLES.items():
            yield from ((table, *row) for row in database.execute(query))


def restore_claims(folder: StoreFolder, store: Store, names: Names, rows: Iterable[Sequence[Any]]) -> None:
    """Raises ValueError or TypeError for a row that `carried_rows` would not give."""
    with open_claims_database(folder) as database, database:
        for row in rows:
            match row:
                case ["graphs", str(graph), str(sources), int(triples)]:
                    database.execute("INSERT INTO graphs VALUES (?, ?, ?)", [_checked(names, graph), sources, triples])
                case ["watched", str(triple)]:
                    database.execute("INSERT INTO watched VALUES (?)", [checked_triple(triple)])
                case ["claims", str(graph), str(entity), str(triple)]:
                    claim = _checked(names, graph), entity and NamedNode(entity).value, checked_triple(triple)
                    database.execute("INSERT INTO claims VALUES (?, ?, ?)", claim)
                case _:
                    raise ValueError("a row of the imports is not one")
        for (graph,) in database.execute("SELECT graph FROM graphs").fetchall():
            if not graph.startswith(ENDPOINTS):
                held = store.quads_for_pattern(None, None, None, NamedNode(names.prefixes["graph"] + graph))
                database.executemany(
                    "INSERT OR IGNORE INTO claims SELECT ?1, '', ?2 WHERE ?2 NOT IN (SELECT triple FROM watched)",
                    ((graph, str(quad.triple)) for quad in held),
                )


def checked_triple(text: str) -> str:
    """Claims are later pasted into updates, so one from a file must be a triple and nothing more."""
    try:
        (quad,) = parse(text + " .\n", RdfFormat.N_TRIPLES)
    except SyntaxError as error:
        raise ValueError(error.msg) from None
    return str(quad)


def _checked(names: Names, graph: str) -> str:
    if not is_outside(names, NamedNode(names.prefixes["graph"] + graph).value):
        raise ValueError(f"{graph!r} is not the name of an import")
    return graph
