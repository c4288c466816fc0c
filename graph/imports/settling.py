"""Puts each claimed triple in exactly one graph, just before a version is published.

Readers see only published versions, so these writes need not be one transaction. Each step may be repeated: after a
crash the next writer finds the same change log and the same watch list.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, cast

from pyoxigraph import NamedNode, QuerySolutions, RdfFormat, Store, parse

from sequela.graph.changes import changes_between
from sequela.graph.imports.claims import Claims, claims_file, open_claims
from sequela.graph.names import Names

if TYPE_CHECKING:
    from sequela.graph.writer import Writer

IMPORTS, ENDPOINTS, THESAURI = "import/", "endpoint/", "thesaurus/"
"""What the names of outside graphs begin with, after `graph/`."""

_TRIPLES_AT_ONCE = 100_000
_VALUES_AT_ONCE = 1000
# A bulk load is quicker, but adds a file to every index however little it brings.
_BULK_TRIPLES = 10_000


def reconcile(writer: "Writer") -> None:
    if not claims_file(writer.folder).exists():
        return
    store, prefix = writer.store, writer.names.prefixes["graph"]
    with open_claims(writer.folder) as claims:
        with claims.transaction():
            _drop_unnamed_entities(writer, claims)
        changed = [change.graph for change in changes_between(writer.folder, store, writer.version, writer.version + 1)]
        sizes = {prefix + claimant.graph: claimant.triples for claimant in claims.claimants()}
        own = [graph for graph in changed if not is_outside(writer.names, graph)]
        # A new repeat is in a changed graph and in an outside one, so it is enough to read the smaller side.
        side = own if _holds_fewer(store, own, sum(sizes.values())) else list(sizes)
        with claims.transaction():
            claims.watch(_repeated(store, claims, side))
        for batch in claims.watched(_TRIPLES_AT_ONCE):
            settled = _settle(writer, batch)
            with claims.transaction():
                claims.unwatch(settled)
    for graph in changed:
        if is_outside(writer.names, graph) and graph not in sizes:
            store.remove_graph(NamedNode(graph))


def is_named(store: Store, names: Names, entity: str) -> bool:
    """Whether any document points to the entity."""
    pointing = store.quads_for_pattern(None, None, NamedNode(entity), None)
    return any(cast(NamedNode, quad.graph_name).value.startswith(names.prefixes["document"]) for quad in pointing)


def is_outside(names: Names, graph: str) -> bool:
    return graph.startswith(tuple(names.prefixes["graph"] + kind for kind in (IMPORTS, ENDPOINTS, THESAURI)))


def _drop_unnamed_entities(writer: "Writer", claims: Claims) -> None:
    for graph, _, _ in claims.claimants():
        if gone := [entity for entity in claims.entities(graph) if not is_named(writer.store, writer.names, entity)]:
            writer.note([writer.names.prefixes["graph"] + graph])
            claims.drop_entities(graph, gone)


def _values(variable: str, terms: Sequence[str]) -> Iterator[str]:
    """Patterns that together match the quads with these terms. Oxigraph's LATERAL fixes the order of the join."""
    for start in range(0, len(terms), _VALUES_AT_ONCE):
        values = " ".join(terms[start : start + _VALUES_AT_ONCE])
        yield f"VALUES ?{variable} {{ {values} }} LATERAL {{ GRAPH ?g {{ ?s ?p ?o }} }}"


def _in_graphs(graphs: Sequence[str]) -> Iterator[str]:
    return _values("g", [f"<{graph}>" for graph in graphs])


def _holds_fewer(store: Store, graphs: Sequence[str], limit: int) -> bool:
    for pattern in _in_graphs(graphs):
        rows = store.query(f"SELECT (COUNT(*) AS ?n) {{ SELECT ?s {{ {pattern} }} LIMIT {limit} }}")
        limit -= int(next(cast(QuerySolutions, rows))["n"].value)
        if limit <= 0:
            return False
    return True


def _repeated(store: Store, claims: Claims, graphs: Sequence[str]) -> Iterator[str]:
    """The triples that two graphs hold, of those subjects in these graphs that any claim is about."""
    subjects = [
        subject
        for pattern in _in_graphs(graphs)
        for row in cast(QuerySolutions, store.query(f"SELECT DISTINCT ?s {{ {pattern} }}"))
        if claims.has_subject(subject := str(row[0]))
    ]
    for pattern in _values("s", subjects):
        query = f"SELECT ?s ?p ?o {{ {pattern} LATERAL {{ GRAPH ?other {{ ?s ?p ?o }} }} FILTER (?other != ?g) }}"
        yield from (" ".join(map(str, row)) for row in cast(QuerySolutions, store.query(query)))


def _settle(writer: "Writer", first_claims: Mapping[str, str | None]) -> list[str]:
    """Moves each triple to where it belongs. Returns those that are not withheld, and so need no more watching."""
    store, names = writer.store, writer.names
    inserted: dict[str, list[str]] = defaultdict(list)
    deleted: dict[str, list[str]] = defaultdict(list)
    settled = []
    for triple, holders in _holders(store, list(first_claims)):
        claimant = first_claims[triple]
        outside = {graph for graph in holders if is_outside(names, graph)}
        home = names.prefixes["graph"] + claimant if claimant and outside == holders else None
        if home or not claimant:
            settled.append(triple)
        if home and home not in holders:
            inserted[home].append(triple)
        for graph in outside - {home}:
            deleted[graph].append(triple)
    if inserted or deleted:
        writer.note(sorted({*inserted, *deleted}))
        for graph, triples in deleted.items():
            store.update(f"DELETE DATA {{ GRAPH <{graph}> {{ {_text(triples)} }} }}")
        for graph, triples in inserted.items():
            load = store.bulk_load if len(triples) >= _BULK_TRIPLES else store.load
            load(_text(triples), RdfFormat.N_TRIPLES, to_graph=NamedNode(graph))
    store.flush()  # before the watch list forgets them
    return settled


def _holders(store: Store, triples: Sequence[str]) -> Iterator[tuple[str, set[str]]]:
    """Each triple with the graphs that hold it. Most subjects of a new import are new, which one look-up shows."""
    for subject, group in groupby(triples, key=lambda triple: triple[1 : triple.index(">")]):
        about = list(group)
        if not any(store.quads_for_pattern(NamedNode(subject), None, None, None)):
            yield from ((triple, set()) for triple in about)
            continue
        for triple, quad in zip(about, parse(_text(about), RdfFormat.N_TRIPLES), strict=True):
            held = store.quads_for_pattern(quad.subject, quad.predicate, quad.object, None)
            yield triple, {cast(NamedNode, other.graph_name).value for other in held}


def _text(triples: Sequence[str]) -> str:
    return " .\n".join(triples) + " .\n"
