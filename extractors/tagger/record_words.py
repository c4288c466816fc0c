"""The text of an archive's records into words and sentences.

Records glue words together ("England,Fife,Ceres", "c.1850", "1866/7") where spaCy's rules for prose see one, and a
mark can only begin and end between words. So here every punctuation mark is a word.
"""

import re
from collections.abc import Iterator

from sequela.extractors.tagger.running import WINDOW, Split
from sequela.extractors.tagger.words import ABBREVIATIONS, CLOSERS, OPENERS, SENTENCE_OPENERS, Words, breaks_line

LINE_BREAK = "¶"
"""The word that stands for a line break inside an index card or a list."""

_WORD = re.compile(
    r"""
      c(?=\d{3})                                        # c1850
    | [^\W\d_][^\W_]*(?:[\u0300-\u036f]+[^\W_]*)*
    | (?<!\d\.)\d{1,3}\.\d\d?(?!\.?\d)[^\W\d_]*         # 2.24mm, but not the date 29.1.26
    | \d[^\W_]*
    | (?<=\w)['’]s\b
    | ([^\w\s]|_)\1*
    """,
    re.VERBOSE,
)
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n|\r\r|\u2029")
# "England,Fife,Ceres" or "hants, aldershot, found at...": short names in a chain, or two of them alone on a line.
_FIND_SPOT = re.compile(r"[^,\n]{1,30},(?:[^,\n]{0,30},|[^\n]{1,60}\n)")
_SHORTENED = ABBREVIATIONS | frozenset(
    "acc al antiq approx arch archaeol assoc berks bucks ca cambs canon cat cf coll diam ed eds esq et etc figs "  # noqa: SIM905
    "glos hants herts hist inv leics lieut lincs mag max min mus nat no northants nos notts nr pl pp proc rd ref reg "
    "revd scot ser soc staffs trans univ viz vols wilts worcs yorks "
    "alex alexr chas edw geo jas jno jos robt thos wm cal".split()
)
_OPENING = SENTENCE_OPENERS - {"A", "No"} | frozenset(
    "Discovered Excavated Excavation Excavations Finds Found Surveyed Visited".split()  # noqa: SIM905
)
_STOPS = frozenset(".!?…")


def plain_words(text: str, start: int = 0, end: int | None = None) -> Words:
    spans = [word.span() for word in _WORD.finditer(text, start, len(text) if end is None else end)]
    return Words([text[a:b] for a, b in spans], [a for a, _ in spans], [b for _, b in spans])


def split(text: str) -> Split:
    """An index card is one sentence, since its find-spot line holds for all of it. So is a list after a colon.

    A doubtful full stop ends no sentence: the network has learned on whole passages too.
    """
    found = Words([], [], [])
    sentences = []
    edges = [0, *(edge for gap in _PARAGRAPH_BREAK.finditer(text) for edge in gap.span()), len(text)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        words = plain_words(text, start, end)
        if not words.texts:
            continue
        is_card = len(words.texts) <= WINDOW and _FIND_SPOT.match(text, words.starts[0], words.ends[-1]) is not None
        first, done = len(found.texts), 0
        for at, is_end in [*_breaks(words, text, is_card), (len(words.texts), True)]:
            found.texts.extend(words.texts[done:at])
            found.starts.extend(words.starts[done:at])
            found.ends.extend(words.ends[done:at])
            if is_end:
                sentences.append((first, len(found.texts)))
                first = len(found.texts)
            else:
                found.texts.append(LINE_BREAK)
                found.starts.append(words.ends[at - 1])
                found.ends.append(words.starts[at])
            done = at
    return found, sentences


def _breaks(words: Words, text: str, is_card: bool) -> Iterator[tuple[int, bool]]:
    """Each word that begins a sentence (True), or a line that matters within one (False)."""
    texts, starts, ends = words
    stopped = in_list = False
    for at in range(1, len(texts)):
        before, word = texts[at - 1], texts[at]
        if before[0] in _STOPS:
            stopped = not is_card and _ends_sentence(texts, at)
        elif stopped and before not in CLOSERS:
            stopped = False
        gap = text[ends[at - 1] : starts[at]]
        if not gap or (gap == " " and not stopped):
            continue
        is_new_line = "\n" in gap or "\r" in gap
        in_list = in_list or (is_new_line and before == ":")
        if stopped and (word[0].isupper() or word[0].isdigit() or word in OPENERS):
            yield at, True
            stopped = in_list = False
        elif is_new_line and (is_card or in_list):
            yield at, False
        elif is_new_line and (stopped or before != ".") and breaks_line(text, gap, ends[at - 1], before, word):
            yield at, True


def _ends_sentence(texts: list[str], at: int) -> bool:
    if texts[at - 1] != "." or at < 2:
        return True
    stem = texts[at - 2]
    if (len(stem) == 1 and stem.isalpha()) or stem.lower() in _SHORTENED:
        return texts[at] in _OPENING
    # The number of an item in a list: ": 1. A bone pin; 2. A comb".
    return not (len(stem) <= 2 and stem.isdigit() and (at == 2 or texts[at - 3] in (":", ";")))
