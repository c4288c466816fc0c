"""Curators' decisions on events, links, causal edges and entities. docs/review.md is the manual."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import orjson

from sequela.domains import ModelPath
from sequela.extractors.readers.cleaning import clean_text
from sequela.graph import documents
from sequela.graph.atomic import replacing
from sequela.graph.folder import StoreFolder
from sequela.graph.names import Names
from sequela.graph.removal import find_document
from sequela.graph.review.decisions import Verdict, read_decisions
from sequela.graph.review.syntax import kind_of_node
from sequela.graph.snapshots import Snapshot
from sequela.queries.lookup import as_iri
from sequela.reviewing import recording, sheets
from sequela.reviewing.queue import Queue, ReviewItem
from sequela.reviewing.recording import Decision, ReviewOutcome, SheetError
from sequela.reviewing.requests import Request, ReviewError, one_of, phrases_in, short
from sequela.reviewing.training import AnnotationReport, Annotations

__all__ = ["AnnotationReport", "Decision", "Review", "ReviewError", "ReviewItem", "ReviewOutcome", "SheetError"]

Several = str | Iterable[str]
FilePath = str | os.PathLike[str]


class Review:
    """Each call that decides is all or nothing. `by` names the curator, and is by default the user's login name."""

    def __init__(self, folder: StoreFolder) -> None:
        self._folder = folder

    def queue(
        self,
        what: Several = ("event", "edge"),
        *,
        domain: str | None = None,
        collection: str | None = None,
        document: str | None = None,
        below: float | None = None,
        limit: int | None = 20,
    ) -> Iterator[ReviewItem]:
        """What has not been decided on, least sure first. `what` is any of "event", "edge" and "link"."""
        snapshot = Snapshot(self._folder)
        kinds = [one_of(each, ("event", "edge", "link"), "sort of item") for each in _each(what)]
        domain = domain and one_of(domain, ("news", "archaeology"), "domain")
        within = _documents(snapshot, collection, document)
        return islice(Queue(snapshot).items(kinds, domain, within, 2 if below is None else below), limit)

    def show(self, item: str) -> list[ReviewItem]:
        """An event with its edges and its fillers' links, an edge, or a mention's links."""
        return Queue(Snapshot(self._folder)).show(item)

    def accept(self, items: Several, *, link: str = "", by: str | None = None, note: str = "") -> ReviewOutcome:
        """Vouch for events, edges or mentions' links. `link` tells which, of a mention that has several."""
        return self._record("accept", items, by, link=link, note=note)

    def reject(self, items: Several, *, link: str = "", by: str | None = None, note: str = "") -> ReviewOutcome:
        """Take events, edges or mentions' links out of the graph."""
        return self._record("reject", items, by, link=link, note=note)

    def correct(
        self,
        items: Several,
        *,
        status: str | None = None,
        verb_class: str | None = None,
        event_type: str | None = None,
        kind: str | None = None,
        action: str | None = None,
        when: str | None = None,
        slots: Mapping[str, Several] | None = None,
        reverse: bool = False,
        to: str | None = None,
        link: str = "",
        by: str | None = None,
        note: str = "",
    ) -> ReviewOutcome:
        """Change what is given, and vouch for the rest. `slots` has words of the sentence, or none to empty one."""
        given = {"status": status, "class": verb_class, "type": event_type, "kind": kind, "action": action}
        given |= {"when": when, "direction": "reverse" if reverse else None, "to": to}
        fields = {name: clean_text(value).strip() for name, value in given.items() if value and value.strip()}
        filled = {name: phrases_in(clean_text("|".join(_each(words)))) for name, words in (slots or {}).items()}
        return self._record("correct", items, by, fields=fields, slots=filled, link=link, note=note)

    def merge(self, entities: Several, into: str, *, by: str | None = None, note: str = "") -> ReviewOutcome:
        """Put one entity or term in the place of others, in every document, now and later."""
        return self._record("merge", entities, by, fields={"to": clean_text(into).strip()}, note=note)

    def split(self, entity: str, into: str, *, within: Several, by: str | None = None, note: str = "") -> ReviewOutcome:
        """Put another entity in this one's place within some documents or mentions, such as "Ada Voss II [person]"."""
        snapshot, requests = Snapshot(self._folder), []
        for each in _each(within):
            request = Request("split", entity, {"to": clean_text(into).strip()}, note=note)
            if each.startswith("mention:") or kind_of_node(snapshot.names, each.strip("<>")) == "mention":
                requests.append(request._replace(item=each, link=entity))
            else:
                requests.append(request._replace(document=find_document(snapshot, each, None)))
        return recording.record(self._folder, requests, by)

    def decisions(self, *, by: str | None = None, state: str | None = None, item: str | None = None) -> list[Decision]:
        """Oldest first. `item` may also be a document."""
        snapshot = Snapshot(self._folder)
        state = state and one_of(state, ("applied", "overruled", "lapsed"), "state")
        iri = item and as_iri(item, snapshot.names.prefixes)
        return [
            recording.as_seen(each)
            for each in read_decisions(snapshot.store, snapshot.names)
            if by in (None, each.by) and state in (None, each.state) and (not iri or iri in (each.item, each.document))
        ]

    def undo(self, numbers: int | Iterable[int] | None = None) -> list[Decision]:
        """Delete decisions, by default the last. The graph is then as if they had never been made."""
        return recording.undo(self._folder, [numbers] if isinstance(numbers, int) else numbers)

    def write_sheet(self, output: FilePath, items: Iterable[ReviewItem], *, replace: bool = False) -> int:
        """Write items, such as the queue's, as a .csv or .xlsx file to be filled in. Returns how many."""
        path = Path(output)
        if path.suffix.lower() not in sheets.SUFFIXES:
            raise ReviewError(f"{path} is no sheet that can be written; end its name in .xlsx or .csv")
        if path.exists() and not replace:
            raise ReviewError(f"{path} exists, and may hold someone's decisions; give another name, or --replace")
        rows = list(items)
        sheets.write_sheet(path, rows, self._names())
        return len(rows)

    def apply_sheet(self, file: FilePath, *, by: str | None = None) -> ReviewOutcome:
        """Record a sheet's decisions. If any row is bad, raises SheetError and records none."""
        requests, faults, blank = sheets.read_sheet(file)
        return recording.record_sheet(self._folder, requests, faults, by)._replace(blank=blank)

    def export_training(
        self, output: FilePath, *, domain: str | None = None, model: ModelPath | None = None, partial: bool = False
    ) -> AnnotationReport:
        """Write the sentences that have decisions as JSON Lines. `model` tags what records name outside events.

        A record's sentence is left out while any of its events is undecided, unless `partial`.
        """
        domain = domain and one_of(domain, ("news", "archaeology"), "domain")
        annotations, count = Annotations(Snapshot(self._folder), domain, model, partial=partial), 0
        with replacing(Path(output)) as stream:
            for passage in annotations:
                stream.write(orjson.dumps(passage) + b"\n")
                count += 1
        return AnnotationReport(annotations.domain, count, annotations.left_out)

    def short(self, iri: str) -> str:
        """With a prefix, as listings have it."""
        return short(iri, self._names())

    def _names(self) -> Names:
        return Names(self._folder.read_manifest().base)

    def _record(self, verdict: Verdict, items: Several, by: str | None, **parts: Any) -> ReviewOutcome:
        return recording.record(self._folder, [Request(verdict, each.strip(), **parts) for each in _each(items)], by)


def _each(names: Several) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _documents(snapshot: Snapshot, collection: str | None, document: str | None) -> set[str] | None:
    if document is not None:
        return {find_document(snapshot, document, collection)}
    if collection is None:
        return None
    if found := set(documents.in_collection(snapshot.store, clean_text(collection))):
        return found
    raise ReviewError(f"there is no collection {collection!r}; `sequela status` lists them")
