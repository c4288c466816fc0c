"""`sequela ingest`."""

import os
from contextlib import closing
from typing import Any

import click

import sequela
from sequela.commands.options import REJECTED, domain_settings, extraction_options, format_option, store_option
from sequela.commands.output import print_record
from sequela.commands.terminal import Progress, counted, tell

_OUTCOMES = ("added", "replaced", "unchanged", "duplicates", "rejected")


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@extraction_options
@click.option("--base", metavar="IRI", help="What the data's IRIs begin with. Fixed when the store is made.")
@click.option("--scheduler", metavar="ADDRESS", help="Extract on the Dask cluster with this scheduler.")
@store_option
@format_option()
def ingest(
    files: tuple[str, ...],
    workers: int,
    scheduler: str | None,
    base: str | None,
    store: str,
    format: str,
    **reading: Any,
) -> None:
    """Extract the events in files, and store them.

    FILE is JSON, a table, text, Markdown, Word, PDF, a saved page, a feed, a mailbox, WARC or Reuters SGML, compressed
    or not; a folder or archive of those; or - for standard input.
    Unchanged documents are skipped and changed ones replaced, so running again resumes an interrupted run.

    \b
      sequela ingest news.jsonl.gz archive/
      sequela ingest sites.csv --domain archaeology --field site_id=PRN
    """
    from sequela.workers import ONE_THREAD

    os.environ.update(ONE_THREAD)
    settings = domain_settings(reading)
    with closing(Progress()) as progress:
        report = sequela.Store(store, base=base).ingest(
            sequela.Reader(files, **reading),
            **settings,
            workers=workers,
            scheduler=scheduler,
            on_reject=lambda rejection: tell(str(rejection)),
            on_progress=lambda report: progress.update(lambda: _summary(report)),
        )
    if format == "table":
        print(f"Read {_summary(report)}.")
    else:
        print_record({name: value for name, value in vars(report).items() if name != "rejections"}, format)
    if report.undated and settings["domain"] == "news":  # A site record's date is never its events'.
        tell(f'{counted(report.undated, "document")} had no "date" and will stay undated.')
    if report.ignored_files:
        tell(f"Ignored {counted(report.ignored_files, 'file')} of other formats.")
    if report.rejected:
        raise click.exceptions.Exit(REJECTED)


def _summary(report: "sequela.IngestReport") -> str:
    counts = {name: getattr(report, name) for name in _OUTCOMES}
    parts = [f"{count:,} {name.replace('duplicates', 'duplicate')}" for name, count in counts.items() if count]
    records = counted(sum(counts.values()), "record")
    return f"{records} ({', '.join(parts)}), {counted(report.events, 'new event')}" if parts else records
