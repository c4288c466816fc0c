"""`sequela query`."""

import re
import signal
import sys
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import click

import sequela
from sequela.commands.options import ROW_FORMATS, format_option, store_option
from sequela.commands.output import print_rows
from sequela.commands.predict import endpoint_options, store_if_any
from sequela.commands.terminal import tell

if TYPE_CHECKING:
    from sequela.queries.library import Query

_ASSIGNMENT = re.compile(r"(\w+)=(.*)", re.DOTALL)


@click.command()
@click.argument("text", metavar="[SPARQL | FILE | NAME]", required=False)
@click.argument("assignments", metavar="[PARAMETER=VALUE]...", nargs=-1)
@click.option("--list", "listing", is_flag=True, help="List the named queries and their parameters.")
@click.option("--show", is_flag=True, help="Print the query instead of running it.")
@click.option("--builtin", is_flag=True, help="Run it on the built-in rules instead of the store.")
@click.option("--as-of", metavar="DATE", help="Run it on the rules that `predict --as-of` uses, instead of the store.")
@endpoint_options
@store_option
@format_option("turtle", "ntriples", "sparql-json", "sparql-xml")
def query(
    text: str | None,
    assignments: tuple[str, ...],
    listing: bool,
    show: bool,
    builtin: bool,
    as_of: str | None,
    endpoint: str | None,
    timeout: float | None,
    store: str,
    format: str,
) -> None:
    """Run a named query, a file of SPARQL, or SPARQL itself.

    The prefixes are predeclared, and - reads the query from standard input.
    A value with no name is for the parameter that has no default.

    \b
      sequela query events since=2020 limit=20
      sequela query events-of-class Killing --format csv
      sequela query "SELECT (COUNT(*) AS ?n) { ?event a type:Earthquake }"
    """
    from sequela.queries.library import find_query

    if listing or text is None:
        _print_library(format)
        return
    found = find_query(sys.stdin.read() if text == "-" else text)
    if show:
        print(found.sparql.rstrip())
        return
    values = _values(found, assignments)
    if endpoint is not None and (builtin or as_of is not None):
        raise click.UsageError("--builtin and --as-of query rules on this machine; leave out --endpoint.")
    # Oxigraph cannot be interrupted, and a local reader has nothing to tidy up: let these end the process at once.
    for number in (signal.SIGINT, signal.SIGTERM) if endpoint is None else ():
        signal.signal(number, signal.SIG_DFL)
    if endpoint is not None:
        result = sequela.Remote(endpoint, store=store_if_any(store), timeout=timeout).query(found, **values)
    elif builtin or as_of is not None:
        forecaster = sequela.Forecaster(store_if_any(store) if builtin else store, as_of=as_of, on_notice=tell)
        result = forecaster.query(found, "built-in" if builtin else "store", **values)
    else:
        result = sequela.Store(store).query(found, **values)
    if format not in ROW_FORMATS:
        result.write(sys.stdout.buffer, format)
    elif result.kind == "answer" and format == "table":
        print(str(bool(result)).lower())
    else:
        default_limit = next((p.default for p in found.parameters if p.name == "limit" and p.name not in values), None)
        print_rows(result.columns, _rows(result, format == "table", default_limit), format)


def _values(found: "Query", assignments: tuple[str, ...]) -> dict[str, str]:
    values = {match[1]: match[2] for match in map(_ASSIGNMENT.fullmatch, assignments) if match}
    required = (p.name for p in found.parameters if p.default is None and p.name not in values)
    for value in (word for word in assignments if not _ASSIGNMENT.fullmatch(word)):
        if (name := next(required, None)) is None:
            raise click.UsageError(f"Write {value!r} as PARAMETER=VALUE, or put quotes around a value with spaces.")
        values[name] = value
    return values


def _rows(result: "sequela.Result", shorten: bool, default_limit: str | None) -> Iterator[dict[str, Any]]:
    count, iri = 0, sequela.Iri
    for row in result:
        count += 1
        yield {k: _shorten(v, result.prefixes) if isinstance(v, iri) else v for k, v in row.items()} if shorten else row
    if str(count) == default_limit:
        tell(f"These are the first {count} rows; give limit=N or limit=all for more.")


def _shorten(iri: str, prefixes: Mapping[str, str]) -> str:
    return next((f"{name}:{iri.removeprefix(start)}" for name, start in prefixes.items() if iri.startswith(start)), iri)


def _print_library(format: str) -> None:
    queries = sequela.named_queries().values()
    if format != "table":
        rows = (
            {"name": query.name, "summary": query.summary, "parameters": [p._asdict() for p in query.parameters]}
            for query in queries
        )
        print_rows(["name", "summary", "parameters"], rows, format)
        return
    for query in queries:
        click.echo(f"{click.style(query.name, bold=True)}: {query.summary}")
        for parameter in query.parameters:
            click.echo(f"    {f'{parameter.name}={parameter.default or parameter.name.upper()}':17}  {parameter.help}")
