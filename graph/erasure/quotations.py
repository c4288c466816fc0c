"""Recognises the words of the documents that are being erased, wherever else they stand."""

import re
from array import array
from collections.abc import Iterable, Iterator

import numpy as np
from pyoxigraph import Literal, NamedNode, Quad, Store

from sequela.ontology.vocabulary import SQ

RUN = 8
"""So many words in a row make a quotation. So does the whole of a sentence or line that has at least `_FEWEST`."""

_FEWEST = 4
_WORD = re.compile(r"\w+")
_TEXT = NamedNode(SQ.text)


class Quotations:
    def __init__(self, store: Store, documents: Iterable[str]) -> None:
        keys = array("q")
        for document in documents:
            for text in _texts(store, document):
                for line in text.value.splitlines():
                    keys.extend(_keys(line))
        self._keys = np.unique(np.frombuffer(keys, np.int64))

    def __bool__(self) -> bool:
        return bool(len(self._keys))

    def are_in(self, quad: Quad) -> bool:
        if not (self and isinstance(quad.object, Literal) and (keys := _keys(quad.object.value))):
            return False
        return bool((self._keys.take(self._keys.searchsorted(keys), mode="clip") == keys).any())


def with_same_sentence(store: Store, documents: set[str]) -> Iterator[str]:
    """The other graphs that have a whole sentence of these documents, perhaps with repeats."""
    for document in documents:
        for text in _texts(store, document):
            if len(_WORD.findall(text.value)) >= _FEWEST:
                holders = (quad.graph_name for quad in store.quads_for_pattern(None, _TEXT, text, None))
                yield from (
                    each.value for each in holders if isinstance(each, NamedNode) and each.value not in documents
                )


def _texts(store: Store, document: str) -> Iterator[Literal]:
    """Its own, and its sentences'."""
    quads = store.quads_for_pattern(None, _TEXT, None, NamedNode(document))
    return (quad.object for quad in quads if isinstance(quad.object, Literal))


def _keys(text: str) -> list[int]:
    words = tuple(_WORD.findall(text.casefold()))
    return [hash(words[at : at + RUN]) for at in range(max(len(words) - RUN, 0) + 1)] if len(words) >= _FEWEST else []
