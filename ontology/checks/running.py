"""Runs the checks of the ontology in turn."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from pyoxigraph import NamedNode, Quad, Store, Triple

from sequela.ontology.checks.clashes import check_clashes
from sequela.ontology.checks.cycles import check_cycles
from sequela.ontology.checks.dangling import check_dangling
from sequela.ontology.checks.profile import check_profile
from sequela.ontology.checks.reasoning import NAME, check_reasoning
from sequela.ontology.checks.report import CheckReport, Finding, combined, not_run, outcome
from sequela.ontology.checks.validation import validate
from sequela.ontology.owl.index import TripleIndex, shown
from sequela.ontology.owl.merging import complete, stated_triples

ONTOLOGY_SHAPES = Path(__file__).with_name("shapes.ttl")


def check_ontology(
    addition_files: Sequence[Path] = (), *, reasoner: bool = True, shown_as: Mapping[Path, str] | None = None
) -> CheckReport:
    """Check the shipped ontology together with these files of Turtle or N-Triples. Nothing is written or fetched.

    `shown_as` gives the names by which findings call files, such as drafts. Raises SequelaError if one is not Turtle.
    """
    sources = stated_triples(addition_files)
    added = TripleIndex(triple for triple, file in sources.items() if file)
    axioms = complete(sources)
    dangling, profile, clashes = check_dangling(TripleIndex(sources)), check_profile(axioms), check_clashes(axioms)
    if not reasoner:
        reasoning = not_run(NAME, "consistency and classification were not asked for")
    elif not profile.passed:
        reasoning = not_run(NAME, "consistency and classification were not checked: HermiT needs OWL 2 DL")
    else:
        reasoning = check_reasoning(axioms, added, {each.term for each in clashes.findings})
    shapes = _check_shapes(list(sources), {each.term for each in dangling.errors})
    report = combined(dangling, check_cycles(axioms, added), shapes, profile, clashes, reasoning)
    files = _files_of_terms(sources, shown_as or {}) if report.findings else {}
    return report._replace(findings=[each._replace(file=files.get(each.term, "")) for each in report.findings])


def _check_shapes(stated: list[Triple], dangling: set[str]) -> CheckReport:
    """A dangling term breaks shapes too, but is mended by the finding that names it."""
    store, graph = Store(), NamedNode("urn:ontology")
    store.bulk_extend(Quad(subject, predicate, value, graph) for subject, predicate, value in stated)
    done = validate(store, [ONTOLOGY_SHAPES])
    findings = [
        Finding("ontology shapes", each.severity, shown(each.node), each.problem, each.fix or "mend it")
        for each in done.violations
    ]
    report = outcome("ontology shapes", done.scope(f"all {len(stated):,} triples"), findings)
    kept = [each for each in findings if dangling.isdisjoint([each.term, *each.problem.replace(",", " ").split()])]
    return report._replace(findings=kept)


def _files_of_terms(sources: Mapping[Triple, Path | None], shown_as: Mapping[Path, str]) -> dict[str, str]:
    """The last addition that describes each term or, failing that, that uses it."""
    added = [(triple, shown_as.get(file, str(file))) for triple, file in sources.items() if file]
    files = {term: file for triple, file in added for term in (triple.predicate, triple.object)}
    files |= {triple.subject: file for triple, file in added}
    return {shown(term): file for term, file in files.items() if isinstance(term, NamedNode)}
