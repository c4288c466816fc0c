"""How a server is set up."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

from sequela.server.errors import ServeError

MEGABYTE = 2**20


@dataclass(frozen=True, kw_only=True)
class Settings:
    store: Path
    profile: str | None = None
    """With "public", it shows only what `sequela export --profile public` would write."""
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
        if self.profile not in (None, "public"):
            raise ServeError(f"a server has no profile {self.profile!r}; use public, or none to show the whole store")
        if self.public_url is not None:
            _web_address(self.public_url, "https://example.org/news/")
        for origin in self.allow_origins:
            if origin != "*" and _web_address(origin, "https://example.org").path.strip("/"):
                raise ServeError(f"a browser cannot tell {origin} from the rest of its site; give {origin_of(origin)}")
        for name in self.allow_hosts:
            if not re.fullmatch(r"[\w.-]+", name, re.ASCII):
                raise ServeError(f"{name!r} is not a host's name; write it like news.example.org, with no port")

    @cached_property
    def origins(self) -> tuple[str, ...]:
        """Those that are allowed, as browsers write them."""
        return tuple(origin if origin == "*" else origin_of(origin) for origin in self.allow_origins)

    @cached_property
    def root(self) -> str:
        """The public path that every link begins with: empty, or like /news."""
        return urlsplit(self.public_url or "").path.rstrip("/")


def origin_of(address: str) -> str:
    parts = urlsplit(address.lower())
    return f"{parts.scheme}://{parts.netloc.removesuffix(':443' if parts.scheme == 'https' else ':80')}"


def _web_address(written: str, example: str) -> SplitResult:
    try:
        parts = urlsplit(written)
        plain = not (parts.username or re.search(r'[\s?#<>"{}|\\^`]', written))
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and plain and written.isascii():
            return parts
    except ValueError:
        pass
    raise ServeError(f"{written!r} is not a plain web address; write it like {example}")
