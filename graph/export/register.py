"""What the kept documents ask of the graphs that they share. It is in SQLite, since there may be millions."""

import sqlite3
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import orjson

from sequela.graph.archaeology.sites import Account, site_triples
from sequela.graph.export.triples import Facts, Triple, split, value_of
from sequela.graph.export.vocabulary import CRM, CRM_FAMILY, RDF, SQ
from sequela.graph.names import Names


class Pointers(NamedTuple):
    nodes: set[str]
    """Whatever the documents point to outside their own graphs."""
    in_crm: set[str]
    """Those of them that records point to in CIDOC CRM, and that so have classes in it."""


class Register:
    def __init__(self, database: sqlite3.Connection, names: Names) -> None:
        self._run, self._names = database.execute, names
        self._run("CREATE TABLE IF NOT EXISTS documents (iri TEXT PRIMARY KEY, nodes, in_crm, site, account)")

    def enter(self, iri: str, triples: list[Triple], shown: list[Triple]) -> None:
        """`triples` are in our terms, and `shown` are the same or their translation."""
        own = {subject for subject, _, _ in shown}
        outward = [each for each in shown if each[2][0] == "<" and each[2] not in own]
        nodes = {value for _, predicate, value in outward if predicate != RDF.type}
        in_crm = {value for _, each, value in outward if each.startswith((*CRM_FAMILY, SQ.siteType, SQ.period))}
        site = next((value for _, predicate, value in outward if predicate == CRM.P129_is_about), None)
        nodes.discard(site or "")
        account = site and orjson.dumps(tuple(_account(iri, Facts(triples))))
        row = iri, " ".join(nodes), " ".join(in_crm), site, account
        self._run("INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?)", row)

    def forget(self, iri: str) -> None:
        self._run("DELETE FROM documents WHERE iri = ?", (iri,))

    def pointers(self) -> Pointers:
        found = Pointers(set(), set())
        for nodes, in_crm in self._run("SELECT nodes, in_crm FROM documents"):
            found.nodes.update(nodes.split())
            found.in_crm.update(in_crm.split())
        return found

    def sites(self) -> Iterator[Triple]:
        """The shared sites, made again from what the kept records say of them."""
        rows = self._run("SELECT site, account FROM documents WHERE site IS NOT NULL ORDER BY site, iri")
        for site, group in groupby(rows, itemgetter(0)):
            accounts = [Account(*orjson.loads(packed)) for _, packed in group]
            accounts = [each._replace(point=each.point and (each.point[0], each.point[1])) for each in accounts]
            yield from sorted(map(split, site_triples(self._names, site[1:-1], accounts)))


def _account(iri: str, facts: Facts) -> Account:
    record = f"<{iri}>"
    lat, lon = facts.text(record, SQ.siteLatitude), facts.text(record, SQ.siteLongitude)
    return Account(
        iri,
        facts.text(record, SQ.siteId) or "",
        facts.text(record, SQ.siteName),
        list(map(value_of, facts.all(record, SQ.siteType))),
        list(map(value_of, facts.all(record, SQ.siteClassification))),
        (float(lat), float(lon)) if lat and lon else None,
        facts.text(record, SQ.siteGridReference),
    )
