"""Thesauri and gazetteers, the built-in one and users' own: their files, and what their labels are looked up by."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from sequela.ontology import files
from sequela.ontology.morphology import noun_lemma
from sequela.ontology.world.gazetteer_file import place_key

BUILT_IN = files.FOLDER / "heritage.ttl"

CLASSES = ("SITETYPE", "ARTEFACT", "PERIOD", "EVENT", "PLACE", "NOUN")
"""The classes of entity that a scheme can be for. The last is the common nouns of news."""

_QUALIFIED = re.compile(r"([^(<\[]+)[(<\[]([^()<>\[\]]*)[)>\]]\s*")
_SPELLINGS = {
    "ft": "fort", "mt": "mount",  # which place_key shortens, though not in "hillfort"
    "mediaeval": "medieval", "mid": "middle", "axes": "axe", "staves": "stave", "palstaves": "palstave",
}  # fmt: skip
# Its singular is another thing.
_ALWAYS_PLURAL = frozenset({"baths"})


def version(added: Sequence[Path] = ()) -> str:
    """Changes when the built-in scheme or any of these files does."""
    return files.digest([BUILT_IN, *added])


def label_key(label: str) -> str:
    """What a label is looked up by: "Hill-forts" and "HILLFORT" give the same."""
    return "".join(label_words(label))


def label_words(label: str) -> tuple[str, ...]:
    """In lower case and in the singular, without accents or punctuation."""
    return tuple(map(_singular, place_key(label).split()))


def split_qualifier(label: str) -> tuple[str, str]:
    """ "AXE (TOOL)" gives "AXE" and "TOOL". Most labels have no qualifier: ""."""
    found = _QUALIFIED.fullmatch(label)
    return (found[1].strip(), found[2].strip()) if found else (label, "")


@lru_cache(maxsize=50_000)
def _singular(word: str) -> str:
    if word in _SPELLINGS or word in _ALWAYS_PLURAL or not word.endswith(("s", "men", "eth")):
        return _SPELLINGS.get(word, word)
    return noun_lemma(word, "NNS")
