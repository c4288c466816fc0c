"""Puts the ASGI application together."""

from collections.abc import Mapping

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp

from sequela import explorer
from sequela.graph.removal import NotFoundError
from sequela.ontology.errors import SequelaError
from sequela.server import api, endpoint, lookup
from sequela.server.context import Context, context_of
from sequela.server.errors import Refusal
from sequela.server.formats import wants_page
from sequela.server.gate import Gate
from sequela.server.guard import READ_ONLY
from sequela.server.messages import wish_of
from sequela.server.settings import Settings


def make_application(settings: Settings) -> ASGIApp:
    """Its lifespan starts and ends the workers."""
    context = Context(settings, explorer.prepare)
    routed = Starlette(
        routes=[*endpoint.routes, *lookup.routes, *api.routes, *explorer.routes],
        exception_handlers={SequelaError: _on_error, HTTPException: _on_http_error},
        lifespan=lambda _: context.running(),
    )
    # As a route, look-up would hide that a path exists for another method.
    routed.router.default = lookup.last_route.handle
    routed.router.redirect_slashes = False
    if not settings.origins:
        return Gate(routed, context)
    shared = CORSMiddleware(
        routed,
        allow_origins=settings.origins,
        allow_methods=["GET", "HEAD", "POST"],
        allow_headers=["*"],
        allow_private_network=True,
        expose_headers=["Sequela-Version"],
    )
    return Gate(shared, context)


async def _on_error(request: Request, error: Exception) -> Response:
    status = error.status if isinstance(error, Refusal) else 404 if isinstance(error, NotFoundError) else 400
    return _refuse(request, status, str(error), {"retry-after": "1"} if status == 503 else {})


async def _on_http_error(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    headers, message = error.headers or {}, error.detail
    if error.status_code == 405:
        writes = request.method in ("POST", "PUT", "PATCH", "DELETE") and not _is_api(request)
        reason = f", and {READ_ONLY}" if writes else ""
        message = f"this address takes only {headers.get('Allow')}{reason}"
    return _refuse(request, error.status_code, message, headers)


def _refuse(request: Request, status: int, message: str, headers: Mapping[str, str]) -> Response:
    if _is_api(request):
        return JSONResponse({"error": message}, status, headers)
    if wants_page(wish_of(request, {})):
        return HTMLResponse(explorer.error_page(status, message, context_of(request).root), status, headers)
    return PlainTextResponse(f"{message}\n", status, headers)


def _is_api(request: Request) -> bool:
    return bool(request.scope["path"].startswith("/api/"))
