"""`sequela export`."""

import sys
from typing import TYPE_CHECKING, Any

import click

import sequela
from sequela.commands.options import store_option
from sequela.commands.terminal import counted, tell

if TYPE_CHECKING:
    from sequela.exporting import ExportReport

_FORMATS = ("nquads", "trig", "ntriples", "turtle", "rdfxml", "jsonld", "csv", "geojson", "update")
_UNITS = {"csv": "row", "geojson": "place"}


def _version_or_file(context: click.Context, option: click.Parameter, value: str | None) -> int | str | None:
    return int(value) if value and value.isascii() and value.isdigit() and len(value) < 19 else value


@click.command()
@click.option("--output", "-o", metavar="FILE", required=True, help="The file or bag; - for standard output.")
@store_option
@click.option("--format", type=click.Choice(_FORMATS), help="[default: by the file's name, or nquads]")
@click.option("--compression", type=click.Choice(["none", "gzip", "bzip2", "xz"]), help="[default: by the file's name]")
@click.option("--domain", type=click.Choice(["news", "archaeology"]), help="Only this kind of document.")
@click.option("--since", metavar="DATE", help="Leave out what may be before this year, month or day.")
@click.option("--until", metavar="DATE", help="Leave out what may be after it.")
@click.option("--source", "sources", metavar="NAME", multiple=True, help="A collection or outlet. May be repeated.")
@click.option("--min-confidence", metavar="P", type=float, help="Leave out less certain events and links.")
@click.option(
    "--changed-since",
    metavar="VERSION|FILE",
    callback=_version_or_file,
    help="Only what changed since a version or an earlier export, as a SPARQL update.",
)
@click.option(
    "--profile",
    type=click.Choice(["crm", "public"]),
    multiple=True,
    help="crm: CIDOC CRM alone. public: no source text, exact find-spots or finders. Both may be given.",
)
@click.option("--base", metavar="IRI", help="Put the data's IRIs under this base.")
@click.option("--bag", is_flag=True, help="Write a BagIt folder, with checksums and a description.")
@click.option("--title", metavar="TEXT", help="The bag's title.")
@click.option("--publisher", metavar="NAME", help="Who publishes the bag.")
@click.option("--licence", "--license", "licence", metavar="TEXT", help="An IRI, an id such as CC-BY-4.0, or words.")
@click.option("--description", metavar="TEXT", help="What the bag holds.")
@click.option("--identifier", metavar="TEXT", help="The bag's identifier, such as a DOI.")
def export(output: str, store: str, **options: Any) -> None:
    """Write the graph, or a part of it, as RDF, a table of events or a map of places.

    The file appears only when it is complete.

    \b
      sequela export --output all.nq.gz
      sequela export --output events.csv --since 2020 --min-confidence 0.8
      sequela export --output sites.ttl --domain archaeology --profile public
      sequela export --output delta.ru --changed-since all.nq.gz
      sequela export --output deposit --bag --title "Orkney sites" --licence CC-BY-4.0
    """
    _summarise(sequela.Store(store).export(sys.stdout.buffer if output == "-" else output, **options))


def _summarise(report: "ExportReport") -> None:
    written = counted(report.written, _UNITS.get(report.format, "triple"))
    if report.format == "update":
        drops, deletes = counted(report.dropped, "graph"), counted(report.deleted, "triple")
        tell(f"The update to version {report.version} drops {drops}, deletes {deletes} and inserts {written}.")
    else:
        tell(f"Exported {written} from version {report.version}.")
    if report.left_out:
        tell(f"RDF/XML cannot name some fields, so only sq:fields has their {counted(report.left_out, 'value')}.")
