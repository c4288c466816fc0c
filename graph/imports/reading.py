"""Reads a user's RDF file. Nothing is fetched: not JSON-LD contexts, XML entities or owl:imports."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, cast
from xml.parsers import expat

from pyoxigraph import Quad, RdfFormat, parse

from sequela.graph.deposit.marks import is_deposit
from sequela.graph.imports.triples import is_rdf_1_2, poses_as_document
from sequela.graph.names import Names
from sequela.ontology.errors import SequelaError

STANDARD_INPUT = "-"

_SUFFIXES = {
    ".ttl": RdfFormat.TURTLE,
    ".n3": RdfFormat.TURTLE,
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".trig": RdfFormat.TRIG,
    ".jsonld": RdfFormat.JSON_LD,
    ".json": RdfFormat.JSON_LD,
}
_XML_START = re.compile(rb"\s*<(?:[?!]|[\w:.-]+\s)")
_JSON_START = re.compile(rb'\s*(?:\[\s*)?\{\s*"')
_XML_ENCODING = re.compile(r"""\A(<\?xml[^>]*?)\s+encoding\s*=\s*["']([\w-]+)["']""")
_POSITION = re.compile(r"^Parser error (?:at|between) line [^:]*: ")


class RdfError(SequelaError):
    """A file of RDF cannot be imported."""


def default_name(file: str) -> str:
    if file == STANDARD_INPUT:
        raise RdfError("RDF from standard input has no name; give --name")
    return _unzipped(file).stem


def read_rdf(file: str, base: str, names: Names) -> Iterator[Quad]:
    """The file's quads, with relative IRIs resolved against `base`."""
    shown = "standard input" if file == STANDARD_INPUT else file
    if is_deposit(file):
        raise RdfError(f"{file} is a store's export; restore it into a new store, by `import` alone or `Store.restore`")
    try:
        with ExitStack() as stack:
            binary = sys.stdin.buffer if file == STANDARD_INPUT else stack.enter_context(open(file, "rb"))
            stream = cast(io.BufferedReader, binary)
            if stream.peek(4).startswith(b"PK\x03\x04"):
                raise RdfError(f"{shown} is a zip file; unpack it, and give the bag's folder or the files of RDF")
            if stream.peek(2).startswith(b"\x1f\x8b"):
                stream = cast(io.BufferedReader, stack.enter_context(gzip.GzipFile(fileobj=stream)))
            yield from _parse(_Lines(stream, _unzipped(file).suffix.lower()), shown, base, names)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise RdfError(f"{shown}: the gzip data is damaged or stops short ({error}); fetch the file again") from None
    except OSError as error:
        raise RdfError(f"{shown}: {error.strerror or error}; give a file of RDF that you can read") from None
    except LookupError as error:
        raise RdfError(f"{shown}:1: {error}; save the file as UTF-8") from None


def _unzipped(file: str) -> Path:
    path = Path(file)
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def _parse(lines: "_Lines", shown: str, base: str, names: Names) -> Iterator[Quad]:
    def fault(cause: str, line: int | None = None) -> RdfError:
        # The parser of JSON-LD reads far ahead of what it yields.
        line = line or (None if lines.format == RdfFormat.JSON_LD else lines.number)
        return RdfError(f"{shown}:{line}: {cause}" if line else f"{shown}: {cause}")

    empty = True
    mend = f"it was read as {lines.format.name}; mend it, or give it the suffix of its format"
    try:
        for quad in parse(cast(IO[bytes], lines), lines.format, base_iri=base):
            if is_rdf_1_2(quad.object):
                raise fault("triple terms and base directions are RDF 1.2, which is not read; write them in RDF 1.1")
            if poses_as_document(quad, names):
                raise fault(
                    "this describes a stored document, and cannot be imported as other RDF; to restore a store, "
                    "give a full export in N-Quads or TriG by its file's name, and otherwise ingest the documents"
                )
            empty = False
            yield quad
    except SyntaxError as error:
        if "remote context" in error.msg:
            raise fault("its @context is an address, and nothing is fetched; put the context in the file") from None
        raise fault(f"{_POSITION.sub('', error.msg)}; {mend}", error.lineno) from None
    except expat.ExpatError as error:
        raise fault(f"{expat.ErrorString(error.code)}; {mend}", error.lineno) from None
    except UnicodeError:
        raise fault("this is not valid text in its encoding; save the file as UTF-8", lines.number) from None
    if empty:
        raise RdfError(f"{shown}: there are no triples in it, read as {lines.format.name}; check that it is RDF")


class _Lines:
    """Hands the parser UTF-8 a line at a time, which tells where it is when it does not say."""

    def __init__(self, stream: io.BufferedReader, suffix: str) -> None:
        start = stream.peek(4096)
        encoding = "utf-16" if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
        if (declared := _XML_ENCODING.match(start.decode("latin-1"))) and "16" not in declared[2]:
            encoding = declared[2]
        self.format = _SUFFIXES.get(suffix) or _format_of(start.decode(encoding, "ignore").encode())
        self.number = 0
        self._text = io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline="")
        self._line = io.BytesIO()
        # Oxigraph takes XML that stops short for whole.
        self._xml = expat.ParserCreate() if self.format == RdfFormat.RDF_XML else None

    def read(self, size: int) -> bytes:
        if data := self._line.read(size):
            return data
        line = self._text.readline()
        self.number += bool(line)
        data = (_XML_ENCODING.sub(r"\1", line) if self.number == 1 else line).encode()
        if self._xml:
            self._xml.Parse(data, not data)
            self._xml = self._xml if data else None
        self._line = io.BytesIO(data)
        return self._line.read(size)


def _format_of(start: bytes) -> RdfFormat:
    """For suffixes such as .owl, which is used for several. TriG takes in Turtle and N-Triples."""
    if _XML_START.match(start):
        return RdfFormat.RDF_XML
    return RdfFormat.JSON_LD if _JSON_START.match(start) else RdfFormat.TRIG
