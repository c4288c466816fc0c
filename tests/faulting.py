"""Runs a command undisturbed, and then again and again with a fault, and holds each outcome against the first."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import RdfFormat

import sequela
from sequela.graph import changes
from sequela.graph.folder import StoreFolder
from sequela.graph.snapshots import Snapshot
from sequela.graph.writer import open_writer
from sequela.workers import ONE_THREAD

SEED = os.environ.get("SEQUELA_FAULT_SEED", "1")
TIMES = int(os.environ.get("SEQUELA_FAULT_TIMES", "1"))
# When a decision was made, and which version a run read or wrote, depend on the run and not on its input.
_OF_THE_RUN = re.compile(rb'(?<=#modelFolder> )"[^"]*"|(?<=#inputVersion> )"\d+"|input_version\\":\d+|"[\d-]+T[\d:]+Z"')
_STAGES = {
    "tallies/upkeep.py": "tallies", "incidents/upkeep.py": "incidents", "archaeology/upkeep.py": "sites",
    "snapshots.py:publish": "publishing", "swapping.py": "swapping", "imports/settling.py": "imports",
    "writer.py:update_ontology": "ontology", "writer.py:_load": "loading", "writer.py:_update": "replacing",
    "writer.py:decide": "deciding", "writer.py:__init__": "opening", "learning.py:learn_model": "learning",
    "exporting.py:to_stream": "exporting", "bagging.py": "bagging", "rebuilding.py": "rebuilding",
}  # fmt: skip


class Done(NamedTuple):
    status: int
    messages: str
    seconds: float
    stack: list[str]

    @property
    def stage(self):
        return next((name for frame in self.stack for part, name in _STAGES.items() if part in frame), "other")

    @property
    def complaints(self):
        return [line for line in self.messages.splitlines() if not re.match(r"\d+ s: ", line)]


class Lab:
    """`place` holds all that commands write: the store, `out` and the temporary folder."""

    def __init__(self, place, launcher):
        self.place, self.launcher = place, launcher
        self.store, self.out, self.temporary = place / "store", place / "out", place / "tmp"

    def run(self, arguments, **fault):
        return self.run_at_once([arguments], **fault)[0]

    def run_at_once(self, commands, **fault):
        requests = [{"arguments": [*each, "--store", self.store], **fault} for each in commands]
        print(json.dumps(requests, default=str), file=self.launcher.stdin, flush=True)
        return [Done(*each) for each in json.loads(self.launcher.stdout.readline())]

    def finish(self, arguments, **settings):
        done = self.run(arguments, **settings)
        assert done.status == 0, done.messages
        return done

    def reset(self, start=None):
        for folder in self.store, self.out, self.temporary:
            shutil.rmtree(folder, ignore_errors=True)
        self.out.mkdir(), self.temporary.mkdir()
        if start:
            subprocess.run(["cp", "-a", start, self.store], check=True)

    def keep(self, copy):
        subprocess.run(["cp", "-a", self.store, copy], check=True)
        return copy

    def graphs(self):
        """What a reader sees: a hash of each graph."""
        if not (folder := StoreFolder(self.store)).exists():
            return {}
        snapshot = Snapshot(folder)
        return {graph.value: _digest(snapshot.store, graph) for graph in snapshot.store.named_graphs()}

    def files(self):
        """All but those that are named after a version or by RocksDB."""
        paths = (str(path.relative_to(self.place)) for path in self.place.rglob("*"))
        kept = (
            path for path in paths if not re.search(r"(database|snapshots/\d+)/(?!bulk)|changes/\d|\.sqlite-", path)
        )
        return sorted(re.sub(r"(snapshots|models)/[\d-]+", r"\1/N", path) for path in kept)

    def outputs(self):
        shown = (path for path in self.out.rglob("*") if not path.relative_to(self.out).parts[0].startswith("."))
        return {path.name: path.read_bytes() for path in shown if path.is_file()}


@contextmanager
def laboratory(place, warm_ups):
    (place / "tmp").mkdir(parents=True)
    command = [sys.executable, Path(__file__).with_name("launcher.py"), json.dumps(warm_ups, default=str)]
    environment = os.environ | ONE_THREAD | {"TMPDIR": str(place / "tmp")}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment) as warm:
        yield Lab(place, warm)


class Job:
    """A command on a copy of the store `start`, and what it does when left alone."""

    def __init__(self, lab, start, arguments, settings=None):
        self.lab, self.start, self.arguments, self.settings = lab, start, arguments, settings
        lab.reset(start)
        self.before = lab.graphs()
        self.version = sequela.Store(start).status().version if start else 0
        self.seconds = lab.finish(arguments, settings=settings).seconds
        self.after, self.files, self.outputs = lab.graphs(), lab.files(), lab.outputs()
        assert self.after != self.before or self.outputs

    def moments(self, count, purpose):
        """One at random in each of `count` equal parts of the run."""
        chance, count = random.Random(f"{SEED} {purpose} {self.arguments[0]}"), count * TIMES
        return [(part + chance.random()) / count * self.seconds for part in range(count)]

    def run(self, **fault):
        return self.lab.run(self.arguments, settings=self.settings, **fault)

    def check_is_before_or_after(self):
        assert self.lab.graphs() in (self.before, self.after)
        self.check_outputs()

    def check_outputs(self):
        assert self.lab.outputs().keys() in ({}.keys(), self.outputs.keys())
        assert all(self.outputs[name] == data for name, data in self.lab.outputs().items() if ".nq" in name)

    def check_documents_are_whole(self):
        seen = self.lab.graphs()
        for graph in {*seen, *self.before}:
            if "/document/" in graph:
                assert seen.get(graph) in (self.before.get(graph), self.after.get(graph)), graph
        self.check_outputs()

    def publish_what_was_left(self):
        with open_writer(StoreFolder(self.lab.store)):
            pass

    def check_resumes(self):
        self.lab.finish(self.arguments, settings=self.settings)
        seen = self.lab.graphs()
        assert differing(seen, self.after) == set()
        assert self.lab.files() == self.files
        assert self.lab.outputs().keys() == self.outputs.keys()
        self.check_outputs()
        # Deltas and `publish` go by the log.
        folder = StoreFolder(self.lab.store)
        logged = changes.noted_since(folder, changes.Position(self.version + 1, 0), folder.read_manifest().version)
        assert differing(seen, self.before) <= set(logged)


def differing(one, other):
    return {graph for graph, _ in one.items() ^ other.items()}


def _digest(store, graph):
    if graph.value.endswith("graph/ontology"):  # reading it would take most of the tests' time
        (size,) = store.query(f"SELECT (COUNT(*) AS ?n) {{ GRAPH {graph} {{ ?s ?p ?o }} }}")
        return size[0], *store.quads_for_pattern(graph, None, None, graph)
    return sum(map(hash, _OF_THE_RUN.sub(b"", store.dump(format=RdfFormat.N_TRIPLES, from_graph=graph)).splitlines()))
