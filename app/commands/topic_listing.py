"""Prints what `sequela topics` found."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from sequela.commands.output import Row, print_record, print_rows
from sequela.commands.terminal import counted, tell
from sequela.graph.intensity.records import Assignment, Question
from sequela.graph.intensity.result import Topics

_COLUMNS = {
    "topics": "topic state rate usual_rate documents last next_due words recent_words",
    "bursts": "start end peak strength documents ratio words topic headline",
    "intervals": "topic start end rate documents",
    "assignments": "date topic probability id collection",
    "questions": "label guess probability date text id collection",
}
# Both at once must fit a screen.
_BRIEF = {
    "topics": ("topic state rate usual_rate next_due recent_words", 10),
    "bursts": ("start end strength documents words headline", 25),
}


class View(NamedTuple):
    show: str | None
    about: str | None
    top: int | None
    is_cut: bool
    """The user did not say how many rows."""


def print_topics(found: Topics, view: View, format: str) -> None:
    _summarise(found)
    wanted = found.about(view.about)

    def rows(kind: str, top: int | None = view.top) -> Iterator[Row]:
        return islice((row for row in _rows(found, kind) if row.get("topic", row.get("guess")) in wanted), top)

    if view.show or format not in ("table", "json"):
        kind = view.show or "bursts"
        print_rows(_COLUMNS[kind].split(), rows(kind), format)
    elif format == "json":
        (start, end), lists = found.span, {kind: list(rows(kind)) for kind in _BRIEF}
        print_record(
            {"documents": found.documents, "start": start, "end": end, "parameters": found.parameters} | lists, format
        )
    else:
        titles = {"topics": f"Topics at {found.span[1]}, in documents a day", "bursts": "\nBursts, strongest first"}
        for kind, (columns, most) in _BRIEF.items():
            listed = list(rows(kind, None))
            shown = listed[: most if view.is_cut else view.top]
            more = f" ({len(shown)} of {len(listed)}; --show {kind} lists all)" if len(shown) < len(listed) else ""
            print(f"{titles[kind]}{more}" if listed else "\nNo bursts.")
            if listed:
                print_rows(columns.split(), shown, format)


def _summarise(found: Topics) -> None:
    used, (start, end) = found.parameters, found.span
    how = ", ".join(str(used[name]) for name in ("learning", "inference") if name in used)
    new = used.get("new_documents", found.documents)
    documents = counted(found.documents, "document") + (f" ({new:,} new)" if new != found.documents else "")
    results = f"{counted(len(found.topics), 'topic')} and {counted(len(found.bursts), 'burst')}"
    kept = f" Stored as {found.saved_as}." if found.saved_as else ""
    tell(f"{results} in {documents}, {start} to {end} ({how}).{kept}")
    for notice in found.notices:
        tell(notice)


def _rows(found: Topics, kind: str) -> Iterator[Row]:
    records: dict[str, Iterable[Any]] = {
        "topics": found.topics,
        "bursts": found.bursts,
        "intervals": found.intervals(),
        "assignments": found.assignments(),
        "questions": found.questions,
    }
    columns = _COLUMNS[kind].split()
    for record in records[kind]:
        row = {"label": None, "topic": getattr(record, "name", None)} | record._asdict()
        if isinstance(record, Assignment | Question):
            row["collection"], row["id"] = found.names.filed_as(record.document)
        yield {name: " ".join(row[name]) if isinstance(row[name], tuple) else row[name] for name in columns}
