"""Reads the built-in scheme and a store's thesauri, as curators' files have amended them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import NamedNode, Quad

from sequela.extractors.archaeology.terms.choice import Thesauri
from sequela.extractors.archaeology.terms.index import Index, built_in
from sequela.ontology.files import read_layers
from sequela.ontology.thesaurus import BUILT_IN
from sequela.ontology.thesaurus_reading import Statements
from sequela.ontology.vocabulary import RDF, SKOS

_OWNED = frozenset(map(NamedNode, (SKOS.Concept, SKOS.ConceptScheme)))


class Vocabularies(NamedTuple):
    added: list[Statements]
    thesauri: Thesauri


def read_vocabularies(paths: Sequence[Path]) -> Vocabularies:
    """`paths` are a store's additions, in Turtle, and its thesauri, in N-Triples."""
    curated = [path for path in paths if path.suffix == ".ttl"]
    if not curated:
        added = list(map(Statements.read, paths))
        return Vocabularies(added, Thesauri(Index(added), built_in()))
    layers = read_layers([BUILT_IN, *(path for path in paths if path not in curated), *curated])
    _move_amendments(layers, curated)
    added = [Statements(layers[path], str(path)) for path in paths]
    return Vocabularies(added, Thesauri(Index(added), Index([Statements(layers[BUILT_IN], str(BUILT_IN))])))


def _move_amendments(layers: dict[Path, list[Quad]], curated: Sequence[Path]) -> None:
    """What is said of an earlier file's concept, or of a new one in its scheme, is read with that file."""
    owners: dict[object, Path] = {}
    for path, quads in layers.items():
        if path in curated:
            for quad in quads:
                if quad.predicate.value == SKOS.inScheme and quad.object in owners:
                    owners.setdefault(quad.subject, owners[quad.object])
            layers[path] = []
            for quad in quads:
                layers[owners.get(quad.subject, path)].append(quad)
        for quad in layers[path]:
            if quad.predicate.value == RDF.type and quad.object in _OWNED:
                owners.setdefault(quad.subject, path)
