"""An export of the ontology, edited and brought back."""

import pytest
from curating import edited, export_of, ingested, saved, turtle

import sequela
from sequela.graph.folder import StoreFolder
from sequela.ontology.axioms import Axioms
from sequela.ontology.causal_rules import read_wordings
from sequela.ontology.lexicon import Lexicon
from sequela.ontology.vocabulary import HERITAGE, RULE
from support import column

QUICK = {"reasoner": False}
NOISE = """
rdfs:label a owl:AnnotationProperty . xsd:date a rdfs:Datatype . type:Crime a owl:NamedIndividual .
sq:Event rdfs:subClassOf owl:Thing . <https://w3id.org/sequela/ontology> rdfs:comment "Saved by an editor" .
"""
REMOVED = 'vn:attack-60.1 lex:member "storm" . heritage:country-house skos:altLabel "mansion"@en .'
ADDED = 'vn:invade-60.2 lex:member "storm" . rule:because lex:pattern "EFFECT by dint of CAUSE" .'
CLASS = 'SELECT ?class { ?event sq:action "storm" ; a ?class FILTER STRSTARTS(STR(?class), STR(vn:)) }'


@pytest.fixture(scope="module")
def export():
    return export_of()


def lexicon(path):
    return Lexicon.load(*StoreFolder(path).addition_files())


def test_only_the_difference_is_kept_and_it_takes_effect(export, tmp_path):
    path = tmp_path / "store"
    store = ingested(path, news=[{"text": "Rebels stormed the palace."}], records=())
    version = store.status().version
    assert store.ontology.add(saved(tmp_path / "same.ttl", edited(export, add=NOISE)), **QUICK)[:3] == ([], 0, 0)
    assert store.status().version == version

    quads = edited(export, REMOVED, ADDED + NOISE)
    assert store.ontology.add(saved(tmp_path / "mine.owl", quads), **QUICK).extracted == 1
    assert [each[:2] for each in store.ontology.list()] == [("mine", "edits")]
    assert len((path / "additions" / "mine+edits.ttl").read_text().splitlines()) < 25
    assert [iri.rpartition("/")[2] for iri in column(store, CLASS)] == ["invade-60.2"]
    words = {each.words for each in read_wordings(lexicon(path).facts) if each.rule.iri == RULE.because}
    assert {("by", "dint", "of"), ("because", "of")} <= words
    site = {"text": "Seen.", "site_type": "Mansion"}
    (before,), (after,) = (sequela.extract(site, domain="archaeology", store=each) for each in (None, path))
    assert HERITAGE["country-house"] in {term.iri for term in before.site.terms} - {t.iri for t in after.site.terms}

    # The store's next export says what the curator saved, and can itself come back, unedited or edited.
    again = export_of(path)
    wanted, found = (Axioms(each).all().keys() for each in (edited(export, REMOVED, ADDED), again))
    assert {each.predicate.rpartition("#")[2] for each in wanted ^ found} <= {"versionInfo", "madeFrom"}
    assert store.ontology.add(saved(tmp_path / "again.ttl", edited(again)), **QUICK)[:3] == ([], 0, 0)
    back = edited(again, 'vn:invade-60.2 lex:member "storm" .', 'vn:attack-60.1 lex:member "storm" .')
    store.ontology.add(saved(tmp_path / "back.ttl", back), **QUICK)
    assert [each.name for each in store.ontology.list()] == ["back"]
    assert "storm" not in (path / "additions" / "back+edits.ttl").read_text()
    assert [iri.rpartition("/")[2] for iri in column(store, CLASS)] == ["attack-60.1"]


def test_what_was_added_after_the_export_is_not_taken_for_deleted(tmp_path):
    store, path = sequela.Store(tmp_path / "store"), tmp_path / "store"
    (tmp_path / "pens.csv").write_text("uri,label,synonyms\nhttps://example.org/ours/pen,Pen,bucht\n")
    early = turtle(tmp_path / "early.ttl", 'vn:beg-58.2 lex:member "cadge", "mooch" .')
    store.ontology.add([early, tmp_path / "pens.csv"], **QUICK)
    gone = 'vn:beg-58.2 lex:member "mooch" . :pen skos:altLabel "bucht" .'
    file = saved(tmp_path / "mine.ttl", edited(export_of(path), gone, ':pen skos:altLabel "stell" .'))
    turtle(path / "additions" / "late.ttl", 'vn:beg-58.2 lex:member "panhandle" .')
    store.ontology.add(file, **QUICK)
    found = lexicon(path)
    assert ["beg-58.2" in found.classes_of_verb(each) for each in ("cadge", "mooch", "panhandle")] == [
        True,
        False,
        True,
    ]
    assert column(store, "SELECT ?label { <https://example.org/ours/pen> skos:altLabel ?label }") == ["stell"]
    (record,) = sequela.extract({"text": "Seen.", "site_type": "Stell"}, domain="archaeology", store=path)
    assert [term.label for term in record.site.terms] == ["Pen"]

    turtle(path / "additions" / "early.ttl", 'vn:beg-58.2 lex:member "cadge" .')
    with pytest.raises(sequela.SequelaError, match="early has changed since"):
        store.ontology.add(file)


def test_part_of_an_export_is_refused(export, tmp_path):
    with pytest.raises(sequela.SequelaError, match="most of the exported ontology is missing"):
        sequela.Store(tmp_path / "new").ontology.add(saved(tmp_path / "cut.ttl", export[:5000]))
    assert not (tmp_path / "new").exists()
