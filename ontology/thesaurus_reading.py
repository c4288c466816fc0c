"""Reads concepts and named points from RDF, in the several ways that publishers write them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, parse

from sequela.ontology.facts import OntologyError
from sequela.ontology.vocabulary import DCTERMS, GEO, GN, OWL, RDF, RDFS, SKOS, SQ, TIME, WGS84, Namespace

_SKOSXL = Namespace("http://www.w3.org/2008/05/skos-xl#")
_SCHEMAS = (Namespace("http://schema.org/"), Namespace("https://schema.org/"))
_ISO_THES = Namespace("http://purl.org/iso25964/skos-thes#")
_GETTY = Namespace("http://vocab.getty.edu/ontology#")

_NAMES = (RDFS.label, GN.name, DCTERMS.title, "http://purl.org/dc/elements/1.1/title", *(s.name for s in _SCHEMAS))
_OTHER_NAMES = (GN.alternateName, GN.officialName, *(schema.alternateName for schema in _SCHEMAS))
_BROADER = (SKOS.broader, _ISO_THES.broaderGeneric, _GETTY.broaderGeneric, _GETTY.broaderPreferred)
_NARROWER = (SKOS.narrower, _ISO_THES.narrowerGeneric)
_SHAPES = (GEO.hasCentroid, GEO.hasDefaultGeometry, GEO.hasGeometry, WGS84.location, *(s.geo for s in _SCHEMAS))
_LATITUDES = (WGS84.lat, *(schema.latitude for schema in _SCHEMAS))
_LONGITUDES = (WGS84.long, *(schema.longitude for schema in _SCHEMAS))
_SIGNS_OF_CONCEPTS = (SKOS.inScheme, SKOS.topConceptOf)

_NUMBER = r"([-+]?[0-9]+(?:\.[0-9]*)?(?:e[-+]?[0-9]+)?)"
_POINT = re.compile(rf"\s*(?:<([^>]*)>\s*)?POINT\s*(?:Z\s*)?\(\s*{_NUMBER}\s+{_NUMBER}[^()]*\)\s*", re.IGNORECASE)
_YEAR = re.compile(r"([-+]?[0-9]{1,6})(?:-[0-9]{2}.*)?")

Years = tuple[int, int]
"""The first and the last, with 1 BC as year 0."""


class Concept(NamedTuple):
    iri: str
    scheme: str | None
    preferred: tuple[str, ...]
    """Its labels in English or in no language. Those in other languages count only where there are none such."""
    others: tuple[str, ...]
    broader: tuple[str, ...]
    years: tuple[tuple[str | None, Years], ...]
    """Each with the IRI of the country that they hold for, or None for those that hold elsewhere."""


class NamedPoint(NamedTuple):
    iri: str
    names: tuple[str, ...]
    """In every language, the preferred one first."""
    lat: float | None
    lon: float | None
    parent: str | None


class Statements:
    """One file's triples, by predicate and subject. `source` names it in errors."""

    def __init__(self, quads: Iterable[Quad], source: str) -> None:
        self.source = source
        self._tables: dict[str, dict[str, list[NamedNode | Literal]]] = defaultdict(dict)
        for quad in quads:
            self._tables[quad.predicate.value].setdefault(quad.subject.value, []).append(quad.object)  # type: ignore[arg-type,union-attr]
        self._below = self._inverse(_NARROWER)
        self._tops = self._inverse((SKOS.hasTopConcept,))

    @classmethod
    def read(cls, path: Path) -> "Statements":
        """Of a file of Turtle, or of N-Triples, which is part of Turtle."""
        try:
            return cls(parse(path.read_bytes().removeprefix(b"\xef\xbb\xbf"), RdfFormat.TURTLE), str(path))
        except OSError as error:
            raise OntologyError(f"{path}: cannot be read: {error.strerror}") from None
        except SyntaxError as error:
            raise OntologyError(f"{path}: not valid Turtle: {error.msg}") from None

    def terms(self, subject: str, *predicates: str) -> list[NamedNode | Literal]:
        return [term for predicate in predicates for term in self._tables[predicate].get(subject, ())]

    def values(self, subject: str, *predicates: str) -> list[str]:
        return [term.value for term in self.terms(subject, *predicates)]

    def subjects(self, *predicates: str) -> set[str]:
        return {subject for predicate in predicates for subject in self._tables[predicate]}

    def instances(self, kind: str) -> set[str]:
        wanted = NamedNode(kind)
        return {subject for subject, kinds in self._tables[RDF.type].items() if wanted in kinds}

    def title(self, iri: str) -> str:
        return next(iter(_english(self.labels(iri)[0])), "")

    def labels(self, iri: str) -> tuple[list[Literal], list[Literal]]:
        """The preferred ones, and the alternative ones."""
        preferred = self._labels(iri, "prefLabel") or _literals(self.terms(iri, *_NAMES))
        return preferred, self._labels(iri, "altLabel") + _literals(self.terms(iri, *_OTHER_NAMES))

    def broader(self, iri: str) -> list[str]:
        return sorted({*self.values(iri, *_BROADER), *self._below.get(iri, ())} - {iri})

    def schemes(self, iri: str) -> list[str]:
        return sorted({*self.values(iri, *_SIGNS_OF_CONCEPTS), *self._tops.get(iri, ())})

    def concepts(self) -> Iterator[Concept]:
        """Those that have a label and are not deprecated, in order of IRI."""
        untyped = self.subjects(SKOS.prefLabel, _SKOSXL.prefLabel) - self.subjects(RDF.type)
        for iri in sorted(self.instances(SKOS.Concept) | untyped | self._in_schemes()):
            preferred, others = self.labels(iri)
            if preferred and not self._is_deprecated(iri):
                others += self._labels(iri, "hiddenLabel")
                has_english = any(map(_is_english, preferred))
                known_as = [label.value for label in others if _is_english(label) or not has_english]
                scheme = next(iter(self.schemes(iri)), None)
                broader = tuple(self.broader(iri))
                yield Concept(iri, scheme, _english(preferred), tuple(known_as), broader, tuple(self._years(iri)))

    @cached_property
    def points(self) -> list[NamedPoint]:
        """Whatever has a name and a point, is typed as a place, or is in a scheme of places. In order of IRI."""
        return list(self._named_points())

    def _named_points(self) -> Iterator[NamedPoint]:
        schemes = {iri for iri in self.subjects(SQ.classifies) if "PLACE" in self.values(iri, SQ.classifies)}
        listed = {iri for iri in self._in_schemes() if not schemes.isdisjoint(self.schemes(iri))} if schemes else set()
        listed |= self.instances(SQ.Place) | self.instances(GN.Feature)
        for iri in sorted(listed | self.subjects(*_SHAPES, *_LATITUDES, GEO.asWKT)):
            preferred, others = self.labels(iri)
            point = next(filter(None, map(self._point, (iri, *self.values(iri, *_SHAPES)))), None)
            if preferred and (point or iri in listed) and not self._is_deprecated(iri):
                names = dict.fromkeys([*_english(preferred), *(label.value for label in (*preferred, *others))])
                parent = next(iter(self.values(iri, GN.parentFeature, GEO.sfWithin) or self.broader(iri)), None)
                lat, lon = point or (None, None)
                yield NamedPoint(iri, tuple(names), lat, lon, parent)

    def _in_schemes(self) -> set[str]:
        return self.subjects(*_SIGNS_OF_CONCEPTS) - self.instances(SKOS.Collection)

    def _is_deprecated(self, iri: str) -> bool:
        return not {"true", "1"}.isdisjoint(self.values(iri, OWL.deprecated))

    def _inverse(self, predicates: Sequence[str]) -> dict[str, list[str]]:
        subjects: dict[str, list[str]] = {}
        for subject in self.subjects(*predicates):
            for value in self.values(subject, *predicates):
                subjects.setdefault(value, []).append(subject)
        return subjects

    def _labels(self, iri: str, kind: str) -> list[Literal]:
        forms = (form for node in self.values(iri, _SKOSXL[kind]) for form in self.terms(node, _SKOSXL.literalForm))
        return _literals([*self.terms(iri, SKOS[kind]), *forms])

    def _years(self, iri: str) -> Iterator[tuple[str | None, Years]]:
        for node in (iri, *self.values(iri, SQ.regionalYears)):
            first = self._year(node, TIME.intervalStartedBy, SQ.firstYear, *(s.startDate for s in _SCHEMAS))
            last = self._year(node, TIME.intervalFinishedBy, SQ.lastYear, *(s.endDate for s in _SCHEMAS))
            if first is not None and last is not None:
                if first > last:
                    raise OntologyError(f"{self.source}: <{iri}> ends before it begins; years BC are negative")
                countries: Sequence[str | None] = [None] if node == iri else self.values(node, DCTERMS.spatial)
                yield from ((country, (first, last)) for country in countries)

    def _year(self, iri: str, interval: str, *predicates: str) -> int | None:
        """`interval` leads to the year as PeriodO writes it."""
        ends = (node for end in self.values(iri, interval) for node in self.values(end, TIME.hasDateTimeDescription))
        for value in (*self.values(iri, *predicates), *(year for end in ends for year in self.values(end, TIME.year))):
            if found := _YEAR.fullmatch(value.strip()):
                return int(found[1])
            if value in self.values(iri, SQ.firstYear, SQ.lastYear):
                raise OntologyError(f"{self.source}: <{iri}> has {value!r} where a year is needed; write it like -799")
        return None

    def _point(self, node: str) -> tuple[float, float] | None:
        pairs = list(zip(self.values(node, *_LATITUDES), self.values(node, *_LONGITUDES), strict=False))
        for found in filter(None, map(_POINT.fullmatch, self.values(node, GEO.asWKT))):
            system = found[1] or "CRS84"
            if system.endswith(("CRS84", "/4326")):  # EPSG's own order has the latitude first
                pairs.append((found[3], found[2]) if system.endswith("CRS84") else (found[2], found[3]))
        if not pairs:
            return None
        try:
            lat, lon = map(float, pairs[0])
            if abs(lat) <= 90 and abs(lon) <= 180:
                return lat, lon
        except ValueError:
            pass
        raise OntologyError(f"{self.source}: <{node}> is at {' '.join(pairs[0])!r}; give degrees of WGS 84")


def _literals(terms: Iterable[NamedNode | Literal]) -> list[Literal]:
    return [term for term in terms if isinstance(term, Literal) and term.value.strip()]


def _is_english(label: Literal) -> bool:
    return (label.language or "en").partition("-")[0] == "en"


def _english(labels: Sequence[Literal]) -> tuple[str, ...]:
    chosen = [label for label in labels if _is_english(label)] or labels
    return tuple(sorted({" ".join(label.value.split()) for label in chosen}))
