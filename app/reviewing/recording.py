"""Makes and undoes decisions under the writer's lock, and gives them as callers see them."""

import getpass
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from sequela.extractors.readers.cleaning import clean_text
from sequela.extractors.records import Span
from sequela.graph.folder import StoreFolder
from sequela.graph.names import Names
from sequela.graph.review import decisions, edges
from sequela.graph.review.decisions import State, Verdict, What
from sequela.graph.review.syntax import span_of
from sequela.graph.snapshots import Snapshot
from sequela.graph.writer import Writer, open_writer
from sequela.ontology.errors import SequelaError
from sequela.reviewing.drafting import Drafts
from sequela.reviewing.requests import Request, ReviewError, part_named
from sequela.reviewing.wording import words_of

_Kept = list[decisions.Decision]


class Decision(NamedTuple):
    number: int
    at: str
    """ISO 8601, in UTC."""
    by: str
    verdict: Verdict
    what: What
    words: str
    correction: str
    state: State
    note: str
    item: str
    target: str | None
    """What a mention was linked to, or an entity merged into."""


class ReviewOutcome(NamedTuple):
    made: list[Decision]
    repeated: list[Decision]
    """Earlier decisions that were asked for again, and were left as they are."""
    blank: int = 0
    """A sheet's rows with no decision."""


class SheetError(ReviewError):
    """Some rows of a sheet cannot be applied, so none was. `faults` has a message for each."""

    def __init__(self, faults: Sequence[str]) -> None:
        self.faults = list(faults)
        more = f" (and {len(faults) - 1:,} more)" if faults[1:] else ""
        super().__init__(f"{faults[0]}{more}; nothing was applied")


def record(folder: StoreFolder, requests: Iterable[Request], by: str | None) -> ReviewOutcome:
    signed = [request._replace(by=_curator(by), note=clean_text(request.note).strip()) for request in requests]
    with _writing(folder) as writer:
        return _decide(writer, *_draft(Snapshot(folder), signed))


def record_sheet(
    folder: StoreFolder, requests: Iterable[Request], faults: Sequence[str], by: str | None
) -> ReviewOutcome:
    with _writing(folder) as writer:
        return _decide(writer, *_draft_sheet(Snapshot(folder), requests, [*faults], by))


def undo(folder: StoreFolder, numbers: Iterable[int] | None) -> list[Decision]:
    """If a killed run has undone what readers still see, that is published, and no earlier decision goes as well."""
    numbers, found = None if numbers is None else list(numbers), []
    with suppress(ReviewError):
        found = _numbered(Snapshot(folder), numbers)
    with _writing(folder) as writer:
        store_has = (
            decisions.read_decision(writer.store, writer.names, writer.names.of("decision", str(each.number)))
            for each in found
        )
        if not found or any(store_has):
            found = _numbered(Snapshot(folder), numbers)
            writer.decide([], found)
    return list(map(as_seen, found))


def _draft(snapshot: Snapshot, requests: Iterable[Request]) -> tuple[_Kept, _Kept]:
    """The new decisions, and the earlier ones that were asked for again."""
    drafts = Drafts(snapshot)
    for request in requests:
        drafts.add(request)
    return drafts.made, drafts.repeats


def _draft_sheet(
    snapshot: Snapshot, requests: Iterable[Request], faults: list[str], by: str | None
) -> tuple[_Kept, _Kept]:
    """Every row is tried, so that all that is wrong can be told at once."""
    drafts, names, rows = Drafts(snapshot, is_sheet=True), snapshot.names, dict[str, Request]()
    for request in sorted(requests, key=lambda request: _turn(request, names)):
        try:
            first = rows.setdefault(Request("accept", request.item, link=request.link).digest(names), request)
            if first.digest(names) != request.digest(names):
                raise ReviewError(f"{first.where} decides the same item otherwise; keep one of the two rows")
            if first is request:
                drafts.add(request._replace(by=_curator(request.by or by)))
        except SequelaError as error:
            faults.append(f"{request.where}: {error}")
    if faults:
        raise SheetError(sorted(faults, key=_line_of))
    return drafts.made, drafts.repeats


def _numbered(snapshot: Snapshot, numbers: Iterable[int] | None) -> _Kept:
    store, names, found = snapshot.store, snapshot.names, {}
    for number in [decisions.last_number(store, names)] if numbers is None else numbers:
        if not (decision := decisions.read_decision(store, names, names.of("decision", str(number)))):
            which = "is nothing to undo" if numbers is None else f"is no decision {number}"
            raise ReviewError(f"there {which}; `sequela review list` shows the decisions")
        found[number] = decision
    return list(found.values())


def as_seen(decision: decisions.Decision) -> Decision:
    item, start = decision.item, decision.start
    spans = () if decision.what == "entity" else edges.spans_of(item) if decision.what == "edge" else (span_of(item),)
    words = words_of(tuple(Span(each.start - start, each.end - start) for each in spans), decision.quotation)
    return Decision._make(words if name == "words" else getattr(decision, name) for name in Decision._fields)


@contextmanager
def _writing(folder: StoreFolder) -> Iterator[Writer]:
    """Requests are checked against a snapshot: an error that held on to the database would keep it locked."""
    folder.read_manifest()  # a writer would make a store where there is none
    with open_writer(folder) as writer:
        if writer.has_unpublished_work():
            writer.finish()
        yield writer


def _decide(writer: Writer, made: _Kept, repeated: _Kept) -> ReviewOutcome:
    writer.decide(made)
    return ReviewOutcome(list(map(as_seen, made)), list(map(as_seen, repeated)))


def _curator(name: str | None) -> str:
    try:
        name = " ".join(clean_text(getpass.getuser() if name is None else name).split())
    except (KeyError, OSError):  # a container's user may have no name
        name = ""
    if not name:
        raise ReviewError("a decision needs the name of whoever makes it; give --by NAME")
    return name


def _turn(request: Request, names: Names) -> tuple[bool, str, int]:
    """A document's rows go together. What may take away another row's item comes after that row."""
    try:
        _, what, document = part_named(request.item, names)
    except SequelaError:
        return True, "", 0
    return False, document, ("link", "edge", "event").index(what) + 3 * (what != "link" and request.verdict == "reject")


def _line_of(fault: str) -> int:
    found = re.search(r":(\d+): ", fault)
    return int(found[1]) if found else 0
