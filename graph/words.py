"""Counts the words of many texts quickly. No tagger is run: a word is a run of letters and digits."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

# Function words only: the usual lists also hold words that matter in news, such as fire, bill, interest and system.
STOP_WORDS = frozenset(
    """
    a about above according across after afterwards again against ago all almost along already also although always am
    amid amidst among amongst an and another any anyone anything are aren't around as at away be became because become
    becomes becoming been before behind being below beside besides between beyond both but by can can't cannot could
    couldn't despite did didn't do does doesn't doing don't done down due during e.g each either else enough etc even
    ever every everyone everything few following for from further had hadn't has hasn't have haven't having he he'd
    he'll hence her here hers herself him himself his how however i i'd i'll i'm i've i.e if in including inside instead
    into is isn't it its itself just least less let many may me meanwhile might more moreover most much must my myself
    near nearly neither never no nobody none nor not nothing now of off often on once only onto or other others
    otherwise our ours ourselves out outside over own per perhaps quite rather said same say saying says several shall
    she she'd she'll should shouldn't since so some someone something sometimes still such than that the their theirs
    them themselves then there thereby therefore these they they'd they'll they're they've this those though through
    throughout thus till to together too toward towards under unless unlike until up upon us versus very via vs was
    wasn't we we'd we'll we're we've were weren't what whatever when whenever where whereas whereby whether which while
    whilst who whoever whom whose why will with within without won't would wouldn't yet you you'd you'll you're you've
    your yours yourself one two three four five six seven eight nine ten eleven twelve
    """.split()  # noqa: SIM905
)

# Initials with their stops, a word, or a mark that ends a phrase. A hyphen between words counts as a space.
_TOKEN = re.compile(r"[^\W\d_](?:\.[^\W\d_])+\b\.?|[^\W_]+(?:['&][^\W_]+)*|[^\w\s-]|\n\s*\n|\s-|--|_")
_ADDRESS = re.compile(r"https?://\S+")


class Tokens(NamedTuple):
    """All the texts, end to end."""

    words: list[str]
    """The distinct tokens, in lower case and without a possessive ending. Marks are among them."""
    stream: NDArray[np.int32]
    """The position in `words` of each token. Every text ends with a mark, so that no phrase runs into the next."""
    starts: NDArray[np.int64]
    """Where each text begins in the stream, and last of all where the stream ends."""

    def texts(self) -> NDArray[np.int32]:
        """The number of the text that each token is in."""
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts))


class TermMatrix(NamedTuple):
    terms: list[str]
    """In alphabetical order."""
    counts: csr_array
    """A row for each text and a column for each term."""


def tokenise(texts: Iterable[str]) -> Tokens:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    stream, starts = array("i"), array("q", [0])
    for text in texts:
        if not text.isascii():
            text = unicodedata.normalize("NFKC", text).replace("’", "'").replace("‐", "-")
        if "://" in text:
            text = _ADDRESS.sub(".", text)
        stream.extend(map(numbers.__getitem__, _TOKEN.findall(text)))
        stream.append(numbers["."])
        starts.append(len(stream))
    words: defaultdict[str, int] = defaultdict(count().__next__)
    renumbered = np.array([words[_normal(written)] for written in numbers], dtype=np.int32)
    return Tokens(list(words), renumbered[np.asarray(stream)], np.asarray(starts))


def _normal(written: str) -> str:
    word = written.removesuffix("'s").removesuffix("'S")
    if word == "US":  # the country, not the pronoun
        return "u.s."
    return word.lower() + ("." if "." in word and not word.endswith(".") else "")


def is_content_word(word: str) -> bool:
    """Not a stop word, a mark, a single letter, or a number such as 12 or 3rd."""
    return len(word) > 1 and word[0].isalpha() and word.rstrip(".") not in STOP_WORDS


def count_matrix(rows: NDArray[np.integer], columns: NDArray[np.integer], shape: tuple[int, int]) -> csr_array:
    """How often each pair of row and column occurs."""
    return csr_array((np.ones(len(rows), dtype=np.int32), (rows, columns)), shape=shape)


def term_matrix(texts: Iterable[str], *, min_texts: int = 1) -> TermMatrix:
    """The counts of the content words that are in at least `min_texts` texts."""
    tokens = tokenise(texts)
    counts = count_matrix(tokens.texts(), tokens.stream, (len(tokens.starts) - 1, len(tokens.words)))
    common = np.flatnonzero(np.bincount(counts.indices, minlength=len(tokens.words)) >= min_texts).tolist()
    kept = sorted((at for at in common if is_content_word(tokens.words[at])), key=tokens.words.__getitem__)
    return TermMatrix([tokens.words[at] for at in kept], counts[:, kept])
