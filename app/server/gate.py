"""What every request passes first: the checks of host, origin and size. It also adds the security headers."""

import asyncio
import ipaddress
import re
from functools import lru_cache
from urllib.parse import unquote, urlsplit

from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sequela.server.context import Context
from sequela.server.errors import Refusal
from sequela.server.settings import MEGABYTE, origin_of

_POLICY = (
    b"content-security-policy",
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
    b"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
)
_HEADERS = [(b"x-content-type-options", b"nosniff"), (b"referrer-policy", b"same-origin")]
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::\d{1,5})?", re.ASCII)
# Only requests that last are watched for a client that has left, since watching costs a task.
_WATCH_AFTER_SECONDS = 0.2


class Gate:
    def __init__(self, inner: ASGIApp, context: Context) -> None:
        self._inner, self._context = inner, context
        self._settings = settings = context.settings
        public = settings.public_url
        named = ("localhost", settings.host, urlsplit(public or "").hostname, *settings.allow_hosts)
        self._hosts = {name.lower() for name in named if name}
        self._origins = {*settings.origins, *([origin_of(public)] if public else [])}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._inner(scope, receive, send)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                given = message.get("headers", [])
                policy = [] if any(name == _POLICY[0] for name, _ in given) else [_POLICY]
                message["headers"] = [*given, *policy, *_HEADERS]
            await send(message)

        headers: dict[bytes, bytes] = dict(scope["headers"])
        try:
            host = headers.get(b"host", b"").decode("latin-1").lower()
            self._check_host(host)
            self._check_origin(headers, host)
            has_body = b"content-length" in headers or b"transfer-encoding" in headers
            body = await self._read_body(headers, receive) if has_body else b""
        except Refusal as refusal:
            response = PlainTextResponse(f"{refusal}\n", refusal.status, {"connection": "close"})
            return await response(scope, receive, send_guarded)
        scope["sequela"] = self._context
        self._drop_root(scope)
        await self._answer_while_wanted(scope, body, receive, send_guarded)

    def _check_host(self, host: str) -> None:
        """A web site can point its own name at this machine, and so pass for the same origin. An address cannot lie."""
        name = _host_name(host)
        if name is None:
            raise Refusal(400, "the Host header is missing or malformed")
        if name not in self._hosts and not _is_address(name):
            raise Refusal(403, f"this server does not answer as {name}; start it with --allow-host or --public-url")

    def _check_origin(self, headers: dict[bytes, bytes], host: str) -> None:
        if "*" in self._origins:
            return
        if b"origin" in headers:
            origin = headers[b"origin"].decode("latin-1").lower()
            allowed = origin in self._origins or origin in (f"http://{host}", f"https://{host}")
        else:
            # An image, script or frame sends no origin. It could not read the answer, but could time it.
            foreign = headers.get(b"sec-fetch-site") in (b"cross-site", b"same-site")
            allowed = not foreign or headers.get(b"sec-fetch-dest") == b"document"
        if not allowed:
            raise Refusal(403, "other web sites may not use this server; start it with --allow-origin to let one")

    async def _read_body(self, headers: dict[bytes, bytes], receive: Receive) -> bytes:
        most = self._settings.max_request
        size = int(headers.get(b"content-length", 0))
        body, more = bytearray(), True
        try:
            async with asyncio.timeout(self._settings.timeout):
                while more and size <= most * MEGABYTE:
                    message = await receive()
                    if message["type"] == "http.disconnect":
                        raise Refusal(400, "the request's body was cut off")
                    body += message.get("body", b"")
                    size, more = max(size, len(body)), message.get("more_body", False)
        except TimeoutError:
            raise Refusal(408, "the request's body did not arrive in time") from None
        if size > most * MEGABYTE:
            raise Refusal(413, f"the request is over {most:g} MB; send less, or raise --max-request")
        return bytes(body)

    def _drop_root(self, scope: Scope) -> None:
        """Some proxies pass the public path on and some strip it. Routes see it stripped."""
        root = self._context.root.encode()
        if root and (scope["raw_path"] + b"/").startswith(root + b"/"):
            scope["raw_path"] = scope["raw_path"].removeprefix(root) or b"/"
            scope["path"] = unquote(scope["raw_path"].decode("latin-1"))

    async def _answer_while_wanted(self, scope: Scope, body: bytes, receive: Receive, send: Send) -> None:
        """A client that hangs up stops its query."""
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task
        unread: list[Message] = [{"type": "http.request", "body": body}]
        watchers: list[asyncio.Task[None]] = []

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def watch() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass
            task.cancel()

        timer = loop.call_later(_WATCH_AFTER_SECONDS, lambda: watchers.append(loop.create_task(watch())))
        try:
            await self._inner(scope, replay, send)
        except asyncio.CancelledError:
            if not (watchers and watchers[0].done()):
                # The server is stopping, and the request has had its time to finish.
                await PlainTextResponse("the server is stopping\n", 503)(scope, receive, send)
        finally:
            timer.cancel()
            for watcher in watchers:
                watcher.cancel()


@lru_cache(maxsize=64)
def _host_name(host: str) -> str | None:
    found = _HOST.fullmatch(host[:300])
    return found and (found[1] or found[2]) if len(host) < 300 else None


@lru_cache(maxsize=64)
def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
