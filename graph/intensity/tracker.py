"""The whole fitted model: words, drift and intensity. It is learned once, and can then follow a stream in parts."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sequela.graph.intensity.drift import Drift, fit_drift
from sequela.graph.intensity.inference import Engine, check_exact, fit_engine
from sequela.graph.intensity.learning import learn_semi_supervised, learn_supervised, learn_unsupervised
from sequela.graph.intensity.model import Arrivals, Floats, Integers, TopicError
from sequela.graph.intensity.particles import PARTICLES
from sequela.graph.intensity.settings import Learning, TopicSettings
from sequela.graph.intensity.stream import Stream
from sequela.graph.intensity.vocabulary import Vocabulary, fit_vocabulary
from sequela.graph.intensity.word_model import WordModel, as_likelihoods
from sequela.graph.words import TermMatrix

_MOST_LABELS = 500


class Position(NamedTuple):
    """Where the filters stand, between two steps."""

    levels: Floats | None = None
    means: Floats | None = None
    """Of drifting topics."""
    turns: int = 0


class Tracker(NamedTuple):
    settings: TopicSettings
    learning: Learning
    labels: list[str]
    """The names of the first topics."""
    has_rest: bool
    vocabulary: Vocabulary
    words: WordModel
    drift: Drift | None
    engine: Engine

    def likelihoods(
        self, matrix: TermMatrix, times: Integers, labels: Integers, means: Floats | None
    ) -> tuple[Floats, Floats | None]:
        """And where drifting topics are after these documents."""
        words = self.vocabulary.read(matrix)
        if self.drift and means is not None:
            return self.drift.follow(words, times, labels, self.settings.label_noise, means)[:2]
        return as_likelihoods(self.words.scores(words), labels, self.settings.label_noise), None


def fit_tracker(
    stream: Stream, arrivals: Arrivals, matrix: TermMatrix, given: Mapping[str, str], settings: TopicSettings
) -> tuple[Tracker, Position]:
    """`given` has labels by document."""
    names = sorted({given[text.iri] for text in stream.texts if text.iri in given})
    learning = _choose_learning(settings, names)
    names = [] if learning == "unsupervised" else names
    labels = stream.labelled(given if names else {}, names)
    if settings.inference == "exact":  # before the long work
        check_exact(settings.topics or len(names), *([len(settings.levels)] if settings.levels else []))
    if (settings.topics or 0) > len(labels):
        raise TopicError(f"there are {len(labels):,} documents for {settings.topics} topics; ask for fewer topics")
    only_labelled = learning == "supervised" and not settings.drift
    vocabulary = fit_vocabulary(matrix, np.flatnonzero(labels >= 0) if only_labelled else None)
    words = vocabulary.read(matrix)
    if len(vocabulary.words) < 2 and not (names and vocabulary.words):
        raise TopicError("the documents have too few words in common to tell topics by; try --keyword, or give labels")
    if learning == "supervised":
        model, has_rest = learn_supervised(words, labels)
    elif learning == "semi-supervised":
        model, has_rest = learn_semi_supervised(
            arrivals, words, labels, settings.topics, settings.label_noise, settings.seed
        )
    else:
        model, has_rest = learn_unsupervised(arrivals, words, settings.topics, settings.seed)
    likelihoods = as_likelihoods(model.scores(words), labels, settings.label_noise)
    drift, means = None, None
    if settings.drift:
        guesses, topics = likelihoods.argmax(axis=1), likelihoods.shape[1]
        drift, means = fit_drift(words, stream.times, labels, guesses, topics, settings.label_noise, settings.seed)
        likelihoods = drift.follow(words, stream.times, labels, settings.label_noise, means)[0]
    levels, particles = np.array(settings.levels) if settings.levels else None, settings.particles or PARTICLES
    engine = fit_engine(
        arrivals, likelihoods, settings.inference, levels, settings.transition, particles, settings.seed
    )
    return Tracker(settings, learning, names, has_rest, vocabulary, model, drift, engine), Position(means=means)


def _choose_learning(settings: TopicSettings, names: list[str]) -> Learning:
    wants_more = (settings.topics or 0) > len(names)
    learning = settings.learning or ("unsupervised" if not names else "semi-supervised" if wants_more else "supervised")
    if learning == "unsupervised":
        return learning
    if not names:
        raise TopicError(f"{learning} learning needs labels on dated documents; give --labels or --label-field")
    if len(names) > _MOST_LABELS:
        raise TopicError(
            f"there are {len(names):,} different labels; label only the main topics, at most {_MOST_LABELS}"
        )
    if (settings.topics or len(names)) < len(names) or (wants_more and learning == "supervised"):
        raise TopicError(f"the labels name {len(names)} topics, not {settings.topics}; leave out --topics")
    return learning
