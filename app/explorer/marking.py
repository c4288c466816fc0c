"""Cuts a text at its marked spans, so that a template can wrap the pieces without ever handling markup."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from sequela.extractors.records import Span

_COLOURS = {
    "actor": "actor", "agent": "actor", "object": "object", "patient": "object", "instrument": "instrument",
    "location": "place", "place": "place", "site": "place", "time": "time", "date": "time",
}  # fmt: skip


class Mark(NamedTuple):
    span: Span
    style: str
    label: str = ""
    iri: str | None = None


class Piece(NamedTuple):
    text: str
    mark: Mark | None
    is_last: bool
    """Of its mark's pieces, so the label goes here."""


def colour_of(slot: str | None) -> str:
    return _COLOURS.get((slot or "").lower(), "other")


def pieces(text: str, marks: Iterable[Mark]) -> list[Piece]:
    """Where marks overlap the shorter shows, and of two that are equal, the later."""
    owners: list[Mark | None] = [None] * len(text)
    for mark in sorted(marks, key=lambda mark: mark.span.start - mark.span.end):
        start, end = max(mark.span.start, 0), min(mark.span.end, len(text))
        if start < end:
            owners[start:end] = [mark] * (end - start)
    runs, start = [], 0
    for owner, letters in groupby(owners):
        end = start + len(list(letters))
        runs.append((text[start:end], owner))
        start = end
    last = {owner: number for number, (_, owner) in enumerate(runs)}
    return [Piece(words, owner, last[owner] == number) for number, (words, owner) in enumerate(runs)]
