"""What a full export carries besides the quads: all in the store's folder that cannot be made again."""

import base64
import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pyoxigraph import Literal, NamedNode, Store

from sequela.graph import changes
from sequela.graph.analyses import last_document_change
from sequela.graph.deposit.marks import DepositError, Opening, mark, read_opening
from sequela.graph.enrichment.cache import cache_files, cached_rows
from sequela.graph.filing import ORIGINS
from sequela.graph.imports.carrying import carried_rows
from sequela.graph.imports.claims import claims_file, read_sqlite
from sequela.graph.imports.settling import is_outside
from sequela.graph.names import Names
from sequela.graph.snapshots import Snapshot
from sequela.ontology.vocabulary import SQ

__all__ = ["belongings", "opening", "read_opening"]

CLAIMS, ORIGIN_ROWS = "imports.jsonl", "origins.jsonl"
MODEL_NAME = re.compile(r"\d+(-\d+)?", re.ASCII)
_PIECE_BYTES = 48_000


def opening(snapshot: Snapshot) -> bytes:
    """The line that goes before the quads."""
    manifest = snapshot.manifest
    fields = Opening(manifest.format, manifest.base, manifest.version, last_document_change(snapshot, 0))
    return mark("opening", fields._asdict())


def belongings(snapshot: Snapshot, quads: int | None = None) -> Iterator[bytes]:
    """The lines that go after the quads. Giving their number spares counting them."""
    digest = hashlib.sha256(opening(snapshot).rstrip())
    for name, content in _files(snapshot):
        for piece in _pieces(content):
            yield (line := mark("piece", {"file": name, "data": base64.b64encode(piece).decode()}))
            digest.update(line.rstrip())
    _check_still_current(snapshot)
    yield mark("seal", {"quads": len(snapshot.store) if quads is None else quads, "sha256": digest.hexdigest()})


def model_name(store: Store, names: Names) -> str | None:
    """The folder in models/ that the graph of rules names as its own."""
    graph = NamedNode(names.of("graph", "rules"))
    found = (quad.object for quad in store.quads_for_pattern(graph, NamedNode(SQ.modelFolder), None, graph))
    return next((name.value for name in found if isinstance(name, Literal)), None)


def _files(snapshot: Snapshot) -> Iterator[tuple[str, Iterable[bytes]]]:
    folder = snapshot.folder
    plain = [*folder.addition_files(), *folder.thesaurus_files()]
    plain += sorted(folder.path.absolute().glob("settings/*.json"))
    if name := model_name(snapshot.store, snapshot.names):
        plain += sorted((folder.models / name).absolute().glob("*.npz"))
    for file in plain:
        yield file.relative_to(folder.path.absolute()).as_posix(), _content(file)
    # The bytes of an SQLite file depend on its history, so its rows travel instead.
    tables = {CLAIMS: carried_rows(folder)} if claims_file(folder).exists() else {}
    tables |= {f"enrichment/{file.stem}.jsonl": cached_rows(file) for file in cache_files(folder)}
    if (folder.path / ORIGINS).exists():
        tables[ORIGIN_ROWS] = _origins(folder.path / ORIGINS)
    for name, rows in tables.items():
        yield name, (json.dumps(row).encode() + b"\n" for row in rows)


def _origins(file: Path) -> Iterator[Sequence[object]]:
    with read_sqlite(file) as database:  # all at once, since an ingest would wait for a slow reader
        rows = database.execute("SELECT key, value FROM entries ORDER BY key").fetchall()
    yield from rows


def _content(file: Path) -> Iterator[bytes]:
    with file.open("rb") as stream:
        yield from iter(lambda: stream.read(_PIECE_BYTES), b"")


def _pieces(content: Iterable[bytes]) -> Iterator[bytes]:
    """At least one, so that an empty file travels too."""
    piece = bytearray()
    for part in content:
        if len(piece) >= _PIECE_BYTES:
            yield bytes(piece)
            piece.clear()
        piece += part
    yield bytes(piece)


def _check_still_current(snapshot: Snapshot) -> None:
    """The imports' master copy has no versions, so it must not have moved on from the snapshot's quads."""
    start = changes.Position(snapshot.manifest.version + 1, 0)
    later = changes.noted_since(snapshot.folder, start, snapshot.folder.read_manifest().version)
    if any(is_outside(snapshot.names, graph) for graph in later):
        raise DepositError("the store's imports or thesauri changed while it was being exported; run the export again")
