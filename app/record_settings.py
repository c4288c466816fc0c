"""Remembers the model and field map that site records were ingested with, so that they can be extracted again."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from sequela.domains import Archaeology, FieldMaps, ModelPath, choose_domain
from sequela.extractors.readers.field_map import read_field_map
from sequela.graph.atomic import replacing
from sequela.graph.folder import StoreFolder
from sequela.ontology.errors import SequelaError

_VERSION = re.compile(r"(?P<weights>.*) threshold=(?P<threshold>\S+) (?P<fields>fields=\w+)")


class UnknownSettingsError(SequelaError):
    """Says what must be given to extract some records again."""


def keep_settings(folder: StoreFolder, archaeology: Archaeology | None) -> None:
    """The caller holds the writer's lock."""
    if archaeology is None:
        return
    from sequela.extractors.archaeology.tagging import SHIPPED

    settings = {
        "model": None if archaeology.model == SHIPPED else str(archaeology.model),
        "field_map": dict(archaeology.field_map.given) | {"grid": archaeology.field_map.grid},
    }
    path = _file(folder, archaeology.version)
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as stream:
        stream.write(json.dumps(settings, indent=2).encode() + b"\n")


def settings_of(
    folder: StoreFolder, version: str, model: ModelPath | None = None, field_map: FieldMaps | None = None
) -> Archaeology:
    """Those that gave a stored model version. `model` and `field_map` serve only if they prove to be the same."""
    stated = _VERSION.fullmatch(version)
    if stated is None:
        raise UnknownSettingsError("the store does not say how they were read; ingest their files again")
    kept, threshold = _read(_file(folder, version)), float(stated["threshold"])
    shipped = choose_domain("archaeology", None, threshold, None)
    assert shipped
    maps = (shipped._replace(field_map=read_field_map(each)) for each in (kept.get("field_map"), field_map, None))
    found = next((each for each in maps if each.version.endswith(stated["fields"])), None)
    if found is None:
        raise UnknownSettingsError(
            "the store does not know their field map; give it to `sequela ontology apply` as you did to `ingest`"
        )
    # A later release's own model stands in for an earlier one's, as it does in ingest.
    if found.weights == stated["weights"] or ("model" in kept and kept["model"] is None):
        return found
    for path in filter(None, (model, kept.get("model"))):
        if Path(path).is_dir():
            own = choose_domain("archaeology", path, threshold, None)
            if own and own.weights == stated["weights"]:
                return own._replace(field_map=found.field_map)
    where = f"is no longer at {kept['model']}" if "model" in kept else "is not known"
    raise UnknownSettingsError(
        f"their model {where}; give it to `sequela ontology apply --model`, or ingest them again"
    )


def _file(folder: StoreFolder, version: str) -> Path:
    return folder.path / "settings" / f"{hashlib.blake2b(version.encode(), digest_size=8).hexdigest()}.json"


def _read(path: Path) -> dict[str, Any]:
    """Nothing, if the file is missing or damaged: the version still tells whether other settings are right."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, TypeError, ValueError):
        return {}
