"""Counts what a bag holds from the exported quads themselves, so that its description can say no more than they do."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from typing import cast

from pyoxigraph import Literal, NamedNode, RdfFormat, parse

from sequela.graph.names import Names
from sequela.ontology.vocabulary import CRM, DCTERMS, FIELD, RDF, RDFS, SQ

_BLOCK_BYTES = 2**22


def _term(iri: str) -> str:
    return re.escape(f"<{iri}>")


# A predicate comes straight after the line's first space, so the same words inside a literal are not taken for one.
_TYPED = re.compile(rf"\n\S+ {_term(RDF.type)} <([^>]+)>".encode())
_RIGHTS_FIELD = rf"<{re.escape(FIELD.iri)}(?i:rights|licen[cs]e|copyright)>"


class Contents:
    """A stream that takes N-Quads, cut anywhere. Call `finish` before asking."""

    def __init__(self, names: Names) -> None:
        self.triples = 0
        self.extractors: set[str] = set()
        self._classes: Counter[bytes] = Counter()
        self._waiting = bytearray(b"\n")
        rights = "|".join((_term(DCTERMS.rights), _term(CRM.P104_is_subject_to), _RIGHTS_FIELD))
        self._noted = re.compile(
            (
                rf"\n<{re.escape(names.base)}(?:document/\S+ (?:{rights})|right/\S+ {_term(RDFS.label)}"
                rf"|extractor/\S+ {_term(SQ.modelVersion)}) .*"
            ).encode()
        )
        self._database = sqlite3.connect("")  # on disk, since every record may have rights
        self._database.executescript("""
            CREATE TABLE stated (record TEXT, value TEXT, is_node INTEGER, PRIMARY KEY (record, value)) WITHOUT ROWID;
            CREATE TABLE labels (node TEXT PRIMARY KEY, label TEXT) WITHOUT ROWID;
            CREATE VIEW rights AS SELECT DISTINCT record, COALESCE(label, value) AS statement
                FROM stated LEFT JOIN labels ON is_node AND node = value;
        """)

    def write(self, data: bytes) -> int:
        self._waiting += data
        if len(self._waiting) >= _BLOCK_BYTES:
            self.finish()
        return len(data)

    def flush(self) -> None:
        pass

    def finish(self) -> None:
        end = self._waiting.rfind(b"\n")
        block = bytes(self._waiting[:end])
        del self._waiting[:end]
        self.triples += block.count(b"\n<") + block.count(b"\n_")
        self._classes.update(_TYPED.findall(block))
        for quad in parse(b"".join(self._noted.findall(block)) + b"\n", RdfFormat.N_QUADS, lenient=True):
            subject, value = cast(NamedNode, quad.subject).value, cast(NamedNode | Literal, quad.object)
            if quad.predicate.value == SQ.modelVersion:
                self.extractors.add(subject)
            elif quad.predicate.value == RDFS.label:
                self._database.execute("INSERT OR IGNORE INTO labels VALUES (?, ?)", (subject, value.value))
            elif value.value:
                row = subject, value.value, isinstance(value, NamedNode)
                self._database.execute("INSERT OR IGNORE INTO stated VALUES (?, ?, ?)", row)

    def close(self) -> None:
        self._database.close()

    def classes(self) -> dict[str, int]:
        return {iri.decode(): members for iri, members in self._classes.items()}

    def rights_statements(self) -> Iterator[tuple[str, int]]:
        """Each with its number of records."""
        return self._database.execute("SELECT statement, COUNT(*) FROM rights GROUP BY statement ORDER BY statement")

    def records_rights(self) -> Iterator[tuple[str, str]]:
        return self._database.execute("SELECT record, statement FROM rights ORDER BY record, statement")
