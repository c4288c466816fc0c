"""`sequela serve`."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

import sequela
from sequela.commands.options import store_option
from sequela.commands.terminal import tell

_Command = TypeVar("_Command", bound=Callable[..., Any])


def _limit(name: str, unit: str, default: float, help: str) -> Callable[[_Command], _Command]:
    above_zero = click.FloatRange(0, min_open=True)
    return click.option(name, metavar=unit, type=above_zero, default=default, help=f"{help}  [default: {default}]")


@click.command()
@store_option
@click.option("--profile", type=click.Choice(["public"]), help="Show no source text, exact find-spots or finders.")
@click.option("--host", metavar="ADDRESS", default="127.0.0.1", show_default=True, help="Where to listen.")
@click.option(
    "--port", metavar="N", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks one."
)
@click.option("--public-url", metavar="URL", help="The address under which a proxy shows the server.")
@click.option("--allow-host", "allow_hosts", metavar="NAME", multiple=True, help="Another name to answer under.")
@click.option("--allow-origin", "allow_origins", metavar="URL", multiple=True, help="A site that may read it, or *.")
@click.option(
    "--workers", metavar="N", type=click.IntRange(1), help="Queries at once, per lane.  [default: cores, 2 to 8]"
)
@_limit("--timeout", "SECONDS", 30, "The deadline for a request.")
@_limit("--max-request", "MB", 1, "The largest request.")
@_limit("--max-result", "MB", 64, "The largest answer.")
@_limit("--max-memory", "MB", 2048, "The memory of each worker.")
def serve(store: str, **options: Any) -> None:
    """Start the explorer, the SPARQL endpoint and the JSON API. None of them can change the graph.

    \b
      sequela serve
      sequela serve --allow-origin https://editor.example.org
      sequela serve --profile public --public-url https://example.org/news/
    """

    subject = f"the public profile of {store}" if options["profile"] else store

    def announce(address: str) -> None:
        public = options["public_url"]
        shown = public.rstrip("/") + "/" if public else address
        tell(f"Serving {subject} at {address}{f' as {shown}' if public else ''}")
        tell(f"The SPARQL endpoint is {shown}sparql. Press Ctrl-C to stop.")

    if options["profile"]:
        tell("Bringing the store's public copy up to date.")
    sequela.serve(store, on_ready=announce, **options)
