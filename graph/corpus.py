"""Documents in bulk, for analyses that read them all: from a store, or from files with the IRIs they would have."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote

from pyoxigraph import QuerySolution, QuerySolutions

from sequela.extractors.records import Document
from sequela.graph.names import Names
from sequela.graph.snapshots import Snapshot


class Text(NamedTuple):
    iri: str
    """`Names.filed_as` gives its collection and id."""
    date: str | None
    """ISO 8601 at the precision given: a year, a month, a day, or a day and a time."""
    text: str
    """The title, a blank line and the body, or whichever of the two there is."""
    fields: Mapping[str, Any]


def stored_texts(snapshot: Snapshot, *, text: bool = True, titles: bool = False, fields: bool = False) -> list[Text]:
    """Every document, in order of IRI. Strings are slow to read, so what is not asked for is left empty.

    With `titles`, the text is the title alone, and empty for a document that has none.
    """
    wanted = {"date": "sq:date"}
    if text:
        wanted["text"] = "dcterms:title" if titles else "sq:text"
    if fields:
        wanted["fields"] = "sq:fields"
    parts = " ".join(f"OPTIONAL {{ ?document {predicate} ?{name} }}" for name, predicate in wanted.items())
    frames = snapshot.names.of("time", "document") + "/"
    found = [
        Text(
            document.value,
            unquote(date.value.removeprefix(frames)) if date else None,
            words.value if words else "",
            json.loads(others.value) if others else {},
        )
        for document, date, words, others in select(
            snapshot, f"SELECT ?document ?date ?text ?fields {{ ?document a sq:Document {parts} }}"
        )
    ]
    return sorted(found, key=lambda each: each.iri)


def given_texts(documents: Iterable[tuple[Document, str]], names: Names, *, titles: bool = False) -> list[Text]:
    """What `stored_texts` would give after these, each with its fingerprint, were ingested: a repeat is left out."""
    found: dict[str, Text] = {}
    for document, fingerprint in documents:
        if fingerprint not in found:
            words = (document.title or "") if titles else document.text
            iri = names.document(document.collection, document.id)
            found[fingerprint] = Text(iri, document.date, words, document.fields)
    return sorted(found.values(), key=lambda each: each.iri)


def select(snapshot: Snapshot, sparql: str) -> Iterator[QuerySolution]:
    """The bare solutions of a query of our own over the whole store. The prefixes are predeclared."""
    solutions = snapshot.store.query(sparql, use_default_graph_as_union=True, prefixes=snapshot.names.prefixes)
    assert isinstance(solutions, QuerySolutions)
    return solutions
