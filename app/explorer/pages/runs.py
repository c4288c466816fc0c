"""The kept runs of `remember`, `ideas` and `topics`."""

from sequela.explorer.caching import per_version
from sequela.explorer.rendering import Visit
from sequela.graph.analyses import Analysis
from sequela.server.view import View


@per_version
def analyses(store: View) -> dict[str, Analysis]:
    """By the IRI of each one's graph."""
    return {each.graph: each for each in store.analyses()}


def chosen_run(store: View, visit: Visit, kind: str) -> tuple[Analysis | None, list[Analysis]]:
    """The one that the visit names, or else the default or the first; and all of its kind."""
    runs = [each for each in analyses(store).values() if each.kind == kind]
    return min(runs, key=lambda each: (each.name != visit.get("run"), each.name != "default"), default=None), runs
