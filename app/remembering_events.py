"""Chooses the events that `remember` compares: a table's, a store's, or one for each series."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches

from sequela.extractors.readers.attention.cells import article_title
from sequela.extractors.readers.attention.events import UNSORTED, Happening
from sequela.extractors.readers.attention.places import find_place
from sequela.extractors.readers.field_map import column_key
from sequela.graph.remembering.overviews import in_order
from sequela.graph.remembering.records import Notice
from sequela.graph.remembering.scores import RememberError
from sequela.graph.remembering.triggers import surroundings
from sequela.ontology.vocabulary import TYPE
from sequela.queries.lookup import as_iri, did_you_mean, is_iri
from sequela.queries.remembering.finding import find_incident, find_type
from sequela.queries.remembering.incidents import Archive

SUDDEN_TYPES = (TYPE.NaturalHazard, TYPE.Accident, TYPE.Fire, TYPE.Explosion, TYPE.Attack)
"""What an archive is searched for when neither an event nor a category is given."""

Days = tuple[int, int]


class Selection:
    def __init__(self, archive: Archive | None, category: str | None, place: str | None) -> None:
        self.archive, self.category = archive, category
        self.place = place and find_place(place)
        if place is not None and not self.place:
            raise RememberError(f"no one place is called {place!r}; write it like 'Alaska' or 'Paris, Texas'")
        self.notices: list[Notice] = []
        self.reads_store = False

    def note(self, reason: str, names: Iterable[str]) -> None:
        if listed := tuple(sorted(set(names))):
            self.notices.append(Notice(reason, len(listed), listed))

    def type(self) -> str | None:
        """The category as a type of the store's."""
        if self.category is None or self.archive is None:
            return None
        if found := find_type(self.category, self.archive):
            return found
        raise RememberError(f"{self.category!r} is no type of event; `sequela query counts-by-type` lists them")

    def incident(self, event: str) -> str | None:
        """If it is the IRI of an incident or of a report. The address of an article is none."""
        prefixes = self.archive.index.names.prefixes if self.archive else {}
        if self.archive and is_iri(event, prefixes):
            return self.archive.incident_of(as_iri(event, prefixes))
        return None

    def from_archive(
        self, archive: Archive, event: str | None, day: int | None, days: Callable[[Happening], Days | None]
    ) -> tuple[list[Happening], Happening | None]:
        """If `days` gives some for the new event, only the incidents that documents of those days refer to."""
        kind, ties, new = self.type(), archive.ties()[0], None
        self.reads_store = True
        if event is not None:
            by_title = {title.casefold(): incident for incident, title in ties.items()}
            if incident := self.incident(event) or by_title.get(article_title(event).casefold()):
                new = archive.happening(incident)
            elif is_iri(event, archive.index.names.prefixes):
                raise RememberError(f"the store has no incident {event}; copy one from `sequela query incidents`")
            else:
                new, fitting = find_incident(event, kind, day, archive)
                if fitting > 1:
                    self.notices.append(
                        Notice("other incidents that fit these words (see --date, or give an IRI)", fitting - 1)
                    )
            if kind is None and new.categories == (UNSORTED,):
                raise RememberError(f"{new.name!r} has no type of event; say what to compare it with by --category")
            kind = kind or TYPE[new.categories[0]]
        incidents = set(archive.incidents([kind] if kind else SUDDEN_TYPES))
        if new and (span := days(new)):
            incidents &= archive.referred_to(*span)
        incidents.update([str(new.incident)] if new else [])
        events = self._as_one([archive.happening(incident, ties.get(incident)) for incident in incidents], kind)
        return events, next((each for each in events if new and each.incident == new.incident), None)

    def from_ties(self, archive: Archive, ties: Mapping[str, str], event: str | None) -> list[Happening]:
        """Of several incidents that are tied to one article, the one that is asked about or else most reported."""
        self.reads_store, asked = True, event and self.incident(event)
        events = [archive.happening(incident, title) for incident, title in sorted(ties.items())]
        events.sort(key=lambda each: (each.incident == asked, len(archive.references[str(each.incident)])))
        events = list({each.article: each for each in events}.values())
        if kind := self.type():
            wanted = set(archive.incidents([kind]))
            events = [each for each in events if each.incident in wanted]
        return self._as_one(events, kind)

    def with_incidents(self, events: Sequence[Happening]) -> list[Happening]:
        """A row that names an incident takes from the store whatever it lacks."""
        found, loose, taken = [], [], set()
        for event in events:
            incident = event.incident and self.incident(event.incident)
            if self.archive and incident and incident not in taken:
                self.reads_store, stored = True, self.archive.happening(incident)
                taken.add(incident)
                event = event._replace(
                    incident=incident,
                    categories=stored.categories if event.categories == (UNSORTED,) else event.categories,
                    date=event.date or stored.date,
                    places=event.places or stored.places,
                    impact={**stored.impact, **event.impact},
                )
            elif event.incident:
                loose.append(event.name)
                event = event._replace(incident=None)
            found.append(event)
        self.note("rows whose incident is not in the store, or is another row's", loose)
        return found

    def find(self, event: str, events: Sequence[Happening]) -> Happening | None:
        incident, title = self.incident(event), article_title(event)
        same = [each for each in events if each.article == title or (incident and each.incident == incident)]
        alike = [each for each in events if (each.article or "").casefold() == title.casefold()]
        return same[0] if same else alike[0] if len(alike) == 1 else None

    def members(self, events: Iterable[Happening], new: Happening | None) -> dict[str, list[Happening]]:
        """By category, oldest first: those in the category and place that were asked for, or in the new event's."""
        groups: dict[str, list[Happening]] = defaultdict(list)
        for event in sorted(events, key=in_order):
            if event is new or not self.place or self.place in surroundings(event):
                for name in event.categories:
                    groups[name].append(event)
        if self.category is not None and groups:
            named = [name for name in groups if column_key(name) == column_key(self.category)]
            if not named:
                near = did_you_mean(get_close_matches(self.category, groups, n=2))
                raise RememberError(f"no event has the category {self.category!r}; {near}--report spread lists them")
            members = groups[named[0]]
            return {named[0]: sorted([*members, new], key=in_order) if new and new not in members else members}
        if not groups:
            raise RememberError("there are no events to compare; check --category and --place, and the events' places")
        return {name: groups[name] for name in (new.categories if new else sorted(groups))}

    def _as_one(self, events: list[Happening], kind: str | None) -> list[Happening]:
        """A type that is asked for takes in its subtypes."""
        return [each._replace(categories=(TYPE.local_name(kind),)) for each in events] if kind else events
