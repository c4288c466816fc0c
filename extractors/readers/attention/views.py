"""Reads page views from files and folders, telling the format by the content."""

import os
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from pathlib import Path

from sequela.extractors.readers.attention.dumps import is_dump_line, read_dumps
from sequela.extractors.readers.attention.replies import read_replies
from sequela.extractors.readers.attention.series import Collector, Series, ViewsError
from sequela.extractors.readers.attention.view_tables import read_view_table
from sequela.extractors.readers.dates import DateOrder
from sequela.extractors.readers.limits import MAX_BINARY
from sequela.extractors.readers.tables import is_table, open_lines

DEFAULT_PROJECT = "en.wikipedia"


def read_views(
    paths: Iterable[str | os.PathLike[str]],
    *,
    project: str = DEFAULT_PROJECT,
    wanted: Collection[str] | None = None,
    date_order: DateOrder | None = None,
) -> dict[str, Series]:
    """`project` and the `wanted` titles choose among the lines of dumps. Other files are read whole."""
    files, collector, dumps = list(dict.fromkeys(_files(paths))), Collector(), []
    for path in files:
        if path.lower().endswith(".bz2") and not is_table(path):  # A dump's bytes need not be text.
            dumps.append(path)
            continue
        with open_lines(path, longest=MAX_BINARY) as lines:  # The API's replies may all be on one line.
            first = next((line for line in lines if line.strip()), "")
            if first.lstrip().startswith(("{", "[")):
                read_replies("".join(chain([first], lines)), path, collector)
            elif is_dump_line(first):
                dumps.append(path)
            else:
                read_view_table(path, collector, date_order)
    read_dumps(dumps, project, wanted, collector)
    if not (views := collector.views()):
        way_out = "check --project and the titles" if dumps else "give files that have counts"
        raise ViewsError(f"there are no views in {', '.join(files[:3]) or 'an empty folder'}; {way_out}")
    return views


def _files(paths: Iterable[str | os.PathLike[str]]) -> Iterator[str]:
    for path in map(Path, paths):
        if path.is_dir():
            yield from (str(file) for file in sorted(path.iterdir()) if file.is_file() and file.name[0] != ".")
        elif path.exists() and not path.is_file():  # it is opened twice
            raise ViewsError(f"{path} is not a plain file; save the views to one")
        else:
            yield str(path)
