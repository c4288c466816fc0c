"""The words and set phrases that could be ideas, with their counts."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from sequela.extractors.grounding.spelling import word_set
from sequela.graph.ideas.matching import Concordance, Words, parts_of
from sequela.graph.ideas.records import Flags, Floats, Integers
from sequela.graph.words import count_matrix, is_content_word

_LONGEST = 4
_LINKS = word_set("of to")
"""May stand inside a phrase: "part of speech"."""
# Words of the calendar follow the periods by definition, and the others hold a sentence together without being about
# anything. They are in the form that `plain_form` gives.
_EMPTY = word_set(
    """january february april june july august september october november december monday tuesday wednesday thursday
    friday saturday sunday today yesterday tomorrow year month week day dozen hundred thousand million billion
    base use using include involve make made take taken took get got give given go going come tell told"""
)
_EMPTY_ALONE = word_set("new first last next later earlier well non pre multi anti al de el bin march")
_FRAGMENT = 0.8
"""What stands in one longer expression this often is a piece of it: "barack", "neural machine"."""
_COHESION = 0.1
_BEYOND_CHANCE = 8


class Vocabulary(NamedTuple):
    terms: list[Words]
    counts: csc_array
    """A row for each document and a column for each term. A phrase's words are counted by themselves too."""
    size: int
    """The words in the texts, of whatever kind."""


class _Grams(NamedTuple):
    """The sequences of one length that recur."""

    at: Integers
    """The one that starts at each position in the stream, or -1."""
    first: Integers
    """Where each is first met."""
    counts: Integers
    is_whole: Flags
    """It begins and ends with a word that means something."""


def count_words(concordance: Concordance) -> int:
    words, stream, _ = concordance.tokens
    return int(np.array([word[0].isalnum() for word in words])[stream].sum())


def find_vocabulary(concordance: Concordance, min_documents: int) -> Vocabulary:
    forms, stream, starts = concordance.tokens
    size = count_words(concordance)
    means = np.array([is_content_word(word) and word not in _EMPTY for word in forms])
    usable = means | np.array([word in _LINKS for word in forms])
    _, first, counts = np.unique(stream, return_index=True, return_counts=True)
    levels = [_Grams(np.where((usable & (counts >= min_documents))[stream], stream, -1), first, counts, means)]
    kept = [means & np.array([word not in _EMPTY_ALONE for word in forms])]
    for length in range(2, _LONGEST + 1):
        shorter, grams = levels[-1], _extend(levels[-1], min_documents, means[stream], length)
        left, right = shorter.at[grams.first], shorter.at[grams.first + 1]
        for part in (left, right):
            kept[-1][part[grams.is_whole & (grams.counts >= _FRAGMENT * shorter.counts[part])]] = False
        by_chance = shorter.counts[left] * (counts[stream[grams.first + length - 1]] / max(size, 1))
        kept.append(grams.is_whole & _holds_together(grams.counts, shorter.counts[[left, right]], by_chance, length))
        levels.append(grams)

    terms: list[Words] = []
    rows, columns = [], []
    for length, (grams, keep) in enumerate(zip(levels, kept, strict=True), 1):
        places = np.flatnonzero(np.append(keep, False)[grams.at])
        rows.append(concordance.texts[places])
        columns.append(len(terms) + (np.cumsum(keep) - 1)[grams.at[places]])
        terms += [tuple(forms[number] for number in stream[at : at + length]) for at in grams.first[keep].tolist()]
    matrix = count_matrix(np.concatenate(rows), np.concatenate(columns), (len(starts) - 1, len(terms))).tocsc()
    spread = dict(zip(terms, np.diff(matrix.indptr).tolist(), strict=True))
    # A surname often stands alone, but hardly in a document that lacks the whole name.
    pieces = {
        part
        for words, count in spread.items()
        for part in parts_of(words)
        if part != words and count >= max(min_documents, _FRAGMENT * spread.get(part, 0))
    }
    common = [at for at, words in enumerate(terms) if spread[words] >= min_documents and words not in pieces]
    common.sort(key=terms.__getitem__)
    return Vocabulary([terms[at] for at in common], matrix[:, common], size)


def _extend(shorter: _Grams, least: int, means: Flags, length: int) -> _Grams:
    """A sequence can recur only if the two shorter ones inside it do."""
    places = np.flatnonzero((shorter.at[:-1] >= 0) & (shorter.at[1:] >= 0))
    keys = shorter.at[places].astype(np.int64) * len(shorter.counts) + shorter.at[places + 1]
    _, earliest, numbers, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    at = np.full(len(shorter.at), -1, dtype=np.int32)
    recurs = counts >= least
    at[places] = np.where(recurs, np.cumsum(recurs) - 1, -1)[numbers]
    first = places[earliest[recurs]]
    return _Grams(at, first, counts[recurs], means[first] & means[first + length - 1])


def _holds_together(counts: Integers, parts: Integers, by_chance: Floats, length: int) -> Flags:
    # Two words may hang on the rarer. A longer phrase must be usual for both its parts, or any ending would make one.
    part = parts.min(axis=0) if length == 2 else parts.max(axis=0)
    is_set = (counts >= _COHESION * part) & (counts >= _BEYOND_CHANCE * by_chance)
    # Whatever takes a fragment's place must be kept, even where the texts are too few to rule out chance.
    return np.asarray(is_set | (counts >= _FRAGMENT * part))
