"""The formats and compressions, and the file names that stand for them."""

import bz2
import gzip
import lzma
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import PurePath
from typing import IO, Any, NamedTuple

from sequela.graph.export.triples import ExportError


class Format(NamedTuple):
    suffixes: tuple[str, ...]
    """The usual one first."""
    media_type: str


FORMATS = {
    "nquads": Format((".nq", ".nquads"), "application/n-quads"),
    "trig": Format((".trig",), "application/trig"),
    "ntriples": Format((".nt",), "application/n-triples"),
    "turtle": Format((".ttl",), "text/turtle"),
    "rdfxml": Format((".rdf", ".xml", ".owl"), "application/rdf+xml"),
    "jsonld": Format((".jsonld", ".json"), "application/ld+json"),
    "csv": Format((".csv",), "text/csv"),
    "geojson": Format((".geojson",), "application/geo+json"),
    "update": Format((".ru",), "application/sparql-update"),
}
COMPRESSIONS = {"none": "", "gzip": ".gz", "bzip2": ".bz2", "xz": ".xz"}

_NOT_WRITTEN = (".zip", ".zst", ".7z", ".tar", ".tgz", ".xlsx", ".tsv", ".jsonl", ".parquet", ".hdt")
_COMPRESSORS: Mapping[str, Callable[[IO[bytes]], AbstractContextManager[Any]]] = {
    "none": nullcontext,
    # With no name or time in the header, the same store gives the same bytes.
    "gzip": lambda stream: gzip.GzipFile("", "wb", compresslevel=3, fileobj=stream, mtime=0),
    "bzip2": partial(bz2.BZ2File, mode="wb"),
    "xz": partial(lzma.LZMAFile, mode="wb", preset=2),
}


def choose(name: str, format: str | None, compression: str | None, default: str = "nquads") -> tuple[str, str]:
    """The format and the compression. What is not given follows the file's name, which is empty for a stream."""
    for what, value, known in (("format", format, FORMATS), ("compression", compression, COMPRESSIONS)):
        if value is not None and value not in known:
            raise ExportError(f"there is no {what} {value!r}; use one of {', '.join(known)}")
    path = PurePath(name.lower())
    packed = next(each for each, suffix in reversed(COMPRESSIONS.items()) if suffix in (path.suffix, ""))
    suffix = PurePath(path.stem if packed != "none" else path).suffix
    if format is None and suffix in _NOT_WRITTEN:
        usual = ", ".join(each.suffixes[0] for each in FORMATS.values())
        raise ExportError(f"export writes no {suffix} files; end the name in {usual}, and then .gz, .bz2 or .xz")
    named = next((each for each, found in FORMATS.items() if suffix in found.suffixes), default)
    return format or named, compression or packed


@contextmanager
def compressing(stream: IO[bytes], compression: str) -> Iterator[IO[bytes]]:
    with _COMPRESSORS[compression](stream) as compressed:
        yield compressed
