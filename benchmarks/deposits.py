"""Times a bag, a restore and an erasure of one store, and checks that the restored store exports the same bytes.

The store is only read. The work needs about three times its room, under TMPDIR. Needs a POSIX system.
"""

import argparse
import filecmp
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import sequela


def measure(what: str, *arguments: object) -> None:
    started = time.monotonic()
    process = subprocess.Popen([sys.executable, "-m", "sequela", *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{what} failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    seconds = f"{usage.ru_utime + usage.ru_stime:.1f} | {time.monotonic() - started:.1f}"
    print(f"| {what} | {seconds} | {megabytes:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store")
    store = parser.parse_args().store
    status = sequela.Store(store).status()
    print(f"{status.documents:,} documents, {status.quads:,} quads\n")
    print("| | CPU s | Wall s | Peak MB |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as work:
        bag, restored, again = (Path(work, name) for name in ("bag", "restored", "again.nq"))
        measure("`export --bag`", "export", "--bag", "--output", bag, "--store", store)
        measure("`import` of the bag", "import", bag, "--store", restored)
        measure("`export` again", "export", "--output", again, "--store", restored)
        if not filecmp.cmp(bag / "data" / "graph.nq", again, shallow=False):
            sys.exit("the restored store exports other bytes")
        query = "SELECT ?document { ?document a sq:Document } LIMIT 2"
        first, second = (row["document"] for row in sequela.Store(restored).query(query))
        measure("The first write, a `remove`", "remove", first, "--store", restored)
        measure("`remove --erase`", "remove", second, "--erase", "--store", restored)


if __name__ == "__main__":
    main()
