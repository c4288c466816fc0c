"""Rewrites of news summaries into the styles that they lack.

Summaries are long, in the present tense and nearly always affirmative. Articles are in the past, headlines are clipped,
and both deny, promise and allege. The teacher labels the results, so they need only be fair English.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

_PRESENT = ("VBZ", "VBP")
_PAST_OF_BE = {"is": "was", "are": "were", "am": "was"}
_CLAUSE_OPENERS = {"IN", ",", ":", "WDT", "WP", "WRB", "CC", "-LRB-"}


def _phrases(listed: str) -> list[str]:
    return listed.split("|")


_TIMES = _phrases(
    "on Monday|on Tuesday|on Wednesday|on Thursday|on Friday|on Saturday|on Sunday|Monday|Tuesday|"
    "Wednesday|Thursday|Friday|Saturday|Sunday|yesterday|last week|last month|late on Sunday|two years ago"
)
_SPEAKERS = _phrases(
    "police|officials|the ministry|witnesses|a spokesman|state media|the army|rebels|activists|"
    "prosecutors|the company|he|she|they|the United Nations|residents|a government source|Reuters"
)
_CITIES = _phrases("London|Washington|Kabul|New York|Paris|Lagos|Tokyo|New Delhi|Austin|Lima|Cairo|Oslo")
_DATELINE_ENDS = _phrases("( AP ) -|( Reuters ) -|--|:|, March 3 -")
_SPEECH = _phrases("said|said|said|reported|confirmed|claimed|alleged|told reporters|added|announced")
# Each is the words before the verb, and then the verb's form.
_ACTIVE_FRAMES = _phrases(
    "did not VB|did not VB|did n't VB|never VBD|has not VBN|will not VB|wo n't VB|failed to VB|"
    "refused to VB|denied VBG|denies VBG|could not VB|will VB|will VB|plans to VB|agreed to VB|is to VB|"
    "is expected to VB|threatened to VB|vowed to VB|may VB|could VB|might VB|should VB|would have VBN|"
    "wants to VB|tried to VB|is considering VBG|was urged to VB|allegedly VBD|reportedly VBD|"
    "was accused of VBG|claims to have VBN|is suspected of VBG|is believed to have VBN|has VBN|has VBN|"
    "had VBN|is VBG|managed to VB|admitted VBG|began VBG|was forced to VB|also VBD"
)
_PASSIVE_FRAMES = _phrases(
    "was not|were not|was never|has not been|will be|will not be|is to be|may be|could be|may have been|"
    "should be|was allegedly|were reportedly|is believed to have been|has been|had been"
)


class Parsed(NamedTuple):
    words: list[str]
    tags: list[str]
    relations: list[str]


class Rewriter:
    def __init__(self, sentences: Iterable[Parsed], lemmas: Mapping[str, str], rng: random.Random) -> None:
        """Verb forms are learned from `sentences`."""
        self._lemmas, self._rng = lemmas, rng
        seen: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for sentence in sentences:
            for word, tag in zip(sentence.words, sentence.tags, strict=True):
                if tag in ("VBD", "VBN", "VBG") and word in lemmas:
                    seen[lemmas[word], tag][word] += 1
        self._forms = {key: counts.most_common(1)[0][0] for key, counts in seen.items()}

    def _form(self, word: str, tag: str) -> str:
        lemma = self._lemmas.get(word, word) if word.endswith("s") else word
        if tag == "VB":
            return lemma
        return self._forms.get((lemma, tag)) or self._forms.get((lemma, "VBN" if tag == "VBD" else tag), word)

    def past(self, sentence: Parsed) -> list[str]:
        """As an article would have it, perhaps with a day and a source."""
        rng = self._rng
        words = [
            _PAST_OF_BE.get(word) or self._form(word, "VBD") if tag in _PRESENT else word
            for word, tag in zip(sentence.words, sentence.tags, strict=True)
        ]
        words = words[: self._cut(sentence) if rng.random() < 0.4 else None]
        if words[-1] == ".":
            words.pop()
        if rng.random() < 0.3:
            words += rng.choice(_TIMES).split()
        speaker, speech = rng.choice(_SPEAKERS), rng.choice(_SPEECH)
        lowered = words if sentence.tags[0].startswith("NNP") else [words[0].lower(), *words[1:]]
        opening = speaker[0].upper() + speaker[1:]
        return rng.choices(
            [
                [*words, "."],
                [*rng.choice(_CITIES).upper().split(), *rng.choice(_DATELINE_ENDS).split(), *words, "."],
                [*words, ",", *f"{speaker} {speech}".split(), "."],
                [*words, ",", "according", "to", *speaker.split(), "."],
                [*f"{opening} {speech} {rng.choice(['that', '', 'on Friday that'])}".split(), *lowered, "."],
                ['"', *words, ",", '"', *f"{speaker} said".split(), "."],
                [
                    *f"{opening} {rng.choice(['denied', 'denied reports', 'feared', 'insisted'])} that".split(),
                    *lowered,
                    ".",
                ],
            ],
            weights=(56, 4, 18, 4, 10, 5, 3),
        )[0]

    def headline(self, sentence: Parsed) -> list[str]:
        words = []
        for word, tag, relation in list(zip(*sentence, strict=True))[: self._cut(sentence)]:
            is_dropped = word.lower() in ("a", "an", "the", "is", "are", "was", "were", "been", ".")
            if word == "will":
                words.append("to")
            elif tag == "CC" and word == "and" and self._rng.random() < 0.6:
                words.append(",")
            elif not is_dropped and not (relation == "aux" and word in ("has", "have")):
                words.append(word)
        if words and self._rng.random() < 0.1:
            words += [
                self._rng.choice(":-"),
                self._rng.choice(["police", "report", "officials", "source", "media", "U.N."]),
            ]
        return [words[0][0].upper() + words[0][1:], *words[1:]] if words else sentence.words

    def unreal(self, sentence: Parsed) -> list[str] | None:
        """The main verb denied, planned, possible or alleged, or in a frame that only looks so."""
        at = next((at for at, tag in enumerate(sentence.tags) if tag in _PRESENT), None)
        if at is None or sentence.relations[at] not in ("root", "aux:pass"):
            return None
        if sentence.relations[at] == "root":
            *before, tag = self._rng.choice(_ACTIVE_FRAMES).split()
            verb = [*before, self._form(sentence.words[at], tag)]
        else:
            verb = self._rng.choice(_PASSIVE_FRAMES).split()
        rest = [word for word in sentence.words[at + 1 : self._cut(sentence)] if word != "."]
        return [*sentence.words[:at], *verb, *rest, "."]

    def _cut(self, sentence: Parsed) -> int:
        """Where the sentence could end early: before a phrase that comes a little after the main predicate."""
        root = sentence.relations.index("root") if "root" in sentence.relations else 0
        places = [
            at
            for at in range(root + 2, len(sentence.words))
            if sentence.tags[at] in _CLAUSE_OPENERS
            and sentence.words[at] != "of"
            and sentence.tags[at - 1][:2] in ("NN", "CD")
        ]
        return self._rng.choice([*places, len(sentence.words)][:3])
