"""`sequela ontology`: what a store adds to the ontology."""

import click

import sequela
from sequela.commands.ontology_checks import COMMANDS
from sequela.commands.options import format_option, store_option
from sequela.commands.output import print_rows
from sequela.commands.terminal import counted, safe, tell


@click.group(commands=COMMANDS)
def ontology() -> None:
    """Add thesauri, gazetteers and your own terms to a store.

    \b
      sequela ontology add monument-types.rdf.gz
      sequela ontology list
      sequela ontology remove monument-types
    """


@ontology.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--name", metavar="NAME", help="One name for all of the files.  [default: each file's own]")
@click.option(
    "--for",
    "classes",
    metavar="CLASS",
    multiple=True,
    help="What its terms are for: sitetype, artefact, period, event or place.  [default: by its title and terms]",
)
@click.option("--base", metavar="IRI", help="What the data's IRIs begin with. Fixed when the store is made.")
@store_option
@format_option()
def add(
    files: tuple[str, ...], name: str | None, classes: tuple[str, ...], base: str | None, store: str, format: str
) -> None:
    """Check a thesaurus, a gazetteer or a curator's additions, and keep them in the store.

    FILE is RDF (Turtle, N-Triples, RDF/XML, JSON-LD and others) or a table (CSV, TSV), gzipped or not.
    Adding under the same name again replaces it. Nothing is fetched from the network.
    """
    change = sequela.Store(store, base=base).ontology.add(files, name=name, classes=classes)
    _print_change("Added", change, format)
    for each in change.additions:
        if each.kind == "thesaurus" and not each.classes:
            tell(f"Nothing is linked to {each.name}. To use its terms, add it again with --for CLASS.")


@ontology.command("list")
@store_option
@format_option()
def list_additions(store: str, format: str) -> None:
    """List the store's thesauri, gazetteers and other additions."""
    _print_additions(sequela.Store(store).ontology.list(), format)


@ontology.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@store_option
@format_option()
def remove(names: tuple[str, ...], store: str, format: str) -> None:
    """Delete additions from the store, by the names that `list` shows."""
    _print_change("Removed", sequela.Store(store).ontology.remove(names), format)


def _print_change(verb: str, change: "sequela.OntologyChange", format: str) -> None:
    if format != "table":
        _print_additions(change.additions, format)
    for each in change.additions if format == "table" else ():
        sizes = [counted(count, noun) for count, noun in ((each.concepts, "concept"), (each.places, "place")) if count]
        used = f", for {', '.join(each.classes)}" if each.classes else ""
        print(safe(f"{verb} {each.name}{': ' if sizes else ''}{' and '.join(sizes)}{used}."))
    if change.outdated:
        tell(f"{counted(change.outdated, 'stored document')} came before this change. Ingest again to apply it.")


def _print_additions(additions: "list[sequela.Addition]", format: str) -> None:
    rows = [each._asdict() for each in additions]
    if format == "table":
        rows = [row | {key: ", ".join(row[key]) for key in ("classes", "titles")} for row in rows]
    print_rows(sequela.Addition._fields, rows, format)
