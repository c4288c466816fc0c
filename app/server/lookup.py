"""Looks up an IRI, given whole or as a path under the base, and answers with a page or with RDF."""

from collections.abc import Sequence
from urllib.parse import quote, unquote

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from sequela import explorer
from sequela.ontology.vocabulary import SQ
from sequela.server.answers import answer_iri, find_iri
from sequela.server.context import context_of
from sequela.server.errors import Refusal
from sequela.server.formats import wants_page
from sequela.server.messages import Fields, address_of, only, read_fields, respond, wish_of
from sequela.server.view import View

_TERMS_PATH = "/ontology/"
_TERMS = SQ.iri.removesuffix("core#")


async def by_parameter(request: Request) -> Response:
    fields = read_fields(request.scope["query_string"])
    iri = only(fields, "iri")
    if not iri:
        raise Refusal(400, "give the IRI to look up, as in /resource?iri=sq:Event")
    return await _look_up(request, fields, [iri.strip()])


async def by_path(request: Request) -> Response:
    sent = request.scope["raw_path"].decode("ascii", "replace")
    # Clients and proxies differ in what they escape. Ours escape all but the unreserved; imported IRIs may not.
    escaped = "/".join(quote(unquote(segment), safe="") for segment in sent.split("/"))
    paths = list(dict.fromkeys([sent, escaped, unquote(sent)]))
    candidates = paths + [address_of(request) + path for path in paths]
    if sent.startswith(_TERMS_PATH):
        candidates += [_TERMS + path.removeprefix(_TERMS_PATH) for path in paths]
    return await _look_up(request, read_fields(request.scope["query_string"]), candidates)


async def _look_up(request: Request, fields: Fields, candidates: Sequence[str]) -> Response:
    context, wish = context_of(request), wish_of(request, fields)
    if wants_page(wish):
        return HTMLResponse(await context.pages.call(_page, candidates, context.root), headers={"vary": "Accept"})
    return respond(await context.pages.call(answer_iri, candidates, wish), wish)


def _page(view: View, candidates: Sequence[str], root: str) -> str:
    iri = find_iri(view, candidates)
    page = explorer.page_for(view, iri, root)
    if page is None:
        raise Refusal(404, f"there is no page for <{iri}>; add format=ttl to see its triples")
    return page


routes = [Route("/resource", by_parameter)]
last_route = Route("/{path:path}", by_path)
