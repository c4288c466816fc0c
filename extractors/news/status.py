"""Whether an event happened: the tagger's view, checked against the sentence's negative words."""

from collections.abc import Sequence

from sequela.extractors.news.fillers import Filler
from sequela.extractors.news.passage import Passage
from sequela.extractors.records import Status

_NEGATIONS = frozenset(
    "no not n't n’t never none nobody nothing nowhere neither nor without unable cannot instead rather off out "  # noqa: SIM905
    "short zero little hardly barely scarcely nearly almost yet".split()
)
# The beginnings of the words of denying, failing, refusing and preventing.
_NEGATIVE_STEMS = tuple(
    "abandon abort absen abst acquit annul avert avoid ban bar block boycott cancel ceas clear debunk declin defeat "  # noqa: SIM905
    "deni deny disallow dismiss disp drop end escap exonerat fail fake fals foil forbid froze freez halt hoax impossib "
    "innocen intercept keep kept lack miss neglect omit overturn prevent prohibit quash rebuff refus refut reject "
    "repel resist retract revok save scrap shelv skip spare stop suspen thwart un veto withdr withh wrong".split()
)
# "Not only", "not until" and "no fewer than" deny nothing.
_UNDOING = frozenset({"only", "just", "until", "till", "fewer", "less", "more", "sooner", "later"})


def status_of(
    passage: Passage, sentence: tuple[int, int], fillers: Sequence[tuple[str, Filler]], beliefs: dict[Status, float]
) -> Status:
    status = max(beliefs, key=beliefs.__getitem__)
    if status == "denied":
        words = passage.words[slice(*sentence)]
        if _NEGATIONS.isdisjoint(words) and not any(word.startswith(_NEGATIVE_STEMS) for word in words):
            return max((other for other in beliefs if other != "denied"), key=beliefs.__getitem__)
    elif status == "happened":
        for label, filler in fillers:
            if label == "ARGM-NEG" and _UNDOING.isdisjoint(passage.words[filler.word : sentence[1]]):
                return "denied"
    return status
