"""Gathers what the shipped archaeology model learns from. Only openly licensed records and lists are read."""

import csv
import gzip
import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyoxigraph

from sequela.extractors.tagger.record_words import split
from sequela.extractors.training.examples import write_json
from sequela.extractors.training.records.work import HELD_OUT, TERMS, TRAINING, UNLABELLED
from sequela.extractors.training.texts import json_lines

OPEN_RECORDS = ("ogham", "pas-bronze-age", "bronze-age-index", "hillforts-atlas", "welsh-her-events")
GOLD = "archaeology/gold-dev.jsonl"
"""Its records are left out. Only their ids are read."""
THESAURI = {
    "SITETYPE": ("scotland-monument-types.rdf", "wales-monument-types.rdf", "fish-monument-types-labels.tsv"),
    "ARTEFACT": ("fish-object-types.rdf", "fish-object-types-labels.tsv"),
}
WITH_NOTES = (
    "scotland-monument-types",
    "wales-monument-types",
    "fish-object-types",
    "fish-components",
    "fish-event-types",
    "fish-building-materials",
    "scotland-event-types",
    "england-periods",
)

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_PLAIN_TERM = re.compile(r"[a-z]{3,}([ -][a-z]+){0,3}")
# The labelling rules leave these unmarked.
_VAGUE = frozenset(
    {"site", "structure", "feature", "deposit", "surface", "remains", "find", "trench", "unassigned", "layer"}
)


def is_held_out(key: str) -> bool:
    """One record in ten is kept for choosing settings."""
    return zlib.crc32(key.encode()) % 10 == 0


def _table(path: Path) -> Iterator[dict[str, str]]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)


def _english(path: Path, *properties: str) -> Iterator[str]:
    wanted = {_SKOS + name for name in properties}
    for quad in pyoxigraph.parse(gzip.decompress(path.read_bytes()), pyoxigraph.RdfFormat.RDF_XML, lenient=True):
        value = quad.object
        if quad.predicate.value in wanted and isinstance(value, pyoxigraph.Literal) and value.language in ("en", None):
            yield value.value


def terms(vocabularies: Path) -> dict[str, list[str]]:
    found = {}
    for label, names in THESAURI.items():
        listed: set[str] = set()
        for path in (vocabularies / "thesauri" / f"{name}.gz" for name in names):
            is_table = ".tsv" in path.suffixes
            listed.update(
                (row["label"] for row in _table(path)) if is_table else _english(path, "prefLabel", "altLabel")
            )
        found[label] = {term for term in map(str.lower, listed) if _PLAIN_TERM.fullmatch(term)} - _VAGUE
    both = found["SITETYPE"] & found["ARTEFACT"]
    found = {label: each - both for label, each in found.items()}
    places = {row["name"] for path in (vocabularies / "places").glob("geonames-*.tsv.gz") for row in _table(path)}
    found["PLACE"] = {name for name in places if re.fullmatch(r"[A-Z][\w'-]+( [\w'-]+){0,3}", name)}
    return {label: sorted(each) for label, each in found.items()}


def _notes(vocabularies: Path) -> list[str]:
    """The thesauri's definitions, which use the words of buildings and excavations that the open records lack."""
    folder = vocabularies / "thesauri"
    notes = {note for name in WITH_NOTES for note in _english(folder / f"{name}.rdf.gz", "scopeNote")}
    return sorted(notes | {row["scope_note"] or "" for row in _table(folder / "fish-monument-types-preferred.tsv.gz")})


def _sentences(texts: list[str]) -> list[str]:
    """Each different one, as its words between spaces."""
    found = (" ".join(words.texts[start:end]) for words, sentences in map(split, texts) for start, end in sentences)
    return list({re.sub(r"\d+", "0", sentence): sentence for sentence in found}.values())


def annotation(row: dict[str, Any], text: str) -> str:
    """From the compact form of the labels folder to the form that users write."""

    def span(start: int, end: int) -> dict[str, int]:
        return {"start": start, "end": end}

    entities = [span(start, end) | {"label": label} for start, end, label in row["entities"]]
    events = [
        {
            "kind": kind,
            "status": status,
            "trigger": span(start, end),
            "arguments": [span(a, b) | {"slot": slot} for a, b, slot in links],
        }
        for start, end, kind, status, links in row["events"]
    ]
    return (
        json.dumps(
            {
                "id": row["id"],
                "source": row.get("source", "written"),
                "text": text,
                "entities": entities,
                "events": events,
            }
        )
        + "\n"
    )


def prepare(data: Path, own_labels: Path, work: Path) -> None:
    gold = {row["id"] for row in json_lines(data / GOLD)}
    records = {
        source: {
            row["id"]: row["text"]
            for row in json_lines(data / "archaeology" / f"{source}.jsonl.gz")
            if row["id"] not in gold
        }
        for source in OPEN_RECORDS
    }
    labelled = [(row, row["text"]) for row in json_lines(own_labels / "archaeology-written.jsonl")]
    for row in json_lines(own_labels / "archaeology.jsonl"):
        if text := records[row["source"]].get(row["id"]):
            labelled.append((row, text[row["start"] : row["end"]]))
    work.mkdir(parents=True, exist_ok=True)
    for name, held in ((TRAINING, False), (HELD_OUT, True)):
        lines = (annotation(row, text) for row, text in labelled if is_held_out(row["id"]) == held)
        (work / name).write_text("".join(lines), "utf-8")
    texts = {source: [text for id, text in each.items() if not is_held_out(id)] for source, each in records.items()}
    texts["notes"] = _notes(data / "vocabularies")
    write_json(work / UNLABELLED, {kind: _sentences(each) for kind, each in texts.items()})
    triggers = json.loads((own_labels / "archaeology-triggers.json").read_text("utf-8"))
    write_json(work / TERMS, terms(data / "vocabularies") | triggers)
