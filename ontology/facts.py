"""Reads Turtle files into plain tables, for lookups that cannot wait for a store or for rdflib."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import pyoxigraph

from sequela.ontology.errors import SequelaError


class OntologyError(SequelaError):
    """An ontology file cannot be read, or uses a class or a type that nothing defines."""


class Facts:
    """The triples of some files, by predicate and then subject, with IRIs and literals alike as strings."""

    def __init__(self, paths: Iterable[Path], *, also_hashed: Path) -> None:
        self.files: list[tuple[Path, Mapping[str, Mapping[str, Sequence[str]]]]] = []
        digest = hashlib.sha256(also_hashed.read_bytes())
        for path in paths:
            try:
                content = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
                self.files.append((path, _tables(content)))
            except OSError as error:
                raise OntologyError(f"{path}: cannot be read: {error.strerror}") from error
            except SyntaxError as error:
                raise OntologyError(f"{path}: not valid Turtle: {error.msg}") from error
            digest.update(hashlib.sha256(content).digest())
        self.digest = digest.hexdigest()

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


def _tables(content: bytes) -> Mapping[str, Mapping[str, Sequence[str]]]:
    tables: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for quad in pyoxigraph.parse(content, pyoxigraph.RdfFormat.TURTLE):
        subject, value = quad.subject, quad.object
        # Blank nodes belong to OWL's class expressions, which say nothing about words.
        if isinstance(subject, pyoxigraph.NamedNode) and isinstance(value, pyoxigraph.NamedNode | pyoxigraph.Literal):
            tables[quad.predicate.value][subject.value].append(value.value)
    return tables
