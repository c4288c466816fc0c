"""`sequela remember`."""

from collections.abc import Iterator
from typing import Any

import click

import sequela
from sequela.commands.options import format_option, read_limit
from sequela.commands.output import print_rows
from sequela.commands.terminal import Progress, counted, tell
from sequela.graph.figures import check_figure_path
from sequela.graph.folder import DEFAULT_STORE

_NAMES_SHOWN = 5
_FOR_YEARS = ("category", "place")


def _weights(context: click.Context, option: click.Parameter, value: str | None) -> list[float] | None:
    try:
        return None if value is None else [float(part) for part in value.split(",")]
    except ValueError:
        raise click.BadParameter(f"{value!r} is not three numbers, like 0.5,0.4,0.1.") from None


@click.command()
@click.argument("event", required=False)
@click.option("--views", metavar="PATH", multiple=True, help="Page views: a file or a folder. May be repeated.")
@click.option("--events", metavar="FILE", help="A table of events, with their articles, dates, places and impact.")
@click.option("--date", metavar="DAY", help="The onset of EVENT.  [default: its date, or its first peak]")
@click.option("--category", metavar="NAME", help="Compare within this category or type.  [default: each event's own]")
@click.option("--place", metavar="NAME", help="Only events in this place.")
@click.option(
    "--report",
    type=click.Choice(["memories", "triggers", "spread", "series", "years"]),
    default="memories",
    show_default=True,
    help="What to print and draw.",
)
@click.option(
    "--top", metavar="N|all", default="10", show_default=True, callback=read_limit, help="Past events or years."
)
@click.option("--weights", metavar="C,S,K", callback=_weights, help="Of the score's parts.  [default: 0.5,0.4,0.1]")
@click.option("--window", metavar="DAYS", type=int, help="On either side of the onset.  [default: 7]")
@click.option("--min-views", metavar="N", type=float, help="A past event's least median before it.  [default: 10]")
@click.option("--half-life", metavar="YEARS", type=float, help="Of the time decay.  [default: 5]")
@click.option("--impact", metavar="COLUMN", multiple=True, help="A further measure in --events. May be repeated.")
@click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read dates such as 03/04/2020.")
@click.option("--project", metavar="WIKI", help="For dumps and --fetch.  [default: en.wikipedia]")
@click.option("--fetch", is_flag=True, help="Ask Wikimedia's API for the views that no file has.")
@click.option("--contact", metavar="EMAIL", help="Sent with each request, as Wikimedia asks.")
@click.option("--api", metavar="URL", help="Another address for that API.")
@click.option("--cache", metavar="DIR", help="For its replies.  [default: ~/.cache/sequela/pageviews]")
@click.option("--plot", metavar="FILE", help="Draw the report as PNG, SVG or PDF.")
@click.option("--no-save", is_flag=True, help="Leave the store as it is.")
@click.option("--store", metavar="DIR", help=f"The store.  [default: {DEFAULT_STORE}, if it exists]")
@format_option()
def remember(report: str, top: int | None, plot: str | None, no_save: bool, format: str, **options: Any) -> None:
    """Show which past events a new one brings back.

    EVENT is an article's title, an incident's IRI, or words such as "Chile earthquake". With none, every event is
    taken in turn. With no page views, attention is how often the store's documents refer to an event.

    \b
      sequela remember 2018_Anchorage_earthquake --views views.csv.gz --events earthquakes.csv
      sequela remember --views views.csv.gz --events earthquakes.csv --report triggers --plot triggers.png
      sequela remember "2014 Napa earthquake"
      sequela remember --report years
    """
    given = {name: value for name, value in options.items() if value is not None and value is not False and value != ()}
    if plot:
        check_figure_path(plot)
    if report == "years":
        _years(given, top, plot, format)
        return
    if report == "series" and "place" not in given:
        raise click.UsageError("A series is of the events in one place; give --place.")
    progress = Progress()
    try:
        save, top = report == "memories" and not no_save, 0 if report == "spread" else top
        found = sequela.remember(**given, top=top, save=save, on_progress=lambda stage: progress.update(lambda: stage))
    finally:
        progress.close()
    if found.event:
        iri = f" <{found.event.incident}>" if found.event.incident else ""
        tell(f"The new event is {found.event.name}, on {found.event.date}.{iri}")
    _print(found, report, format)
    _explain(found, report)
    if plot:
        found.plot(plot, report)


def _years(given: dict[str, Any], top: int | None, plot: str | None, format: str) -> None:
    if given.keys() - {"store", *_FOR_YEARS}:
        raise click.UsageError(
            "The report of years reads only the store, and is narrowed only by --category and --place."
        )
    found = sequela.recalled_years(**given)
    columns = [name for name in sequela.Year._fields if format != "table" or name != "document"]
    print_rows(columns, list(found.rows())[:top], format)
    if found.undated:
        tell(f"Left out {counted(found.undated, 'undated document')}.")
    if plot:
        found.plot(plot)


def _print(found: "sequela.Remembering", report: str, format: str) -> None:
    if format != "table":
        print_rows(found.columns[report], found.rows(report), format)
    elif rows := list(_TABLES[report](found) if report in _TABLES else found.rows(report)):
        columns = [name for name in rows[0] if any(row[name] is not None for row in rows)]
        has_several = len({row["category"] for row in rows}) > 1
        print_rows([name for name in columns if name != "category" or has_several], rows, format)


def _memory_table(found: "sequela.Remembering") -> Iterator[dict[str, Any]]:
    from sequela.graph.remembering.triggers import PLACE_SCALE  # NumPy is slow to import

    for row in found.rows():
        yield {
            "category": row["category"],
            "onset": None if found.event else row["onset"],
            "new event": None if found.event else row["event"],
            "rank": row["rank"],
            "past event": row["past"],
            "date": row["date"],
            **{name: f"{row[name]:.2f}" for name in ("score", "ccf", "surprise", "kurtosis")},
            "lift": None if found.is_from_archive else f"{row['lift']:.1f}",
            "revived": ("yes" if row["revived"] else "no") if found.event else None,
            "place": PLACE_SCALE.get(row["place"]),
            "meaning": f"{row['similarity']:.2f}",
            "documents": len(row["documents"]) or None,
            "sentence": row["sentence"],
        }


def _trigger_table(found: "sequela.Remembering") -> Iterator[dict[str, Any]]:
    for row in found.rows("triggers"):
        shown = {
            name: f"{row[name]:+.2f} ({row[f'{name}_low']:+.2f} to {row[f'{name}_high']:+.2f})"
            for name in ("spearman", "pearson")
        }
        yield {name: shown.get(name, value) for name, value in row.items() if not name.endswith(("_low", "_high"))}


_TABLES = {"memories": _memory_table, "triggers": _trigger_table}


def _explain(found: "sequela.Remembering", report: str) -> None:
    for reason, count, names in found.notices:
        listed = "; ".join(names[:_NAMES_SHOWN]) + ("; …" if len(names) > _NAMES_SHOWN else "")
        tell(f"{reason[0].upper()}{reason[1:]}: {count:,}{f' ({listed})' if names else ''}.")
    if report != "spread":
        kept = f" Kept in {counted(len(found.graphs), 'graph')}." if found.graphs else ""
        tell(f"Scored {counted(found.pairs, 'pair')} for {counted(len(found.new_events), 'new event')}.{kept}")
    if report == "memories" and not any(memory.is_revived for memory in found.memories):
        tell("No past event was clearly revived.")
    if report == "triggers" and not found.triggers:
        tell("No new event has five or more past ones that differ, so nothing can be correlated.")
