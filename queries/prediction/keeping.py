"""Keeps a store's learned model with its graph, and curators' switches.

Models lie in `models/NAME/`, and the graph of rules names its own. So a snapshot leads to the model that it was
published with, and a folder that no graph names is rubbish.
"""

import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from pyoxigraph import Literal, NamedNode, Quad, Store

from sequela.graph import changes, snapshots
from sequela.graph.deposit.belongings import model_name
from sequela.graph.deposit.folders import sync_files
from sequela.graph.folder import StoreError, StoreFolder
from sequela.graph.imports.claims import Claim, open_claims
from sequela.graph.imports.settling import IMPORTS
from sequela.graph.names import BUILT_IN_BASE, Names
from sequela.graph.removal import NotFoundError
from sequela.graph.snapshots import Snapshot
from sequela.graph.swapping import swap_graph
from sequela.graph.writer import Writer, open_writer
from sequela.ontology.errors import SequelaError
from sequela.ontology.vocabulary import RDF, SQ
from sequela.queries.lookup import as_iri
from sequela.queries.prediction import countries, triples
from sequela.queries.prediction.model import Model
from sequela.queries.prediction.naming import RuleNames, run_iri

COUNTRIES = "countries-for-rules"
"""The name of the import that holds the countries which no document has brought."""

_SWITCHED_OFF, _TRUE = NamedNode(SQ.switchedOff), Literal(True)
_SWITCHABLE = tuple(map(NamedNode, (SQ.Rule, SQ.TreeNode, SQ.EffectTemplate)))
_KEY = "[0-9a-f]{12}"
_BUILT_IN = re.compile(rf"{re.escape(BUILT_IN_BASE)}(node/|effect/[a-z]+-|learned/{_KEY}-[a-z]+-){_KEY}")


def keep(folder: StoreFolder, model_folder: Path) -> None:
    """Make a new model the store's, in place of any earlier one. Its folder, which lies in the store's, is moved."""
    folder.read_manifest()  # a writer would make a store where there is none
    model = Model(model_folder)
    with open_writer(folder) as writer:
        if model.settings["input_version"] < changes.erased_at(folder):
            raise StoreError("documents were erased after `learn` read the store; run it again")
        base, home = writer.names.base, _move_in(writer, model_folder)
        with open_claims(folder) as claims, claims.transaction():
            claimed = (Claim("", line.removesuffix(" .\n")) for line in countries.all_lines())
            if claims.replace(IMPORTS + COUNTRIES, ["sequela learn"], claimed):
                writer.note([writer.names.prefixes["graph"] + IMPORTS + COUNTRIES])
        lines = triples.model_lines(model, RuleNames(base, model.tree))
        swap_graph(writer, run_iri(base), lines, triples.run_lines(model, base, home.name))
    _delete_unused_models(folder)


def stored_model(snapshot: Snapshot) -> Model | None:
    name = model_name(snapshot.store, snapshot.names)
    return None if name is None else Model(snapshot.folder.models / name)


def is_stale(snapshot: Snapshot, model: Model) -> bool:
    """Whether documents were added, replaced or removed after the version that the model was learned from."""
    learned_from, version = model.settings["input_version"], snapshot.manifest.version
    start, prefix = changes.Position(learned_from + 1, 0), snapshot.names.prefixes["document"]
    if not all(changes.log_file(snapshot.folder, each).exists() for each in range(start.version, version + 1)):
        return True
    return any(graph.startswith(prefix) for graph in changes.noted_since(snapshot.folder, start, version))


def switch_rules(folder: StoreFolder, iris: Iterable[str], *, on: bool) -> int:
    """Switch rules, effects or whole nodes, and return how many changed. If one is not found, none changes."""
    folder.read_manifest()
    with open_writer(folder) as writer:
        names = writer.names
        graph = NamedNode(names.of("graph", "switches"))
        subjects = [NamedNode(iri) for iri in dict.fromkeys(as_iri(each, names.prefixes) for each in iris)]
        wanted = [subject for subject in subjects if _needs_switching(writer, subject, graph, on=on)]
        if wanted:
            writer.note([graph.value])
            data = " . ".join(f"{subject} {_SWITCHED_OFF} true" for subject in wanted)
            writer.store.update(f"{'DELETE' if on else 'INSERT'} DATA {{ GRAPH {graph} {{ {data} }} }}")
    return len(wanted)


def _needs_switching(writer: Writer, subject: NamedNode, graph: NamedNode, *, on: bool) -> bool:
    holders = {quad.graph_name for quad in writer.store.quads_for_pattern(subject, _SWITCHED_OFF, _TRUE)}
    if not holders and not _BUILT_IN.fullmatch(subject.value):
        rules = NamedNode(run_iri(writer.names.base))
        if not any(Quad(subject, NamedNode(RDF.type), kind, rules) in writer.store for kind in _SWITCHABLE):
            raise NotFoundError(f"{subject} is no rule, effect or node; copy one from `sequela query rules` or `tree`")
    if on and (others := sorted(map(str, holders - {graph}))):
        where = "a file in additions/" if others[0] == f"<{writer.names.ontology_graph}>" else f"the import {others[0]}"
        raise SequelaError(f"{subject} is switched off by {where}; take its sq:switchedOff out of that")
    return bool(holders) == on


def _move_in(writer: Writer, model_folder: Path) -> Path:
    """Named after the version to come. A killed writer may have used that name, and its graph may yet be published."""
    models = writer.folder.models
    models.mkdir(exist_ok=True)
    homes = (models / f"{writer.version + 1}{f'-{attempt}' if attempt else ''}" for attempt in count())
    sync_files(model_folder)
    return Path(shutil.move(model_folder, next(home for home in homes if not home.exists())))


def _delete_unused_models(folder: StoreFolder) -> None:
    """One that a reader's snapshot still names stays until the next `learn`. So do all, if a writer has begun."""
    with suppress(OSError, RuntimeError, StoreError), folder.lock.open("ab") as lock:
        manifest = folder.read_manifest()
        # A killed writer leaves a log, and may have left a graph that is not published yet.
        if snapshots.try_lock(lock) and not changes.log_file(folder, manifest.version + 1).exists():
            whole = filter(snapshots.is_whole, folder.snapshots.iterdir())
            used = {model_name(Store.read_only(str(path)), Names(manifest.base)) for path in whole}
            for path in list(folder.models.iterdir()):
                if path.name not in used:
                    shutil.rmtree(path, ignore_errors=True)
