"""The index as arrays, a row for each report, newest first. Filtering and counting them takes milliseconds."""

import io
import sqlite3
from array import array
from collections.abc import Iterable
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray
from pyoxigraph import QuerySolutions

from sequela.explorer.search.reading import ENTITY_KINDS
from sequela.graph.incidents.statements import incident_graph
from sequela.ontology.vocabulary import SQ
from sequela.queries.index import Index

TAG_KINDS = ("type", "verb class", "action", "country", "place", "outlet", *ENTITY_KINDS)

Integers = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]

_IN_ORDER = """SELECT events.id, sentence, status, first, last, path || '/' || offsets, tags
FROM events JOIN documents ON documents.id = document ORDER BY first DESC, last DESC, path, events.id"""
_GROUPED = """SELECT ?event ?incident {{
    {{ SELECT ?incident {{ GRAPH <{0}> {{ [] sq:incident ?incident }} }} GROUP BY ?incident HAVING (COUNT(*) > 1) }}
    LATERAL {{ GRAPH <{0}> {{ ?event sq:incident ?incident }} }}
}}"""


class Columns(NamedTuple):
    id: Integers
    sentence: Integers
    status: Integers
    first: Integers
    last: Integers
    incident: Integers
    """0 for a report that is alone in its incident, or has none."""
    hidden: Mask
    """Verbs of saying and being, outside site records."""
    pair_row: Integers
    pair_tag: Integers
    """These two have an element for each tag of each report."""
    tag_kind: Integers
    """By the tag's id, a position in TAG_KINDS; -1 for one that has gone."""

    def with_any(self, tags: Iterable[int]) -> Mask:
        wanted = np.zeros(len(self.tag_kind), bool)
        wanted[list(tags)] = True
        found = np.zeros(len(self.id), bool)
        found[self.pair_row[wanted.take(self.pair_tag)]] = True
        return found

    def incidents_by(self, keys: Integers, rows: Integers, size: int) -> Integers:
        """For each key below `size`, how many incidents its rows report."""
        incidents = self.incident.take(rows)
        is_grouped = incidents > 0
        pairs = np.sort(incidents[is_grouped].astype(np.int64) * size + keys[is_grouped])
        repeats = pairs[1:][pairs[1:] == pairs[:-1]] % size
        return np.bincount(keys, minlength=size) - np.bincount(repeats, minlength=size)

    def incidents_by_tag(self, mask: Mask) -> Integers:
        chosen = mask.take(self.pair_row)
        return self.incidents_by(self.pair_tag[chosen], self.pair_row[chosen], len(self.tag_kind))

    def are_of(self, kinds: Iterable[str]) -> Mask:
        """By the tag's id."""
        return np.isin(self.tag_kind, [TAG_KINDS.index(kind) for kind in kinds])


def read_columns(arrays: bytes) -> Columns:
    with np.load(io.BytesIO(arrays)) as stored:
        return Columns(**stored)


def make_columns(database: sqlite3.Connection, index: Index) -> bytes:
    """Also deletes the tags that no report has any more, but for sites that the store still has."""
    groups, values, tags = _groups(index), array("q"), bytearray()
    for *fields, report, packed in database.execute(_IN_ORDER):
        values.extend((*fields, groups.get(report, 0), len(packed) // 4))
        tags += packed
    numbers = np.frombuffer(values, np.int64).reshape(-1, 7).T
    incident, pair_tag = numbers[5].astype(np.int32), np.frombuffer(tags, np.int32)
    pair_row = np.repeat(np.arange(len(incident), dtype=np.int32), numbers[6])

    kinds = dict(database.execute("SELECT id, kind FROM tags"))
    unused = kinds.keys() - set(np.unique(pair_tag).tolist())
    sites = database.execute("SELECT id, key FROM tags WHERE kind = 'Site'")
    unused -= {id for id, site in sites if id in unused and index.has(site)}
    database.executemany("DELETE FROM tags WHERE id = ?", zip(unused))
    kinds = {id: kind for id, kind in kinds.items() if id not in unused}
    tag_kind = np.full(max(kinds, default=0) + 1, -1, np.int8)
    tag_kind[list(kinds)] = list(map(TAG_KINDS.index, kinds.values()))

    id, sentence, status = numbers[0].astype(np.int32), numbers[1].astype(np.int32), numbers[2].astype(np.int8)
    columns = Columns(id, sentence, status, numbers[3], numbers[4], incident, id < 0, pair_row, pair_tag, tag_kind)
    hides = set(index.values(SQ.Listing, SQ.hides))
    actions = [id for id, key in database.execute("SELECT id, key FROM tags WHERE facet = 'action'") if key in hides]
    in_records = columns.with_any(tag for tag, kind in kinds.items() if kind == "Site")
    stream = io.BytesIO()
    np.savez(stream, **columns._replace(hidden=columns.with_any(actions) & ~in_records)._asdict())
    return stream.getvalue()


def _groups(index: Index) -> dict[str, int]:
    """A number for the incident of each event that shares one. Any write may regroup old events, so all are read."""
    names, numbers = index.names, dict[str, int]()
    rows = index.snapshot.store.query(_GROUPED.format(incident_graph(names)), prefixes=names.prefixes)
    return {
        event.value.removeprefix(names.prefixes["event"]): numbers.setdefault(incident.value, len(numbers) + 1)
        for event, incident in cast(QuerySolutions, rows)
    }
