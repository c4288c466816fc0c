"""Curators' checks of the ontology. docs/ontology-tools.md says what each one finds."""

from sequela.ontology.checks.report import Check, CheckReport, Finding
from sequela.ontology.checks.running import check_ontology

__all__ = ["Check", "CheckReport", "Finding", "check_ontology"]
