"""The one small graph in which a target says whose copy it holds, and how far that has come."""

from collections.abc import Sequence
from typing import NamedTuple

from sequela.graph import terms
from sequela.graph.names import Names
from sequela.graph.remote.client import Client
from sequela.ontology.vocabulary import DCTERMS


class Marker(NamedTuple):
    publication: str
    """Names the ledger in the store's folder."""
    run: str
    """New with every run, so that a copy of the store, or a backup of the target, is told from the real one."""
    version: int
    """The last that arrived whole, or 0."""
    is_whole: bool


def marker_graph(names: Names) -> str:
    return names.of("graph", "publication")


def read_markers(client: Client, names: Names) -> Sequence[Marker]:
    """The least finished first. There are two only if the target was stopped in the middle of an update."""
    graph = terms.iri(marker_graph(names))
    rows = client.select(f"SELECT ?marker {{ GRAPH {graph} {{ {graph} <{DCTERMS.identifier}> ?marker }} }}")
    markers = []
    for (text,) in rows:
        match text.value.split():
            case [publication, run, version, state] if publication.isalnum() and version.isdecimal():
                markers.append(Marker(publication, run, int(version), state == "whole"))
    return sorted(markers, key=lambda marker: (marker.is_whole, marker.version))


def write_marker(client: Client, names: Names, marker: Marker) -> None:
    """One triple, and the new goes in before the old goes out: not every store makes a request all or nothing."""
    graph = terms.iri(marker_graph(names))
    text = terms.string(f"{marker.publication} {marker.run} {marker.version} {'whole' if marker.is_whole else 'part'}")
    old = f"GRAPH {graph} {{ {graph} <{DCTERMS.identifier}> ?old }}"
    client.update(
        f"INSERT DATA {{ GRAPH {graph} {{ {graph} <{DCTERMS.identifier}> {text} }} }} ;\n"
        f"DELETE {{ {old} }} WHERE {{ {old} FILTER (STR(?old) != {text}) }}"
    )
