"""What VoID says of a body of data, whether it is served or deposited."""

from collections.abc import Iterator, Mapping

from pyoxigraph import Literal, NamedNode, Triple

from sequela.graph.names import Names
from sequela.ontology.vocabulary import FOAF, RDF, VOID

TITLE = Literal("Sequela event graph", language="en")


def about(subject: str, predicate: str, *values: str | Literal) -> Iterator[Triple]:
    """A plain string is an IRI."""
    for value in values:
        yield Triple(NamedNode(subject), NamedNode(predicate), NamedNode(value) if isinstance(value, str) else value)


def fragment(document: str, name: str) -> str:
    """An IRI has one # at most, and a store's base may end in it."""
    return f"{document}{'/' if '#' in document else '#'}{name}"


def void_triples(document: str, dataset: str, names: Names, size: int, classes: Mapping[str, int]) -> Iterator[Triple]:
    """`document` is the description's own IRI, and `classes` gives the number of members of each."""
    namespaces = [each for each in names.prefixes.values() if any(iri.startswith(each) for iri in classes)]
    yield from about(document, RDF.type, VOID.DatasetDescription)
    yield from about(document, FOAF.primaryTopic, dataset)
    yield from about(dataset, RDF.type, VOID.Dataset)
    yield from about(dataset, VOID.uriSpace, Literal(names.base))
    yield from about(dataset, VOID.vocabulary, *(each.removesuffix("#") for each in namespaces))
    yield from about(dataset, VOID.triples, Literal(size))
    yield from about(dataset, VOID.classes, Literal(len(classes)))
    yield from about(dataset, VOID.classPartition, *(fragment(document, f"class-{n}") for n in range(len(classes))))
    for number, (iri, members) in enumerate(sorted(classes.items())):
        yield from about(fragment(document, f"class-{number}"), VOID["class"], iri)
        yield from about(fragment(document, f"class-{number}"), VOID.entities, Literal(members))
