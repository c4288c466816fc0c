"""sequela serve"""

import click

from sequela.commands.options import store_option


@click.command()
@store_option
@click.option("--port", metavar="N", type=click.IntRange(0, 65535), default=8000, show_default=True, help="The port.")
def serve(store: str, port: int) -> None:
    """Start the SPARQL endpoint and the explorer."""
    from sequela.server import running

    running.serve(store, port)
