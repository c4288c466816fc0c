"""What the searches for gaps share: counts, samples and examples from the store, and likeness of meaning."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from pyoxigraph import Literal

from sequela.extractors.meaning import Encoder
from sequela.graph.corpus import select
from sequela.graph.snapshots import Snapshot
from sequela.ontology.lexicon import Lexicon
from sequela.ontology.vocabulary import SQ
from sequela.queries.index import Index

_SAMPLE = 60
_EXAMPLES = 3
_CONTEXT = 45
_OFFSETS = re.compile(r"/(\d+)-(\d+)$")


class Evidence:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.index = Index(snapshot)
        self.lexicon = Lexicon.load(*snapshot.folder.addition_files())

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder()

    @cached_property
    def actions(self) -> Counter[str]:
        return self.counts(SQ.action)

    def counts(self, predicate: str) -> Counter[str]:
        """Grouped by the store, which reads each string once."""
        query = f"SELECT ?value (COUNT(*) AS ?n) {{ ?any <{predicate}> ?value }} GROUP BY ?value"
        return Counter(dict(sorted((value.value, int(n.value)) for value, n in select(self.snapshot, query))))

    def sample(self, predicate: str, word: str) -> list[str]:
        """Some of the nodes that have the word. The store's order is by hash, so they come from all over it."""
        return sorted(islice(self.index.subjects(predicate, Literal(word)), _SAMPLE))

    def document_of(self, part: str) -> str:
        """Of an event or a mention."""
        path = part.removeprefix(self.index.names.base).partition("/")[2].rpartition("/")[0]
        return self.index.names.prefixes["document"] + path

    def examples(self, parts: Iterable[str]) -> list[str]:
        """The words around some events or mentions, each from another document."""
        spans = {self.document_of(part): found for part in parts if (found := _OFFSETS.search(part))}
        texts = ((self.index.value(iri, SQ.text) or "", *map(int, found.groups())) for iri, found in spans.items())
        return list(dict.fromkeys(_around(text, start, end) for text, start, end in islice(texts, _EXAMPLES)))

    def quotations(self, documents: Iterable[str], words: str) -> list[str]:
        """The same where the place of the words is not stored."""
        texts = (self.index.value(iri, SQ.text) or "" for iri in islice(documents, _SAMPLE))
        found = (re.search(re.escape(words), text, re.IGNORECASE) for text in texts)
        return list(dict.fromkeys(islice((_around(each.string, *each.span()) for each in found if each), _EXAMPLES)))


class Likeness:
    """Finds the known words that are nearest in meaning to another."""

    def __init__(self, evidence: Evidence, known: Iterable[str], wording: str = "{}") -> None:
        self._evidence, self._known, self._wording = evidence, sorted(set(known)), wording
        self._vectors = self._encode(self._known)

    def nearest(self, word: str, count: int) -> list[tuple[str, float]]:
        """Each with its cosine."""
        cosines = self._vectors @ self._encode([word])[0]
        return [(self._known[at], float(cosines[at])) for at in (-cosines).argsort(kind="stable")[:count]]

    def _encode(self, words: Sequence[str]) -> NDArray[np.float32]:
        return self._evidence.encoder.encode([self._wording.format(word.replace("_", " ")) for word in words])


def quoted(words: Iterable[str]) -> str:
    return ", ".join(f'"{word.replace("_", " ")}"' for word in words)


def _around(text: str, start: int, end: int) -> str:
    end = min(end, start + 2 * _CONTEXT)
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    before = "…" + before.partition(" ")[2] if start > _CONTEXT else before
    after = after.rpartition(" ")[0] + "…" if end + _CONTEXT < len(text) else after
    return " ".join((before + text[start:end] + after).split())
