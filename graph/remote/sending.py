"""Sends one graph: a document's whole, and any other by the subjects that differ."""

import hashlib
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from io import BytesIO
from itertools import groupby
from typing import IO, Literal

from sequela.graph.remote.batches import Batches
from sequela.graph.remote.ledger import Ledger, Part, Sent

Dump = Callable[[str, IO[bytes]], object]
"""Writes a graph as N-Triples, with each subject's lines together."""
Outcome = Literal["sent", "removed", "unchanged"]

_BLANK = "_:"
"""Stands for all the triples that have a blank node, which cannot be named in a later request."""
_HAS_BLANK = re.compile(rb"_:|\S+ \S+ _:")


def send_whole(sent: Sent, dump: Dump, ledger: Ledger, batches: Batches) -> Outcome:
    dump(sent.graph, stream := BytesIO())
    stream.seek(0)
    lines = stream.readlines()
    digest = _digest(lines)
    if digest == sent.digest or not (lines or sent.digest != b""):
        ledger.settle(sent.graph, digest, len(lines))
        return "unchanged"
    ledger.touch(sent.graph)
    if sent.digest != b"":
        batches.drop(sent.graph)
    batches.insert(sent.graph, lines)
    batches.then(partial(ledger.settle, sent.graph, digest, len(lines)))
    return "sent" if lines else "removed"


def send_differences(sent: Sent, dump: Dump, ledger: Ledger, batches: Batches) -> Outcome:
    graph = sent.graph
    with tempfile.TemporaryFile() as file:
        dump(graph, file)
        file.seek(0)
        digest = hashlib.file_digest(file, "sha256").digest()[:16]
        if digest == sent.digest:
            ledger.settle(graph, digest, sent.quads)
            return "unchanged"
        ledger.touch(graph)
        if sent.digest != b"" and not (file.tell() and ledger.knows_subjects(graph)):
            ledger.forget_subjects(graph)
            batches.drop(graph)
            batches.flush()  # before any subject is entered, or a second run would take the graph for cleared
        file.seek(0)
        quads = sum(1 for _ in file)
        blank: list[bytes] = []
        for part, was_sent in ledger.differences(graph, _parts(file, blank, digest)):
            ledger.touch_subject(graph, part.subject)
            if part.subject == _BLANK:
                batches.flush()
                if was_sent:
                    batches.delete_blank_nodes(graph)
                batches.insert(graph, blank, together=True)
                batches.flush()
            else:
                if was_sent:
                    batches.delete_subject(graph, part.subject)
                file.seek(part.start)
                lines = BytesIO(file.read(part.size))
                batches.insert(graph, [line for line in lines if not _HAS_BLANK.match(line)])
            batches.then(partial(ledger.settle_subject, graph, part))
    batches.then(partial(ledger.settle, graph, digest, quads))
    return "sent" if quads else "removed" if sent.digest != b"" else "unchanged"


def _parts(file: IO[bytes], blank: list[bytes], whole: bytes) -> Iterator[Part]:
    """Fills `blank` on the way. That part has the whole graph's digest: deleting a subject may take some of it."""
    start = file.seek(0)
    for subject, group in groupby(file, lambda line: line[: line.index(b" ")]):
        lines = list(group)
        size = sum(map(len, lines))
        blank += filter(_HAS_BLANK.match, lines)
        if named := [line for line in lines if not _HAS_BLANK.match(line)]:
            yield Part(subject.decode(), _digest(named), start, size)
        start += size
    if blank:
        yield Part(_BLANK, whole, 0, 0)


def _digest(lines: Iterable[bytes]) -> bytes:
    return hashlib.sha256(b"".join(sorted(lines))).digest()[:16]
