"""`sequela causes`."""

import io
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click

import sequela
from sequela.commands.options import ROW_FORMATS, read_limit, store_option
from sequela.commands.output import print_rows
from sequela.commands.terminal import counted, tell

_GRAPH_FORMATS = ("svg", "graphml")
_FORMATS = (*ROW_FORMATS, *_GRAPH_FORMATS)
_ENDINGS = {f".{format}": format for format in _FORMATS if format != "table"} | {".txt": "table"}


@click.command()
@click.argument("subject", required=False)
@click.option(
    "--as",
    "subject_type",
    type=click.Choice(["event", "class", "entity", "place"]),
    help="What SUBJECT is.  [default: worked out]",
)
@click.option(
    "--level",
    type=click.Choice(["incidents", "classes"]),
    help="What the nodes are.  [default: classes for a class or no subject]",
)
@click.option(
    "--direction",
    type=click.Choice(["causes", "effects", "both"]),
    default="both",
    show_default=True,
    help="What led to the subject, or what it led to.",
)
@click.option("--depth", metavar="N", type=click.IntRange(1), help="Steps each way.  [default: 1, or 3 with --chains]")
@click.option("--chains", is_flag=True, help="List whole paths of two or more steps.")
@click.option(
    "--kind",
    "kinds",
    type=click.Choice(["cause", "purpose", "condition", "prevention", "succession", "all"]),
    multiple=True,
    default=["cause"],
    help="The kind of link; repeat it for several.  [default: cause]",
)
@click.option("--unconfirmed", is_flag=True, help="Take in what is only alleged, planned or hypothetical.")
@click.option(
    "--min-confidence", metavar="P", type=click.FloatRange(0, 1), help="The least for a link.  [default: 0.8]"
)
@click.option("--min-support", metavar="N", type=click.IntRange(1), default=1, help="The least for an edge.")
@click.option("--since", metavar="DATE", help="Only effects from this year, month or day on.")
@click.option("--until", metavar="DATE", help="Only effects up to this year, month or day.")
@click.option("--limit", metavar="N|all", default="30", show_default=True, callback=read_limit, help="Edges or chains.")
@click.option("--output", "-o", metavar="FILE", help="Write here, in the format that its ending names.")
@store_option
@click.option("--format", type=click.Choice(_FORMATS), help="How to print the result.  [default: table]")
def causes(subject: str | None, output: str | None, store: str, format: str | None, **options: Any) -> None:
    """Show what led to what.

    SUBJECT is an event's or incident's IRI, a class or type, or the name of a person, organisation or place. With
    none, it shows the strongest links between classes of event.

    \b
      sequela causes Earthquake --direction effects
      sequela causes Haiti --chains --since 2010
      sequela causes Protest --depth 2 --output protest.svg
    """
    path = None if output in (None, "-") else Path(str(output))
    format = format or (_format_of(path) if path else "table")
    if options["min_confidence"] is None:
        del options["min_confidence"]
    found = sequela.Store(store).causes(subject, **options)
    if found.subject:
        tell(f"The subject is the {found.subject.type} {found.subject.label}.")
    if format in _GRAPH_FORMATS:
        found.write(path or sys.stdout.buffer, format)
    elif path:
        from sequela.graph.atomic import replacing  # slow to import, for `sequela --help`

        with replacing(path) as stream, redirect_stdout(io.TextIOWrapper(stream, "utf-8", newline="")) as text:
            _print(found, format)
            text.detach()  # flushes, and leaves the stream open
    else:
        _print(found, format)
    _explain(found)


def _format_of(path: Path) -> str:
    if path.suffix.lower() not in _ENDINGS:
        raise click.UsageError(f"{path} does not end in one of {', '.join(_ENDINGS)}; rename it, or give --format.")
    return _ENDINGS[path.suffix.lower()]


def _print(found: "sequela.Causes", format: str) -> None:
    if format != "table":
        print_rows(found.columns, found.rows(), format)
    elif rows := list(_edge_table(found) if found.chains is None else found.rows()):
        columns = rows[0] if found.chains is None else found.columns
        print_rows([name for name in columns if any(row[name] is not None for row in rows)], rows, format)


def _edge_table(found: "sequela.Causes") -> Iterator[dict[str, Any]]:
    """Only a table of true causes has the headings cause and effect."""
    are_causes = all(edge.is_cause for edge in found.edges)
    has_steps = any(edge.step > 1 for edge in found.edges)
    for edge, row in zip(found.edges, found.rows(), strict=True):
        cause, effect = found.nodes[edge.cause].phrase, found.nodes[edge.effect].phrase
        yield {
            "step": (-edge.step if edge.side == "causes" else edge.step) if has_steps else None,
            **(
                {"cause": cause, "effect": effect}
                if are_causes
                else {"from": cause, "link": edge.relation, "to": effect}
            ),
            "signal": row["signal"] if found.level == "incidents" else None,
            "confidence": edge.confidence,
            "support": edge.support,
            "sentence" if found.level == "incidents" else "example": row["sentence"],
        }


def _explain(found: "sequela.Causes") -> None:
    count, noun = (len(found.edges), "edge") if found.chains is None else (len(found.chains), "chain")
    if not count:
        tell(f"No {noun}s were found. `--kind all --unconfirmed --min-confidence 0` takes in weaker links too.")
    elif found.is_cut:
        tell(f"Cut to the strongest {counted(count, noun)}; give a larger --limit, or ask for less.")
