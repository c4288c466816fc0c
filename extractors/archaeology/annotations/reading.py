"""Reads and checks all of a user's annotations, before anything is done with them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from sequela.extractors.archaeology.annotations import brat
from sequela.extractors.archaeology.annotations.json_lines import read_json_lines
from sequela.extractors.archaeology.annotations.passages import AnnotationError, Passage, Scheme
from sequela.extractors.tagger.labels import RecordLabels

Declared = str | PathLike[str] | Sequence[str] | None
"""A user's own labels: an annotation.conf, or names in a list or between commas."""

_SUFFIXES = (".ann", ".jsonl", ".ndjson")


class Annotations(NamedTuple):
    passages: list[Passage]
    left_out: Counter[str]
    """How many there were of each kind of thing that the tagger cannot learn from."""


def read_annotations(paths: Iterable[Path], known: RecordLabels, declared: Declared = None) -> Annotations:
    """A label must be declared, or in the annotation.conf of its brat folder, or else one of the `known` ones."""
    given = _scheme(known, declared)
    schemes: dict[Path | None, Scheme] = {None: given}
    found = Annotations([], Counter())
    for path in paths:
        before = len(found.passages)
        for file in _files(path):
            if file.suffix.lower() != ".ann":
                found.passages.extend(read_json_lines(file, given))
                continue
            if not file.read_bytes().strip():  # brat makes one for each text that is still to be annotated.
                found.left_out["texts whose .ann file is empty"] += 1
                continue
            configuration = None if declared else _configuration(file, path)
            if configuration is not None and configuration not in schemes:
                schemes[configuration] = brat.read_scheme(configuration)
            found.passages.append(brat.read_brat(file, schemes[configuration], found.left_out))
        if len(found.passages) == before:
            raise AnnotationError(
                f"{path} holds no annotations; name a .jsonl file, or a folder of brat's .ann and .txt files"
            )
    return found


def _scheme(known: RecordLabels, declared: Declared) -> Scheme:
    if isinstance(declared, PathLike) or (isinstance(declared, str) and declared.endswith(".conf")):
        return brat.read_scheme(_existing(Path(declared)))
    names = declared.split(",") if isinstance(declared, str) else declared or ()
    return Scheme(set(known.entities), set(known.kinds), set(known.slots), {name.strip() for name in names} - {""})


def _existing(path: Path) -> Path:
    if not path.exists():
        raise AnnotationError(f"{path} does not exist; check the path")
    return path


def _files(path: Path) -> Iterator[Path]:
    if not _existing(path).is_dir():
        yield path
        return
    for file in sorted(path.rglob("*")):
        is_hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
        if file.suffix.lower() in _SUFFIXES and file.is_file() and not is_hidden:
            yield file


def _configuration(file: Path, named: Path) -> Path | None:
    """As in brat, the nearest one above the file; but none above the folder that the user named."""
    folders = [file.parent] if file == named else [named / part for part in file.relative_to(named).parents]
    return next((found for folder in folders if (found := folder / brat.CONFIGURATION).is_file()), None)
