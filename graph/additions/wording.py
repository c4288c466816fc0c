"""Says in a curator's words how two ontologies differ."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad

from sequela.ontology import files
from sequela.ontology.axioms import Axiom, Axioms
from sequela.ontology.vocabulary import GN, LEX, OWL, PREFIXES, RDF, RDFS, SKOS, SQ, TYPE, VN
from sequela.ontology.world import gazetteer

_Statements = dict[Axiom, list[Quad]]
_Values = dict[str, list[str]]
"""By predicate, as they are shown."""

_TOPICS = {SKOS.Concept: "term", SKOS.ConceptScheme: "thesaurus", OWL.Class: "class"}
_TOPICS |= {SQ[name]: name.lower() for name in ("Group", "Organisation", "Person", "Place")}
_TOPICS |= {OWL.ObjectProperty: "property", LEX.Noun: "noun"}
_NAMES = (SKOS.prefLabel, RDFS.label)
_PARENTS = (RDFS.subClassOf, RDFS.subPropertyOf, SKOS.broader, GN.parentFeature, SQ.fallsUnder)
_MEMBERS = {LEX.member: "verb", LEX.minorMember: "minor verb"}
_PROPERTIES = {
    **_MEMBERS,
    **{LEX[f"arg{number}"]: f"ARG{number} role" for number in range(5)},
    **dict.fromkeys(_PARENTS, "parent"),
    **dict.fromkeys(_NAMES, "label"),
    LEX.baseVerb: "base verb",
    LEX.constraint: "constraint",
    LEX.cue: "cue",
    LEX.cuedNoun: "cued noun",
    LEX.cuedVerb: "cued verb",
    LEX.effectAction: "effect action",
    LEX.effectType: "effect type",
    LEX.linkKind: "link kind",
    LEX.noun: "noun",
    LEX.nounClass: "noun class",
    LEX.pattern: "pattern",
    LEX.priority: "priority",
    LEX.ruleConfidence: "confidence",
    LEX.verb: "verb",
    LEX.verbClass: "verb class",
    LEX.verbInClass: "in-class verb",
    LEX.wholeClass: "whole class",
    SKOS.altLabel: "other name",
    SKOS.definition: "definition",
    SKOS.hiddenLabel: "hidden name",
}
_IMPLIED_IF_NEW = frozenset({RDF.type, SKOS.inScheme, SKOS.definition, SKOS.scopeNote, *_NAMES})
_LONGEST_VALUE = 70
_MOST_VALUES = 8


class TermChange(NamedTuple):
    change: str
    """"added", "removed" or "changed"."""
    topic: str
    """Such as "verb", "verb class", "event type", "causal rule", "term" or "place"."""
    term: str
    """A verb, or an IRI."""
    text: str
    """One sentence."""


def describe(old: Sequence[Path], new: Sequence[Path]) -> list[TermChange]:
    """Between the ontologies that two lists of additions give, by topic."""
    before, after = (Axioms(files.read_quads(files.ontology_files(each))).all() for each in (old, new))
    terms = _Terms(before, after)
    gone = {axiom: quads for axiom, quads in before.items() if axiom not in after}
    come = {axiom: quads for axiom, quads in after.items() if axiom not in before}
    changes = list(_moved_verbs(gone, come))
    lost, gained = terms.by_subject(gone), terms.by_subject(come)
    changes += [terms.change(iri, lost[iri], gained[iri]) for iri in {*lost, *gained}]
    return sorted(changes, key=lambda each: (each.topic != "verb", each.topic in ("term", "place"), each[1:]))


def _moved_verbs(gone: _Statements, come: _Statements) -> Iterator[TermChange]:
    """Takes them out of both."""
    left, joined = defaultdict[str, list[Axiom]](list), defaultdict[str, list[Axiom]](list)
    for statements, classes in ((gone, left), (come, joined)):
        for axiom, (quad, *_) in statements.items():
            if axiom.predicate == LEX.member and isinstance(quad.object, Literal):
                classes[quad.object.value].append(axiom)
    for verb in left.keys() & joined.keys():
        old, new = (_listed([short(axiom.subject) for axiom in each[verb]]) for each in (left, joined))
        yield TermChange("changed", "verb", verb, f'The verb "{verb}" moves from {old} to {new}.')
        for statements, classes in ((gone, left), (come, joined)):
            for axiom in classes[verb]:
                del statements[axiom]


class _Terms:
    def __init__(self, before: _Statements, after: _Statements) -> None:
        self._before, self._after = ({axiom.subject for axiom in each} for each in (before, after))
        self._topics: dict[str, str] = {}
        self._labels: dict[str, str] = {}
        for (iri, predicate, value), (quad, *_) in (*after.items(), *before.items()):
            if predicate == RDF.type and value in _TOPICS:
                self._topics[iri] = "place" if self._topics.get(iri) == "place" else _TOPICS[value]
            elif predicate == LEX.pattern:
                self._topics[iri] = "causal rule"
            elif predicate in _NAMES and isinstance(quad.object, Literal) and quad.object.language in (None, "en"):
                self._labels.setdefault(iri, quad.object.value)

    def by_subject(self, statements: _Statements) -> dict[str, _Values]:
        found: dict[str, _Values] = defaultdict(lambda: defaultdict(list))
        for axiom in sorted(statements):
            value = statements[axiom][0].object
            shown = self._name(axiom.value) if isinstance(value, NamedNode) and axiom.subject else "an OWL expression"
            found[axiom.subject][axiom.predicate].append(_quoted(value) if isinstance(value, Literal) else shown)
        return found

    def change(self, iri: str, lost: _Values, gained: _Values) -> TermChange:
        if not iri:
            return TermChange("changed", "axiom", "", "An OWL axiom of several terms is added or removed.")
        topic = "verb class" if iri in VN else "event type" if iri in TYPE else self._topics.get(iri)
        name = f"{topic} {self._name(iri)}" if topic else self._name(iri)
        if topic and iri not in self._after:
            return TermChange("removed", topic, iri, f"The {name} is removed.")
        if topic and iri not in self._before:
            under = _listed([each for predicate in _PARENTS for each in gained.pop(predicate, ())])
            parts = [_with(each, gained[each]) for each in gained if each not in _IMPLIED_IF_NEW]
            text = f"New {name}{f' under {under}' if under else ''}{', with ' if parts else ''}{'; '.join(parts)}."
            return TermChange("added", topic, iri, text)
        parts = [_altered(each, lost.get(each, []), gained.get(each, [])) for each in sorted({*lost, *gained})]
        return TermChange("changed", topic or "name", iri, f"{'The ' if topic else ''}{name} {'; '.join(parts)}.")

    def _name(self, iri: str) -> str:
        if (name := short(iri)) != f"<{iri}>" and not name.startswith("place:"):
            return name
        label = self._labels.get(iri) or ((place := gazetteer.place(iri)) and place.name)
        return f'"{label}"' if label else name


def short(iri: str) -> str:
    prefix = next((prefix for prefix, start in PREFIXES.items() if iri.startswith(start)), None)
    return f"{prefix}:{iri.removeprefix(PREFIXES[prefix])}" if prefix else f"<{iri}>"


def _altered(predicate: str, old: list[str], new: list[str]) -> str:
    if old and new and predicate in _PARENTS:
        return f"moves from under {_listed(old)} to under {_listed(new)}"
    if len(old) == len(new) == 1:
        return f"has {_with(predicate, new)} in place of {old[0]}"
    return " and ".join(f"{verb} {_with(predicate, each)}" for verb, each in (("gains", new), ("loses", old)) if each)


def _with(predicate: str, values: list[str]) -> str:
    if predicate not in _PROPERTIES:
        return f"{short(predicate)} {_listed(values)}"
    noun = _PROPERTIES[predicate]
    return f"the {noun}{'' if len(values) == 1 else 'es' if noun.endswith('s') else 's'} {_listed(values)}"


def _listed(values: list[str]) -> str:
    more = f" and {len(values) - _MOST_VALUES:,} more" if len(values) > _MOST_VALUES else ""
    return ", ".join(values[:_MOST_VALUES]) + more


def _quoted(literal: Literal) -> str:
    text = literal.value if len(literal.value) <= _LONGEST_VALUE else literal.value[:_LONGEST_VALUE] + "…"
    return f'"{text}"' if literal.language or literal.datatype.value.endswith("#string") else text
