"""Text into words and sentences, on spaCy's blank English pipeline."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

# spaCy takes a second to import, and the record tagger needs only the rules here.
if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokenizer import Tokenizer
    from spacy.tokens import Doc

ENDS = frozenset({".", "!", "?", "...", "…", "?!", "!!", "!!!", "??"})
CLOSERS = frozenset({'"', "'", "”", "’", ")", "]", "''", "»"})
OPENERS = frozenset({'"', "'", "“", "‘", "(", "[", "``", "«"})

# spaCy splits the full stop off these, or off their upper-case forms.
ABBREVIATIONS = frozenset(
    "adm approx atty aug brig capt cmdr co col corp cpl dec dept det dr feb fig fr ft gen gov govt hon inc insp jan "  # noqa: SIM905
    "jr lt ltd maj messrs mr mrs ms mt nov oct pres prof pvt rep reps rev sen sens sept sgt spc sr st supt "
    "v vol vs".split()
)
# After "U.S." or "Inc." only a word like these shows that the full stop ended the sentence too.
SENTENCE_OPENERS = frozenset(
    "A According After Although An At But He Her His However In It Its Meanwhile No She That The Their There These "  # noqa: SIM905
    "They This Those We When While".split()
)
_TITLES = frozenset({"Mr.", "Mrs.", "Ms.", "Dr.", "Prof.", "St.", "Gen.", "Sen.", "Rep.", "Gov.", "v.", "vs."})
_WRAPPED_LINE = range(45, 101)
_DASHES = frozenset({"-", "--", "–", "—"})
_DATELINE_WORDS = 12
_BULLETS = frozenset("*•-–—")

# The tokenizer peels affixes one at a time, which is quadratic in a long run of marks with no space. A run of letters
# has no affix to look for.
_NEVER_SPLIT = re.compile(r"[A-Za-z]+\Z|\S{200}").match
_REMEMBERED_FORMS = 100_000
_REMEMBERED_ENDINGS = 20_000


class Words(NamedTuple):
    """A text's words, without its white space."""

    texts: list[str]
    starts: list[int]
    ends: list[int]


def blank_pipeline() -> "Language":
    """spaCy's English tokenizer, which also splits DON'T and leaves very long runs of characters whole."""
    from spacy.lang.en import English

    return English(create_tokenizer=_tokenizer)


def _tokenizer(nlp: "Language") -> "Tokenizer":
    """Made in one go, since spaCy compiles all the exceptions again for each setting that is changed."""
    from spacy.attrs import ORTH
    from spacy.tokenizer import Tokenizer
    from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex

    english = nlp.Defaults
    assert english.prefixes and english.suffixes and english.infixes
    capitals = {
        word.upper(): [{ORTH: piece[ORTH].upper()} for piece in pieces]
        for word, pieces in english.tokenizer_exceptions.items()
        if len(pieces) > 1 and ("'" in word or "’" in word or word == "cannot")
    }
    # Shapes, stop words and the like take longer to work out than all the splitting.
    nlp.vocab.lex_attr_getters = {}  # type: ignore[attr-defined]
    return Tokenizer(
        nlp.vocab,
        rules=capitals | english.tokenizer_exceptions,
        prefix_search=compile_prefix_regex(english.prefixes).search,
        # The slowest step. spaCy's own cache takes nothing from a text after its first exception, such as "Mr.".
        suffix_search=lru_cache(_REMEMBERED_ENDINGS)(compile_suffix_regex(english.suffixes).search),
        infix_finditer=compile_infix_regex(english.infixes).finditer,
        token_match=_NEVER_SPLIT,
        url_match=english.url_match,
        max_cache_size=_REMEMBERED_FORMS,
    )


def words_of(doc: "Doc", text: str) -> Words:
    """`text` is the doc's text, which spaCy would rebuild token by token."""
    texts, starts, ends = words = Words([], [], [])
    for start, length in doc.to_array(["IDX", "LENGTH"]).tolist():
        word = text[start : start + length]
        if not word.isspace():
            texts.append(word)
            starts.append(start)
            ends.append(start + length)
    return words


def sentences(words: Words, text: str) -> Iterator[tuple[int, int]]:
    """Each sentence as a range of word indexes."""
    texts, starts, ends = words
    first = 0
    stopped = False
    for at in range(1, len(texts)):
        before, word = texts[at - 1], texts[at]
        if before[-1] in ".!?…":
            stopped = _ends_sentence(texts, at)
        elif stopped and before not in CLOSERS:
            stopped = False
        gap = text[ends[at - 1] : starts[at]]
        if not gap or (gap == " " and not stopped and before not in _DASHES):
            continue
        opens = word[0].isupper() or word[0].isdigit() or (word in OPENERS and _is_attached(words, at))
        if before in _DASHES and opens and at - first <= _DATELINE_WORDS:
            stopped = _is_dateline(texts[first : at - 1], word)
        if (stopped and opens) or (gap != " " and breaks_line(text, gap, ends[at - 1], before, word)):
            yield first, at
            first, stopped = at, False
    if texts:
        yield first, len(texts)


def _is_dateline(words: list[str], following: str) -> bool:
    """ "KABUL (Reuters)" or "LONDON, March 3", which is no part of the sentence after its dash."""
    if not words or any(word.islower() and len(word) > 2 for word in words):
        return False
    if words[-1] == ")":
        return len(words) > 3 and len(words[-2]) > 1
    is_acronym = len(words) == 1 and len(words[0]) <= 4  # "NATO - Russia talks fail"
    return words[0].isupper() and len(words[0]) > 1 and not is_acronym and not following[1:].isupper()


def _is_attached(words: Words, at: int) -> bool:
    return at + 1 < len(words.texts) and words.starts[at + 1] == words.ends[at]


def _ends_sentence(texts: list[str], at: int) -> bool:
    before, word = texts[at - 1], texts[at]
    if before not in ENDS:
        return word in SENTENCE_OPENERS and before not in _TITLES and len(before) > 2
    if before != "." or at < 2:
        return True
    stem = texts[at - 2].lower()
    if stem in ABBREVIATIONS:
        return word in SENTENCE_OPENERS
    return not (stem in ("no", "nos") and word[0].isdigit())


def breaks_line(text: str, gap: str, gap_start: int, before: str, word: str) -> bool:
    """A line break ends a sentence, as in a list of headlines, unless the text is wrapped or indented prose."""
    breaks = len((gap + ".").splitlines()) - 1
    if breaks != 1:
        return breaks > 1
    if word in _BULLETS:
        return True
    if word[0].islower() or not (word[0].isalnum() or word in OPENERS):
        return False
    if before in ENDS:
        return True
    nearby = text[max(0, gap_start - 400) : gap_start + 400]
    line = gap_start - text.rfind("\n", max(0, gap_start - 400), gap_start) - 1
    is_prose = re.search(r"\n[ \t]*[a-z]|[a-z]{2}\.(\s|$)", nearby) is not None
    return before != "," and not (line in _WRAPPED_LINE and is_prose)
