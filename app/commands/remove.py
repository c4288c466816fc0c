"""`sequela remove`."""

import click

import sequela
from sequela.commands.options import format_option, store_option
from sequela.commands.output import print_record
from sequela.commands.terminal import counted


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--collection", metavar="NAME", help="Look in this collection only.")
@click.option("--all", "whole", is_flag=True, help="Remove the whole of that collection.")
@store_option
@format_option()
def remove(ids: tuple[str, ...], collection: str | None, whole: bool, store: str, format: str) -> None:
    """Remove documents, and whatever only they supported.

    ID is a record's id or a document's IRI. If one is not found, nothing is removed.

    \b
      sequela remove story-17 story-18
      sequela remove --collection archive/2019.jsonl --all
    """
    # An empty shell variable in place of the ids must not take a whole collection with it.
    if whole == bool(ids) or (whole and collection is None):
        raise click.UsageError("Give documents' ids, or else --collection NAME --all.")
    removed = sequela.Store(store).remove(None if whole else ids, collection=collection)
    if format == "table":
        print(f"Removed {counted(removed, 'document')}.")
    else:
        print_record({"removed": removed}, format)
