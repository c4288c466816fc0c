"""Fits the blend, so that an effect given 20% is the one reported about one time in five."""

import numpy as np

from sequela.extractors.tagger.decoding import Array
from sequela.queries.prediction.ranking import Blend

_SHARPNESSES = (0.8, 0.9, 1.0, 1.1, 1.2, 1.35, 1.5)
_CAUTIONS = (0.02, 0.05, 0.1)
_STEADINESS = 10
"""An action must be reported about this often before it is taken to have changed."""


def fit_blend(opinions: Array, answers: Array, start: Blend) -> Blend:
    """By greatest likelihood. The axes of `opinions` are case, source and action."""
    cases = np.arange(len(answers))
    overall = opinions[cases, -1, answers]
    fits = {}
    for sharpness in _SHARPNESSES:
        given = start._replace(sharpness=sharpness, caution=0).of(opinions)[cases, answers]
        for caution in _CAUTIONS:
            blend = start._replace(sharpness=sharpness, caution=caution)
            fits[blend] = float(np.log((1 - caution) * given + caution * overall).sum())
    return max(fits, key=fits.__getitem__)


def fit_trends(probabilities: Array, answers: Array) -> Array:
    """For each action, how much more often it was reported of late than earlier precedents would have it."""
    reported = np.bincount(answers, minlength=probabilities.shape[1])
    trends: Array = (reported + _STEADINESS) / (probabilities.sum(0) + _STEADINESS)
    return trends.astype(np.float32)
