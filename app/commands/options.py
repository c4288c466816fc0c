"""The options that mean the same in every command."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from sequela.graph.folder import DEFAULT_STORE

_Command = TypeVar("_Command", bound=Callable[..., Any])

ROW_FORMATS = ("table", "csv", "tsv", "json", "jsonl")
REJECTED = 3
"""The exit status when the run finished but left records out."""

store_option = click.option("--store", metavar="DIR", default=DEFAULT_STORE, show_default=True, help="The store.")


def format_option(*more: str) -> Callable[[_Command], _Command]:
    choices = click.Choice([*ROW_FORMATS, *more])
    return click.option("--format", type=choices, default="table", show_default=True, help="How to print the result.")


def input_options(command: _Command) -> _Command:
    """Passes `domain` and `workers`, and the keywords of `sequela.Reader`."""
    for option in (
        click.option("--encoding", metavar="NAME", default="utf-8", show_default=True, help="The files' encoding."),
        click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read dates such as 03/04/2020."),
        click.option("--collection", metavar="NAME", help="The records' collection.  [default: FOLDER/FILE]"),
        click.option("--workers", metavar="N", type=click.IntRange(1), help="Processes to use.  [default: all cores]"),
        click.option("--domain", type=click.Choice(["news"]), default="news", help="The kind of text."),
    ):
        command = option(command)
    return command
