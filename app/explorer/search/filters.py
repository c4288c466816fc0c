"""Turns the search form into the reports that it asks for."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from sequela.explorer.caching import per_version
from sequela.explorer.rendering import Visit
from sequela.explorer.search.catalogue import Catalogue
from sequela.explorer.search.columns import Mask
from sequela.explorer.search.reading import ENTITY_KINDS, STATUSES, UNDATED, places_around
from sequela.ontology.vocabulary import RDFS
from sequela.queries import lookup
from sequela.queries.classes import class_named, class_names
from sequela.queries.index import Index
from sequela.queries.library import QueryError
from sequela.queries.periods import read_period
from sequela.server.view import View

KINDS = {
    "class": ("type", "verb class", "action"),
    "entity": ENTITY_KINDS,
    "place": ("country", "place"),
    "outlet": ("outlet",),
}
"""The fields that may be given several times, and the kinds of tag that each takes."""
_MOST_VALUES = 8


class Chosen(NamedTuple):
    field: str
    value: str
    label: str
    iri: str | None = None
    tags: tuple[int, ...] = ()
    around: tuple[str, ...] = ()
    """The places that hold a place, which narrow it no further."""


@per_version
def known_classes(store: View) -> Mapping[str, str]:
    return class_names(store.snapshot)


def suggest(catalogue: Catalogue, field: str, begun: str, top: int) -> list[str]:
    among = catalogue.with_part(begun) & catalogue.columns.are_of(KINDS[field])
    return list(dict.fromkeys(each.label for each in catalogue.commonest(catalogue.totals, among, top)))


class Search:
    """`mask` tells which rows of the columns match. A value that cannot be used matches nothing, and is in `faults`."""

    def __init__(self, store: View, catalogue: Catalogue, visit: Visit) -> None:
        self._store, self._index, self._catalogue = store, Index(store.snapshot), catalogue
        self.chosen: list[Chosen] = []
        self.faults: list[str] = []
        self.words = visit.get("q").strip()
        self.mask = catalogue.listed
        try:
            self.mask = self._by_status_and_date(visit)
        except QueryError as error:
            self.faults.append(str(error))
        if self.words:
            self.mask = self.mask & catalogue.with_words(self.words)
        finders: dict[str, Callable[[str], Chosen | None]] = {
            "class": self._class, "entity": self._entity, "place": self._place, "outlet": self._outlet,
        }  # fmt: skip
        for field, find in finders.items():
            for value in visit.all(field)[:_MOST_VALUES]:
                self.chosen.append(self._choose(field, value, find))
                self.mask = self.mask & catalogue.columns.with_any(self.chosen[-1].tags)

    def _by_status_and_date(self, visit: Visit) -> Mask:
        columns, status = self._catalogue.columns, visit.get("status", STATUSES[0])
        if status not in (*STATUSES, "any"):
            raise QueryError(f"there is no status {status!r}; use one of {', '.join(STATUSES)} or any")
        mask = columns.status >= 0 if status == "any" else columns.status == STATUSES.index(status)
        if not (visit.get("all") or visit.get("class")):
            mask &= ~columns.hidden
        period = read_period(visit.get("since", "any").strip(), visit.get("until", "any").strip())
        if period.first is not None:
            mask &= columns.first >= period.first
        if period.last is not None:
            mask &= (columns.last <= period.last) & (columns.first != UNDATED)
        return mask

    def _choose(self, field: str, value: str, find: Callable[[str], Chosen | None]) -> Chosen:
        try:
            if found := find(value):
                return found
            near = suggest(self._catalogue, field, value, 3) or suggest(self._catalogue, field, value[:4], 3)
            self.faults.append(
                f"no event has the {field} “{value}”; {lookup.did_you_mean(near) or 'check the spelling'}".strip()
            )
        except QueryError as error:
            self.faults.append(str(error))
        return Chosen(field, value, value)

    def _as_iri(self, value: str) -> str | None:
        prefixes = self._index.names.prefixes
        return lookup.as_iri(value, prefixes) if lookup.is_iri(value, prefixes) else None

    def _class(self, value: str) -> Chosen | None:
        """As in the named queries, "attack" is the verb and "Attack" the type."""
        catalogue, classes = self._catalogue, known_classes(self._store)
        iri = self._as_iri(value) or classes.get(value)
        if not iri and (verbs := catalogue.tags("action", [value])):
            return Chosen("class", value, f"the verb “{value}”", None, tuple(verbs))
        iri = iri or class_named(value, classes) or min(catalogue.keys_named("class", value), default=None)
        if not iri:
            return None
        tags = catalogue.tags("class", self._index.below([iri], RDFS.subClassOf))
        return Chosen("class", value, self._index.label(iri), iri, tuple(tags))

    def _entity(self, value: str) -> Chosen | None:
        iri = self._as_iri(value)
        iris = [iri] if iri else lookup.bearers(value, self._index) or self._catalogue.keys_named("entity", value)
        tags = tuple(self._catalogue.tags("entity", iris))
        return Chosen("entity", value, self._index.label(iri) if iri else value, iri, tags) if iris else None

    def _place(self, value: str) -> Chosen | None:
        iri = self._as_iri(value) or lookup.place_in_store(value, self._index)
        if not iri:
            return None
        tags, around = self._catalogue.tags("place", [iri]), places_around(iri, self._index)
        return Chosen("place", value, self._index.label(iri), iri, tuple(tags), tuple(around))

    def _outlet(self, value: str) -> Chosen | None:
        tags = self._catalogue.tags("outlet", [value]) or self._catalogue.tags(
            "outlet", self._catalogue.keys_named("outlet", value)
        )
        return Chosen("outlet", value, value, None, tuple(tags)) if tags else None
