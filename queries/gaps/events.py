"""Verbs that no class lists, and event nouns that have neither class nor type."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

from sequela.ontology import word_tables
from sequela.ontology.lexicon import Lexicon
from sequela.ontology.vocabulary import LEX, RDF, SQ, TYPE, VN
from sequela.ontology.world import kinds
from sequela.queries.gaps.evidence import Evidence, Likeness, quoted
from sequela.queries.gaps.records import Gap, Suggestion

_SUGGESTIONS = 3
_NEIGHBOURS = 8
_COMMON_VERBS = 1500
_LEAST_COSINE, _LEAST_NOUN_COSINE = 0.55, 0.6
_LEAST_SCORE, _SURE_SHARE = 0.15, 0.7
_WORDNET = 0.5
"""What WordNet's nearest relative counts for. All of the guesses for its events together count for as much."""
_VAGUE_STEPS = 2


def verb_gaps(evidence: Evidence) -> Iterator[Gap]:
    lexicon = evidence.lexicon
    # A class is suggested by its common verbs, which are few enough to encode at once.
    counts = word_tables.table("verbs")
    common = sorted(lexicon.verbs, key=lambda verb: (-evidence.actions[verb] - int(counts.get(verb) or 0), verb))
    likeness = cache(lambda: Likeness(evidence, common[:_COMMON_VERBS], "to {}"))
    for verb, count, events in _unlisted(evidence, nominal=False):
        guesses = Counter(name for event in events for name in _classes(evidence, event))
        shares = {name: votes / len(events) for name, votes in guesses.items() if name in lexicon.classes}
        yield Gap("verb", verb, count, suggest_classes(lexicon, verb, shares, likeness()), evidence.examples(events))


def suggest_classes(lexicon: Lexicon, verb: str, shares: dict[str, float], likeness: Likeness) -> list[Suggestion]:
    """`shares` are those of the classes that its stored events were given."""
    scores, reasons = defaultdict[str, float](float), defaultdict[str, list[str]](list)
    related = [each for each in word_tables.table("related-verbs").get(verb, "").split() if each in lexicon.verbs]
    alike = [(each, cosine) for each, cosine in likeness.nearest(verb, _NEIGHBOURS) if cosine > _LEAST_COSINE]
    for source, weighted in (
        ("WordNet relates it to", [(each, _WORDNET / rank) for rank, each in enumerate(related, 1)]),
        ("close in meaning to", [(each, 2 * (cosine - _LEAST_COSINE)) for each, cosine in alike]),
    ):
        by_class = defaultdict[str, list[str]](list)
        for other, weight in weighted:
            tops = list(dict.fromkeys(lexicon.classes[name].given_as for name in lexicon.classes_of_verb(other)))
            for name in tops:
                scores[name] += weight / len(tops)
                by_class[name].append(other)
        for name, others in by_class.items():
            reasons[name].append(f"{source} {quoted(others[:3])}")
    for name, share in shares.items():
        scores[name] += share * _WORDNET
        reasons[name].append(f"guessed for {share:.0%} of its events")
    ranked = sorted(scores, key=lambda name: (-scores[name], name))[:_SUGGESTIONS]
    sure = [name for name in ranked[:1] if len(reasons[name]) > 1 and shares.get(name, 0) >= _SURE_SHARE]
    return [
        Suggestion(VN[name], f"vn:{name}", "; ".join(reasons[name]), "member", name in sure)
        for name in ranked
        if scores[name] >= max(scores[ranked[0]] / 3, _LEAST_SCORE)
    ]


def event_noun_gaps(evidence: Evidence) -> Iterator[Gap]:
    types = {noun: iri for _, iri, noun in reversed(list(evidence.lexicon.facts.triples(LEX.noun)))}
    likeness = cache(lambda: Likeness(evidence, types))
    for noun, count, events in _unlisted(evidence, nominal=True):
        above = [
            kinds.label(each) for kind in kinds.kinds_of(noun)[:1] for each in kinds.ancestors(kind)[:_VAGUE_STEPS]
        ]
        reasons = defaultdict[str, list[str]](list)
        for other in filter(types.__contains__, filter(None, above)):
            reasons[types[other]].append(f'WordNet has it under "{other}"')
        alike = [
            (each, cosine) for each, cosine in likeness().nearest(noun, _NEIGHBOURS) if cosine > _LEAST_NOUN_COSINE
        ]
        for iri in dict.fromkeys(types[each] for each, _ in alike):
            reasons[iri].append(f"close in meaning to {quoted([each for each, _ in alike if types[each] == iri][:3])}")
        suggestions = [
            Suggestion(iri, f"type:{TYPE.local_name(iri)}", "; ".join(said), "signals", not rank and len(said) > 1)
            for rank, (iri, said) in enumerate(sorted(reasons.items(), key=lambda each: -len(each[1])))
        ]
        yield Gap("event", noun, count, suggestions[:_SUGGESTIONS], evidence.examples(events))


def _unlisted(evidence: Evidence, *, nominal: bool) -> Iterator[tuple[str, int, list[str]]]:
    """Each action that the ontology lacks, with the number of its events and some of them. Commonest first."""
    lexicon, index = evidence.lexicon, evidence.index
    phrasal = {
        (verb.partition("_")[0], lexicon.classes[name].given_as)
        for verb in lexicon.verbs
        if "_" in verb
        for name in lexicon.classes_of_verb(verb)
    }
    found: list[tuple[int, str, list[str]]] = []
    for action, total in evidence.actions.most_common():
        # A word's share of its action's events is known only once it is looked at, so those found wait their turn.
        while found and found[-1][0] >= total:
            count, word, events = found.pop()
            yield word, count, events
        is_known = lexicon.classes_of_verb(action) or (nominal and lexicon.classes_of_noun(action))
        if is_known or len(action) < 3 or not action.replace("-", "").isalpha():
            continue
        sample = evidence.sample(SQ.action, action)
        events = [
            event
            for event in sample
            if bool(index.values(event, SQ.noun)) == nominal
            and not index.values(event, SQ.eventKind)  # A record's event has its class from its kind.
            and not any((action, name) in phrasal for name in _classes(evidence, event))
        ]
        if events and not (nominal and lexicon.verb_of_noun(action) not in (None, action)):
            found = sorted([*found, (round(total * len(events) / len(sample)), action, events)], key=lambda e: e[0])
    yield from ((word, count, events) for count, word, events in reversed(found))


def _classes(evidence: Evidence, event: str) -> list[str]:
    said = (iri for predicate in (RDF.type, SQ.wouldBe) for iri in evidence.index.values(event, predicate))
    return [VN.local_name(iri) for iri in said if iri in VN]
