"""Makes and undoes decisions under the writer's lock, and gives them as callers see them."""

import getpass
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from sequela.extractors.readers.cleaning import clean_text
from sequela.extractors.records import Span
from sequela.graph.folder import StoreFolder
from sequela.graph.names import Names
from sequela.graph.review import decisions, edges
from sequela.graph.review.decisions import State, Verdict, What
from sequela.graph.review.syntax import span_of
from sequela.graph.writer import Writer, open_writer
from sequela.ontology.errors import SequelaError
from sequela.reviewing.drafting import Drafts
from sequela.reviewing.requests import Request, ReviewError, part_named
from sequela.reviewing.wording import words_of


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
    with _writing(folder) as writer:
        drafts = Drafts(writer)
        for request in requests:
            drafts.add(request._replace(by=_curator(by), note=clean_text(request.note).strip()))
        return _decide(writer, drafts)


def record_sheet(
    folder: StoreFolder, requests: Iterable[Request], faults: Sequence[str], by: str | None
) -> ReviewOutcome:
    """Every row is tried, so that all that is wrong can be told at once."""
    with _writing(folder) as writer:
        drafts, rows, found = Drafts(writer, is_sheet=True), dict[str, Request](), [*faults]
        for request in sorted(requests, key=lambda request: _turn(request, writer.names)):
            try:
                first = rows.setdefault(
                    request._replace(verdict="accept", fields={}, slots={}).digest(writer.names), request
                )
                if first.digest(writer.names) != request.digest(writer.names):
                    raise ReviewError(f"{first.where} decides the same item otherwise; keep one of the two rows")
                if first is request:
                    drafts.add(request._replace(by=_curator(request.by or by)))
            except SequelaError as error:
                found.append(f"{request.where}: {error}")
        if found:
            raise SheetError(sorted(found, key=_line_of))
        return _decide(writer, drafts)


def undo(folder: StoreFolder, numbers: Iterable[int] | None) -> list[Decision]:
    with _writing(folder) as writer:
        store, names, found = writer.store, writer.names, {}
        for number in [decisions.last_number(store, names)] if numbers is None else numbers:
            if not (decision := decisions.read_decision(store, names, names.of("decision", str(number)))):
                which = "is nothing to undo" if numbers is None else f"is no decision {number}"
                raise ReviewError(f"there {which}; `sequela review list` shows the decisions")
            found[number] = decision
        writer.decide([], list(found.values()))
    return list(map(as_seen, found.values()))


def as_seen(decision: decisions.Decision) -> Decision:
    item, start = decision.item, decision.start
    spans = () if decision.what == "entity" else edges.spans_of(item) if decision.what == "edge" else (span_of(item),)
    words = words_of(tuple(Span(each.start - start, each.end - start) for each in spans), decision.quotation)
    return Decision(**{name: words if name == "words" else getattr(decision, name) for name in Decision._fields})


@contextmanager
def _writing(folder: StoreFolder) -> Iterator[Writer]:
    folder.read_manifest()  # a writer would make a store where there is none
    with open_writer(folder) as writer:
        writer.apply_decisions()
        yield writer


def _decide(writer: Writer, drafts: Drafts) -> ReviewOutcome:
    writer.decide(drafts.made)
    return ReviewOutcome(list(map(as_seen, drafts.made)), list(map(as_seen, drafts.repeats)))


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
