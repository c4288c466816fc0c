"""Retractions, statements compared across files, and which texts a change can touch."""

import pytest
from curating import EXAMPLE, TOUCHED, UNTOUCHED, quads_of, turtle
from pyoxigraph import Literal, NamedNode, Quad, Store

import sequela
from sequela.graph.additions.reach import Reach
from sequela.ontology import files
from sequela.ontology.axioms import Axioms
from sequela.ontology.lexicon import Lexicon
from sequela.ontology.vocabulary import SQ


def axioms(text):
    return Axioms(quads_of(text)).all().keys()


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (":a owl:disjointWith :b .", ":b owl:disjointWith :a .", True),
        (":a owl:disjointWith :b .", "[] a owl:AllDisjointClasses ; owl:members (:b :a) .", True),
        (":a rdfs:range [ owl:unionOf (:b :c) ] .", ":a rdfs:range [ owl:unionOf (:c :b) ] .", True),
        (":a lex:ruleConfidence 0.90 .", ':a lex:ruleConfidence "0.9"^^xsd:double .', True),
        (":a owl:propertyChainAxiom (:b :c) .", ":a owl:propertyChainAxiom (:c :b) .", False),
        (":a rdfs:subClassOf :b .", ":b rdfs:subClassOf :a .", False),
        (':a rdfs:label "b" .', ':a rdfs:label "b"@fr .', False),
    ],
)
def test_form_does_not_count_and_meaning_does(one, other, same):
    assert (axioms(one) == axioms(other)) == same


def test_later_files_override_earlier_ones_and_edits_come_last(tmp_path):
    kept = ':a lex:member "y" ; lex:arg1 role:Theme .'
    first = f"""{kept} :a lex:member "x" ; lex:arg0 role:Agent ; rdfs:subClassOf [ owl:onProperty :p ] .
        [] a owl:AllDisjointClasses ; owl:members (:a :b :c) ."""
    edits = """:a sq:retracts [ lex:member "x" ; rdfs:subClassOf [ owl:onProperty :p ] ] ; lex:arg0 role:Causer .
        [] sq:retracts [ a owl:AllDisjointClasses ; owl:members (:c :b :a) ] ."""
    paths = [turtle(tmp_path / f"a{files.EDITS}", edits), turtle(tmp_path / "z.ttl", first)]
    assert set(files.read_quads(paths)) == set(quads_of(f"{kept} :a lex:arg0 role:Causer ."))


@pytest.mark.parametrize(
    ("text", "message"),
    [(':a sq:retracts "x" .', "retracts no statement"), (":a sq:retracts [ :p _:b ] . _:b :p _:b .", "form a loop")],
)
def test_a_bad_retraction_names_its_file(tmp_path, text, message):
    with pytest.raises(sequela.SequelaError, match=f"bad.ttl: .*{message}"):
        list(files.read_quads([turtle(tmp_path / "bad.ttl", text)]))


def test_a_change_reaches_the_texts_that_have_its_words_in_any_form():
    texts = {id: text for id, text in TOUCHED.items() if id != "role"}  # which is found by its stored class
    texts |= {"ing": "DEPLATFORMING", "prefix": "re-doxed", "accent": "Khábbool's", "hyphen": "Camp-Larkspur"}
    store, nodes = Store(), {id: NamedNode(f"urn:{id}") for id in texts | UNTOUCHED}
    store.extend(Quad(node, NamedNode(SQ.text), Literal((texts | UNTOUCHED)[id]), node) for id, node in nodes.items())
    found = Reach(Lexicon.load(), Lexicon.load(EXAMPLE)).documents(store, [node.value for node in nodes.values()])
    assert {id for id, is_touched in zip(nodes, found, strict=True) if is_touched} == set(texts)
