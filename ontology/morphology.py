"""Dictionary forms of English verbs and nouns. Words go in and come out in lower case; tags are the Penn Treebank's."""

import re
from functools import lru_cache

from sequela.ontology.word_tables import table

# The caches are bounded, since an archive of any size must run in the same memory.
_CACHE_SIZE = 65_536

_VERB_FORMS = {
    "'s": "be", "'re": "be", "'m": "be", "ai": "be", "am": "be", "are": "be", "is": "be", "'ve": "have", "'d": "have",
    "has": "have", "does": "do", "'ll": "will", "wo": "will", "ca": "can", "gon": "go", "wan": "want",
    "tied": "tie", "tying": "tie", "routed": "rout", "routing": "route", "sunken": "sink",
    "premiered": "premiere", "premiering": "premiere", "rerouted": "reroute", "codenamed": "codename",
    "breastfed": "breastfeed", "axed": "axe", "axing": "axe",
}  # fmt: skip
_PLURALS = {"people": "person", "bases": "base", "headscarves": "headscarf", "dice": "dice", "lenses": "lens"}
_UNCHANGING = {
    "aids", "athletics", "barracks", "clothes", "corps", "crossroads", "data", "diabetes", "economics", "ethics",
    "graffiti", "gymnastics", "headquarters", "logistics", "mathematics", "means", "measles", "media", "news",
    "olympics", "outskirts", "paparazzi", "physics", "politics", "rabies", "remains", "series", "species",
    "whereabouts",
}  # fmt: skip
_PREFIX = re.compile(r".+-(?=.)|(?:re|un|co|de|out|over|under|mis|pre)(?=...)")
_SHORT_SYLLABLE = re.compile(r"(?:qu|[^aeiou])*[aeiou][^aeiouwxy]")
_DROPPED_E = re.compile(r"(?:[cuvz]|[^gn]g|[^aeioulrw]l|[^s]s|[^aeo]at|[^aeiou][aiou][bdk]|[^aeiou][iu]r|[^aeiou]in)$")
_PAST_ENDING = re.compile(r"...[^e]ed$")
_SIBILANT_ES = re.compile(r"(?:ss|sh|ch|x|zz)es$")


def is_verb(lemma: str) -> bool:
    """Whether WordNet has this verb."""
    return lemma in table("verbs")


def is_noun(lemma: str) -> bool:
    """Whether WordNet has this common noun."""
    return lemma in table("nouns")


@lru_cache(maxsize=_CACHE_SIZE)
def verb_lemma(word: str, tag: str) -> str:
    """The tag tells homographs apart: found/VBD gives "find" and found/VB "found". Unknown verbs go by spelling."""
    word = word.lower().replace("’", "'")
    if word in _VERB_FORMS:
        return _VERB_FORMS[word]
    inflected = tag in ("VBD", "VBN") or (tag == "VBG" and word.endswith("ing"))
    if is_verb(word) and not inflected:
        return word
    if known := _known_verb(word):
        return known
    if is_verb(word):
        return word
    if (prefix := _PREFIX.match(word)) and (known := _known_verb(word[prefix.end() :])):
        return prefix[0] + known
    return word if tag in ("VB", "VBP") and not _PAST_ENDING.search(word) else _guessed_verb(word)


def _known_verb(word: str) -> str | None:
    verbs = table("verbs")
    lemmas = [lemma for lemma in table("irregular-verbs").get(word, "").split() if lemma in verbs]
    if word.endswith(("ed", "ing")):
        stem = _stem(word)
        # "hop" would have doubled its p, so "hoping" is of "hope".
        if not lemmas and _SHORT_SYLLABLE.fullmatch(stem) and stem + "e" in verbs:
            return stem + "e"
        lemmas += [stem, stem + "e"] if not lemmas or stem[-2:] == "ll" else []
        lemmas += [_guessed_verb(word)]
    elif word.endswith("s"):
        lemmas += [word[:-1], _without_s(word), word.removesuffix("es")]
    return max((lemma for lemma in lemmas if lemma in verbs), key=lambda lemma: int(verbs[lemma] or 0), default=None)


def _stem(word: str) -> str:
    return word[:-2] if word.endswith("ed") else word[:-3]


def _guessed_verb(word: str) -> str:
    if not word.endswith(("ed", "ing")):
        return _without_s(word)
    stem = _stem(word)
    if len(stem) < 3:
        return word
    if word.endswith("ied"):
        return stem[:-1] + "y"
    if stem[-1] == stem[-2]:
        return stem if stem[-1] in "eflosz" else stem[:-1]
    return stem + "e" if _SHORT_SYLLABLE.fullmatch(stem) or _DROPPED_E.search(stem) else stem


def _without_s(word: str) -> str:
    if len(word) < 3 or not word.endswith("s") or word.endswith(("ss", "us", "sis", "'s")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if _SIBILANT_ES.search(word) else word[:-1]


@lru_cache(maxsize=_CACHE_SIZE)
def noun_lemma(word: str, tag: str) -> str:
    """The singular of a word tagged NNS or NNPS; any other word as it is."""
    word = word.lower()
    if tag not in ("NNS", "NNPS") or word in _UNCHANGING:
        return word
    if word in _PLURALS:
        return _PLURALS[word]
    lemmas = table("irregular-nouns").get(word, "").split()
    if word.endswith("s") and not word.endswith("ss"):
        lemmas += [_without_s(word), word[:-1], word.removesuffix("es")]
    if known := next(filter(is_noun, lemmas), None):
        return known
    if word.endswith("men") and (is_noun(word[:-3] + "man") or not is_noun(word)):
        return word[:-3] + "man"
    head, hyphen, last = word.rpartition("-")
    return head + hyphen + noun_lemma(last, tag) if hyphen else _without_s(word)
