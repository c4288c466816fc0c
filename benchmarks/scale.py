"""Measures time and bytes for each document, and works out what an archive of 13 million would take.

Each source is ingested at two sizes, with one worker. The difference leaves out start-up and the ontology. The worker's
time is what a cluster shares out, and the parent's is the single writer's, which it cannot. Needs a POSIX system.
"""

import argparse
import gzip
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import sequela
from sequela.workers import ONE_THREAD

ARCHIVE = 13_000_000
SMALL_SHARE = 5


def ingest(source: str, words: int, folder: Path, endpoint: str | None) -> dict[str, float]:
    """The first documents of the source, since neighbours share incidents and entities as an archive's do."""
    records, taken = [], 0
    for record in sequela.Reader([source]):
        if taken >= words:
            break
        if not isinstance(record, sequela.Rejection):
            document = record.document
            records.append({"id": document.id, "date": document.date, "text": document.text})
            taken += len(document.text.split())
    store, started = sequela.Store(folder), time.process_time()
    report = store.ingest(sequela.Reader(records, collection="archive"), workers=1)
    writer, worker = time.process_time() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    if not worker.ru_utime:
        sys.exit("so few words are extracted with no worker; give more --words")
    with tempfile.TemporaryFile() as export:
        store.export(export)
        export.seek(0)
        exported = export.read()
    # Snapshots are hard links.
    sizes = {file.stat().st_ino: file.stat().st_size for file in folder.rglob("*") if file.is_file()}
    figures = {
        "documents": report.added,
        "words": taken,
        "quads": exported.count(b"\n"),
        "worker CPU-ms": 1000 * (worker.ru_utime + worker.ru_stime),
        "writer CPU-ms": 1000 * writer,
        "store bytes": sum(sizes.values()),
        "N-Quads bytes": len(exported),
        "gzipped bytes": len(gzip.compress(exported, 6)),
    }
    if endpoint:
        started, clock = time.process_time(), time.perf_counter()
        store.publish(endpoint, replace=True)
        figures["publish CPU-ms"] = 1000 * (time.process_time() - started)
        figures["publish wall-ms"] = 1000 * (time.perf_counter() - clock)
    return figures


def measure(source: str, words: int, endpoint: str | None) -> dict[str, float]:
    command = [
        sys.executable,
        __file__,
        source,
        "--words",
        str(words),
        "--once",
        *(["--replace-in", endpoint] * bool(endpoint)),
    ]
    return json.loads(subprocess.check_output(command, env=os.environ | ONE_THREAD))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+", help="files or folders of news, each measured alone")
    parser.add_argument("--words", type=int, default=200_000, help="in the larger run")
    parser.add_argument("--replace-in", metavar="ENDPOINT", help="also time `publish --replace` to this spare store")
    parser.add_argument("--once", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.once:
        with tempfile.TemporaryDirectory() as folder:
            print(json.dumps(ingest(options.sources[0], options.words, Path(folder), options.replace_in)))
        return
    for source in options.sources:
        small, large = (measure(source, options.words // share, options.replace_in) for share in (SMALL_SHARE, 1))
        documents = large.pop("documents") - small["documents"]
        each = {name: (value - small[name]) / documents for name, value in large.items()}
        print(f"{source}: {documents:,} documents\n  {'':16}{'each':>12}{f'{ARCHIVE:,}':>20}")
        for name, value in each.items():
            scale, unit = (3.6e6, "hours") if "-ms" in name else (1e9, "GB" if "bytes" in name else "billion")
            print(f"  {name:16}{value:12,.2f}{value * ARCHIVE / scale:12,.1f} {unit}")
        print(f"  One writer keeps up with {each['worker CPU-ms'] / each['writer CPU-ms']:.1f} workers.")


if __name__ == "__main__":
    main()
