"""Times `ontology export` and `ontology check`, and with STORE the check of its data. Nothing in STORE is changed.

Times are CPU-seconds of this process and of Java. Memory is this process's peak so far.
"""

import argparse
import io
import resource
import time
from collections.abc import Callable

from sequela.ontology_tools import check_ontology, export_ontology


def measure(name: str, work: Callable[[], object]) -> None:
    def used() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    before, started = used(), time.monotonic()
    work()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{name}: {used() - before:.1f} CPU-s, {time.monotonic() - started:.1f} s, {peak:.0f} MB", flush=True)


def check_store(store: str) -> None:
    report = check_ontology(store=store, reasoner=False)
    for line in (*(": ".join(each) for each in report.checks if each.name.startswith("data")), *report.findings[:20]):
        print(" ", line)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", nargs="?", metavar="STORE")
    store = parser.parse_args().store
    for format in ("turtle", "rdfxml", "html"):
        measure(f"export as {format}", lambda format=format: export_ontology(io.BytesIO(), format=format))
    measure("check without HermiT", lambda: check_ontology(reasoner=False))
    measure("check with HermiT", check_ontology)
    if store:
        measure("check of the store, without HermiT", lambda: check_store(store))


if __name__ == "__main__":
    main()
