"""The names that are known before any text is read: curators', the international bodies' and our aliases."""

import tomllib
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from sequela.extractors.grounding.spelling import name_key, normalise_name
from sequela.extractors.records import EntityKind, Referent
from sequela.ontology.errors import SequelaError
from sequela.ontology.facts import Facts
from sequela.ontology.vocabulary import RDF, RDFS, SKOS, SQ
from sequela.ontology.world import DATA, bodies

Gender = Literal["male", "female"]

PATH = DATA / "aliases.toml"

_TABLES: Mapping[str, EntityKind] = {
    "men": "Person",
    "women": "Person",
    "organisations": "Organisation",
    "groups": "Group",
}
_CURATED_KINDS: Mapping[str, EntityKind] = {SQ.Person: "Person", SQ.Organisation: "Organisation", SQ.Group: "Group"}
_RESPELLED = (("organisation", "organization"), ("defence", "defense"), ("centre", "center"), ("programme", "program"))


class _Entry(NamedTuple):
    referent: Referent | None
    """None where a curator gives one name to two subjects."""
    needs_capitals: bool


class KnownNames:
    def __init__(self, facts: Facts) -> None:
        self._curated = _index(_curated(facts))
        self.find = lru_cache(maxsize=16_384)(self._look_up)

    @property
    def has_curated(self) -> bool:
        return bool(self._curated)

    def outline(self) -> Mapping[str, object]:
        """What each of the curators' names stands for, by its key."""
        return self._curated

    def curated(self, name: str) -> Referent | None:
        return _find(self._curated, name) if self._curated else None

    def _look_up(self, name: str) -> Referent | None:
        """`name` is normalised. A curator's names come first."""
        return self.curated(name) or _as_referent(bodies.find(name)) or _find(_shipped(), name)

    def acronyms(self) -> frozenset[str]:
        """Those that are names wherever they stand in capitals among small letters."""
        shipped = (*bodies.names(), *(name for _, names in listed() for name in names))
        curated = (key.upper() for key, entry in self._curated.items() if entry.needs_capitals)
        return frozenset((*(name for name in shipped if name.isupper() and len(name) > 1), *curated))


def cued_body(name: str, words: frozenset[str]) -> Referent | None:
    """The body that an ambiguous name such as "ICC" means, if the text's `words` bear it out."""
    cues = _file()["cues"].get(name, "").split()
    return None if words.isdisjoint(cues) else _as_referent(bodies.find(name, ambiguous=True))


def has_cues(name: str) -> bool:
    return name in _file()["cues"]


def known_gender(name: str) -> Gender | None:
    return "male" if name in _file()["men"] else "female" if name in _file()["women"] else None


def other_names(referent: Referent) -> tuple[str, ...]:
    """The aliases that a shared referent can be looked up by: "ISIS" for Islamic State."""
    tables = (_file()[table] for table, kind in _TABLES.items() if kind == referent.kind and not referent.local)
    return tuple(name for table in tables for name in table.get(referent.name, ()))


def _as_referent(body: bodies.Body | None) -> Referent | None:
    return body and Referent("Organisation", body.name, body.iri)


def known_key(name: str) -> str:
    key = name_key(name)
    for british, american in _RESPELLED:
        key = key.replace(british, american)
    return key


def _find(index: Mapping[str, _Entry], name: str) -> Referent | None:
    entry = index.get(known_key(name))
    # Some papers write a long acronym as a word: Nasa.
    return entry.referent if entry and (name.isupper() or len(name) > 3 or not entry.needs_capitals) else None


def _index(named: Iterable[tuple[Referent, Iterable[str]]]) -> dict[str, _Entry]:
    index: dict[str, _Entry] = {}
    for referent, names in named:
        for name in names:
            key = known_key(name)
            is_taken = key in index and index[key].referent != referent
            index[key] = _Entry(None if is_taken else referent, normalise_name(name).isupper())
    return index


def _curated(facts: Facts) -> list[tuple[Referent, list[str]]]:
    kinds = {iri: _CURATED_KINDS[kind] for _, iri, kind in facts.triples(RDF.type) if kind in _CURATED_KINDS}
    for iri, _ in facts.curated(SKOS.altLabel):
        if bodies.body(iri):
            kinds.setdefault(iri, "Organisation")
    if not kinds:
        return []
    tables = [facts.table(predicate) for predicate in (RDFS.label, SKOS.prefLabel, SKOS.altLabel)]
    named = {iri: [name for table in tables for name in table.get(iri, ()) if name.strip()] for iri in kinds}
    return [
        (_as_referent(bodies.body(iri)) or Referent(kinds[iri], names[0], iri), names)
        for iri, names in named.items()
        if names
    ]


@cache
def _file() -> dict[str, Any]:
    try:
        return {table: {} for table in (*_TABLES, "cues")} | tomllib.loads(PATH.read_text(encoding="utf-8"))
    except tomllib.TOMLDecodeError as error:
        raise SequelaError(f"{PATH}: not valid TOML: {error}; mend that line") from None


def listed() -> list[tuple[Referent, list[str]]]:
    """Each entry of aliases.toml, with all its names."""
    tables = _TABLES.items()
    return [(Referent(kind, name), [name, *more]) for table, kind in tables for name, more in _file()[table].items()]


@cache
def _shipped() -> dict[str, _Entry]:
    return _index(listed())
