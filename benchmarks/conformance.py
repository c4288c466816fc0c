"""Checks the graph against our SHACL shapes, and against the published RDFS of CIDOC CRM, CRMarchaeo and CRMsci.

DATA holds archaeology/*.jsonl.gz and vocabularies/ontologies/{cidoc-crm,crmarchaeo,crmsci}-*.rdf.gz. The records and
our own examples are ingested into a temporary store. Every CRM term in the source must be defined, and every use of a
property in the store must fit its domain and range. The exit status is 1 if anything is wrong.
"""

import argparse
import gzip
import re
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import pyshacl
import rdflib
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Store, parse

import sequela
from sequela.graph.folder import StoreFolder
from sequela.graph.snapshots import Snapshot
from sequela.ontology import files
from sequela.ontology.vocabulary import CRM, CRMARCHAEO, CRMSCI, OWL, PREFIXES, RDF, RDFS
from sequela.workers import available_cores

ROOT = Path(__file__).parent.parent
SPACES = (CRM.iri, CRMARCHAEO.iri, CRMSCI.iri)
WRITTEN_TERM = re.compile(r"""\b(crm|crmarchaeo|crmsci)(?::|\.|\[")([A-Z]+[0-9]+[a-z]?_[\w-]*\w)""", re.IGNORECASE)
SOURCES = ("graph/**/*.py", "queries/**/*.py", "queries/*.rq", "ontology/*.ttl", "docs/*.md")
PIECE_QUADS = 80_000
MOST_SHOWN = 20


class Standard:
    """What the published files say of classes and properties."""

    def __init__(self, folder: Path) -> None:
        self._said: dict[tuple[str, str], set[str]] = defaultdict(set)
        for name in ("cidoc-crm", "crmarchaeo", "crmsci"):
            paths = sorted(folder.glob(f"{name}-*.rdf.gz"))
            if not paths:
                sys.exit(f"{folder} has no {name}-VERSION.rdf.gz")
            for quad in parse(gzip.decompress(paths[-1].read_bytes()), RdfFormat.RDF_XML):
                self._said[quad.subject.value, quad.predicate.value].add(quad.object.value)
        self.above = cache(self._above)

    def values(self, term: str, predicate: str) -> set[str]:
        return self._said.get((term, predicate), set())

    def is_class(self, term: str) -> bool:
        return not self.values(term, RDF.type).isdisjoint((RDFS.Class, OWL.Class))

    def takes_literals(self, term: str) -> bool:
        return self.values(term, RDFS.range) == {RDFS.Literal}

    def _above(self, term: str) -> frozenset[str]:
        return frozenset({term}).union(*map(self.above, self.values(term, RDFS.subClassOf)))


def check_terms(standard: Standard) -> tuple[int, Counter[str]]:
    """The terms in code, queries, shapes and manuals are defined, and our ontology declares each as what it is."""
    texts = (path.read_text("utf-8") for pattern in SOURCES for path in ROOT.glob(pattern))
    terms = {PREFIXES[prefix.lower()] + name for text in texts for prefix, name in WRITTEN_TERM.findall(text)}
    faults = Counter(f"{term} is not defined" for term in terms if not standard.values(term, RDF.type))
    for quad in files.read_quads(files.ontology_files()):
        if (term := quad.subject.value).startswith(SPACES) and quad.predicate.value == RDF.type:
            kind = "Class" if standard.is_class(term) else "ObjectProperty"
            if quad.object.value != OWL["DatatypeProperty" if standard.takes_literals(term) else kind]:
                faults[f"{term} is not an {quad.object.value}"] += 1
    return len(terms), faults


def check_uses(standard: Standard, store: Store) -> tuple[int, Counter[str]]:
    """A node's stated CRM classes must lead to the domain or range, by the published hierarchy alone."""
    classes: dict[NamedNode, frozenset[str]] = defaultdict(frozenset)
    faults: Counter[str] = Counter()
    joined = cache(frozenset.union)
    for quad in store.quads_for_pattern(None, NamedNode(RDF.type), None):
        if (name := quad.object.value).startswith(SPACES):
            classes[quad.subject] = joined(classes[quad.subject], standard.above(name))
            faults[f"{name} is no class"] += not standard.is_class(name)
    predicates = store.query("SELECT DISTINCT ?p { ?s ?p ?o }", use_default_graph_as_union=True)
    uses = 0
    for predicate in [row[0] for row in predicates if row[0].value.startswith(SPACES)]:
        domain, range_ = (standard.values(predicate.value, each) for each in (RDFS.domain, RDFS.range))
        faults[f"{predicate} is no property"] += not domain
        for quad in store.quads_for_pattern(None, predicate, None):
            uses += 1
            found = {RDFS.Literal} if isinstance(quad.object, Literal) else classes[quad.object]
            faults[f"{predicate} is used outside its domain"] += not domain <= classes[quad.subject]
            faults[f"{predicate} is used outside its range"] += not range_ <= found
    return uses, +faults


def pieces(snapshot: Snapshot) -> Iterator[str]:
    """The data as N-Triples, in parts that can be validated alone: each has all that its nodes lead to."""
    store, ontology = snapshot.store, NamedNode(snapshot.names.ontology_graph)
    done: set[NamedNode] = set()
    met: set[NamedNode] = set()
    lines: list[str] = []

    def is_context(quad: Quad) -> bool:
        return (
            quad.graph_name != ontology
            or quad.predicate.value in (RDF.type, RDFS.label)
            or "Label" in quad.predicate.value
        )

    # Documents come first, so that what they share is seldom a starting point.
    for graph in sorted(store.named_graphs(), key=lambda graph: graph.value):
        for start in (
            () if graph == ontology else {quad.subject for quad in store.quads_for_pattern(None, None, None, graph)}
        ):
            waiting = [] if start in done else [start]
            while waiting:
                if (node := waiting.pop()) not in met:
                    met.add(node)
                    done.add(node)
                    for quad in filter(is_context, store.quads_for_pattern(node, None, None)):
                        lines.append(f"{quad.triple} .\n")
                        if isinstance(quad.object, NamedNode) and quad.predicate.value != RDF.type:
                            waiting.append(quad.object)
        if len(lines) >= PIECE_QUADS:
            yield "".join(lines)
            met, lines = set(), []
    yield "".join(lines)


@cache
def shapes() -> rdflib.Graph:
    return rdflib.Graph().parse(data="".join(path.read_text("utf-8") for path in files.SHAPES), format="turtle")


def violations(piece: str) -> list[str]:
    _, report, _ = pyshacl.validate(rdflib.Graph().parse(data=piece, format="nt"), shacl_graph=shapes())
    results = report.subjects(rdflib.RDF.type, rdflib.SH.ValidationResult)
    return [
        f"{report.value(each, rdflib.SH.focusNode)}: {report.value(each, rdflib.SH.resultMessage)}" for each in results
    ]


def check_shapes(snapshot: Snapshot, workers: int) -> Counter[str]:
    if workers == 1:
        return Counter({fault for found in map(violations, pieces(snapshot)) for fault in found})
    # Forking is unsafe beside RocksDB's threads.
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        return Counter({fault for found in pool.map(violations, pieces(snapshot)) for fault in found})


def check_repeats(store: Store) -> Counter[str]:
    query = "SELECT ?s ?p { GRAPH ?g { ?s ?p ?o } } GROUP BY ?s ?p ?o HAVING (COUNT(*) > 1)"
    return Counter(f"{row[0]} has a value of {row[1]} in two graphs" for row in store.query(query))


def ingest(path: Path, folder: Path, sample: int | None, workers: int) -> Counter[str]:
    store, faults = sequela.Store(path), Counter[str]()
    store.ingest(ROOT / "examples" / "history.jsonl", workers=workers)
    store.ingest(ROOT / "examples" / "site-notes.csv", domain="archaeology", workers=workers)
    sources = sorted(folder.glob("*.jsonl.gz"))
    if not sources:
        sys.exit(f"{folder} has no .jsonl.gz file")
    with tempfile.TemporaryDirectory() as samples:
        for source in sources if sample else ():
            with gzip.open(source) as lines:
                Path(samples, source.stem).write_bytes(b"".join(islice(lines, sample)))
        report = store.ingest(samples if sample else sources, domain="archaeology", workers=workers)
    faults.update(f"{each.source}:{each.line}: {each.cause}" for each in report.rejections)
    print(f"ingested {report.added:,} records ({report.duplicates:,} repeats) with {report.events:,} events")
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--sample", type=int, metavar="N", help="take only the first N records of each file")
    parser.add_argument("--store", type=Path, help="check this store instead of making one")
    parser.add_argument("--workers", type=int, default=available_cores())
    options = parser.parse_args()
    standard = Standard(options.data / "vocabularies" / "ontologies")
    started = time.monotonic()
    failed = False

    def report(what: str, faults: Counter[str]) -> None:
        nonlocal failed, started
        print(f"{what}: {faults.total():,} faults ({time.monotonic() - started:.0f} s)", flush=True)
        for fault, count in sorted(faults.items())[:MOST_SHOWN]:
            print(f"  {fault}" + (f" ({count:,} times)" if count > 1 else ""))
        failed, started = failed or bool(faults), time.monotonic()

    count, faults = check_terms(standard)
    report(f"{count} CRM terms", faults)
    with tempfile.TemporaryDirectory() as temporary:
        path = options.store or Path(temporary, "store")
        if not options.store:
            report("ingest", ingest(path, options.data / "archaeology", options.sample, options.workers))
        snapshot = Snapshot(StoreFolder(path))
        count, faults = check_uses(standard, snapshot.store)
        report(f"{count:,} uses of CRM properties", faults)
        report(f"{len(snapshot.store):,} quads, each triple once", check_repeats(snapshot.store))
        report("shapes", check_shapes(snapshot, options.workers))
    sys.exit(failed)


if __name__ == "__main__":
    main()
