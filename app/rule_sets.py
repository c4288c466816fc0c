"""Finds the rules to predict with: the store's and the built-in ones, as they are or as of an earlier day."""

import hashlib
import os
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import NamedNode, RdfFormat

from sequela import __version__
from sequela.graph.atomic import replacing
from sequela.graph.folder import Manifest, StoreFolder
from sequela.graph.names import Names
from sequela.graph.snapshots import Snapshot
from sequela.learning import learn_model, read_days
from sequela.ontology.lexicon import Lexicon
from sequela.ontology.scratch import scratch_folder
from sequela.queries.library import Query
from sequela.queries.parameters import Value
from sequela.queries.prediction import countries, keeping, learning, matching, triples
from sequela.queries.prediction import model as models
from sequela.queries.prediction.evaluation import written_day
from sequela.queries.prediction.matching import RuleGraph
from sequela.queries.prediction.model import Model, ModelError
from sequela.queries.prediction.naming import RuleNames, run_iri
from sequela.queries.results import Result, run_query
from sequela.workers import available_cores

STORE, BUILT_IN = "store", "built-in"
MOST_CACHED = 4
"""Models as of earlier days, in each of the two caches."""

OnNotice = Callable[[str], object]


class RuleSet(NamedTuple):
    label: str
    model: Model
    graph: RuleGraph


def stored_rules(
    snapshot: Snapshot, lexicon: Lexicon, as_of: int | None, on_notice: OnNotice, *, required: bool
) -> RuleSet | None:
    model = keeping.stored_model(snapshot)
    if model is None:
        if required:
            raise ModelError(f"the store at {snapshot.folder.path} has no rules; run `sequela learn`")
        on_notice("The store has no rules yet, so only the built-in ones are used; run `sequela learn`.")
        return None
    is_stale = keeping.is_stale(snapshot, model)
    if as_of is None or not _knows_later(model, as_of):
        if is_stale:
            on_notice("The store's documents have changed since its rules were learned; run `sequela learn` again.")
        return RuleSet(STORE, model, RuleGraph.of_store(snapshot, model))
    if not is_stale and not _knows_earlier(model, as_of):
        return None
    version = snapshot.manifest.version if is_stale else model.settings["input_version"]

    def learn(path: Path) -> None:
        learn_model(snapshot, as_of, path, lexicon, len, available_cores())

    earlier = _as_of(STORE, snapshot.folder.path / "as-of", as_of, f"{version}-{lexicon.version}", learn, on_notice)
    if earlier is None:
        return None
    # Matched in memory as the built-in rules are, but under the store's own IRIs, so that its switches hold.
    graph = RuleGraph.built_in(earlier, snapshot)
    graph.names = RuleNames(snapshot.names.base, earlier.tree)
    return RuleSet(STORE, earlier, graph)


def built_in_rules(snapshot: Snapshot | None, as_of: int | None, on_notice: OnNotice) -> RuleSet | None:
    """The snapshot only says which are switched off."""
    whole = _built_in_model(models.BUILT_IN)
    model: Model | None = whole
    if as_of is not None and _knows_later(whole, as_of):
        if not _knows_earlier(whole, as_of):
            return None
        content = hashlib.blake2b(whole.arrays["precedent_bytes"].tobytes(), digest_size=8).hexdigest()

        def learn(path: Path) -> None:
            learning.learn_earlier(whole, as_of, path, Lexicon.load())

        model = _as_of(BUILT_IN, _user_cache(), as_of, content, learn, on_notice)
    return RuleSet(BUILT_IN, model, RuleGraph.built_in(model, snapshot)) if model else None


def query_rules(
    query: str | os.PathLike[str] | Query,
    parameters: Mapping[str, Value],
    source: str,
    snapshot: Snapshot | None,
    as_of: int | None,
    on_notice: OnNotice,
) -> Result:
    """Run a query on one source's rules. The rest of the store is not seen."""
    if source == STORE and snapshot:
        lexicon = Lexicon.load(*snapshot.folder.addition_files())
        rules = stored_rules(snapshot, lexicon, as_of, on_notice, required=True)
    else:
        rules = built_in_rules(snapshot, as_of, on_notice)
    if rules is None:
        raise ModelError("there are no rules as of that date; give a later one")
    return run_query(_Loaded(rules, snapshot), query, parameters)


def read_as_of(value: object) -> int | None:
    return None if value is None else read_days("as-of", value)[1]


class _Loaded(Snapshot):
    """A set of rules and all countries, in memory, where a query expects a store."""

    def __init__(self, rules: RuleSet, snapshot: Snapshot | None) -> None:
        names = rules.graph.names
        self.folder = snapshot.folder if snapshot else StoreFolder(models.BUILT_IN)
        self.manifest, self.names = Manifest(names.base, 0), Names(names.base)
        if names.is_built_in:
            self.store = matching.built_in_store(rules.model, snapshot)
        else:
            self.store = RuleGraph.built_in(rules.model, snapshot).store  # so far, only the switches
            lines = "".join(chain(triples.model_lines(rules.model, names), countries.all_lines()))
            self.store.bulk_load(lines, RdfFormat.N_TRIPLES, to_graph=NamedNode(run_iri(names.base)), lenient=True)


@lru_cache(maxsize=1)
def _built_in_model(path: Path) -> Model:
    try:
        return Model(path)
    except ModelError:
        raise ModelError(f"the built-in rules in {path} cannot be read; install Sequela again") from None


def _knows_later(model: Model, day: int) -> bool:
    """An undated precedent may be later. Those come first in a model."""
    return model.precedent(0).date is None or model.settings["last_date"] > day


def _knows_earlier(model: Model, day: int) -> bool:
    first = next((each.date for each in model.precedents() if each.date is not None), None)
    return first is not None and first <= day


def _user_cache() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")
    return Path(home, "sequela", "as-of")


def _as_of(
    label: str, cache: Path, day: int, version: str, learn: Callable[[Path], None], on_notice: OnNotice
) -> Model | None:
    """From the cache, or else from `learn`, which writes nothing if no precedent is so early."""
    whose, home = "the store's" if label == STORE else "the built-in", cache / f"{day}-{version}-{__version__}"
    with suppress(ModelError):
        return Model(home)
    on_notice(f"Learning {whose} rules again without anything after {written_day(day)}. This takes a while, once.")
    with scratch_folder() as drafts:
        draft = drafts / "model"
        learn(draft)
        if not draft.exists():
            return None
        with suppress(OSError):  # a cache that cannot be written only costs time
            _remember(draft, home)
        return Model(draft)


def _remember(draft: Path, home: Path) -> None:
    home.mkdir(parents=True, exist_ok=True)
    with replacing(home / models.FILE) as stream, (draft / models.FILE).open("rb") as source:
        shutil.copyfileobj(source, stream)
    for old in sorted(home.parent.iterdir(), key=os.path.getmtime)[:-MOST_CACHED]:
        shutil.rmtree(old, ignore_errors=True)
