"""Lays out a table for people. Widths come from the first rows, so that a long result streams."""

import shutil
import sys
import textwrap
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest

import click

_ROWS_FOR_WIDTHS = 500
_NARROWEST = 12
_WIDEST = 120
_LONG_WORD = 24
_GAP = "  "


def print_table(header: Sequence[str], rows: Iterator[list[str]]) -> None:
    first = list(islice(rows, _ROWS_FOR_WIDTHS))
    columns = list(zip(header, *first, strict=True))
    widths = [min(max(map(len, cells)), _WIDEST) for cells in columns]
    if not sys.stdout.isatty():  # a row stays on one line, for grep's sake
        for cells in chain([header, _rule(widths)], first, rows):
            print(_line(cells, widths))
        return
    # No word is cut, so that an IRI can be copied. A last column of them goes beneath its row if room is short.
    words = [max([_NARROWEST, *(len(word) for cell in cells for word in cell.split())]) for cells in columns]
    if len(widths) > 2 and sum(widths) > _room(widths) and words[-1] >= widths[-1] > _LONG_WORD:
        widths.pop()
    while sum(widths) > _room(widths) and (loose := [i for i, width in enumerate(widths) if width > words[i]]):
        widths[max(loose, key=widths.__getitem__)] -= 1
    for cells in chain([header[: len(widths)], _rule(widths)], first, rows):
        for line in zip_longest(*map(_wrap, cells, widths), fillvalue=""):
            print(_line(line, widths))
        for beneath in cells[len(widths) :]:
            click.secho(_GAP + beneath, dim=True)


def _room(widths: Sequence[int]) -> int:
    return shutil.get_terminal_size().columns - len(_GAP) * len(widths)


def _rule(widths: Sequence[int]) -> list[str]:
    return ["-" * width for width in widths]


def _line(cells: Sequence[str], widths: Sequence[int]) -> str:
    return _GAP.join(map(str.ljust, cells, widths)).rstrip()


def _wrap(cell: str, width: int) -> list[str]:
    return textwrap.wrap(cell, width, break_long_words=False, break_on_hyphens=False)
