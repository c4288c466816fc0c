"""Times `ontology gaps`, `diff` and `add` on a copy of a store, and can compare the result with extracting it all.

python benchmarks/curation.py STORE [FILE] [--verify]
"""

import argparse
import resource
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import sequela
from sequela.graph.additions.comparison import changed_events
from sequela.graph.additions.stored import documents_by, extractors
from sequela.graph.folder import StoreFolder
from sequela.graph.shared import extractor_node
from sequela.graph.snapshots import Snapshot
from sequela.ontology_updates import Group, Settings, extract_again
from sequela.pipeline import make_setup
from sequela.record_settings import settings_of

_Result = TypeVar("_Result")
_EXAMPLE = Path(__file__).parent.parent / "examples" / "curator.ttl"


def timed(name: str, work: Callable[[], _Result]) -> _Result:
    def usage() -> list[resource.struct_rusage]:
        return [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]

    before, result, after = usage(), work(), usage()
    seconds = sum(b.ru_utime + b.ru_stime - a.ru_utime - a.ru_stime for a, b in zip(before, after, strict=True))
    print(f"{name}: {seconds:.1f} CPU-seconds; peak so far {after[0].ru_maxrss // 1024} MB", flush=True)
    return result


def missed(folder: StoreFolder) -> list[str]:
    """The documents that differ from what extraction gives now. The store must have no review decisions."""
    snapshot, found = Snapshot(folder), []
    store, names = snapshot.store, snapshot.names
    for iri, provenance in extractors(store, names):
        archaeology = None if provenance.domain == "news" else settings_of(folder, provenance.model)
        group = Group(iri, extractor_node(names, provenance), make_setup(archaeology, folder), [], [])
        graphs = extract_again(store, names, group, documents_by(store, iri), Settings(workers=1))
        found += [graph.iri for graph in graphs if changed_events(store, names, graph) is not None]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path)
    parser.add_argument("files", nargs="*", type=Path, default=[_EXAMPLE])
    parser.add_argument("--verify", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.store.parent) as temporary:
        path = shutil.copytree(options.store, Path(temporary, "store"))
        store = sequela.Store(path)
        print(f"{store.status().documents:,} documents")
        timed("gaps", store.ontology.gaps)
        diff = timed("diff", lambda: store.ontology.diff(options.files, workers=1, reasoner=False))
        print(f"  {diff.events:,} events in {diff.documents:,} documents; tried {diff.tried:,} of {diff.candidates:,}")
        change = timed("add", lambda: store.ontology.add(options.files, workers=1, reasoner=False))
        print(f"  extracted {change.extracted:,}")
        if options.verify:
            found = timed("extracting all", lambda: missed(StoreFolder(path)))
            print(f"  {len(found):,} documents differ", *found[:10], sep="\n  ")


if __name__ == "__main__":
    main()
