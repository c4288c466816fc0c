"""The file formats. Each turns decoded text into raw records with their line numbers."""

import gzip
import json
import re
import zlib
from collections.abc import Callable, Iterator
from typing import NamedTuple, TextIO

from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.readers.fields import MAX_CHARACTERS

MAX_LINE = 8 * MAX_CHARACTERS
"""Room for the longest document with every character escaped, and its other fields."""

GZIP_MAGIC = b"\x1f\x8b"

# What the error handler "surrogateescape" leaves for a byte that it cannot decode.
_UNDECODED = re.compile("[\udc80-\udcff]")
_DECODER = json.JSONDecoder(strict=False)


class Raw(NamedTuple):
    line: int
    value: object
    """The record, or the RecordError that took its place."""
    default_id: str | None = None


def json_lines(stream: TextIO, name: str) -> Iterator[Raw]:
    """A record to a line. Blank lines are passed over."""
    started = False
    for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE), ""), 1):
        if len(line) == MAX_LINE and not line.endswith("\n"):
            while (rest := stream.readline(MAX_LINE)) and not rest.endswith("\n"):
                pass
            yield Raw(number, RecordError(f"the line is past the limit of {MAX_LINE:,} characters; split the record"))
        elif not started and (line.strip() == "{" or line.lstrip().startswith(("[\n", "[{"))):
            yield Raw(number, RecordError("this is JSON, not JSON Lines; write one object to a line, as `jq -c` does"))
            return
        elif not line.isspace():
            started = True
            # Joining files with `cat` leaves byte-order marks at the start of later lines.
            yield Raw(number, decoding_error(line, stream) or _parse(line.removeprefix("\ufeff")))


def plain_text(stream: TextIO, name: str) -> Iterator[Raw]:
    """One undated document, whose id is the file's name."""
    text = stream.read(MAX_CHARACTERS + 1)
    if undecoded := _UNDECODED.search(text):
        yield Raw(text.count("\n", 0, undecoded.start()) + 1, decoding_error(text, stream))
    elif text.strip():
        # What is too long stays so, to be rejected rather than cut short.
        yield Raw(1, {"text": text if len(text) > MAX_CHARACTERS else text.rstrip()}, name or None)


Format = Callable[[TextIO, str], Iterator[Raw]]
BY_SUFFIX: dict[str, Format] = {".jsonl": json_lines, ".ndjson": json_lines, ".json": json_lines, ".txt": plain_text}


def decoding_error(text: str, stream: TextIO) -> RecordError | None:
    if text.isascii() or not _UNDECODED.search(text):
        return None
    encoding = stream.encoding.removesuffix("-sig").upper()
    return RecordError(f"the bytes are not {encoding}; give the file's own with --encoding, such as cp1252 or utf-16")


def describe_failure(error: Exception) -> str:
    if isinstance(error, EOFError):
        return "the gzip data stops short, so the rest is missing; fetch the file again"
    if isinstance(error, zlib.error | gzip.BadGzipFile):
        return f"the gzip data is damaged ({error}); fetch the file again"
    if isinstance(error, UnicodeError):
        return f"the bytes cannot be decoded ({error}); give the file's own encoding with --encoding"
    if isinstance(error, FileNotFoundError):
        return "no such file or folder; check the path"
    if isinstance(error, OSError):
        return f"it cannot be read ({error.strerror or error}); check the path and its permissions"
    return str(error)


def _parse(line: str) -> object:
    # Not orjson, which refuses a whole record for one lone surrogate, raw tab or NaN.
    try:
        return _DECODER.decode(line.rstrip("\n"))
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at').lower()} at column {error.colno}"
    except (ValueError, RecursionError):
        cause = "a number is too long or the nesting too deep"
    return RecordError(f"the line is not valid JSON ({cause}); put one whole object on each line")
