"""The explorer's paths. Each hands its form to a worker, and gets a whole page back."""

from collections.abc import Awaitable, Callable
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from sequela.explorer import answers
from sequela.explorer.rendering import Reply, Visit
from sequela.ontology.errors import SequelaError
from sequela.server.context import context_of
from sequela.server.errors import Refusal
from sequela.server.view import View

_MOST_FIELDS = 100


def in_worker(store: View, page: str, /, *arguments: object) -> Any:
    """`page` is a module of `pages` and a function in it."""
    module, _, function = page.partition(".")
    return getattr(import_module(f"sequela.explorer.pages.{module}"), function)(store, *arguments)


async def _visit(request: Request) -> Visit:
    written = (await request.body()).decode(errors="replace") if request.method == "POST" else request.url.query
    fields = [(name, value.replace("\r\n", "\n")) for name, value in parse_qsl(written) if value.strip()]
    return Visit(context_of(request).root, tuple(fields[:_MOST_FIELDS]))


def _page(page: str, *, needs_model: str = "") -> Callable[[Request], Awaitable[Response]]:
    """`needs_model` names the field without which the page is only a form."""

    async def respond(request: Request) -> Response:
        context, visit = context_of(request), await _visit(request)
        pool = context.models if needs_model and visit.get(needs_model) else context.pages
        reply: Reply = await pool.call(in_worker, page, visit)
        return HTMLResponse(reply.html, reply.status)

    return respond


async def _editor(request: Request) -> Response:
    """The query runs apart from the page, so that the user's text comes back whatever becomes of it."""
    context, visit = context_of(request), await _visit(request)
    answer: answers.Answer | answers.Fault | None = None
    if question := answers.question_of(visit):
        try:
            answer = await context.queries.call(answers.answer, question)
        except SequelaError as error:
            answer = answers.Fault(str(error), error.status if isinstance(error, Refusal) else 400)
    reply: Reply = await context.pages.call(in_worker, "editor.editor", visit, answer)
    return HTMLResponse(reply.html, reply.status)


async def _suggestions(request: Request) -> Response:
    return JSONResponse(await context_of(request).pages.call(in_worker, "search.suggestions", await _visit(request)))


routes: list[BaseRoute] = [
    Route("/", _page("search.search")),
    Route("/suggestions", _suggestions),
    Route("/entities", _page("entities.directory")),
    Route("/classes", _page("classes.directory")),
    Route("/sites", _page("sites.directory")),
    Route("/extract", _page("extract.extract", needs_model="text"), methods=["GET", "POST"]),
    Route("/predict", _page("predict.predict", needs_model="event")),
    Route("/remembering", _page("remembering.directory")),
    Route("/ideas", _page("ideas.quadrants")),
    Route("/topics", _page("topics.timelines")),
    Route("/topic-documents", _page("topics.documents")),
    Route("/triples", _page("resource.all_triples")),
    Route("/query", _editor, methods=["GET", "POST"]),
    # An editable install is made of links, which Starlette does not follow.
    Mount("/static", StaticFiles(directory=Path(__file__).resolve().parent / "static")),
]
