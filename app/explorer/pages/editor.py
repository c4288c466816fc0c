"""The SPARQL editor, with the named queries as examples."""

from collections.abc import Mapping
from typing import NamedTuple

from sequela.explorer.answers import MOST_ROWS, Answer, Fault, query_of
from sequela.explorer.rendering import Reply, Visit
from sequela.queries.library import named_queries
from sequela.queries.results import Iri
from sequela.server.view import View

_FIRST_QUERY = """\
# Who was arrested, and the sentence that says so.
SELECT ?who ?sentence ?event
WHERE {
  ?event a type:Arrest ;
         sq:object/rdfs:label ?who ;
         sq:sentence/sq:text ?sentence .
}
LIMIT 20
"""
_DOWNLOADS = {
    False: {"csv": "CSV", "tsv": "TSV", "json": "JSON", "xml": "XML"},
    True: {"ttl": "Turtle", "nt": "N-Triples", "jsonld": "JSON-LD", "rdf": "RDF/XML"},
}


class Cell(NamedTuple):
    text: str
    iri: str | None = None
    is_number: bool = False


def editor(store: View, visit: Visit, answer: Answer | Fault | None) -> Reply:
    query, prefixes = query_of(visit), store.snapshot.names.prefixes
    fault, table = (answer, None) if isinstance(answer, Fault) else (None, answer)
    if query is None and visit.get("named"):
        fault = Fault(f"there is no named query {visit.get('named')!r}; choose one from the list", 404)
    text = query.sparql if query else _FIRST_QUERY
    downloads = _DOWNLOADS[table.kind == "triples"] if table else {}
    return visit.render(
        "editor",
        fault.status if fault else 200,
        text=text,
        parameters=query.parameters if query else (),
        examples=named_queries().values(),
        prefixes=prefixes,
        fault=fault,
        lines=text.split("\n"),
        answer=table,
        rows=[[cell_of(value, prefixes) for value in row] for row in table.rows] if table else [],
        most_rows=MOST_ROWS,
        downloads={
            key: name for key, name in downloads.items() if table and (table.kind != "answer" or key in ("json", "xml"))
        },
    )


def cell_of(value: object, prefixes: Mapping[str, str]) -> Cell:
    if isinstance(value, Iri):
        return Cell(shortened(value, prefixes), value)
    if isinstance(value, bool):
        return Cell(str(value).lower())
    return Cell("" if value is None else str(value), is_number=isinstance(value, int | float))


def shortened(iri: str, prefixes: Mapping[str, str]) -> str:
    fitting = ((len(start), prefix) for prefix, start in prefixes.items() if iri.startswith(start))
    length, prefix = max(fitting, default=(0, ""))
    return f"{prefix}:{iri[length:]}" if length else iri
