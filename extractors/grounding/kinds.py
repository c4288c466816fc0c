"""Gives each filler that is a common noun its kind: WordNet's sense, as news means it."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, zip_longest
from typing import NamedTuple

from sequela.extractors.passage import AMOUNTS, Passage
from sequela.extractors.records import Argument, Event, Term
from sequela.ontology.own_world import OwnWorld
from sequela.ontology.vocabulary import KIND
from sequela.ontology.world import kinds
from sequela.ontology.world.kind_table import row_key
from sequela.ontology.world.kinds import NewsSenses

_CUE_REACH = 7
_MODIFIER_TAGS = frozenset({"NN", "NNS", "NNP", "NNPS", "JJ", "VBG", "VBN"})
_LONGEST_TAIL = 3

# Context may choose among a word's first few senses. Later ones are too rare to be trusted to so weak a hint.
_COMMON_SENSES = 3
_PLACES = frozenset({
    "location.n.01", "structure.n.01", "facility.n.01", "way.n.06", "geological_formation.n.01", "land.n.04",
    "body_of_water.n.01",
})  # fmt: skip
_HAPPENINGS = frozenset({"event.n.01", "process.n.06"})
_THINGS = frozenset({"artifact.n.01"})
_PHYSICAL = frozenset({"physical_entity.n.01"})


class _Expectation(NamedTuple):
    allowed: frozenset[str]
    """A first sense beneath one of these stands."""
    sought: frozenset[str]
    """Otherwise a later sense beneath one of these is better."""


_EXPECTATIONS = {
    "event": _Expectation(
        _HAPPENINGS | {"communication.n.02", "state.n.02", "cognition.n.01", "group.n.01"}, _HAPPENINGS
    ),
    "location": _Expectation(_PHYSICAL | _HAPPENINGS | {"communication.n.02"}, _PLACES),
    "instrument": _Expectation(_PHYSICAL | {"communication.n.02"}, _THINGS),
}


def with_kinds(passage: Passage, events: tuple[Event, ...], own: OwnWorld | None = None) -> tuple[Event, ...]:
    """A phrase that fills roles in several events has one kind, as it is one mention in the graph."""
    found: dict[int, str | None] = {}
    result = []
    for event in events:
        arguments = list(event.arguments)
        changed = False
        for number, argument in enumerate(arguments):
            if argument.entity or argument.slot == "time" or argument.propbank == "ARGM-TMP":
                continue
            start = argument.head.start
            if start not in found:
                found[start] = _kind(passage, argument)
            if own and own.nouns and (curated := _curated(passage, argument, own, found[start])):
                arguments[number], changed = curated, True
            elif kind := found[start]:
                arguments[number], changed = argument._replace(kind=kind), True
        result.append(event._replace(arguments=tuple(arguments)) if changed else event)
    return tuple(result)


def _curated(passage: Passage, argument: Argument, own: OwnWorld, kind: str | None) -> Argument | None:
    """A curator's thesaurus outranks WordNet, whose kind stands if the concept falls under none."""
    if passage.tags[passage.word_at(argument.head.start)][0] != "N":
        return None
    noun = own.noun(argument.concept, [span.of(passage.text) for span in argument.attributes])
    if noun is None:
        return None
    term = None if noun.iri in KIND else Term(noun.iri, noun.label)
    return argument._replace(kind=kinds.kind_of(noun.kind) if noun.kind else kind, term=term)


def _kind(passage: Passage, argument: Argument) -> str | None:
    head = passage.word_at(argument.head.start)
    tag = passage.tags[head]
    if tag[0] != "N" or head in passage.entity_at:
        return None
    role = "event" if argument.event else argument.slot
    for written, lemma in _spellings(passage, head, argument):
        # A capital may mark a name that the tagger missed, so only the words that we list are trusted to be no name.
        if senses := _senses(written, lemma, role, tag.startswith("NNP")):
            return _cued(senses, passage, head, argument) if senses.cued else senses.usual
    return None


def _spellings(passage: Passage, head: int, argument: Argument) -> Iterator[tuple[str, str]]:
    """The compounds that the noun may be the head of, longest first, then the noun: as written, and in the singular."""
    words, written, lemma = passage.words, passage.words[head], passage.lemma(head)
    if head + 2 < len(words) and words[head + 1] == "of":
        for end in range(min(head + 1 + _LONGEST_TAIL, len(words)), head + 2, -1):
            if passage.ends[end - 1] <= argument.span.end:
                tail = "_".join(words[head + 1 : end])
                yield f"{written}_{tail}", f"{lemma}_{tail}"
    prefixes, word = [""], head
    while len(prefixes) < 3:
        hyphenated = passage.is_hyphenated(word)
        word -= 1 + hyphenated
        if word < 0 or passage.starts[word] < argument.span.start:
            break
        name = passage.entity_at.get(word)
        if (name and name[2].label in AMOUNTS) or not (hyphenated or passage.tags[word] in _MODIFIER_TAGS):
            break
        prefixes.append(f"{words[word]}_{prefixes[-1]}")
    for prefix in reversed(prefixes):
        yield prefix + written, prefix + lemma


@lru_cache(maxsize=65_536)
def _senses(written: str, lemma: str, role: str | None, listed_only: bool) -> NewsSenses | None:
    """None if the word is unknown."""
    listed = kinds.news_senses()
    if senses := listed.get(written) or listed.get(lemma):
        return senses
    if listed_only or not written.isascii():
        return None
    key = row_key(lemma)
    # A plural of its own ("human rights") counts only if there is no singular: WordNet's "roads" are for anchoring.
    found = kinds.wordnet_senses(key) or kinds.wordnet_senses(key.replace("_", "-"))
    found = found or kinds.wordnet_senses(row_key(written))
    return NewsSenses(_expected(found, role), {}) if found else None


def _expected(senses: tuple[str, ...], role: str | None) -> str:
    expectation = _EXPECTATIONS.get(role or "")
    if expectation is None or len(senses) == 1 or kinds.is_among(senses[0], expectation.allowed):
        return senses[0]
    return next((sense for sense in senses[1:_COMMON_SENSES] if kinds.is_among(sense, expectation.sought)), senses[0])


def _cued(senses: NewsSenses, passage: Passage, head: int, argument: Argument) -> str | None:
    """The sense with the nearest cue in the sentence, or else one that the slot is a cue for."""
    start, end = passage.sentences[passage.sentence_at(head)]
    before = passage.words[max(start, head - _CUE_REACH) : head][::-1]
    after = passage.words[head + 1 : min(end, head + 1 + _CUE_REACH)]
    adjacent = [f"{word}_" for word in before[:1]] + [f"_{word}" for word in after[:1]]
    for cue in chain(adjacent, *zip_longest(before, after, fillvalue=""), [f"@{argument.slot}"]):
        if cue in senses.cued:
            return senses.cued[cue]
    return senses.usual
