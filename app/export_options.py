"""Checks an export's options, and makes filters of them."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from sequela.graph.export.selection import Filters
from sequela.graph.export.triples import ExportError
from sequela.graph.outlets import outlets_of
from sequela.queries.periods import read_period

DOMAINS = ("news", "archaeology")


class Options(NamedTuple):
    domain: str | None
    since: str | int | None
    until: str | int | None
    sources: tuple[str, ...]
    min_confidence: float | None
    changed_since: int | Path | None
    profiles: tuple[str, ...]

    def filters(self) -> tuple[Filters, Callable[[], None]]:
        """With a check to call once every document is read, which refuses a source that none had."""
        period = read_period(*("any" if each is None else each for each in (self.since, self.until)))
        sources = _Sources(self.sources)
        filters = Filters(
            self.domain,
            period.holds if period.is_bounded else None,
            sources.has if self.sources else None,
            self.min_confidence or None,
        )
        # A delta may well tell that the last document of a source has gone.
        return filters, sources.check if self.changed_since is None else lambda: None

    def described(self) -> dict[str, object]:
        """For a bag's provenance."""
        return {name: value for name, value in self._asdict().items() if name != "changed_since"}


def read_options(
    format: str,
    domain: str | None,
    since: str | int | None,
    until: str | int | None,
    sources: str | Iterable[str],
    min_confidence: float | None,
    changed_since: int | str | os.PathLike[str] | None,
    profile: str | Iterable[str] | None,
) -> Options:
    profiles = _several(profile or ())
    if domain not in (None, *DOMAINS):
        raise ExportError(f"there is no domain {domain!r}; use {' or '.join(DOMAINS)}")
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise ExportError(f"a confidence cannot be {min_confidence}; give --min-confidence a number from 0 to 1")
    if "crm" in profiles and format in ("csv", "geojson"):
        raise ExportError(f"CIDOC CRM is RDF, and {format} is not; leave out --profile crm, or export turtle")
    if changed_since is None and format == "update":
        raise ExportError("a SPARQL update tells what has changed; give --changed-since a version or an earlier export")
    if changed_since is not None and format != "update":
        raise ExportError(f"{format} cannot tell of removals, so a delta is a SPARQL update; end its name in .ru")
    earlier = changed_since if changed_since is None or isinstance(changed_since, int) else Path(changed_since)
    if isinstance(earlier, Path) and not earlier.is_file():
        raise ExportError(f"there is no file {earlier}; give --changed-since a version, or an earlier export's file")
    return Options(domain, since, until, _several(sources), min_confidence, earlier, profiles)


def _several(names: str | Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(sorted(set(names)))


class _Sources:
    """A source is a collection, an archive (what comes before a collection's colon) or an outlet, in any case."""

    def __init__(self, names: Iterable[str]) -> None:
        self._wanted = {name.casefold(): name for name in names}
        self._met: set[str] = set()

    def has(self, collection: str, fields: str | None) -> bool:
        names = (collection, collection.partition(":")[0], *outlets_of(fields, collection))
        found = self._wanted.keys() & map(str.casefold, names)
        self._met |= found
        return bool(found)

    def check(self) -> None:
        if missing := [name for key, name in self._wanted.items() if key not in self._met]:
            raise ExportError(f"no document has the source {missing[0]!r}; `sequela status` lists the collections")
