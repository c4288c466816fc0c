"""Says what some documents are about, in a few words and a headline."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from sequela.graph.corpus import Text
from sequela.graph.intensity.model import Floats, Integers
from sequela.graph.intensity.vocabulary import fit_vocabulary
from sequela.graph.words import TermMatrix, tokenise

_SAMPLE, _READ = 40, 400


class Describer:
    """Documents are given by their position among the texts."""

    def __init__(self, texts: Sequence[Text], matrix: TermMatrix) -> None:
        self._texts, self._vocabulary = texts, fit_vocabulary(matrix)
        self.counts = self._vocabulary.read(matrix)
        self._everywhere = (self.counts.sum(axis=0) + 0.5) / max(self.counts.sum(), 1)

    def words(self, documents: Integers, count: int) -> tuple[str, ...]:
        """Those that do most to tell them from the whole stream, best first, but with a phrase in its own order."""
        gains = self._gains(documents)
        best = [at for at in np.argsort(-gains, kind="stable")[:count].tolist() if gains[at] > 0]
        tokens = tokenise(self._texts[at].text[:_READ] for at in documents[:: len(documents) // _SAMPLE + 1].tolist())
        read = np.array([self._vocabulary.forms.get(word, -1) for word in tokens.words])[tokens.stream].tolist()
        singles, phrases = Counter(read), [[at] for at in best]
        for (first, second), seen in Counter(pairwise(read)).most_common():
            if first in best and second in best and 2 * seen > max(singles[first], singles[second]):
                head, tail = (next(phrase for phrase in phrases if at in phrase) for at in (first, second))
                if head is not tail and (head[-1], tail[0]) == (first, second):
                    earlier, later = sorted(map(phrases.index, (head, tail)))
                    phrases[earlier] = head + tail
                    del phrases[later]
        return tuple(self._vocabulary.words[at] for phrase in phrases for at in phrase)

    def headline(self, documents: Integers, length: int) -> str:
        """Of the one that has most of those words for its length, among the first third: those tell what began it."""
        own = self.counts[documents[: len(documents) // 3 + 1]]
        typical = documents[(own @ np.sqrt(self._gains(documents)) / np.sqrt(own.sum(axis=1) + 3)).argmax()]
        return beginning(self._texts[typical].text.partition("\n\n")[0], length)

    def _gains(self, documents: Integers) -> Floats:
        counts = self.counts[documents].sum(axis=0)
        shares = (counts + 1e-9) / (counts.sum() + 1e-9)
        # The small term ranks by frequency when the documents are the whole stream.
        return np.asarray(np.maximum(shares * (np.log(shares / self._everywhere) + 0.1), 0) * (counts > 0))


def beginning(text: str, length: int) -> str:
    text = " ".join(text[: 4 * length].split())
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + "…"
