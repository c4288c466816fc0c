"""The words that topics are made of, with plurals and nationalities taken as one word with their base."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sequela.graph.intensity.model import Integers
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
