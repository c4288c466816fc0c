"""`sequela export`."""

import sys

import click

import sequela
from sequela.commands.options import store_option


@click.command()
@click.option("--output", "-o", metavar="FILE", required=True, help="Gzipped if it ends in .gz; - for standard output.")
@store_option
@click.option("--format", type=click.Choice(["nquads"]), default="nquads", show_default=True, help="The RDF format.")
def export(output: str, store: str, format: str) -> None:
    """Write the whole graph as N-Quads.

    The file appears only when it is complete.

    \b
      sequela export --output events.nq.gz
    """
    sequela.Store(store).export(sys.stdout.buffer if output == "-" else output)
