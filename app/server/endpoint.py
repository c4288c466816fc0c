"""The SPARQL 1.1 Protocol's query operation, the reading half of the Graph Store Protocol, and VoID."""

from collections.abc import Awaitable
from hashlib import sha256

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from sequela.server.answers import answer_graph, answer_query
from sequela.server.context import context_of
from sequela.server.descriptions import VOID_PATH, count_data, describe_data, describe_service
from sequela.server.errors import Refusal
from sequela.server.formats import wants_page
from sequela.server.guard import READ_ONLY, Dataset
from sequela.server.messages import Fields, address_of, media_type_of, only, read_fields, respond, wish_of
from sequela.server.writing import Written

_FORM, _QUERY, _UPDATE = "application/x-www-form-urlencoded", "application/sparql-query", "application/sparql-update"
# What rdflib sends when it means no graph in particular, and what a form sends when the box is left empty.
_NO_GRAPH = ("urn:x-rdflib:default", "")


async def sparql(request: Request) -> Response:
    context = context_of(request)
    fields = await _read_request(request)
    if "update" in fields:
        raise Refusal(403, READ_ONLY)
    query, name, wish = only(fields, "query"), only(fields, "named"), wish_of(request, fields)
    if query is None and name is None and request.method != "POST":
        if wants_page(wish):
            return RedirectResponse(f"{context.root}/query", 303, {"vary": "Accept"})
        return respond(await context.queries.call(describe_service, address_of(request), wish), wish)
    if bool(query) == bool(name):
        raise Refusal(400, "give either SPARQL as query, or the name of a stored query as named")
    values = {field[1:]: only(fields, field) or "" for field in fields if field.startswith("$")}
    text, dataset = (query or name or "").removeprefix("\ufeff"), _dataset(fields)

    def answer() -> Awaitable[Written]:
        return context.queries.call(answer_query, text, not query, values, dataset, wish)

    if query:  # not kept, since it may ask for the time or for chance
        return respond(await answer(), wish)
    # A digest, since the values may be as large as a request.
    key = sha256(repr((name, values, dataset, wish)).encode()).digest()
    afresh = "no-cache" in request.headers.get("cache-control", "")
    return respond(await context.named_answers.get(key, answer, afresh=afresh), wish)


async def graph_store(request: Request) -> Response:
    fields = read_fields(request.scope["query_string"])
    graph, wish = only(fields, "graph"), wish_of(request, fields)
    if (graph is None) != ("default" in fields):
        raise Refusal(400, "give either ?graph=IRI or ?default")
    return respond(await context_of(request).queries.call(answer_graph, graph, wish), wish)


async def void(request: Request) -> Response:
    context = context_of(request)
    wish = wish_of(request, read_fields(request.scope["query_string"]))
    counts = await context.counts.get(None, lambda: context.queries.call(count_data))
    return respond(await context.queries.call(describe_data, address_of(request), counts, wish), wish)


async def _read_request(request: Request) -> Fields:
    in_address: bytes = request.scope["query_string"]
    if request.method != "POST":
        return read_fields(in_address)
    media_type = media_type_of(request)
    if media_type == _FORM:
        return read_fields(in_address, await request.body())
    if media_type == _UPDATE:
        raise Refusal(403, READ_ONLY)
    if media_type != _QUERY:
        raise Refusal(415, f"a POST needs the Content-Type {_QUERY} or {_FORM}")
    fields = read_fields(in_address)
    try:
        fields.setdefault("query", []).append((await request.body()).decode())
    except UnicodeError:
        raise Refusal(400, "the query is not UTF-8; send it as that") from None
    return fields


def _dataset(fields: Fields) -> Dataset | None:
    default, named = (
        tuple(iri for iri in fields.get(name, ()) if iri not in _NO_GRAPH)
        for name in ("default-graph-uri", "named-graph-uri")
    )
    return Dataset(default, named) if default or named else None


routes = [
    Route("/sparql", sparql, methods=["GET", "POST"]),
    Route("/sparql/", sparql, methods=["GET", "POST"]),
    Route("/graph-store", graph_store),
    Route(VOID_PATH, void),
]
