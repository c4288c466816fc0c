"""What a command costs. Needs a POSIX system."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from typing import NamedTuple


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float
    """The peak resident memory of the largest single process. It starts from the caller's, so keep that small."""
    printed: bytes


def measure(*command: object, keep_output: bool = False, settings: Mapping[str, str] | None = None) -> Cost:
    """Ends the program if the command fails. `settings` are added to its environment."""
    words, started = list(map(str, command)), time.perf_counter()
    output = subprocess.PIPE if keep_output else subprocess.DEVNULL
    # Compiling the source at every start is not what users pay.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **(settings or {})}
    with tempfile.TemporaryFile("w+", errors="replace") as messages:
        with subprocess.Popen(words, stdout=output, stderr=messages, env=environment) as process:
            printed = process.stdout.read() if process.stdout else b""
            # Unlike wait(), this gives the usage of the process and of the workers that it has waited for.
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            messages.seek(0)
            sys.exit(f"{messages.read()}failed: {' '.join(words)}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - started, megabytes, printed)
