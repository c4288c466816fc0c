"""The ontology's reference pages: one HTML file that needs nothing else, so a browser's Find covers all of it."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from jinja2 import Environment, StrictUndefined
from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from sequela.ontology.owl.index import KINDS, OWN, PROPERTY_KINDS, RESERVED, TripleIndex, Value, short
from sequela.ontology.owl.merging import ONTOLOGY_IRI
from sequela.ontology.vocabulary import LEX, OWL, RDF, RDFS, SKOS, SQ

_FOLDER = Path(__file__).with_name("pages")
_SECTIONS = {
    "Event types": "What kind of news an event is, and the words that signal it.",
    "Verb classes": "Verbs that behave alike, from VerbNet and our extension for news, with their roles and frames.",
    "Roles": "What a participant is to an event.",
    "Classes": "Documents, reports, entities, and the results of the analyses.",
    "Properties": "What is said of those, and of verb classes, event types and rules.",
    "Causal rules": "Words that link a cause and an effect.",
    "Thesauri": "Site types, objects, periods and other concepts that words are linked to.",
    "Nouns": "Nouns whose verb is stated, not taken from WordNet.",
    "Individuals": "Fixed values, and curators' people, bodies and places.",
    "Other vocabularies": "Terms that others define and this ontology uses.",
}
_UPWARDS = (RDFS.subClassOf, RDFS.subPropertyOf, SKOS.broader)
_SHOWN_IN_PLACE = {LEX.Frame, LEX.RoleUse, LEX.Statement, LEX.Predicate, LEX.Restriction}
_HEADINGS = {
    **dict.fromkeys(_UPWARDS, "under"),
    RDF.type: "is a",
    LEX.member: "verbs",
    LEX.minorMember: "in a rare sense",
    LEX.roleUse: "roles",
    LEX.frame: "frames",
    SKOS.altLabel: "also called",
}
_INVERSES = {
    **dict.fromkeys(_UPWARDS, "above"),
    LEX.verbClass: "event types",
    RDFS.domain: "has the properties",
    OWL.disjointWith: "disjoint with",
}
_DEEPEST = 4


class Cell(NamedTuple):
    text: str
    anchor: str | None = None
    note: str = ""


class Entry(NamedTuple):
    anchor: str
    label: str
    name: str
    iri: str
    definitions: list[str]
    rows: dict[str, list[Cell]]


def reference_page(triples: Sequence[Triple]) -> bytes:
    reference = _Reference(TripleIndex(triples))
    style, script = ((_FOLDER / name).read_text("utf-8") for name in ("reference.css", "reference.js"))
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    page = environment.from_string((_FOLDER / "reference.html").read_text("utf-8")).render(
        sections=[(title, about, entries) for title, about in _SECTIONS.items() if (entries := reference.of(title))],
        about=reference.texts(NamedNode(ONTOLOGY_IRI), RDFS.comment),
        version=reference.texts(NamedNode(ONTOLOGY_IRI), OWL.versionInfo),
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}",
    )
    return page.encode() + b"\n"


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


class _Reference:
    def __init__(self, index: TripleIndex) -> None:
        self._index = index
        regional = {node for _, node in index.pairs(SQ.regionalYears)}
        terms = (term for term in index.about if isinstance(term, NamedNode) and term not in regional)
        self._sections: dict[Value, str] = {term: title for term in terms if (title := self._section(term))}
        self._inverses: dict[Value, dict[str, list[Value]]] = defaultdict(lambda: defaultdict(list))
        for predicate, heading in _INVERSES.items():
            for subject, value in index.pairs(predicate):
                self._inverses[value][heading].append(subject)
        for members in (index.members(head) for _, head in index.pairs(OWL.members, OWL.disjointUnionOf)):
            for member in members:
                self._inverses[member]["disjoint with"] += [other for other in members if other != member]

    def of(self, title: str) -> list[Entry]:
        """Each term comes after its parent."""
        terms = [term for term, section in self._sections.items() if section == title and isinstance(term, NamedNode)]
        return [self._entry(term) for term in sorted(terms, key=self._lineage)]

    def texts(self, term: Value, predicate: str) -> list[str]:
        return [value.value for value in self._index.values(term, predicate)]

    def _section(self, term: NamedNode) -> str | None:
        iri, types = term.value, self._index.types(term)
        if iri == ONTOLOGY_IRI or types & _SHOWN_IN_PLACE:
            return None
        is_foreign = not iri.startswith(OWN) and set(self._index.about[term]) <= {RDF.type, RDFS.label}
        tests = {
            "Other vocabularies": is_foreign and types <= set(KINDS),
            "Verb classes": iri.startswith(f"{OWN}verbnet/"),
            "Event types": iri.startswith(f"{OWN}type/"),
            "Roles": iri.startswith(f"{OWN}role/"),
            "Classes": OWL.Class in types,
            "Properties": not types.isdisjoint(PROPERTY_KINDS),
            "Causal rules": LEX.CausalRule in types,
            "Thesauri": not types.isdisjoint((SKOS.Concept, SKOS.ConceptScheme)),
            "Nouns": LEX.Noun in types,
        }
        return next((title for title, fits in tests.items() if fits), "Individuals")

    def _lineage(self, term: NamedNode) -> list[tuple[str, str]]:
        line = [term]
        for each in line:
            parents = (parent for name in (*_UPWARDS, SKOS.inScheme) for parent in self._index.named(each, name))
            line += [p for p in parents if self._sections.get(p) == self._sections[term] and p not in line][:1]
        return [(self._label(each).casefold(), each.value) for each in reversed(line)]

    def _entry(self, term: NamedNode) -> Entry:
        label, rows = self._label(term), defaultdict[str, list[Value]](list)
        for predicate, values in self._index.about[term].items():
            if predicate in (RDFS.label, SKOS.prefLabel):
                rows[_HEADINGS[SKOS.altLabel]] += [value for value in values if value.value != label]
            elif predicate != SKOS.definition:
                heading = _HEADINGS.get(predicate) or self._label(NamedNode(predicate))
                rows[heading] += [value for value in values if value.value not in (OWL.Class, OWL.NamedIndividual)]
        for heading, values in self._inverses.get(term, {}).items():
            rows[heading] += values
        rows[_HEADINGS[LEX.roleUse]].sort(key=lambda use: self.texts(use, LEX.position))
        order = sorted(rows, key=lambda heading: (heading not in ("under", "verbs"), heading == "frames"))
        cells = {heading: list(map(self._cell, dict.fromkeys(rows[heading]))) for heading in order if rows[heading]}
        return Entry(_anchor(term), label, short(term.value), term.value, self.texts(term, SKOS.definition), cells)

    def _cell(self, value: Value) -> Cell:
        types, values = self._index.types(value), self._index.values
        if LEX.RoleUse in types and (roles := self._index.named(value, LEX.role)):
            restrictions = ", ".join(map(self._label, values(value, LEX.restriction)))
            return Cell(self._label(roles[0]), self._link(roles[0]), restrictions and f"({restrictions})")
        if LEX.Frame in types:
            meaning = "; ".join(map(self._label, values(value, LEX.semantics)))
            return Cell(" ".join(self.texts(value, LEX.syntax)) or self._label(value), note=meaning)
        if isinstance(value, Literal):
            return Cell(value.value)
        link = self._link(value)
        return Cell(self._label(value), link) if link or types & _SHOWN_IN_PLACE else Cell(self._spelt_out(value, 0))

    def _link(self, term: Value) -> str | None:
        return _anchor(term) if term in self._sections else None

    def _label(self, term: Value) -> str:
        label = self._index.label(term)
        return label.value if label else _words(term.value) if term.value.startswith(RESERVED) else short(term.value)

    def _spelt_out(self, value: Value, depth: int) -> str:
        """A node that has no entry, such as a restriction or a period's years in one country, in a line of words."""
        if isinstance(value, Literal):
            return value.value
        if value in self._sections or value not in self._index.about or depth == _DEEPEST:
            return "…" if isinstance(value, BlankNode) else self._label(value)
        if members := self._index.members(value):
            return f"({', '.join(self._spelt_out(each, depth + 1) for each in members)})"
        return f"[{'; '.join(self._statements(value, depth))}]"

    def _statements(self, node: Value, depth: int) -> Iterator[str]:
        for predicate, values in self._index.about[node].items():  # type: ignore[index]
            for value in values if predicate not in (RDF.type, RDFS.label) else ():
                yield f"{self._label(NamedNode(predicate))} {self._spelt_out(value, depth + 1)}"


def _anchor(term: Value) -> str:
    return quote(short(term.value).strip("<>"), safe=":/")


def _words(iri: str) -> str:
    """owl:someValuesFrom gives "some values from"."""
    name = iri.rpartition("#")[2]
    return "".join(f" {letter.lower()}" if letter.isupper() else letter for letter in name).strip()
