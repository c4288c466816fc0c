"""The public texts that training reads, by corpus. Nothing that is marked evaluation only, or kept for a check."""

import csv
import gzip
import json
import re
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from spacy.language import Language

from sequela.extractors.tagger.words import Words, blank_pipeline, sentences, words_of

LAST_NEWS_YEAR = 2021  # Later years test prediction.


def json_lines(path: Path) -> Iterator[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        yield from map(json.loads, file)


def csv_rows(path: Path) -> Iterator[dict[str, str]]:
    with gzip.open(path, "rt", encoding="utf-8-sig", newline="") as file:
        yield from csv.DictReader(file)


def is_held_out(key: str) -> bool:
    """One record in twenty is kept for choosing settings."""
    return zlib.crc32(key.encode()) % 20 == 0


@cache
def _pipeline() -> Language:
    return blank_pipeline()


def tokenize(text: str) -> Words:
    return words_of(_pipeline().make_doc(text), text)


def split(text: str) -> Iterator[list[str]]:
    """The words of each sentence."""
    words = tokenize(text)
    return (words.texts[first:end] for first, end in sentences(words, text))


def labellable_texts(data: Path) -> dict[str, dict[str, str]]:
    """The corpora that our own labels point into: each one's texts by record id."""
    years = [
        path for path in sorted(data.glob("news/wikipedia-current-events/*.jsonl.gz")) if _year(path) <= LAST_NEWS_YEAR
    ]
    return {
        "current-events": {row["id"]: row["text"] for path in years for row in json_lines(path)},
        "qanom": {row["qasrl_id"]: row["sentence"] for row in csv_rows(data / "roles/qanom/annot.train.csv.gz")},
        "cnc": {row["index"]: row["text"] for row in csv_rows(data / "causality/cnc/train_subtask2_grouped.csv.gz")},
        "ewt": {row["id"]: row["text"] for row in json_lines(data / "roles/ewt/train.jsonl.gz")},
    }


def _year(path: Path) -> int:
    return int(path.name[:4])


def general_texts(data: Path, nltk_data: Path) -> Iterator[str]:
    """Text that is not news, so that the student also meets speech, opinion, science and rare words."""
    for row in json_lines(data / "causality/e-care/train.jsonl.gz"):
        yield from (row["premise"], row["hypothesis1"], row["hypothesis2"])
    with gzip.open(data / "causality/semeval2010-task8/TRAIN_FILE.TXT.gz", "rt", encoding="utf-8") as file:
        for line in file:
            if line[0].isdigit():
                yield re.sub(r"</?e\d>", "", line.partition("\t")[2].strip()[1:-1])
    corpora = nltk_data / "corpora"
    for path in sorted(corpora.glob("state_union/*.txt")):
        yield path.read_text("latin-1")
    for path in sorted(corpora.glob("movie_reviews/*/*.txt"))[::2]:
        yield from path.read_text("latin-1").splitlines()
    for path in sorted(corpora.glob("product_reviews_?/*.txt")):
        yield from re.findall(r"##(.+)", path.read_text("latin-1"))
    for path in sorted(corpora.glob("wordnet/data.*")):
        for example in re.findall(r'"([^"\n]{15,})"', path.read_text("latin-1")):
            yield example[0].upper() + example[1:] + "."
