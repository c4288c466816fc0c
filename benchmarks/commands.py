"""Times every command but `learn`, `train` and the servers on stores of news, and prints a Markdown table.

The stores are left as they are: each is copied into a temporary folder beside it, with hard links for the database's
files. Start-up and workers are counted. A small job should cost about the same on every store.
"""

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from costs import Cost, measure

SEQUELA = (sys.executable, "-m", "sequela")
EXAMPLES = Path(__file__).parent.parent / "examples"
SENTENCE = "Police said a roadside bomb killed at least five soldiers near Kabul on Tuesday."
COLLECTION = ("--collection", "benchmark")
UNCHANGED_RECORDS = 200

Job = tuple[str, tuple[object, ...]]
"""A name, and the command's arguments."""

STORELESS: list[Job] = [("--help", ("--help",)), ("extract one sentence", ("extract", "--text", SENTENCE))]


def small_jobs(work: Path) -> Iterator[Job]:
    """Those whose answer does not grow with the store. Each makes sense without the others."""
    yield "status", ("status",)
    yield "query, one pattern", ("query", "SELECT ?event { ?event a sq:Event } LIMIT 10")
    for query in ("events", "killings", "events-in Afghanistan", "counts-by-type", "places", "incidents"):
        yield f"query {query}", ("query", *query.split())
    yield "causes", ("causes",)
    yield "causes Killing", ("causes", "Killing")
    yield "predict", ("predict", "Magnitude 7 earthquake strikes off Chile")
    yield "remember one event", ("remember", "Kabul killing", "--no-save")
    yield "review queue", ("review", "queue")
    yield "ingest one more document", ("ingest", write_records(work / "one.jsonl", ["more"]), *COLLECTION)
    yield f"ingest {UNCHANGED_RECORDS} unchanged", ("ingest", work / "stored.jsonl", *COLLECTION)
    yield "review reject", ("review", "reject", "event:benchmark/0/28-34")
    yield "remove one document", ("remove", "1", *COLLECTION)
    yield "import a small file", ("import", write_rdf(work / "own.ttl"))
    yield "status after those", ("status",)
    yield "export one collection", ("export", "--source", "benchmark", "--output", work / "part.nq")
    yield "ontology diff", ("ontology", "diff", EXAMPLES / "curator.ttl", "--no-reasoner")


def whole_jobs(work: Path) -> Iterator[Job]:
    """Those that read every document."""
    yield "ontology gaps", ("ontology", "gaps")
    yield "ideas", ("ideas", "--period", "month")
    yield "topics", ("topics",)
    yield "remember, report of years", ("remember", "--report", "years", "--no-save")
    yield "export events as CSV", ("export", "--output", work / "events.csv")
    yield "export all", ("export", "--output", "-")


def write_records(path: Path, ids: list[str]) -> Path:
    """Over a year, which gives `ideas` enough periods on any store."""
    dates = cycle(f"2011-{month:02}-04" for month in range(1, 13))
    records = ({"id": id, "date": next(dates), "title": SENTENCE, "copy": id} for id in ids)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def write_rdf(path: Path) -> Path:
    path.write_text('<https://example.org/office> <http://www.w3.org/2000/01/rdf-schema#label> "Kabul office" .')
    return path


def link_or_copy(source: str, target: str) -> None:
    """RocksDB never changes a table once it is written."""
    (os.link if source.endswith(".sst") else shutil.copy2)(source, target)


def time_store(original: Path, wanted: re.Pattern[str], *, whole: bool) -> tuple[int, dict[str, Cost]]:
    """The number of its documents, and each job's cost."""
    with tempfile.TemporaryDirectory(dir=original.parent, prefix="benchmark-") as folder:
        work = Path(folder)
        store = ("--store", shutil.copytree(original, work / "store", copy_function=link_or_copy))
        # This first write also brings a store of an earlier release up to date, which is not timed.
        stored = write_records(work / "stored.jsonl", list(map(str, range(UNCHANGED_RECORDS))))
        measure(*SEQUELA, "ingest", stored, *COLLECTION, *store)
        jobs = [*STORELESS, *((name, (*arguments, *store)) for name, arguments in small_jobs(work))]
        jobs += [(name, (*arguments, *store)) for name, arguments in whole_jobs(work) if whole]
        costs = {}
        for name, arguments in jobs:
            if wanted.search(name):
                costs[name] = measure(*SEQUELA, *arguments)
                print(f"{original.name}: {name}: {cells(costs[name])}", file=sys.stderr)
        status = measure(*SEQUELA, "status", "--format", "json", *store, keep_output=True)
        return json.loads(status.printed)["documents"] - UNCHANGED_RECORDS, costs


def cells(cost: Cost) -> str:
    return f"{cost.cpu:.2f} | {cost.wall:.2f} | {cost.megabytes:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stores", nargs="+", type=Path, help="stores of dated news, such as a small and a large one")
    parser.add_argument("--only", type=re.compile, default="", metavar="PATTERN", help="only jobs with such a name")
    parser.add_argument("--quick", action="store_true", help="leave out the jobs that read every document")
    options = parser.parse_args()
    results = [time_store(store.resolve(), options.only, whole=not options.quick) for store in options.stores]
    print("| |", *(f"CPU s, {documents:,} documents | Wall s | Peak MB |" for documents, _ in results))
    print("| --- |", *("---: | ---: | ---: |" for _ in results))
    for name in results[0][1]:
        print(f"| {name} |", *(f"{cells(costs[name])} |" for _, costs in results))


if __name__ == "__main__":
    main()
