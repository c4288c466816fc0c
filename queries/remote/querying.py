"""Queries at an endpoint. Named ones give the store's own answers, and other SPARQL is the endpoint's to answer."""

import os
from typing import cast

from pyoxigraph import QueryTriples, Store

from sequela.graph.folder import StoreFolder
from sequela.graph.remote.client import Client
from sequela.queries.library import Query, QueryError, find_query, named_queries
from sequela.queries.parameters import Value, bind, names_its_dataset
from sequela.queries.remote.copies import PROBE, RemoteSnapshot
from sequela.queries.remote.syntax import tokens
from sequela.queries.results import Result, run_query

_FORMS = ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE")
_UPDATES = ("INSERT", "DELETE", "LOAD", "CLEAR", "DROP", "CREATE", "COPY", "MOVE", "ADD", "MODIFY")


class Remote:
    """A published copy of a store. A local `store` is not needed, but says which is meant if there are several."""

    def __init__(
        self, endpoint: str, *, store: str | os.PathLike[str] | None = None, timeout: float | None = None
    ) -> None:
        self._client, self._folder = Client(endpoint, timeout), None if store is None else StoreFolder(store)

    def query(self, query: str | os.PathLike[str] | Query, /, **parameters: Value) -> Result:
        """As `Store.query`. The answer is whole, or else this raises."""
        found, snapshot = find_query(query), RemoteSnapshot(self._client, self._folder)
        if found in named_queries().values():
            result = run_query(snapshot, found, parameters)
        else:
            result = self._send(bind(found, parameters, snapshot), snapshot)
        snapshot.end_question()
        return result

    def _send(self, sparql: str, snapshot: RemoteSnapshot) -> Result:
        words = tokens(sparql)
        keywords = [word.upper() for word in words]
        form = next((each for each in keywords if each in _FORMS), None)
        if form is None or not set(keywords).isdisjoint(_UPDATES):  # Virtuoso would run one that came as a query
            raise QueryError(
                "the query is not a SELECT, CONSTRUCT, DESCRIBE or ASK; only `publish` changes an endpoint"
            )
        if not names_its_dataset(sparql) and "GRAPH" not in keywords:
            self._check_union()
        declared = {name for keyword, name in zip(keywords, words[1:], strict=False) if keyword == "PREFIX"}
        used = {word.rpartition("^^")[2].partition(":")[0] + ":" for word in words} - declared
        # On the query's first line, so that the endpoint's messages have the right line numbers.
        prologue = "".join(
            f"PREFIX {name}: <{iri}> " for name, iri in snapshot.names.prefixes.items() if f"{name}:" in used
        )
        if form in ("SELECT", "ASK"):
            return Result(self._client.results(prologue + sparql), snapshot)
        triples = Store()
        triples.extend(self._client.triples(prologue + sparql))
        return Result(cast(QueryTriples, triples.query("CONSTRUCT WHERE { ?s ?p ?o }")), snapshot)

    def _check_union(self) -> None:
        if not self._client.select(f"SELECT (1 AS ?found) {{ {PROBE} }}"):
            raise self._client.error(
                "does not take all its graphs for the default graph; turn that on, or put the query's patterns in GRAPH"
            )
