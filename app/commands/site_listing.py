"""Archaeological records for people and spreadsheets: the site, and what was done there."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from typing import Any, get_args

import click

from sequela.commands.listing import fill, print_event
from sequela.commands.output import print_rows
from sequela.commands.terminal import safe
from sequela.extractors.readers.sources import UNNAMED
from sequela.extractors.records import Argument, Event, Extraction, RecordSlot, Site
from sequela.graph.phrases import label

SLOTS: tuple[str, ...] = get_args(RecordSlot)
COLUMNS = (
    *("collection", "id", "site_id", "site_name", "start", "end", "kind", "action", "class", "status"),
    *(slot for slot in SLOTS if slot != "site"),
    *("other", "when", "confidence", "sentence"),
)
_LISTED = COLUMNS[COLUMNS.index("agent") : COLUMNS.index("confidence")]


def print_records(extractions: Iterable[Extraction], format: str) -> None:
    if format == "table":
        for extraction in extractions:
            _print_record(extraction)
    else:
        print_rows(COLUMNS, chain.from_iterable(map(event_rows, extractions)), format)


def event_rows(extraction: Extraction) -> Iterator[dict[str, Any]]:
    """A row for each event, with the keys in COLUMNS. `other` has the slots of a user's own model."""
    document, site = extraction.document, extraction.site
    for event in extraction.events:
        yield {
            "collection": document.collection,
            "id": document.id,
            "site_id": site and site.id,
            "site_name": site and site.name,
            "start": event.trigger.start,
            "end": event.trigger.end,
            "kind": event.kind,
            "action": event.action,
            "class": event.verb_class,
            "status": event.status,
            **_fillers(event, document.text),
            "when": event.time and event.time.value,
            "confidence": round(event.confidence, 3),
            "sentence": label(event.sentence, document.text),
        }


def _print_record(extraction: Extraction) -> None:
    document = extraction.document
    about = _about(extraction.site) if extraction.site else ""
    if document.collection != UNNAMED or about:
        click.secho(safe(f"{document.id}  {about}".rstrip()), underline=True)
    for sentence, rows in groupby(event_rows(extraction), key=lambda row: row["sentence"]):
        click.secho(fill(sentence, ""), dim=True)
        for row in rows:
            print_event(row["kind"], (row["action"], f"{row['confidence']:.2f}"), row, _LISTED)
        click.echo()
    used = {span for event in extraction.events for each in event.arguments for span in (each.span, *each.attributes)}
    others: dict[str, dict[str, None]] = {}
    for entity in extraction.entities:
        if entity.label != "EVENT" and entity.span not in used:
            others.setdefault(entity.label, {})[label(entity.span, document.text)] = None
    if not extraction.events:
        click.echo("No events." if others else "No events.\n")
    if others:
        click.echo("Also mentioned" if extraction.events else "Mentioned")
        for name, words in others.items():
            click.echo(fill("; ".join(words), f"    {safe(name):13} "))
        click.echo()


def _about(site: Site) -> str:
    point = f"{site.lat:.5f}, {site.lon:.5f}" if site.lat is not None else site.grid_reference
    return " | ".join(
        filter(None, (None if site.local else f"site {site.id}", site.name, "; ".join(site.types), point))
    )


def _fillers(event: Event, text: str) -> dict[str, str]:
    found: dict[str, list[str]] = {slot: [] for slot in _LISTED[:-1]}
    for argument in event.arguments:
        slot = argument.site_as or argument.slot
        if argument.span == event.trigger and found.get(slot or ""):
            continue  # An implied site adds little to a place that the text gives.
        if slot in found and slot != "other":
            found[slot].append(_filler(argument, event, text))
        else:
            found["other"].append(f"{slot}: {_filler(argument, event, text)}")
    return {slot: "; ".join(fillers) for slot, fillers in found.items()}


def _filler(argument: Argument, event: Event, text: str) -> str:
    if argument.entity is None:
        return "(the site)" if argument.span == event.trigger else "the site"
    words = label(argument.span, text)
    notes = [label(period, text) for period in argument.attributes]
    if argument.quantity:
        notes.insert(0, label(argument.quantity.span, text))
    if argument.entity.own_site:
        notes.append("= the site")
    return f"{words} ({', '.join(notes)})" if notes else words
