"""What every format's reader takes and yields, and the two plainest formats."""

import io
import json
from collections.abc import Iterator
from typing import NamedTuple, TextIO

from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.readers.decoding import UNDECODED, decoding_error, open_text
from sequela.extractors.readers.field_map import FieldMap
from sequela.extractors.readers.limits import MAX_CHARACTERS, MAX_LINE

DECODER = json.JSONDecoder(strict=False)
"""Not orjson, which refuses a whole record for one lone surrogate, raw tab or NaN."""


class File(NamedTuple):
    """An open file, already decompressed."""

    stream: io.BufferedReader
    name: str
    """Empty for a pipe."""
    encoding: str | None
    field_map: FieldMap
    is_found: bool
    """It lay in a folder or an archive, and the user did not name it."""

    def text(self) -> TextIO:
        return open_text(self.stream, self.encoding)


class Raw(NamedTuple):
    line: int | None
    """Or the number of the row, entry or message. None stands for the whole file."""
    value: object
    """The record, or the RecordError that took its place."""
    default_id: str | None = None


class Part(NamedTuple):
    """Begins the records of one sheet."""

    name: str


class NotDocuments(RecordError):
    """The file holds something else, such as figures or settings. In a folder it is passed over."""


def json_lines(stream: TextIO, name: str = "") -> Iterator[Raw]:
    """A record to a line. Blank lines are passed over."""
    started, encoding = False, stream.encoding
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
            yield Raw(number, decoding_error(line, encoding) or _parse(line.removeprefix("\ufeff")))


def plain_text(file: File) -> Iterator[Raw]:
    """One undated document, whose id is the file's name."""
    stream = file.text()
    text = stream.read(MAX_CHARACTERS + 1)
    if undecoded := UNDECODED.search(text):
        yield Raw(text.count("\n", 0, undecoded.start()) + 1, decoding_error(text, stream.encoding))
    elif text.strip():
        # What is too long stays so, to be rejected rather than cut short.
        yield Raw(1, {"text": text if len(text) > MAX_CHARACTERS else text.rstrip()}, file.name or None)


def filled(**fields: object) -> dict[str, object]:
    """A record of the fields that have a value."""
    return {name: value for name, value in fields.items() if value}


def _parse(line: str) -> object:
    try:
        return DECODER.decode(line.rstrip("\n"))
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at').lower()} at column {error.colno}"
    except (ValueError, RecursionError):
        cause = "a number is too long or the nesting too deep"
    return RecordError(f"the line is not valid JSON ({cause}); put one whole object on each line")
