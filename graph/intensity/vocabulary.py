"""The words that topics are made of, with plurals and nationalities taken as one word with their base."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sequela.graph.intensity.model import Floats, Integers
from sequela.graph.words import TermMatrix, count_matrix

_ENDINGS = ("s", "es", "n", "ns", "ian", "ians", "ese", "i", "is")
_WHOLE = frozenset({"news", "goods", "means", "arms", "aids"})
# They come and go as no story does, and would each be found to burst.
_CALENDAR = frozenset(
    """
    january february march april june july august september october november december jan feb mar apr jun jul aug sep
    sept oct nov dec monday tuesday wednesday thursday friday saturday sunday
    """.split()  # noqa: SIM905
)
_MOST_WORDS = 30_000
_SHORT = 10


class Vocabulary(NamedTuple):
    words: list[str]
    """Each in its commonest form."""
    forms: dict[str, int]
    """The position in `words` for every form."""

    def read(self, matrix: TermMatrix) -> csr_array:
        """A word counts once in a document, and a long document for less than all its words, which repeat its news."""
        columns = np.array([self.forms.get(term, -1) for term in matrix.terms], dtype=np.int32)
        known = np.flatnonzero(columns >= 0).astype(np.int32)
        counts = matrix.counts @ count_matrix(known, columns[known], (len(columns), len(self.words)))
        counts.sort_indices()
        lengths = np.diff(counts.indptr)
        weights = np.repeat(np.minimum(1, np.sqrt(_SHORT / np.maximum(lengths, 1))).astype(np.float32), lengths)
        return csr_array((weights, counts.indices, counts.indptr), counts.shape)


def fit_vocabulary(matrix: TermMatrix, among: Integers | None = None) -> Vocabulary:
    """The words that recur, or else every word of the documents `among`."""
    counts = matrix.counts if among is None else matrix.counts[among]
    least = 1 if among is not None or counts.shape[0] < 100 else 2 if counts.shape[0] < 5000 else 3
    texts = zip(matrix.terms, np.bincount(counts.indices, minlength=len(matrix.terms)).tolist(), strict=True)
    seen = {term: count for term, count in texts if count and term not in _CALENDAR}
    families: dict[str, list[str]] = {}
    for term in sorted(seen, key=lambda term: -seen[term]):
        families.setdefault(_base(term, seen), []).append(term)
    kept = [forms for forms in families.values() if sum(map(seen.__getitem__, forms)) >= least][:_MOST_WORDS]
    return Vocabulary([forms[0] for forms in kept], {form: at for at, forms in enumerate(kept) for form in forms})


def _base(term: str, seen: dict[str, int]) -> str:
    """A base must be in the stream itself, and not be so much rarer as to be another word or a slip."""
    if term not in _WHOLE:
        for ending in _ENDINGS:
            base = term.removesuffix(ending)
            if base != term and len(base) > (2 if ending == "s" else 3) and 10 * seen.get(base, 0) >= seen[term]:
                return _base(base, seen)
    return term


class Describer:
    """Says what some of the documents are about."""

    def __init__(self, vocabulary: Vocabulary, words: csr_array) -> None:
        self._names, self._words = vocabulary.words, words
        self._everywhere = (words.sum(axis=0) + 0.5) / max(words.sum(), 1)

    def words(self, documents: Integers, count: int) -> tuple[str, ...]:
        """Those that do most to tell them from the whole stream."""
        gains = self._gains(documents)
        best = np.argsort(-gains, kind="stable")[:count]
        return tuple(self._names[at] for at in best.tolist() if gains[at] > 0)

    def typical(self, documents: Integers) -> int:
        """The one that has most of those words for its length."""
        own = self._words[documents]
        return int(documents[(own @ np.sqrt(self._gains(documents)) / np.sqrt(own.sum(axis=1) + 3)).argmax()])

    def _gains(self, documents: Integers) -> Floats:
        shares = self._words[documents].sum(axis=0) + 1e-9
        shares /= shares.sum()
        # The small term ranks by frequency when the documents are the whole stream.
        return np.asarray(np.maximum(shares * (np.log(shares / self._everywhere) + 0.1), 0) * (shares > 1e-7))
