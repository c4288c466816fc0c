"""Reads the ontology's Turtle files, ours and curators'."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, parse

from sequela.ontology.errors import SequelaError
from sequela.ontology.vocabulary import SQ

FOLDER = Path(__file__).parent
CORE = FOLDER / "core.ttl"
SHAPES = tuple(sorted(FOLDER.glob("shapes*.ttl")))
"""SHACL for what a store holds. They are not loaded into it."""


def ontology_files(additions: Sequence[Path] = ()) -> list[Path]:
    return [*sorted(set(FOLDER.glob("*.ttl")).difference(SHAPES)), *additions]


def digest(files: Sequence[Path]) -> str:
    """Changes when any of the files does."""
    parts = b"".join(hashlib.blake2b(file.read_bytes()).digest() for file in files)
    return hashlib.blake2b(parts, digest_size=8).hexdigest()


def read_quads(files: Sequence[Path], graph: NamedNode | None = None) -> Iterator[Quad]:
    """The files' triples in one graph. Blank nodes, which OWL needs, are named by position so that runs agree."""
    for number, file in enumerate(files):
        blanks: dict[BlankNode, BlankNode] = {}
        try:
            for subject, predicate, value in (quad.triple for quad in parse(path=file, format=RdfFormat.TURTLE)):
                if isinstance(subject, BlankNode):
                    subject = blanks.setdefault(subject, BlankNode(f"f{number}n{len(blanks)}"))
                if isinstance(value, BlankNode):
                    value = blanks.setdefault(value, BlankNode(f"f{number}n{len(blanks)}"))
                yield Quad(subject, predicate, value, graph)
        except SyntaxError as error:
            raise SequelaError(f"{file}:{error.lineno}: {error.msg}; mend the Turtle or move the file away") from None


def hidden_actions(additions: Sequence[Path] = ()) -> frozenset[str]:
    """The verbs of saying and being that listings for people leave out."""
    return frozenset(
        quad.object.value
        for quad in read_quads([CORE, *additions])
        if quad.predicate.value == SQ.hides and isinstance(quad.object, Literal)
    )
