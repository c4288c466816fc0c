"""Runs the checks of the ontology in turn."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from sequela.ontology.checks.cycles import check_cycles
from sequela.ontology.checks.report import CheckReport, combined
from sequela.ontology.owl.axioms import Axioms, shown
from sequela.ontology.owl.merging import complete, stated_triples


def check_ontology(
    addition_files: Sequence[Path] = (), *, reasoner: bool = True, shown_as: Mapping[Path, str] | None = None
) -> CheckReport:
    """Check the shipped ontology together with these files of Turtle or N-Triples. Nothing is written or fetched.

    `shown_as` gives the names by which findings call files, such as drafts. Raises SequelaError if one is not Turtle.
    """
    stated = stated_triples(addition_files)
    additions = set(addition_files)
    added = Axioms(triple for triple, file in stated.items() if file in additions)
    axioms = complete(stated)
    report = combined(check_cycles(axioms, added))
    sources = {
        shown(term): (shown_as or {}).get(stated[triple], str(stated[triple]))
        for triple in added.triples
        for term in (triple.subject,)
    }
    return report._replace(findings=[each._replace(file=sources.get(each.term, "")) for each in report.findings])
