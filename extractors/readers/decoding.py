"""From bytes to text, as a stream."""

import codecs
import io
import re
from typing import TYPE_CHECKING, TextIO

from sequela.extractors.readers.cleaning import RecordError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

# What the error handler "surrogateescape" leaves for a byte that it cannot decode.
UNDECODED = re.compile("[\udc80-\udcff]")

# What Windows and Macs save English in. Among all its encodings, chardet takes "£5" for Greek.
_CANDIDATES = ("cp1252", "mac_roman", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# The look of another code page: "Wa³êsa", "Ïðèâåò".
_GARBLED = re.compile("[A-Za-z][¡-¦¨¬¯±³¶¸¹¼-¿ƒ„‚†‡ˆ‰‹›≤≥≠≈∂∑∏∫√∆◊˘-˝][^\\W\\d]|[À-ÿ]{5}")
_BLOCK = 1 << 16


def open_text(binary: io.BufferedReader, encoding: str | None = None) -> TextIO:
    """Line ends become "\\n", and bytes that cannot be decoded are left for `decoding_error` to find."""
    if encoding is None:
        binary = io.BufferedReader(_AsUtf8(binary), _BLOCK)
    is_utf8 = encoding is None or codecs.lookup(encoding).name == "utf-8"
    return io.TextIOWrapper(binary, "utf-8-sig" if is_utf8 else encoding, errors="surrogateescape")


def decode(data: bytes, encoding: str | None = None) -> str:
    return data.decode(encoding or encoding_of(data), "surrogateescape").removeprefix("\ufeff")


def encoding_of(sample: bytes) -> str:
    """UTF-8 with a few bad bytes is still UTF-8, and so is what cannot be told: its bad lines get reported."""
    text = sample.decode(errors="replace")
    outside_ascii = len(text) - len(text.encode("ascii", "ignore"))
    if 2 * text.count("\ufffd") <= outside_ascii and 4 * text.count("\0") <= len(text):
        return "utf-8"
    import chardet

    found = chardet.detect(sample, include_encodings=_CANDIDATES)["encoding"]
    return found if found and not _GARBLED.search(sample.decode(found, "ignore")) else "utf-8"


def decoding_error(text: str, encoding: str | None = None) -> RecordError | None:
    if text.isascii() or not UNDECODED.search(text):
        return None
    name = (encoding or "utf-8").removesuffix("-sig").upper()
    return RecordError(f"the bytes are not {name}; give the file's own with --encoding, such as cp1250 or utf-16")


class _AsUtf8(io.RawIOBase):
    """The encoding is told at the first block that is not plain ASCII, however far into the file that is."""

    def __init__(self, binary: io.BufferedReader) -> None:
        self._binary = binary
        self._is_told = False
        self._decoder: codecs.IncrementalDecoder | None = None
        self._ready = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        while not self._ready:
            block = self._binary.read1(_BLOCK)
            if not self._is_told and (not block.isascii() or b"\0" in block):
                self._is_told = True
                if (encoding := encoding_of(block + self._binary.peek())) != "utf-8":
                    self._decoder = codecs.getincrementaldecoder(encoding)("surrogateescape")
            if self._decoder:
                self._ready = memoryview(self._decoder.decode(block, not block).encode(errors="surrogateescape"))
            else:
                self._ready = memoryview(block)
            if not block:
                break
        into = memoryview(buffer)
        size = min(len(into), len(self._ready))
        into[:size], self._ready = self._ready[:size], self._ready[size:]
        return size
