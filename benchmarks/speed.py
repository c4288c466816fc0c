"""Measures Sequela's speed and memory beside en_core_web_sm with textacy's triples, in one run on the same text.

Sequela runs as its real command, and its CPU time counts start-up and workers. The peer's leaves out imports and
loading, and is taken at its best batch size. A word is whatever white space separates. Needs a POSIX system.
"""

import argparse
import json
import platform
import random
import statistics
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import costs

from sequela import Document, Reader, Rejection
from sequela.workers import ONE_THREAD, available_cores

SEQUELA = Path(sys.executable).with_name("sequela")
PEER = Path(__file__).with_name("peer.py")
SENTENCE = "Police said a roadside bomb killed at least five soldiers near Kabul on Tuesday."
BATCH_SIZES = (8, 32, 128, 512)
TUNING_WORDS = 25_000

measure = partial(costs.measure, settings=ONE_THREAD)


def write_sample(sources: Sequence[str], available: int, wanted: int, path: Path) -> tuple[int, int]:
    """Write a seeded sample of at least `wanted` words, spread over the sources. Returns its documents and words."""
    chance, documents, words = random.Random(0), 0, 0
    with path.open("w", encoding="utf-8") as file:
        for document, size in read(sources):
            # Selection sampling: the odds rise to 1 if the sample falls behind.
            if chance.random() * available < wanted - words or available - size < wanted - words:
                documents, words = documents + 1, words + size
                record = {**document.fields, "id": documents, "date": document.date, "text": document.text}
                print(json.dumps(record), file=file)
            available -= size
    return documents, words


def read(sources: Sequence[str]) -> Iterator[tuple[Document, int]]:
    for item in Reader(sources):
        if isinstance(item, Rejection):
            sys.exit(str(item))
        yield item.document, len(item.document.text.split())


def median_wall(*command: object) -> float:
    return statistics.median(measure(*command).wall for _ in range(5))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("news", nargs="+", help="files or folders of news, in any format that `sequela ingest` reads")
    parser.add_argument("--peer-model", required=True, help="a folder that holds en_core_web_sm")
    parser.add_argument("--peer-python", default=sys.executable, help="a Python that has spaCy and textacy")
    parser.add_argument("--words", type=int, default=500_000, help="how much text to use (default: %(default)s)")
    parser.add_argument("--workers", type=int, default=available_cores(), help="Sequela's (default: %(default)s)")
    options = parser.parse_args()

    available = sum(size for _, size in read(options.news))
    if available < options.words:
        sys.exit(f"the news has only {available:,} words; add more, or lower --words")
    peer = (options.peer_python, PEER, options.peer_model)
    workers = ("--workers", options.workers)
    with tempfile.TemporaryDirectory() as folder:
        sample, tuning, store = (Path(folder, name) for name in ("sample.jsonl", "tuning.jsonl", "store"))
        documents, words = write_sample(options.news, available, options.words, sample)
        write_sample([str(sample)], words, min(TUNING_WORDS, words), tuning)
        seconds = json.loads(measure(*peer, tuning, *BATCH_SIZES, keep_output=True).printed)
        batch_size = min(seconds, key=seconds.get)
        peer_cost = measure(*peer, sample, batch_size, keep_output=True)
        peer_cpu = json.loads(peer_cost.printed)[batch_size]
        runs = {
            f"en_core_web_sm + textacy, batches of {batch_size}": peer_cost._replace(cpu=peer_cpu),
            "sequela extract": measure(SEQUELA, "extract", sample, "--format", "jsonl", *workers),
            "sequela ingest": measure(SEQUELA, "ingest", sample, "--store", store, *workers),
            "sequela ingest, nothing changed": measure(SEQUELA, "ingest", sample, "--store", store, *workers),
        }
        status = json.loads(measure(SEQUELA, "status", "--store", store, "--format", "json", keep_output=True).printed)

    print(f"{words:,} words in {documents:,} documents; {options.workers} workers")
    print(f"{platform.platform()}, Python {platform.python_version()}, {available_cores()} cores\n")
    print("| | Words per CPU-second | Against the peer | CPU s | Wall s | Peak MB in one process |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    for name, cost in runs.items():
        figures = f"{words / cost.cpu:,.0f} | {peer_cpu / cost.cpu:.2f}x | {cost.cpu:.1f} | {cost.wall:.1f}"
        print(f"| {name} | {figures} | {cost.megabytes:.0f} |")
    print(f"\nStored: {status['events']:,} events, {status['quads']:,} quads with the ontology's")
    print(f"sequela --help: {median_wall(SEQUELA, '--help'):.2f} s (median of 5)")
    print(f"One sentence: {median_wall(SEQUELA, 'extract', '--text', SENTENCE):.2f} s (median of 5)")


if __name__ == "__main__":
    main()
