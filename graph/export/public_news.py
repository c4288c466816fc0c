"""The public profile of a news document. It is an allow-list: what this file does not name is left out."""

import re
from collections.abc import Iterator

from sequela.graph.export.triples import Facts, Lookup, Triple, value_of
from sequela.graph.export.vocabulary import DCTERMS, FIELD, RDF, RDFS, ROLE, SKOS, SLOT, SQ
from sequela.graph.names import Names
from sequela.graph.terms import string

WITHHELD = "[withheld]"
PHRASE_WORDS, NAME_WORDS = 4, 6
_LETTERS_A_WORD = 12  # for scripts that have no spaces
_QUOTATION = re.compile(r"""["“”„«»「」『』\n]|(?<!\w)['‘]""")

RIGHTS = FIELD.each("rights licence license copyright") | {DCTERMS.rights}
STRUCTURE = (
    SQ.each("collection extractedBy date mainEvent document sentence wouldBe confidence number bound")
    | SQ.each("actor object instrument location time accordingTo agentRole mentions")
    | SQ.each("linkKind linkStatus cause effect causes precedes rule")
    | {RDF.type, DCTERMS.identifier}
    | RIGHTS
)
"""Properties whose values are our own terms, numbers, a document's own parts, or what it is filed under."""

_AS_THEY_ARE = STRUCTURE | SQ.each("action timeFrame kind") | {SKOS.hiddenLabel}
_TO_ENTITIES = SQ.each("denotes involves nationality place dateline")
_PHRASES = SQ.each("noun concept attribute quantity signal antecedent")


def is_short(words: str, most: int = PHRASE_WORDS) -> bool:
    return len(words.split()) <= most and len(words) <= most * _LETTERS_A_WORD and not _QUOTATION.search(words)


def is_slot(predicate: str) -> bool:
    return predicate in ROLE or predicate in SLOT


def has_long_name(node: str, names: Names) -> bool:
    """An entity's IRI spells its name, and a long name is often a title or a slogan."""
    entities = f"<{names.prefixes['entity']}"
    return node.startswith(entities) and node[len(entities) :].split("/")[1].count("_") >= NAME_WORDS


def public_news(triples: list[Triple], lookup: Lookup, names: Names) -> Iterator[Triple]:
    facts, mentions = Facts(triples), f"<{names.prefixes['mention']}"
    for triple in triples:
        subject, predicate, value = triple
        if has_long_name(subject, names):
            continue
        if predicate in _AS_THEY_ARE or is_slot(predicate):
            yield triple
        elif predicate == RDFS.label:
            yield subject, predicate, _label(subject, facts, lookup, names) if subject.startswith(mentions) else value
        elif predicate in _TO_ENTITIES:
            if not has_long_name(value, names):
                yield triple
        elif predicate in _PHRASES and is_short(value_of(value)):
            yield triple
        elif predicate == SQ.quantity and (count := facts.text(subject, SQ.number)):
            yield subject, predicate, string(count)


def _label(mention: str, facts: Facts, lookup: Lookup, names: Names) -> str:
    """Its own words if they are one word or a short noun phrase, and else what it stands for. A clause is a quote."""
    words, concept = facts.text(mention, RDFS.label) or "", facts.text(mention, SQ.concept)
    denoted = sorted(each for each in facts.all(mention, SQ.denotes) if not has_long_name(each, names))
    verbs = [verb for each in denoted if (verb := facts.text(each, SQ.action))]
    is_noun_phrase = concept or len(denoted) > len(verbs)
    if is_short(words, PHRASE_WORDS if is_noun_phrase else 1):
        return string(words)
    name = next((lookup.label(each) for each in denoted if not facts.all(each, SQ.action)), None)
    return string(name or (concept if concept and is_short(concept) else next(iter(verbs), WITHHELD)))
