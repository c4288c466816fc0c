"""Runs a tracker over a stream, from its start or from where an earlier run stopped.

The last few days are always left open, and filtered again by the next run. So a day may come in several parts, and
documents a little late, and the result is still that of one run over them all.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sequela.graph.corpus import Text
from sequela.graph.intensity.bursts import Timeline
from sequela.graph.intensity.clock import DAY, Clock
from sequela.graph.intensity.model import Floats, Integers
from sequela.graph.intensity.questions import doubts
from sequela.graph.intensity.settings import TopicSettings
from sequela.graph.intensity.stream import Stream, open_stream
from sequela.graph.intensity.tracker import Position, Tracker, fit_tracker
from sequela.graph.words import TermMatrix, term_matrix

_OPEN_DAYS, _OPEN_DOCUMENTS = 3, 100


class Filed(NamedTuple):
    """Documents in order, each with its likeliest topic."""

    iris: list[str]
    times: Integers
    keys: NDArray[np.uint64]
    topics: Integers
    doubts: Floats


class Closed(NamedTuple):
    """All that a later run needs."""

    tracker: Tracker
    clock: Clock
    cut: int
    """What is before this time is settled, and is in the next three."""
    position: Position
    timeline: Timeline
    filed: Filed
    open_texts: list[Text]
    open_labels: dict[str, str]


class Followed(NamedTuple):
    tracker: Tracker
    timeline: Timeline
    filed: Filed
    latest: Floats
    stream: Stream
    """The documents at hand, which are the last of those filed."""
    matrix: TermMatrix
    labels: Integers
    new: int
    late: int
    close: Callable[[], Closed]


def follow(
    texts: Sequence[Text],
    given: Mapping[str, str],
    settings: TopicSettings,
    earlier: Closed | None = None,
    *,
    hindsight: bool = True,
) -> Followed:
    """`given` has labels by document. With `earlier`, its model is used and `settings` are not."""
    if earlier:
        given = {**earlier.open_labels, **given} if earlier.tracker.labels else {}
        stream = open_stream([*earlier.open_texts, *texts], earlier.clock)
        is_late = (stream.times < earlier.cut) & ~np.isin(stream.keys, earlier.filed.keys)
        stream, late = stream.only(stream.times >= earlier.cut), int(is_late.sum())
        steps = stream.clock.steps(np.append(earlier.filed.times, stream.times))
        settled, new = len(earlier.timeline.exposures), len(stream.texts) - len(earlier.open_texts)
    else:
        stream = open_stream(texts, plain=settings.plain_clock)
        steps, settled, new, late = stream.clock.steps(stream.times), 0, len(stream.texts), 0
    arrivals, matrix = steps.arrivals.part(settled), term_matrix(text.text for text in stream.texts)
    tracker, start = (
        (earlier.tracker, earlier.position) if earlier else fit_tracker(stream, arrivals, matrix, given, settings)
    )
    labels = stream.labelled(given if tracker.labels else {}, tracker.labels)
    likelihoods = tracker.likelihoods(matrix, stream.times, labels, start.means)[0]
    inferred = tracker.engine.infer(
        arrivals, likelihoods, smooth=hindsight, belief=start.levels, turns_before=start.turns
    )
    rates, shares = inferred.best
    timeline = Timeline(steps.begins[settled:], steps.ends[settled:], arrivals.exposures, arrivals.total(shares), rates)
    filed = Filed([text.iri for text in stream.texts], stream.times, stream.keys, shares.argmax(axis=1), doubts(shares))
    if earlier:
        timeline = Timeline._make(map(np.concatenate, zip(earlier.timeline, timeline, strict=True)))
        filed = Filed._make([earlier.filed.iris + filed.iris, *map(np.append, earlier.filed[1:], filed[1:])])

    def close() -> Closed:
        cut = int(min(filed.times[-1] - _OPEN_DAYS * DAY, filed.times[-_OPEN_DOCUMENTS:][0])) // DAY * DAY
        cut = max(cut, earlier.cut) if earlier else cut
        documents, position = int(np.searchsorted(stream.times, cut)), start
        count = int(np.searchsorted(arrivals.starts, documents))
        if documents:
            head, part = matrix._replace(counts=matrix.counts[:documents]), arrivals.part(0, count)
            own, means = tracker.likelihoods(head, stream.times[:documents], labels[:documents], start.means)
            belief = tracker.engine.infer(part, own, smooth=False, belief=start.levels, turns_before=start.turns).belief
            position = Position(belief, means, start.turns + int(np.maximum(part.sizes, 1).sum()))
        open_texts, kept = stream.texts[documents:], len(filed.iris) - len(stream.texts) + documents
        return Closed(
            tracker,
            stream.clock,
            cut,
            position,
            Timeline._make(part[: settled + count] for part in timeline),
            Filed._make(part[:kept] for part in filed),
            open_texts,
            {text.iri: given[text.iri] for text in open_texts if text.iri in given},
        )

    return Followed(tracker, timeline, filed, inferred.latest, stream, matrix, labels, new, late, close)
