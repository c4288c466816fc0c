"""`sequela extract`."""

import os
from contextlib import closing
from itertools import chain
from typing import Any

import click

import sequela
from sequela.commands.options import domain_settings, extraction_options, format_option, store_option
from sequela.commands.output import print_objects, print_rows
from sequela.commands.rejections import Rejections
from sequela.commands.terminal import counted, tell
from sequela.graph.folder import DEFAULT_STORE, StoreFolder


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("--text", "texts", multiple=True, help="Read this text. May be repeated.")
@extraction_options
@store_option
@format_option()
def extract(
    files: tuple[str, ...], texts: tuple[str, ...], workers: int, store: str, format: str, **reading: Any
) -> None:
    """Print the events in some text, and store nothing.

    FILE is JSON, a table, text, Markdown, Word, PDF, a saved page, a feed, a mailbox, WARC or Reuters SGML, compressed
    or not; a folder or archive of those; or - for standard input.
    If the store exists, its curators' additions to the ontology are used.

    \b
      sequela extract --text "Rebels seized the airport on Monday."
      sequela extract news.jsonl --format jsonl
      sequela extract --domain archaeology --text "Visited by OS (JLD) 27 April 1960."
    """
    from sequela.commands import listing, site_listing
    from sequela.extraction import additions_of
    from sequela.ontology.files import hidden_actions
    from sequela.workers import ONE_THREAD

    if not files and not texts:
        raise click.UsageError('Give a FILE, or - for standard input, or --text "...".')
    os.environ.update(ONE_THREAD)
    reject = Rejections()
    settings = domain_settings(reading)
    reader = sequela.Reader([*({"text": text} for text in texts), *files], **reading)
    curated = store if store != DEFAULT_STORE or StoreFolder(store).additions.is_dir() else None
    options: dict[str, Any] = {**settings, "store": curated, "workers": workers, "on_reject": reject}
    if format in ("json", "jsonl"):
        with closing(sequela.extract_json(reader, **options)) as objects:
            print_objects(objects, format)
    else:
        with closing(sequela.extract(reader, **options)) as extractions:
            if settings["domain"] == "archaeology":
                site_listing.print_records(extractions, format)
            elif format == "table":
                hidden = hidden_actions(additions_of(curated))
                for extraction in extractions:
                    listing.print_listing(extraction, hidden)
            else:
                print_rows(listing.COLUMNS, chain.from_iterable(map(listing.event_rows, extractions)), format)
    if reader.ignored_files:
        tell(f"Ignored {counted(reader.ignored_files, 'file')} of other formats.")
    reject.exit_if_any()
