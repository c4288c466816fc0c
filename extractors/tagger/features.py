"""A word as the network reads it: six rows of one embedding table, which it adds up.

One position a word, not one a word piece, is a fifth less work and needs no alignment afterwards.
"""

import zlib
from pathlib import Path

from tokenizers.models import WordPiece
from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer

PIECES_PER_WORD = 4
FEATURES_PER_WORD = PIECES_PER_WORD + 2
SUFFIX_ROWS = 2048
SHAPE_ROWS = 9
LONGEST_WORD = 40
SHORT_NAME = 4

_PLAIN_MARKS = str.maketrans(
    {"“": '"', "”": '"', "«": '"', "»": '"', "‘": "'", "’": "'", "`": "'", "—": "--", "…": "..."}
)


def plain(word: str) -> str:
    """The word with typewriter marks, since publishers and corpora each have their own."""
    return word.translate(_PLAIN_MARKS).replace("''", '"')


def shape(word: str) -> int:
    """The pieces are uncased, so only this tells the network of capitals."""
    if word.isdigit():
        return 0 if len(word) == 4 else 1
    if any(map(str.isdigit, word)):
        return 2
    if word.islower():
        return 3
    if word.isupper():
        return 4 if len(word) > 1 else 5
    if word[0].isupper():
        return 6
    return 7 if any(map(str.isalpha, word)) else 8


class WordFeatures:
    def __init__(self, pieces: Path) -> None:
        rows = {piece: row for row, piece in enumerate(pieces.read_text("utf-8").removesuffix("\n").split("\n"))}
        self._pieces = WordPiece(rows, unk_token="[UNK]")
        self._normalize = BertNormalizer().normalize_str
        self._parts = BertPreTokenizer().pre_tokenize_str
        self.unknown_row = rows["[UNK]"]
        self.first_suffix_row = len(rows)
        self.first_shape_row = self.first_suffix_row + SUFFIX_ROWS
        self.rows = self.first_shape_row + SHAPE_ROWS

    def __call__(self, word: str) -> tuple[int, ...]:
        """The first three pieces and the last (row 0 for none), the ending, and the shape."""
        word = word[:LONGEST_WORD].encode(errors="replace").decode()
        if word.isascii() and word.isalnum():  # Most words have nothing to normalise or to split at.
            folded = word.lower()
            parts = [folded]
        else:
            folded = self._normalize(plain(word))
            parts = [part for part, _ in self._parts(folded)]
        pieces = [piece.id for part in parts for piece in self._pieces.tokenize(part)]
        del pieces[PIECES_PER_WORD - 1 : -1]
        return (
            *pieces,
            *[0] * (PIECES_PER_WORD - len(pieces)),
            self.first_suffix_row + zlib.crc32(folded[-3:].encode()) % SUFFIX_ROWS,
            self.first_shape_row + shape(word),
        )


class RecordFeatures(WordFeatures):
    """Records are full of short names such as Urr and Echt, whose pieces are those of unrelated words and mislead.

    Such a word is given as unknown, so that the network goes by its capital and its context.
    """

    def __call__(self, word: str) -> tuple[int, ...]:
        rows = super().__call__(word)
        if len(word) <= SHORT_NAME and rows[1] and word.istitle() and word.isalpha():
            return (self.unknown_row, *[0] * PIECES_PER_WORD, rows[-1])
        return rows
