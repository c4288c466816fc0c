"""The front page: search and filter events."""

from sequela.explorer.rendering import Reply, Visit
from sequela.explorer.search.filters import KINDS, suggest
from sequela.explorer.search.findings import find
from sequela.explorer.search.keeping import catalogue_of
from sequela.explorer.search.reading import STATUSES
from sequela.ontology.vocabulary import SQ
from sequela.queries.index import Index
from sequela.server.view import View

_PAGE_SIZE = 20


def search(store: View, visit: Visit) -> Reply:
    found, standing = find(store, visit, _PAGE_SIZE)
    is_empty = not any(Index(store.snapshot).subjects(SQ.collection, None))
    status = 400 if found and found.search.faults else 200
    return visit.render("search", status, found=found, standing=standing, is_empty=is_empty, statuses=STATUSES)


def suggestions(store: View, visit: Visit) -> list[str]:
    """For a filter's field, the commonest values with a word that begins as it does."""
    with catalogue_of(store.snapshot) as (catalogue, _):
        return (
            suggest(catalogue, visit.get("field"), visit.get("q"), 10)
            if catalogue and visit.get("field") in KINDS
            else []
        )
