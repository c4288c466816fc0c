"""Scores the record tagger's artefacts, periods and places on archaeo-ner-english, which people labelled.

That set (github.com/alexbrandsen/Archaeo-NER-data-English) has rules of its own, and the tagger never learned from it.
Its sentences are tokens between spaces. FILE is JSON Lines, gzipped, with `text` and `entities` of `start`, `end` and
`label`. The set is flat, so an entity of ours that lies inside another of the three classes is not counted.
"""

import argparse
import gzip
import json
from pathlib import Path

from sequela.extractors.archaeology.annotations.scoring import Item, Tally
from sequela.extractors.archaeology.marks import Marked
from sequela.extractors.archaeology.tagging import SHIPPED, RecordTagger
from sequela.extractors.records import Span

THEIR_LABEL = {"ARTEFACT": "ART", "PERIOD": "PER", "PLACE": "LOC"}
# The set has no class for years or for streets, so a second table counts them as periods and places.
WIDER = THEIR_LABEL | {"DATE": "PER", "ADDRESS": "LOC"}


def outermost(marked: Marked, labels: dict[str, str]) -> list[Item]:
    items, covered_to = [], 0
    for mark in marked.entities:
        if mark.label in labels and mark.span.start >= covered_to:
            items.append(Item(labels[mark.label], mark.span))
            covered_to = mark.span.end
    return items


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--model", type=Path, default=SHIPPED)
    arguments = parser.parse_args()
    with gzip.open(arguments.file, "rt", encoding="utf-8") as lines:
        rows = list(map(json.loads, lines))
    found = RecordTagger(arguments.model).tag([row["text"] for row in rows])
    print("| Our labels | Spans | Class | Annotated | Precision | Recall | F1 |\n" + "| --- " * 7 + "|")
    for name, labels in (("The three", THEIR_LABEL), ("With DATE and ADDRESS", WIDER)):
        for match, tally in (("Half shared", Tally()), ("Equal", Tally(exact=True))):
            for row, marked in zip(rows, found, strict=True):
                theirs = [Item(each["label"], Span(each["start"], each["end"])) for each in row.get("entities", ())]
                tally.add(
                    "entities", [item for item in theirs if item.label in labels.values()], outermost(marked, labels)
                )
            for score in tally.scores():
                figures = " | ".join(f"{share or 0:.3f}" for share in (score.precision, score.recall, score.f1))
                print(f"| {name} | {match} | {score.label} | {score.annotated:,} | {figures} |")


if __name__ == "__main__":
    main()
