"""`sequela ontology export` and `sequela ontology check`."""

import sys
from collections import Counter
from contextlib import closing

import click
from click.core import ParameterSource

import sequela
from sequela.commands.options import format_option, store_option
from sequela.commands.output import print_record, print_rows
from sequela.commands.terminal import Progress, counted, safe, tell
from sequela.graph.folder import StoreFolder

_MOST_LISTED = 20


@click.command()
@click.option("--output", "-o", metavar="FILE", default="-", help="The file to write.  [default: standard output]")
@store_option
@click.option("--format", type=click.Choice(["turtle", "rdfxml", "html"]), help="[default: by the suffix, or turtle]")
def export(output: str, store: str, format: str | None) -> None:
    """Write the ontology as one OWL 2 DL file for Protégé, or as reference pages.

    It holds the store's additions, if there is a store. The file appears only when it is complete.

    \b
      sequela ontology export --output sequela.ttl
      sequela ontology export --output sequela.owl
      sequela ontology export --output reference.html
    """
    done = sequela.export_ontology(sys.stdout.buffer if output == "-" else output, format=format, store=_found(store))
    added = f", with {counted(len(done.additions), 'addition')}" if done.additions else ""
    tell(f"Wrote {counted(done.terms, 'term')}{added}.")
    if done.outside_dl:
        tell(f"The additions keep it out of OWL 2 DL: {done.outside_dl[0]}. `sequela ontology check` says more.")


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("--name", metavar="NAME", help="The addition that the files would be.  [default: each file's own]")
@click.option("--no-reasoner", is_flag=True, help="Leave out HermiT, which needs Java.")
@click.option("--no-data", is_flag=True, help="Leave out the store's data, which takes longest.")
@store_option
@format_option()
def check(files: tuple[str, ...], name: str | None, no_reasoner: bool, no_data: bool, store: str, format: str) -> None:
    """Check the ontology and the store's data: shapes, cycles, dangling terms and consistency.

    Each FILE is checked as `add` would keep it. Nothing is changed or fetched. The status is 1 if a check fails.

    \b
      sequela ontology check
      sequela ontology check my-verbs.ttl --no-data
    """
    with closing(Progress()) as progress:
        report = sequela.check_ontology(
            files,
            store=_found(store),
            name=name,
            reasoner=not no_reasoner,
            data=not no_data,
            on_progress=lambda done, total: progress.update(lambda: f"{done} of {total} searches of the data"),
        )
    findings = [each._asdict() for each in report.findings]
    if format == "table":
        _print_report(report)
    elif format == "json":
        checks = [each._asdict() for each in report.checks]
        print_record({"passed": report.passed, "checks": checks, "findings": findings}, format)
    else:
        print_rows(sequela.Finding._fields, findings, format)
        for each in report.checks:
            tell(f"{each.name}: {each.status} ({each.scope})")
    if not report.passed:
        failed = ", ".join(each.name for each in report.checks if each.status == "failed")
        raise sequela.SequelaError(f"the check failed ({failed}), and nothing was changed; each error gives its fix")


def _found(store: str) -> str | None:
    """A store that is named must be there. The default one need not be."""
    is_named = click.get_current_context().get_parameter_source("store") != ParameterSource.DEFAULT
    folder = StoreFolder(store)
    return store if is_named or folder.exists() or folder.additions.is_dir() else None


def _print_report(report: "sequela.CheckReport") -> None:
    width = max(len(each.name) for each in report.checks)
    for each in report.checks:
        print(safe(f"{each.status:7}  {each.name:{width}}  {each.scope}"))
    counts = Counter[tuple[str, str]]()
    for finding in report.findings:
        counts[finding.check, finding.severity] += 1
        if counts[finding.check, finding.severity] <= _MOST_LISTED:
            where = f"{finding.file}: " if finding.file else ""
            print("\n" + safe(f"{finding.severity}: {where}{finding.term} {finding.problem}"))
            print(safe(f"  fix: {finding.fix}"))
    for (name, severity), count in counts.items():
        if count > _MOST_LISTED:
            print(f"\n{name}: {counted(count - _MOST_LISTED, f'more {severity}')}, which --format csv lists")


COMMANDS: list[click.Command] = [export, check]
