"""Tells quickly whether a text could hold a word, name or term, in any spelling that extraction would take for it."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Set

from sequela.extractors.archaeology.bodies import NATIONAL
from sequela.extractors.archaeology.senses import ACTIONS
from sequela.extractors.archaeology.terms.choice import EVENT_NOUNS
from sequela.extractors.archaeology.terms.shires import SHORT_NAMES
from sequela.extractors.grounding.names.known import known_key
from sequela.ontology.lexicon import respellings
from sequela.ontology.morphology import noun_lemma, verb_lemma
from sequela.ontology.thesaurus import label_key
from sequela.ontology.world.gazetteer_file import place_key

_WORD = re.compile(r"[^\W\d_]+|\d+|&")
_HYPHENATED = re.compile(r"(?<![^\W_])(?=([^\W_]+-[^\W_]+))")
_NOT_LETTERS = re.compile(r"[\W_]+")
# What the linkers read a word as, besides its own forms.
_ALSO = {"&": "and", "n": "north", "s": "south", "e": "east", "w": "west", "r": "river", "co": "county"}
_ALSO |= SHORT_NAMES | EVENT_NOUNS


def forms_in(text: str) -> set[str]:
    """Its words in lower case, and each two that a hyphen joins."""
    text = text.lower()
    return {*_WORD.findall(text), *(_HYPHENATED.findall(text) if "-" in text else ())}


def lemmas_of(form: str) -> set[str]:
    """Whatever its part of speech."""
    start, hyphen, word = form.rpartition("-")
    lemmas = {word, noun_lemma(word, "NNS"), *(verb_lemma(word, tag) for tag in ("VB", "VBG", "VBN", "VBZ"))}
    lemmas.update([ACTIONS[lemma] for lemma in lemmas if lemma in ACTIONS])
    if hyphen:
        return {f"{start}-{lemma}" for lemma in lemmas} | {noun_lemma(form, "NNS"), verb_lemma(form, "VBN")}
    return lemmas


class Keys:
    """Names and phrases, without their spaces. A text may hold one if its words, in any order, can spell it."""

    def __init__(self, keys: Iterable[str]) -> None:
        squashed = set(filter(None, map(_squash, keys)))
        squashed.update([_squash(short) for short, name in NATIONAL.items() if _squash(known_key(name)) in squashed])
        self._keys = sorted(squashed)
        self._joined = " ".join(self._keys)

    def pieces_of(self, form: str, lemmas: Set[str]) -> frozenset[str]:
        """The spellings of a word that are part of some key."""
        if not self._keys or "-" in form:
            return frozenset()
        words = {*lemmas, *(each for lemma in lemmas for each in respellings(lemma))}
        words.update([_ALSO[each] for each in (form, label_key(form)) if each in _ALSO])
        spellings = {*words, known_key(form), place_key(form), *map(label_key, words)}
        return frozenset(piece for piece in map(_squash, spellings) if piece and piece in self._joined)

    def are_spelt_by(self, pieces: Set[str]) -> bool:
        keys, starts, seen = self._keys, [""], set()
        for start in starts:
            for longer in (start + piece for piece in pieces):
                at = bisect_left(keys, longer)
                if at < len(keys) and keys[at].startswith(longer) and longer not in seen:
                    if keys[at] == longer:
                        return True
                    seen.add(longer)
                    starts.append(longer)
        return False


def _squash(key: str) -> str:
    return _NOT_LETTERS.sub("", key.lower())
