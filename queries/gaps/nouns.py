"""The common nouns of news that neither WordNet nor a thesaurus has."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from sequela.extractors.grounding.spelling import word_set
from sequela.ontology.morphology import is_verb, verb_lemma
from sequela.ontology.vocabulary import KIND, SQ
from sequela.ontology.world import kinds
from sequela.queries.gaps.evidence import Evidence, Likeness
from sequela.queries.gaps.records import Gap, Suggestion

_SLOTS = frozenset({SQ.actor, SQ.object, SQ.instrument, SQ.location})
_NOUN = re.compile(r"[a-z][a-z0-9-]{3,}")
_NOT_NOUNS = word_set(
    """another anybody anyone anything both each either else elsewhere every everybody everyone everything everywhere
    fewer herself himself itself least less many more most much myself neither nobody none other others ours ourselves
    same several some somebody someone something somewhere such that their theirs them themselves there these they
    this those what whatever where which whoever whom whose your yourself"""
)
_ADJECTIVE = re.compile(r".*(?:[^b]al|ary|[ai]ble|ic|ive|ous|ly|wide|wards?|less|ful|est)|(?:anti|non|pro)-.*")
_OPENS_NOUN_PHRASE = re.compile(r"\b(?:an?|the|its|their|of|for|on|with|\d+) (?:[\w-]+ ){0,2}$", re.IGNORECASE)
_COMMON_KINDS = 2000
_NEIGHBOURS = 5
_SHORTEST_HEAD = 4
_LEAST_COSINE, _SURE_COSINE = 0.5, 0.6


def noun_gaps(evidence: Evidence) -> Iterator[Gap]:
    concepts: dict[str, Counter[str]] = {}
    heads = Counter[str]()
    for concept, count in evidence.counts(SQ.concept).items():
        heads[head := concept.rpartition(" ")[2]] += count
        concepts.setdefault(head, Counter())[concept] = count

    @cache
    def likeness() -> Likeness:
        known = (head for head, _ in heads.most_common() if _NOUN.fullmatch(head) and _kind(head))
        return Likeness(evidence, (head for head, _ in zip(known, range(_COMMON_KINDS), strict=False)))

    for head, count in heads.most_common():
        if _may_be_noun(head) and not kinds.kinds_of(head) and not evidence.lexicon.world.noun(head):
            sample = [
                each for concept, _ in concepts[head].most_common(3) for each in evidence.sample(SQ.concept, concept)
            ]
            mentions = [each for each in sample if _is_kindless_filler(evidence, each)]
            if len(mentions) > len(sample) / 2 and _is_used_as_noun(evidence, head, mentions):
                yield Gap("noun", head, count, _suggestions(evidence, head, likeness()), evidence.examples(mentions))


def _may_be_noun(word: str) -> bool:
    is_participle = word.endswith("ed") and is_verb(verb_lemma(word, "VBN"))
    return bool(_NOUN.fullmatch(word)) and not (word in _NOT_NOUNS or is_participle or _ADJECTIVE.fullmatch(word))


def _is_kindless_filler(evidence: Evidence, mention: str) -> bool:
    facts = evidence.index.facts(mention)
    is_explained = any(predicate in facts for predicate in (SQ.kind, SQ.denotes, SQ.entityLabel, SQ.antecedent))
    return not is_explained and any(predicate in _SLOTS for predicate, _ in evidence.index.pointers(mention))


def _is_used_as_noun(evidence: Evidence, head: str, mentions: list[str]) -> bool:
    """The store keeps no parts of speech, but an adjective such as "guilty" has neither article nor plural."""
    signs = 0
    for text, start, _ in map(evidence.located, mentions):
        at = text.lower().find(head, start)
        is_plural = text[at + len(head) : at + len(head) + 1] == "s"
        signs += at >= 0 and (is_plural or _OPENS_NOUN_PHRASE.search(text, max(0, start - 8), at) is not None)
    return signs > len(mentions) / 2


def _kind(word: str) -> str | None:
    """The one that extraction would give it."""
    senses = kinds.news_senses().get(word)
    return senses.usual if senses else next(iter(kinds.wordnet_senses(word)), None)


def _suggestions(evidence: Evidence, noun: str, likeness: Likeness) -> list[Suggestion]:
    alike = {
        word: cosine
        for word, cosine in likeness.nearest(noun, _NEIGHBOURS)
        # WordNet has nouns such as "impossible", which news uses otherwise.
        if cosine > _LEAST_COSINE
        and any(evidence.index.values(e, SQ.kind) for e in evidence.sample(SQ.concept, word)[:2])
    }
    # "Cyberattack" is an attack, but "ransomware" is no pottery: without a hyphen, the meanings must be close.
    endings = (noun[start:] for start in range(1, len(noun) - _SHORTEST_HEAD + 1))
    head = next((each for each in endings if _kind(each) and (each in alike or noun.endswith(f"-{each}"))), None)
    found: dict[str, Suggestion] = {}
    for word in filter(None, (head, *alike)):
        iri = kinds.kind_iri(_kind(word) or "")
        reasons = [f'ends in "{word}"'] * (word == head) + [f'close in meaning to "{word}"'] * (word in alike)
        is_sure = word == head and alike.get(word, 0) > _SURE_COSINE
        found.setdefault(iri, Suggestion(iri, f"kind:{KIND.local_name(iri)}", "; ".join(reasons), "under", is_sure))
    return list(found.values())[:3]
