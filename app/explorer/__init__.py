"""The explorer: pages for people, rendered on the server. docs/explorer.md describes them.

The server's own process imports this, so what reads the store is imported only inside a worker.
"""

from sequela.explorer.rendering import error_page
from sequela.explorer.routing import routes
from sequela.server.view import View

__all__ = ["error_page", "page_for", "prepare", "routes", "sample_paths"]


def page_for(store: View, iri: str, root: str) -> str | None:
    """The page of any IRI, or None if the store says nothing of it."""
    from sequela.explorer.pages import resource

    return resource.page_for(store, iri, root)


def prepare(store: View) -> None:
    """Does in a new worker what its first requests would otherwise wait for."""
    from sequela.explorer.pages import resource

    resource.prepare(store)


def sample_paths(store: View) -> list[str]:
    """A path for each kind of page that the store can fill. It waits for the search index."""
    from sequela.explorer import samples

    return list(samples.named_paths(store).values())
