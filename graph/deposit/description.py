"""A bag's description in VoID and DCAT, and its provenance in PROV. Neither has a clock's time, so they repeat."""

import hashlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import cast

import orjson
from pyoxigraph import Literal, NamedNode, QuerySolutions, Triple

from sequela.graph.deposit.about import About, as_iri, licence_iri
from sequela.graph.deposit.contents import Contents
from sequela.graph.names import Names
from sequela.graph.snapshots import Snapshot
from sequela.graph.void import TITLE, about, fragment, void_triples
from sequela.ontology.owl import ONTOLOGY_IRI
from sequela.ontology.vocabulary import DCAT, DCTERMS, FOAF, OWL, PROV, RDF, RDFS, SPDX, SQ, VOID, XSD

_MEDIA_TYPES = "https://www.iana.org/assignments/media-types/"
_NOT_RDF = ("text/csv", "application/geo+json")
_COMPRESSIONS = {".gz": "application/gzip", ".bz2": "application/x-bzip2", ".xz": "application/x-xz"}
_EXTRACTORS = """SELECT ?extractor ?domain ?software ?model ?ontology { GRAPH graph:shared {
    ?extractor sq:modelVersion ?model ; sq:domain ?domain ; sq:softwareVersion ?software ; sq:ontologyVersion ?ontology
} } ORDER BY ?extractor"""


class Description:
    def __init__(self, names: Names, data: Path, contents: Contents) -> None:
        self._names, self._data, self._contents = names, data, contents
        with data.open("rb") as stream:
            self._checksum = hashlib.file_digest(stream, "sha256").hexdigest()
        self._document = names.of("deposit", self._checksum[:16])
        self._dataset = self._node("dataset")

    def catalogue_entry(self, told: About, media_type: str, version: int) -> Iterator[Triple]:
        dataset, contents = self._dataset, self._contents
        yield from about(dataset, RDF.type, DCAT.Dataset)
        yield from about(dataset, DCTERMS.title, Literal(told.title) if told.title else TITLE)
        for predicate, value in ((DCTERMS.description, told.description), (DCTERMS.identifier, told.identifier)):
            if value:
                yield from about(dataset, predicate, Literal(value))
        yield from about(dataset, DCAT.version, Literal(str(version)))
        yield from about(dataset, DCTERMS.conformsTo, ONTOLOGY_IRI)
        yield from about(dataset, DCAT.distribution, self._node("data"))
        if told.publisher:
            yield from about(dataset, DCTERMS.publisher, publisher := as_iri(told.publisher) or self._node("publisher"))
            yield from about(publisher, RDF.type, FOAF.Agent)
            if publisher != told.publisher:
                yield from about(publisher, FOAF.name, Literal(told.publisher))
        if told.licence:
            yield from about(dataset, DCTERMS.license, licence := licence_iri(told.licence) or self._node("licence"))
            yield from about(self._node("data"), DCTERMS.license, licence)
            yield from about(licence, RDF.type, DCTERMS.LicenseDocument)
            if licence != told.licence:
                yield from about(licence, RDFS.label, Literal(told.licence))
        yield from self._distribution(media_type)
        if media_type not in _NOT_RDF:
            yield from void_triples(self._document, dataset, self._names, contents.triples, contents.classes())
        yield from self._rights()

    def provenance(
        self, snapshot: Snapshot, release: str, ontology: str, selection: Mapping[str, object]
    ) -> Iterator[Triple]:
        """`release` and `ontology` are the versions that wrote the bag."""
        export, software, source = map(self._node, ("export", "software", "store"))
        yield from about(self._dataset, RDF.type, PROV.Entity)
        yield from about(self._dataset, PROV.wasGeneratedBy, export)
        yield from about(self._dataset, PROV.wasDerivedFrom, source)
        yield from about(export, RDF.type, PROV.Activity)
        yield from about(export, PROV.used, source, self._node("ontology"))
        yield from about(export, PROV.wasAssociatedWith, software)
        if chosen := {name: value for name, value in selection.items() if value}:
            written = orjson.dumps(chosen, str, orjson.OPT_SORT_KEYS).decode()
            yield from about(export, RDFS.comment, Literal(f"Exported with the options {written}"))
        yield from _versioned(software, PROV.SoftwareAgent, "Sequela", release)
        yield from _versioned(self._node("ontology"), PROV.Entity, "The ontology in ontology.ttl", ontology)
        yield from _versioned(source, PROV.Entity, "The store", str(snapshot.manifest.version))
        for row in cast(QuerySolutions, snapshot.store.query(_EXTRACTORS, prefixes=snapshot.names.prefixes)):
            extractor = self._names.base + row["extractor"].value.removeprefix(snapshot.names.base)
            # A profile may leave out the extractors' nodes, and then all of the store's are named.
            if extractor in self._contents.extractors or not self._contents.extractors:
                yield from _extraction(source, extractor, *(row[at].value for at in range(1, 5)))

    def _distribution(self, media_type: str) -> Iterator[Triple]:
        file, checksum = self._node("data"), self._node("checksum")
        yield from about(file, RDF.type, DCAT.Distribution)
        yield from about(file, DCTERMS.title, Literal(self._data.name))
        yield from about(file, DCAT.mediaType, _MEDIA_TYPES + media_type)
        if compression := _COMPRESSIONS.get(self._data.suffix):
            yield from about(file, DCAT.compressFormat, _MEDIA_TYPES + compression)
        yield from about(file, DCAT.byteSize, _typed(str(self._data.stat().st_size), XSD.nonNegativeInteger))
        yield from about(file, SPDX.checksum, checksum)
        yield from about(checksum, RDF.type, SPDX.Checksum)
        yield from about(checksum, SPDX.algorithm, SPDX.checksumAlgorithm_sha256)
        yield from about(checksum, SPDX.checksumValue, _typed(self._checksum, XSD.hexBinary))

    def _rights(self) -> Iterator[Triple]:
        """The records that have the same rights are a subset."""
        for statement, records in self._contents.rights_statements():
            subset = self._subset(statement)
            yield from about(self._dataset, VOID.subset, subset)
            yield from about(subset, RDF.type, VOID.Dataset)
            yield from about(subset, VOID.entities, Literal(records))
            yield from about(subset, DCTERMS.rights, f"{subset}-rights")
            yield from about(f"{subset}-rights", RDF.type, DCTERMS.RightsStatement)
            yield from about(f"{subset}-rights", RDFS.label, Literal(statement))
        for record, statement in self._contents.records_rights():
            yield from about(record, DCTERMS.rights, Literal(statement))
            yield from about(record, DCTERMS.isPartOf, self._subset(statement))

    def _subset(self, statement: str) -> str:
        return self._node("records-" + hashlib.blake2b(statement.encode(), digest_size=6).hexdigest())

    def _node(self, name: str) -> str:
        return fragment(self._document, name)


def _extraction(store: str, extractor: str, domain: str, software: str, model: str, ontology: str) -> Iterator[Triple]:
    run = f"{extractor}/run"
    yield from about(store, PROV.wasInfluencedBy, run)
    yield from about(run, RDF.type, PROV.Activity)
    yield from about(run, RDFS.label, Literal(f"Extraction from {domain} text"))
    yield from about(run, PROV.wasAssociatedWith, extractor)
    yield from about(run, PROV.used, f"{extractor}/model", f"{extractor}/ontology")
    yield from about(extractor, RDF.type, PROV.SoftwareAgent)
    yield from about(extractor, RDFS.label, Literal(f"Sequela {software}"))
    for name, version in (("software", software), ("model", model), ("ontology", ontology)):
        yield from about(extractor, SQ[f"{name}Version"], Literal(version))
    yield from _versioned(f"{extractor}/model", PROV.Entity, f"The {domain} model", model)
    yield from _versioned(f"{extractor}/ontology", PROV.Entity, "The ontology at extraction", ontology)


def _versioned(iri: str, kind: str, label: str, version: str) -> Iterator[Triple]:
    yield from about(iri, RDF.type, kind)
    yield from about(iri, RDFS.label, Literal(label))
    yield from about(iri, OWL.versionInfo, Literal(version))


def _typed(value: str, datatype: str) -> Literal:
    return Literal(value, datatype=NamedNode(datatype))
