"""Prints changes of the ontology, and its gaps."""

from itertools import groupby
from textwrap import shorten
from typing import TYPE_CHECKING

import sequela
from sequela.commands.output import print_record, print_rows
from sequela.commands.terminal import counted, safe, tell

if TYPE_CHECKING:
    from sequela.ontology_preview import OntologyDiff
    from sequela.queries.gaps.records import Gap

_MOST_OF_A_TOPIC = 30
_MOST_NOTES = 10
_LONGEST_SENTENCE = 160
_HEADINGS = {
    "verb": "Verbs that no class lists",
    "event": "Event nouns that have no class or type",
    "noun": "Nouns of news that have no kind",
    "term": "Terms of site records that no thesaurus has",
    "place": "Places that are not linked",
}


def print_additions(additions: "list[sequela.Addition]", format: str) -> None:
    rows = [each._asdict() for each in additions]
    if format == "table":
        rows = [row | {key: ", ".join(row[key]) for key in ("classes", "titles")} for row in rows]
    print_rows(sequela.Addition._fields, rows, format)


def print_change(verb: str, change: "sequela.OntologyChange", format: str) -> None:
    if format != "table":
        print_additions(change.additions, format)
    for each in change.additions if format == "table" else ():
        sizes = [counted(count, noun) for count, noun in ((each.concepts, "concept"), (each.places, "place")) if count]
        used = f", for {', '.join(each.classes)}" if each.classes and each.kind != "edits" else ""
        print(safe(f"{verb} {each.name}{': ' if sizes else ''}{' and '.join(sizes)}{used}."), flush=True)
    if change.extracted:
        tell(f"Extracted {counted(change.extracted, 'stored document')} again.")
    _tell_rest(change)


def print_applied(change: "sequela.OntologyChange", format: str) -> None:
    if format == "table":
        print(f"Extracted {counted(change.extracted, 'stored document')} again.", flush=True)
    else:
        print_record({name: getattr(change, name) for name in ("extracted", "outdated", "rules_stale")}, format)
    _tell_rest(change)


def _tell_rest(change: "sequela.OntologyChange") -> None:
    _tell_notes(list(change.notes))
    if change.outdated:
        tell(f"Left {counted(change.outdated, 'stored document')} for `sequela ontology apply`.")
    if change.rules_stale:
        tell("The learned rules are now stale; run `sequela learn` again.")


def _tell_notes(notes: list[str]) -> None:
    # The last are about the run, and the first about the file's terms.
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES // 2 : -_MOST_NOTES // 2] = [f"… and {len(notes) - _MOST_NOTES:,} more warnings."]
    for note in notes:
        tell(note)


def print_diff(diff: "OntologyDiff", format: str) -> None:
    changes = [each._asdict() for each in diff.changes]
    if format in ("json", "jsonl"):
        print_record(diff._asdict() | {"changes": changes, "examples": [e._asdict() for e in diff.examples]}, format)
    elif format != "table":
        print_rows(("change", "topic", "term", "text"), changes, format)
        tell(_impact(diff))
    else:
        for topic, group in groupby(diff.changes, key=lambda each: each.topic):
            lines = [safe(each.text) for each in group]
            more = len(lines) - _MOST_OF_A_TOPIC
            rest = [f"… and {counted(more, f'more {topic} change')}, which --format csv lists."] if more > 0 else []
            print(*lines[:_MOST_OF_A_TOPIC], *rest, sep="\n")
        print("" if diff.changes else "The ontology would say what it says now.")
        print(_impact(diff))
        for each in diff.examples:
            print(f"\n  {safe(each.trigger)}: {safe(each.change)}")
            print(f"    {safe(shorten(each.sentence, _LONGEST_SENTENCE, placeholder='…'))}")
    _tell_notes(diff.notes)


def _impact(diff: "OntologyDiff") -> str:
    is_sample = diff.tried < diff.candidates
    text = f"{counted(diff.events, 'stored event')} in {counted(diff.documents, 'document')} would change"
    text = f"About {text}, going by a sample of {diff.tried:,}." if is_sample else f"{text}."
    if diff.candidates:
        text += f" {counted(diff.candidates, 'document')} would be extracted again."
    if diff.regrouped:
        text += f" {counted(diff.regrouped, 'event')} would fall under other classes."
    return text


def print_gaps(gaps: "list[Gap]", format: str) -> None:
    if format != "table":
        rows = [each._asdict() | {"suggestions": [one._asdict() for one in each.suggestions]} for each in gaps]
        print_rows(("kind", "word", "count", "suggestions", "examples"), rows, format)
        return
    if not gaps:
        tell("Nothing was left unlinked.")
    for number, (kind, group) in enumerate(groupby(gaps, key=lambda each: each.kind)):
        print("\n" * bool(number) + _HEADINGS[kind])
        for gap in group:
            print(f"\n{gap.count:7,}  {safe(gap.word)}")
            for each in gap.suggestions:
                print(safe(f"         → {each.label}: {each.reason}"))
            for example in gap.examples[:2]:
                print(safe(f"         “{example}”"))
