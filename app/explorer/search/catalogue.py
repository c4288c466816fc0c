"""Answers the pages' questions from the index."""

import re
import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import orjson

from sequela.explorer.search.columns import Columns, Integers, Mask
from sequela.explorer.search.tables import Facet
from sequela.extractors.grounding.spelling import name_key
from sequela.extractors.records import Span

_MOST_WORDS = 20
_TERM = re.compile(r'(-?)(?:"([^"]*)"?|([^\s"]+))')
_SHORTEST_PREFIX = 3
_MARKS = re.compile("[\x02\x03]")


class Tagged(NamedTuple):
    key: str
    kind: str
    label: str
    incidents: int


class Hit(NamedTuple):
    """The matching reports of one sentence."""

    reports: list[str]
    """Their IRIs, less the prefix."""
    words: list[Span]
    """Where the words that were searched for stand in the sentence."""


class Arrays:
    """What a process keeps between requests."""

    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self.listed: Mask = (columns.status == 0) & ~columns.hidden
        """What a search with no filter finds."""
        self.totals = columns.incidents_by_tag(self.listed)
        self.events: Integers = np.bincount(
            columns.pair_tag[(columns.status == 0).take(columns.pair_row)], minlength=len(columns.tag_kind)
        )


class Catalogue:
    def __init__(self, arrays: Arrays, database: sqlite3.Connection) -> None:
        self.columns, self.listed, self.totals = arrays.columns, arrays.listed, arrays.totals
        self._events = arrays.events
        self._run = database.execute

    def with_words(self, words: str) -> Mask:
        """All the words, in any inflection. Quotes make a phrase, `-` leaves a word out and `*` ends a prefix."""
        wanted, unwanted = _expressions(words)
        found = self._matching(wanted) if wanted else np.full(len(self.columns.id), bool(unwanted))
        return found & ~self._matching(unwanted) if unwanted else found

    def tags(self, facet: Facet, keys: Iterable[str]) -> list[int]:
        query = "SELECT id FROM tags WHERE facet = ? AND key IN (SELECT value FROM json_each(?))"
        return [id for (id,) in self._run(query, (facet, _json(list(keys)))) if id < len(self.totals)]

    def keys_named(self, facet: Facet, name: str) -> list[str]:
        """In any letter case."""
        return [
            row[0] for row in self._run("SELECT key FROM tags WHERE +facet = ? AND folded = ?", (facet, name_key(name)))
        ]

    def with_part(self, name: str) -> Mask:
        """By the tag's id: whether a word of its label begins so."""
        query = "SELECT group_concat(id) FROM tags WHERE instr(' ' || folded, ?)"
        return self._among(len(self.totals), self._run(query, (" " + name_key(name),)))

    def with_keys(self, facet: Facet, keys: Iterable[str]) -> Mask:
        """By the tag's id."""
        mask = np.zeros(len(self.totals), bool)
        mask[self.tags(facet, keys)] = True
        return mask

    def commonest(self, counts: Integers, among: Mask, top: int, skip: int = 0, least: int = 1) -> list[Tagged]:
        ids = np.flatnonzero(among & (counts >= least))
        chosen = ids[np.argsort(-counts[ids], kind="stable")][skip : skip + top].tolist()
        rows = self._run(
            "SELECT id, key, kind, label FROM tags WHERE id IN (SELECT value FROM json_each(?))", (_json(chosen),)
        )
        found = [Tagged(key, kind, label, int(counts[id])) for id, key, kind, label in rows]
        return sorted(found, key=lambda each: (-each.incidents, each.label, each.key))

    def events_by(self, facet: Facet) -> dict[str, int]:
        """Of what happened. An event counts under its own type and verb class only."""
        rows = self._run("SELECT id, key FROM tags WHERE facet = ?", (facet,))
        return {key: int(self._events[id]) for id, key in rows if id < len(self._events)}

    def hit(self, rows: Sequence[int] | Integers, words: str) -> Hit:
        """Reports that have gone since the columns were made are left out."""
        reports = self._run(
            "SELECT path || '/' || offsets FROM events JOIN documents ON documents.id = document "
            "WHERE events.id IN (SELECT value FROM json_each(?)) ORDER BY events.id",
            (_json(self.columns.id[rows].tolist()),),
        )
        wanted, sentence = _expressions(words)[0], int(self.columns.sentence[rows[0]])
        query = "SELECT highlight(sentences, 0, char(2), char(3)) FROM sentences WHERE rowid = ? AND text MATCH ?"
        marked = self._run(query, (sentence, wanted)).fetchone() if wanted else None
        ends = [mark.start() - before for before, mark in enumerate(_MARKS.finditer(marked[0]))] if marked else []
        return Hit([row[0] for row in reports], list(map(Span, ends[::2], ends[1::2])))

    def _matching(self, expression: str) -> Mask:
        found = self._run("SELECT group_concat(rowid) FROM sentences WHERE text MATCH ?", (expression,))
        return self._among(int(self.columns.sentence.max(initial=0)) + 1, found).take(self.columns.sentence)

    @staticmethod
    def _among(size: int, found: sqlite3.Cursor) -> Mask:
        """From one row of ids with commas between them, which is read far sooner than a row for each."""
        ids, mask = np.fromstring(found.fetchone()[0] or "", np.int64, sep=","), np.zeros(size, bool)
        mask[ids[ids < size]] = True
        return mask


def _json(values: object) -> str:
    return orjson.dumps(values).decode()


def _expressions(words: str) -> tuple[str, str]:
    """In FTS5's syntax, for what must and must not be there. Each term is quoted, so none can be an operator."""
    wanted, unwanted = list[str](), list[str]()
    for minus, phrase, word in _TERM.findall(words)[:_MOST_WORDS]:
        if tokens := re.findall(r"[^\W_]+", phrase or word):
            is_prefix = word.endswith("*") and len(tokens[-1]) >= _SHORTEST_PREFIX
            (unwanted if minus else wanted).append(f'"{" ".join(tokens[:_MOST_WORDS])}"{"*" * is_prefix}')
    return " AND ".join(wanted), " OR ".join(unwanted)
