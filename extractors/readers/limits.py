"""What the readers refuse. Each limit is well above real use, and docs/input.md lists them."""

from typing import BinaryIO

from sequela.extractors.readers.cleaning import RecordError

MEGABYTE = 1 << 20

MAX_CHARACTERS = 1_000_000
"""The most that one document's title and text may hold: about 170,000 words."""

MAX_LINE = 8 * MAX_CHARACTERS
"""Of a line, a row or a JSON record: room for the longest document with every character escaped, and its fields."""

MAX_MARKUP = 64 * MEGABYTE
"""Of a page, a feed or a message, which are parsed whole."""

MAX_TAGS = 500_000
MAX_DEPTH = 250
"""Of the elements of a page or feed. libxml2 drops what lies deeper than 256."""

MAX_BINARY = 256 * MEGABYTE
"""Of a PDF, a Word file or a workbook."""

MAX_MEMORY = 2048 * MEGABYTE
MAX_SECONDS = 120
"""What parsing one of those may take."""

MAX_EXPANSION = 250
FREE_EXPANSION = 32 * MEGABYTE
"""Past this, a file may unpack to `MAX_EXPANSION` times its size. Text gives 3 to 20 times."""

LINE_COST = 16
"""Each line counts as this many bytes more, or millions of empty ones would take a minute to refuse."""

MAX_LAYERS = 5
"""Of archives and compression inside one another."""


def read_whole(stream: BinaryIO, most: int, what: str) -> bytes:
    """`what` begins the message: "the page"."""
    data = bytearray()
    while block := stream.read(MEGABYTE):  # One read of `most` bytes would set them all aside first.
        data += block
        if len(data) > most:
            raise RecordError(f"{what} is past the limit of {most // MEGABYTE} MB; split it")
    return bytes(data)


def check_expansion(packed: int, unpacked: int) -> None:
    if unpacked > max(FREE_EXPANSION, MAX_EXPANSION * packed):
        raise RecordError(
            f"it unpacks to more than the limit of {MAX_EXPANSION} times its size; if you trust it, unpack it first"
        )
