"""Wikimedia's dumps: the daily `pageview_complete` files, and the hourly `pageviews` files."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from pathlib import Path

from sequela.extractors.readers.attention.cells import article_title, iso_day, read_day
from sequela.extractors.readers.attention.series import Collector, ViewsError
from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.readers.unpacking import FAILURES, Unpacker, describe_failure

_NAME = re.compile(r"(?<!\d)(\d{8})(?:-(?:(\d\d)0000|(user|automated|spider)))?(?!\d)", re.ASCII)
# After the title: the page's id if it has one, the access, the total and the hours. In hourly files, the total and 0.
_LINE = re.compile(rb"[\w.-]+ (\S+) (?:(?:\S+ )?(?:desktop|mobile-web|mobile-app) (\d+)(?: \S*)?|(\d+) 0)\s*")
_LONGEST_LINE = 1 << 16
_MOST_UNLISTED = 100_000
_HOURS = 24


def is_dump_line(line: str) -> bool:
    return _LINE.fullmatch(line.encode()) is not None


def read_dumps(paths: Iterable[str], project: str, wanted: Collection[str] | None, into: Collector) -> None:
    """The files of one day are added up. An article that they lack had no views that day."""
    files: dict[int, dict[tuple[str | None, str | None], str]] = defaultdict(dict)
    for path in paths:
        day, hour, agent = _stamp(path)
        if files[day].setdefault((hour, agent), path) != path:
            raise ViewsError(f"{path} and {files[day][hour, agent]} are dumps of the same time; give only one")
    titles = None if wanted is None else {title.encode() for title in wanted}
    totals: dict[bytes, Counter[int]] = defaultdict(Counter)
    for day, parts in files.items():
        hours = sum(hour is not None for hour, _ in parts)
        if hours and not hours == len(parts) == _HOURS:
            raise ViewsError(
                f"{iso_day(day)} has {hours} hourly dumps among {len(parts)}; give all {_HOURS}, or only the daily one"
            )
        for path in parts.values():
            for title, count in _counts(path, project, titles):
                totals[title][day] += count
                if titles is None and len(totals) > _MOST_UNLISTED:
                    raise ViewsError(f"{path} holds over {_MOST_UNLISTED:,} articles; name those wanted with --events")
    merged: dict[str, Counter[int]] = defaultdict(Counter)
    for title, counts in totals.items():
        merged[article_title(title.decode(errors="replace"))].update(counts)
    for article, counts in merged.items():
        into.add("the dumps", article, list(files), [counts[day] for day in files])


def _stamp(path: str) -> tuple[int, str | None, str | None]:
    named = _NAME.search(Path(path).name)
    try:
        return read_day(named[1] if named else ""), named and named[2], named and named[3]
    except RecordError:
        raise ViewsError(f"{path}: only a dump's name tells its day; name it like pageviews-20181130-user") from None


def _counts(path: str, project: str, titles: set[bytes] | None) -> Iterator[tuple[bytes, int]]:
    """Titles may hold line breaks and bytes that are no text, so lines of another shape are passed over."""
    language, _, family = project.partition(".")
    codes = [project, language, f"{language}.m"] if family == "wikipedia" else [project]
    starts = tuple(f"{code} ".encode() for code in codes)
    try:
        with open(path, "rb") as file:
            unpacker = Unpacker()
            for line in iter(partial(unpacker.decompress(unpacker.open(file))[0].readline, _LONGEST_LINE), b""):
                if not line.startswith(starts) or (titles is not None and line.split(b" ", 2)[1] not in titles):
                    continue
                if found := _LINE.fullmatch(line):
                    yield found[1], int(found[2] or found[3])
    except FAILURES as error:
        raise ViewsError(f"{path}: {describe_failure(error)}") from None
