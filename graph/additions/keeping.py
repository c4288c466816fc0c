"""Adds, lists and removes a store's additions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, cast

from pyoxigraph import QuerySolutions

from sequela.extractors.archaeology.terms.index import by_scheme, classes_of
from sequela.graph.additions.content import Content, Kind, check_ontology, read_content
from sequela.graph.atomic import replacing
from sequela.graph.folder import StoreFolder
from sequela.graph.imports.claims import Claim, open_claims
from sequela.graph.imports.reading import RdfError, default_name
from sequela.graph.imports.settling import THESAURI
from sequela.graph.names import DEFAULT_BASE, Names
from sequela.graph.removal import NotFoundError
from sequela.graph.writer import Writer, open_writer
from sequela.ontology.errors import SequelaError
from sequela.ontology.thesaurus import CLASSES
from sequela.ontology.thesaurus_reading import Statements

_NOT_IN_NAMES = re.compile(r"[^\w.-]+")
_LONGEST_NAME = 60


class Addition(NamedTuple):
    """A file that a store adds to the ontology."""

    name: str
    kind: str
    """"thesaurus" for thesauri and gazetteers, which only archaeological records use, or else "ontology"."""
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
    """How many stored documents the change bears on. Ingesting their files again replaces them."""


def add_files(
    folder: StoreFolder, files: Sequence[str], name: str | None, classes: Iterable[str], base: str | None
) -> OntologyChange:
    """Add all of the files or none. Without a name, each is named after itself."""
    if not files:
        raise RdfError("there is nothing to add; give at least one file")
    wanted = sorted({each.upper().replace("ARTIFACT", "ARTEFACT") for each in classes})
    if unknown := [each for each in wanted if each not in CLASSES]:
        raise SequelaError(f"{unknown[0]!r} is not a class that is linked; use {', '.join(CLASSES)}")
    names = Names(base or (folder.read_manifest().base if folder.exists() else DEFAULT_BASE))
    groups: dict[str, list[str]] = defaultdict(list)
    for file in dict.fromkeys(files):
        groups[_plain(default_name(file) if name is None else name)].append(file)
    # All is read and checked before the store is touched, so a bad file neither makes a store nor holds its lock.
    contents = {
        each: read_content(group, each, names.of("thesaurus", each) + "/", names, wanted)
        for each, group in groups.items()
    }
    curated = {each: content.data for each, content in contents.items() if content.kind == "ontology"}
    if curated:
        kept = [path for path in folder.addition_files() if path.stem not in contents]
        check_ontology(kept, {", ".join(groups[each]): data for each, data in curated.items()})
    with open_writer(folder, names.base) as writer:
        changed = {kind for each, content in contents.items() for kind in _keep(writer, each, content, groups[each])}
        writer.update_ontology()
        outdated = _outdated(writer, changed)
    return OntologyChange(list_additions(folder, contents), outdated)


def list_additions(folder: StoreFolder, only: Iterable[str] | None = None) -> list[Addition]:
    if not folder.additions.is_dir():  # They may be put in place before the first ingest.
        folder.read_manifest()
    wanted = None if only is None else set(only)
    found = [(path.stem, kind, path) for kind, paths in _stored(folder).items() for path in paths]
    return [_described(*each) for each in sorted(found) if wanted is None or each[0] in wanted]


def remove_additions(folder: StoreFolder, wanted: Iterable[str]) -> OntologyChange:
    """Remove additions by name. If one is not found, or another needs it, none is removed."""
    folder.read_manifest()  # a writer would make a store where there is none
    stored = {path.stem for paths in _stored(folder).values() for path in paths}
    gone = {name if name in stored else _plain(default_name(name)): name for name in wanted}
    if missing := [name for each, name in gone.items() if each not in stored]:
        raise NotFoundError(f"there is no addition {missing[0]!r}; `sequela ontology list` lists them")
    kept = [path for path in folder.addition_files() if path.stem not in gone]
    if kept and len(kept) < len(folder.addition_files()):
        check_ontology(kept, {})
    removed = list_additions(folder, gone)
    with open_writer(folder) as writer:
        changed = {kind for each in gone for kind in _keep(writer, each, None, ())}
        writer.update_ontology()
        return OntologyChange(removed, _outdated(writer, changed))


def _plain(name: str) -> str:
    """It names a file."""
    if plain := _NOT_IN_NAMES.sub("-", name)[:_LONGEST_NAME].strip("-."):
        return plain
    raise RdfError(f"{name!r} cannot be an addition's name; give --name a word")


def _stored(folder: StoreFolder) -> Mapping[Kind, Sequence[Path]]:
    return {"ontology": folder.addition_files(), "thesaurus": folder.thesaurus_files()}


def _keep(writer: Writer, name: str, content: Content | None, sources: Sequence[str]) -> list[Kind]:
    """Make this what the name stands for, and return the kinds of file that changed."""
    folder, graph = writer.folder, THESAURI + writer.names.of(name).removeprefix(writer.names.base)
    paths: dict[Kind, Path] = {
        "ontology": folder.additions / f"{name}.ttl",
        "thesaurus": folder.thesauri / f"{name}.nt",
    }
    triples = content.data.decode().split(" .\n")[:-1] if content and content.kind == "thesaurus" else []
    changed: list[Kind] = []
    # The claims are committed last, so a file that cannot be written leaves the graph as it was.
    with open_claims(folder) as claims, claims.transaction():
        if claims.replace(graph, sources, (Claim("", triple) for triple in triples)):
            writer.note([writer.names.prefixes["graph"] + graph])
        if content and not (paths[content.kind].exists() and paths[content.kind].read_bytes() == content.data):
            paths[content.kind].parent.mkdir(exist_ok=True)
            with replacing(paths[content.kind]) as stream:
                stream.write(content.data)
            changed.append(content.kind)
        for kind, path in paths.items():
            if path.exists() and (content is None or kind != content.kind):
                path.unlink()
                changed.append(kind)
    return changed


def _outdated(writer: Writer, changed: set[Kind]) -> int:
    domain = "?domain" if "ontology" in changed else '"archaeology"'
    query = f"SELECT (COUNT(*) AS ?n) {{ ?extractor sq:domain {domain} . ?document sq:extractedBy ?extractor }}"
    rows = writer.store.query(query, prefixes=writer.names.prefixes, use_default_graph_as_union=True)
    return int(next(cast(QuerySolutions, rows))["n"].value) if changed else 0


def _described(name: str, kind: Kind, path: Path) -> Addition:
    statements = Statements.read(path)
    schemes, places = by_scheme(statements), len(statements.points)
    classes = {each for scheme, concepts in schemes.items() for each in classes_of(statements, scheme, concepts)}
    classes |= {"PLACE"} if places else set()
    titles = sorted(filter(None, (statements.title(scheme) for scheme in schemes if scheme)))
    concepts = sum(map(len, schemes.values()))
    return Addition(name, kind, concepts, places, [each for each in CLASSES if each in classes], titles)
