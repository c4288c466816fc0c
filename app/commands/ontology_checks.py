"""`sequela ontology export` and `sequela ontology check`."""

import click

COMMANDS: list[click.Command] = []
