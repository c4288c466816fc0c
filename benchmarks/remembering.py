"""Measures `sequela remember` on simulated page views: its time and memory, and whether it finds what was planted.

Each article has a level, a weekly rhythm, noise and stray bursts. Each new event revives three earlier ones of its
category. Times are the CPU time of the whole command, from reading the files to the last row printed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

DAYS = np.arange("2016-01-01", "2023-01-01", dtype="datetime64[D]")
COUNTRIES = ("Chile", "Peru", "Japan", "China", "Italy", "Greece", "Kenya", "Mexico", "India", "Nepal", "Canada")
KINDS = ("earthquake", "flood", "storm", "fire", "crash", "bombing", "shooting", "eruption", "riot", "spill", "slide")
PLANTED = 3
FADING = np.exp(-np.arange(30) / 2.5)


def simulate(kind: str, size: int, random: np.random.Generator) -> tuple[list[list[object]], np.ndarray, dict]:
    """The table's rows, their daily views, and the titles that each new event revives."""
    onsets = np.sort(random.integers(0, len(DAYS) - len(FADING), size))
    levels = random.lognormal(4.5, 0.8, (size, 1)) + 15
    weekly = 1 + random.uniform(0, 0.4, (size, 1)) * np.sin(np.arange(len(DAYS)) * 2 * np.pi / 7)
    boost, planted = np.ones((size, len(DAYS))), {}
    countries = random.choice(COUNTRIES, size)
    titles = [f"{str(DAYS[onset])[:4]}_{countries[at]}_{kind}_{at}" for at, onset in enumerate(onsets)]
    for at, onset in enumerate(onsets):
        boost[at, :onset] = 0
        boost[at, onset : onset + len(FADING)] += 200 * FADING
        boost[at, random.integers(onset, len(DAYS), 3)] += random.uniform(1, 5, 3)
        if len(earlier := np.flatnonzero(onsets < onset - 60)) >= 5 * PLANTED:
            revived = random.choice(earlier, PLANTED, replace=False)
            for past, lag in zip(revived, random.integers(0, 2, PLANTED), strict=True):
                boost[past, onset + lag : onset + lag + len(FADING)] += random.uniform(3, 30) * FADING
            planted[titles[at]] = {titles[past] for past in revived}
    views = random.poisson(levels * weekly * boost * random.lognormal(0, 0.15, boost.shape))
    deaths = random.lognormal(3, 2, size).astype(int)
    return [[titles[at], kind, DAYS[onsets[at]], countries[at], deaths[at]] for at in range(size)], views, planted


def write(folder: Path, categories: int, size: int, layout: str) -> tuple[dict, dict]:
    """Returns what was planted, and for each event the day and category."""
    random, dates, planted, known = np.random.default_rng(1), [str(day) for day in DAYS], {}, {}
    with (folder / "events.csv").open("w") as events, (folder / "views.csv").open("w") as views:
        events.write("article,category,date,country,deaths\n")
        views.write("article,date,views\n" if layout == "long" else ",".join(["Title", *dates]) + "\n")
        for kind in KINDS[:categories]:
            rows, counts, its = simulate(kind, size, random)
            planted |= its
            for row, daily in zip(rows, counts.tolist(), strict=True):
                known[row[0]] = (kind, int(row[2].astype(int)))
                events.write(",".join(map(str, row)) + "\n")
                if layout == "long":
                    views.write("".join([f"{row[0]},{date},{n}\n" for date, n in zip(dates, daily, strict=True)]))
                else:
                    views.write(",".join(map(str, [row[0], *daily])) + "\n")
    return planted, known


def measure(folder: Path, *options: str) -> list[dict]:
    command = [sys.executable, "-m", "sequela", "remember", "--views", "views.csv", "--events", "events.csv", *options]
    with (folder / "out.jsonl").open("w+") as output, (folder / "log.txt").open("w+") as log:
        process = subprocess.Popen([*command, "--format", "jsonl"], cwd=folder, stdout=output, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        last = (folder / "log.txt").read_text().splitlines()[-1]
        if status:
            sys.exit(last)
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        print(f"{' '.join(options):20} {usage.ru_utime + usage.ru_stime:5.1f} s {megabytes:5.0f} MB  {last}")
        output.seek(0)
        return list(map(json.loads, output))


def judge(rows: list[dict], planted: dict, known: dict) -> None:
    """Two new events a few days apart cannot be told apart, so those with a rival are also counted on their own."""
    found = defaultdict(dict)
    for row in rows:
        found[row["event"].replace(" ", "_")][row["past"].replace(" ", "_")] = row["rank"]
    days = defaultdict(list)
    for kind, day in known.values():
        days[kind].append(day)
    alone = [new for new in planted if sum(abs(day - known[new][1]) <= 4 for day in days[known[new][0]]) == 1]
    for name, events in (("all new events", list(planted)), ("none other within 4 days", alone)):
        first = np.mean([found[new].get(past, np.inf) <= PLANTED for new in events for past in planted[new]])
        recall = np.mean([past in found[new] for new in events for past in planted[new]])
        precision = np.mean([past in planted[new] for new in events for past in found[new]])
        print(
            f"{name} ({len(events):,}): {first:.3f} of the planted are in the first {PLANTED}; "
            f"revivals have precision {precision:.3f} and recall {recall:.3f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--categories", type=int, default=len(KINDS), choices=range(1, len(KINDS) + 1))
    parser.add_argument("--events", type=int, default=500, help="in each category")
    parser.add_argument("--layout", choices=["long", "massviews"], default="long")
    parser.add_argument("--keep", action="store_true", help="write the results to a new store")
    parser.add_argument("--triggers", action="store_true", help="also time the report of triggers")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        planted, known = write(folder, arguments.categories, arguments.events, arguments.layout)
        print(f"{len(known):,} events, {len(DAYS):,} days, {(folder / 'views.csv').stat().st_size / 1e6:,.0f} MB")
        judge(measure(folder, *(["--store", "store"] if arguments.keep else ["--no-save"])), planted, known)
        if arguments.triggers:
            measure(folder, "--report", "triggers")


if __name__ == "__main__":
    main()
