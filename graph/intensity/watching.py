"""Kleinberg's automaton as a burst finder, for documents that are picked out by a keyword, an entity or a class."""

import re
from collections.abc import Callable, Mapping

import numpy as np

from sequela.graph.corpus import Text
from sequela.graph.intensity.bursts import Stretch, Timeline, find_bursts
from sequela.graph.intensity.findings import Findings, Strand, Told
from sequela.graph.intensity.inference import fit_engine
from sequela.graph.intensity.kleinberg import best_levels, burst_levels
from sequela.graph.intensity.model import Arrivals, Floats, TopicError
from sequela.graph.intensity.stream import Stream
from sequela.graph.words import term_matrix

Picker = Callable[[Text], object]


def keyword_picker(keyword: str) -> Picker:
    """Whole words in any letter case. A * at the end of one stands for any further letters."""
    if not re.search(r"\w", keyword):
        raise TopicError(f"the keyword {keyword!r} has no letter or digit; give a word or a phrase")
    words = (re.escape(word.removesuffix("*")) + r"\w*" * word.endswith("*") for word in keyword.split())
    pattern = re.compile(r"(?<!\w)" + r"[\s-]+".join(words).replace("'", "['’]") + r"(?!\w)", re.IGNORECASE)
    return lambda text: pattern.search(text.text)


def watch(stream: Stream, pickers: Mapping[str, Picker], scale: float, gamma: float) -> Findings:
    """Each picker's documents are a topic of that name, and are measured against all the others."""
    if not (1.1 <= scale <= 100 and 0 < gamma <= 1000):
        raise TopicError(f"the scale is {scale} and gamma {gamma}; give a scale from 1.1 to 100, and a gamma above 0")
    arrivals, begins, ends = stream.clock.steps(stream.times)
    exposures, strands, columns = arrivals.exposures, [], []
    stretches: list[Stretch] = []
    for number, (name, picks) in enumerate(pickers.items()):
        members = np.array([at for at, text in enumerate(stream.texts) if picks(text)], dtype=np.int64)
        if not len(members):
            raise TopicError(f"no dated document has {name!r}; check the spelling, or leave it out")
        own = Arrivals(exposures, np.searchsorted(members, arrivals.starts))
        counts, others = own.sizes.astype(np.float64), (arrivals.sizes - own.sizes).astype(np.float64)
        levels = burst_levels(counts, exposures, scale)
        path = best_levels(counts, exposures, levels, gamma)
        their_rates = _others_rates(others, exposures)
        both = np.column_stack([counts, others]), np.column_stack([levels[path], their_rates])
        pair, usual = Timeline(begins, ends, exposures, *both), np.array([levels[0], their_rates.min()])
        stretches += (each._replace(topic=number) for each in find_bursts(pair, stream.clock, usual, 1, scale, gamma))
        # The automaton has no level below the mean, so the rates that are shown come from the joint model.
        certain = np.ones((len(members), 1), dtype=np.float32)
        engine = fit_engine(own, certain, "mean-field")
        inferred = engine.infer(own, certain)
        latest, rates = inferred.latest[0], inferred.best.rates[:, 0]
        strands.append(Strand(name, members, certain[:, 0], float(levels[0]), engine.dynamics.levels, latest))
        columns.append((counts, rates))
    timeline = Timeline(begins, ends, exposures, *map(np.column_stack, zip(*columns, strict=True)))
    stretches.sort(key=lambda each: -each.strength)
    iris, matrix = [text.iri for text in stream.texts], term_matrix(text.text for text in stream.texts)
    return Findings(timeline, strands, stretches, iris, stream.times, stream, matrix, Told())


def _others_rates(counts: Floats, exposures: Floats) -> Floats:
    """The rest of the stream is followed too, and more finely, so that a rise of the whole is seen for what it is."""
    if not counts.any():
        return np.full(len(counts), 1e-9)
    levels = burst_levels(counts, exposures, 2**0.5)
    return levels[best_levels(counts, exposures, levels)]
