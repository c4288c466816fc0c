"""`sequela predict`."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing
from itertools import chain
from typing import Any, TypeVar

import click

import sequela
from sequela.commands.options import format_option, input_options, store_option
from sequela.commands.output import json_object, print_objects, print_rows
from sequela.commands.rejections import Rejections
from sequela.commands.terminal import counted, tell
from sequela.graph.folder import StoreFolder

_Command = TypeVar("_Command", bound=Callable[..., Any])


def store_if_any(store: str) -> str | None:
    """None if there is no store in the default place. One that the command line names must be there."""
    is_named = click.get_current_context().get_parameter_source("store") != click.core.ParameterSource.DEFAULT
    return store if is_named or StoreFolder(store).exists() else None


def endpoint_options(command: _Command) -> _Command:
    timeout = "With --endpoint: how long to wait for a reply.  [default: 300]"
    command = click.option("--timeout", metavar="SECONDS", type=float, help=timeout)(command)
    return click.option("--endpoint", metavar="URL", help="Ask the copy that `sequela publish` keeps there.")(command)


@click.command()
@click.argument("event", metavar="[TEXT | IRI]", required=False)
@click.option("--input", "files", metavar="FILE", multiple=True, help="Predict for each record. May be repeated.")
@click.option("--top", metavar="N", type=click.IntRange(1), default=5, show_default=True, help="How many to give.")
@click.option("--causes", is_flag=True, help="Give the likely causes instead of the effects.")
@click.option("--steps", metavar="2|3", type=click.IntRange(1, 3), default=1, help="Give chains of this length.")
@click.option("--as-of", metavar="DATE", help="Use nothing later than this year, month or day.")
@click.option("--no-builtin", is_flag=True, help="Use the store's rules alone.")
@click.option("--why", is_flag=True, help="Add each rule, its precedents and its query to the table.")
@click.option("--save", metavar="NAME", help="Keep the predictions in the store, in a graph of this name.")
@input_options
@endpoint_options
@store_option
@format_option()
def predict(
    event: str | None,
    files: tuple[str, ...],
    top: int,
    causes: bool,
    steps: int,
    as_of: str | None,
    no_builtin: bool,
    why: bool,
    save: str | None,
    domain: str,
    workers: int | None,
    endpoint: str | None,
    timeout: float | None,
    store: str,
    format: str,
    **reading: Any,
) -> None:
    """Say what may follow an event, and why.

    TEXT is a sentence, a headline or a noun phrase, and IRI is that of a stored event. The built-in rules need no
    store. If there is one, what `sequela learn` has learned from it is used too.

    \b
      sequela predict "Magnitude 7 earthquake strikes off Chile"
      sequela predict "ferry accident" --steps 2
      sequela predict "Prime minister resigns" --causes --why
      sequela predict --input headlines.jsonl --format jsonl
    """
    from sequela.workers import ONE_THREAD

    if (event is None) != bool(files) or (event is not None and not event.strip()):
        raise click.UsageError('Give one event in quotes, such as "A ferry sinks", or else --input FILE.')
    os.environ.update(ONE_THREAD)
    reject = Rejections()
    folder = store if no_builtin else store_if_any(store)
    forecaster = sequela.Forecaster(
        folder, builtin=not no_builtin, as_of=as_of, on_notice=tell, endpoint=endpoint, timeout=timeout
    )
    question: dict[str, Any] = {"top": top, "causes": causes, "steps": steps, "save": save}
    if event is not None:
        forecast = forecaster.predict(event, **question)
        _print([forecast], "jsonl" if format == "json" else format, why=why, as_of=as_of, with_ids=False)
    else:
        reader = sequela.Reader(files, **reading)
        with closing(
            forecaster.predict_all(reader, domain=domain, workers=workers, on_reject=reject, **question)
        ) as found:
            _print(found, format, why=why, as_of=as_of, with_ids=True)
        if reader.ignored_files:
            tell(f"Ignored {counted(reader.ignored_files, 'file')} of other formats.")
    if save is not None:
        tell(f"Saved as {save!r}; `sequela query predictions` lists them.")
    reject.exit_if_any()


def _print(
    forecasts: Iterable["sequela.Forecast"], format: str, *, why: bool, as_of: str | None, with_ids: bool
) -> None:
    from sequela.commands import forecast_listing

    if format == "table":
        for number, forecast in enumerate(forecasts):
            if number:
                print()
            forecast_listing.print_forecast(forecast, why=why, as_of=as_of, with_id=with_ids)
    elif format in ("json", "jsonl"):
        print_objects((json_object(forecast.to_dict()) for forecast in forecasts), format)
    else:
        print_rows(forecast_listing.COLUMNS, chain.from_iterable(map(forecast_listing.rows_of, forecasts)), format)
