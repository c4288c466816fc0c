"""Checks all that a store holds against the SHACL shapes, and for terms that the ontology does not define."""

from collections.abc import Collection
from itertools import islice
from typing import cast

from pyoxigraph import Literal, NamedNode, Quad, QuerySolutions

from sequela.graph.snapshots import Snapshot
from sequela.ontology import files
from sequela.ontology.checks.dangling import is_ours
from sequela.ontology.checks.report import CheckReport, Finding, combined, outcome
from sequela.ontology.checks.validation import OnProgress, validate
from sequela.ontology.owl.index import Value, short, shown
from sequela.ontology.vocabulary import RDF, SQ

_NAMING_TERMS = (RDF.type, SQ.wouldBe, SQ.rule)
_QUADS_LOOKED_AT = 200
_FIXES = {
    "graph/import/": "mend the imported file, and import it again",
    "graph/endpoint/": "fetch the facts again, or drop them with `sequela enrich --remove`",
    "graph/thesaurus/": "mend the thesaurus, and add it again",
    "document/": "remove the document {name}, and ingest it again",
    "graph/ontology": "mend the addition that describes it, and add it again",
    "graph/rules": "run `sequela learn` again",
    "graph/predictions/": "save the predictions {name} again",
    **{f"graph/{kind}/": f"run `sequela {kind}` again" for kind in ("remember", "ideas", "topics")},
}
"""By how the graph's name begins. Users' own RDF comes first, as the likeliest to be at fault."""
_REBUILD = "ingest the documents that lead to it again, or all of them into a new store"


def check_data(snapshot: Snapshot, defined: Collection[str], on_progress: OnProgress | None = None) -> CheckReport:
    """`defined` are the ontology's terms."""
    done = validate(snapshot.store, files.SHAPES, on_progress)
    findings = [
        Finding("data shapes", each.severity, shown(each.node), each.problem, _fix(snapshot, each.node))
        for each in done.violations
    ]
    quads = f"all {len(snapshot.store):,} quads of version {snapshot.manifest.version}"
    return combined(outcome("data shapes", done.scope(quads), findings), _check_terms(snapshot, defined))


def _check_terms(snapshot: Snapshot, defined: Collection[str]) -> CheckReport:
    findings, count = [], 0
    for predicate in (None, *map(NamedNode, _NAMING_TERMS)):
        query = f"SELECT DISTINCT ?term {{ GRAPH ?g {{ ?s {f'{predicate} ?term' if predicate else '?term ?o'} }} }}"
        for term in sorted((row["term"] for row in cast(QuerySolutions, snapshot.store.query(query))), key=str):
            count += 1
            if isinstance(term, NamedNode) and is_ours(term.value) and term.value not in defined:
                uses = snapshot.store.quads_for_pattern(None, predicate or term, term if predicate else None)
                # What the ontology's own graph says is the business of the ontology's checks.
                for use in islice((each for each in uses if _graph(each) != snapshot.names.ontology_graph), 1):
                    problem = f"is used by {use.subject}, but the ontology does not define it"
                    fix = f"add the file that defined it again, or {_fix_in(snapshot, {_graph(use)})}"
                    findings.append(Finding("data terms", "error", short(term.value), problem, fix))
    return outcome("data terms", f"the {count:,} classes, properties and rules that the store uses", findings)


def _fix(snapshot: Snapshot, node: Value) -> str:
    find = snapshot.store.quads_for_pattern
    own = [] if isinstance(node, Literal) else list(islice(find(node, None, None), _QUADS_LOOKED_AT))
    return _fix_in(snapshot, set(map(_graph, own or islice(find(None, None, node), _QUADS_LOOKED_AT))))


def _fix_in(snapshot: Snapshot, graphs: set[str]) -> str:
    for start, fix in _FIXES.items():
        for graph in sorted(graphs):
            if graph.startswith(snapshot.names.base + start):
                return fix.format(name=f"<{graph}>")
    return _REBUILD


def _graph(quad: Quad) -> str:
    return quad.graph_name.value if isinstance(quad.graph_name, NamedNode) else ""
