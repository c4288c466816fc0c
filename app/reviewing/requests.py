"""What a curator asks for, before it is checked against the store."""

import hashlib
import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.readers.dates import DateOrder, read_date
from sequela.graph.names import Names
from sequela.graph.review.decisions import Verdict, What
from sequela.graph.review.syntax import kind_of_node
from sequela.ontology.errors import SequelaError
from sequela.queries.lookup import as_iri, is_iri

NOTHING = "none"
"""In place of a value, it takes the value away."""

_WHAT: Mapping[str, What] = {"event": "event", "mention": "link", "link": "edge"}
_OFFSETS = r"/\d{1,9}-\d{1,9}"
_IN_FIGURES = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d{2,4}")
_TAGGED = re.compile(r"(.+?)\s*\[([\w-]+)\]", re.DOTALL)


class ReviewError(SequelaError):
    """A decision cannot be made or undone. Nothing has changed."""


class Request(NamedTuple):
    verdict: Verdict
    item: str
    """An IRI, whole or with a prefix. An entity may be given by name."""
    fields: Mapping[str, str] = MappingProxyType({})
    """Any of status, class, type, kind, action, when, direction and to."""
    slots: Mapping[str, tuple[str, ...]] = MappingProxyType({})
    link: str = ""
    """Which of a mention's links is meant."""
    document: str = ""
    """In which an entity is to be split off."""
    note: str = ""
    by: str = ""
    seen: str = ""
    """The sentence, as a sheet showed it."""
    where: str = ""
    """The file and line of its row."""

    def digest(self, names: Names) -> str:
        """The same however its IRIs are written, and under any base."""

        def plain(value: str) -> str:
            return as_iri(value, names.prefixes).removeprefix(names.base) if is_iri(value, names.prefixes) else value

        fields = sorted((name, plain(value)) for name, value in self.fields.items())
        asked = self.verdict, plain(self.item), plain(self.link), fields, sorted(self.slots.items())
        return hashlib.blake2b(repr(asked).encode(), digest_size=8).hexdigest()


class Part(NamedTuple):
    iri: str
    what: What
    document: str


def part_named(item: str, names: Names) -> Part:
    """An event, a mention or an edge, by its IRI."""
    iri = as_iri(item, names.prefixes) if is_iri(item, names.prefixes) else ""
    kind = kind_of_node(names, iri)
    found = re.fullmatch(f"(.+){_OFFSETS * (1 + (kind == 'link'))}", iri.removeprefix(f"{names.base}{kind}/"))
    if kind not in _WHAT or not found:
        raise ReviewError(
            f"{item!r} is not an event, a mention or a causal edge of this store; "
            "copy an IRI from `sequela review queue`, such as event:news/7/12-18"
        )
    return Part(iri, _WHAT[kind], names.prefixes["document"] + found[1])


def home_of(entity: str, names: Names) -> str | None:
    """The document of an entity that is known in that one only."""
    steps = entity.removeprefix(names.prefixes["entity"]).split("/", 2)
    return names.prefixes["document"] + steps[2] if kind_of_node(names, entity) == "entity" and steps[2:] else None


def split_tag(written: str) -> tuple[str, str]:
    """ "Ada Voss [person]" gives the words and the tag, which may be empty."""
    found = _TAGGED.fullmatch(written)
    return (found[1], found[2]) if found else (written, "")


def one_of(value: str, choices: tuple[str, ...], what: str) -> str:
    """Whatever its letter case."""
    if found := next((each for each in choices if each.lower() == value.lower()), None):
        return found
    raise ReviewError(f"the {what} {value!r} is unknown; use one of {', '.join(choices)}")


def short(iri: str, names: Names) -> str:
    """With a prefix, where one fits."""
    fitting = (name for name, start in names.prefixes.items() if iri.startswith(start))
    prefix = max(fitting, key=lambda name: len(names.prefixes[name]), default=None)
    return f"{prefix}:{iri.removeprefix(names.prefixes[prefix])}" if prefix else iri


def phrases_in(written: str) -> tuple[str, ...]:
    """A slot's fillers, which have a bar between them. With none, the slot is to be emptied."""
    return tuple(each for each in map(str.strip, written.split("|")) if each and each.lower() != NOTHING)


def plain_date(written: str, order: DateOrder | None = None) -> str:
    """A date in figures, which a spreadsheet writes in its own country's order, as ISO 8601. Any other as it is."""
    try:
        return (read_date(written, order) or "") if _IN_FIGURES.fullmatch(written) else written
    except RecordError:
        raise ReviewError(f"the date {written!r} is unclear; write it like 2010-03-12, or 12 March 2010") from None
