"""Puts events and their attention together, finds each new event's onset, and has every category scored."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sequela import __version__
from sequela.extractors.readers.attention.cells import article_title, day_span, iso_day
from sequela.extractors.readers.attention.events import Happening, read_events, titled
from sequela.extractors.readers.attention.series import Series
from sequela.extractors.readers.attention.views import read_views
from sequela.extractors.readers.dates import DateOrder
from sequela.graph.remembering.attention import Mentioned, Viewed, first_peak, first_viewed
from sequela.graph.remembering.ranking import Category
from sequela.graph.remembering.records import Notice
from sequela.graph.remembering.result import Remembering
from sequela.graph.remembering.scores import RememberError, Settings
from sequela.graph.remembering.triggers import Meanings
from sequela.queries.lookup import did_you_mean
from sequela.queries.remembering.incidents import Archive
from sequela.remembering_events import Days, Selection

_DAYS_TO_PEAK = 7

Members = dict[str, list[Happening]]


class Sources(NamedTuple):
    views: Sequence[str]
    events: str | None
    impact: Sequence[str]
    date_order: DateOrder | None
    project: str
    fetch: bool
    contact: str | None
    api: str | None
    cache: Path | None

    @property
    def has_views(self) -> bool:
        return bool(self.views or self.fetch)


class Study:
    def __init__(
        self, selection: Selection, sources: Sources, settings: Settings, tell: Callable[[str], object]
    ) -> None:
        self._selection, self._sources, self._settings, self._tell = selection, sources, settings, tell
        self._meanings, self._scores = Meanings(), True

    def run(self, event: str | None, onset: int | None, top: int | None, *, narrow: bool = True) -> Remembering:
        """With a `top` of 0 the events are only listed.

        In an archive, one event can bring back only what is referred to around its onset. So with `narrow`, the rest
        of its category is read only if a report needs it.
        """
        whole = None
        archive, sources = self._selection.archive, self._sources
        self._scores = top != 0
        if archive and not (sources.has_views or sources.events):
            if narrow and event is not None and self._scores:
                silent = Study(self._selection, sources, self._settings, len)
                whole = partial(silent.run, event, onset, top, narrow=False)
            new, members, categories = self._by_archive(archive, event, onset, narrow=whole is not None)
        elif self._scores and not sources.has_views:
            raise RememberError("a table of events has no attention to score; give --views or --fetch too")
        else:
            archive, (new, members, categories) = None, self._by_views(event, onset)
        if new and self._scores and not any(category.scored for category in categories):
            reason = next(iter(categories[0].left_out)).partition(" for ")[2]
            raise RememberError(
                f"{new.name} has {reason}, {new.date}; check the date, and the days that the data cover"
            )
        sentence = archive.sentence if archive else None
        return Remembering(new, members, categories, self._selection.notices, top, sentence, whole)

    def _by_archive(
        self, archive: Archive, event: str | None, onset: int | None, *, narrow: bool
    ) -> tuple[Happening | None, Members, list[Category]]:
        def span_of(new: Happening) -> Days | None:
            day = onset if onset is not None else _day(new)
            return self._settings.span(day) if narrow and day is not None else None

        self._tell("reading the incidents")
        events, new = self._selection.from_archive(archive, event, onset, span_of)
        if new:
            events, new = _with_onset(events, new, onset if onset is not None else _day(new))
        if archive.undated:
            self._selection.notices.append(Notice("documents left out for having no day", len(archive.undated)))
        if not (span := archive.span()):
            raise RememberError("no document in the store has a day; ingest dated news, or give --views")
        members, categories = self._selection.members(events, new), []
        for name, listed in members.items() if self._scores else ():
            self._tell(f"scoring {name}")
            references = [archive.references[str(each.incident)] for each in listed]
            days = _onsets(listed, new)
            # What the archive only mentions, or tells of long after, can only be a past event.
            prompt = {at: day for at, day in days.items() if any(0 <= each.day - day <= 1 for each in references[at])}
            onsets = (
                days if new else {at: day for at, day in prompt.items() if archive.is_news(str(listed[at].incident))}
            )
            attention = Mentioned(references, span)
            categories.append(Category(name, listed, onsets, attention, self._settings, self._meanings, references))
        return new, members, categories

    def _by_views(self, event: str | None, onset: int | None) -> tuple[Happening | None, Members, list[Category]]:
        selection, sources = self._selection, self._sources
        events = self._listed(event)
        if sources.fetch and not events:
            raise RememberError(
                "--fetch needs to know the articles; give --events, or tie the store's incidents to them"
            )
        self._tell("reading the views")
        views = self._read(events, event)
        start = min((series.first for series in views.values()), default=0)
        if not events:
            events = [_from_series(title, series, start) for title, series in views.items()]
        elif unlisted := views.keys() - {each.article for each in events} - {event and article_title(event)}:
            selection.notices.append(Notice("articles that have views but are not among the events", len(unlisted)))
        new = None
        if event is not None:
            new = selection.find(event, events) or self._unlisted(event, events, views)
            if onset is None and (onset := _day(new)) is None and (own := views.get(str(new.article))):
                onset = first_peak(own, is_new=own.first > start)
            events, new = _with_onset(events, new, onset)
        members = selection.members(events, new)
        if not self._scores:
            return new, members, []
        if sources.fetch:
            views |= self._fetch(members, new, views)
        if new and new.article not in views:
            near = did_you_mean(get_close_matches(str(new.article), views, n=2))
            raise RememberError(f"there are no views of {new.article}; {near}check the title and the date")
        everyone = [each for listed in members.values() for each in listed if onset is None or _may_be_by(each, onset)]
        if any(each.places for each in everyone):
            selection.note("events with no known place", (each.name for each in everyone if not each.places))
        selection.note("events left out for having no views", (e.name for e in everyone if e.article not in views))
        if new is None:
            selection.note(
                "events that can only be past ones, for lack of a day", (e.name for e in everyone if _day(e) is None)
            )
        categories = (self._category(name, listed, new, views) for name, listed in members.items())
        return new, members, [category for category in categories if category]

    def _listed(self, event: str | None) -> list[Happening]:
        """The table's events; or else the store's that are tied to articles, if the one asked about is among them."""
        selection, sources, archive = self._selection, self._sources, self._selection.archive
        if sources.events:
            return selection.with_incidents(
                read_events(sources.events, impact=sources.impact, date_order=sources.date_order)
            )
        if sources.impact:
            raise RememberError("--impact names columns of a table of events; give --events too")
        if archive is None:
            return []
        ties, loose = archive.ties()
        if event is not None and (incident := selection.incident(event)):
            if incident not in ties:
                raise RememberError(f"{event} is tied to no article; give it an sq:article, or a row in --events")
        elif event is not None and article_title(event).casefold() not in map(str.casefold, ties.values()):
            return []
        if ties and loose:
            selection.notices.append(Notice("ties to articles that lead to no incident", loose))
        return selection.from_ties(archive, ties, event) if ties else []

    def _read(self, events: Sequence[Happening], event: str | None) -> dict[str, Series]:
        """Under the events' own titles, where only the letter case differs."""
        sources, titles = self._sources, {str(each.article) for each in events}
        if not sources.views:
            return {}
        wanted = titles | {article_title(event or "")} if titles else None
        views = read_views(sources.views, project=sources.project, wanted=wanted, date_order=sources.date_order)
        lacking = {title.casefold(): title for title in sorted(titles - views.keys())}
        return {title if title in titles else lacking.get(title.casefold(), title): its for title, its in views.items()}

    def _unlisted(self, event: str, events: Sequence[Happening], views: Mapping[str, Series]) -> Happening:
        """A new event need not be in the table yet, if it has views and its category is clear."""
        title, known = article_title(event), {*views, *(str(each.article) for each in events)}
        if title not in views and not self._sources.fetch:
            near = did_you_mean(get_close_matches(title, known, n=2))
            raise RememberError(f"no event or article is called {event!r}; {near}give its title as the data have it")
        categories = tuple({name for each in events for name in each.categories})
        if len(categories) > 1 and self._selection.category is None:
            raise RememberError(f"{title} is not among the events; add its row, or give its --category")
        self._selection.note("new events with no row in the table, and so no place", [title])
        return titled(title)._replace(categories=categories if len(categories) == 1 else ())

    def _fetch(self, members: Members, new: Happening | None, views: Mapping[str, Series]) -> dict[str, Series]:
        from sequela.graph.remembering import fetching  # requests is slow to import

        sources, spans = self._sources, dict[str, list[int]]()
        for listed in members.values():
            days = [day for day in _onsets(listed, new).values() if day >= fetching.FIRST_DAY]
            if new and not days:
                raise RememberError(
                    f"the API has no views before {iso_day(fetching.FIRST_DAY)}; give them with --views"
                )
            for each in listed:
                if days and each.article not in views and _may_be_by(each, max(days)):
                    spans.setdefault(str(each.article), []).extend([min(days), max(days)])
        address, cache = sources.api or fetching.WIKIMEDIA, sources.cache or fetching.default_cache()
        fetched = {}
        with closing(fetching.ViewsApi(address, sources.project, cache, __version__, sources.contact)) as api:
            for number, (title, days) in enumerate(spans.items(), 1):
                self._tell(f"fetching {number:,} of {len(spans):,} articles")
                if series := api.series(title, self._settings.span(min(days))[0], self._settings.span(max(days))[1]):
                    fetched[title] = series
        return fetched

    def _category(
        self, name: str, listed: Sequence[Happening], new: Happening | None, views: Mapping[str, Series]
    ) -> Category | None:
        if not (viewed := [each for each in listed if each.article in views]):
            return None
        self._tell(f"scoring {name}")
        series, onsets = [views[str(each.article)] for each in viewed], _onsets(viewed, new)
        first, last = min(each.first for each in series), max(each.last for each in series)
        if new is None:
            outside = [viewed[at].name for at, day in onsets.items() if not first <= day <= last]
            self._selection.note("events that can only be past ones, since the views do not cover their days", outside)
            onsets = {at: day for at, day in onsets.items() if first <= day <= last}
        days = [edge for day in onsets.values() for edge in self._settings.span(day)] or [first]
        return Category(name, viewed, onsets, Viewed(series, min(days), max(days)), self._settings, self._meanings)


def _day(event: Happening) -> int | None:
    first, last = day_span(event.date) if event.date else (0, 1)
    return first if first == last else None


def _may_be_by(event: Happening, day: int) -> bool:
    return not event.date or day_span(event.date)[0] <= day


def _onsets(events: Iterable[Happening], new: Happening | None) -> dict[int, int]:
    return {at: day for at, each in enumerate(events) if (not new or each is new) and (day := _day(each)) is not None}


def _with_onset(events: Sequence[Happening], new: Happening, onset: int | None) -> tuple[list[Happening], Happening]:
    if onset is None:
        raise RememberError(f"the day of {new.name} is not known, and no peak of attention shows it; give --date")
    dated = new._replace(date=iso_day(onset))
    return [dated, *(each for each in events if each is not new)], dated


def _from_series(title: str, series: Series, start: int) -> Happening:
    """Only a new article is dated by its first peak: an old one's may well be a revival."""
    born = first_viewed(series)
    peak = first_peak(series, is_new=series.first > start) if born > start else None
    return titled(title)._replace(date=iso_day(peak) if peak is not None and peak - born <= _DAYS_TO_PEAK else None)
