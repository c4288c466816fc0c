"""Exports and checks the ontology, with or without a store."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, NamedTuple

from pyoxigraph import NamedNode

from sequela.extraction import StorePath, curated_folder
from sequela.graph.additions.drafts import Draft, drafted, files_of, name_of
from sequela.graph.atomic import replacing
from sequela.graph.conformance import check_data
from sequela.graph.folder import StoreFolder
from sequela.graph.snapshots import Snapshot
from sequela.ontology import checks
from sequela.ontology.checks.dangling import defined_terms
from sequela.ontology.checks.profile import check_profile
from sequela.ontology.checks.report import CheckReport, Finding, combined, not_run, outcome
from sequela.ontology.errors import SequelaError
from sequela.ontology.files import OntologyError
from sequela.ontology.owl import ontology_triples
from sequela.ontology.owl.index import TripleIndex
from sequela.ontology.owl.merging import stated_triples
from sequela.ontology.owl.reference import reference_page
from sequela.ontology.owl.writing import serialised
from sequela.ontology.scratch import scratch_folder

_SUFFIXES = {"turtle": (".ttl",), "rdfxml": (".owl", ".rdf", ".xml"), "html": (".html", ".htm")}


class OntologyExport(NamedTuple):
    format: str
    terms: int
    triples: int
    additions: list[str]
    """The names of the store's additions that it holds."""
    outside_dl: list[Finding]
    """What those say that keeps it out of OWL 2 DL. The shipped ontology has nothing of the kind."""


def export_ontology(
    output: StorePath | IO[bytes], *, format: str | None = None, store: StorePath | None = None
) -> OntologyExport:
    """Write the ontology, with the store's additions, as "turtle", "rdfxml" or "html": by default as the suffix says.

    The same ontology gives the same bytes. A file appears whole or not at all.
    """
    folder = curated_folder(store)
    path = _checked_path(Path(output), folder) if isinstance(output, str | os.PathLike) else None
    format = _chosen_format(format, path)
    additions = files_of(folder) if folder else []
    triples = ontology_triples(additions)
    data = (
        reference_page(triples)
        if format == "html"
        else serialised(triples, "turtle" if format == "turtle" else "rdfxml")
    )
    if path:
        with replacing(path) as stream:
            stream.write(data)
    elif not isinstance(output, str | os.PathLike):
        output.write(data)
    index = TripleIndex(triples)
    terms = sum(isinstance(term, NamedNode) for term in index.about) - 1
    return OntologyExport(format, terms, len(triples), list(map(name_of, additions)), check_profile(index).errors)


def check_ontology(
    files: StorePath | Iterable[StorePath] = (),
    *,
    store: StorePath | None = None,
    name: str | None = None,
    reasoner: bool = True,
    data: bool = True,
    on_progress: Callable[[int, int], object] | None = None,
) -> CheckReport:
    """Check the ontology as it would be with `files` added, as `name` or each under its own, and the store's data.

    Nothing is changed or fetched. Faults are findings of the report; only a file that cannot be read raises an error.
    `on_progress` is told how many of the searches of the data are done, and how many there are.
    """
    paths = [os.fspath(path) for path in ([files] if isinstance(files, str | os.PathLike) else files)]
    folder = curated_folder(store)
    with scratch_folder() as empty, drafted(folder or StoreFolder(empty), None, paths, name) as draft:
        report = checks.check_ontology(draft.files, reasoner=reasoner, shown_as=draft.shown_as)
        report = combined(report, _check_extraction(draft) if report.passed else not_run("extraction", _MEND_FIRST))
        if not data or not folder or not folder.exists():
            return combined(report, not_run("data shapes", "there is no store" if data else "they were not asked for"))
        defined = defined_terms(TripleIndex(stated_triples(draft.files)))
    return combined(report, check_data(Snapshot(folder), defined, on_progress))


_MEND_FIRST = "it is tried once the other checks of the ontology pass"


def _check_extraction(draft: Draft) -> CheckReport:
    findings = []
    try:
        draft.check_usable()
    except OntologyError as error:
        problem, _, fix = str(error).partition("; ")
        findings.append(Finding("extraction", "error", "Extraction", f"cannot use {problem}", fix or "mend it"))
    return outcome("extraction", "that the lexicon, the causal rules and the places load", findings)


def _checked_path(path: Path, folder: StoreFolder | None) -> Path:
    if path.is_dir():
        raise SequelaError(f"{path} is a folder; give a file, such as {path / 'sequela.ttl'} or {path / 'index.html'}")
    if folder and path.resolve().is_relative_to(folder.path.resolve()):
        raise SequelaError(f"{path} is inside the store, where it could be taken for an addition; write it elsewhere")
    return path


def _chosen_format(format: str | None, path: Path | None) -> str:
    if format is None and path and path.suffix:
        format = next((name for name, suffixes in _SUFFIXES.items() if path.suffix.lower() in suffixes), None)
        if format is None:
            raise SequelaError(f"{path} has no suffix of a format; end it in .ttl, .owl or .html, or give --format")
    if format is not None and format not in _SUFFIXES:
        raise SequelaError(f"{format!r} is not a format of the ontology; use {', '.join(_SUFFIXES)}")
    return format or "turtle"
