"""What the searches for gaps share: counts, samples and examples from the store, and likeness of meaning."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from pyoxigraph import Literal

from sequela.extractors.grounding.spelling import unaccented
from sequela.extractors.meaning import Encoder
from sequela.graph.corpus import select
from sequela.graph.snapshots import Snapshot
from sequela.ontology.lexicon import Lexicon
from sequela.ontology.vocabulary import SQ
from sequela.queries.index import Index

_SAMPLE = 60
_EXAMPLES = 3
_CONTEXT = 45
_OFFSETS = re.compile(r"/\d+-\d+$")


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
        nodes = self.index.subjects(predicate, Literal(word))
        own = (iri for iri in nodes if iri.startswith(self.index.names.base) and _OFFSETS.search(iri))
        return sorted(islice(own, _SAMPLE))

    def located(self, part: str) -> tuple[str, int, int]:
        """The text that an event or a mention is in, and its offsets there."""
        start, _, end = part.rpartition("/")[2].partition("-")
        return self.index.value(self._document_of(part), SQ.text) or "", int(start), int(end)

    def examples(self, parts: Iterable[str]) -> list[str]:
        """The words around some events or mentions, each from another document."""
        chosen = islice({self._document_of(part): part for part in parts}.values(), _EXAMPLES)
        return list(dict.fromkeys(_around(*self.located(part)) for part in chosen))

    def _document_of(self, part: str) -> str:
        path = part.removeprefix(self.index.names.base).partition("/")[2].rpartition("/")[0]
        return self.index.names.prefixes["document"] + path

    def quotations(self, documents: Iterable[str], words: str) -> list[str]:
        """The same where the place of the words is not stored."""
        texts = (self.index.value(iri, SQ.text) or "" for iri in islice(documents, _SAMPLE))
        pattern = re.compile(r"\b" + r"\W{0,2}".join(map(re.escape, re.findall(r"\w+", words))), re.IGNORECASE)
        found = (pattern.search(text) or pattern.search(unaccented(text)) for text in texts)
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
