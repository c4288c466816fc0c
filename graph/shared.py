"""The nodes that many documents point to: entities, time frames and extractors.

Each node's triples follow from its IRI alone. So they are the same whichever document brings them first, and none
goes stale when a document is removed.
"""

import hashlib
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from sequela.extractors.readers.dates import days_in_month
from sequela.graph import terms
from sequela.graph.names import Names
from sequela.ontology.vocabulary import RDF, RDFS, SEM, SKOS, SQ, XSD

ENTITY_KINDS = {
    "PERSON": "Person",
    "ORG": "Organisation",
    "NORP": "Group",
    **dict.fromkeys(("GPE", "LOC", "FAC"), "Place"),
    **dict.fromkeys(("EVENT", "LANGUAGE", "LAW", "PRODUCT", "WORK_OF_ART"), "Thing"),
}
"""OntoNotes' labels for names. The others are for dates and amounts, which documents do not share."""

_SMALL_WORDS = frozenset(("and", "at", "da", "de", "del", "der", "for", "in", "of", "on", "the", "to", "van", "von"))
_ARTICLE_OR_POSSESSIVE = re.compile(r"^the |'s?$", re.IGNORECASE)
_DOTTED_INITIALS = re.compile(r"\b(?:[A-Z]\.){1,}[A-Z]\b\.?", re.IGNORECASE)
_DATE = re.compile(r"(-?\d{4})(?:-(\d\d)(?:-(\d\d))?)?")


class SharedNode(NamedTuple):
    iri: str
    quads: str
    """What the shared graph says of it, as N-Quads."""


class Provenance(NamedTuple):
    """Everything but the record itself that decides what is extracted."""

    domain: str
    software: str
    model: str
    ontology: str


def normalise_name(name: str, kind: str = "Thing") -> str:
    """One spelling for a name's usual variants: "the U.S." gives US, and "BANK OF ENGLAND'S" gives Bank of England."""
    name = " ".join(unicodedata.normalize("NFKC", name).replace("’", "'").replace("_", " ").split())
    name = _DOTTED_INITIALS.sub(lambda initials: initials[0].replace(".", "").upper(), name)
    name = _ARTICLE_OR_POSSESSIVE.sub("", name).strip(' .,;:"“”') or name
    acronym = " " not in name and len(name) <= (8 if kind in ("Organisation", "Thing") else 3)
    if name.islower() or (name.isupper() and not acronym):
        name = name.title()
    first, *rest = name.split(" ")
    return " ".join([first[:1].upper() + first[1:], *(w.lower() if w.lower() in _SMALL_WORDS else w for w in rest)])


def name_key(name: str) -> str:
    """What an entity is looked up by: its skos:hiddenLabel."""
    return normalise_name(name).casefold()


def day_bounds(date: str) -> tuple[int, int]:
    """The first and last day of an ISO 8601 date, as integers: "2010-03" gives 20100301 and 20100331."""
    match = _DATE.match(date)
    if not match:
        raise ValueError(f"{date!r} is not an ISO 8601 date")
    year, month, day = (int(part or 0) for part in match.groups())
    first = (month or 1) * 100 + (day or 1)
    last = (month or 12) * 100 + (day or days_in_month(year, month or 12))
    return year * 10000 + first, year * 10000 + last


@lru_cache(maxsize=20_000)
def entity_node(names: Names, kind: str, written: str) -> SharedNode:
    name = normalise_name(written, kind)
    return _node(
        names,
        names.of("entity", kind.lower(), name.replace(" ", "_")),
        {RDF.type: terms.iri(SQ[kind]), RDFS.label: terms.string(name), SKOS.hiddenLabel: terms.string(name_key(name))},
    )


@lru_cache(maxsize=1000)
def document_date_node(names: Names, date: str) -> SharedNode:
    earliest, latest = day_bounds(date)
    facts = {
        RDF.type: terms.iri(SQ.TimeFrame),
        RDFS.label: terms.string(date),
        SQ.earliest: terms.number(earliest),
        SQ.latest: terms.number(latest),
        SQ.basis: terms.iri(SQ.DocumentDate),
    }
    if earliest > 10000:  # rdflib and owlready2 cannot read a typed date before the year 1
        for term, day in ((SEM.hasEarliestBeginTimeStamp, earliest), (SEM.hasLatestEndTimeStamp, latest)):
            facts[term] = terms.typed(f"{day // 10000:04}-{day // 100 % 100:02}-{day % 100:02}", XSD.date)
    return _node(names, names.of("time", "document", date), facts)


def extractor_node(names: Names, provenance: Provenance) -> SharedNode:
    return _node(
        names,
        names.of("extractor", hashlib.blake2b("\n".join(provenance).encode(), digest_size=8).hexdigest()),
        {
            RDF.type: terms.iri(SQ.Extractor),
            RDFS.label: terms.string(f"Sequela {provenance.software}"),
            SQ.domain: terms.string(provenance.domain),
            SQ.softwareVersion: terms.string(provenance.software),
            SQ.modelVersion: terms.string(provenance.model),
            SQ.ontologyVersion: terms.string(provenance.ontology),
        },
    )


def _node(names: Names, iri: str, facts: dict[str, str]) -> SharedNode:
    return SharedNode(iri, "".join(f"<{iri}> <{p}> {o} <{names.shared_graph}> .\n" for p, o in facts.items()))
