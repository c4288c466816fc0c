"""`sequela review`."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

import click

import sequela
from sequela.commands.options import format_option, read_limit, store_option
from sequela.commands.output import print_record
from sequela.commands.review_listing import print_decisions, print_items, print_outcome, walk_through
from sequela.commands.terminal import counted, safe, tell

_Command = TypeVar("_Command", bound=Callable[..., Any])

_NUMBERS = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?", re.ASCII)
_FAULTS_SHOWN = 20

_items = click.argument("items", metavar="IRI...", nargs=-1, required=True)
_by = click.option("--by", metavar="NAME", envvar="SEQUELA_CURATOR", help="Who decides.  [default: your login name]")
_note = click.option("--note", metavar="TEXT", default="", help="Why.")
_link = click.option("--link", metavar="TARGET", default="", help="Which of a mention's links, if it has several.")
_domain = click.option("--domain", type=click.Choice(["news", "archaeology"]), help="Only this kind of text.")
_into = click.option("--into", metavar="TARGET", required=True, help="An IRI, a name, or a new 'NAME [person]'.")


def _queue_options(limit: str) -> Callable[[_Command], _Command]:
    """The keywords of `Review.queue`."""

    def decorate(command: _Command) -> _Command:
        sorts = click.Choice(["event", "edge", "link"])
        for option in (
            store_option,
            click.option("--limit", metavar="N", default=limit, show_default=True, callback=read_limit, help="Or all."),
            click.option("--below", metavar="P", type=click.FloatRange(0, 1), help="Only what is less sure than this."),
            click.option("--document", metavar="ID", help="Only in this document."),
            click.option("--collection", metavar="NAME", help="Only in this collection."),
            _domain,
            click.option(
                "--what",
                type=sorts,
                multiple=True,
                default=("event", "edge"),
                show_default=True,
                help="May be repeated.",
            ),
        ):
            command = option(command)
        return command

    return decorate


def _deciding(command: _Command) -> _Command:
    return _by(_note(store_option(format_option()(command))))


@click.group()
def review() -> None:
    """Accept, reject or correct what was extracted.

    \b
      sequela review walk
      sequela review sheet todo.xlsx && sequela review apply todo.xlsx
      sequela review reject event:news/7/12-18 --note "a figure of speech"
      sequela review undo
    """


@review.command()
@_queue_options("20")
@format_option()
def queue(store: str, format: str, **options: Any) -> None:
    """List what is undecided, least sure first."""
    target = sequela.Store(store).review
    print_items(target, target.queue(**options), format)


@review.command()
@click.argument("item", metavar="IRI")
@store_option
@format_option()
def show(item: str, store: str, format: str) -> None:
    """Show an event with its links and causal edges, or one of those."""
    target = sequela.Store(store).review
    print_items(target, target.show(item), format)


@review.command()
@_by
@_queue_options("all")
def walk(store: str, by: str | None, **options: Any) -> None:
    """Go through the queue at a prompt. Each answer is stored at once."""
    target = sequela.Store(store).review
    walk_through(target, target.queue(**options), by)


@review.command()
@_items
@_link
@_deciding
def accept(items: tuple[str, ...], store: str, format: str, **options: Any) -> None:
    """Vouch for events, causal edges or mentions' links."""
    target = sequela.Store(store).review
    print_outcome(target, target.accept(items, **options), format)


@review.command()
@_items
@_link
@_deciding
def reject(items: tuple[str, ...], store: str, format: str, **options: Any) -> None:
    """Take events, causal edges or mentions' links out of the graph."""
    target = sequela.Store(store).review
    print_outcome(target, target.reject(items, **options), format)


def _slots(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, list[str]]:
    slots: dict[str, list[str]] = {}
    for value in values:
        name, equals, words = value.partition("=")
        if not equals:
            raise click.BadParameter(f"{value!r} has no =; write it like actor='the rebels'")
        slots.setdefault(name.strip(), []).append(words)
    return slots


@review.command()
@_items
@click.option("--status", metavar="WORD", help="happened, denied, planned, hypothetical or alleged.")
@click.option("--class", "verb_class", metavar="CLASS", help="An event's verb class, such as murder-42.1.")
@click.option("--type", "event_type", metavar="TYPE", help="A news event's type, such as Killing.")
@click.option("--kind", metavar="KIND", help="Of a record's event, such as FIND; or of an edge, such as purpose.")
@click.option("--action", metavar="VERB", help="An event's verb, in dictionary form.")
@click.option("--when", metavar="DATE", help="An event's date.")
@click.option("--slot", "slots", metavar="SLOT=WORDS", multiple=True, callback=_slots, help="May be repeated.")
@click.option("--reverse", is_flag=True, help="Swap an edge's cause and effect.")
@click.option("--to", metavar="TARGET", help="What a mention is: an IRI, a name, or a new 'NAME [person]'.")
@_link
@_deciding
def correct(items: tuple[str, ...], store: str, format: str, **options: Any) -> None:
    """Change an event, a causal edge or a mention's link. The word none takes a value away.

    \b
      sequela review correct event:news/7/12-18 --status alleged --slot actor="the rebels"
      sequela review correct link:news/7/4-9/12-18 --reverse
      sequela review correct mention:news/7/47-52 --to "Paris, Texas"
    """
    target = sequela.Store(store).review
    print_outcome(target, target.correct(items, **options), format)


@review.command()
@click.argument("entities", metavar="ENTITY...", nargs=-1, required=True)
@_into
@_deciding
def merge(entities: tuple[str, ...], store: str, format: str, **options: Any) -> None:
    """Make entities, or terms, one. It holds for later documents too."""
    target = sequela.Store(store).review
    print_outcome(target, target.merge(entities, **options), format)


@review.command()
@click.argument("entity")
@click.option(
    "--in", "within", metavar="WHERE", multiple=True, required=True, help="A document or a mention. May be repeated."
)
@_into
@_deciding
def split(entity: str, store: str, format: str, **options: Any) -> None:
    """Say that in some documents a name stands for another entity."""
    target = sequela.Store(store).review
    print_outcome(target, target.split(entity, **options), format)


@review.command()
@click.argument("file")
@click.option("--replace", is_flag=True, help="Write over a file that is there.")
@_queue_options("500")
def sheet(file: str, replace: bool, store: str, **options: Any) -> None:
    """Write the queue to FILE, an .xlsx or .csv sheet to fill in."""
    target = sequela.Store(store).review
    rows = target.write_sheet(file, target.queue(**options), replace=replace)
    tell(f"Wrote {counted(rows, 'row')} to {file}. Fill in its decisions, and give it to `sequela review apply`.")


@review.command()
@click.argument("file")
@_by
@store_option
@format_option()
def apply(file: str, by: str | None, store: str, format: str) -> None:
    """Record the decisions in a sheet: all of them or, if a row is bad, none."""
    from sequela.reviewing import SheetError

    target = sequela.Store(store).review
    try:
        print_outcome(target, target.apply_sheet(file, by=by), format)
    except SheetError as error:
        if len(error.faults) == 1:
            raise
        for fault in error.faults[:_FAULTS_SHOWN]:
            tell(fault)
        raise sequela.SequelaError(f"{len(error.faults):,} rows are bad, so nothing was applied; mend them") from None


@review.command("list")
@click.option("--by", metavar="NAME", help="Only this curator's.")
@click.option("--state", type=click.Choice(["applied", "overruled", "lapsed"]), help="Only those in this state.")
@click.option("--item", metavar="IRI", help="Only those on this item, or in this document.")
@store_option
@format_option()
def list_decisions(store: str, format: str, **options: Any) -> None:
    """List the decisions, oldest first."""
    target = sequela.Store(store).review
    print_decisions(target, target.decisions(**options), format)


def _ranges(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> list[range]:
    ranges = []
    for value in values:
        if not (found := _NUMBERS.fullmatch(value)) or int(found[1]) > int(found[2] or found[1]):
            raise click.BadParameter(f"{value!r} is neither a decision's number nor a range such as 5-20.")
        ranges.append(range(int(found[1]), int(found[2] or found[1]) + 1))
    return ranges


@review.command()
@click.argument("numbers", metavar="[NUMBER]...", nargs=-1, callback=_ranges)
@store_option
@format_option()
def undo(numbers: list[range], store: str, format: str) -> None:
    """Undo decisions, by number or by a range such as 5-20. With none, the last."""
    target = sequela.Store(store).review
    # A range may have gaps, where some were undone already.
    known = [each.number for each in target.decisions()] if any(len(each) > 1 for each in numbers) else []
    chosen = [number for each in numbers for number in [n for n in known if n in each] or each[:1]]
    undone = target.undo(chosen or None)
    if format != "table":
        print_decisions(target, undone, format)
    elif len(undone) == 1:
        print(safe(f"Undid decision {undone[0].number}: {undone[0].verdict} {target.short(undone[0].item)}."))
    else:
        print(f"Undid {counted(len(undone), 'decision')}.")


@review.command()
@click.option("--output", metavar="FILE", required=True, help="The file of JSON Lines to write.")
@_domain
@click.option("--model", metavar="DIR", help="Archaeology: the model that tags what lies outside events.")
@click.option("--partial", is_flag=True, help="Archaeology: also sentences in which some events are undecided.")
@store_option
@format_option()
def export(store: str, format: str, **options: Any) -> None:
    """Write the reviewed sentences as training data."""
    report = sequela.Store(store).review.export_training(**options)
    if format == "table":
        print(f"Wrote {counted(report.sentences, 'sentence')}.")
    else:
        print_record(report._asdict(), format)
    if report.left_out:
        tell(f"Left out {counted(report.left_out, 'sentence')} with undecided events; --partial keeps them.")
