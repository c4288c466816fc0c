"""`sequela publish`."""

import click


@click.command()
def publish() -> None:
    """Keep another SPARQL store in step with this one."""
