"""Goes through files, folders and archives, and gives the raw records of each file or sheet."""

import io
import os
import posixpath
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

from sequela.extractors.readers.cleaning import RecordError, clean_text
from sequela.extractors.readers.field_map import FieldMap
from sequela.extractors.readers.file_types import choice
from sequela.extractors.readers.formats import File, NotDocuments, Part, Raw
from sequela.extractors.readers.unpacking import FAILURES, Unpacker, describe_failure, plain_name

# Hidden files, Office's locks, and what macOS adds to a zip.
_HIDDEN = (".", "~$", "__MACOSX")
_ABOUT_THE_FOLDER = ("readme.md", "license.md", "licence.md")
_PAGE_PARTS = "_files"


class Batch(NamedTuple):
    source: str
    """For messages."""
    origin: str
    """The whole path, which goes on into archives and workbooks. Empty if there is no file."""
    raws: Iterator[Raw]
    """To be gone through before the next batch is asked for. A failure to read is the last of them."""


class _Place(NamedTuple):
    source: str
    origin: str
    is_found: bool = False
    layers: int = 0


class Walk:
    def __init__(self, format: str | None, encoding: str | None) -> None:
        self._format = format
        self._encoding = encoding
        self.ignored_files = 0

    def batches(self, source: str | os.PathLike[str], field_map: FieldMap) -> Iterator[Batch]:
        if source == "-":
            unpacker = Unpacker()
            return self._read(lambda: unpacker.open(sys.stdin.buffer), _Place("<stdin>", ""), unpacker, field_map)
        path = Path(source)
        return self._folder(path, field_map) if os.path.isdir(path) else self._file(path, field_map, is_found=False)

    def _folder(self, folder: Path, field_map: FieldMap) -> Iterator[Batch]:
        unreadable: list[OSError] = []
        found = False
        for parent, folders, names in os.walk(folder, onerror=unreadable.append):
            # A browser saves a page's frames and advertisements in a folder beside it.
            parts = {os.path.splitext(name)[0] + _PAGE_PARTS for name in names if choice.by_name(name) == "html"}
            folders[:] = sorted(name for name in folders if not name.startswith(_HIDDEN) and name not in parts)
            for name in sorted(names):
                if self._is_wanted(name):
                    for batch in self._file(Path(parent, name), field_map, is_found=True):
                        found = True
                        yield batch
        yield from (_failure(clean_text(error.filename), error) for error in unreadable)
        if not found and not unreadable:
            yield _failure(clean_text(str(folder)), _nothing_in("folder"))

    def _is_wanted(self, name: str) -> bool:
        if name.startswith(_HIDDEN):
            return False
        is_wanted = bool(self._format or choice.by_name(name)) and name.lower() not in _ABOUT_THE_FOLDER
        self.ignored_files += not is_wanted
        return is_wanted

    def _file(self, path: Path, field_map: FieldMap, *, is_found: bool) -> Iterator[Batch]:
        # A pipe's name, such as /dev/fd/63, says nothing of what is in it.
        origin = clean_text(os.path.abspath(path)) if os.path.isfile(path) else ""
        place, unpacker = _Place(clean_text(str(path)), origin, is_found), Unpacker()
        with ExitStack() as stack:
            yield from self._read(
                lambda: unpacker.open(stack.enter_context(path.open("rb"))), place, unpacker, field_map
            )

    def _read(
        self, opener: Callable[[], io.BufferedReader], place: _Place, unpacker: Unpacker, field_map: FieldMap
    ) -> Iterator[Batch]:
        try:
            stream, layers = unpacker.decompress(opener(), place.layers)
            file = File(stream, plain_name(os.path.basename(place.origin)), self._encoding, field_map, place.is_found)
            format = choice.choose(file, self._format)
            if format == choice.ARCHIVE:
                yield from self._archive(file, place._replace(layers=layers), unpacker)
                return
            items = choice.reader_of(format)(file)
            if (first := next(items, None)) is None:
                raise RecordError("there is no text in it; leave it out")
        except FAILURES as error:
            if place.is_found and isinstance(error, NotDocuments):
                self.ignored_files += 1
            else:
                yield _failure(place.source, error)
            return
        for sheet, raws in groupby(_by_sheet(chain([first], items)), lambda pair: pair[0]):
            origin = place.origin or ("/stdin" if sheet else "")
            yield Batch(place.source + sheet, origin + sheet, (raw for _, raw in raws))

    def _archive(self, file: File, place: _Place, unpacker: Unpacker) -> Iterator[Batch]:
        found = False
        for path, opener in unpacker.members(file.stream):
            *folders, name = posixpath.normpath(f"/{clean_text(path)}").lstrip("/").split("/")
            if any(each.startswith(_HIDDEN) for each in folders) or not self._is_wanted(name):
                continue
            if any(each.endswith(_PAGE_PARTS) for each in folders) and choice.by_name(name) == "html":
                self.ignored_files += 1
                continue
            inside = "/".join(["", *folders, name])
            member = _Place(place.source + inside, (place.origin or "/stdin") + inside, True, place.layers + 1)
            for batch in self._read(opener, member, unpacker, file.field_map):
                found = True
                yield batch
        if not found:
            raise _nothing_in("archive")


def _by_sheet(items: Iterator[Raw | Part]) -> Iterator[tuple[str, Raw]]:
    sheet, line = "", None
    try:
        for item in items:
            if isinstance(item, Part):
                sheet, line = f"/{clean_text(item.name)}", None
            else:
                line = item.line
                yield sheet, item
    except FAILURES as error:
        yield sheet, Raw(line and line + 1, RecordError(describe_failure(error)))


def _failure(source: str, error: BaseException) -> Batch:
    return Batch(source, "", iter([Raw(None, RecordError(describe_failure(error)))]))


def _nothing_in(what: str) -> NotDocuments:
    return NotDocuments(f"the {what} has no documents that can be read; name one of its files to see why")
