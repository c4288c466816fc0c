"""The comment lines that make an export a full one. Being comments, they leave its RDF exactly the store's.

#sequela opening {...}    before the quads
#sequela piece {...}      a part of a file that lies outside the database
#sequela seal {...}       last; with it missing, the export was cut short
"""

import bz2
import codecs
import gzip
import json
import lzma
import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from sequela.ontology.errors import SequelaError

MARK = b"#sequela "
FULL_EXPORT = "export the store as N-Quads or TriG, with no filter, profile, --changed-since or --base"
_DECOMPRESSORS = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_LEADING_LINES, _LEADING_LINE_BYTES = 50, 2**16


class DepositError(SequelaError):
    """A bag cannot be written, or an export cannot be restored."""


class Opening(NamedTuple):
    format: int
    base: str
    version: int
    documents_version: int
    """The last version that changed a document, which tells whether rules and analyses are stale."""


def mark(kind: str, fields: Mapping[str, object]) -> bytes:
    return MARK + f"{kind} {json.dumps(fields)}\n".encode()


def read_mark(line: bytes) -> tuple[str, dict[str, Any]]:
    """Raises ValueError or TypeError if it is damaged."""
    kind, _, fields = line.removeprefix(MARK).decode().partition(" ")
    return kind, dict(json.loads(fields))


@contextmanager
def open_export(path: Path) -> Iterator[IO[bytes]]:
    """Its bytes, decompressed, and without any byte-order mark."""
    with ExitStack() as stack:
        file = stack.enter_context(path.open("rb"))
        opener = next((each for magic, each in _DECOMPRESSORS.items() if file.peek(8).startswith(magic)), None)
        try:
            stream = stack.enter_context(cast(Any, opener)(file)) if opener else file
            if stream.peek(3).startswith(codecs.BOM_UTF8):
                stream.read(3)
            yield stream
        except (EOFError, zlib.error, lzma.LZMAError, OSError) as error:
            if isinstance(error, OSError) and (opener is None or error.errno):  # not a decompressor's
                raise
            raise DepositError(f"{path} is damaged or stops short ({error}); fetch the file again") from None


def is_bag(path: str | os.PathLike[str]) -> bool:
    return Path(path, "bagit.txt").is_file()


def is_deposit(path: str | os.PathLike[str]) -> bool:
    """Whether it is a bag, or begins as a full export does."""
    return is_bag(path) or read_opening(path) is not None


def read_opening(path: str | os.PathLike[str]) -> Opening | None:
    """None unless the file begins as a full export does. A pipe is not read, since that would empty it."""
    line = None
    if Path(path).is_file():
        with suppress(OSError, DepositError), open_export(Path(path)) as stream:
            lines = islice(iter(lambda: stream.readline(_LEADING_LINE_BYTES), b""), _LEADING_LINES)
            line = next((line for line in lines if line.startswith(MARK + b"opening ")), None)
    if line is None:
        return None
    try:
        fields = read_mark(line)[1]
        # A later format may have other fields, and must still be told from damage.
        numbers = (int(fields.get(name, 0)) for name in ("version", "documents_version"))
        return Opening(int(fields["format"]), str(fields.get("base")), *numbers)
    except (ValueError, KeyError, TypeError, OverflowError):
        raise DepositError(f"{path} begins as a full export does, but is damaged; fetch the file again") from None
