"""How a server is set up."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

from sequela.server.errors import ServeError

MEGABYTE = 2**20


@dataclass(frozen=True, kw_only=True)
class Settings:
    store: Path
    host: str = "127.0.0.1"
    port: int = 8000
    public_url: str | None = None
    """Where a proxy shows the server to the world."""
    allow_hosts: tuple[str, ...] = ()
    allow_origins: tuple[str, ...] = ()
    workers: int = 2
    timeout: float = 30
    """Seconds from a request's arrival to its answer."""
    max_request: float = 1
    """In megabytes, like the next two."""
    max_result: float = 64
    max_memory: float = 2048
    """For each worker."""

    def __post_init__(self) -> None:
        for name in ("workers", "timeout", "max_request", "max_result", "max_memory"):
            if not 0 < getattr(self, name) < 2**31:
                raise ServeError(f"{name.replace('_', '-')} cannot be {getattr(self, name)}; give a number above 0")
        if self.public_url is not None:
            web_address(self.public_url, "https://example.org/news/")

    @cached_property
    def root(self) -> str:
        """The public path that every link begins with: empty, or like /news."""
        return urlsplit(self.public_url or "").path.rstrip("/")


def web_address(written: str, example: str) -> SplitResult:
    try:
        parts = urlsplit(written)
        plain = not (parts.query or parts.fragment or parts.username or set(written) & set(' <>"{}|\\^`'))
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and plain and written.isascii():
            return parts
    except ValueError:
        pass
    raise ServeError(f"{written!r} is not a plain web address; write it like {example}")
