"""Reads many documents' graphs quickly.

Oxigraph looks up each long string on its own, and that is most of the cost. So predicates come back as numbers, each
subject comes once, and what prediction has no use for stays behind.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import cast

from pyoxigraph import QuerySolutions

from sequela.graph.snapshots import Snapshot
from sequela.ontology.vocabulary import FIELD, RDF, RDFS, ROLE, SQ
from sequela.queries.prediction.frames import DocumentView, Nodes

STORY_FIELDS = ("story", "slug")

_WANTED = (
    *(RDF.type, RDFS.label, FIELD.url, *(FIELD[name] for name in STORY_FIELDS)),
    *(SQ[name] for name in ("action", "noun", "wouldBe", "actor", "object", "instrument", "location", "time", "place")),
    *(SQ[name] for name in ("concept", "denotes", "involves", "nationality", "kind", "number", "attribute")),
    *(SQ[name] for name in ("linkKind", "cause", "effect", "signal", "confidence", "linkStatus")),
    *(SQ[name] for name in ("sentence", "mainEvent", "date")),
)
_DOCUMENTS_PER_QUERY = 200
_SEPARATOR = "\x1f"  # Cleaning leaves no control character in a document.

_QUERY = """
SELECT ?number ?s (GROUP_CONCAT(CONCAT(?code, STR(?o)); SEPARATOR="\\u001F") AS ?facts) {{
  {{
    {{ SELECT ?number ?s ?p ?o {{ VALUES (?g ?number) {{ {graphs} }} GRAPH ?g {{ ?s ?p ?o }} }} }}
    VALUES (?p ?code) {{ {codes} }}
  }} UNION {{
    VALUES (?s ?number ?code) {{ {texts} }} ?s sq:text ?o
  }}
}} GROUP BY ?number ?s
"""


def document_views(snapshot: Snapshot, threads: int = 1) -> Iterator[DocumentView]:
    """All the news, in order of IRI. They lack time frames, sentences' text and most fields."""
    news = "SELECT ?d { ?d sq:fingerprint ?any MINUS { GRAPH ?d { ?d crm:P129_is_about ?site } } }"
    documents = sorted(row[0] for row in _select(snapshot, news))
    roles = _select(snapshot, "SELECT ?r { ?r rdfs:subPropertyOf+ sq:participant }")
    predicates = [SQ.text, *_WANTED, *sorted({role for (role,) in roles if role in ROLE})]
    waiting: deque[Future[list[DocumentView]]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for first in range(0, len(documents), _DOCUMENTS_PER_QUERY):
            waiting.append(pool.submit(_read, snapshot, documents[first : first + _DOCUMENTS_PER_QUERY], predicates))
            if len(waiting) > threads:
                yield from waiting.popleft().result()
        for batch in waiting:
            yield from batch.result()


def _read(snapshot: Snapshot, documents: Sequence[str], predicates: Sequence[str]) -> list[DocumentView]:
    query = _QUERY.format(
        graphs=" ".join(f"(<{iri}> {number})" for number, iri in enumerate(documents)),
        codes=" ".join(f'(<{iri}> "{code:03}")' for code, iri in enumerate(predicates) if code),
        texts=" ".join(f'(<{iri}> {number} "000")' for number, iri in enumerate(documents)),
    )
    graphs: list[Nodes] = [{} for _ in documents]
    for number, subject, joined in _select(snapshot, query):
        facts = graphs[int(number)][subject] = {}
        for fact in joined.split(_SEPARATOR):
            facts.setdefault(predicates[int(fact[:3])], []).append(fact[3:])
    return [DocumentView(iri, nodes, snapshot.names) for iri, nodes in zip(documents, graphs, strict=True)]


def _select(snapshot: Snapshot, query: str) -> list[list[str]]:
    rows = snapshot.store.query(query, prefixes=snapshot.names.prefixes, use_default_graph_as_union=True)
    return [[term.value for term in row] for row in cast(QuerySolutions, rows)]
