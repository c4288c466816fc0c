"""Writes an export as a BagIt package, and finds the export in one."""

import logging
import shutil
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import IO, cast

import bagit
from pyoxigraph import RdfFormat, Triple, serialize

from sequela.graph.deposit.about import About
from sequela.graph.deposit.contents import Contents
from sequela.graph.deposit.description import Description
from sequela.graph.deposit.folders import replacing_folder
from sequela.graph.deposit.marks import FULL_EXPORT, DepositError, open_export, read_opening
from sequela.graph.names import Names
from sequela.graph.snapshots import Snapshot
from sequela.ontology import files
from sequela.ontology.owl import ontology_triples
from sequela.ontology.vocabulary import DCAT, FOAF, PREFIXES, SPDX, VOID

_AGENT = "Sequela"
_PREFIXES = PREFIXES | {"dcat": DCAT.iri, "foaf": FOAF.iri, "spdx": SPDX.iri, "void": VOID.iri}

# It logs each fault as well as raising it, and with no handler Python would print that.
logging.getLogger(bagit.__name__).addHandler(logging.NullHandler())


def write_bag(
    path: Path,
    snapshot: Snapshot,
    about: About,
    file_name: str,
    write_data: Callable[[Path], object],
    write_quads: Callable[[IO[bytes]], object],
    *,
    release: str,
    media_type: str,
    base: str | None = None,
    selection: Mapping[str, object] | None = None,
    additions: bool = True,
) -> None:
    """The bag appears whole, or an older one stays as it was.

    `write_data` writes the data file. Unless that is N-Quads, `write_quads` is asked for the same selection as N-Quads,
    to describe it by. `selection` has the export's options, and `additions` says whether curators' files are included.
    """
    about, names = about.tidied(), Names(base) if base else snapshot.names
    curated = snapshot.folder.addition_files() if additions else ()
    _check_can_replace(path, snapshot)
    try:
        with replacing_folder(path) as draft, closing(Contents(names)) as contents:
            write_data(data := draft / file_name)
            if ".nq" in data.suffixes:
                with open_export(data) as stream:
                    shutil.copyfileobj(stream, contents)
            else:
                write_quads(cast(IO[bytes], contents))
            contents.finish()
            description = Description(names, data, contents)
            ontology = files.digest(files.ontology_files(curated))
            _write(draft / "description.ttl", description.catalogue_entry(about, media_type, snapshot.manifest.version))
            _write(draft / "provenance.ttl", description.provenance(snapshot, release, ontology, selection or {}))
            _write(draft / "ontology.ttl", ontology_triples(curated))
            for shapes in files.SHAPES:
                shutil.copyfile(shapes, draft / shapes.name)
            bagit.make_bag(str(draft), _info(about, release), checksums=["sha256", "sha512"])
            _check_can_replace(path, snapshot)
    except OSError as error:
        if error.strerror:
            error.filename = str(path)  # the caller has never heard of the draft
        raise


def full_export_in(path: Path) -> Path:
    """The bag's data file, once every checksum is found right."""
    try:
        bag = bagit.Bag(str(path))
        bag.validate()
    except (bagit.BagError, UnicodeError, ValueError) as error:
        raise DepositError(f"{path} is not a whole bag ({_first_fault(error)}); fetch it again") from None
    for file in sorted(Path(path, name) for name in bag.payload_entries()):
        if read_opening(file):
            return file
    raise DepositError(
        f"the bag {path} holds no full export, so no store can be made from it; "
        f"{FULL_EXPORT}, or name its data file to import that as other RDF"
    )


def _first_fault(error: Exception) -> str:
    fault = next(iter(getattr(error, "details", ())), error)
    return f"{fault.path} does not match its checksum" if isinstance(fault, bagit.ChecksumMismatch) else str(fault)


def _write(path: Path, triples: Iterable[Triple]) -> None:
    with path.open("xb") as stream:
        serialize(triples, stream, RdfFormat.TURTLE, prefixes=_PREFIXES)


def _info(about: About, release: str) -> dict[str, str]:
    info = {
        "Bag-Software-Agent": f"{_AGENT} {release}",
        "External-Description": ". ".join(filter(None, (about.title, about.description))),
        "External-Identifier": about.identifier,
        "Source-Organization": about.publisher,
    }
    return {name: value for name, value in info.items() if value}


def _check_can_replace(path: Path, snapshot: Snapshot) -> None:
    """A slip in --output must not cost someone a folder, nor what they have put into an earlier bag."""
    if not path.resolve().parent.is_dir():
        raise DepositError(f"there is no folder {path.parent}; make it, or give another --output")
    for kept, what in ((Path.cwd(), "the working folder"), (snapshot.folder.path.resolve(), "the store")):
        if kept.is_relative_to(path.resolve()):
            raise DepositError(f"{path} holds {what}, and a bag needs a folder of its own; give another --output")
    if path.exists() and not (path.is_dir() and (not any(path.iterdir()) or _is_own_bag(path))):
        raise DepositError(
            f"{path} is there, and is not just a bag that Sequela wrote; move it away, or give another --output"
        )


def _is_own_bag(path: Path) -> bool:
    try:
        bag = bagit.Bag(str(path))
    except (bagit.BagError, UnicodeError, ValueError):
        return False
    listed = {path / name for name in bag.entries} | {*path.glob("tagmanifest-*.txt")}
    is_ours = str(bag.info.get("Bag-Software-Agent")).startswith(_AGENT)
    return is_ours and all(file in listed for file in path.rglob("*") if file.is_file())
