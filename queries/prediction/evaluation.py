"""The back-test: learn from an archive's earlier precedents, and predict its later ones."""

import os
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

from sequela.ontology.errors import SequelaError
from sequela.ontology.lexicon import Lexicon
from sequela.ontology.scratch import scratch_folder
from sequela.queries.prediction import plot
from sequela.queries.prediction.forecasts import Cause
from sequela.queries.prediction.learning import Progress, learn
from sequela.queries.prediction.matching import RuleGraph
from sequela.queries.prediction.model import Model
from sequela.queries.prediction.precedents import Example, Gathered
from sequela.queries.prediction.predictor import Predictor, Source

DEPTH = 10
LEAST_TO_LEARN = 20
LEAST_CASES = 5
EDGES = (0.0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0)
"""Of the calibration's bins. Most probabilities are small, since many things may follow an event."""

_STATED = ("cause", "succession")


class EvaluationError(SequelaError):
    """The archive has too little dated material for a back-test."""


class Scores(NamedTuple):
    answered: float
    """The share of cases with any prediction. The others count as misses below."""
    hits_at_1: float
    hits_at_10: float
    mrr_at_10: float
    standard_error: float
    """That of the MRR."""


class Bin(NamedTuple):
    """The predictions whose probability is from `low` up to `high`."""

    low: float
    high: float
    predictions: int
    predicted: float
    """Their mean probability."""
    observed: float
    """The share that named the reported effect."""


class BackTest(NamedTuple):
    split: str
    """The first day of the cases."""
    precedents: int
    """Those learned from."""
    cases: int
    rules: Scores
    baseline: Scores
    """Of always naming the ten commonest stated effects before the split."""
    calibration: tuple[Bin, ...]
    calibration_error: float
    """The mean gap between predicted and observed, with each bin weighted by its size."""

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the calibration to a .png, .svg or .pdf file."""
        plot.draw(self, Path(path))


def written_day(day: int) -> str:
    """20100312 gives "2010-03-12"."""
    year = day // 10000
    return f"{year:0{5 if year < 0 else 4}}-{day // 100 % 100:02}-{day % 100:02}"


def back_test(
    gathered: Gathered,
    lexicon: Lexicon,
    *,
    split: int | None = None,
    cases: int = 1000,
    classes: bool = True,
    world: bool = True,
    prune: bool = True,
    threads: int = 1,
    on_progress: Progress = len,
) -> BackTest:
    """`split` is a day such as 20100312. At most `cases` are tried."""
    if cases < LEAST_CASES:
        raise EvaluationError(f"{cases} cases are too few; ask for {LEAST_CASES} or more")
    split, earlier, later = _divide(gathered.examples, split)
    sequels = [each for each in gathered.sequels if each.date is not None and each.date < split]
    # Spread evenly, so that a sample covers the whole period.
    tried = [later[at * len(later) // cases] for at in range(cases)] if len(later) > cases else later
    with scratch_folder() as folder:
        learn(
            earlier,
            folder,
            lexicon,
            sequels=sequels,
            threads=threads,
            on_progress=on_progress,
            classes=classes,
            world=world,
        )
        model = Model(folder)
    predictor = Predictor([Source("store", model, RuleGraph.built_in(model, None), lexicon, prune=prune)])
    on_progress(f"predicting {len(tried):,} later effects")
    answers = [each.precedent.effect.action for each in tried]
    rankings, trials = [], []
    for (precedent, words), answer in zip(tried, answers, strict=True):
        predictions = predictor.forecast(Cause(precedent.cause, words), DEPTH).predictions
        rankings.append([each.template.action for each in predictions])
        trials += [(each.probability, each.template.action == answer) for each in predictions]
    counts = Counter(each.precedent.effect.action or "" for each in earlier if each.precedent.relation in _STATED)
    commonest = sorted(counts, key=lambda action: (-counts[action], action))[:DEPTH]
    bins = calibration(trials)
    error = sum(each.predictions * abs(each.predicted - each.observed) for each in bins) / max(len(trials), 1)
    both = scores(rankings, answers), scores([commonest] * len(tried), answers)
    return BackTest(written_day(split), len(earlier), len(tried), *both, bins, round(error, 4))


def _divide(examples: Sequence[Example], split: int | None) -> tuple[int, list[Example], list[Example]]:
    """The split, all that is dated before it, and the stated causes and successions from then on."""
    dated = [(each.precedent.date, each) for each in examples if each.precedent.date is not None]
    stated = [(day, each) for day, each in dated if each.precedent.relation in _STATED]
    if len(dated) < LEAST_TO_LEARN + LEAST_CASES or len(stated) < LEAST_CASES:
        raise EvaluationError(
            f"the store has {len(dated):,} dated precedents, {len(stated):,} of them stated, and a back-test needs "
            f'{LEAST_TO_LEARN} to learn from and {LEAST_CASES} stated ones after those; ingest more news with a "date"'
        )
    split = stated[len(stated) * 4 // 5][0] if split is None else split
    earlier, later = [each for day, each in dated if day < split], [each for day, each in stated if day >= split]
    if len(earlier) < LEAST_TO_LEARN or len(later) < LEAST_CASES:
        raise EvaluationError(
            f"a split at {written_day(split)} leaves {len(earlier):,} precedents to learn from and {len(later):,} "
            f"cases, and a back-test needs {LEAST_TO_LEARN} and {LEAST_CASES}; ingest more news, or move --split "
            f"(the precedents run from {written_day(dated[0][0])} to {written_day(dated[-1][0])})"
        )
    return split, earlier, later


def scores(rankings: Sequence[Sequence[str]], answers: Sequence[str | None]) -> Scores:
    reciprocals = [
        1 / (ranking.index(answer) + 1) if answer is not None and answer in ranking[:DEPTH] else 0.0
        for ranking, answer in zip(rankings, answers, strict=True)
    ]
    figures = (
        fmean(map(bool, rankings)),
        fmean(each == 1 for each in reciprocals),
        fmean(map(bool, reciprocals)),
        fmean(reciprocals),
        stdev(reciprocals) / len(reciprocals) ** 0.5,
    )
    return Scores(*(round(figure, 4) for figure in figures))


def calibration(trials: Sequence[tuple[float, bool]]) -> tuple[Bin, ...]:
    """Each trial is a probability, and whether it came true. Empty bins are left out."""
    binned: dict[int, list[tuple[float, bool]]] = {}
    for trial in trials:
        binned.setdefault(bisect_right(EDGES[1:-1], trial[0]), []).append(trial)
    return tuple(
        Bin(EDGES[at], EDGES[at + 1], len(own), *(round(fmean(column), 4) for column in zip(*own, strict=True)))
        for at, own in sorted(binned.items())
    )
