"""Messages and progress on standard error, and making text safe to show."""

import re
import shutil
import sys
import time
from collections.abc import Callable

# Control characters, and the marks that reorder text so that it reads as something else.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def safe(text: str) -> str:
    """One line that a terminal shows and does not obey."""
    return _UNSAFE.sub(" ", text)


def tell(message: str) -> None:
    """Print one line on standard error, over any progress line."""
    print(_clear_line() + safe(message), file=sys.stderr, flush=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _clear_line() -> str:
    return f"\r{' ' * (shutil.get_terminal_size().columns - 1)}\r" if sys.stderr.isatty() else ""


class Progress:
    """One line that a terminal keeps rewriting; in a log, a new line every ten seconds."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._interval = 0.2 if self._live else 10
        self._started = self._shown = time.monotonic()

    def update(self, describe: Callable[[], str]) -> None:
        now = time.monotonic()
        if now - self._shown >= self._interval:
            self._shown = now
            line = f"{now - self._started:.0f} s: {describe()}"
            if self._live:
                print(
                    _clear_line() + line[: shutil.get_terminal_size().columns - 1], end="", file=sys.stderr, flush=True
                )
            else:
                tell(line)

    def close(self) -> None:
        print(_clear_line(), end="", file=sys.stderr, flush=True)
