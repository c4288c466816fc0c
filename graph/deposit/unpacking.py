"""Makes a store's folder from a full export, and checks that nothing of it is missing."""

import base64
import hashlib
import json
import re
import shutil
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import IO, Any, cast

from pyoxigraph import RdfFormat, Store, parse, serialize

from sequela.extractors.readers.ledger import Ledger
from sequela.graph import changes, snapshots
from sequela.graph.deposit.belongings import CLAIMS, MODEL_NAME, ORIGIN_ROWS, model_name
from sequela.graph.deposit.folders import sync_files
from sequela.graph.deposit.loading import filling
from sequela.graph.deposit.marks import MARK, DepositError, Opening, open_export, read_mark
from sequela.graph.enrichment.cache import restore_cache
from sequela.graph.filing import ORIGINS
from sequela.graph.folder import FORMAT, Manifest, StoreFolder
from sequela.graph.imports.carrying import restore_claims
from sequela.graph.names import Names

MOST_VERSIONS = 1_000_000

# A name from an export becomes a path only if it is one of these, so nothing is written outside the store.
_FILE = r"[^/\\\0]{1,250}"
_BELONGING = re.compile(
    rf"additions/{_FILE}\.ttl|additions/thesauri/{_FILE}\.nt|models/{MODEL_NAME.pattern}/\w+\.npz"
    rf"|{re.escape(CLAIMS)}|{re.escape(ORIGIN_ROWS)}|enrichment/[0-9a-f]+\.jsonl|settings/[0-9a-f]+\.json",
    re.ASCII,
)
_BLOCK_BYTES, _LONGEST_LINE = 2**20, 2**26


def check_opening(file: Path, opening: Opening) -> None:
    if opening.format != FORMAT:
        raise DepositError(
            f"{file} is from a store of format {opening.format}, and this release reads format {FORMAT}; "
            "upgrade Sequela"
        )
    if not 0 <= opening.documents_version <= opening.version <= MOST_VERSIONS:
        raise DepositError(f"{file} is damaged: its version is not from 0 to {MOST_VERSIONS:,}; fetch the file again")


def unpack(file: Path, opening: Opening, folder: StoreFolder) -> None:
    """`folder` is an empty draft. If this fails, the caller deletes it."""
    names = Names(opening.base)
    for part in (folder.additions, folder.changes, folder.snapshots):
        part.mkdir()
    try:
        with open_export(file) as stream, filling(folder.database, trusted=False) as database:
            quads = _Quads(stream, folder)
            if ".trig" in map(str.lower, file.suffixes):
                serialize(parse(cast(IO[bytes], quads), RdfFormat.TRIG), database, RdfFormat.N_QUADS)
            else:
                shutil.copyfileobj(quads, database)
            sealed = quads.sealed_count()
        _finish(folder, names, opening, sealed)
    except (SyntaxError, ValueError, KeyError, TypeError) as error:
        # The parser counts lines from the start of its batch.
        cause = re.sub(r"^Parser error (?:at|between) line [^:]*: ", "", str(getattr(error, "msg", error)))
        raise DepositError(f"{file} is not a whole export ({cause}); fetch it again, or export anew") from None


def _finish(folder: StoreFolder, names: Names, opening: Opening, sealed: int) -> None:
    store = Store(str(folder.database))
    try:
        if (held := len(store)) != sealed:
            raise ValueError(f"it has {held:,} quads, and was written with {sealed:,}")
        if (model := model_name(store, names)) and not MODEL_NAME.fullmatch(model):
            raise ValueError(f"{model!r} is not the name of a learned model")
        if (claims := folder.path / CLAIMS).exists():
            restore_claims(folder, store, names, _taken_rows(claims))
        for answers in list(folder.path.glob("enrichment/*.jsonl")):
            restore_cache(answers.with_suffix(".sqlite"), _taken_rows(answers))
        if (origins := folder.path / ORIGIN_ROWS).exists():
            with closing(Ledger(folder.path / ORIGINS)) as owners:
                for key, owner in _taken_rows(origins):
                    owners.put(str(key), str(owner))
        sync_files(folder.path, but=folder.database)
        manifest = Manifest(names.base, opening.version)
        if opening.version:
            changes.begin_anew(folder, store, names, opening.version, opening.documents_version)
            snapshots.publish(folder, store, manifest)
        else:
            folder.write_manifest(manifest)
    finally:
        del store  # a traceback would keep it open


def _taken_rows(file: Path) -> Iterator[Any]:
    with file.open("rb") as lines:
        yield from map(json.loads, lines)
    file.unlink()


class _Quads:
    """Reads an export without its marks, and meanwhile writes the files that those carry."""

    def __init__(self, stream: IO[bytes], folder: StoreFolder) -> None:
        self._stream, self._folder = stream, folder
        self._digest = hashlib.sha256()
        self._seal: dict[str, Any] | None = None
        self._block, self._at = b"", 0

    def read(self, size: int = _BLOCK_BYTES) -> bytes:
        while self._at >= len(self._block):
            block = self._stream.read(_BLOCK_BYTES) + self._stream.readline(_LONGEST_LINE)
            if not block:
                self.sealed_count()  # before the parser complains of half a line
                return b""
            if MARK in block:
                block = b"".join(line for line in block.splitlines(keepends=True) if not self._takes(line))
            self._block, self._at = block, 0
        self._at += size
        return self._block[self._at - size : self._at]

    def sealed_count(self) -> int:
        if self._seal is None:
            raise ValueError("it stops short of its last line")
        if self._seal["sha256"] != self._digest.hexdigest():
            raise ValueError("its lines that begin #sequela have been changed")
        return int(self._seal["quads"])

    def _takes(self, line: bytes) -> bool:
        if not line.startswith(MARK):
            return False
        if self._seal is not None:
            raise ValueError("another export follows it in the file")
        try:
            kind, fields = read_mark(line)
        except ValueError:
            raise ValueError("a line that begins #sequela is damaged or stops short") from None
        if kind == "seal":
            self._seal = fields
        else:
            self._digest.update(line.rstrip())
        if kind == "piece":
            if not _BELONGING.fullmatch(name := fields["file"]):
                raise ValueError(f"{name[:100]!r} is not a file that a store has")
            (path := self._folder.path / name).parent.mkdir(parents=True, exist_ok=True)
            with path.open("ab") as file:
                file.write(base64.b64decode(fields["data"], validate=True))
        return True
