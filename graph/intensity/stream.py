"""Puts documents in the order in which the model takes them."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sequela.graph.corpus import Text
from sequela.graph.intensity.clock import DATED, UNDATED, Clock, fit_clock, read_times
from sequela.graph.intensity.model import Integers, TopicError


class Stream(NamedTuple):
    clock: Clock
    texts: list[Text]
    """By time, and within one time by key, so that the order of the input does not matter."""
    times: Integers
    keys: NDArray[np.uint64]
    """Tell a document that is met again, in whatever file."""
    undated: int
    """How many were left out for want of a day."""

    def only(self, kept: NDArray[np.bool_]) -> "Stream":
        texts = [self.texts[at] for at in np.flatnonzero(kept).tolist()]
        return self._replace(texts=texts, times=self.times[kept], keys=self.keys[kept])

    def labelled(self, labels: Mapping[str, str], names: Sequence[str]) -> Integers:
        """The number of each document's label among the names, or -1."""
        numbers = {None: -1} | {name: at for at, name in enumerate(names)}
        try:
            return np.array([numbers[labels.get(text.iri)] for text in self.texts], dtype=np.int64)
        except KeyError as error:
            way_out = "correct it, or start a new state file to learn the topics again"
            raise TopicError(f"the label {error} is none of the saved topics; {way_out}") from None


def open_stream(texts: Sequence[Text], clock: Clock | None = None, *, plain: bool = False) -> Stream:
    """With no clock, one is fitted."""
    times, kinds = read_times(text.date for text in texts)
    if clock is None:
        if not texts:
            raise TopicError("there are no documents; give files with dated documents, or `sequela ingest` some")
        if (kinds == UNDATED).all():
            raise TopicError('no document has a date in the common era; give each a "date", like 2010-03-12')
        clock = fit_clock(times[kinds != UNDATED], kinds[kinds != UNDATED], plain=plain)
    dated = np.flatnonzero(kinds >= DATED - clock.takes_vague)
    keys = np.fromiter((_key(texts[at], times[at]) for at in map(int, dated)), dtype=np.uint64, count=len(dated))
    keys, firsts = np.unique(keys, return_index=True)
    placed = clock.place(times[dated[firsts]], kinds[dated[firsts]])
    order = np.argsort(placed, kind="stable")
    ordered = [texts[at] for at in dated[firsts][order].tolist()]
    return Stream(clock, ordered, placed[order], keys[order], len(texts) - len(dated))


def _key(text: Text, time: int) -> int:
    said = f"{text.iri.rpartition('/')[2]} {time} {text.text}"
    return int.from_bytes(blake2b(said.encode(), digest_size=8).digest())
