"""The commonest words that a store's ontology left unlinked, with examples and suggestions."""

import os
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from sequela.graph.atomic import replacing
from sequela.graph.snapshots import Snapshot
from sequela.ontology.errors import SequelaError
from sequela.queries.gaps import events, nouns, places, terms
from sequela.queries.gaps.evidence import Evidence
from sequela.queries.gaps.records import Gap
from sequela.queries.gaps.starter import starter_turtle

_FINDERS = {
    "verb": events.verb_gaps,
    "event": events.event_noun_gaps,
    "noun": nouns.noun_gaps,
    "term": terms.term_gaps,
    "place": places.place_gaps,
}


def find_gaps(
    snapshot: Snapshot, kinds: Sequence[str], limit: int | None, output: str | os.PathLike[str] | None
) -> list[Gap]:
    """Kind by kind, commonest first. `output` gets them as Turtle."""
    if unknown := [kind for kind in kinds if kind not in _FINDERS]:
        raise SequelaError(f"{unknown[0]!r} is not a kind of gap; use {', '.join(_FINDERS)}")
    if limit is not None and limit < 1:
        raise SequelaError(f"{limit} is not a limit; give 1 or more")
    if output is not None and Path(output).is_file():  # It is there to be edited, and may have been.
        raise SequelaError(f"{os.fspath(output)} exists already; give another name, or delete it")
    evidence = Evidence(snapshot)
    wanted = [find for kind, find in _FINDERS.items() if kind in kinds or not kinds]
    gaps = [gap for find in wanted for gap in islice(find(evidence), limit)]
    if output is not None:
        with replacing(Path(output)) as stream:
            stream.write(starter_turtle(gaps, snapshot.names).encode())
    return gaps
