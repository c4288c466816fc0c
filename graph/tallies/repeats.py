"""Lists the reports that are not the first of their incident, each with the one that is.

They are few, so a query can read them all at once, where it would otherwise look up the incident of every event.
"""

import json
from collections.abc import Iterator, Sequence

from pyoxigraph import NamedNode, Store

from sequela.graph.incidents.digest import incident_of, path_of
from sequela.graph.incidents.index import Index
from sequela.graph.names import Names
from sequela.ontology.vocabulary import SQ


class Repeats:
    def __init__(self, index: Index, store: Store, names: Names, *, afresh: bool) -> None:
        self._index, self._store, self._names = index, store, names
        self._run, self._many = index.database.execute, index.database.executemany
        if afresh:
            self._run("DROP TABLE IF EXISTS repeats")
        self._run(
            "CREATE TABLE IF NOT EXISTS repeats (graph TEXT, report TEXT, first TEXT, "
            "PRIMARY KEY (graph, report, first)) WITHOUT ROWID"
        )
        self._run("CREATE INDEX IF NOT EXISTS repeaters ON repeats (report)")
        self._run("CREATE TEMP TABLE relisted (report TEXT PRIMARY KEY) WITHOUT ROWID")

    def enter(self, graphs: Sequence[str]) -> None:
        """Reads these graphs in place of what they held before. Documents must have been grouped into incidents."""
        documents = self._names.prefixes["document"]
        paths = [each.removeprefix(documents) for each in graphs if each.startswith(documents)]
        outside = (row for each in graphs if not each.startswith(documents) for row in self._imported(each))
        take = "DELETE FROM repeats WHERE graph IN (SELECT value FROM json_each(?)) RETURNING *"
        old, new = self._run(take, (json.dumps(graphs),)).fetchall(), [*self._grouped(paths), *outside]
        self._many("INSERT OR IGNORE INTO repeats VALUES (?, ?, ?)", new)
        self._many("INSERT OR IGNORE INTO relisted VALUES (?)", ((report,) for _, report, _ in old + new))

    def relisted(self) -> Iterator[str]:
        """The reports whose triples this run may have changed."""
        return (report for (report,) in self._run("SELECT report FROM relisted"))

    def triples(self) -> Iterator[str]:
        """All that those reports now have."""
        for report, first in self._run("SELECT DISTINCT report, first FROM repeats WHERE report IN relisted"):
            yield f"<{report}> <{SQ.firstReport}> <{first}>"

    def _grouped(self, paths: Sequence[str]) -> Iterator[tuple[str, str, str]]:
        prefixes = self._names.prefixes
        for rank, events, _, leader in self._index.repeating(paths):
            path, first = path_of(rank), self._first(incident_of(self._names, leader or rank))
            reports = (f"{prefixes['event']}{path}/{offsets}" for offsets in events.split())
            yield from ((prefixes["document"] + path, report, first) for report in reports if report != first)

    def _imported(self, graph: str) -> Iterator[tuple[str, str, str]]:
        ours = self._names.prefixes["incident"]
        for quad in self._store.quads_for_pattern(None, NamedNode(SQ.incident), None, NamedNode(graph)):
            report, incident = quad.subject, quad.object
            if isinstance(report, NamedNode) and isinstance(incident, NamedNode) and incident.value.startswith(ours):
                yield graph, report.value, self._first(incident.value)
                yield graph, report.value, report.value  # it may still be the first report of another

    def _first(self, incident: str) -> str:
        return self._names.prefixes["event"] + incident.removeprefix(self._names.prefixes["incident"])
