"""Measures the speed on archaeological records beside that on news, in one run and on as many words of each.

Sequela runs as its real command, and its CPU time counts start-up and workers. Needs a POSIX system.
"""

import argparse
import platform
import sys
import tempfile
from pathlib import Path

from speed import SEQUELA, measure, read, write_sample


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--news", nargs="+", required=True, help="files or folders of news")
    parser.add_argument("--records", nargs="+", required=True, help="files or folders of archaeological records")
    parser.add_argument("--words", type=int, default=300_000, help="how much of each to use (default: %(default)s)")
    parser.add_argument("--workers", type=int, default=1, help="(default: %(default)s)")
    options = parser.parse_args()

    print(f"{platform.platform()}, Python {platform.python_version()}, {options.workers} workers\n")
    print("| Domain | Words | Documents | `extract`, words per CPU-second | `ingest` | Peak MB in one process |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    for domain, sources in (("news", options.news), ("archaeology", options.records)):
        available = sum(size for _, size in read(sources))
        if available < options.words:
            sys.exit(f"there are only {available:,} words of {domain}; add more, or lower --words")
        with tempfile.TemporaryDirectory() as folder:
            sample = Path(folder, "sample.jsonl")
            documents, words = write_sample(sources, available, options.words, sample)
            shared = (sample, "--domain", domain, "--workers", options.workers)
            costs = (
                measure(SEQUELA, "extract", *shared, "--format", "jsonl"),
                measure(SEQUELA, "ingest", *shared, "--store", Path(folder, "store")),
            )
        speeds = " | ".join(f"{words / cost.cpu:,.0f}" for cost in costs)
        print(f"| {domain} | {words:,} | {documents:,} | {speeds} | {max(cost.megabytes for cost in costs):.0f} |")


if __name__ == "__main__":
    main()
