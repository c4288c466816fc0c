"""Notices text that is not English, of which the taggers would make nonsense."""

import re
from functools import cache
from typing import Any

from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.tagger import files

_GLANCE = 120
_SAMPLE = 2000
_WORD = re.compile(r"[^\W\d_]{2,}")
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]")
_ENDING = re.compile("(?:s|es|ed|d|ing|ly)$")
_ENGLISH_GRAMMAR = (
    "the a an in of to and at by on it as for with from was were has had are its his her not but says after over"
)
_ONLY_ENGLISH = frozenset(("the", "and", "with", "from", "were", "says", "said", "after", "that", "which"))
_FOREIGN_GRAMMAR = (
    "der die das und den dem des ein eine einen mit von zu zum zur im auf aus bei nach für über nicht ist sich wird "
    "le la les du de et en un une au aux dans pour par sur avec est sont qui que pas plus après "
    "el los las del por con para una se su sus tras il di che della dei nel per gli sono alla "
    "da dos em um uma na no não com ao het een van op voor naar niet zijn och att på som av og til med är er "
    "się nie jest ve bir için ile yang dan și în"
)
_FOREIGN = frozenset(_FOREIGN_GRAMMAR.split()) - {"no", "per", "plus", "die", "van"}
_LEAST_CONFIDENCE = 0.6


def check_english(text: str) -> None:
    """Nearly all English passes on its words alone, in microseconds. The model, slow to load, judges the rest."""
    glance = _middle(text, _GLANCE)
    if " the " in glance or " and " in glance or " with " in glance:
        return
    words = glance.lower().split()
    if 5 * len(_english().intersection(words)) >= 2 * len(words) and _FOREIGN.isdisjoint(words):
        return
    sample = _middle(text, _SAMPLE)
    is_unspaced = 2 * len(_UNSPACED.findall(sample)) > len(sample)
    if is_unspaced or _is_suspect(sample):
        ranking = dict(_identifier().rank(sample))
        language = next(iter(ranking))
        if is_unspaced or (language != "zxx" and ranking[language] >= _LEAST_CONFIDENCE and ranking["en"] < 0.01):
            way_out = "translate it, or give --any-language"
            raise RecordError(f"the text is not English (it looks like {language!r}); {way_out}")


def _middle(text: str, length: int) -> str:
    """A title or a citation in another language may open or close a text."""
    start = (len(text) - length) // 2
    return text[start : start + length] if start > 0 else text


def _is_suspect(text: str) -> bool:
    english, words = _english(), set(_WORD.findall(text))
    # Names are strange in every language, and in capitals nothing can be told from one.
    common = {word for word in words if word.islower() or max(word) > "\u036f"}
    strange = {word for word in common if word not in english and _ENDING.sub("", word) not in english}
    grammar = len(common & _FOREIGN)
    is_marked = grammar > 1 or not "".join(strange).isascii()
    if len(strange) < (3 if is_marked else 6) or 2 * len(_ONLY_ENGLISH.intersection(map(str.lower, words))) > grammar:
        return False
    known = sum(word.lower() in english for word in words)
    return len(strange) + 2 * grammar >= (1 if is_marked else 3) * known


@cache
def _english() -> frozenset[str]:
    """The tagger's whole words. Other languages have most of the short ones too."""
    pieces = (files.SHIPPED / files.PIECES).read_text("utf-8").split()
    words = [piece for piece in pieces if len(piece) > 3 and piece.isalpha()]
    return frozenset([*words, *_ENGLISH_GRAMMAR.split()]) - _FOREIGN


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
