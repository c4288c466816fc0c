"""`sequela review`."""

import click


@click.group()
def review() -> None:
    """Accept, reject or correct what was extracted."""
