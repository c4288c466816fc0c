"""Times exports beside Oxigraph's raw dump, each in a process of its own.

    python benchmarks/export.py STORE [CASE...]

It prints processor time and peak memory. With no case it runs raw and nquads, and fails if nquads has under half the
raw dump's speed or takes over 500 MB.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import sequela

CASES = {
    "nquads": ["a.nq"],
    "gzip": ["a.nq.gz"],
    "turtle": ["a.ttl"],
    "rdfxml": ["a.rdf"],
    "jsonld": ["a.jsonld"],
    "csv": ["a.csv"],
    "geojson": ["a.geojson"],
    "base": ["a.nq", "--base", "https://archive.example/"],
    "confidence": ["a.nq", "--min-confidence", "0.8"],
    "public": ["a.nq", "--profile", "public"],
    "crm": ["a.nq", "--profile", "crm"],
}
RAW = "import sys, pyoxigraph as o; o.Store.read_only(sys.argv[1]).dump(sys.argv[2], o.RdfFormat.N_QUADS)"


def measured(command: list[str]) -> tuple[float, float]:
    """Seconds and megabytes."""
    process = subprocess.Popen([sys.executable, *command], stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"raw, {', '.join(CASES)}")
    arguments = parser.parse_args()
    store = sequela.Store(arguments.store)
    (quads,) = (row["n"] for row in store.query("SELECT (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } }"))
    snapshot = max((arguments.store / "snapshots").iterdir(), key=lambda path: int(path.name))
    print(f"{quads:,} quads\n{'case':12}{'CPU s':>8}{'quads/s':>10}{'MB':>6}{'file MB':>9}")
    results = {}
    for case in arguments.cases or ["raw", "nquads"]:
        with tempfile.TemporaryDirectory() as folder:
            name, *options = ["raw.nq"] if case == "raw" else CASES[case]
            output = Path(folder, name)
            export = ["-m", "sequela", "export", "--store", str(arguments.store), "-o", str(output), *options]
            seconds, peak = results[case] = measured(
                ["-c", RAW, str(snapshot), str(output)] if case == "raw" else export
            )
            print(
                f"{case:12}{seconds:8.1f}{quads / seconds:10,.0f}{peak:6.0f}{output.stat().st_size / 1e6:9,.0f}",
                flush=True,
            )
    if not arguments.cases:
        ratio = results["raw"][0] / results["nquads"][0]
        print(f"nquads runs at {ratio:.2f} of the raw dump's speed")
        sys.exit(ratio < 0.5 or results["nquads"][1] > 500)


if __name__ == "__main__":
    main()
