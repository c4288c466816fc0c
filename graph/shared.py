"""The nodes that many documents point to: entities, time frames and extractors. graph/world.py adds world knowledge.

Each node's triples follow from its IRI alone. So they are the same whichever document brings them first, and none
goes stale when a document is removed.
"""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from sequela.extractors.grounding.names.known import other_names
from sequela.extractors.grounding.spelling import name_key
from sequela.extractors.readers.dates import day_bounds
from sequela.extractors.records import Referent, Time
from sequela.graph import terms
from sequela.graph.names import Names
from sequela.ontology.vocabulary import RDF, RDFS, SEM, SKOS, SQ, XSD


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


@lru_cache(maxsize=20_000)
def entity_node(names: Names, referent: Referent) -> SharedNode:
    """For a name that world knowledge lacks and that documents may share."""
    iri = names.entity(referent)
    return shared_node(names, iri, entity_facts(referent))


def entity_facts(referent: Referent) -> list[tuple[str, str]]:
    known_as = [referent.name, *other_names(referent)]
    if referent.kind == "Person":
        known_as.append(referent.name.rpartition(" ")[2])
    return [
        (RDF.type, terms.iri(SQ[referent.kind])),
        (RDFS.label, terms.string(referent.name)),
        *((SKOS.hiddenLabel, terms.string(key)) for key in dict.fromkeys(map(name_key, known_as))),
    ]


@lru_cache(maxsize=1000)
def document_date_node(names: Names, date: str) -> SharedNode:
    return _time_frame(names, names.of("time", "document", date), SQ.DocumentDate, Time(date, *day_bounds(date)))


@lru_cache(maxsize=5000)
def stated_time_node(names: Names, time: Time) -> SharedNode:
    iri = names.of("time", "stated", *time.value.split("/"))
    if time.earliest is None:
        return shared_node(
            names, iri, [(RDF.type, terms.iri(SQ.UnanchoredTime)), (RDFS.label, terms.string(time.value))]
        )
    return _time_frame(names, iri, SQ.StatedTime, time)


def _time_frame(names: Names, iri: str, basis: str, time: Time) -> SharedNode:
    value, earliest, latest = time
    assert earliest is not None and latest is not None
    facts = [
        (RDF.type, terms.iri(SQ.TimeFrame)),
        (RDFS.label, terms.string(value)),
        (SQ.earliest, terms.number(earliest)),
        (SQ.latest, terms.number(latest)),
        (SQ.basis, terms.iri(basis)),
    ]
    if (first := iso_date(earliest)) and (last := iso_date(latest)):
        for term, date in ((SEM.hasEarliestBeginTimeStamp, first), (SEM.hasLatestEndTimeStamp, last)):
            facts.append((term, terms.typed(date, XSD.date)))
    return shared_node(names, iri, facts)


def iso_date(day: int) -> str | None:
    """For a typed literal, which rdflib and owlready2 read only for the years 1 to 9999."""
    return f"{day // 10000:04}-{day // 100 % 100:02}-{day % 100:02}" if 10000 < day < 10**8 else None


def extractor_node(names: Names, provenance: Provenance) -> SharedNode:
    return shared_node(
        names,
        names.of("extractor", hashlib.blake2b("\n".join(provenance).encode(), digest_size=8).hexdigest()),
        [
            (RDF.type, terms.iri(SQ.Extractor)),
            (RDFS.label, terms.string(f"Sequela {provenance.software}")),
            (SQ.domain, terms.string(provenance.domain)),
            (SQ.softwareVersion, terms.string(provenance.software)),
            (SQ.modelVersion, terms.string(provenance.model)),
            (SQ.ontologyVersion, terms.string(provenance.ontology)),
        ],
    )


def shared_node(names: Names, iri: str, facts: Iterable[tuple[str, str]]) -> SharedNode:
    """Each fact is a predicate's IRI and a value in N-Triples syntax."""
    return SharedNode(iri, "".join(f"<{iri}> <{p}> {o} <{names.shared_graph}> .\n" for p, o in facts))
