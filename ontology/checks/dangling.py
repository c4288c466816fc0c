"""Finds terms that are used and that nothing defines. Most are slips of the pen, so each gets the nearest that is."""

import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches

from pyoxigraph import NamedNode

from sequela.ontology.checks.report import CheckReport, Finding, outcome
from sequela.ontology.checks.standards import STANDARD_TERMS
from sequela.ontology.owl.index import OWN, RESERVED, TripleIndex, short, shown
from sequela.ontology.vocabulary import BODY, FIELD, KIND, LEX, OWL, PLACE, RDF, RDFS, RULE, SKOS, SLOT, SQ, TYPE, VN
from sequela.ontology.world import bodies, gazetteer, kinds

_DEFINING = {
    RDF.type,
    RDFS.subClassOf,
    RDFS.subPropertyOf,
    OWL.equivalentClass,
    LEX.pattern,
    SKOS.prefLabel,
    SQ.firstYear,
}
_UPWARDS = (RDFS.subClassOf, RDFS.subPropertyOf, SKOS.broader)
_OF_THE_WORLD = (BODY.iri, KIND.iri, PLACE.iri)
_OF_USERS = (FIELD.iri, SLOT.iri, f"{OWN}built-in/")
_OURS = re.compile(r"https?://(www\.)?w3id\.org/sequela\b")
_STANDARD = re.compile(
    r"https?://www\.w3\.org/(1999/02/22-rdf-syntax-ns|2000/01/rdf-schema|2002/07/owl|2004/02/skos/core)\W."
)
_HOW_TO_DEFINE = {
    VN.iri: "an rdfs:subClassOf",
    TYPE.iri: "an rdfs:subClassOf",
    f"{OWN}role/": "an rdfs:subPropertyOf",
    RULE.iri: "a lex:pattern",
}
_MOST_SUGGESTIONS = 200


def defined_terms(stated: TripleIndex) -> set[str]:
    return {term.value for term, said in stated.about.items() if not _DEFINING.isdisjoint(said)}


def is_ours(iri: str) -> bool:
    """Whether it is for the ontology to define."""
    return bool(_OURS.match(iri)) and not iri.startswith((*_OF_THE_WORLD, *_OF_USERS))


def check_dangling(stated: TripleIndex) -> CheckReport:
    defined = defined_terms(stated)
    used = {term.value: triple for triple in stated.triples for term in triple if isinstance(term, NamedNode)}
    findings: list[Finding] = []
    for iri, (subject, predicate, value) in ((iri, used[iri]) for iri in sorted(used.keys() - defined)):
        place = f"in {shown(subject)} {shown(predicate)} {shown(value)}"
        if is_ours(iri):
            fix = _fix(iri, defined if len(findings) < _MOST_SUGGESTIONS else ())
            findings.append(Finding("dangling terms", "error", short(iri), f"is not defined, {place}", fix))
        elif _STANDARD.match(iri) and iri not in STANDARD_TERMS and not iri.startswith(f"{RDF}_"):
            near = _nearest(iri, STANDARD_TERMS)
            fix = f"write {short(near)}, which is <{near}>" if near else "check its spelling"
            findings.append(Finding("dangling terms", "error", short(iri), f"is no standard term, {place}", fix))
        elif iri.startswith(_OF_THE_WORLD) and not _is_in_the_world(iri):
            problem = f"is not in Sequela's world knowledge, {place}"
            findings.append(Finding("dangling terms", "warning", short(iri), problem, "check its spelling"))
    findings += _undescribed_parents(stated)
    return outcome("dangling terms", f"{len(used):,} terms", findings)


def _is_in_the_world(iri: str) -> bool:
    return bool(kinds.label(kinds.kind_of(iri)) if iri in KIND else bodies.body(iri) or gazetteer.place(iri))


def _undescribed_parents(stated: TripleIndex) -> Iterator[Finding]:
    """Another vocabulary may well describe them, but it is not fetched."""
    for predicate in _UPWARDS:
        for parent, child in {parent: child for child, parent in stated.pairs(predicate)}.items():
            iri = parent.value
            is_foreign = isinstance(parent, NamedNode) and not (_OURS.match(iri) or iri.startswith(RESERVED))
            if is_foreign and parent not in stated.about and iri not in STANDARD_TERMS:
                problem = f"is above {shown(child)}, but nothing describes it"
                yield Finding(
                    "dangling terms", "warning", short(iri), problem, "check its spelling, or give it a label"
                )


def _fix(iri: str, defined: Collection[str]) -> str:
    how = next((how for start, how in _HOW_TO_DEFINE.items() if iri.startswith(start)), "an rdf:type")
    near = _nearest(iri, list(filter(is_ours, defined)))
    return f"{f'write {short(near)}' if near else 'check its spelling'}, or define it with {how}"


def _nearest(iri: str, terms: Collection[str]) -> str | None:
    """One of the same name under another prefix, or else one of the same namespace with a like name."""
    namespace, name = _split(iri)
    parts = {term: _split(term) for term in sorted(terms)}
    neighbours = {own.lower(): term for term, (start, own) in parts.items() if start == namespace}
    same = get_close_matches(iri, [term for term, (_, own) in parts.items() if own == name], n=1, cutoff=0)
    close = [neighbours[each] for each in get_close_matches(name.lower(), neighbours, n=1, cutoff=0.75)]
    return next(iter(same + close), None)


def _split(iri: str) -> tuple[str, str]:
    end = max(iri.rfind("/"), iri.rfind("#")) + 1
    return iri[:end], iri[end:]
