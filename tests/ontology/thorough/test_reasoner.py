"""HermiT, and the OWL API's own check of the DL profile. These need a Java development kit."""

import subprocess
from pathlib import Path

import pytest
import rdflib
from curated import LOOSE, addition

from sequela.ontology.checks import check_ontology, hermit
from sequela.ontology.owl import ontology_triples
from sequela.ontology.vocabulary import TYPE
from sequela.ontology_tools import export_ontology


def reasoned(folder, turtle):
    report = check_ontology([addition(folder, turtle)])
    return report.checks[-1], [each for each in report.findings if each.check == "HermiT"]


def test_the_shipped_ontology_is_consistent_and_has_no_finding():
    report = check_ontology()
    assert {each.status for each in report.checks} == {"passed"} and report.findings == []
    assert report.checks[-1].scope.startswith("consistent; classified")


def test_hermit_alone_finds_a_planted_contradiction(tmp_path):
    # No stated type clashes with another: it takes reasoning to see that the two are one.
    planted = "ex:a a sq:Person . ex:b a sq:Place . ex:c owl:sameAs ex:a , ex:b . ex:d a sq:Place ."
    report = check_ontology([addition(tmp_path, planted)])
    assert [each.name for each in report.checks if each.status == "failed"] == ["HermiT"]
    assert [(each.term, "inconsistent" in each.problem) for each in report.errors] == [
        ("<https://example.org/c>", True)
    ]


def test_hermit_agrees_with_the_stated_clashes(tmp_path):
    check, findings = reasoned(tmp_path, "ex:jordan a sq:Person , sq:City .")
    assert (check.status, findings) == ("failed", []) and "inconsistent" in check.scope


def test_unsatisfiable_terms_and_inferred_places_are_named(tmp_path):
    check, findings = reasoned(
        tmp_path,
        """type:Breach rdfs:subClassOf type:Flood , type:Bombing .
        type:Ödd rdfs:subClassOf sq:Event ,
            [ a owl:Restriction ; owl:onProperty sq:actor ; owl:someValuesFrom sq:Person ] .
        type:Odder rdfs:subClassOf type:Ödd .
        ex:Lethal owl:equivalentClass [ a owl:Class ; owl:unionOf ( type:Killing type:Death ) ] .""",
    )
    assert check.status == "failed" and check.scope.endswith("3 unsatisfiable")
    assert [each.term for each in findings if each.severity == "error"] == ["type:Ödd"]
    assert ("<https://example.org/Lethal>", "is inferred to be under type:Casualty") in [each[2:4] for each in findings]


def test_what_hermit_refuses_is_a_finding(tmp_path):
    check, (finding,) = reasoned(tmp_path, "sq:partOf a owl:TransitiveProperty , owl:FunctionalProperty .")
    assert (check.status, finding.term) == ("failed", "sq:partOf")


def test_loose_additions_pass_with_their_dates_and_imports(tmp_path):
    check, findings = reasoned(
        tmp_path, LOOSE + 'ex:heron ex:built "1901-02-03"^^xsd:date . ex:built a owl:DatatypeProperty .'
    )
    assert (check.status, findings) == ("passed", [])


def test_a_run_that_does_not_finish_is_not_a_pass(tmp_path, monkeypatch):
    monkeypatch.setattr(hermit, "SECONDS", 0.01)
    assert reasoned(tmp_path, "")[0].status == "not run"


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    addition(folder / "store" / "additions", LOOSE)
    export_ontology(folder / "shipped.ttl")
    export_ontology(folder / "curated.owl", store=folder / "store")
    return folder


def profile(*files):
    (jar,) = hermit.jars().glob("pellet/owlapi-distribution-*.jar")
    command = ["java", "-XX:TieredStopAtLevel=1", "-cp", jar, Path(__file__).with_name("Profile.java"), *files]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout.splitlines()


def test_the_owl_api_reads_every_triple_and_finds_the_export_in_owl_2_dl(exports):
    undeclared = addition(exports, "ex:o a owl:Ontology . ex:A rdfs:subClassOf ex:B .", "undeclared.ttl")
    lines = profile(exports / "shipped.ttl", exports / "curated.owl", undeclared)
    counts = [len(ontology_triples()), len(ontology_triples([exports / "store" / "additions" / "mine.ttl"]))]
    assert lines[:3] == [f"triples {count}" for count in (*counts, 2)], lines[:20]
    assert lines[3].startswith("violation")


def test_an_export_that_additions_keep_out_of_dl_says_so(tmp_path):
    addition(tmp_path / "store" / "additions", 'heritage:axe skos:broader "tool" .')
    done = export_ontology(tmp_path / "all.ttl", store=tmp_path / "store")
    assert [each.term for each in done.outside_dl] == ["heritage:axe"]


def test_rdflib_reads_the_same_triples(exports):
    graph = rdflib.Graph().parse(exports / "curated.owl")
    assert len(graph) == len(ontology_triples([exports / "store" / "additions" / "mine.ttl"]))
    assert "\r\n" in graph.value(rdflib.URIRef(TYPE.Doxing), rdflib.SKOS.definition)
