"""What a change of the ontology would do to a store, found by trying it in memory."""

import random
from collections.abc import Iterable
from contextlib import closing
from typing import NamedTuple

from pyoxigraph import NamedNode

from sequela.graph.additions.comparison import EventChange, changed_events
from sequela.graph.additions.drafts import Draft, files_of
from sequela.graph.additions.keeping import earlier_folders
from sequela.graph.additions.reach import moved_classes
from sequela.graph.additions.wording import TermChange, describe
from sequela.graph.folder import StoreFolder
from sequela.graph.review.upkeep import Reviser
from sequela.graph.snapshots import Snapshot
from sequela.ontology.lexicon import Lexicon
from sequela.ontology.vocabulary import RDF, SQ
from sequela.ontology_updates import Plan, Settings, extract_again

_EXAMPLES = 10


class OntologyDiff(NamedTuple):
    changes: list[TermChange]
    events: int
    """How many stored events would change, come or go."""
    documents: int
    """How many stored documents would change."""
    candidates: int
    """How many would be extracted again."""
    tried: int
    """How many of those were. If fewer, `events` and `documents` are estimates from this random sample."""
    regrouped: int
    """How many stored events are of a class or type that would fall under other ones."""
    examples: list[EventChange]
    notes: list[str]


def preview(
    folder: StoreFolder, draft: Draft, sample: int | None, settings: Settings, notes: list[str]
) -> OntologyDiff:
    changes = describe(files_of(folder), draft.files)
    if not folder.exists():
        return OntologyDiff(changes, 0, 0, 0, 0, 0, [], notes)
    snapshot = Snapshot(folder)
    store, names = snapshot.store, snapshot.names
    plan = Plan(folder, draft.folder, [*earlier_folders(folder), folder])
    groups = list(plan.groups(store, names, settings))
    candidates = [iri for group in groups for iri in group.touched]
    chosen = set(
        candidates if sample is None or sample >= len(candidates) else random.Random(0).sample(candidates, sample)
    )
    reviser, events, documents = Reviser(store, names), 0, 0
    examples: dict[str, EventChange] = {}
    for group in groups:
        with closing(
            extract_again(store, names, group, sorted(chosen.intersection(group.touched)), settings)
        ) as graphs:
            for graph in graphs:
                found = changed_events(store, names, reviser.revise(graph.iri, graph).graph or graph)
                documents += found is not None
                events += len(found or ())
                for each in found or ():
                    examples.setdefault(each.change, each)
    scale = len(candidates) / max(len(chosen), 1)
    moved = moved_classes(Lexicon.load(*folder.addition_files()), Lexicon.load(*draft.folder.addition_files()))
    return OntologyDiff(
        changes,
        round(events * scale),
        round(documents * scale),
        len(candidates),
        len(chosen),
        _count_events(snapshot, moved),
        _varied(examples.values()),
        notes + plan.notes,
    )


def _count_events(snapshot: Snapshot, classes: Iterable[str]) -> int:
    patterns = [(NamedNode(predicate), NamedNode(iri)) for iri in classes for predicate in (RDF.type, SQ.wouldBe)]
    return len({quad.subject for pattern in patterns for quad in snapshot.store.quads_for_pattern(None, *pattern)})


def _varied(examples: Iterable[EventChange]) -> list[EventChange]:
    """One for each word."""
    by_word: dict[str, EventChange] = {}
    for each in examples:
        by_word.setdefault(each.trigger.lower()[:5], each)
    return list(by_word.values())[:_EXAMPLES]
