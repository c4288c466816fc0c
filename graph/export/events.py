"""The table of events: a row for each report, whatever its status."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator

import orjson

from sequela.graph.export.edition import Edition
from sequela.graph.export.triples import Facts, Lookup
from sequela.graph.export.vocabulary import CRM, DCTERMS, RDF, RDFS, SQ, TYPE, VN, WGS84
from sequela.graph.statements import STATUS_CLASSES

_SLOTS = ("actor", "object", "instrument", "location", "time")
COLUMNS = (
    "event", "incident", "status", "action", "type", "class", "date", "earliest", "latest", "date_basis",
    *_SLOTS, "according_to", "place", "lat", "lon", "site", "confidence", "collection", "document", "sentence",
)  # fmt: skip

_STATUSES = {SQ[name]: status for status, name in STATUS_CLASSES.items()}
_BASES = {SQ.DocumentDate: "document", SQ.StatedTime: "stated"}
_ROWS = """
SELECT event, incident, cells FROM events LEFT JOIN members USING (event)
ORDER BY earliest IS NULL, earliest, document, events.rowid
"""


def event_rows(edition: Edition, scratch: sqlite3.Connection, rebase: Callable[[str], str]) -> Iterator[list[object]]:
    """Oldest first, and the undated last. They wait in SQLite, which sorts on disk, until incidents have names."""
    scratch.execute("CREATE TABLE events (event, document, earliest, cells)")
    for iri, triples in edition.documents():
        facts = Facts(triples)
        rows = [(each, _cells(each, f"<{iri}>", facts, edition.lookup, rebase)) for each in facts.having(SQ.action)]
        packed = ((event, iri, cells[COLUMNS.index("earliest") - 2], orjson.dumps(cells)) for event, cells in rows)
        scratch.executemany("INSERT INTO events VALUES (?, ?, ?, ?)", packed)
    scratch.execute("CREATE TABLE members (event TEXT PRIMARY KEY, incident) WITHOUT ROWID")
    members = ((event, incident) for event, predicate, incident in edition.incidents() if predicate == SQ.incident)
    scratch.executemany("INSERT INTO members VALUES (?, ?)", members)
    for event, incident, cells in scratch.execute(_ROWS):
        yield [rebase(event[1:-1]), incident and rebase(incident[1:-1]), *orjson.loads(cells)]


def _cells(event: str, document: str, facts: Facts, lookup: Lookup, rebase: Callable[[str], str]) -> list[object]:
    def words(predicate: str) -> str | None:
        return _joined(facts.text(each, RDFS.label) for each in sorted(facts.all(event, predicate), key=_offsets))

    kinds = sorted([*facts.all(event, RDF.type), *facts.all(event, SQ.wouldBe)])
    frame, places = facts.one(event, SQ.timeFrame), sorted(facts.all(event, SQ.place))
    site = facts.one(document, CRM.P129_is_about)
    bounds = (frame and lookup.text(frame, each) for each in (SQ.earliest, SQ.latest))
    point = (lookup.text(places[0], each) if len(places) == 1 else None for each in (WGS84.lat, WGS84.long))
    return [
        next(_STATUSES[each] for each in kinds if each in _STATUSES),
        facts.text(event, SQ.action),
        _joined(TYPE.local_name(each) for each in kinds if each in TYPE),
        _joined(VN.local_name(each) for each in kinds if each in VN),
        frame and lookup.label(frame),
        *(int(each) if each else None for each in bounds),
        frame and _joined(map(_BASES.get, lookup.all(frame, SQ.basis))),
        *(words(SQ[slot]) for slot in _SLOTS),
        words(SQ.accordingTo),
        _joined(map(lookup.label, places)),
        *(float(each) if each else None for each in point),
        site and rebase(site[1:-1]),
        float(facts.text(event, SQ.confidence) or 1),
        facts.text(document, SQ.collection),
        facts.text(document, DCTERMS.identifier),
        facts.text(facts.one(event, SQ.sentence) or "", SQ.text),
    ]


def _offsets(mention: str) -> tuple[int, str]:
    return len(mention), mention


def _joined(values: Iterable[str | None]) -> str | None:
    return "; ".join(filter(None, values)) or None
