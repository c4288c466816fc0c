"""The options that mean the same in every command."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from sequela.graph.folder import DEFAULT_STORE

_Command = TypeVar("_Command", bound=Callable[..., Any])

ROW_FORMATS = ("table", "csv", "tsv", "json", "jsonl")
INPUT_FORMATS = "jsonl json table text markdown word pdf html feed mbox email warc reuters"
REJECTED = 3
"""The exit status when the run finished but left records out."""

store_option = click.option("--store", metavar="DIR", default=DEFAULT_STORE, show_default=True, help="The store.")


def format_option(*more: str) -> Callable[[_Command], _Command]:
    choices = click.Choice([*ROW_FORMATS, *more])
    return click.option("--format", type=choices, default="table", show_default=True, help="How to print the result.")


def reading_options(command: _Command) -> _Command:
    """Passes the keywords of `sequela.Reader`."""
    columns = (
        "The column that holds id, date, title or text; for archaeology also site_id, name, type, lat, lon, wkt, "
        "easting, northing, grid_reference or rights. May be repeated."
    )
    for_the_map: dict[str, Any] = {"callback": _keep_fields, "is_eager": True, "expose_value": False}
    formats = click.Choice(INPUT_FORMATS.split())
    for option in (
        click.option("--any-language", is_flag=True, help="Read text that does not look like English."),
        click.option("--date-format", metavar="PATTERN", help="How dates are written, such as %d/%m/%y."),
        click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read dates such as 03/04/2020."),
        click.option("--encoding", metavar="NAME", help="The files' encoding.  [default: from their bytes]"),
        click.option("--input-format", type=formats, help="[default: from the file's name or its start]"),
        click.option("--field-map", metavar="FILE", callback=_field_map, help="A TOML or JSON file of those."),
        click.option("--field", metavar="FIELD=COLUMN", multiple=True, help=columns, **for_the_map),
        click.option("--collection", metavar="NAME", help="The records' collection.  [default: FOLDER/FILE]"),
    ):
        command = option(command)
    return command


def reader_keywords(options: dict[str, Any]) -> dict[str, Any]:
    """Takes the reading options out of a command's, as keywords for `sequela.Reader`."""
    names = ("collection", "field_map", "input_format", "encoding", "date_order", "date_format", "any_language")
    return {name: options.pop(name) for name in names}


def input_options(command: _Command, domains: tuple[str, ...] = ("news",)) -> _Command:
    """Passes `domain` and `workers`, and the reading options."""
    command = reading_options(command)
    for option in (
        click.option("--workers", metavar="N", type=click.IntRange(1), help="Processes to use.  [default: all cores]"),
        click.option("--domain", type=click.Choice(domains), default="news", help="The kind of text."),
    ):
        command = option(command)
    return command


def extraction_options(command: _Command) -> _Command:
    """The input options, for either domain, and those that `domain_settings` takes."""
    for option in (
        click.option("--threshold", metavar="P", type=float, help="Archaeology: the least confidence, from 0 to 1."),
        click.option("--model", metavar="DIR", help="Archaeology: a model that `sequela train` wrote."),
    ):
        command = option(command)
    return input_options(command, ("news", "archaeology"))


def domain_settings(options: dict[str, Any]) -> dict[str, Any]:
    """Takes the domain and its settings out of a command's options, as keywords for the Python API."""
    settings = {name: options.pop(name) for name in ("domain", "model", "threshold")}
    return settings | {"field_map": options.pop("field_map") if settings["domain"] == "archaeology" else None}


def _keep_fields(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> None:
    for value in values:
        if "=" not in value:
            raise click.BadParameter(f"{value!r} has no =; write it like text=Body")
    context.meta["fields"] = dict(value.partition("=")[::2] for value in values)


def _field_map(context: click.Context, option: click.Parameter, file: str | None) -> list[Any]:
    """The file and then each --field, which is eager so that it has been read by now."""
    return [each for each in (file, context.meta["fields"]) if each]


def read_limit(context: click.Context, option: click.Parameter, value: str) -> int | None:
    if value != "all" and not (value.isascii() and value.isdigit() and len(value) < 10 and int(value)):
        raise click.BadParameter(f"{value!r} is neither a whole number above 0 nor all.")
    return None if value == "all" else int(value)
