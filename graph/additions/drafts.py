"""A store's additions as a change would leave them, in a folder apart, where they can be checked and tried."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pyoxigraph import Quad

from sequela.extractors.grounding.places.curated import curated_senses
from sequela.graph.additions import edits
from sequela.graph.additions.content import read_content
from sequela.graph.additions.tables import is_table
from sequela.graph.folder import StoreFolder
from sequela.graph.imports.reading import RdfError, default_name, read_rdf
from sequela.graph.names import DEFAULT_BASE, Names
from sequela.graph.removal import NotFoundError
from sequela.ontology import word_tables
from sequela.ontology.causal_rules import read_wordings
from sequela.ontology.errors import SequelaError
from sequela.ontology.facts import Facts, OntologyError
from sequela.ontology.files import EDITS, read_layers
from sequela.ontology.layers import Overrides
from sequela.ontology.lexicon import SHIPPED, Lexicon
from sequela.ontology.scratch import scratch_folder
from sequela.ontology.thesaurus import CLASSES
from sequela.ontology.vocabulary import RDFS, VN

_NOT_IN_NAMES = re.compile(r"[^\w.-]+")
_LONGEST_NAME = 60
_OWL_SUFFIXES = (".owl", ".owx", ".ofn", ".omn")


def files_of(folder: StoreFolder) -> list[Path]:
    return [*folder.addition_files(), *folder.thesaurus_files()]


def contents_of(folder: StoreFolder) -> dict[Path, bytes]:
    """By path within the folder."""
    return {path.relative_to(folder.path.absolute()): path.read_bytes() for path in files_of(folder)}


def name_of(file: Path) -> str:
    return file.name.removesuffix(EDITS) if file.name.endswith(EDITS) else file.stem


def plain_name(name: str) -> str:
    """It names a file."""
    if plain := _NOT_IN_NAMES.sub("-", name)[:_LONGEST_NAME].strip("-."):
        return plain
    raise RdfError(f"{name!r} cannot be an addition's name; give --name a word")


def write_contents(folder: StoreFolder, contents: dict[Path, bytes]) -> None:
    """Into a folder that is not yet in use."""
    folder.thesauri.mkdir(parents=True)
    for path, data in contents.items():
        (folder.path / path).write_bytes(data)


class Draft:
    def __init__(self, store: StoreFolder, folder: StoreFolder, names: Names) -> None:
        self.folder = folder
        """It holds additions and nothing else."""
        self.names = names
        self.before = contents_of(store)
        self.sources: dict[str, Sequence[str]] = {}
        """The user's files, by the name that they are added under."""
        self._store = store
        write_contents(folder, self.before)

    @property
    def files(self) -> list[Path]:
        return files_of(self.folder)

    @property
    def shown_as(self) -> dict[Path, str]:
        """What to call each file in a message."""
        return {
            path: ", ".join(self.sources.get(name_of(path), ())) or f"the addition {name_of(path)}"
            for path in self.files
        }

    def add(self, name: str, files: Sequence[str], classes: Sequence[str]) -> None:
        base = self.names.of("thesaurus", name) + "/"
        graphs = [_read(file, base, self.names) for file in files if not is_table(file)]
        self.sources[name] = files
        if any(map(edits.is_export, graphs)):
            if len(files) > 1 or classes:
                raise RdfError(f"{', '.join(files)}: an export of the ontology is added alone, and without --for")
            self._add_edits(name, files[0], graphs[0])
            return
        content = read_content(files, graphs, name, base, classes)
        self.remove(name)
        is_thesaurus = content.kind == "thesaurus"
        path = self.folder.thesauri / f"{name}.nt" if is_thesaurus else self.folder.additions / f"{name}.ttl"
        path.write_bytes(content.data)

    def _add_edits(self, name: str, file: str, quads: Sequence[Quad]) -> None:
        path = self.folder.additions / (name + EDITS)
        if any(name_of(each) == name and each != path for each in self.files):
            raise RdfError(f"{file}: an addition is called {name} already; give the edits another --name")
        if (found := edits.edits_of(quads, self.files, file)) is None:
            return
        for each in (path, *found.absorbed):
            if each != path or not (found.turtle and each.exists() and edits.are_same(each.read_bytes(), found.turtle)):
                each.unlink(missing_ok=True)
        if found.turtle and not path.exists():
            path.write_bytes(found.turtle)

    def remove(self, name: str) -> None:
        for path in self.files:
            if name_of(path) == name:
                path.unlink()

    def check_usable(self) -> None:
        """Raises OntologyError unless extraction can run with these additions."""
        try:
            _check_deletions(self.folder.addition_files())
            facts = Lexicon.load(*self.folder.addition_files()).facts
            curated_senses(facts)
            read_wordings(facts)
        except OntologyError as error:
            message = str(error)
            for path, shown in self.shown_as.items():
                message = message.replace(str(path), shown)
            raise OntologyError(message) from None

    def check(self, *, reasoner: bool) -> list[str]:
        """Raises OntologyError for a fault that the change brings. Returns warnings, and what was not checked."""
        from sequela.ontology.checks import check_ontology

        files, shown_as = self.folder.addition_files(), self.shown_as
        before = {path.name: data for path, data in self.before.items() if path.suffix == ".ttl"}
        # Publishers' thesauri are taken as they are, loops and all.
        if not files or {path.name: path.read_bytes() for path in files} == before:
            return []
        _check_deletions(files)  # The other checks would only list what then dangles.
        report = check_ontology(files, reasoner=reasoner, shown_as=shown_as)
        if not report.passed and before:  # A fault that is there already must not stand in the way of mending another.
            known = {each[:4] for each in check_ontology(self._store.addition_files(), reasoner=reasoner).errors}
            report = report._replace(findings=[each for each in report.findings if each[:4] not in known])
        report.raise_if_failed()
        self.check_usable()
        given = {", ".join(sources) for sources in self.sources.values()}
        notes = [str(each) for each in report.findings if each.file in given]
        skipped = [each for each in report.checks if each.status == "not run" and reasoner]
        return notes + [f"The {each.name} check did not run: {each.scope}" for each in skipped]


@contextmanager
def drafted(
    folder: StoreFolder,
    base: str | None,
    files: Sequence[str] = (),
    name: str | None = None,
    classes: Iterable[str] = (),
    removed: Iterable[str] = (),
) -> Iterator[Draft]:
    """With the files added, as `name` or each under its own, and without the additions `removed`."""
    wanted = sorted({each.upper().replace("ARTIFACT", "ARTEFACT") for each in classes})
    if unknown := [each for each in wanted if each not in CLASSES]:
        raise SequelaError(f"{unknown[0]!r} is not a class that is linked; use {', '.join(CLASSES)}")
    groups: dict[str, list[str]] = defaultdict(list)
    for file in dict.fromkeys(files):
        groups[plain_name(default_name(file) if name is None else name)].append(file)
    names = Names(base or (folder.read_manifest().base if folder.exists() else DEFAULT_BASE))
    with scratch_folder() as temporary:
        draft = Draft(folder, StoreFolder(temporary), names)
        for each in stored_names([folder], removed):
            draft.remove(each)
        for each, group in groups.items():
            draft.add(each, group, wanted)
        yield draft


def stored_names(folders: Sequence[StoreFolder], written: Iterable[str]) -> list[str]:
    """The additions that users mean by these names, or by the names of their files."""
    stored = {name_of(path) for folder in folders for path in files_of(folder)}
    found = {name if name in stored else plain_name(default_name(name)): name for name in written}
    if missing := [name for each, name in found.items() if each not in stored]:
        raise NotFoundError(f"there is no addition {missing[0]!r}; `sequela ontology list` lists them")
    return list(found)


def _read(file: str, base: str, names: Names) -> list[Quad]:
    try:
        return list(read_rdf(file, base, names))
    except RdfError as error:
        if file.lower().endswith(_OWL_SUFFIXES) and Path(file).is_file():
            raise RdfError(f"{error}. OWL's own syntaxes are not read: save it as RDF/XML or Turtle") from None
        raise


def _check_deletions(files: Sequence[Path]) -> None:
    overrides = Overrides()
    read_layers(files, overrides)
    if moved := {iri for iri, predicate, _ in overrides.retracted if predicate == RDFS.subClassOf and iri in VN}:
        tops = {VN[each.top] for each in Lexicon.load().classes.values()}
        parents = Facts([*SHIPPED, *files], also_hashed=word_tables.PATH).table(RDFS.subClassOf)
        for iri in sorted((moved & tops) - parents.keys()):
            raise OntologyError(
                f"vn:{VN.local_name(iri)} cannot be deleted or left without a parent, since the tagger may give it "
                "to any verb; take its verbs out instead"
            )
