"""Moves the data's IRIs to another base. Text stays as it is, since offsets count its characters."""

import re
from collections.abc import Iterable, Iterator

from sequela.graph.names import BUILT_IN_BASE
from sequela.ontology.vocabulary import GEONAMES, PREFIXES, SQ

_SAVED_QUERY = f"> <{SQ.sparql}> ".encode()


class Rebasing:
    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = old, new
        # A base such as https://w3id.org/ also begins vocabularies, which are not the store's to rename.
        foreign = (each for each in (*PREFIXES.values(), GEONAMES.iri, BUILT_IN_BASE) if each.startswith(old))
        start = re.escape(old) + "".join(f"(?!{re.escape(each[len(old) :])})" for each in foreign if each != old)
        self._start, self._bracketed = re.compile(start), re.compile(f"<{start}".encode())
        self._replacement = f"<{new}".encode()  # an IRI has no backslash, so this is a plain template

    def iri(self, iri: str) -> str:
        return self.new + iri[len(self.old) :] if self._start.match(iri) else iri

    def chunks(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """Of whole lines of N-Quads."""
        for chunk in chunks:
            yield chunk if self.old == self.new else b"\n".join(map(self._line, chunk.split(b"\n")))

    def _line(self, line: bytes) -> bytes:
        move, first, last = self._bracketed.sub, line.find(b'"'), line.rfind(b'"')
        if first < 0 or line.endswith(_SAVED_QUERY, 0, first):
            return move(self._replacement, line)
        return move(self._replacement, line[:first]) + line[first:last] + move(self._replacement, line[last:])
