"""Puts a draft of additions into a store, and lists what is there.

The additions that a change replaces go to earlier/N/, until no stored document still needs comparing with them.
"""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from sequela.extractors.archaeology.terms.index import by_scheme, classes_of
from sequela.graph.additions.drafts import Draft, contents_of, files_of, name_of, write_contents
from sequela.graph.atomic import replacing
from sequela.graph.folder import StoreError, StoreFolder
from sequela.graph.imports.claims import Claim, open_claims
from sequela.graph.imports.settling import THESAURI
from sequela.graph.writer import Writer
from sequela.ontology.files import EDITS, read_layers, read_quads
from sequela.ontology.thesaurus import CLASSES
from sequela.ontology.thesaurus_reading import Statements


class Addition(NamedTuple):
    """A file that a store adds to the ontology."""

    name: str
    kind: str
    """"thesaurus" for the thesauri and gazetteers of site records, "edits" for those of an export, or "ontology"."""
    concepts: int
    places: int
    classes: list[str]
    """Those of entity that are linked to it."""
    titles: list[str]
    """Of its concept schemes."""


class OntologyChange(NamedTuple):
    additions: list[Addition]
    """Those added or removed."""
    outdated: int
    """How many stored documents still wait for `apply`."""
    extracted: int = 0
    """How many were extracted again."""
    rules_stale: bool = False
    """The store has learned rules, and `learn` would now give others."""
    notes: Sequence[str] = ()
    """Warnings, checks that did not run, and why documents still wait."""


def list_additions(folder: StoreFolder, only: Iterable[str] | None = None) -> list[Addition]:
    if not folder.additions.is_dir():  # They may be put in place before the first ingest.
        folder.read_manifest()
    wanted = None if only is None else set(only)
    return [
        _described(path) for path in sorted(files_of(folder), key=name_of) if wanted is None or name_of(path) in wanted
    ]


def keep(writer: Writer, draft: Draft) -> None:
    folder, after = writer.folder, contents_of(draft.folder)
    if contents_of(folder) != draft.before:
        raise StoreError(f"the additions of {folder.path} changed while this change was checked; run it again")
    changed = [path for path in sorted({*draft.before, *after}) if draft.before.get(path) != after.get(path)]
    if changed:
        _set_aside(folder, draft.before)
    # The claims are committed last, so a file that cannot be written leaves the graph as it was.
    with open_claims(folder) as claims, claims.transaction():
        sources = {each.graph: each.sources for each in claims.claimants()}
        for name, triples in _thesauri(draft, changed).items():
            graph = THESAURI + writer.names.of(name).removeprefix(writer.names.base)
            given = draft.sources.get(name) or sources.get(graph, ())
            if claims.replace(graph, given, (Claim("", triple) for triple in triples)):
                writer.note([writer.names.prefixes["graph"] + graph])
        for path in sorted(changed, key=lambda each: each not in after):
            if path in after:
                (folder.path / path).parent.mkdir(exist_ok=True)
                with replacing(folder.path / path) as stream:
                    stream.write(after[path])
            else:
                (folder.path / path).unlink()
    writer.update_ontology()


def earlier_folders(folder: StoreFolder) -> list[StoreFolder]:
    """Each holds the store's additions as they once were."""
    return [StoreFolder(path) for path in sorted((folder.path / "earlier").glob("[0-9]*"))]


def forget_earlier(folder: StoreFolder) -> None:
    shutil.rmtree(folder.path / "earlier", ignore_errors=True)


def _set_aside(folder: StoreFolder, contents: dict[Path, bytes]) -> None:
    earlier = folder.path / "earlier"
    shutil.rmtree(earlier / "new", ignore_errors=True)
    write_contents(StoreFolder(earlier / "new"), contents)
    numbers = (int(each.path.name) for each in earlier_folders(folder))
    (earlier / "new").rename(earlier / str(max(numbers, default=0) + 1))


def _thesauri(draft: Draft, changed: Sequence[Path]) -> dict[str, list[str]]:
    """The triples in force of each thesaurus that the change, or a killed run of it, may have borne on."""
    stored, curated = draft.folder.thesaurus_files(), draft.folder.addition_files()
    names = {*draft.sources, *map(name_of, changed)}
    if any(path.suffix == ".ttl" for path in changed):  # It may retract, or have retracted, what a thesaurus says.
        names.update(map(name_of, stored))
    wanted = [path for path in stored if name_of(path) in names]
    layers = read_layers([*wanted, *curated]) if wanted else {}
    return {name: [] for name in names} | {name_of(path): list(map(str, layers[path])) for path in wanted}


def _described(path: Path) -> Addition:
    statements = Statements(read_quads([path]), str(path))
    schemes, places = by_scheme(statements), len(statements.points)
    classes = {each for scheme, concepts in schemes.items() for each in classes_of(statements, scheme, concepts)}
    classes |= {"PLACE"} if places else set()
    titles = sorted(filter(None, (statements.title(scheme) for scheme in schemes if scheme)))
    concepts = sum(map(len, schemes.values()))
    kind = "edits" if path.name.endswith(EDITS) else "ontology" if path.suffix == ".ttl" else "thesaurus"
    return Addition(name_of(path), kind, concepts, places, [each for each in CLASSES if each in classes], titles)
