"""Stand-ins for a public document's text, which pages and named queries cut their phrases from.

They are made from the public triples alone, so they tell nothing more: each verb, and each mention's head word or
name, stands at its offsets. Whole labels would come too near to the sentence itself.
"""

import re
from collections.abc import Iterator

from sequela.graph.export.public_news import WITHHELD
from sequela.graph.export.triples import Facts, Lookup, Triple, span_of
from sequela.graph.export.vocabulary import RDFS, SQ
from sequela.graph.names import Names
from sequela.graph.terms import string

_FREE, _DOT = "\0", "·"
_GAP = re.compile(f"{_FREE}+")


def outlines(iri: str, triples: list[Triple], lookup: Lookup, names: Names) -> Iterator[Triple]:
    facts, mentions = Facts(triples), f"<{names.prefixes['mention']}"
    sentences = facts.having(SQ.document)
    pieces = [(each, facts.text(each, SQ.noun) or facts.text(each, SQ.action)) for each in facts.having(SQ.action)]
    labelled = sorted((each for each in facts.about if each.startswith(mentions)), key=_length)
    pieces += [(each, facts.text(each, SQ.concept) or _name(each, facts, lookup)) for each in labelled]
    letters = [_FREE] * max((span_of(each).end for each in (*sentences, *labelled)), default=1)
    for part, words in pieces:
        start, end = span_of(part)
        if words and words != WITHHELD and set(letters[start:end]) == {_FREE}:
            fitted = words if len(words) <= end - start else words[: end - start - 1] + "…"
            letters[start : start + len(fitted)] = fitted
    # A dot in every gap keeps a short headline from passing for a quotation.
    text = _GAP.sub(lambda gap: _DOT.center(len(gap[0])), "".join(letters))
    yield f"<{iri}>", SQ.text, string(text)
    yield from ((each, SQ.text, string(span_of(each).of(text))) for each in sentences)


def _name(mention: str, facts: Facts, lookup: Lookup) -> str | None:
    """The part of its public label that names what it denotes, or else a label of one word."""
    label = facts.text(mention, RDFS.label) or ""
    names = (lookup.label(each) for each in sorted(facts.all(mention, SQ.denotes)))
    return next((name for name in names if name and name in label), label if " " not in label else None)


def _length(part: str) -> tuple[int, int]:
    start, end = span_of(part)
    return end - start, start
