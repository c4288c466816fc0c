"""Bags: valid, described by what they hold, and whole or not there."""

import shutil

import bagit
import pytest
import rdflib
from deposited import BASE
from rdflib.namespace import DCTERMS, FOAF, OWL, PROV, RDF, VOID

import sequela

ABOUT = {"title": 'Finds & "news"\nof Skelvoe', "publisher": "Skelvoe Trust", "licence": "CC-BY-4.0"}


@pytest.fixture(scope="module")
def bag(original, tmp_path_factory):
    sequela.Store(original).export(path := tmp_path_factory.mktemp("bags") / "bag", bag=True, **ABOUT)
    return path


def contents(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_a_bag_is_valid_and_describes_its_data(bag, original, full_export):
    read = bagit.Bag(str(bag))
    assert read.validate() and read.info["Source-Organization"] == "Skelvoe Trust"
    assert (bag / "data/graph.nq").read_bytes() == full_export.read_bytes()
    assert b"Arson" in (bag / "data/ontology.ttl").read_bytes() and (bag / "data/shapes.ttl").exists()

    graph = rdflib.Graph().parse(bag / "data/description.ttl").parse(bag / "data/provenance.ttl")
    dataset, status = graph.value(None, RDF.type, rdflib.DCAT.Dataset), sequela.Store(original).status()
    assert str(graph.value(dataset, DCTERMS.title)) == 'Finds & "news" of Skelvoe'
    assert str(graph.value(dataset, DCTERMS.publisher / FOAF.name)) == "Skelvoe Trust"
    assert str(graph.value(dataset, DCTERMS.license)) == "https://creativecommons.org/licenses/by/4.0/"
    assert graph.value(dataset, VOID.triples).value == status.quads
    events = graph.value(None, VOID["class"], rdflib.URIRef("https://w3id.org/sequela/core#Event"))
    assert graph.value(events, VOID.entities).value == status.events
    records = graph.subjects(DCTERMS.isPartOf)
    assert {str(each): str(graph.value(each, DCTERMS.rights)) for each in records} == {
        f"{BASE}document/notes/pin": '© "Skelvoe" Trust',
        f"{BASE}document/wire/odd": "CC BY 4.0",
    }
    software = graph.value(dataset, PROV.wasGeneratedBy / PROV.wasAssociatedWith / OWL.versionInfo)
    used = graph.objects(dataset, PROV.wasDerivedFrom / PROV.wasInfluencedBy / PROV.used / OWL.versionInfo)
    assert (str(software), set(map(str, used))) == (sequela.__version__, {"model", "ontology"})


def test_a_failure_keeps_the_older_bag(bag, original, tmp_path, monkeypatch):
    older = shutil.copytree(bag, tmp_path / "bag")

    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("sequela.graph.deposit.bagging.ontology_triples", fail)
    with pytest.raises(OSError, match="No space"):
        sequela.Store(original).export(older, bag=True, format="csv")
    assert contents(older) == contents(bag) and list(tmp_path.iterdir()) == [older]


def test_only_a_bag_of_our_own_is_replaced(bag, original, tmp_path):
    annotated = shutil.copytree(bag, tmp_path / "annotated")
    (annotated / "data/letter.txt").write_text("Dear archivist")
    for output in (annotated, tmp_path, annotated / "bagit.txt", original.parent):
        with pytest.raises(sequela.SequelaError, match="another --output"):
            sequela.Store(original).export(output, bag=True)
    assert contents(annotated) == contents(bag) | {"data/letter.txt": b"Dear archivist"}


def test_a_changed_bag_is_not_restored(bag, tmp_path):
    data = shutil.copytree(bag, tmp_path / "bag") / "data/graph.nq"
    data.write_bytes(data.read_bytes().replace(b"at least 5", b"at least 9"))
    with pytest.raises(sequela.SequelaError, match=r"graph\.nq does not match its checksum"):
        sequela.Store(tmp_path / "new").restore(tmp_path / "bag")
    assert not (tmp_path / "new").exists()
