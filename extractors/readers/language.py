"""Notices text that is not English, of which the taggers would make nonsense."""

import re
from functools import cache
from typing import Any

from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.tagger import files

_SAMPLE = 240
_LONG_SAMPLE = 2000
_WORD = re.compile(r"[^\W\d_]{2,}")
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]")
_ENDING = re.compile("(?:s|es|ed|d|ing|ly)$")
# Other languages use the rest of the vocabulary's short words too: "de", "la", "und".
_SHORT_WORDS = "of to at by on it as and the for was has had are its his her not but new who out say two may one been"
_LEAST_CONFIDENCE = 0.9


def check_english(text: str) -> None:
    """Nearly all English passes on its words alone, in microseconds. Only the rest is given to the model."""
    words = text[:_SAMPLE].lower().split()
    if 3 * len(_english().intersection(words)) >= len(words):
        return
    # A citation or a list of names may open an English text.
    middle = max(0, (len(text) - _LONG_SAMPLE) // 2)
    sample = text[middle : middle + _LONG_SAMPLE]
    if _is_suspect(sample):
        language, confidence = _identifier().classify(sample)
        if language not in ("en", "zxx") and confidence >= _LEAST_CONFIDENCE:
            raise RecordError(
                f"the text is not English (it looks like {language!r}); translate it, or give --any-language"
            )


def _is_suspect(text: str) -> bool:
    if 2 * len(_UNSPACED.findall(text)) > len(text):
        return True
    english, words = _english(), set(_WORD.findall(text))
    strange = {word for word in words if (low := word.lower()) not in english and _ENDING.sub("", low) not in english}
    # Names are strange in every language, so they tell nothing.
    telling = [word for word in strange if word.islower() or max(word) > "\u036f"]
    return len(telling) >= 3 and len(telling) >= 1.5 * (len(words) - len(strange))


@cache
def _english() -> frozenset[str]:
    pieces = (files.SHIPPED / files.PIECES).read_text("utf-8").split()
    return frozenset([*(piece for piece in pieces if len(piece) > 3 and piece.isalpha()), *_SHORT_WORDS.split()])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
