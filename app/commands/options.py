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


def input_options(command: _Command, domains: tuple[str, ...] = ("news",)) -> _Command:
    """Passes `domain` and `workers`, and the keywords of `sequela.Reader`."""
    for option in (
        click.option("--encoding", metavar="NAME", default="utf-8", show_default=True, help="The files' encoding."),
        click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read dates such as 03/04/2020."),
        click.option("--collection", metavar="NAME", help="The records' collection.  [default: FOLDER/FILE]"),
        click.option("--workers", metavar="N", type=click.IntRange(1), help="Processes to use.  [default: all cores]"),
        click.option("--domain", type=click.Choice(domains), default="news", help="The kind of text."),
    ):
        command = option(command)
    return command


def extraction_options(command: _Command) -> _Command:
    """The input options, for either domain, and those that `domain_settings` takes."""
    columns = (
        "Archaeology: the column that holds id, text, site_id, name, type, lat, lon, wkt, easting, northing, "
        "grid_reference or rights. May be repeated."
    )
    for option in (
        click.option("--field", "fields", metavar="FIELD=COLUMN", multiple=True, callback=_pairs, help=columns),
        click.option("--field-map", metavar="FILE", help="Archaeology: a TOML or JSON file of fields and columns."),
        click.option("--threshold", metavar="P", type=float, help="Archaeology: the least confidence, from 0 to 1."),
        click.option("--model", metavar="DIR", help="Archaeology: a model that `sequela train` wrote."),
    ):
        command = option(command)
    return input_options(command, ("news", "archaeology"))


def domain_settings(options: dict[str, Any]) -> dict[str, Any]:
    """Takes the domain and its settings out of a command's options, as keywords for the Python API."""
    field_map = [each for each in (options.pop("field_map"), options.pop("fields")) if each]
    return {name: options.pop(name) for name in ("domain", "model", "threshold")} | {"field_map": field_map}


def _pairs(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    for value in values:
        if "=" not in value:
            raise click.BadParameter(f"{value!r} has no =; write it like site_id=PRN")
    return dict(value.partition("=")[::2] for value in values)


def read_limit(context: click.Context, option: click.Parameter, value: str) -> int | None:
    if value != "all" and not (value.isascii() and value.isdigit() and len(value) < 10 and int(value)):
        raise click.BadParameter(f"{value!r} is neither a whole number above 0 nor all.")
    return None if value == "all" else int(value)
