"""Relations between ideas, for Python callers: from files or from a store."""

from collections.abc import Iterable
from functools import partial
from typing import cast, get_args

from sequela.extraction import OnReject, Sources, StorePath, documents_of
from sequela.extractors.readers.dates import day_bounds
from sequela.graph.analyses import Run, keep_analysis
from sequela.graph.corpus import given_texts, stored_texts
from sequela.graph.folder import DEFAULT_STORE, StoreFolder
from sequela.graph.ideas.analysis import analyse
from sequela.graph.ideas.lists import OwnIdeas, read_list
from sequela.graph.ideas.records import IdeasError, Kind, Settings, Unit
from sequela.graph.ideas.result import Ideas
from sequela.graph.ideas.statements import idea_lines
from sequela.graph.names import DEFAULT_BASE, Names
from sequela.graph.snapshots import Snapshot
from sequela.queries.periods import read_period

_OF_THE_GRAPH = frozenset({"entities", "classes", "verb-classes"})


def ideas(
    sources: Sources | None = None,
    *,
    store: StorePath | None = None,
    kinds: str | Iterable[str] | None = None,
    own: OwnIdeas | None = None,
    also: Iterable[str] = (),
    focus: Iterable[str] = (),
    count: int | None = None,
    background: Sources | None = None,
    period: Unit | None = None,
    since: object = None,
    until: object = None,
    titles: bool = False,
    min_period_documents: int | None = None,
    min_support: int = 5,
    min_confidence: float = 0,
    threshold: float = 0.01,
    seed: int = 0,
    name: str | None = None,
    save: bool = True,
    on_reject: OnReject | None = None,
) -> Ideas:
    """How ideas cooccur, and rise and fall, in `sources` or else in the store's documents.

    The ideas are `own` if it is given, or else keywords; `kinds` asks for others, and `also` adds words and phrases to
    any of those. Words in `focus` are keywords however they rank. The result replaces the analysis `name` in the
    store. With `sources`, no events are extracted, and nothing is stored unless `store` is given.
    """
    listed = read_list(*([] if own is None else [own]), [also] if isinstance(also, str) else also)
    chosen = _kinds(kinds, "keywords" if own is None else "list", has_list=own is not None or bool(listed))
    focus = [focus] if isinstance(focus, str) else list(focus)
    settings = Settings(
        chosen, listed, focus, count, period, min_period_documents, min_support, min_confidence, threshold, seed
    )
    _check(settings, has_files=sources is not None, has_background=background is not None)
    if titles and _OF_THE_GRAPH.intersection(chosen):
        raise IdeasError("entities and classes come from whole documents; leave --titles out")
    if name and sources is not None and store is None:
        raise IdeasError("a run on files is stored only on request; give --store, or leave --name out")
    span = read_period(since, until)

    folder = StoreFolder(DEFAULT_STORE if store is None else store)
    snapshot = Snapshot(folder) if sources is None else None
    if snapshot:
        names, texts = snapshot.names, stored_texts(snapshot, titles=titles)
    else:
        names = Names(folder.read_manifest().base if store is not None and folder.exists() else DEFAULT_BASE)
        texts = given_texts(documents_of(cast(Sources, sources), on_reject), names, titles=titles)
    if span.is_bounded:
        texts = [text for text in texts if not text.date or span.holds(*day_bounds(text.date))]
    others = (
        None if background is None else [each.text for each in given_texts(documents_of(background, on_reject), names)]
    )
    found = analyse(texts, settings, names, others, snapshot)

    if save and (snapshot or store is not None):
        parameters = settings._asdict() | {
            "listed": dict(listed),
            "period": found.unit,
            "min_period_documents": found.min_period_documents,
            "since": span.first,
            "until": span.last,
            "titles": titles,
            "documents": found.documents,
            "background_documents": others and len(others),
        }
        run = Run("ideas", name or "-".join(chosen), parameters, snapshot.manifest.version if snapshot else None)
        found.saved_as = keep_analysis(folder, run, partial(idea_lines, found, run))
    return found


def _kinds(kinds: str | Iterable[str] | None, usual: Kind, *, has_list: bool) -> tuple[Kind, ...]:
    asked = {kinds} if isinstance(kinds, str) else set(kinds or [usual])
    if unknown := asked.difference(get_args(Kind)):
        raise IdeasError(f"{min(unknown)!r} is not a kind of idea; use {', '.join(get_args(Kind))}")
    if "list" in asked and not has_list:
        raise IdeasError("the kind list needs your ideas; give --list FILE or --idea WORDS")
    return tuple(kind for kind in get_args(Kind) if kind in asked or (kind == "list" and has_list))


def _check(settings: Settings, *, has_files: bool, has_background: bool) -> None:
    """Before anything is read."""
    if has_files and (needing := _OF_THE_GRAPH.intersection(settings.kinds)):
        raise IdeasError(f"{min(needing)} come from a store; run `sequela ingest` on the files, then give no FILE")
    if has_background and "keywords" not in settings.kinds:
        raise IdeasError("a background serves only to choose keywords; leave it out, or add --kind keywords")
    if settings.period not in (None, *get_args(Unit)):
        raise IdeasError(f"{settings.period!r} is not a period; use {', '.join(get_args(Unit))}")
    wholes = {
        "count": (settings.limit, 1),
        "min_period_documents": (settings.min_period_documents, 0),
        "min_support": (settings.min_support, 0),
        "seed": (settings.seed, 0),
    }
    for name, (value, least) in wholes.items():
        if value is not None and not (isinstance(value, int) and least <= value < 2**32):
            raise IdeasError(f"{name} is {value!r}; give a whole number from {least} to {2**32 - 1:,}")
    for name, share in {"min_confidence": settings.min_confidence, "threshold": settings.threshold}.items():
        if not (isinstance(share, int | float) and 0 <= share <= 1):
            raise IdeasError(f"{name} is {share!r}; give a number from 0 to 1")
