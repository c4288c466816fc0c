"""Times `sequela review` on a store, by the command line. It writes, so give it a copy (`cp -a`).

python benchmarks/review.py STORE [--merge NAME]
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any


def ask(store: str, *arguments: str) -> Any:
    """In another process, since a child's peak memory starts from its parent's."""
    command = [sys.executable, "-m", "sequela", *arguments, "--store", store, "--format", "json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def timed(label: str, store: str, *arguments: object) -> str:
    command = [sys.executable, "-m", "sequela", "review", *map(str, arguments), "--store", store]
    started = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8") as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(output)
    cpu, wall = usage.ru_utime + usage.ru_stime, time.monotonic() - started
    print(f"{label:40} {cpu:6.2f} CPU-s {wall:6.2f} s {usage.ru_maxrss / 1024:5.0f} MB", flush=True)
    return output


def fill(sheet: Path) -> None:
    rows = list(csv.DictReader(sheet.open(encoding="utf-8-sig", newline="")))
    with sheet.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(row | {"decision": ("accept", "reject")[at % 2]} for at, row in enumerate(rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store")
    parser.add_argument("--merge", metavar="NAME", help="Also merge this entity into a new one.")
    options = parser.parse_args()
    store = options.store
    if ask(store, "review", "list"):
        sys.exit("this store has decisions; give a copy of one that has none")
    ask(store, "review", "accept", ask(store, "review", "queue")[0]["iri"])  # any upgrade of the store is not timed
    ask(store, "review", "undo")
    print(f"{ask(store, 'status')['documents']:,} documents")
    first, second, *_ = json.loads(timed("queue of 20 events", store, "queue", "--what", "event", "--format", "json"))
    timed("queue of 20 links", store, "queue", "--what", "link")
    timed("reject an event", store, "reject", first["iri"])
    timed("correct an event's class", store, "correct", second["iri"], "--class", "murder-42.1")
    timed("undo both", store, "undo", "1-2")
    with tempfile.TemporaryDirectory() as folder:
        sheet = Path(folder) / "todo.csv"
        timed("write a sheet of 500", store, "sheet", sheet)
        fill(sheet)
        timed("apply it", store, "apply", sheet)
        timed("apply it again", store, "apply", sheet)
    timed("undo it", store, "undo", "1-500")
    if options.merge:
        timed("merge", store, "merge", options.merge, "--into", "Someone Else [person]")
        (row,) = ask(store, "query", "SELECT (COUNT(*) AS ?n) { [] sq:amends [] }")
        timed(f"undo the merge, in {row['n']:,} documents", store, "undo")


if __name__ == "__main__":
    main()
