"""`sequela ideas`."""

import os
from collections.abc import Sequence
from typing import Any

import click
from click.core import ParameterSource

import sequela
from sequela.commands.options import format_option, read_limit, reader_keywords, reading_options, store_option
from sequela.commands.rejections import Rejections
from sequela.commands.terminal import counted, tell

_KINDS = ("keywords", "topics", "entities", "classes", "verb-classes")
_RELATIONS = ("friendship", "tryst", "arms-race", "head-to-head")


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option(
    "--kind",
    "kinds",
    type=click.Choice(_KINDS),
    multiple=True,
    help="The ideas to find; repeat it for several.  [default: keywords, unless you give your own]",
)
@click.option("--list", "own", metavar="FILE", help="Your own ideas, one to a line, or a CSV of ideas and terms.")
@click.option("--idea", "given", metavar="WORDS", multiple=True, help="One of your own. May be repeated.")
@click.option("--count", metavar="N", type=click.IntRange(1), help="Ideas of each kind.  [default: 200; topics, 50]")
@click.option(
    "--background", metavar="FILE", multiple=True, help="Find keywords against these.  [default: general English]"
)
@click.option("--titles", is_flag=True, help="Read only the documents' titles.")
@click.option("--period", type=click.Choice(["year", "quarter", "month"]), help="[default: chosen from the dates]")
@click.option("--since", metavar="DATE", help="Only documents from this year, month or day on.")
@click.option("--until", metavar="DATE", help="Only documents up to this year, month or day.")
@click.option(
    "--min-period-documents",
    metavar="N",
    type=click.IntRange(0),
    help="Leave out thinner periods.  [default: a tenth of the median, at most 50]",
)
@click.option(
    "--min-support",
    metavar="N",
    type=click.IntRange(0),
    default=5,
    show_default=True,
    help="Documents that a pair shares or, if they avoid each other, would share by chance.",
)
@click.option("--min-confidence", metavar="P", type=float, default=0, help="The least for a pair.")
@click.option(
    "--threshold", metavar="P", type=float, default=0.01, show_default=True, help="A topic's least share of a document."
)
@click.option("--seed", metavar="N", type=click.IntRange(0), default=0, help="For the topics' random start.")
@click.option(
    "--show",
    type=click.Choice(["relations", "ideas", "prevalence", "examples", "balance", "triangles"]),
    help="What to list.  [default: relations]",
)
@click.option("--about", metavar="IDEA", help="Only this idea.")
@click.option("--pair", metavar="IDEA IDEA", nargs=2, help="These two: their scores, prevalence and examples.")
@click.option("--relation", type=click.Choice(_RELATIONS), help="Only this relation.")
@click.option("--top", metavar="N|all", default="10", show_default=True, callback=read_limit, help="Of each relation.")
@click.option("--plot", metavar="FILE", help="Draw the quadrants, or the --pair over time, as .png, .svg or .pdf.")
@click.option("--name", metavar="NAME", help="Of the analysis in the store.  [default: its kinds]")
@click.option("--no-save", is_flag=True, help="Leave the store as it is.")
@reading_options
@store_option
@format_option()
def ideas(files: tuple[str, ...], format: str, plot: str | None, **options: Any) -> None:
    """Find friendships, trysts, arms races and head-to-heads between ideas.

    Two ideas share documents or avoid each other, and their prevalence moves together or apart. With no FILE the
    store's documents are read, and the result is stored. Files need no `ingest`, and their result is stored only if
    you give --store.

    \b
      sequela ideas papers/ --titles --plot quadrants.png
      sequela ideas papers/ --pair "machine translation" "word alignment" --plot pair.png
      sequela ideas --kind entities --kind classes --about Haiti
    """
    from sequela.workers import ONE_THREAD

    os.environ.update(ONE_THREAD)  # before NumPy is imported
    from sequela.commands.idea_listing import View, print_ideas
    from sequela.graph.figures import check_figure_path

    view = View(*(options.pop(name) for name in View._fields))
    if view.pair and (view.about or view.show in ("ideas", "balance", "triangles")):
        raise click.UsageError("--pair goes with --show relations, prevalence or examples, and not with --about.")
    if view.show == "examples" and not view.subjects:
        raise click.UsageError("--show examples needs --about or --pair.")
    if plot:
        check_figure_path(plot)  # before the long work
    reject = Rejections()
    found = sequela.ideas(**_keywords(files, options, view.subjects), on_reject=reject)

    kept = f" Stored as {found.saved_as}." if found.saved_as else ""
    tell(f"{counted(len(found.ideas), 'idea')} in {found.scope}; {counted(len(found.pairs), 'pair')}.{kept}")
    for notice in found.notices:
        tell(notice)
    print_ideas(found, view, format)
    if plot and view.pair:
        found.plot_pair(plot, *view.pair)
    elif plot:
        found.plot(plot, about=view.about)
    reject.exit_if_any()


def _keywords(files: Sequence[str], options: dict[str, Any], subjects: Sequence[str]) -> dict[str, Any]:
    """The command's options as those of `sequela.ideas`."""
    reading = reader_keywords(options)
    collection = reading.pop("collection")
    background, given = options.pop("background"), options.pop("given")
    if given and options["own"] is None and not options["kinds"]:
        options["kinds"] = "list"
    if click.get_current_context().get_parameter_source("store") is ParameterSource.DEFAULT:
        options["store"] = None
    return {
        "sources": sequela.Reader(files, collection=collection, **reading) if files else None,
        "background": sequela.Reader(background, **reading) if background else None,
        "save": not options.pop("no_save"),
        "also": given,
        "focus": subjects,
        **options,
    }
