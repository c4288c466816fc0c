"""Writes a delta as one SPARQL 1.1 Update request, which any RDF store can apply."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import IO

from sequela.graph.export.delta import Step

_LINES_AT_ONCE = 5000
_ESCAPE = re.compile(rb"\\\\[uU]|\\\\|\\u")


def write_update(steps: Iterable[Step], stream: IO[bytes], ontology_graph: str, title: str) -> Counter[str]:
    """Returns the number of graphs dropped, and of quads deleted and inserted, by action."""
    counts: Counter[str] = Counter()
    before = heading = f"# {title}\n".encode()  # not written yet, so that a refusal comes before any output
    for action, graph, lines in steps:
        name = f"<{graph}>".encode()
        if action == "drop":
            stream.write(before + b"DROP SILENT GRAPH " + name)
            counts[action], before = counts[action] + 1, b" ;\n"
        # A blank node's label holds within one operation only.
        most, triples = None if graph == ontology_graph else _LINES_AT_ONCE, (line[: -len(name) - 2] for line in lines)
        while batch := list(islice(triples, most)):
            data = unambiguous(b".\n".join(batch))
            stream.write(before + b"%s DATA { GRAPH %s {\n%s.\n} }" % (action.upper().encode(), name, data))
            counts[action], before = counts[action] + len(batch), b" ;\n"
    stream.write(heading if before == heading else b"\n")
    return counts


def unambiguous(triples: bytes) -> bytes:
    r"""SPARQL 1.1 reads \u before all else, even after a backslash, and rdflib takes up to eight digits with it."""
    return _ESCAPE.sub(_respelled, triples)


def _respelled(escape: re.Match[bytes]) -> bytes:
    if escape[0] == rb"\u":
        return rb"\U0000"
    return rb"\\" + b"".join(rb"\U%08X" % letter for letter in escape[0][2:])
