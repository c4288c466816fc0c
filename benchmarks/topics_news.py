"""Measures topic tracking on real news: classification with and without time, active learning, and the bursts of 2011.

DATA is a folder with reuters-headlines/YEAR.jsonl.gz and reuters-21578/1987.jsonl.gz. Labelled documents stay in the
stream, and accuracy is taken on the others. Each figure is the mean and standard deviation over the seeds.
"""

import argparse
import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

import sequela
from sequela.graph.corpus import Text
from sequela.graph.intensity.clock import DAY, read_time
from sequela.graph.intensity.following import Followed, follow
from sequela.graph.intensity.questions import worth_labelling
from sequela.graph.intensity.settings import TopicSettings
from sequela.graph.intensity.vocabulary import fit_vocabulary

FEW, ROUNDS, A_ROUND = 3, 5, 10
Corpus = tuple[list[Text], dict[str, str]]


def read(file: Path, label: Callable[[dict], str | None]) -> Corpus:
    with gzip.open(file) as lines:
        records = [(record, tag) for record in map(json.loads, lines) if (tag := label(record))]
    texts = [
        Text(each["id"], each["date"], f"{each.get('title', '')}\n\n{each.get('text', '')}", {}) for each, _ in records
    ]
    return texts, {record["id"]: tag for record, tag in records}


def only(corpus: Corpus, kept: Iterable[str]) -> Corpus:
    kept = set(kept)
    return [text for text in corpus[0] if corpus[1][text.iri] in kept], corpus[1]


def bursty_tags(data: Path, year: int) -> Corpus:
    """The tags with at least 25 headlines, of which the middle half came within 30 days."""
    texts, truth = read(data / f"reuters-headlines/{year}.jsonl.gz", lambda record: record.get("slug"))
    days = defaultdict(list)
    for text in texts:
        days[truth[text.iri]].append(read_time(text.date)[0] / DAY)
    bursty = (tag for tag, own in days.items() if len(own) >= 25 and np.ptp(np.quantile(own, [0.25, 0.75])) <= 30)
    return only((texts, truth), bursty)


def four_topics(data: Path) -> dict[str, Corpus]:
    """Stories with one topic: the four largest topics, and the next four after earnings and acquisitions."""
    corpus = read(
        data / "reuters-21578/1987.jsonl.gz", lambda each: len(each.get("topics", [])) == 1 and each["topics"][0]
    )
    largest = [topic for topic, _ in Counter(corpus[1].values()).most_common(6)]
    return {f"21578 {' '.join(topics)}": only(corpus, topics) for topics in (largest[:4], largest[2:])}


def some_labels(corpus: Corpus, each: int | None, random: np.random.Generator) -> dict[str, str]:
    """So many for each topic, or else half of all."""
    texts, truth = corpus
    members = defaultdict(list)
    for at in random.permutation(len(texts)):
        members[truth[texts[at].iri]].append(texts[at].iri)
    return {iri: topic for topic, iris in members.items() for iri in iris[: each or len(iris) // 2]}


def accuracy(followed: Followed, guesses: np.ndarray, truth: dict[str, str]) -> float:
    right = np.array(followed.tracker.labels)[guesses] == [truth[iri] for iri in followed.filed.iris]
    return 100 * float(right[followed.labels < 0].mean())


def tracked(texts: list[Text], given: dict[str, str], truth: dict[str, str], **settings: object) -> float:
    followed = follow(texts, given, TopicSettings(**settings))
    return accuracy(followed, followed.filed.topics, truth)


def compare(corpus: Corpus, each: int | None, seed: int, every_kind: bool) -> dict[str, float]:
    (texts, truth), random = corpus, np.random.default_rng(seed)
    given = some_labels(corpus, each, random)
    followed = follow(texts, given, TopicSettings(seed=seed))
    words = followed.tracker.likelihoods(followed.matrix, followed.stream.times, followed.labels, None)[0]
    priors = np.bincount(followed.labels[followed.labels >= 0])
    shuffled = [
        text._replace(date=texts[at].date) for text, at in zip(texts, random.permutation(len(texts)), strict=True)
    ]
    scores = {
        "naive Bayes": accuracy(followed, (words * priors).argmax(axis=1), truth),
        "with time": accuracy(followed, followed.filed.topics, truth),
        "shuffled times": tracked(shuffled, given, truth, seed=seed),
    }
    if every_kind:
        scores["semi-supervised"] = tracked(texts, given, truth, learning="semi-supervised", seed=seed)
        scores["drifting"] = tracked(texts, given, truth, drift=True, seed=seed)
    return scores


def learn_actively(corpus: Corpus, seed: int) -> dict[str, float]:
    """From one label a topic, with rounds of questions. Accuracy is on a third of the stream that is never asked."""
    (texts, truth), scores = corpus, {}
    for way in ("active", "random"):
        random = np.random.default_rng(seed)
        given = some_labels(corpus, 1, random)
        held = {text.iri for text in texts if random.random() < 1 / 3} - given.keys()
        for finished in range(ROUNDS + 1):
            followed = follow(texts, given, TopicSettings(seed=seed))
            iris, is_held = followed.filed.iris, np.array([iri in held for iri in followed.filed.iris])
            if finished == ROUNDS:
                break
            if way == "active":
                words = fit_vocabulary(followed.matrix).read(followed.matrix)[~is_held]
                labelled = np.flatnonzero(followed.labels[~is_held] >= 0)
                asked = np.flatnonzero(~is_held)[
                    worth_labelling(words, followed.filed.doubts[~is_held], labelled, A_ROUND)
                ]
            else:
                asked = random.choice(np.flatnonzero(~is_held & (followed.labels < 0)), A_ROUND, replace=False)
            given |= {iris[at]: truth[iris[at]] for at in asked}
        scores[way] = accuracy(followed._replace(labels=-1 * is_held), followed.filed.topics, truth)
    return scores


def report(name: str, runs: Sequence[dict[str, float]], better: str, than: str) -> None:
    columns = "  ".join(
        f"{key} {np.mean([r[key] for r in runs]):.1f} ± {np.std([r[key] for r in runs]):.1f}" for key in runs[0]
    )
    print(
        f"  {name:10} {columns}  ({better} ahead in {sum(r[better] > r[than] for r in runs)} of {len(runs)})",
        flush=True,
    )


def bursts_of_2011(data: Path, seeds: range) -> None:
    for seed in seeds:
        found = sequela.track_topics(data / "reuters-headlines/2011.jsonl.gz", seed=seed)
        print(f"2011, seed {seed}: {len(found.topics)} topics, {len(found.bursts)} bursts")
        for rank, burst in enumerate(found.bursts[:40], 1):
            if {"japan", "libya", "gaddafi"}.intersection(burst.words):
                print(f"  {rank:2} {burst.start} to {burst.end}  {burst.strength:6.0f}  {' '.join(burst.words)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", metavar="DATA", type=Path)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--only", choices=["classes", "active", "bursts"])
    parser.add_argument("--every-kind", action="store_true", help="semi-supervised and drifting topics too")
    options = parser.parse_args()
    seeds = range(options.seeds)
    if options.only != "bursts":
        corpora = {f"story tags of {year}": bursty_tags(options.data, year) for year in (2011, 2012, 2013)}
        for name, corpus in (corpora | four_topics(options.data)).items():
            print(f"{name}: {len(corpus[0]):,} documents, {len({corpus[1][text.iri] for text in corpus[0]})} topics")
            for labels, each in {f"{FEW} a topic": FEW, "half": None}.items() if options.only != "active" else ():
                report(
                    labels,
                    [compare(corpus, each, seed, options.every_kind) for seed in seeds],
                    "with time",
                    "naive Bayes",
                )
            if options.only != "classes":
                report(
                    f"{ROUNDS * A_ROUND} asked", [learn_actively(corpus, seed) for seed in seeds], "active", "random"
                )
    if options.only in (None, "bursts"):
        bursts_of_2011(options.data, seeds)


if __name__ == "__main__":
    main()
