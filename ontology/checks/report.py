"""What a check of the ontology or of a store's data found."""

from typing import Literal, NamedTuple

from sequela.ontology.files import OntologyError

Severity = Literal["error", "warning"]


class Finding(NamedTuple):
    check: str
    severity: Severity
    """Only an error fails the check."""
    term: str
    """With its prefix, or an IRI in angle brackets."""
    problem: str
    """Reads on from the term: "is its own subclass"."""
    fix: str
    file: str = ""
    """The addition that speaks of the term, if one does."""

    def __str__(self) -> str:
        return f"{self.file}{': ' if self.file else ''}{self.term} {self.problem}; {self.fix}"


class Check(NamedTuple):
    name: str
    status: Literal["passed", "failed", "not run"]
    scope: str
    """Exactly what was checked, or why nothing was."""


class CheckReport(NamedTuple):
    checks: list[Check]
    findings: list[Finding]
    """Errors first."""

    @property
    def errors(self) -> list[Finding]:
        return [each for each in self.findings if each.severity == "error"]

    @property
    def passed(self) -> bool:
        """No check failed. One that did not run does not count against it."""
        return all(each.status != "failed" for each in self.checks)

    def raise_if_failed(self) -> None:
        if errors := self.errors:
            more = f" (and {len(errors) - 1:,} more, which `sequela ontology check FILE` lists)" if errors[1:] else ""
            raise OntologyError(f"{errors[0]}{more}")


def outcome(name: str, scope: str, findings: list[Finding]) -> CheckReport:
    """The report of one check that ran."""
    failed = any(each.severity == "error" for each in findings)
    return CheckReport([Check(name, "failed" if failed else "passed", scope)], findings)


def not_run(name: str, reason: str) -> CheckReport:
    return CheckReport([Check(name, "not run", reason)], [])


def combined(*reports: CheckReport) -> CheckReport:
    findings = dict.fromkeys(each for report in reports for each in report.findings)
    return CheckReport(
        [each for report in reports for each in report.checks], sorted(findings, key=lambda each: each.severity)
    )
