"""Incidents and class edges for a part of the store. The grouping stays, but names and counts are the part's own."""

import sqlite3
from collections.abc import Iterator
from functools import lru_cache

from pyoxigraph import NamedNode

from sequela.graph.causality.statements import edge_triples
from sequela.graph.export.triples import Lookup, Triple, span_of, split
from sequela.graph.export.vocabulary import RDF, SQ
from sequela.graph.incidents.digest import incident_of, make_digest, open_digest
from sequela.graph.incidents.edits import stored_triples
from sequela.graph.incidents.statements import incident_graph
from sequela.graph.names import Names

_TABLES = """
CREATE TABLE reports (report TEXT PRIMARY KEY, predicate, incident, day, date, document, start) WITHOUT ROWID;
CREATE TABLE links (edge, cause, effect);
"""
_LEADERS = """
SELECT incident, report FROM (
    SELECT incident, report, row_number() OVER (PARTITION BY incident ORDER BY day, date, document, start) AS place
    FROM reports WHERE predicate = :incident
) WHERE place = 1
"""
_MEMBERS = f"""
SELECT reports.report, predicate, leaders.report FROM reports JOIN ({_LEADERS}) leaders USING (incident) ORDER BY 1
"""
_SUPPORTS = """
SELECT edge, count(*) FROM (
    SELECT DISTINCT edge, a.incident, b.incident FROM links
    JOIN reports a ON a.report = cause JOIN reports b ON b.report = effect WHERE a.incident != b.incident
) GROUP BY edge ORDER BY edge
"""


class Recount:
    def __init__(self, database: sqlite3.Connection, lookup: Lookup, names: Names) -> None:
        database.executescript(_TABLES)
        self._database, self._lookup, self._names = database, lookup, names
        self._graph = NamedNode(incident_graph(names))
        self._describe = lru_cache(2000)(lambda node: "\n".join(stored_triples(lookup.store, names.shared_graph, node)))

    def enter(self, iri: str, triples: list[Triple]) -> None:
        date = next((value for _, predicate, value in triples if predicate == SQ.date), "")
        day = int((date and self._lookup.text(date, SQ.latest)) or -(2**62))
        rows = (
            (report, str(quad.predicate), str(quad.object), day, date.partition("T")[2], iri, span_of(report).start)
            for report, predicate, _ in triples
            if predicate == SQ.action
            for quad in self._lookup.store.quads_for_pattern(NamedNode(report[1:-1]), None, None, self._graph)
        )
        self._database.executemany("INSERT OR IGNORE INTO reports VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        if any(predicate in (SQ.causes, SQ.precedes) for _, predicate, _ in triples):
            digest = open_digest(make_digest(self._names, iri, map(" ".join, triples), self._describe))
            links = ((edge, self._first_report(cause), self._first_report(end)) for edge, cause, end in digest.links)
            self._database.executemany("INSERT INTO links VALUES (?, ?, ?)", links)

    def incidents(self) -> Iterator[Triple]:
        """Each is named after its first report that is kept, so that no name tells of a document that is not."""
        prefixes = self._names.prefixes
        for report, predicate, leader in self._database.execute(_MEMBERS, {"incident": SQ.incident}):
            incident = leader.replace(prefixes["event"], prefixes["incident"], 1)
            yield report, predicate, incident
            if report == leader:
                yield incident, RDF.type, SQ.Incident

    def class_edges(self) -> Iterator[Triple]:
        for edge, support in self._database.execute(_SUPPORTS):
            yield from map(split, edge_triples(self._names, edge, support))

    def _first_report(self, account: str) -> str:
        prefixes = self._names.prefixes
        return f"<{incident_of(self._names, account).replace(prefixes['incident'], prefixes['event'], 1)}>"
