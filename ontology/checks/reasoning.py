"""Consistency and classification by HermiT, told as findings."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator

from pyoxigraph import BlankNode, NamedNode, Triple

from sequela.ontology.checks import hermit
from sequela.ontology.checks.report import Check, CheckReport, Finding, not_run, outcome
from sequela.ontology.owl.index import KINDS, RESERVED, Node, TripleIndex, short, shown
from sequela.ontology.owl.merging import ONTOLOGY_IRI
from sequela.ontology.vocabulary import OWL, RDF, RDFS

NAME = "HermiT"

_ANNOTATIONS = {RDFS.label, RDFS.comment, RDFS.seeAlso, RDFS.isDefinedBy, OWL.versionInfo, OWL.deprecated}
_MOST_STATEMENTS = 8
_BOTTOMS = {OWL.Nothing, OWL.bottomObjectProperty}
_HEADER = Triple(NamedNode(ONTOLOGY_IRI), NamedNode(RDF.type), NamedNode(OWL.Ontology))


def check_reasoning(axioms: TripleIndex, added: TripleIndex, explained: Collection[str]) -> CheckReport:
    """`explained` are the terms that another check has shown to be contradictory, with the reason."""
    ignored = _ANNOTATIONS | {name for name in axioms.uses if OWL.AnnotationProperty in axioms.kinds(NamedNode(name))}
    logical = [_HEADER, *(triple for triple in axioms.triples if triple.predicate.value not in ignored)]
    try:
        taxonomy = hermit.classify(logical)
        if taxonomy is None:
            findings = [] if explained else [_culprit(logical, added)]
            return CheckReport([Check(NAME, "failed", "the ontology is inconsistent, so was not classified")], findings)
    except hermit.Unavailable as error:
        return not_run(NAME, f"consistency and classification were not checked: {error}")
    except hermit.Refused as error:
        message = re.sub("<([^ >]+)>", lambda match: short(match[1]), str(error)).rstrip(". ")
        named = re.search("<[^ >]+>", str(error))
        term = short(named[0][1:-1]) if named else "The ontology"
        finding = Finding(NAME, "error", term, f"is refused by HermiT ({message})", "change or remove that statement")
        return outcome(NAME, "the ontology is outside OWL 2 DL, so was not classified", [finding])
    empty = {iri for group in taxonomy.equivalents if not _BOTTOMS.isdisjoint(group) for iri in group} - _BOTTOMS
    findings = [*_unsatisfiable(axioms, empty, explained), *_inferred(axioms, taxonomy)]
    classes, properties = (
        sum(kind.value == name and isinstance(term, NamedNode) for term, kind in axioms.pairs(RDF.type))
        for name in (OWL.Class, OWL.ObjectProperty)
    )
    scope = (
        f"consistent; classified {classes:,} classes and {properties:,} object properties, {len(empty):,} unsatisfiable"
    )
    return CheckReport([Check(NAME, "failed" if empty else "passed", scope)], findings)


def _parents(axioms: TripleIndex, iri: str) -> set[str]:
    """All that it is stated to be under, itself included."""
    links = (RDFS.subClassOf, RDFS.subPropertyOf)
    return {each.value for link in links for each in axioms.above(NamedNode(iri), link)}


def _unsatisfiable(axioms: TripleIndex, empty: set[str], explained: Collection[str]) -> Iterator[Finding]:
    """Only the topmost are named, since those beneath them are mended with them."""
    above = {iri: _parents(axioms, iri) & empty for iri in empty}
    for iri in sorted(empty):
        if short(iri) not in explained and all(iri in above[parent] for parent in above[iri]):
            problem = "is unsatisfiable: nothing can meet all that is said of it"
            fix = "remove one of its superclasses, equivalents or restrictions; Protégé's Explain shows which clash"
            yield Finding(NAME, "error", short(iri), problem, fix)


def _inferred(axioms: TripleIndex, taxonomy: hermit.Taxonomy) -> Iterator[Finding]:
    """The store does no inference, so a query misses what only a reasoner knows."""
    stated = {
        frozenset(each.value for each in pair) for pair in axioms.pairs(OWL.equivalentClass, OWL.equivalentProperty)
    }
    same = {iri: group for group in taxonomy.equivalents for iri in group}
    for group in taxonomy.equivalents:
        if _BOTTOMS.isdisjoint(group) and not any(pair <= set(group) for pair in stated):
            problem = f"is inferred to be the same as {', '.join(map(short, group[1:]))}"
            yield Finding(NAME, "warning", short(group[0]), problem, "keep one of them, or say what sets them apart")
    for child, parent in taxonomy.parents:
        known = {each for iri in same.get(child, [child]) for each in _parents(axioms, iri)}
        if not (child.startswith(RESERVED) or parent.startswith(RESERVED)) and known.isdisjoint(
            same.get(parent, [parent])
        ):
            fix = "state that too if it is meant, since queries follow only what is stated"
            yield Finding(NAME, "warning", short(child), f"is inferred to be under {short(parent)}", fix)


def _culprit(logical: list[Triple], added: TripleIndex) -> Finding:
    """HermiT names no term, so the additions' terms are put in by halves to find the one that breaks the ontology."""
    owners = _owners(added)
    suspects = [
        t
        for t in logical
        if t in added.triples and not (t.predicate.value == RDF.type and str(t.object)[1:-1] in KINDS)
    ]
    places = {term: at for at, term in enumerate(dict.fromkeys(owners[each.subject] for each in suspects))}
    place_of = {triple: places[owners[triple.subject]] for triple in suspects}

    def is_inconsistent(last: int) -> bool:
        return hermit.classify(triple for triple in logical if place_of.get(triple, -1) <= last) is None

    term = list(places)[bisect_left(range(len(places) - 1), True, key=is_inconsistent)] if places else None
    said = [" ".join(map(shown, triple)) for triple in suspects if term in triple][:_MOST_STATEMENTS]
    problem = f"makes the ontology inconsistent ({', '.join(said)})"
    name = shown(term) if term else "A shipped file"
    return Finding(NAME, "error", name, problem, "change or remove one of those statements")


def _owners(added: TripleIndex) -> dict[object, Node]:
    """For each subject, the term whose description it is part of: a restriction goes with its class."""
    users = {value: subject for subject, value in added.pairs(*added.uses) if isinstance(value, BlankNode)}
    owners: dict[object, Node] = {}
    for subject in added.about:
        chain = [subject]
        while isinstance(chain[-1], BlankNode) and (user := users.get(chain[-1])) and user not in chain:
            chain.append(user)
        owners[subject] = chain[-1]
    return owners
