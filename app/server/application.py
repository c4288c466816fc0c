"""Puts the ASGI application together."""

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from sequela import explorer
from sequela.ontology.errors import SequelaError
from sequela.server.context import Context
from sequela.server.errors import Refusal
from sequela.server.settings import Settings


async def _refuse(request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), error.status if isinstance(error, Refusal) else 400)


def make_application(settings: Settings) -> ASGIApp:
    context = Context(settings, getattr(explorer, "prepare", None))
    routed = Starlette(
        routes=explorer.routes, exception_handlers={SequelaError: _refuse}, lifespan=lambda _: context.running()
    )

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        scope["sequela"] = context
        await routed(scope, receive, send)

    return application
