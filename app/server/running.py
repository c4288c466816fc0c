"""Runs the server until it is interrupted."""

import os
import socket
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from sequela.extraction import StorePath
from sequela.graph.folder import DEFAULT_STORE, StoreFolder
from sequela.graph.snapshots import Snapshot
from sequela.server.application import make_application
from sequela.server.errors import ServeError
from sequela.server.following import following
from sequela.server.settings import Settings
from sequela.workers import available_cores

_MOST_HEAD_BYTES = 2**16
_SECONDS_TO_FINISH = 2


def serve(
    store: StorePath = DEFAULT_STORE,
    *,
    profile: str | None = None,
    host: str = Settings.host,
    port: int = Settings.port,
    public_url: str | None = None,
    allow_hosts: Iterable[str] = (),
    allow_origins: Iterable[str] = (),
    workers: int | None = None,
    timeout: float = Settings.timeout,
    max_request: float = Settings.max_request,
    max_result: float = Settings.max_result,
    max_memory: float = Settings.max_memory,
    on_ready: Callable[[str], object] | None = None,
) -> None:
    """Answer requests until SIGINT or SIGTERM. `on_ready` is given the local address. Sizes are in megabytes.

    Workers import the main script again, so call this under `if __name__ == "__main__":`.
    """
    settings = Settings(
        store=Path(store),
        profile=profile,
        host=host,
        port=port,
        public_url=public_url,
        allow_hosts=_several(allow_hosts),
        allow_origins=_several(allow_origins),
        workers=min(max(available_cores(), 2), 8) if workers is None else workers,
        timeout=timeout,
        max_request=max_request,
        max_result=max_result,
        max_memory=max_memory,
    )
    Snapshot(StoreFolder(store))  # so that a missing or damaged store is told at once
    os.environ["PYTHONSAFEPATH"] = "1"  # or workers would import what lies in the working folder
    config = uvicorn.Config(
        make_application(settings),
        http=_BoundedHead,
        ws="none",
        lifespan="on",
        log_level="error",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=75,  # longer than a proxy's, so that it is never the one to find a connection closed
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    with _listen(host, port) as listener, suppress(KeyboardInterrupt), following(settings):
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
        _Server(config, lambda: (on_ready or len)(address)).run([listener])


def _several(names: Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        cause = str(error).partition(" (while")[0].rpartition("] ")[2].lower()
        raise ServeError(f"cannot listen on {host} port {port}: {cause}; give another --port or --host") from None


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, on_ready: Callable[[], object]) -> None:
        super().__init__(config)
        self._on_ready = on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            self._on_ready()


class _BoundedHead(HttpToolsProtocol):
    """Uvicorn's quick parser would keep an address or a header of any length."""

    _head_bytes: int | None = 0
    """None while a body is being read."""

    def data_received(self, data: bytes) -> None:
        if self._head_bytes is not None:
            room = _MOST_HEAD_BYTES - self._head_bytes
            self._head_bytes += min(len(data), room)
            super().data_received(data[:room])
            if self._head_bytes == _MOST_HEAD_BYTES:
                self.send_400_response("the address and headers are over 64 KB; send a long query by POST\n")
            data = data[room:]
        if data and not self.transport.is_closing():
            super().data_received(data)

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        super().on_message_complete()
