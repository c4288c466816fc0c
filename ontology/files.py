"""Reads the ontology's Turtle files, ours and curators'."""

import codecs
import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, parse

from sequela.ontology.errors import SequelaError
from sequela.ontology.layers import Overrides
from sequela.ontology.vocabulary import SQ

FOLDER = Path(__file__).parent
CORE = FOLDER / "core.ttl"
SHAPES = tuple(sorted(FOLDER.glob("shapes*.ttl")))
"""SHACL for what a store holds. They are not loaded into it."""
EDITS = "+edits.ttl"
"""Ends the name of a file that holds what was changed in an export. Such files have the last word."""


class OntologyError(SequelaError):
    """An ontology file cannot be read, or uses a class or a type that nothing defines."""


def ontology_files(additions: Sequence[Path] = ()) -> list[Path]:
    return [*sorted(set(FOLDER.glob("*.ttl")).difference(SHAPES)), *additions]


def digest(files: Sequence[Path]) -> str:
    """Changes when any of the files does."""
    parts = b"".join(hashlib.blake2b(file.read_bytes()).digest() for file in files)
    return hashlib.blake2b(parts, digest_size=8).hexdigest()


def sources_of(additions: Sequence[Path]) -> list[str]:
    """What an export is made from: a digest of the shipped files, and then each addition's digest and name."""
    return [digest(ontology_files()), *(f"{digest([file])} {file.name}" for file in additions)]


def is_shipped(file: Path) -> bool:
    return file.parent == FOLDER


def read_layers(files: Sequence[Path], overrides: Overrides | None = None) -> dict[Path, list[Quad]]:
    """Each file's triples that are in force, in the order in which the files override each other."""
    overrides = overrides or Overrides()
    layers = {}
    for file in sorted(files, key=lambda each: each.name.endswith(EDITS))[::-1]:
        try:
            quads = list(parse(file.read_bytes().removeprefix(codecs.BOM_UTF8), RdfFormat.TURTLE))
            layers[file] = overrides.shipped(quads) if is_shipped(file) else overrides.curated(quads)
        except OSError as error:
            raise OntologyError(f"{file}: cannot be read: {error.strerror}") from None
        except SyntaxError as error:
            raise OntologyError(f"{file}: not valid Turtle: {error.msg}; mend it or move the file away") from None
        except SequelaError as error:
            raise OntologyError(f"{file}: {error}") from None
    return dict(reversed(layers.items()))


def read_quads(files: Sequence[Path], graph: NamedNode | None = None) -> Iterator[Quad]:
    """The triples in force, in one graph. Blank nodes, which OWL needs, are named by position so that runs agree."""
    for number, quads in enumerate(read_layers(files).values()):
        blanks: dict[BlankNode, BlankNode] = {}
        for subject, predicate, value in (quad.triple for quad in quads):
            if isinstance(subject, BlankNode):
                subject = blanks.setdefault(subject, BlankNode(f"f{number}n{len(blanks)}"))
            if isinstance(value, BlankNode):
                value = blanks.setdefault(value, BlankNode(f"f{number}n{len(blanks)}"))
            yield Quad(subject, predicate, value, graph)


def hidden_actions(additions: Sequence[Path] = ()) -> frozenset[str]:
    """The verbs of saying and being that listings for people leave out."""
    return frozenset(
        quad.object.value
        for quad in read_quads([CORE, *additions])
        if quad.predicate.value == SQ.hides and isinstance(quad.object, Literal)
    )
