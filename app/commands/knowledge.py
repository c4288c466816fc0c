"""The commands that bring in outside knowledge: `sequela import` and `sequela enrich`."""

from contextlib import closing
from typing import Any

import click

import sequela
from sequela.commands.options import REJECTED, format_option, store_option
from sequela.commands.output import print_record, print_rows
from sequela.commands.terminal import Progress, counted, safe, tell


@click.command("import")
@click.argument("files", metavar="FILE...", nargs=-1)
@click.option("--name", metavar="NAME", help="One name for all of the files.  [default: each file's own]")
@click.option("--list", "listing", is_flag=True, help="List the imports and the endpoints' graphs.")
@click.option("--remove", metavar="NAME", multiple=True, help="Remove this import.")
@click.option("--base", metavar="IRI", help="What the data's IRIs begin with. Fixed when the store is made.")
@store_option
@format_option()
def import_rdf(
    files: tuple[str, ...],
    name: str | None,
    listing: bool,
    remove: tuple[str, ...],
    base: str | None,
    store: str,
    format: str,
) -> None:
    """Add your own RDF to the store, or restore a store from its export.

    FILE is Turtle, N-Triples, N-Quads, TriG, RDF/XML or JSON-LD, gzipped or not; - is standard input.
    Each import is a graph of its own, and importing under the same name again replaces it.
    A full export of Sequela's, or a bag that holds one, makes a new store instead.

    \b
      sequela import offices.ttl
      sequela import events.nq.gz --store restored
      sequela import --list
      sequela import --remove offices
    """
    if bool(files) + listing + bool(remove) != 1 or (name is not None and not files):
        raise click.UsageError("Give files, or else --list, or else --remove NAME.")
    target = sequela.Store(store, base=base)
    if remove:
        removed = target.remove_imports(remove)
        _print_result(f"Removed {counted(removed, 'import')}.", {"removed": removed}, format)
        return
    if _has_deposit(files):
        if len(files) > 1 or name is not None:
            raise click.UsageError("A full export or a bag makes a whole store: give it alone, and with no --name.")
        _print_restored(target.restore(files[0]), store, format)
        return
    imports = target.imports() if listing else target.import_rdf(files, name=name)
    if format == "table" and not listing:
        for done in imports:
            withheld = f", of which other graphs already hold {done.withheld:,}" if done.withheld else ""
            print(safe(f"Imported {counted(done.triples, 'triple')} as {done.name}{withheld}."))
    elif format == "table":
        rows = (entry._asdict() | {"sources": ", ".join(entry.sources)} for entry in imports)
        print_rows(sequela.Import._fields[:-1], rows, format)
    else:
        print_rows(sequela.Import._fields, (entry._asdict() for entry in imports), format)


def _has_deposit(files: tuple[str, ...]) -> bool:
    from sequela.graph.deposit.marks import is_deposit

    return any(map(is_deposit, files))


def _print_restored(done: "sequela.Restored", store: str, format: str) -> None:
    sizes = f"{counted(done.documents, 'document')}, {counted(done.events, 'event')} and {counted(done.quads, 'quad')}"
    checked = " The bag's checksums are right." if done.from_bag else ""
    _print_result(safe(f"Restored {sizes} into {store}.{checked}"), done._asdict(), format)


@click.command()
@click.option("--endpoint", metavar="URL", required=True, help="A SPARQL endpoint, or the word wikidata.")
@click.option("--dialect", type=click.Choice(["wikidata", "generic"]), help="How to ask.  [default: by the address]")
@click.option("--query", metavar="FILE", help="Ask with your own CONSTRUCT query, which has $batch in its pattern.")
@click.option("--dry-run", is_flag=True, help="Print what would be sent, and send nothing.")
@click.option("--limit", metavar="N", type=click.IntRange(0), help="Ask about at most N entities, most named first.")
@click.option("--refresh", is_flag=True, help="Ask again about entities whose answers are cached.")
@click.option("--remove", is_flag=True, help="Remove this endpoint's facts and cached answers.")
@click.option("--contact", metavar="ADDRESS", help="Your email address or URL, for the endpoint's operators.")
@click.option("--batch-size", metavar="N", type=click.IntRange(1), default=50, show_default=True, help="Per request.")
@click.option("--pause", metavar="SECONDS", type=float, default=1, show_default=True, help="Between requests.")
@click.option("--timeout", metavar="SECONDS", type=int, default=65, show_default=True, help="For one request.")
@store_option
@format_option()
def enrich(endpoint: str, remove: bool, store: str, format: str, **options: Any) -> None:
    """Fetch facts about the store's entities from a SPARQL endpoint.

    This sends names from your documents to the endpoint; --dry-run shows which. No other command uses the network.
    Answers are cached, so running again asks only about new entities, and resumes an interrupted run.

    \b
      sequela enrich --endpoint wikidata --dry-run
      sequela enrich --endpoint wikidata --contact you@example.org --limit 500
    """
    if remove:
        if options["dry_run"] or options["query"]:
            raise click.UsageError("--remove takes all that came from the endpoint, and has no --dry-run or --query.")
        sequela.Store(store).remove_enrichment(endpoint)
        _print_result("Removed the endpoint's facts and cached answers.", {"removed": 1}, format)
        return
    with closing(Progress()) as progress:
        report = sequela.Store(store).enrich(
            endpoint, on_progress=lambda report: progress.update(lambda: _summary(report)), **options
        )
    if options["dry_run"] and format == "table":
        for query in report.queries:
            print("\n".join(map(safe, query.split("\n"))), end="\n\n")
        tell(f"Nothing was sent. Entities: {report.left:,} to ask about, {report.cached:,} cached.")
        return
    _print_result(
        f"{_summary(report)} The store has {counted(report.triples, 'triple')} from it.", vars(report), format
    )
    for failure in report.failures:
        tell(f"Left out {failure}.")
    if report.asked and not (report.triples or options["dialect"] or options["query"] or "wikidata" in report.graph):
        tell("The endpoint knows none of the store's IRIs. If it is a copy of Wikidata, give --dialect wikidata.")
    if report.failures:
        raise click.exceptions.Exit(REJECTED)


def _summary(report: "sequela.EnrichReport") -> str:
    counts = f"{report.found:,} found, {report.cached:,} cached, {report.left:,} left"
    return f"Asked the endpoint about {report.asked:,} of {report.entities:,} entities ({counts})."


def _print_result(sentence: str, record: dict[str, Any], format: str) -> None:
    if format == "table":
        print(sentence)
    else:
        print_record(record, format)
