import json

import pytest
from exportable import BASE, HOARD, SECRETS, dangling, quads, secrets_in, written
from pyoxigraph import NamedNode

from sequela.graph import analyses, terms
from sequela.graph.export.public_records import coarse_point
from sequela.graph.folder import StoreFolder
from sequela.ontology.vocabulary import CRM, DCTERMS, RDF, RDFS, SQ
from support import NEWS, write


def labels(found):
    return {quad.object.value for quad in found if quad.predicate.value == RDFS.label}


def text_of(found):
    return "\n".join(map(str, found))


@pytest.fixture(scope="module")
def public(archive):
    return quads(archive, profile="public")


def test_the_public_profile_withholds_every_secret_of_the_full_export(archive, public):
    assert secrets_in(text_of(quads(archive))) == SECRETS
    assert secrets_in(text_of(public)) == []
    assert not {SQ.text, SQ.fields, SQ.fingerprint, DCTERMS.title} & {quad.predicate.value for quad in public}


@pytest.mark.parametrize("format, profile", [("csv", "public"), ("geojson", "public"), ("ntriples", ["public", "crm"])])
def test_so_do_its_other_forms(archive, format, profile):
    text = written(archive, format=format, profile=profile).decode()
    assert secrets_in(text) == [] and "60.75" * (format != "csv") in text and "hoard" in text


def test_it_keeps_what_happened(archive, public):
    events = {quad.subject for quad in public if quad.object == NamedNode(SQ.Event)}
    assert len(events) == archive.status().events and not dangling(public)
    assert {"Ada Voss", "Kabul", "12 pilgrims", "torc", "farmer", "iron age", "Scotland", "1887"} <= labels(public)
    assert "CC BY 4.0" in {quad.object.value for quad in public if quad.predicate.value == DCTERMS.rights}
    agents = {quad.object for quad in public if quad.predicate.value == CRM.P14_carried_out_by}
    assert agents <= {quad.subject for quad in public if quad.object == NamedNode(CRM.E39_Actor)} and len(agents) > 5


def test_a_find_spot_moves_to_the_middle_of_its_cell(archive):
    features = json.loads(written(archive, format="geojson", profile="public", sources="finds"))["features"]
    assert {tuple(each["geometry"]["coordinates"]) for each in features if each["id"].startswith(BASE)} == {
        (-2.95, 56.45)
    }
    assert [coarse_point(60.7, -0.9), coarse_point(-0.01, 180)] == [(60.75, -0.85), (-0.05, 179.95)]


def test_crm_has_no_other_terms_and_takes_in_news(archive):
    found = quads(archive, profile="crm")
    used = {(quad.object if quad.predicate.value == RDF.type else quad.predicate).value for quad in found}
    assert {term for term in used if not term.startswith("http://www.cidoc-crm.org/")} == {RDFS.label}
    typed = {quad.subject for quad in found if quad.predicate.value == RDF.type}
    assert {
        quad.object for quad in found if isinstance(quad.object, NamedNode) and quad.predicate.value != RDF.type
    } <= typed
    documented = {quad.object for quad in found if quad.predicate.value == CRM.P70_documents}
    assert len(documented) == archive.status().events
    assert {"A. T. Cluness", "Kabul", "Afghanistan", "Killing", "-0043-03-15"} <= labels(found)


def test_analyses_lose_their_quotations_and_go_once_records_may_be_in_them(tmp_path):
    store, run = write(tmp_path, NEWS), analyses.Run("topics", "default", {"file": "/home/ada/notes"}, 1)
    facts = {RDFS.label: terms.string("bomb kabul"), SQ.burstHeadline: terms.string("Bomb rocks Kabul")}
    analyses.keep_analysis(StoreFolder(tmp_path), run, lambda names: analyses.statements(run.node(names, "1"), facts))
    text = text_of(quads(store, profile="public"))
    assert "bomb kabul" in text and "rocks" not in text and "/home" not in text
    assert "bomb kabul" not in text_of(quads(write(tmp_path, [HOARD]), profile="public"))
