"""`sequela ontology`: what a store adds to the ontology."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, TypeVar

import click

import sequela
from sequela.commands import ontology_listing as listing
from sequela.commands.ontology_checks import COMMANDS
from sequela.commands.options import REJECTED, format_option, read_limit, store_option
from sequela.commands.terminal import Progress, tell

_Command = TypeVar("_Command", bound=Callable[..., Any])

_name = click.option("--name", metavar="NAME", help="One name for all of the files.  [default: each file's own]")
_classes = click.option(
    "--for",
    "classes",
    metavar="CLASS",
    multiple=True,
    help="What a thesaurus is for: sitetype, artefact, period, event or place in site records, or noun in news.  "
    "[default: by its title and terms]",
)
_later = click.option("--later", is_flag=True, help="Leave the stored documents as they are until `apply`.")
_reasoner = click.option(
    "--reasoner/--no-reasoner", default=True, help="Whether the checks take in HermiT, which needs Java."
)


def _running(command: _Command) -> _Command:
    workers = click.option(
        "--workers", metavar="N", type=click.IntRange(1), help="Processes to use.  [default: all cores]"
    )
    return workers(store_option(format_option()(command)))


@contextmanager
def _progress() -> Iterator[Callable[[str], None]]:
    from sequela.workers import ONE_THREAD

    os.environ.update(ONE_THREAD)
    with closing(Progress()) as progress:
        yield lambda stage: progress.update(lambda: stage)


@click.group(commands=COMMANDS)
def ontology() -> None:
    """Find what the ontology lacks, and add your own terms, thesauri and gazetteers to a store.

    \b
      sequela ontology gaps --output mine.ttl
      sequela ontology diff mine.ttl
      sequela ontology add mine.ttl monument-types.rdf.gz
      sequela ontology remove monument-types
    """


@ontology.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@_name
@_classes
@_later
@_reasoner
@click.option("--base", metavar="IRI", help="What the data's IRIs begin with. Fixed when the store is made.")
@_running
def add(files: tuple[str, ...], base: str | None, store: str, format: str, **options: Any) -> None:
    """Check your terms, an edited export, a thesaurus or a gazetteer, and apply them to the store.

    FILE is RDF (Turtle, N-Triples, RDF/XML, JSON-LD and others) or a table (CSV, TSV), gzipped or not.
    Adding under the same name again replaces it, or resumes an interrupted run. Nothing is fetched from the network.
    """
    with _progress() as on_progress:
        change = sequela.Store(store, base=base).ontology.add(files, on_progress=on_progress, **options)
    if not change.additions:
        tell("The export has no edits of its own, so nothing is added.")
    for each in change.additions:
        if each.kind == "thesaurus" and not each.classes:
            tell(f"Nothing is linked to {each.name}. To use its terms, add it again with --for CLASS.")
    _finish("Added", change, format, later=options["later"])


@ontology.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@_later
@_reasoner
@_running
def remove(names: tuple[str, ...], store: str, format: str, **options: Any) -> None:
    """Delete additions, by the names that `list` shows, and update the stored documents."""
    with _progress() as on_progress:
        change = sequela.Store(store).ontology.remove(names, on_progress=on_progress, **options)
    _finish("Removed", change, format, later=options["later"])


@ontology.command()
@click.option("--model", metavar="DIR", help="The model of site records, if the store cannot find it.")
@click.option("--field-map", metavar="FILE", help="Their field map, if the store does not know it.")
@click.option("--field", "fields", metavar="FIELD=COLUMN", multiple=True, help="The same, a field at a time.")
@_running
def apply(field_map: str | None, fields: tuple[str, ...], store: str, format: str, **options: Any) -> None:
    """Update the documents that were extracted with another ontology than the store's, from their stored text."""
    maps = [each for each in (field_map, dict(each.partition("=")[::2] for each in fields)) if each]
    with _progress() as on_progress:
        change = sequela.Store(store).ontology.apply(field_map=maps, on_progress=on_progress, **options)
    listing.print_applied(change, format)
    if change.outdated:
        raise click.exceptions.Exit(REJECTED)


@ontology.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
@_name
@_classes
@click.option("--remove", metavar="NAME", multiple=True, help="An addition to leave out. May be repeated.")
@click.option(
    "--sample",
    metavar="N",
    default="2000",
    show_default=True,
    callback=read_limit,
    help="The most documents to extract for the count, or all.",
)
@_reasoner
@_running
def diff(files: tuple[str, ...], store: str, format: str, **options: Any) -> None:
    """Show what `add` would change in the ontology, and in how many stored events. Nothing is changed."""
    with _progress() as on_progress:
        found = sequela.Store(store).ontology.diff(files, on_progress=on_progress, **options)
    listing.print_diff(found, format)


@ontology.command()
@click.option(
    "--kind",
    "kinds",
    type=click.Choice(["verb", "event", "noun", "term", "place"]),
    multiple=True,
    help="Verbs, event nouns, other nouns of news, terms of site records, or places. May be repeated.  [default: all]",
)
@click.option(
    "--limit", metavar="N", default="15", show_default=True, callback=read_limit, help="Of each kind, or all."
)
@click.option("--output", metavar="FILE", help="Write the suggestions to a new file of Turtle, which `add` takes.")
@store_option
@format_option()
def gaps(store: str, format: str, **options: Any) -> None:
    """List the commonest verbs, terms and places that were left unlinked, with examples and suggestions."""
    listing.print_gaps(sequela.Store(store).ontology.gaps(**options), format)
    if options["output"]:
        tell(f"Wrote {options['output']}. Edit it, and try it with `sequela ontology diff`.")


@ontology.command("list")
@store_option
@format_option()
def list_additions(store: str, format: str) -> None:
    """List the store's thesauri, gazetteers and other additions."""
    listing.print_additions(sequela.Store(store).ontology.list(), format)


def _finish(verb: str, change: "sequela.OntologyChange", format: str, *, later: bool) -> None:
    listing.print_change(verb, change, format)
    if change.outdated and not later:
        raise click.exceptions.Exit(REJECTED)
