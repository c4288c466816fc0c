"""Measures `sequela ideas`: the speed of scoring and of a whole run, and the four relations that the paper reports.

PAPERS is the ACL Anthology as JSON Lines with `date` and `title`. Times are CPU time on one thread.
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from math import log
from pathlib import Path

from sequela.workers import ONE_THREAD

os.environ.update(ONE_THREAD)

import numpy as np
from scipy.sparse import csc_array
from scipy.stats import pearsonr

import sequela
from sequela.graph.ideas.scores import score

IDEAS, DOCUMENTS, PERIODS = 1000, 20_000, 30

TRANSLATION = {
    "machine translation": ["machine translation", "mt", "smt", "nmt"],
    "statistical machine translation": ["statistical machine translation", "smt"],
}
# The paper's ideas are topics of full texts. These are the nearest that a title can say, and the relation it reports.
PUBLISHED = {
    "word alignment": (["word alignment"], "friendship"),
    "rule and forest methods": (["rule", "forest"], "tryst"),
    "sentiment analysis": (["sentiment analysis"], "arms-race"),
    "discourse coherence": (["discourse", "coherence"], "head-to-head"),
}


def timed(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def scoring(sampled: int) -> None:
    """The baseline is given each idea's documents and series ready made, and computes no confidence."""
    random = np.random.default_rng(0)
    periods = random.integers(PERIODS, size=DOCUMENTS)
    rates = np.linspace(*random.uniform(0.002, 0.05, (2, IDEAS)), PERIODS, dtype=np.float32)
    present = random.random((DOCUMENTS, IDEAS), dtype=np.float32) < rates[periods]
    presence = csc_array(present, dtype=np.int32)
    first, second = np.triu_indices(IDEAS, 1)
    scores = score(presence, periods)

    def ours() -> None:
        found = score(presence, periods)
        found.strength(first, second), found.relation(first, second), found.confidence(first, second)

    documents = [set(np.flatnonzero(column).tolist()) for column in present.T]
    series = [np.bincount(periods, column) / np.bincount(periods) for column in present.T]
    chosen = random.permutation(len(first))[: sampled or None]
    errors = []

    def baseline() -> None:
        for one, other in zip(first[chosen].tolist(), second[chosen].tolist(), strict=True):
            x, y = documents[one], documents[other]
            pmi = log(len(x & y) + 1) + log(DOCUMENTS + 1) - log(len(x) + 1) - log(len(y) + 1)
            r = pearsonr(series[one], series[other]).statistic
            errors.append(max(abs(pmi - scores.pmi[one, other]), abs(r - scores.correlation[one, other])))

    fast, slow = min(timed(ours) for _ in range(3)), timed(baseline) * len(first) / len(chosen)
    print(f"Scoring {IDEAS:,} ideas in {DOCUMENTS:,} documents, with confidence: {fast:.2f} s")
    print(f"Pair by pair with SciPy, from {len(chosen):,} of {len(first):,} pairs: {slow:.0f} s, {slow / fast:.0f}x")
    print(f"Largest difference in PMI or correlation: {max(errors):.1e}")


def whole_run(papers: Path, *options: str) -> None:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-m", "sequela", "ideas", papers, *options], stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"sequela ideas PAPERS {' '.join(options)}: {seconds:.1f} s")


def published(papers: Path) -> None:
    own = TRANSLATION | {name: terms for name, (terms, _) in PUBLISHED.items()}
    years = {"since": 1980, "until": 2014}  # the paper's
    for found in (sequela.ideas(papers, own=own, titles=True, **span) for span in ({}, years)):
        for subject in TRANSLATION:
            print(f"The phrase {subject}, in {found.scope}")
            for name, (_, relation) in PUBLISHED.items():
                compare(found, subject, name, relation)
    found = sequela.ideas(papers, kinds="topics", titles=True, **years)
    for subject in TRANSLATION:
        print(f"The topic {found.idea(subject).label}, in {found.scope}")
        for terms, relation in PUBLISHED.values():
            if topic := next((idea.label for idea in found.ideas if terms[0] in idea.label.split(", ")), None):
                compare(found, subject, topic, relation)
            else:
                print(f"  {terms[0]}: published {relation}; no topic has it in its label")


def compare(found: sequela.Ideas, subject: str, name: str, relation: str) -> None:
    pair = found.pair(subject, name)
    print(
        f"  {pair.second}: published {relation}, found {pair.relation}; PMI {pair.pmi:.2f}, "
        f"r {pair.correlation:.2f}, confidence {pair.confidence:.2f}, {pair.together} together"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", metavar="PAPERS", type=Path, nargs="?", help="without it, only scoring is measured")
    parser.add_argument("--pairs", type=int, default=10_000, help="how many the baseline is timed on; 0 for all")
    arguments = parser.parse_args()
    scoring(arguments.pairs)
    if arguments.papers:
        whole_run(arguments.papers, "--titles")
        whole_run(arguments.papers)
        published(arguments.papers)
