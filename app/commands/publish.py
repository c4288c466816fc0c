"""`sequela publish`."""

from contextlib import closing
from typing import Any

import click

import sequela
from sequela.commands.options import format_option, store_option
from sequela.commands.output import print_record
from sequela.commands.terminal import Progress, counted, tell


@click.command()
@click.argument("endpoint")
@click.option("--update-endpoint", metavar="URL", help="Where updates go, if the target has a second address for them.")
@click.option("--profile", type=click.Choice(["public"]), help="Send only what `export --profile public` would write.")
@click.option("--verify", is_flag=True, help="Compare the size of every document too, and send again what differs.")
@click.option("--replace", is_flag=True, help="First delete the target's graphs under this store's base.")
@click.option("--batch-size", metavar="N", type=click.IntRange(1), help="Quads in a request.  [default: 2000]")
@click.option("--timeout", metavar="SECONDS", type=float, help="How long to wait for a reply.  [default: 300]")
@store_option
@format_option()
def publish(endpoint: str, store: str, format: str, **options: Any) -> None:
    """Keep another SPARQL store in step with this one.

    Only what has changed or gone since the last run is sent, and running again resumes an interrupted run. A login is
    taken from SEQUELA_ENDPOINT_USER and SEQUELA_ENDPOINT_PASSWORD.

    \b
      sequela publish http://localhost:8890/sparql-auth
      sequela publish http://localhost:7878/query --update-endpoint http://localhost:7878/update
    """
    given = {name: value for name, value in options.items() if value is not None}
    with closing(Progress()) as progress:
        report = sequela.Store(store).publish(
            endpoint, **given, on_progress=lambda report: progress.update(lambda: _progress(report))
        )
    if format != "table":
        print_record(vars(report), format)
        return
    if not report.from_version and report.requests:
        tell("The target had no whole copy of this store, so all that it lacked was sent.")
    if report.repaired:
        tell(f"{counted(report.repaired, 'graph')} had been changed in the target, and had to be sent again.")
    done = f"sent {counted(report.quads, 'quad')} of {counted(report.sent, 'graph')}, and removed {report.removed:,}"
    print(f"{report.endpoint} holds version {report.version}: {done if report.requests else 'nothing to send'}.")


def _progress(report: "sequela.PublishReport") -> str:
    done = report.sent + report.removed + report.unchanged
    return f"{done:,} of {counted(report.due, 'graph')}, {counted(report.quads, 'quad')}"
