"""Reads Turtle files into plain tables, for lookups that cannot wait for a store or for rdflib."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import pyoxigraph

from sequela.ontology.files import OntologyError as OntologyError
from sequela.ontology.files import is_shipped, read_layers
from sequela.ontology.layers import Overrides


class Facts:
    """The triples of some files, by predicate and then subject, with IRIs and literals alike as strings."""

    def __init__(self, paths: Iterable[Path], *, also_hashed: Path) -> None:
        overrides = Overrides()
        layers = read_layers(list(paths), overrides)
        self.files = [(path, _tables(quads)) for path, quads in layers.items()]
        self.retracted = overrides.retracted
        """The statements that curators have taken back."""
        digest = hashlib.sha256(also_hashed.read_bytes())
        for path in layers:
            digest.update(hashlib.sha256(path.read_bytes().removeprefix(b"\xef\xbb\xbf")).digest())
        self.digest = digest.hexdigest()

    def curated(self, predicate: str) -> Iterator[tuple[str, str]]:
        """The subject and object of each use in curators' files, the last file's first."""
        tables = (tables.get(predicate, {}) for path, tables in reversed(self.files) if not is_shipped(path))
        return ((subject, value) for table in tables for subject, values in table.items() for value in values)

    def triples(self, predicate: str) -> Iterator[tuple[Path, str, str]]:
        """Each use of a predicate as file, subject and object: the last file's first, since it is the most local."""
        for path, tables in reversed(self.files):
            for subject, values in tables.get(predicate, {}).items():
                for value in values:
                    yield path, subject, value

    def table(self, predicate: str) -> dict[str, list[str]]:
        """Each subject's objects, in the same order."""
        objects: dict[str, list[str]] = {}
        for _, subject, value in self.triples(predicate):
            objects.setdefault(subject, []).append(value)
        return objects


def whole_number(value: str, path: Path, subject: str) -> int:
    try:
        return int(value)
    except ValueError:
        raise OntologyError(f"{path}: <{subject}> has {value!r} where a whole number is needed") from None


def _tables(quads: Iterable[pyoxigraph.Quad]) -> Mapping[str, Mapping[str, Sequence[str]]]:
    tables: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for quad in quads:
        subject, value = quad.subject, quad.object
        # Blank nodes belong to OWL's class expressions, which say nothing about words.
        if isinstance(subject, pyoxigraph.NamedNode) and isinstance(value, pyoxigraph.NamedNode | pyoxigraph.Literal):
            tables[quad.predicate.value][subject.value].append(value.value)
    return tables
