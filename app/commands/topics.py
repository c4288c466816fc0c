"""`sequela topics`."""

import os
from typing import Any

import click
from click.core import ParameterSource

import sequela
from sequela.commands.options import format_option, read_limit, reader_keywords, reading_options, store_option
from sequela.commands.rejections import Rejections

_OF_THE_MODEL = (
    "topics", "labels", "label_field", "label_noise", "learning", "ask", "drift", "inference", "levels", "transition",
    "particles", "state", "no_hindsight", "seed",
)  # fmt: skip
_OF_THE_AUTOMATON = ("keywords", "entities", "classes", "scale", "gamma")


def _levels(context: click.Context, option: click.Parameter, value: str | None) -> list[float] | None:
    try:
        return None if value is None else [float(each) for each in value.replace(",", " ").split()]
    except ValueError:
        raise click.BadParameter(f"{value!r} is not a list of numbers like 0.5,2,8.") from None


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("--topics", metavar="N", type=click.IntRange(1), help="How many.  [default: from the data or labels]")
@click.option("--labels", metavar="FILE", multiple=True, help="A table of id and label. May be repeated.")
@click.option(
    "--label-field", metavar="FIELD", help="The documents' field that holds their label, where they have one."
)
@click.option("--label-noise", metavar="P", type=float, default=0, help="The probability that a label is wrong.")
@click.option(
    "--learning",
    type=click.Choice(["supervised", "semi-supervised", "unsupervised"]),
    help="[default: supervised if there are labels]",
)
@click.option("--ask", metavar="N", type=click.IntRange(1), help="List the documents most worth labelling.")
@click.option("--drift", is_flag=True, help="Let each topic's words change over time.")
@click.option(
    "--inference",
    type=click.Choice(["exact", "particle", "mean-field", "full", "kleinberg"]),
    help="[default: by the number of topics]",
)
@click.option("--levels", metavar="A,B,...", callback=_levels, help="In documents a day.  [default: from the data]")
@click.option("--transition", metavar="P", type=float, help="Of a change of level in a step.  [default: learned]")
@click.option("--particles", metavar="N", type=click.IntRange(1), help="For particle and full.  [default: 24]")
@click.option("--state", metavar="FILE", help="Continue from this file if it exists, and save to it.")
@click.option("--no-hindsight", is_flag=True, help="Filter: judge each time by what had come by then.")
@click.option("--seed", metavar="N", type=click.IntRange(0), default=0, help="For clustering and particles.")
@click.option("--keyword", "keywords", metavar="WORDS", multiple=True, help="Find this one's bursts. May be repeated.")
@click.option("--entity", "entities", metavar="NAME", multiple=True, help="Likewise for a person, body or place.")
@click.option("--class", "classes", metavar="NAME", multiple=True, help="Likewise for an event type or verb class.")
@click.option("--scale", metavar="S", type=float, default=2, help="Between their levels.  [default: 2]")
@click.option("--gamma", metavar="G", type=float, default=1, help="The cost of their going up a level.  [default: 1]")
@click.option("--plain-clock", is_flag=True, help="Take weekends, holes and batches at face value.")
@click.option("--since", metavar="DATE", help="Only documents from this year, month or day on.")
@click.option("--until", metavar="DATE", help="Only documents up to this year, month or day.")
@click.option(
    "--show",
    type=click.Choice(["topics", "bursts", "intervals", "assignments"]),
    help="What to list.  [default: topics and bursts]",
)
@click.option("--about", metavar="WORD", help="Only the topics that have this word.")
@click.option(
    "--top", metavar="N|all", default="all", callback=read_limit, help="Rows.  [default: all, or a screenful]"
)
@click.option("--plot", metavar="FILE", help="Draw the timeline as .png, .svg or .pdf.")
@click.option("--name", metavar="NAME", help="Of the analysis in the store.  [default: default, or the keywords]")
@click.option("--no-save", is_flag=True, help="Leave the store as it is.")
@reading_options
@store_option
@format_option()
def topics(files: tuple[str, ...], format: str, plot: str | None, **options: Any) -> None:
    """Track which topics are live, how intensely, when they burst, and when the next document is due.

    With no FILE the store's documents are read, and the result is stored. Files need no `ingest`, and their result is
    stored only if you give --store.

    \b
      sequela topics news.jsonl --plot timeline.png
      sequela topics --keyword cholera --entity Haiti --class Earthquake
      sequela topics news.jsonl --ask 20 --format csv > answers.csv
      sequela topics news.jsonl --labels answers.csv
      sequela topics today.jsonl --state news.state
    """
    from sequela.workers import ONE_THREAD

    os.environ.update(ONE_THREAD)  # before NumPy is imported
    from sequela.commands.topic_listing import View, print_topics
    from sequela.graph.figures import check_figure_path

    context = click.get_current_context()
    given = {name for name in options if context.get_parameter_source(name) is not ParameterSource.DEFAULT}
    is_search = any(options[name] for name in ("keywords", "entities", "classes"))
    for name in _OF_THE_MODEL if is_search else _OF_THE_AUTOMATON:
        if name in given:
            goes = "does not go" if is_search else "goes only"
            raise click.UsageError(f"--{name.replace('_', '-')} {goes} with --keyword, --entity or --class.")
        del options[name]
    if {"ask", "show"} <= given:
        raise click.UsageError("--ask lists questions, and does not go with --show.")
    view = View(options.pop("show"), options.pop("about"), options.pop("top"), is_cut="top" not in given)
    if plot:
        check_figure_path(plot)  # before the long work
    reading = reader_keywords(options)
    sources, reject = sequela.Reader(files, **reading) if files else None, Rejections()
    options |= {"store": options["store"] if "store" in given else None, "save": not options.pop("no_save")}
    if is_search:
        found = sequela.find_bursts(sources, **options, on_reject=reject)
    else:
        options |= {"hindsight": not options.pop("no_hindsight"), "ask": options["ask"] or 0}
        found = sequela.track_topics(sources, **options, on_reject=reject)
    print_topics(found, view._replace(show="questions") if "ask" in given else view, format)
    if plot:
        found.plot(plot, about=view.about, **({} if view.is_cut else {"top": view.top}))
    reject.exit_if_any()
