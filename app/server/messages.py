"""Reads what requests have in common, and makes responses of what workers wrote."""

from collections.abc import Mapping
from urllib.parse import parse_qsl

from starlette.requests import Request
from starlette.responses import Response

from sequela.server.context import context_of
from sequela.server.errors import Refusal
from sequela.server.formats import Wish
from sequela.server.writing import Written

Fields = dict[str, list[str]]
_MOST_FIELDS = 10_000


def read_fields(*encoded: bytes) -> Fields:
    """Those of a query string or a form. Starlette would put a stand-in for bytes that are not UTF-8."""
    fields: Fields = {}
    try:
        for each in filter(None, encoded):
            pairs = parse_qsl(each.decode(), keep_blank_values=True, errors="strict", max_num_fields=_MOST_FIELDS)
            for name, value in pairs:
                fields.setdefault(name, []).append(value)
    except UnicodeError:
        raise Refusal(400, "the parameters are not UTF-8; encode them as that") from None
    except ValueError:
        raise Refusal(400, f"there are more than {_MOST_FIELDS:,} parameters; send fewer") from None
    return fields


def only(fields: Fields, name: str) -> str | None:
    values = fields.get(name)
    if values and len(values) > 1:
        raise Refusal(400, f"{name} is given {len(values)} times; give it once")
    return values[0] if values else None


def wish_of(request: Request, fields: Mapping[str, list[str]]) -> Wish:
    name = fields.get("format", [""])[0].lower().replace(" ", "+")
    download = fields.get("download", ["0"])[0] not in ("0", "false")
    return Wish(",".join(request.headers.getlist("accept")), name, download)


def media_type_of(request: Request) -> str:
    """Of the body, which must be UTF-8."""
    media_type, *parameters = request.headers.get("content-type", "").lower().replace('"', "").split(";")
    for name, _, value in (parameter.strip().partition("=") for parameter in parameters):
        if name == "charset" and value not in ("utf-8", "utf8", "us-ascii"):
            raise Refusal(415, f"the body is in {value}; send it as UTF-8")
    return media_type.strip()


def address_of(request: Request) -> str:
    """The server's address as this client knows it, with no slash at the end."""
    public = context_of(request).settings.public_url
    return public.rstrip("/") if public else f"http://{request.headers['host']}"


def respond(written: Written, wish: Wish) -> Response:
    headers = {"vary": "Accept", "sequela-version": str(written.version)}
    if wish.download:
        headers["content-disposition"] = f'attachment; filename="sequela.{written.suffix}"'
    return Response(written.body, headers=headers, media_type=written.media_type)
