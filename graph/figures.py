"""Saves matplotlib figures, each whole or not at all."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from sequela.ontology.errors import SequelaError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Each format's way to leave the time out, so that the same figure gives the same file.
_METADATA: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def check_figure_path(path: str | os.PathLike[str]) -> str:
    """The file's format. Call this before long work, so that a slip in the name costs nothing."""
    path = Path(path)
    format = path.suffix.lower().removeprefix(".")
    if format not in _METADATA:
        raise SequelaError(f"{path} does not end in one of {', '.join(f'.{each}' for each in _METADATA)}; rename it")
    if not path.parent.is_dir():
        raise SequelaError(f"{path}: there is no folder {path.parent}; make it, or give another path")
    return format


@contextmanager
def drawing(path: str | os.PathLike[str], width: float, height: float) -> Iterator["Figure"]:
    """An empty figure of that size in inches, which is saved if the block ends well.

    Text is drawn as it is written, dollar signs and all. So a logarithmic axis needs a formatter that writes plain
    numbers, such as `StrMethodFormatter`.
    """
    format = check_figure_path(path)
    from matplotlib import rc_context  # slow to import
    from matplotlib.figure import Figure

    with (
        rc_context({"text.parse_math": False, "text.usetex": False, "svg.hashsalt": "sequela", "svg.fonttype": "none"}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # a name in another script is no fault of the user's
        figure = Figure(figsize=(width, height), layout="constrained")
        yield figure
        from sequela.graph.atomic import replacing  # slow to import, for `sequela --help`

        with replacing(Path(path)) as stream:
            figure.savefig(stream, format=format, dpi=150, metadata=_METADATA[format])
