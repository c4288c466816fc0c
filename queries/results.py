"""Runs a query on a snapshot and gives its answer as Python values."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import IO, Any, Literal

import pyoxigraph
from pyoxigraph import NamedNode, QueryBoolean, QueryResultsFormat, QuerySolutions, QueryTriples, RdfFormat

from sequela.graph.snapshots import Snapshot
from sequela.ontology.vocabulary import XSD
from sequela.queries.library import Query, QueryError, find_query
from sequela.queries.parameters import Value, bind, names_its_dataset

_RDF_FORMATS = {"turtle": RdfFormat.TURTLE, "ntriples": RdfFormat.N_TRIPLES}
_RESULT_FORMATS = {"sparql-json": QueryResultsFormat.JSON, "sparql-xml": QueryResultsFormat.XML}


class Iri(str):
    """An IRI in a result, as opposed to text."""

    __slots__ = ()


class Result:
    """A query's answer, computed as it is read. Read it once, and in the thread that asked.

    It yields a dict for each row, with None where a variable is unbound. CONSTRUCT and DESCRIBE give the columns
    subject, predicate and object, and ASK gives one row with the column answer.
    """

    kind: Literal["rows", "triples", "answer"]
    columns: list[str]

    def __init__(self, answer: QuerySolutions | QueryTriples | QueryBoolean, snapshot: Snapshot) -> None:
        self._answer = answer
        self._snapshot = snapshot  # keeps its files on disk
        self.prefixes: Mapping[str, str] = snapshot.names.prefixes
        if isinstance(answer, QuerySolutions):
            self.kind, self.columns = "rows", [variable.value for variable in answer.variables]
        elif isinstance(answer, QueryTriples):
            self.kind, self.columns = "triples", ["subject", "predicate", "object"]
        else:
            self.kind, self.columns = "answer", ["answer"]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        if isinstance(self._answer, QueryBoolean):
            yield {"answer": bool(self._answer)}
        else:
            with query_errors():
                for row in self._answer:
                    yield dict(zip(self.columns, map(_to_python, row), strict=True))

    def __bool__(self) -> bool:
        if not isinstance(self._answer, QueryBoolean):
            raise TypeError("only the result of ASK is true or false; make a list of this one")
        return bool(self._answer)

    def write(self, stream: IO[bytes], format: str) -> None:
        """Write it in a W3C format: turtle or ntriples for triples, sparql-json or sparql-xml for the rest."""
        with query_errors():
            if isinstance(self._answer, QueryTriples) and format in _RDF_FORMATS:
                pyoxigraph.serialize(self._answer, stream, _RDF_FORMATS[format], prefixes=dict(self.prefixes))
            elif not isinstance(self._answer, QueryTriples) and format in _RESULT_FORMATS:
                self._answer.serialize(stream, _RESULT_FORMATS[format])
            else:
                fitting = " or ".join(_RDF_FORMATS if self.kind == "triples" else _RESULT_FORMATS)
                raise QueryError(f"this query's {self.kind} cannot be written as {format}; use {fitting}")


def run_query(snapshot: Snapshot, query: str | os.PathLike[str] | Query, values: Mapping[str, Value]) -> Result:
    sparql = bind(find_query(query), values, snapshot)
    with query_errors():
        # Oxigraph would let the union of all graphs override a FROM clause.
        union = not names_its_dataset(sparql)
        answer = snapshot.store.query(sparql, prefixes=snapshot.names.prefixes, use_default_graph_as_union=union)
    return Result(answer, snapshot)


@contextmanager
def query_errors() -> Iterator[None]:
    try:
        yield
    except SyntaxError as error:
        # The parser ends its list of what it expected with long ranges of characters.
        cause = " ".join(str(error).partition(", [")[0].split())
        raise QueryError(
            f"the query is not a SELECT, CONSTRUCT, DESCRIBE or ASK in valid SPARQL: {cause:.200}"
        ) from None
    except (RuntimeError, UnicodeError) as error:
        raise QueryError(f"the query failed: {error}") from None


def _to_python(term: object) -> Any:
    if isinstance(term, NamedNode):
        return Iri(term.value)
    if not isinstance(term, pyoxigraph.Literal):
        return None if term is None else str(term)
    datatype, value = term.datatype.value, term.value
    try:
        if datatype == XSD.integer:
            return int(value)
        if datatype in (XSD.decimal, XSD.double, XSD.float):
            return float(value)
    except ValueError:  # the store keeps ill-typed literals
        return value
    return value == "true" if datatype == XSD.boolean else value
