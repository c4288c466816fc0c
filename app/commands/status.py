"""`sequela status`."""

import click

import sequela
from sequela.commands.options import format_option, store_option
from sequela.commands.output import print_record, print_rows

_ANALYSES_SHOWN = 20


@click.command()
@store_option
@format_option()
def status(store: str, format: str) -> None:
    """Say what the store holds."""
    opened = sequela.Store(store)
    record, (rules, is_stale) = opened.status()._asdict(), opened.rules()
    analyses = opened.analyses()
    if format != "table":
        listed = [{"kind": each.kind, "name": each.name, "stale": each.is_stale} for each in analyses]
        print_record(record | {"rules": rules, "rules_stale": is_stale, "analyses": listed}, format)
        return
    advice = " (stale; run `sequela learn` again)" if is_stale else "" if rules else " (run `sequela learn`)"
    record["rules"] = f"{rules:,}{advice}"
    collections = record.pop("collections")
    print_record(record | {"additions": ", ".join(record["additions"]) or "none"}, format)
    if collections:
        print()
        rows = ({"collection": name, "documents": size} for name, size in collections.items())
        print_rows(["collection", "documents"], rows, format)
    if analyses:
        print()
        _print_analyses(analyses)


def _print_analyses(analyses: "list[sequela.Analysis]") -> None:
    ordered = sorted(analyses, key=lambda each: not each.is_stale)
    rows = ({"analysis": each.kind, "name": each.name, "state": _state(each)} for each in ordered[:_ANALYSES_SHOWN])
    print_rows(["analysis", "name", "state"], rows, "table")
    if rest := ordered[_ANALYSES_SHOWN:]:
        print(f"and {len(rest):,} more, {sum(each.is_stale for each in rest):,} of them stale; --format json lists all")


def _state(analysis: "sequela.Analysis") -> str:
    if analysis.is_stale:
        return f"stale (run `sequela {analysis.kind}` again)"
    return "from files" if analysis.input_version is None else "up to date"
