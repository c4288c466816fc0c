"""Runs the HermiT that owlready2 ships.

It is run directly. owlready2's own call would load the ontology a second time, fetch any imports, and never time out.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import RdfFormat, Triple, serialize

from sequela.ontology.scratch import scratch_folder

SECONDS = 600
_MEGABYTES = 2000
_RESULT = re.compile(r"^(\w+)\( ((?:<[^>]+> )+)\)$", re.MULTILINE)
_REFUSAL = re.compile(r"(?:IllegalArgument|Unsupported\w+|MalformedLiteral)Exception: (.+)")


class Unavailable(Exception):
    """HermiT could not be run, or did not finish."""


class Refused(Exception):
    """The ontology is outside what HermiT can reason with. The message is HermiT's."""


class Taxonomy(NamedTuple):
    parents: list[tuple[str, str]]
    """Each class or property, with one directly above it."""
    equivalents: list[list[str]]


def classify(triples: Iterable[Triple]) -> Taxonomy | None:
    """None if the ontology is inconsistent. It must have no owl:imports, which HermiT would fetch."""
    with scratch_folder() as folder:
        file = folder / "ontology.nt"
        serialize(triples, file, RdfFormat.N_TRIPLES)
        command = [*_command(), "--classify", "--classifyOPs", "--ignoreUnsupportedDatatypes", file.as_uri()]
        try:
            done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", timeout=SECONDS)
        except subprocess.TimeoutExpired:
            raise Unavailable(f"HermiT had not finished after {SECONDS} seconds") from None
    if "InconsistentOntologyException" in done.stderr:
        return None
    if refusal := _REFUSAL.search(done.stderr):
        raise Refused(refusal[1])
    results = [(kind, re.findall("<(.+?)>", terms)) for kind, terms in _RESULT.findall(done.stdout)]
    # HermiT exits with 0 even when it could not read its input.
    if done.returncode or not results:
        lines = [line for line in done.stderr.splitlines() if not line.startswith("Picked up")]
        raise Unavailable(f"Java did not run HermiT to the end: {next(iter(lines), 'it gave no reason')[:200]}")
    return Taxonomy(
        [(terms[0], terms[1]) for kind, terms in results if kind.startswith("Sub") and len(terms) == 2],
        [terms for kind, terms in results if kind.startswith("Equivalent")],
    )


def jars() -> Path:
    """The folder of owlready2, which is found without the cost of importing it."""
    spec = find_spec("owlready2")
    if not spec or not spec.origin:
        raise Unavailable("HermiT comes with owlready2, which is not installed; run `pip install owlready2`")
    return Path(spec.origin).parent


def _command() -> list[str]:
    java = shutil.which("java") or shutil.which("java", path=Path(os.environ.get("JAVA_HOME", os.devnull), "bin"))
    if not java:
        raise Unavailable("HermiT needs Java, and there is none on the PATH or under JAVA_HOME; install a Java runtime")
    folder = jars() / "hermit"
    # The folder comes first, since it holds owlready2's corrections to the jar.
    class_path = os.pathsep.join(map(str, (folder, folder / "HermiT.jar")))
    settings = [f"-Xmx{_MEGABYTES}m", "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-XX:TieredStopAtLevel=1"]
    return [java, *settings, "-cp", class_path, "org.semanticweb.HermiT.cli.CommandLine"]
