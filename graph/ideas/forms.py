"""Which written words count as one."""

from collections.abc import Callable

import numpy as np

from sequela.graph.words import STOP_WORDS, Tokens
from sequela.ontology.morphology import is_noun, is_verb, noun_lemma, verb_lemma


def singular(word: str) -> str:
    if len(word) < 4 or word in STOP_WORDS or not word.isalpha() or not word.endswith(("s", "men", "ren", "ora")):
        return word
    lemma = noun_lemma(word, "NNS")
    # Hamas is not the plural of Hama.
    return lemma if is_noun(lemma) or not word.endswith(("as", "is", "os")) else word


def plain_form(word: str) -> str:
    """Joins "kills" and "killed" to "kill". A form that is also a noun stays apart: housing is not about houses."""
    word = singular(word)
    return word if is_noun(word) or word in STOP_WORDS else stem(word)


def stem(word: str) -> str:
    if not word.endswith(("ed", "ing")):
        return word
    lemma = verb_lemma(word, "VBG" if word.endswith("ing") else "VBD")
    return lemma if is_verb(lemma) else word


def folded(tokens: Tokens, form: Callable[[str], str]) -> Tokens:
    numbers: dict[str, int] = {}
    renumbered = np.array([numbers.setdefault(form(word), len(numbers)) for word in tokens.words], dtype=np.int32)
    return Tokens(list(numbers), renumbered[tokens.stream], tokens.starts)
