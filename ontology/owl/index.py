"""An ontology's triples, indexed for the questions that declaring, checking and documenting it ask."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import cast

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from sequela.ontology.vocabulary import DCTERMS, OWL, PREFIXES, RDF, RDFS, SKOS, VN, XSD

Node = NamedNode | BlankNode
Value = NamedNode | BlankNode | Literal

OWN = "https://w3id.org/sequela/"
RESERVED = (RDF.iri, RDFS.iri, OWL.iri, XSD.iri)
"""OWL gives these terms their meaning, and forbids declaring them."""
PROPERTY_KINDS = (OWL.ObjectProperty, OWL.DatatypeProperty, OWL.AnnotationProperty)
KINDS = (OWL.Class, *PROPERTY_KINDS, RDFS.Datatype, OWL.NamedIndividual)
LABELS = (RDFS.label, SKOS.prefLabel, DCTERMS.title)
ALL_PREFIXES = PREFIXES | {
    "noun": f"{OWN}lexicon/noun/",
    **{name: f"{VN}{name}/" for name in ("use", "restriction", "frame", "statement", "predicate")},
}
_LONGEST_FIRST = sorted(ALL_PREFIXES.items(), key=lambda pair: -len(pair[1]))


def short(iri: str) -> str:
    """With its prefix, or else in angle brackets."""
    for prefix, start in _LONGEST_FIRST:
        if iri.startswith(start):
            return f"{prefix}:{iri.removeprefix(start)}"
    return f"<{iri}>"


def shown(value: Value) -> str:
    if isinstance(value, Literal):
        text = value.value if len(value.value) <= 60 else f"{value.value[:60]}…"
        is_bare = value.datatype.value in (XSD.integer, XSD.decimal, XSD.boolean)
        return text if is_bare else f'"{text}"'
    return short(value.value) if isinstance(value, NamedNode) else "an unnamed node"


class TripleIndex:
    def __init__(self, triples: Iterable[Triple] = ()) -> None:
        self.triples: dict[Triple, None] = {}
        self.about: dict[Node, dict[str, list[Value]]] = {}
        self.uses: dict[str, list[tuple[Node, Value]]] = defaultdict(list)
        """By predicate."""
        self.extend(triples)

    def extend(self, triples: Iterable[Triple]) -> None:
        for triple in triples:
            if triple not in self.triples:
                self.triples[triple] = None
                subject, predicate = cast(Node, triple.subject), triple.predicate.value
                value = cast(Value, triple.object)
                self.about.setdefault(subject, {}).setdefault(predicate, []).append(value)
                self.uses[predicate].append((subject, value))

    def values(self, subject: Value, predicate: str) -> list[Value]:
        return [] if isinstance(subject, Literal) else self.about.get(subject, {}).get(predicate, [])

    def named(self, subject: Value, predicate: str) -> list[NamedNode]:
        return [value for value in self.values(subject, predicate) if isinstance(value, NamedNode)]

    def pairs(self, *predicates: str) -> Iterator[tuple[Node, Value]]:
        for predicate in predicates:
            yield from self.uses.get(predicate, ())

    def types(self, subject: Value) -> set[str]:
        return {value.value for value in self.values(subject, RDF.type)}

    def kinds(self, subject: Value) -> list[str]:
        """What it is declared as."""
        types = self.types(subject)
        return [kind for kind in KINDS if kind in types]

    def members(self, head: Value) -> list[Value]:
        """Those of an RDF list, as far as it is whole."""
        found: dict[Value, Value] = {}
        while head not in found and (first := self.values(head, RDF.first)):
            found[head] = first[0]
            head = next(iter(self.values(head, RDF.rest)), head)
        return list(found.values())

    def above(self, start: NamedNode, predicate: str = RDFS.subClassOf) -> dict[NamedNode, NamedNode]:
        """It and all that the predicate leads to, nearest first, each with the term that it was reached from."""
        found, waiting = {start: start}, [start]
        for term in waiting:
            for parent in self.named(term, predicate):
                if parent not in found:
                    found[parent] = term
                    waiting.append(parent)
        return found

    def label(self, term: Value) -> Literal | None:
        """An English one, if there is one."""
        labels = [each for name in LABELS for each in self.values(term, name) if isinstance(each, Literal)]
        return min(labels, key=lambda each: not (each.language or "en").startswith("en"), default=None)
