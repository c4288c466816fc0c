"""What a worker elsewhere must have to extract as this machine would: the same release, and the user's own files."""

import hashlib
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import sequela
from sequela.extractors.tagger import files
from sequela.ontology import files as ontology_files
from sequela.ontology import world
from sequela.pipeline import Setup

_PACKAGES = ("sequela.ontology", "sequela.extractors", "sequela.graph")


@cache
def installation() -> dict[str, str]:
    """Whatever is installed that decides the graph, with the likeliest difference first."""
    from sequela.extractors.archaeology import tagging

    code = hashlib.sha256()
    for package in _PACKAGES:
        for file in sorted(Path(import_module(package).__path__[0]).rglob("*.py"), key=Path.as_posix):
            code.update(file.read_bytes())
    return {
        "release": sequela.__version__,
        "news model": files.model_version(),
        "archaeology model": files.model_version(tagging.SHIPPED),
        "ontology": ontology_files.digest(ontology_files.ontology_files(())),
        "world knowledge": world.version(),
        "source code": code.hexdigest()[:16],
    }


class Parcel(NamedTuple):
    """One run's work, with the content of the files that its setup names."""

    work: Callable[[Setup, Any], Any]
    setup: Setup
    contents: dict[str, bytes]
    """By their paths in a worker's folder."""

    def unpack(self, folder: Path) -> Setup:
        """Write the files, and give the setup that names them there."""
        from sequela.extractors.archaeology import tagging

        for name, content in self.contents.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content)
        additions, thesauri = (
            tuple(folder / name for name in self.contents if name.startswith(f"{part}/"))
            for part in ("additions", "thesauri")
        )
        model = folder / "model" if (folder / "model").is_dir() else tagging.SHIPPED
        settings = self.setup.archaeology
        return self.setup._replace(
            archaeology=settings and settings._replace(model=model), additions=additions, thesauri=thesauri
        )


def pack(work: Callable[[Setup, Any], Any], setup: Setup) -> Parcel:
    from sequela.extractors.archaeology import tagging

    parts = {"additions": setup.additions, "thesauri": setup.thesauri}
    if setup.archaeology and setup.archaeology.model != tagging.SHIPPED:
        parts["model"] = tuple(setup.archaeology.model / name for name in (files.NETWORK, files.LABELS, files.PIECES))
    contents = {f"{part}/{path.name}": path.read_bytes() for part, paths in parts.items() for path in paths}
    # Another system could not even unpickle this one's paths.
    settings = setup.archaeology and setup.archaeology._replace(model="")  # type: ignore[arg-type]
    return Parcel(work, setup._replace(archaeology=settings, additions=(), thesauri=()), contents)
