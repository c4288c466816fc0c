"""Which past events a new one brings back, by page views or by the archive's own references."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from sequela.extraction import StorePath
from sequela.extractors.readers.attention.cells import read_day
from sequela.extractors.readers.attention.views import DEFAULT_PROJECT
from sequela.extractors.readers.dates import DateOrder
from sequela.graph.analyses import keep_analyses, list_analyses
from sequela.graph.folder import DEFAULT_STORE, StoreFolder
from sequela.graph.remembering import plots, triples
from sequela.graph.remembering.records import Memory
from sequela.graph.remembering.result import Remembering
from sequela.graph.remembering.scores import WEIGHTS, RememberError, Settings
from sequela.graph.snapshots import Snapshot
from sequela.queries.index import Index
from sequela.queries.remembering import years
from sequela.queries.remembering.incidents import Archive
from sequela.remembering_events import Selection
from sequela.remembering_study import Sources, Study


def remember(
    event: str | None = None,
    *,
    views: StorePath | Iterable[StorePath] = (),
    events: StorePath | None = None,
    store: StorePath | None = None,
    date: object = None,
    category: str | None = None,
    place: str | None = None,
    top: int | None = 10,
    weights: Sequence[float] = WEIGHTS,
    window: int = 7,
    min_views: float = 10,
    half_life: float = 5,
    impact: str | Iterable[str] = (),
    date_order: DateOrder | None = None,
    project: str = DEFAULT_PROJECT,
    fetch: bool = False,
    contact: str | None = None,
    api: str | None = None,
    cache: StorePath | None = None,
    save: bool = True,
    on_progress: Callable[[str], object] | None = None,
) -> Remembering:
    """Score the past events of `event`'s category, or with no event those of every event.

    `event` is an article's title, an incident's IRI, or words such as "2014 Napa earthquake". With neither `views`
    nor `fetch`, attention is how often the store's documents refer to an incident. `fetch` sends the titles to
    Wikimedia. The memories are kept in `store`, which is made if need be; with None, in the default one if it exists.
    A `top` of 0 scores nothing, which is enough for the spread of the events.
    """
    if top is not None and top < 0:
        raise RememberError(f"top cannot be {top}; give 0 or more, or None for all")
    if date is not None and event is None:
        raise RememberError("a date is the onset of one event; name the event too")
    paths = [os.fspath(path) for path in ([views] if isinstance(views, str | os.PathLike) else views)]
    measures = [impact] if isinstance(impact, str) else list(impact)
    table, folder = os.fspath(events) if events else None, StoreFolder(DEFAULT_STORE if store is None else store)
    sources = Sources(paths, table, measures, date_order, project, fetch, contact, api, Path(cache) if cache else None)
    settings = Settings(tuple(weights), window, min_views if sources.has_views else 0, half_life)
    onset = None if date is None else read_day(str(date), date_order)
    if store is not None and save and not folder.exists():
        folder.check_can_create()
    snapshot = Snapshot(folder) if folder.exists() or not (sources.has_views or table) else None
    selection = Selection(Archive(Index(snapshot)) if snapshot else None, category, place)
    found = Study(selection, sources, settings, on_progress or len).run(event, onset, top)
    if save and (snapshot or store is not None) and found.new_events:
        asked = {"category": category, "place": place, "top": top, "all_events": event is None}
        read = {"views": [Path(path).name for path in paths], "events": table and Path(table).name, "fetched": fetch}
        version = snapshot.manifest.version if snapshot and selection.reads_store else None
        found.graphs = _keep(found, folder, snapshot, asdict(settings) | asked | read, version)
    return found


def _keep(
    found: Remembering, folder: StoreFolder, snapshot: Snapshot | None, parameters: dict[str, Any], version: int | None
) -> list[str]:
    """A run over all events makes no graph for one that revived nothing, unless it has an earlier one to replace."""
    names = snapshot.names if snapshot else None
    memories: dict[str, list[Memory]] = defaultdict(list)
    for memory in found.memories:
        memories[triples.run_name(memory.event, names)].append(memory)
    earlier = {each.name for each in list_analyses(snapshot) if each.kind == triples.KIND} if snapshot else set()
    scored = dict.fromkeys(triples.run_name(event, names) for event in found.new_events)
    kept = [name for name in scored if found.event or name in memories or name in earlier]
    return keep_analyses(folder, (triples.run_of(name, memories[name], parameters, version) for name in kept))


class RecalledYears(NamedTuple):
    years: list[years.Year]
    """The most referred to first."""
    undated: int
    """Documents that date an event but have no date themselves, and so were left out."""

    def rows(self) -> Iterator[dict[str, Any]]:
        return (year._asdict() for year in self.years)

    def plot(self, path: StorePath) -> None:
        if not self.years:
            raise RememberError("there is nothing to draw, since no document refers to a past year; leave out --plot")
        plots.draw_years(path, {each.year: (each.documents, each.prominence) for each in self.years})


def recalled_years(
    store: StorePath = DEFAULT_STORE, *, category: str | None = None, place: str | None = None
) -> RecalledYears:
    """Which past years a store's documents date events in, of any type and place or of one."""
    archive = Archive(Index(Snapshot(StoreFolder(store))))
    selection = Selection(archive, category, place)
    return RecalledYears(years.recalled_years(archive, selection.type(), selection.place), len(archive.undated))
