"""Keeps the counts in the writer's index, so that a write costs in proportion to what it changes.

An incident in Kabul and Herat is one incident in Afghanistan. So incidents are first counted by their whole set of
places or of types, and each such group then counts once towards everything above any of its members.
"""

import hashlib
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from sequela.graph.tallies.reading import Content, Hierarchy
from sequela.graph.tallies.statements import EVENTS, HERE, INCIDENTS, MENTIONS

# Lists of IRIs have spaces between. Graphs and incidents go by hashes of their IRIs.
_TABLES = {
    "tellings": "graph INTEGER, incident INTEGER, types TEXT, places TEXT, PRIMARY KEY (graph, incident)",
    "namings": "graph INTEGER PRIMARY KEY, entities TEXT",
    # `towards` is kept because a place that has lost its last event is no longer in the store.
    "groups": "measure TEXT, members TEXT, towards TEXT, size INTEGER, PRIMARY KEY (measure, members)",
    "totals": "thing TEXT, measure TEXT, size INTEGER, PRIMARY KEY (thing, measure)",
    "extensions": "digest INTEGER PRIMARY KEY",
}
_TOLD = """
SELECT group_concat(types, ' '), group_concat(places, ' ') FROM tellings WHERE incident IN affected GROUP BY incident
"""
_ADD = "INSERT INTO totals VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET size = size + ?3"


class Counts:
    def __init__(self, database: sqlite3.Connection, *, afresh: bool) -> None:
        self._run, self._many = database.execute, database.executemany
        self._gains: Counter[tuple[str, str]] = Counter()
        """By measure and members: how each group's size has changed in this run."""
        for name, columns in _TABLES.items():
            if afresh:
                self._run(f"DROP TABLE IF EXISTS {name}")
            self._run(f"CREATE TABLE IF NOT EXISTS {name} ({columns}) WITHOUT ROWID")
        self._run("CREATE INDEX IF NOT EXISTS tellers ON tellings (incident)")
        self._run("CREATE TEMP TABLE affected (incident INTEGER PRIMARY KEY)")
        self._run("CREATE TEMP TABLE recounted (thing TEXT PRIMARY KEY) WITHOUT ROWID")

    def tells_of_incidents(self, graph: str) -> bool:
        return self._run("SELECT 1 FROM tellings WHERE graph = ?", (_key(graph),)).fetchone() is not None

    def is_new(self, extensions: str) -> bool:
        """Whether these extensions of the hierarchy differ from the last run's."""
        before = self._run("DELETE FROM extensions RETURNING digest").fetchall()
        self._run("INSERT INTO extensions VALUES (?)", (_key(extensions),))
        return before != [(_key(extensions),)]

    def enter(self, contents: Mapping[str, Content]) -> None:
        """Puts these in place of what the graphs held before."""
        keyed = {_key(graph): content for graph, content in contents.items()}
        self._enter_incidents(keyed)
        self._enter_mentions(keyed)

    def roll_up(self, hierarchy: Hierarchy, *, every_group: bool) -> None:
        """Takes the groups' changes into the totals. Give `every_group` if the hierarchy may have changed."""
        groups = {group: gain for group, gain in self._gains.items() if gain}
        if every_group:
            groups = dict.fromkeys(self._run("SELECT measure, members FROM groups"), 0) | groups
        gains: Counter[tuple[str, str]] = Counter()
        for (measure, members), gain in groups.items():
            take = "DELETE FROM groups WHERE measure = ? AND members = ? RETURNING towards, size"
            towards, size = self._run(take, (measure, members)).fetchone() or ("", 0)
            gains.subtract({(thing, measure): size for thing in towards.split(" ") if thing})
            if size := size + gain:
                reach = 1 if measure == HERE else None
                things = {thing for member in members.split(" ") for thing in hierarchy.above(member)[:reach]}
                gains.update({(thing, measure): size for thing in things})
                self._run("INSERT INTO groups VALUES (?, ?, ?, ?)", (measure, members, " ".join(things), size))
        self._add((thing, measure, gain) for (thing, measure), gain in gains.items())
        self._run("DELETE FROM totals WHERE thing IN recounted AND size = 0")

    def recounted(self) -> Iterator[tuple[str, dict[str, int]]]:
        """The things whose totals this run has changed, each with all that it now has."""
        for (thing,) in self._run("SELECT thing FROM recounted"):
            yield thing, dict(self._run("SELECT measure, size FROM totals WHERE thing = ?", (thing,)))

    def _enter_incidents(self, contents: Mapping[int, Content]) -> None:
        rows = [
            (graph, _key(incident), " ".join(types), " ".join(places))
            for graph, content in contents.items()
            for incident, (types, places) in content.incidents.items()
        ]
        self._many("INSERT OR IGNORE INTO affected SELECT incident FROM tellings WHERE graph = ?", zip(contents))
        self._many("INSERT OR IGNORE INTO affected VALUES (?)", (row[1:2] for row in rows))
        self._gains.subtract(self._affected_groups())
        self._many("DELETE FROM tellings WHERE graph = ?", zip(contents))
        self._many("INSERT INTO tellings VALUES (?, ?, ?, ?)", rows)
        self._gains.update(self._affected_groups())
        self._run("DELETE FROM affected")

    def _affected_groups(self) -> Iterator[tuple[str, str]]:
        for told in self._run(_TOLD):
            types, places = ([iri for iri in listed.split(" ") if iri] for listed in told)
            yield from ((EVENTS, each) for each in types)
            yield from ((HERE, each) for each in set(places))
            yield from ((INCIDENTS, " ".join(sorted(set(members)))) for members in (types, places) if members)

    def _enter_mentions(self, contents: Mapping[int, Content]) -> None:
        gains = Counter(entity for content in contents.values() for entity in content.entities)
        for graph in contents:
            for (entities,) in self._run("DELETE FROM namings WHERE graph = ? RETURNING entities", (graph,)):
                gains.subtract(entities.split(" "))
        rows = ((graph, " ".join(content.entities)) for graph, content in contents.items() if content.entities)
        self._many("INSERT INTO namings VALUES (?, ?)", rows)
        self._add((entity, MENTIONS, gain) for entity, gain in gains.items())

    def _add(self, gains: Iterable[tuple[str, str, int]]) -> None:
        changed = [each for each in gains if each[2]]
        self._many(_ADD, changed)
        self._many("INSERT OR IGNORE INTO recounted VALUES (?)", (each[:1] for each in changed))


def _key(iri: str) -> int:
    return int.from_bytes(hashlib.blake2b(iri.encode(), digest_size=8).digest(), signed=True)
