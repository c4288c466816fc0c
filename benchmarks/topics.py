"""Measures topic tracking on made-up streams: exactness, label noise, spoiled collections, drift, speed and memory.

Times are CPU times on one thread, after compiling. Figures are means over the seeds.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from datetime import timedelta
from pathlib import Path

import numpy as np

import sequela
from sequela.graph.intensity.inference import Engine, fit_engine
from sequela.graph.intensity.kleinberg import classify_first
from sequela.graph.intensity.model import Arrivals, Dynamics, Estimate

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from topic_models import abbb, enumerate_full, enumerate_joint, simulate, small_case
from topic_streams import START, drifting, spoiled, with_burst


def distance(one: Estimate, other: Estimate) -> tuple[float, float]:
    return float(np.abs(np.log2(one.rates / other.rates)).mean()), float(np.abs(one.shares - other.shares).mean())


def show(title: str, figures: dict[str, list], form: str = ".2g") -> None:
    print(title)
    for name, values in figures.items():
        print(f"  {name:34}", *(format(each, form) for each in np.atleast_1d(np.mean(values, axis=0))), flush=True)


def exactness(seeds: range) -> None:
    small, long = defaultdict(list), defaultdict(list)
    for seed in seeds:
        arrivals, likelihoods, dynamics = small_case(seed)
        truth, gaps = (
            enumerate_joint(arrivals, likelihoods, dynamics)[0],
            np.random.default_rng(seed).exponential(0.7, 6),
        )
        full = enumerate_full(gaps, likelihoods, dynamics)[0]
        for method in ("exact", "mean-field"):
            small[method].append(distance(Engine(method, dynamics).infer(arrivals, likelihoods).smoothed, truth))
        for count in (24, 240, 2400):
            found = Engine("particle", dynamics, count, seed).infer(arrivals, likelihoods).smoothed
            small[f"{count} particles"].append(distance(found, truth))
            found = Engine("full", dynamics, count, seed).infer(Arrivals.from_gaps(gaps), likelihoods).smoothed
            small[f"{count} particles, full model"].append(distance(found, full))

        dynamics = Dynamics(np.geomspace(0.25, 16, 5), 0.02)
        for clarity in (1, 2, 4):
            stream = simulate(np.random.default_rng(seed), 1000, 3, dynamics, clarity)[:2]
            exact = Engine("exact", dynamics).infer(*stream)
            engines = {f"mean field, words {clarity} sd apart": Engine("mean-field", dynamics)}
            if clarity == 2:
                engines |= {
                    f"{n} particles, words 2 sd apart": Engine("particle", dynamics, n, seed) for n in (24, 96, 384)
                }
            for name, engine in engines.items():
                found = engine.infer(*stream)
                long[name].append(distance(found.filtered, exact.filtered) + distance(found.smoothed, exact.smoothed))
    show("From enumeration: mean error of log2 rates, and of topic probabilities", small)
    show("From exact inference on 1,000 documents: the same filtered, then smoothed", dict(sorted(long.items())))


def label_noise(seeds: range) -> None:
    errors = defaultdict(list)
    for seed in seeds:
        arrivals, likelihoods, rates, levels = abbb(seed, 2000)
        found = {"classify, then Kleinberg": classify_first(arrivals, likelihoods, levels, likelihoods)}
        for method in ("exact", "particle", "mean-field", "full"):
            found[method] = (
                fit_engine(arrivals, likelihoods, method, levels, seed=seed).infer(arrivals, likelihoods).smoothed
            )
        for name, estimate in found.items():
            errors[name].append(np.abs(np.log2(estimate.rates / rates)).mean())
    show("ABBB with 30% of labels flipped, levels √2 apart: mean absolute log2 error of the rates", errors, ".3f")
    ratios = np.divide(errors["exact"], errors["classify, then Kleinberg"])
    print(f"  the worst ratio of exact to Kleinberg: {ratios.max():.2f}")


def collections(seeds: range) -> None:
    false, runs, found = Counter(), 0, defaultdict(list)
    for seed in seeds:
        for rates in ({"flood": 4}, {"flood": 1, "market": 3, "match": 2}):
            for name, documents in spoiled(seed, rates):
                results = [
                    sequela.track_topics(documents, label_field="desk"),
                    sequela.track_topics(documents),
                    sequela.find_bursts(documents, keywords="flood"),
                ]
                runs += len(results)
                false[name] += sum(len(each.bursts) for each in results)
        for name, timed in (("dates", False), ("times", True)):
            result = sequela.track_topics(with_burst(seed, timed=timed))
            spans = [(burst.start[:10], burst.end[:10]) for burst in result.bursts]
            is_found = (
                len(spans) == 1
                and "2020-02-19" <= spans[0][0] <= "2020-02-21"
                and "2020-02-25" <= spans[0][1] <= "2020-02-27"
            )
            found[name].append((is_found, len(result.topics)))
    print(f"False bursts in {runs} runs on spoiled streams: {false.total()} {dict(+false) or ''}")
    show("A planted burst with no labels: found alone and to a day, and the number of topics (3)", found)


def drift(seeds: range) -> None:
    scores = defaultdict(list)
    for seed in seeds:
        documents = drifting(seed)
        for name, settings in {"fixed": {}, "drifting": {"drift": True}}.items():
            assigned = sequela.track_topics(documents, label_field="desk", **settings).assignments()
            right = [each.topic == documents[int(each.document.rpartition("/")[2])]["truth"] for each in assigned]
            scores[name].append(100 * np.mean(right[40:]))
    show("Topics whose words are replaced over time: accuracy", scores, ".1f")


def speed(seeds: range) -> None:
    cases = [(4, 5, "exact")] + [(topics, 12, m) for topics in (4, 50) for m in ("particle", "mean-field", "full")]
    print("Documents a second, each in a step of its own: filtering, and filtering with smoothing")
    for topics, levels, method in cases:
        engine, rates = Engine(method, Dynamics(np.geomspace(0.02, 20, levels), 0.005)), defaultdict(list)
        engine.infer(*simulate(np.random.default_rng(0), 10, topics, engine.dynamics)[:2])
        count = 20_000 if topics < 10 else 5000
        runs = [(seed, count) for seed in seeds[:3]] + [(0, 10 * count)] * (
            method == ("particle" if topics < 10 else "mean-field")
        )
        for seed, size in runs:
            stream = simulate(np.random.default_rng(seed), size, topics, engine.dynamics)[:2]
            for smooth in (False, True):
                started = time.process_time()
                engine.infer(*stream, smooth=smooth)
                rates[size, smooth].append(size / (time.process_time() - started))
        for size in dict.fromkeys(size for size, _ in rates):
            figures = (f"{np.median(rates[size, smooth]):9,.0f}" for smooth in (False, True))
            print(f"  {topics:2} topics, {levels:2} levels, {method:10} {size:7,} documents", *figures, flush=True)


def memory(documents: int) -> None:
    """The whole command with no options, on headlines of 50 stories with a time each."""
    random = np.random.default_rng(0)
    seconds = np.sort(random.integers(1000 * 86_400, size=documents))
    stories = np.where(random.random(documents) < 0.3, seconds // (20 * 86_400), random.integers(50, size=documents))
    with tempfile.TemporaryDirectory() as folder:
        with (file := Path(folder, "news.jsonl")).open("w") as out:
            ranks = np.minimum(random.zipf(1.3, (documents, 8)), 9999)
            for number, (second, story) in enumerate(zip(seconds.tolist(), stories.tolist(), strict=True)):
                words = [
                    f"s{story}w{rank % 200}" if at < 4 else f"word{rank}"
                    for at, rank in enumerate(ranks[number].tolist())
                ]
                date = (START + timedelta(seconds=second)).isoformat()
                print(json.dumps({"id": number, "date": date, "title": " ".join(words)}), file=out)
        subprocess.run([sys.executable, "-m", "sequela", "topics", file, "--top", "2"], check=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{documents:,} documents: {used.ru_utime + used.ru_stime:.0f} s, and at most {used.ru_maxrss / 1e6:.2f} GB")


def main() -> None:
    parts = {part.__name__: part for part in (exactness, label_noise, collections, drift, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--only", choices=[*parts, "memory"], nargs="+")
    parser.add_argument("--documents", type=int, default=1_000_000, help="for the measure of memory")
    options = parser.parse_args()
    for name in options.only or [*parts, "memory"]:
        if name == "memory":
            memory(options.documents)
        else:
            parts[name](range(options.seeds))


if __name__ == "__main__":
    main()
