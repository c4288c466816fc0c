"""WordNet's kinds of things, such as "warehouse.n.01", and which of a word's kinds news means. Read when first used.

data/kinds.tsv is compiled from WordNet. data/kinds-in-news.txt and data/kind-parents.txt correct it by hand.
"""

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from sequela.ontology.morphology import noun_lemma
from sequela.ontology.vocabulary import KIND
from sequela.ontology.world import DATA, kind_table
from sequela.ontology.world.kind_table import DEFINITION, LABEL, UNLISTED, full_name, kind_name, row_key

_CACHE_SIZE = 65_536
_NO_KIND = "-"


class NewsSenses(NamedTuple):
    """What a word means in news, where WordNet's first sense is not it or is not enough."""

    usual: str | None
    """None if the word has no kind, or none that is safe without a cue."""
    cued: Mapping[str, str | None]
    """The other sense that each cue chooses."""


@lru_cache(maxsize=20_000)
def kind_iri(kind: str) -> str:
    """ "warehouse.n.01" gives kind:warehouse-01, since Oxigraph's SPARQL takes only one dot in a prefixed name."""
    return KIND[quote(kind.replace(".n.", "-"), safe="")]


def kind_of(iri: str) -> str:
    word, _, number = unquote(KIND.local_name(iri)).rpartition("-")
    return f"{word}.n.{number}"


def kinds_of(word: str) -> tuple[str, ...]:
    """The senses of a noun or compound, singular or plural, with the likeliest in news first."""
    key = row_key(word.strip())
    start, _, last = key.rpartition("_")
    singular = f"{start}_{noun_lemma(last, 'NNS')}".lstrip("_")
    found: list[str | None] = []
    for form in dict.fromkeys((key, singular)):
        if senses := news_senses().get(form):
            found += [senses.usual, *senses.cued.values()]
    # WordNet lists many plurals for some rare sense: "banks", "roads", "shoes".
    return tuple(filter(None, dict.fromkeys([*found, *wordnet_senses(singular), *wordnet_senses(key)])))


@lru_cache(maxsize=_CACHE_SIZE)
def parents(kind: str) -> tuple[str, ...]:
    """The kinds one step more general. The root, "entity.n.01", has none, nor has a name that is no kind."""
    if kind in _corrected_parents():
        return _corrected_parents()[kind]
    return tuple(map(full_name, (_definition(kind) or "").partition(LABEL)[0].split()))


@lru_cache(maxsize=_CACHE_SIZE)
def ancestors(kind: str) -> tuple[str, ...]:
    """All the more general kinds, nearest first."""
    found = list(parents(kind))
    for each in found:
        found += [parent for parent in parents(each) if parent not in found]
    return tuple(found)


@lru_cache(maxsize=_CACHE_SIZE)
def is_among(kind: str, general: frozenset[str]) -> bool:
    """Whether it is one of the `general` kinds, or beneath one."""
    return kind in general or not general.isdisjoint(ancestors(kind))


def label(kind: str) -> str | None:
    """None for a name that is no kind."""
    definition = _definition(kind)
    if definition is None:
        return None
    return definition.partition(LABEL)[2] or kind.rpartition(".n.")[0].replace("_", " ")


@lru_cache(maxsize=_CACHE_SIZE)
def wordnet_senses(key: str) -> tuple[str, ...]:
    """The kinds of exactly this spelling, in lower case with underscores for spaces, in WordNet's order."""
    return tuple(
        kind_name(key, number) if cell[0] == DEFINITION else full_name(cell)
        for number, cell in enumerate(kind_table.senses(key), 1)
        if cell and cell[0] != UNLISTED
    )


@cache
def news_senses() -> Mapping[str, NewsSenses]:
    """By spelling, as for `wordnet_senses`."""
    table = {}
    for words, entry in _entries("kinds-in-news.txt"):
        usual, *others = entry.split("|")
        cued = [other.partition(":") for other in others]
        senses = NewsSenses(_kind(usual), {cue: _kind(kind) for kind, _, cues in cued for cue in cues.split()})
        table.update(dict.fromkeys(words, senses))
    return table


@cache
def _corrected_parents() -> Mapping[str, tuple[str, ...]]:
    return {
        full_name(kind): tuple(map(full_name, entry.split()))
        for kinds, entry in _entries("kind-parents.txt")
        for kind in kinds
    }


def _entries(name: str) -> Iterator[tuple[list[str], str]]:
    """Each `KEY KEY = ENTRY` of a file. An indented line continues the one before."""
    for line in (DATA / name).read_text(encoding="utf-8").replace("\n ", " ").splitlines():
        if line and not line.startswith("#"):
            keys, _, entry = line.partition("=")
            yield keys.split(), entry


def _kind(written: str) -> str | None:
    return None if written.strip() == _NO_KIND else full_name(written.strip())


@lru_cache(maxsize=_CACHE_SIZE)
def _definition(kind: str) -> str | None:
    key, _, number = kind.rpartition(".n.")
    for sense, cell in enumerate(kind_table.senses(key) if number.isdigit() else (), 1):
        if kind_name(key, sense) == kind and (cell := cell.removeprefix(UNLISTED)).startswith(DEFINITION):
            return cell.removeprefix(DEFINITION)
    return None
