"""Ranks words and phrases by how much more the documents use them than a background does."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from sequela.extractors.tagger.files import PIECES, SHIPPED
from sequela.graph.ideas.forms import plain_form
from sequela.graph.ideas.matching import Concordance, Words
from sequela.graph.ideas.phrases import Vocabulary, count_words
from sequela.graph.ideas.records import Floats, IdeasError
from sequela.graph.words import tokenise

PRIOR = 1000

_ENGLISH_SIZE = 1e10
"""So large that only the documents' own counts are uncertain, as otherwise terms of art would rank low."""
_ZIPF_BEND = 5000
_PHRASE_SHARE = 0.02
"""Of its rarer word, in general English. A guess, which ranks set phrases beside words of the same weight."""


def log_odds(counts: Floats, size: float, others: Floats, other_size: float) -> Floats:
    """The z-scores of Monroe, Colaresi and Quinn (2008), with a Dirichlet prior in proportion to the pooled counts."""
    prior = PRIOR * (counts + others) / (size + other_size)
    ours, theirs = counts + prior, others + prior
    difference = np.log(ours / (size + PRIOR - ours)) - np.log(theirs / (other_size + PRIOR - theirs))
    return np.asarray(difference / np.sqrt(1 / ours + 1 / theirs))


def rank_keywords(vocabulary: Vocabulary, background: Sequence[str] | None) -> list[tuple[Words, float]]:
    """The terms that are commoner than in the background, with their z-scores, highest first."""
    if background is None:
        others, size = [_in_english(words) * _ENGLISH_SIZE for words in vocabulary.terms], _ENGLISH_SIZE
    else:
        concordance = Concordance(tokenise(background), plain_form)
        if not background or not (size := count_words(concordance)):
            raise IdeasError("the background has no words; give other files, or leave --background out")
        others = [len(concordance.find([words]).starts) for words in vocabulary.terms]
    counts = vocabulary.counts.sum(axis=0).astype(float)
    keyness = log_odds(counts, vocabulary.size, np.array(others, dtype=float), size)
    return [(vocabulary.terms[at], float(keyness[at])) for at in np.argsort(-keyness, kind="stable") if keyness[at] > 0]


def _in_english(words: Words) -> float:
    shares, rarest = english()
    share = min(shares.get(word, rarest) for word in words)
    return share if len(words) == 1 else max(share * _PHRASE_SHARE, rarest)


@cache
def english() -> tuple[dict[str, float], float]:
    """Each word's share of general English, and the share to suppose for any other.

    The tagger's word pieces are BERT's, which are listed by their frequency in Wikipedia and books. Zipf's law turns
    rank into frequency, and falls twice as steeply past the core vocabulary.
    """
    pieces = (SHIPPED / PIECES).read_text("utf-8").split("\n")
    ranks = np.arange(1, len(pieces) + 1)
    weights = 1 / ((ranks + 1) * (1 + ranks / _ZIPF_BEND))
    by_rank = (weights / weights.sum()).tolist()
    shares: defaultdict[str, float] = defaultdict(float)
    for piece, share in zip(pieces[pieces.index("the") :], by_rank, strict=False):
        if piece.isalpha():
            shares[plain_form(piece)] += share
    return dict(shares), by_rank[-1]
