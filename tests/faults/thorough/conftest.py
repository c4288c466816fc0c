import csv
import random
import sys
from functools import cache

import pytest
from faulting import Job, laboratory

import sequela
from support import write_lines

collect_ignore_glob = [] if sys.platform == "linux" else ["*"]

PLACES = ["Lima", "Kabul", "Naples", "Manila", "Lagos", "Quito"]
PEOPLE = ["Ada Voss", "Orin Tal", "Helen Sutor", "Ida Roe"]
NEWS = [
    "An earthquake struck {place} on Monday, killing {count} people.",
    "Heavy rain caused floods in {place}, and {count} families fled their homes.",
    "Police arrested {person} after a bomb exploded in {place}.",
    "{person} resigned because workers protested in {place}.",
    "A fire destroyed {count} houses in {place} after lightning hit a barn.",
]
NOTES = [
    "The cairn was excavated by Dr {person} in 18{count}. Two bronze pins were found.",
    "A stone axe was found by Mr {person} in 19{count}. The site was surveyed by RCAHMS in 1982.",
]
# Small inputs then take the paths of large ones: several bulk loads, and several updates.
SMALL_BATCHES = {
    "sequela.graph.writer.BULK_BYTES": 150_000,
    "sequela.graph.writer._SMALL_BYTES": 100_000,
    "sequela.graph.writer.UPDATE_BYTES": 60_000,
    "sequela.graph.incidents.edits._BULK_QUADS": 300,
}


def told(forms, seed):
    chance = random.Random(seed)
    words = {"place": chance.choice(PLACES), "person": chance.choice(PEOPLE), "count": chance.randrange(10, 99)}
    return chance.choice(forms).format(**words)


def stories(numbers, edition=0):
    return [{"id": n, "date": f"2015-03-{n % 9 + 1:02}", "text": told(NEWS, f"{n} {edition}")} for n in numbers]


def records(numbers, edition=0):
    return [{"id": n, "site_id": (n + edition) % 7, "text": told(NOTES, f"{n} {edition}")} for n in numbers]


@pytest.fixture(scope="session")
def readings(tmp_path_factory):
    """The arguments that read each input. The later editions change some documents and add others."""
    folder, sites = tmp_path_factory.mktemp("inputs"), ["--collection", "sites", "--domain", "archaeology"]
    return {
        "news": [write_lines(folder / "1.jsonl", stories(range(60))), "--collection", "wire"],
        "later news": [write_lines(folder / "2.jsonl", stories(range(30, 130), 1)), "--collection", "wire"],
        "sites": [write_lines(folder / "3.jsonl", records(range(15))), *sites],
        "later sites": [write_lines(folder / "4.jsonl", records(range(5, 40), 1)), *sites],
    }


@pytest.fixture(scope="session")
def lab(tmp_path_factory, readings):
    with laboratory(tmp_path_factory.mktemp("lab"), [["extract", *each] for each in readings.values()]) as lab:
        yield lab


@pytest.fixture(scope="session")
def start(tmp_path_factory, lab, readings):
    lab.reset()
    lab.finish(["ingest", *readings["news"]])
    lab.finish(["ingest", *readings["sites"]])
    return lab.keep(tmp_path_factory.mktemp("start") / "store")


@pytest.fixture(scope="session")
def sheet(tmp_path_factory, start):
    path = tmp_path_factory.mktemp("sheet") / "decisions.csv"
    events = sequela.Store(start).review.queue("event", limit=60)
    rows = [(each.iri, ("accept", "reject")[at % 2], "") for at, each in enumerate(events)]
    with path.open("w", newline="") as stream:
        csv.writer(stream).writerows(
            [("item", "decision", "to"), *rows, ("entity:person/Ida_Roe", "merge", "Ida Rowe [person]")]
        )
    return path


@pytest.fixture(scope="session")
def jobs(lab, start, readings, sheet):
    commands = {
        "first ingest": ["ingest", *readings["news"]],
        "ingest": ["ingest", *readings["later news"]],
        "ingest sites": ["ingest", *readings["later sites"]],
        "learn": ["learn", "--workers", "1"],
        "review": ["review", "apply", sheet, "--by", "curator"],
        "export": ["export", "--output", lab.out / "all.nq"],
        "bag": ["export", "--output", lab.out / "bag", "--bag"],
    }
    return cache(lambda name: Job(lab, None if name == "first ingest" else start, commands[name], SMALL_BATCHES))
