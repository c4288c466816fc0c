"""Measures prediction on a store: what `learn` costs, how quick `predict` is, and what each part of the method adds.

It works on a copy, so the store is not changed. Commands run as users run them, and their times count start-up.
Needs a POSIX system.
"""

import argparse
import json
import os
import platform
import shutil
import statistics
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from typing import Any

from speed import SEQUELA, measure, median_wall

import sequela
from sequela.graph.folder import StoreFolder
from sequela.graph.snapshots import Snapshot
from sequela.ontology.lexicon import Lexicon
from sequela.queries.prediction.evaluation import Scores, back_test, written_day
from sequela.queries.prediction.precedents import Gathered, gather
from sequela.workers import available_cores

PARTS = ("learn", "speed", "ablation")
SHARES = (0.25, 0.5, 1)
WARM_TEXTS = 200
HEADLINE = "Magnitude 7 earthquake strikes off Chile"
ABLATIONS = {
    "The whole method": {},
    "Without verb classes": {"classes": False},
    "Without world knowledge": {"world": False},
    "Without pruning": {"prune": False},
}


def time_learning(store: Path, workers: int) -> None:
    """On the earliest quarter, half and all of the documents. The last run leaves the whole store's rules."""
    dated = "SELECT ?day { ?document sq:fingerprint [] . LATERAL { ?document sq:date/sq:latest ?day } }"
    days = sorted(row["day"] for row in sequela.Store(store).query(dated))
    print("| Documents | Precedents | Rules | Wall s | CPU s | Peak MB |\n| ---: | ---: | ---: | ---: | ---: | ---: |")
    for share in SHARES if days else SHARES[-1:]:
        last = days[int(share * len(days))] if share < 1 else None
        documents = sum(day <= last for day in days) if last else sequela.Store(store).status().documents
        options = ("--workers", workers, "--format", "json", *(("--until", written_day(last)) if last else ()))
        cost = measure(SEQUELA, "learn", "--store", store, *options, keep_output=True)
        report = json.loads(cost.printed)
        sizes = f"{documents:,} | {report['precedents']:,} | {report['rules']:,}"
        print(f"| {sizes} | {cost.wall:.0f} | {cost.cpu:.0f} | {cost.megabytes:,.0f} |", flush=True)


def time_predicting(store: Path, texts: list[str]) -> None:
    print("| Rules | Warm median ms | 95th percentile | Median with --top 10 | Answered | Cold command s |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    setups = {
        "The store's": (sequela.Forecaster(store, builtin=False), ("--store", store, "--no-builtin")),
        "Built-in": (sequela.Forecaster(), ()),
        "Both": (sequela.Forecaster(store), ("--store", store)),
    }
    for name, (forecaster, options) in setups.items():
        forecaster.predict(HEADLINE)
        usual, longer = time_each(forecaster, texts), time_each(forecaster, texts, top=10)
        cold = median_wall(SEQUELA, "predict", HEADLINE, *options)
        times = statistics.median(usual), statistics.quantiles(usual, n=20)[-1], statistics.median(longer)
        warm = " | ".join(f"{each:.1f}" for each in times)
        print(f"| {name} | {warm} | {len(usual) / len(texts):.0%} | {cold:.2f} |", flush=True)


def time_each(forecaster: sequela.Forecaster, texts: list[str], **options: Any) -> list[float]:
    """In milliseconds, from text to sentences. Those with no answer are left out, as they are quicker."""
    times = []
    for text in texts:
        started = time.perf_counter()
        if forecaster.predict(text, **options).predictions:
            times.append(1000 * (time.perf_counter() - started))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path, help="a store of dated news")
    parser.add_argument("--only", choices=PARTS, action="append", help="measure just this; may be repeated")
    parser.add_argument("--split", type=int, help="the back-test's first day, such as 20130101 (default: last fifth)")
    parser.add_argument("--cases", type=int, default=2000, help="for the back-test (default: %(default)s)")
    parser.add_argument("--workers", type=int, default=available_cores(), help="(default: %(default)s)")
    options = parser.parse_args()
    parts, original = options.only or PARTS, StoreFolder(options.store.resolve())
    original.read_manifest()

    print(f"{platform.platform()}, Python {platform.python_version()}, {available_cores()} cores\n", flush=True)
    # The working folder is an empty one too, so that a command with no --store finds none.
    with tempfile.TemporaryDirectory(dir=original.path.parent) as folder, chdir(folder):
        store = original.path
        if "learn" in parts or ("speed" in parts and not sequela.Store(store).rules().rules):
            store = shutil.copytree(store, Path(folder, "store"), copy_function=_link_or_copy)
            if "learn" in parts:
                time_learning(store, options.workers)
            else:
                sequela.Store(store).learn()
        gathered = gather(Snapshot(original), threads=options.workers) if set(parts) != {"learn"} else Gathered([], [])
        examples = gathered.examples
        if "speed" in parts:
            print()
            time_predicting(store, [each.words for each in examples[:: len(examples) // WARM_TEXTS + 1] if each.words])
        if "ablation" in parts:
            print()
            ablate(gathered, Lexicon.load(*original.addition_files()), options)


def ablate(gathered: Gathered, lexicon: Lexicon, options: argparse.Namespace) -> None:
    def row(name: str, scores: Scores, error: str) -> str:
        shares = " | ".join(f"{figure:.3f}" for figure in scores[:3])
        return f"| {name} | {shares} | {scores.mrr_at_10:.3f} ± {scores.standard_error:.3f} | {error} |"

    print("| | Answered | Hits@1 | Hits@10 | MRR@10 | Calibration error |\n| --- | ---: | ---: | ---: | ---: | ---: |")
    for name, flags in ABLATIONS.items():
        test = back_test(gathered, lexicon, split=options.split, cases=options.cases, threads=options.workers, **flags)
        print(row(name, test.rules, f"{test.calibration_error:.3f}"), flush=True)
    print(row("The commonest effects", test.baseline, ""))
    print(f"\n{test.cases:,} cases from {test.split}, after learning from {test.precedents:,} precedents")


def _link_or_copy(source: str, target: str) -> None:
    """RocksDB never changes a table file, so the copy can share those."""
    (os.link if source.endswith(".sst") else shutil.copy2)(source, target)


if __name__ == "__main__":
    main()
