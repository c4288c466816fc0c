"""The JSON API: extraction and prediction, and their OpenAPI document."""

from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic.json_schema import models_json_schema
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from sequela import __version__
from sequela.server import modelling, schemas
from sequela.server.context import context_of
from sequela.server.errors import Refusal
from sequela.server.messages import address_of, media_type_of

_Body = TypeVar("_Body", bound=BaseModel)
_JSON = "application/json"
_SCHEMAS = "#/components/schemas/"
_OPERATIONS: dict[str, tuple[str, type[BaseModel], type[BaseModel]]] = {
    "extract": (
        "The entities, events and causes of a text. Nothing is stored.",
        schemas.ExtractRequest,
        schemas.Extraction,
    ),
    "predict": ("What may follow an event, or may have caused it.", schemas.PredictRequest, schemas.Forecast),
}


async def extract(request: Request) -> Response:
    asked = await _read(request, schemas.ExtractRequest)
    record = asked.model_dump(exclude={"domain"}, exclude_none=True)
    return Response(await context_of(request).models.call(modelling.extract, record, asked.domain), media_type=_JSON)


async def predict(request: Request) -> Response:
    asked = await _read(request, schemas.PredictRequest)
    return Response(await context_of(request).models.call(modelling.predict, **asked.model_dump()), media_type=_JSON)


async def openapi(request: Request) -> Response:
    models: list[type[BaseModel]] = [schemas.Error]
    for _, asked, answer in _OPERATIONS.values():
        models += asked, answer
    _, defined = models_json_schema([(model, "validation") for model in models], ref_template=_SCHEMAS + "{model}")
    paths = {
        f"/api/{name}": {
            "post": {
                "operationId": name,
                "summary": summary,
                "requestBody": {"required": True, "content": _content(asked)},
                "responses": {
                    "200": {"description": "The answer.", "content": _content(answer)},
                    "default": {"description": "The cause, and the way out.", "content": _content(schemas.Error)},
                },
            }
        }
        for name, (summary, asked, answer) in _OPERATIONS.items()
    }
    return JSONResponse(
        {
            "openapi": "3.1.0",
            "info": {"title": "Sequela", "version": __version__},
            "servers": [{"url": address_of(request)}],
            "paths": paths,
            "components": {"schemas": defined["$defs"]},
        }
    )


def _content(model: type[BaseModel]) -> dict[str, Any]:
    return {_JSON: {"schema": {"$ref": _SCHEMAS + model.__name__}}}


async def _read(request: Request, model: type[_Body]) -> _Body:
    if media_type_of(request) != _JSON:
        raise Refusal(415, f"send JSON, with the Content-Type {_JSON}")
    try:
        return model.model_validate_json((await request.body()).removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, each['loc'])) or 'the body'}: {each['msg']}" for each in error.errors()[:5])
        raise Refusal(400, f"{'; '.join(faults)}; see /api/openapi.json") from None


routes = [
    Route("/api/extract", extract, methods=["POST"]),
    Route("/api/predict", predict, methods=["POST"]),
    Route("/api/openapi.json", openapi),
]
