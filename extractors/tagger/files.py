"""Where a tagger's files are. Light to import."""

import hashlib
from functools import cache
from pathlib import Path

SHIPPED = Path(__file__).with_name("model")
NETWORK = "tagger.onnx"
LABELS = "labels.json"
PIECES = "pieces.txt"


@cache
def model_version(folder: Path = SHIPPED) -> str:
    """Changes whenever the weights or their labels do."""
    digest = hashlib.sha256()
    for name in (NETWORK, LABELS, PIECES):
        digest.update((folder / name).read_bytes())
    return digest.hexdigest()[:16]
