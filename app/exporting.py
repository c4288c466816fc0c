"""Exports, as Python callers see them."""

import os
from pathlib import Path
from typing import IO

from sequela.graph.export import export_to_file, export_to_stream
from sequela.graph.snapshots import Snapshot


def export(snapshot: Snapshot, output: str | os.PathLike[str] | IO[bytes]) -> None:
    if isinstance(output, str | os.PathLike):
        export_to_file(snapshot, Path(output))
    else:
        export_to_stream(snapshot, output)
