"""Prints what `sequela review` finds and does, and asks for decisions at a prompt."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import click

from sequela.commands.output import print_rows
from sequela.commands.terminal import counted, safe, tell
from sequela.ontology.errors import SequelaError

if TYPE_CHECKING:
    from sequela.reviewing import Decision, Review, ReviewItem, ReviewOutcome

_ITEM_COLUMNS = ("what", "confidence", "sentence", "found", "iri")
_DECISION_COLUMNS = ("number", "at", "by", "verdict", "what", "words", "correction", "state", "note", "item")
_KEYWORDS = {"class": "verb_class", "type": "event_type"} | {
    name: name for name in ("status", "kind", "action", "when", "to", "note")
}
_ANSWERS = "[a]ccept, [r]eject, [c]orrect, [s]kip, [u]ndo, [q]uit"
_EXAMPLES = {
    "event": "status=alleged; actor=the rebels",
    "edge": "kind=purpose; reverse",
    "link": "to=Paris, Texas",
}


def print_items(review: "Review", items: Iterable["ReviewItem"], format: str) -> None:
    from sequela.reviewing import ReviewItem

    if format == "table":
        print_rows(_ITEM_COLUMNS, (item._asdict() | {"iri": review.short(item.iri)} for item in items), format)
    else:
        print_rows(ReviewItem._fields, (item._asdict() for item in items), format)


def print_decisions(review: "Review", decisions: Sequence["Decision"], format: str) -> None:
    from sequela.reviewing import Decision

    if format == "table":
        rows = (each._asdict() | {"number": str(each.number), "item": review.short(each.item)} for each in decisions)
        print_rows(_DECISION_COLUMNS, rows, format)
    else:
        print_rows(Decision._fields, (each._asdict() for each in decisions), format)


def print_outcome(review: "Review", outcome: "ReviewOutcome", format: str) -> None:
    made = outcome.made
    if format != "table":
        print_decisions(review, made, format)
    elif len(made) == 1:
        print(_summary(review, made[0]))
    else:
        numbers = f" ({made[0].number}-{made[-1].number})" if made else ""
        print(f"Recorded {counted(len(made), 'decision')}{numbers}.")
    if outcome.repeated:
        numbers = ", ".join(str(each.number) for each in outcome.repeated[:5]) + ", ..." * (len(outcome.repeated) > 5)
        tell(f"Left {counted(len(outcome.repeated), 'decision')} as already recorded ({numbers}).")
    if outcome.blank:
        tell(f"Passed over {counted(outcome.blank, 'row')} with no decision.")


def _summary(review: "Review", decision: "Decision") -> str:
    details = "; ".join(filter(None, (decision.words, decision.correction)))
    return safe(f"Decision {decision.number}: {decision.verdict} {review.short(decision.item)} ({details}).")


def walk_through(review: "Review", queue: Iterable["ReviewItem"], by: str | None) -> None:
    """The store is locked only while an answer is written, so others can work between answers."""
    items = iter(queue)
    again: list[ReviewItem] = []
    done: list[tuple[ReviewItem, int]] = []
    while item := again.pop() if again else next(items, None):
        if not (shown := _as_it_stands(review, item)):
            continue
        rating = "" if shown.confidence is None else f", confidence {shown.confidence:g}"
        click.secho(safe(f"\n{shown.what} {review.short(shown.iri)}{rating}"), dim=True)
        click.echo(f"  {safe(shown.sentence)}\n  {safe(shown.found)}")
        answer = _ask(_ANSWERS, "q").lower()[:1]
        try:
            if answer == "q":
                break
            if answer == "u" and done:
                review.undo(done[-1][1])
                again += [item, done.pop()[0]]
            elif answer in ("a", "r", "c") and (outcome := _decide(review, item, answer, by)):
                done += [(item, each.number) for each in outcome.made]
                print_outcome(review, outcome, "table")
            elif answer not in ("s", ""):
                again.append(item)
        except SequelaError as error:
            tell(str(error))
            again.append(item)
    print(f"Recorded {counted(len(done), 'decision')}.")


def _as_it_stands(review: "Review", item: "ReviewItem") -> "ReviewItem | None":
    """An earlier answer may have changed it, or taken it away."""
    from sequela.reviewing import ReviewError

    try:
        return next((each for each in review.show(item.iri) if (each.iri, each.link) == (item.iri, item.link)), None)
    except ReviewError:
        return None


def _decide(review: "Review", item: "ReviewItem", answer: str, by: str | None) -> "ReviewOutcome | None":
    if answer != "c":
        return (review.accept if answer == "a" else review.reject)(item.iri, link=item.link or "", by=by)
    options: dict[str, Any] = {"slots": {}}
    written = _ask(f"Corrections, such as {_EXAMPLES[item.what]}", "")
    for name, equals, value in (each.strip().partition("=") for each in written.split(";") if each.strip()):
        name = name.strip()
        if name == "reverse":
            options[name] = True
        elif not equals:
            raise SequelaError(f"{name!r} has no =; write it like {_EXAMPLES[item.what]}")
        elif name in _KEYWORDS:
            options[_KEYWORDS[name]] = value
        else:
            options["slots"][name] = value
    return review.correct(item.iri, link=item.link or "", by=by, **options) if written else None


def _ask(question: str, at_end: str) -> str:
    try:
        return input(f"{question}: ").strip()
    except EOFError:
        print()
        return at_end
