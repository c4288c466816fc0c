"""`sequela remove`."""

import click

import sequela
from sequela.commands.options import format_option, store_option
from sequela.commands.output import print_record
from sequela.commands.terminal import counted, tell


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--collection", metavar="NAME", help="Look in this collection only.")
@click.option("--all", "whole", is_flag=True, help="Remove the whole of that collection.")
@click.option("--erase", is_flag=True, help="Leave none of their text on disk. This rewrites the database.")
@store_option
@format_option()
def remove(ids: tuple[str, ...], collection: str | None, whole: bool, erase: bool, store: str, format: str) -> None:
    """Remove documents, and whatever only they supported.

    ID is a record's id or a document's IRI. If one is not found, nothing is removed.
    With --erase, rules and analyses made from them go too. Given alone, it erases all that was removed before.

    \b
      sequela remove story-17 story-18
      sequela remove --collection archive/2019.jsonl --all
      sequela remove story-17 --erase
    """
    is_sweep = erase and not (ids or whole) and collection is None
    # An empty shell variable in place of the ids must not take a whole collection with it.
    if not is_sweep and (whole == bool(ids) or (whole and collection is None)):
        raise click.UsageError("Give documents' ids, or else --collection NAME --all.")
    if erase:
        _erase(sequela.Store(store), ids or None, collection, format)
        return
    removed = sequela.Store(store).remove(ids or None, collection=collection)
    if format == "table":
        print(f"Removed {counted(removed, 'document')}.")
    else:
        print_record({"removed": removed}, format)


def _erase(store: "sequela.Store", ids: tuple[str, ...] | None, collection: str | None, format: str) -> None:
    try:
        done = store.erase(ids, collection=collection)
    except sequela.ErasureError as error:
        _tell_of(error.report)
        raise
    if format != "table":
        print_record(done._asdict(), format)
    elif not done.removed:
        print(f"Removed nothing. Erased what was left of {counted(done.erased, 'document')} removed before.")
    elif earlier := done.erased - done.removed:
        print(f"Erased {counted(done.erased, 'document')}, of which {earlier:,} had been removed before.")
    else:
        print(f"Removed and erased {counted(done.removed, 'document')}.")
    _tell_of(done)


def _tell_of(done: "sequela.Erased") -> None:
    if done.dropped:
        tell(f"Also deleted, as made from their text: {', '.join(done.dropped)}. You can make these again.")
    if done.quoted_in:
        tell(f"Some of their words remain in {', '.join(done.quoted_in)}. Remove those, and erase again.")
    if done.not_searched:
        tell(f"Not Sequela's, and so not erased: {', '.join(done.not_searched)}.")
