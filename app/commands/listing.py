"""Extractions for people: who did what to whom."""

import shutil
import textwrap
from collections.abc import Iterable, Iterator, Set
from itertools import groupby
from typing import Any, get_args

import click

from sequela.commands.terminal import safe
from sequela.extractors.readers.sources import UNNAMED
from sequela.extractors.records import Argument, Event, Extraction, Link, NewsSlot, Span
from sequela.graph import phrases

SLOTS: tuple[str, ...] = get_args(NewsSlot)
COLUMNS = (
    *("collection", "id", "date", "start", "end", "action", "class", "type", "status", "according_to"),
    *SLOTS,
    *("confidence", "sentence", "when", "where", "reasons"),
)
_LISTED = (*SLOTS, "according_to", "when", "where", "reasons")


def event_rows(extraction: Extraction) -> Iterator[dict[str, Any]]:
    """A row for each event, with the keys in COLUMNS."""
    document, verbs = extraction.document, phrases.verb_triggers(extraction)
    reasons: dict[Span, list[str]] = {}
    for link in extraction.links:
        reasons.setdefault(link.effect, []).append(_reason(link, document.text))
    for event in extraction.events:
        yield {
            "collection": document.collection,
            "id": document.id,
            "date": document.date,
            "start": event.trigger.start,
            "end": event.trigger.end,
            "action": event.action,
            "class": event.verb_class,
            "type": event.event_type,
            "status": event.status,
            "according_to": event.according_to and phrases.label(event.according_to, document.text),
            **{slot: _fillers(event, slot, document.text, verbs) for slot in SLOTS},
            "confidence": round(event.confidence, 3),
            "sentence": phrases.label(event.sentence, document.text),
            "when": event.time and event.time.value,
            "where": "; ".join(place.name for place in event.places),
            "reasons": "; ".join(reasons.get(event.trigger, ())),
        }


def print_listing(extraction: Extraction, hidden: Set[str]) -> None:
    """Each sentence, and beneath it its events but for those whose action is hidden."""
    document = extraction.document
    if document.collection != UNNAMED or document.date:
        click.secho(safe(f"{document.id}  {document.date or 'undated'}"), underline=True)
    shown = [row for row in event_rows(extraction) if row["action"] not in hidden]
    for sentence, rows in groupby(shown, key=lambda row: row["sentence"]):
        click.secho(fill(sentence, ""), dim=True)
        for row in rows:
            print_event(row["action"], (row["type"], row["class"]), row, _LISTED)
        click.echo()
    if not shown:
        click.echo("No events but verbs of saying and being.\n" if extraction.events else "No events.\n")


def print_event(name: str, notes: Iterable[str | None], row: dict[str, Any], columns: Iterable[str]) -> None:
    words = [click.style(safe(name), bold=True)]
    if kinds := ", ".join(filter(None, notes)):
        words.append(f"({safe(kinds)})")
    if row["status"] != "happened":
        words.append(click.style(row["status"].upper(), fg="yellow"))
    click.echo("  " + " ".join(words))
    for column in columns:
        if row[column]:
            click.echo(fill(row[column], f"    {safe(column).replace('_', ' '):13} "))


def _fillers(event: Event, slot: str, text: str, verbs: Set[Span]) -> str:
    return "; ".join(_filler(argument, text, verbs) for argument in event.arguments if argument.slot == slot)


def _filler(argument: Argument, text: str, verbs: Set[Span]) -> str:
    words = phrases.label(phrases.phrase(argument, verbs), text)
    if argument.antecedent is None:
        return words
    return f"{words} (= {argument.referent.name if argument.referent else phrases.label(argument.antecedent, text)})"


def _reason(link: Link, text: str) -> str:
    kind = link.kind if link.status == "happened" else f"{link.status} {link.kind}"
    return f"{phrases.label(link.cause, text)} ({kind}, {link.confidence:.2f})"


def fill(text: str, lead: str) -> str:
    width = min(shutil.get_terminal_size().columns, 120) - 1
    return textwrap.fill(safe(text), max(width, 40), initial_indent=lead, subsequent_indent=" " * len(lead))
