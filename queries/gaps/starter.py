"""Writes gaps as Turtle for a curator to edit and add."""

import re
from collections.abc import Iterator, Sequence

from pyoxigraph import Literal

from sequela.graph.names import Names
from sequela.ontology.vocabulary import PREFIXES
from sequela.queries.gaps.records import Gap, Suggestion

_USED = ("dcterms", "gn", "heritage", "kind", "lex", "rdfs", "skos", "sq", "type", "vn", "wgs84")
_SCHEMES = {"SITETYPE": "heritage:sites", "ARTEFACT": "heritage:objects", "PERIOD": "heritage:periods"}
_LOCAL_NAME = re.compile(r"\w(?:[\w.-]*\w)?", re.ASCII)
_HEADING = """\
# Suggestions for what the ontology left unlinked. A program made them, so read each one.
# Those on which the evidence agrees are stated, and the others are comments: take away the "#" of one that is right.
# Try the file with `sequela ontology diff`, and apply it with `sequela ontology add`.
"""


def starter_turtle(gaps: Sequence[Gap], names: Names) -> str:
    scheme = f"<{names.of('curated', 'nouns')}>"
    lines = [_HEADING, *(f"@prefix {prefix}: <{PREFIXES[prefix]}> ." for prefix in _USED), ""]
    lines.append(f'{scheme} a skos:ConceptScheme ; dcterms:title "Nouns of news" ; sq:classifies "NOUN" .')
    for gap in gaps:
        lines += ["", _comment(f"{gap.kind}: {gap.word} ({gap.count:,})")]
        lines += [_comment(f"  “{example}”") for example in gap.examples]
        lines += _choices(gap, f"<{names.of('curated', gap.kind, gap.word.replace(' ', '_'))}>", scheme)
    return "\n".join(lines) + "\n"


def _choices(gap: Gap, own: str, scheme: str) -> Iterator[str]:
    for each in gap.suggestions:
        line = f"{_statement(gap, each, own, scheme)}  {_comment(f'{each.label}: {each.reason}')}"
        yield line if each.is_sure and each is gap.suggestions[0] else f"# {line}"
    if not gap.suggestions and gap.kind not in ("verb", "event"):
        yield f"# {_statement(gap, None, own, scheme)}"


def _statement(gap: Gap, suggestion: Suggestion | None, own: str, scheme: str) -> str:
    word, target = Literal(gap.word), _term(suggestion.iri) if suggestion else None
    if gap.kind in ("verb", "event"):
        return f"{target} lex:{'member' if gap.kind == 'verb' else 'noun'} {word} ."
    if suggestion and suggestion.relation == "name":
        return f"{target} skos:altLabel {word} ."
    if suggestion and suggestion.relation == "near":
        lat, lon = suggestion.iri.removeprefix("geo:").split(",")
        return f"{own} a sq:Place ; rdfs:label {word} ; wgs84:lat {lat} ; wgs84:long {lon} ."
    if gap.kind == "place":
        return f"{own} a sq:Place ; rdfs:label {word}{f' ; gn:parentFeature {target}' if target else ''} ."
    scheme = _SCHEMES.get(gap.entity_class or "", scheme)
    broader = f" ; skos:broader {target}" if target else ""
    return f"{own} a skos:Concept ; skos:inScheme {scheme} ; skos:prefLabel {word}{broader} ."


def _term(iri: str) -> str:
    for prefix in _USED:
        if _LOCAL_NAME.fullmatch(name := iri.removeprefix(PREFIXES[prefix])):
            return f"{prefix}:{name}"
    return f"<{iri}>"


def _comment(text: str) -> str:
    """Documents' words stay a comment, whatever line breaks they hold."""
    return "# " + "".join(character if character.isprintable() else " " for character in text)
